//! A game's moves, rebuilt from its events, so that they can be edited with no referee.

use serde::Serialize;
use shakmaty::Square;
use shakmaty::fen::Fen;

use super::record;
use crate::chess::{Movetext, Numbering, Outcome, Position, Variant};
use crate::decoding::{Line, ObservedMove};
use crate::events::{ActionRefusal, EventKind, MoveEdit, MoveMade, Renumbering};
use crate::sensing::Press;
use crate::time::Moment;
use crate::tracking::edit::{self, DraftEdit};

/// The moves of one game. An edit does to it just what it would do to a referee's.
#[derive(Clone)]
pub struct MoveList {
    line: Line,
    /// The number that each ply has in the events, some of which may have been lost.
    numbers: Vec<u32>,
}

/// What an edit comes to, for showing while it is typed.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct EditPreview {
    /// The typed moves, as far as they can be read.
    pub moves: Vec<MoveMade>,
    /// The position after them.
    pub fen: String,
    /// The moves that can be played there, each in UCI and in SAN.
    pub legal: Vec<(String, String)>,
    /// The result that the text ends with. An edit does not enter it.
    pub result: Option<Outcome>,
    /// Why the rest of the text cannot be read.
    pub error: Option<String>,
    /// The position that the board had, and that the moves have yet to lead to.
    pub awaited: Option<String>,
    /// Why the edit would be refused.
    pub refusal: Option<String>,
    /// What the edit would do, in words, unless it would be refused or change nothing.
    pub effect: Option<String>,
}

/// What takes a reader of events from one list of moves to another.
pub struct MoveChanges {
    pub events: Vec<EventKind>,
    pub renumbered: Renumbering,
    pub in_words: String,
}

impl MoveList {
    /// A list with no move. A FEN that cannot be read is taken for the usual start.
    pub fn new(start: &str, variant: Variant, number_unknown: bool) -> Self {
        Self {
            line: Line::start(position(start, variant, number_unknown)),
            numbers: Vec::new(),
        }
    }

    /// Adds a move that went on record `at` this moment. One that cannot be made from where the
    /// list stands, since events before it were lost, becomes a jump.
    pub fn push(&mut self, made: &MoveMade, at: Moment) {
        let before = self.line.position();
        let step = || {
            let square = |at: usize| made.uci.get(at..at + 2)?.parse::<Square>().ok();
            Some(before.step(square(0)?, square(2)?))
        };
        let mut legal = before.legal_moves();
        let mv = legal.find(|&mv| before.uci(mv) == made.uci).or_else(step);
        drop(legal);
        let is_movers = |from| before.board().color_at(from) == Some(made.side.color());
        let after = position(&made.fen, before.variant(), made.number_unknown);
        if let Some(mv) = mv.filter(|it| before.turn() == made.side && is_movers(it.from)) {
            let (side, landed) = (made.side, made.landed_ms.unwrap_or(at));
            self.line = self.line.then(ObservedMove {
                press: made.clock_ms.map(|left| Press { side, at, left }),
                recovered: made.recovered || made.entered,
                entered: made.entered,
                margin: made.margin,
                ..ObservedMove::seen(mv, made.lifted_ms.unwrap_or(landed), landed)
            });
            self.numbers.push(made.ply);
        }
        if !self.line.ends_like(&Line::start(after.clone())) {
            self.line = self.line.rearranged(after);
        }
    }

    /// Goes on from a position that no move led to.
    pub fn jump(&mut self, fen: &str, number_unknown: bool) {
        let variant = self.line.position().variant();
        self.line = self.line.rearranged(position(fen, variant, number_unknown));
    }

    /// The list after `edit`, which is made `now`.
    pub fn edited(&self, edit: &MoveEdit, now: Moment) -> Result<Self, ActionRefusal> {
        let line = self.draft(edit, now)?.line()?;
        let numbers = (1..=line.len()).collect();
        Ok(Self { line, numbers })
    }

    pub fn preview(&self, edit: &MoveEdit) -> Result<EditPreview, ActionRefusal> {
        let draft = self.draft(edit, Moment::default())?;
        let (edited, typed) = (draft.line(), draft.typed());
        let (position, kept) = (typed.position(), self.plies_up_to(edit.after_ply));
        let plies = typed.beyond(kept).into_iter().filter_map(Line::last);
        let change = (edited.as_ref().ok()).filter(|it| !edit::is_told_alike(&self.line, it));
        Ok(EditPreview {
            moves: plies.map(|ply| record::move_made(ply, true)).collect(),
            fen: position.fen_text(),
            legal: (position.legal_moves())
                .map(|mv| (position.uci(mv), position.san(mv)))
                .collect(),
            result: Movetext::new(&edit.moves).result,
            error: draft.fault().map(str::to_owned),
            awaited: (draft.awaited().filter(|it| !it.ends_like(typed)))
                .filter(|_| change.is_none())
                .map(|it| it.position().fen_text()),
            effect: change.map(|it| record::edit_in_words(&self.line, it)),
            refusal: edited.err().map(|it| it.to_string()),
        })
    }

    /// `None` if the two are the same.
    pub fn changes_to(&self, other: &Self) -> Option<MoveChanges> {
        let (was, is) = (&self.line, &other.line);
        if edit::is_told_alike(was, is) {
            return None;
        }
        let is_whole = self.numbers.iter().copied().eq(1..=was.len());
        let shared = if is_whole {
            edit::told_alike(was, is)
        } else {
            0
        };
        let moved = edit::renumbering(was, is);
        let numbers = (1..)
            .zip(&self.numbers)
            .map(|(ply, &old)| (old, moved.ply(ply)));
        let next = (
            self.numbers.last().map_or(1, |it| it.saturating_add(1)),
            is.len() + 1,
        );
        Some(MoveChanges {
            events: record::changes(was, is, shared, true),
            renumbered: Renumbering::from_pairs(numbers.chain([next])),
            in_words: record::edit_in_words(was, is),
        })
    }

    /// The list as the `move` events would give it, less any jump.
    pub fn moves(&self) -> Vec<MoveMade> {
        let plies = self.line.beyond(0).into_iter().filter_map(Line::last);
        plies.map(|ply| record::move_made(ply, true)).collect()
    }

    /// The FEN before the first move.
    pub fn start(&self) -> String {
        self.line.up_to(0).position().fen_text()
    }

    fn draft(&self, edit: &MoveEdit, now: Moment) -> Result<DraftEdit, ActionRefusal> {
        edit.check_form().map_err(ActionRefusal::Invalid)?;
        let beyond = (edit.after_ply).saturating_sub(self.numbers.last().copied().unwrap_or(0));
        let edit = MoveEdit {
            after_ply: self.plies_up_to(edit.after_ply).saturating_add(beyond),
            ..edit.clone()
        };
        DraftEdit::new(&self.line, &edit, now)
    }

    fn plies_up_to(&self, number: u32) -> u32 {
        self.numbers.iter().map(|&it| u32::from(it <= number)).sum()
    }
}

fn position(fen: &str, variant: Variant, number_unknown: bool) -> Position {
    let position = Position::from_fen(fen.parse::<Fen>().unwrap_or_default(), variant);
    let number = position.fullmoves();
    match number_unknown {
        true => position.with_number(number, Numbering::Unknown),
        false => position,
    }
}
