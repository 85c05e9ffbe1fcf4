//! Touch-move. The rules speak of touches and the sensors of lifts, so only a long lift, plainly
//! in the player's own turn, is taken for one.

use shakmaty::{Bitboard, Piece, Square};

use super::obligation::Obligation;
use super::turn::Handover;
use super::{ClockStart, Incident, Nature, Turn, listed, seconds};
use crate::chess::{Side, beside, piece_name};
use crate::decoding::Ply;
use crate::events::AlertKind;
use crate::rules::{Book, OffenceKind};
use crate::time::{Millis, Moment};

/// One time that a piece was off its square.
#[derive(Clone, Copy)]
struct Lift {
    square: Square,
    piece: Piece,
    from: Moment,
    /// When it was back on its square, or the move that it was part of was made.
    to: Moment,
    /// It was part of an illegal move, which is a touch however short it was.
    is_attempt: bool,
}

impl Lift {
    fn length(self) -> Millis {
        self.to - self.from
    }
}

/// The lifts of one turn, in order, by how much they show.
pub struct Touches<'a> {
    turn: Turn<'a>,
    /// The lifts that were surely touches by the player on move.
    certain: Vec<Lift>,
    /// The certain ones, and those that may have been a touch or not.
    possible: Vec<Lift>,
}

impl<'a> Touches<'a> {
    /// The touches so far in a turn that is still going on.
    pub fn of(turn: Turn<'a>) -> Self {
        Self::among(lifts(turn, None), turn)
    }

    fn among(mut possible: Vec<Lift>, turn: Turn<'a>) -> Self {
        let thresholds = turn.sensors.thresholds();
        possible.retain(|lift| lift.is_attempt || lift.length() >= thresholds.adjustment_ms);
        let together = |lift: &Lift| {
            possible
                .iter()
                .filter(|it| (it.from - lift.from).saturating_abs() <= thresholds.scan_ms)
                .count()
        };
        let certain = possible
            .iter()
            .filter(|lift| {
                lift.is_attempt
                    || (binds(**lift, turn)
                        && together(lift) < turn.sensors.model().blame.jolt_squares)
            })
            .copied()
            .collect();
        Self {
            turn,
            certain,
            possible,
        }
    }

    pub fn any(&self) -> bool {
        !self.certain.is_empty()
    }

    /// What the player must now play, in a sentence.
    pub fn duty(&self, book: &Book) -> Option<String> {
        let obligation = self.obligation(&self.certain, book)?;
        let moves = listed(self.written(&obligation), "or");
        Some(format!(
            "{}, and so must play {moves}.",
            self.account(&obligation)
        ))
    }

    fn obligation(&self, lifts: &[Lift], book: &Book) -> Option<Obligation> {
        let mut touched: Vec<Square> = Vec::new();
        for lift in lifts {
            if !touched.contains(&lift.square) {
                touched.push(lift.square);
            }
        }
        Obligation::of(&touched, self.turn.position(), book)
    }

    /// What `ply` fails to do, whichever way round any lifts of one scan are taken.
    fn unmet(&self, lifts: &[Lift], ply: &Ply, book: &Book) -> Option<Obligation> {
        let unmet = |lifts: &[Lift]| {
            self.obligation(lifts, book)
                .filter(|duty| !duty.is_met_by(ply.mv()))
        };
        let obligation = unmet(lifts)?;
        let unordered = |&at: &usize| {
            lifts[at].from - lifts[at - 1].from <= self.turn.sensors.thresholds().scan_ms
        };
        let swapped = |at: usize| {
            let mut lifts = lifts.to_vec();
            lifts.swap(at - 1, at);
            lifts
        };
        (1..lifts.len())
            .filter(unordered)
            .all(|at| unmet(&swapped(at)).is_some())
            .then_some(obligation)
    }

    fn causes<'b>(&'b self, obligation: &'b Obligation) -> impl Iterator<Item = Lift> + 'b {
        let first_on = |square: &Square| {
            self.certain
                .iter()
                .find(|lift| lift.square == *square)
                .copied()
        };
        obligation.because.iter().filter_map(first_on)
    }

    fn account(&self, obligation: &Obligation) -> String {
        let side = self.turn.side();
        let lifted = self.causes(obligation).map(|lift| {
            let name = piece_name(lift.piece, lift.square, Some(side));
            if lift.is_attempt {
                format!("{name} in an illegal move")
            } else {
                format!("{name} for {}", seconds(lift.length()))
            }
        });
        format!("{side} lifted {}", listed(lifted, "and"))
    }

    fn written(&self, obligation: &Obligation) -> Vec<String> {
        obligation
            .moves
            .iter()
            .map(|&mv| self.turn.position().san(mv))
            .collect()
    }

    fn doubts(&self, obligation: &Obligation) -> Vec<String> {
        let thresholds = self.turn.sensors.thresholds();
        let mut doubts = Vec::new();
        if self.causes(obligation).all(|lift| lift.is_attempt) {
            return doubts;
        }
        if self.causes(obligation).any(|lift| {
            !lift.is_attempt && lift.length() < thresholds.touch_ms + thresholds.scan_ms
        }) {
            let threshold = seconds(thresholds.touch_ms);
            doubts.push(format!(
                "The lift was within one scan of the {threshold} that counts as a touch."
            ));
        }
        match self.turn.handover() {
            Some(Handover::Press(at)) if self.causes(obligation).all(|lift| lift.from >= at) => {}
            Some(Handover::Press(_)) => {
                doubts.push("The lift began before the opponent's press was seen.".into())
            }
            _ => doubts.push(
                "No press shows whose turn it was, so the hand may have been the opponent's."
                    .into(),
            ),
        }
        doubts
    }
}

/// The breach of touch-move in a legal `ply`, if there is one beyond doubt.
pub fn touch_move(turn: Turn, ply: &Ply, book: &Book) -> Option<Incident> {
    let lifts = lifts(turn, Some(ply));
    if lifts.iter().all(|lift| lift.square == ply.mv().from) {
        return None;
    }
    let touches = Touches::among(lifts, turn);
    if touches
        .certain
        .iter()
        .all(|lift| lift.square == ply.mv().from)
    {
        return None;
    }
    let obligation = touches.unmet(&touches.certain, ply, book)?;
    touches.unmet(&touches.possible, ply, book)?;
    if turn.line.may_have_unseen_piece() {
        return None; // That piece may pin the touched one, or give check.
    }
    // A piece that the board has not shown all this turn may be no part of the game, and a rook
    // that was taken for a queen may be a rook.
    let (board, upside_down) = (&turn.sensors.board, turn.position().upside_down_rooks());
    let is_there = |from| {
        !upside_down.contains(from)
            && (board.piece_at(from).is_some() || Some(board.since(from)) > turn.opened())
    };
    if may_hide_moves(turn, ply) || !obligation.moves.iter().any(|mv| is_there(mv.from)) {
        return None;
    }

    let squares = obligation
        .because
        .iter()
        .copied()
        .chain([ply.mv().from, ply.mv().to])
        .collect();
    let account = format!(
        "{}, then played {}.",
        touches.account(&obligation),
        ply.written()
    );
    let mut incident = turn.offence(OffenceKind::TouchMove, squares, account);
    if let Some(evidence) = &mut incident.evidence {
        evidence.obliged = touches.written(&obligation);
    }
    incident.doubts = touches.doubts(&obligation);
    let rook_first = ply
        .mv()
        .castling_rook()
        .is_some_and(|(corner, _)| obligation.because == [corner]);
    incident.rule = if rook_first {
        Some(book.castling.rook_first_rule.clone())
    } else {
        obligation.rule
    };
    if rook_first && !turn.position().variant().is_standard() {
        incident.nature = Nature::Notice(AlertKind::TouchMove);
        let doubt = "Chess960's rules only recommend an order for castling, so the TD decides.";
        incident.doubts.push(doubt.into());
    }
    Some(incident)
}

/// Whether other pieces of both sides stood on new squares in the turn. They may have made moves
/// that cancelled out, or that were taken back.
fn may_hide_moves(turn: Turn, ply: &Ply) -> bool {
    let until = ply.made.lifted - turn.sensors.thresholds().scan_ms;
    let span = turn.began().unwrap_or(until)..=until;
    Side::BOTH.into_iter().all(|side| {
        let mut strays = turn.line.strays_seen(span.clone(), turn.sensors);
        strays.any(|it| it.color == side.color() && Some(it) != ply.victim)
    })
}

/// Each time that one of the position's pieces left its square in this turn, before the move.
fn lifts(turn: Turn, ply: Option<&Ply>) -> Vec<Lift> {
    let shown = turn.position().shown();
    let until = turn.until;
    let Some(from) = turn.opened().or(turn.began()) else {
        return Vec::new();
    };
    let mut in_hand: Vec<Lift> = Vec::new();
    let mut lifts: Vec<Lift> = attempted(turn, from).collect();
    for change in turn
        .sensors
        .board
        .changes_from(from)
        .take_while(|change| change.at <= until)
    {
        let Some(piece) = shown.piece_at(change.square) else {
            continue;
        };
        if change.was == Some(piece) {
            in_hand.push(Lift {
                square: change.square,
                piece,
                from: change.at,
                to: until,
                is_attempt: false,
            });
        } else if change.is == Some(piece)
            && let Some(index) = in_hand.iter().position(|lift| lift.square == change.square)
        {
            lifts.push(Lift {
                to: change.at,
                ..in_hand.remove(index)
            });
        }
    }
    // A piece that never came back, and is no part of the move, is missing and binds no one.
    let played = ply.map_or(Bitboard::EMPTY, |ply| ply.mv().squares());
    lifts.extend(
        in_hand
            .into_iter()
            .filter(|lift| played.contains(lift.square)),
    );
    lifts.sort_by_key(|lift| lift.from);
    lifts
}

/// The pieces of the turn's illegal move, if it had one: the mover and any victim. They count as
/// lifted when the turn `opened`, since a restart may have lost the true times.
fn attempted(turn: Turn, opened: Moment) -> impl Iterator<Item = Lift> {
    let squares = turn
        .attempt
        .into_iter()
        .flat_map(|mv| [mv.from, mv.victim_square()]);
    squares.filter_map(move |square| {
        Some(Lift {
            square,
            piece: turn.position().shown().piece_at(square)?,
            from: opened,
            to: opened,
            is_attempt: true,
        })
    })
}

/// When the opponent's piece last arrived on its new square. It may have crossed it earlier.
fn last_set_down(turn: Turn, before: Moment) -> Option<Moment> {
    let ply = turn.line.last()?;
    let mut changes = turn.sensors.board.changes_from(ply.made.landed);
    let arrival =
        changes.rfind(|it| it.at <= before && it.square == ply.mv().to && it.is.is_some());
    arrival.map(|it| it.at)
}

/// Whether the lifted piece was seen on a new square meanwhile, as when its owner moves it.
fn was_set_down_elsewhere(lift: Lift, turn: Turn) -> bool {
    let its_like = turn.position().shown().by_piece(lift.piece);
    let changes = turn.sensors.board.changes_from(lift.from);
    (changes.take_while(|it| it.at < lift.to))
        .any(|it| it.is == Some(lift.piece) && !its_like.contains(it.square))
}

/// Whether a lift was surely a touch, and surely by the player whose turn it was.
fn binds(lift: Lift, turn: Turn) -> bool {
    let (sensors, thresholds) = (turn.sensors, turn.sensors.thresholds());
    let blame = &sensors.model().blame;
    let before_start = match turn.clock_start {
        ClockStart::NotYet => sensors.clock.reading().is_some(),
        ClockStart::Unseen => false,
        ClockStart::At(at) => lift.to <= at,
    };
    if before_start
        || sensors.is_slow
        || sensors.board.faulty().contains(lift.square)
        || !sensors.can_time(lift.from, lift.to)
    {
        return false;
    }
    let just_moved = turn
        .line
        .last()
        .is_some_and(|ply| ply.mv().to == lift.square);
    let may_be_misread_victim = turn.line.last().is_some_and(|ply| {
        beside(ply.mv().to).contains(lift.square)
            && lift.from <= ply.made.landed + thresholds.scan_ms
    });
    let early = turn.began().is_none_or(|began| lift.from < began);
    if early && (just_moved || may_be_misread_victim || lift.length() > blame.dropout_ms) {
        return false; // More likely the last mover's hand, or a sensor that lost the piece.
    }
    match turn.handover() {
        Some(Handover::Press(at)) => {
            // The sample that shows the press may show the last mover's hand too.
            let began = at + sensors.sample_ms().unwrap_or(-thresholds.clock_lag_ms);
            let in_turn = lift.to - lift.from.max(began);
            lift.to > at + thresholds.scan_ms && in_turn >= thresholds.touch_ms
        }
        Some(Handover::Landing(at)) => {
            // The opponent may still be tidying, above all their own pieces.
            let own = lift.piece.color == turn.side().color();
            let tidying = if own {
                blame.tidying_opponents_ms
            } else {
                blame.tidying_ms
            };
            let at = last_set_down(turn, lift.from).unwrap_or(at);
            // While their clock runs, they may be trying the piece on one square after another.
            let had_clock = turn.line.plies_back().take(2).any(Ply::is_pressed);
            let is_theirs = (just_moved && (had_clock || sensors.clock.reading().is_some()))
                || (!own && was_set_down_elsewhere(lift, turn));
            // A late press and the next can fall in one sample, so the turn may still have been theirs.
            let may_hide_presses =
                sensors.sample_ms().is_some() && sensors.clock.running().is_some();
            !is_theirs
                && !may_hide_presses
                && lift.from >= at + tidying
                && lift.length() >= thresholds.touch_ms
        }
        None => false,
    }
}
