//! A game's moves as its events leave them, each with how it is known. PGN, the broadcast, the move
//! list and the report all read these.

use boardwatch_core::chess::SetUpRule;
use boardwatch_core::{AlertKind, EventKind, MoveList, MoveMade};
use serde::Serialize;
use shakmaty::Board;

use super::recorded::When;

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct RecordedMoves {
    /// The FEN before the first move, once play has begun.
    pub start: Option<String>,
    /// The moves that stand. Any that were taken back have gone.
    pub moves: Vec<RecordedMove>,
    /// The board was out of sight as the game ended.
    pub ended_unseen: bool,
    /// The moves that were last taken back, which an edit may tell again under new numbers.
    #[serde(skip)]
    taken_back: Vec<RecordedMove>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct RecordedMove {
    #[serde(flatten)]
    pub made: MoveMade,
    #[serde(flatten)]
    pub when: When,
    pub known: Known,
    /// The FEN that the game went on from, if that is not the one that the move left.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub then: Option<String>,
    /// Whether moves are missing between this one and `then`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub gap: Option<Gap>,
}

/// How a ply is known.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Known {
    Seen,
    /// It was worked out from the position after a gap.
    Guessed,
    /// A TD has entered it, or confirmed the guess.
    Entered,
}

/// Moves that the record lacks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Gap {
    /// The TD has given the move number after them.
    Counted,
    /// Nobody has said how many, if any.
    Uncounted,
}

impl RecordedMove {
    fn new(made: MoveMade, when: When) -> Self {
        let known = match (made.entered, made.recovered) {
            (true, _) => Known::Entered,
            (false, true) => Known::Guessed,
            (false, false) => Known::Seen,
        };
        Self {
            made,
            when,
            known,
            then: None,
            gap: None,
        }
    }

    /// The FEN that the game went on from.
    fn left(&self) -> &str {
        self.then.as_ref().unwrap_or(&self.made.fen)
    }
}

impl RecordedMoves {
    /// A game that is known only from the TD's word.
    pub fn entered(list: &MoveList) -> Self {
        let moves = list.moves().into_iter();
        Self {
            start: Some(list.start()),
            moves: moves
                .map(|it| RecordedMove::new(it, When::default()))
                .collect(),
            ..Self::default()
        }
    }

    pub(super) fn apply(&mut self, event: &EventKind, when: When) {
        match event {
            EventKind::GameStart { fen, .. } => self.start = Some(fen.clone()),
            EventKind::Move(made) => self.add(made, when),
            EventKind::TakeBack { ply, fen } => {
                let kept = self.moves.partition_point(|it| it.made.ply < *ply);
                self.taken_back = self.moves.split_off(kept);
                // A record that began in the middle of its game can be taken back to before that.
                if kept == 0 {
                    self.start = Some(fen.clone());
                }
            }
            EventKind::Position {
                after_ply,
                fen,
                number_unknown,
            } => {
                self.moves.retain(|it| it.made.ply <= *after_ply);
                self.go_on_from(fen, *number_unknown);
            }
            EventKind::Alert(alert) => self.ended_unseen |= alert.kind == AlertKind::EndUnseen,
            _ => {}
        }
    }

    /// A move that an edit tells again keeps what was measured when it was seen.
    fn add(&mut self, made: &MoveMade, when: When) {
        self.moves.retain(|it| it.made.ply < made.ply);
        let mut played = RecordedMove::new(made.clone(), when);
        let is_it = |old: &&RecordedMove| {
            let landed = old.made.landed_ms.unwrap_or(old.when.ms);
            old.made.uci == made.uci && made.landed_ms == Some(landed)
        };
        if !made.by_edit {
            self.taken_back.clear();
        } else if let Some(old) = self.taken_back.iter().find(is_it) {
            let (new, seen) = (&mut played.made, &old.made);
            (new.lifted_ms, new.landed_ms) = (seen.lifted_ms, seen.landed_ms);
            (new.margin, played.when) = (seen.margin, old.when);
        }
        self.moves.push(played);
    }

    fn go_on_from(&mut self, fen: &str, number_unknown: bool) {
        let Some(last) = self.moves.last_mut() else {
            return self.start = Some(fen.to_owned());
        };
        last.then = (last.made.fen != fen).then(|| fen.to_owned());
        last.gap = match number_unknown {
            true => last.then.is_some().then_some(Gap::Uncounted),
            false => (move_number(fen) > move_number(&last.made.fen)).then_some(Gap::Counted),
        };
    }

    /// Whether moves may be missing after the last, and no TD has entered them.
    pub fn may_lack_end(&self) -> bool {
        self.ended_unseen
            && self
                .moves
                .last()
                .is_some_and(|it| it.known != Known::Entered)
    }

    /// The moves, for editing. A game whose start is not on record has the one that `set_up` gives.
    pub fn list(&self, set_up: SetUpRule) -> MoveList {
        let start = self.start.clone().unwrap_or_else(|| due_start(set_up));
        let is_uncounted = self.moves.first().is_some_and(|it| it.made.number_unknown);
        let mut list = MoveList::new(&start, set_up.variant(), is_uncounted);
        for played in &self.moves {
            list.push(&played.made, played.when.ms);
            if let Some(fen) = &played.then {
                list.jump(fen, played.gap == Some(Gap::Uncounted));
            }
        }
        list
    }

    /// Ends the moves where the game left its board: at `ply`, unless an edit has moved that position.
    pub fn end_at(&mut self, ply: u32, fen: &str) {
        let stood = || self.moves.iter().filter(|it| is_alike(it.left(), fen));
        let last = (stood().find(|it| it.made.ply >= ply)).or(stood().next_back());
        let last = last.map_or(ply, |it| it.made.ply);
        self.moves.retain(|it| it.made.ply <= last);
    }

    /// Leaves out the plies up to this one, which were another game's.
    pub fn begin_after(&mut self, ply: u32) {
        let count = self.moves.partition_point(|it| it.made.ply <= ply);
        if let Some(last) = self.moves.drain(..count).next_back() {
            self.start = Some(last.left().to_owned());
        }
    }

    /// Adds what another board, or another journal, has of the same game. What both have is kept
    /// once, and where they do not meet there is a gap.
    pub fn join(&mut self, mut next: Self) {
        let Some(last) = self.moves.last().map(|it| it.left().to_owned()) else {
            next.start = next.start.or(self.start.take());
            return *self = next;
        };
        let mut positions = vec![next.start.as_deref().unwrap_or_default()];
        positions.extend(next.moves.iter().map(RecordedMove::left));
        let met = (positions.iter().position(|it| *it == last))
            .or_else(|| positions.iter().position(|it| is_alike(it, &last)));
        let is_entered = |it: &RecordedMove| it.known == Known::Entered;
        match met {
            Some(count) => drop(next.moves.drain(..count)),
            None if next.start == self.start && next.moves.iter().any(is_entered) => {
                return *self = next;
            }
            None => {
                // Guesses that lead up to the second part stand for moves that the first may have.
                let guesses = next
                    .moves
                    .iter()
                    .take_while(|it| it.known == Known::Guessed);
                next.begin_after(guesses.last().map_or(0, |it| it.made.ply));
                if let Some(fen) = &next.start {
                    self.go_on_from(fen, true);
                }
            }
        }
        self.moves.append(&mut next.moves);
        self.ended_unseen = next.ended_unseen;
    }
}

/// The FEN that a game is to start from.
pub fn due_start(set_up: SetUpRule) -> String {
    format!("{} w KQkq - 0 1", set_up.nearest(&Board::new()))
}

/// Whether two FENs have the same pieces and the same side to move.
fn is_alike(one: &str, other: &str) -> bool {
    one.split(' ').take(2).eq(other.split(' ').take(2))
}

fn move_number(fen: &str) -> Option<u32> {
    fen.split(' ').nth(5)?.parse().ok()
}
