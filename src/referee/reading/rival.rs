//! One account of what has been played, and what the evidence has cost it.

use shakmaty::{Bitboard, Piece, Square};

use super::cost::{self, Cost};
use super::{Fit, Handling, Line, Ply};
use crate::chess::BySide;
use crate::referee::senses::{Change, Press, Senses};

#[derive(Clone)]
pub struct Reading {
    pub line: Line,
    pub paid: Cost,
    /// `paid`, and the board's misfit when it was last weighed.
    pub total: Cost,
    /// A press that a ply still to be seen may claim, and what the reading paid for lacking one.
    spare_press: BySide<Option<(Press, Cost)>>,
    /// The last ply's piece has been seen on another square since.
    wandered: bool,
}

impl Reading {
    pub fn new(line: Line, paid: Cost) -> Self {
        Self {
            line,
            paid,
            total: paid,
            spare_press: BySide::default(),
            wandered: false,
        }
    }

    /// Pays for a change that is no part of any ply.
    pub fn note(&mut self, change: &Change, senses: &Senses) {
        let shown = self.line.position().shown();
        let belongs = shown.piece_at(change.square);
        if let Some(piece) = change.was.filter(|&piece| belongs != Some(piece)) {
            let mut taken = self
                .line
                .plies_back()
                .take(2)
                .filter(|ply| ply.victim == Some(piece));
            self.paid += taken
                .next()
                .map_or(cost::passing(change.lasted), |capture| {
                    let carried_off = change.lasted < senses.limits.captured_ms
                        && change.at - change.lasted >= capture.made.lifted;
                    let en_passant = capture.mv().victim_square() == change.square;
                    if carried_off || en_passant {
                        0
                    } else {
                        cost::passing(change.lasted)
                    }
                });
        }
        if change.is.is_some() && change.is != belongs {
            let moved = self.line.last().and_then(|ply| shown.piece_at(ply.mv().to));
            self.wandered |= change.is == moved;
        }
    }

    pub fn pay_for_lingering(&mut self, senses: &Senses, excused: Bitboard) {
        // A square that went wrong in the turn under way may be part of its move.
        let Some(answered) = self.line.last() else {
            return;
        };
        let long_ago = (senses.now - senses.limits.captured_ms).min(answered.made.lifted);
        let wrong = Fit::of(self.line.position(), senses)
            .excusing(excused)
            .wrong();
        let lingering = wrong
            .into_iter()
            .filter(|&square| senses.board.since(square) < long_ago);
        self.paid += cost::LINGERING * lingering.count() as Cost;
    }

    pub fn press(&mut self, press: Press, senses: &Senses) {
        let theirs = self
            .line
            .plies_back()
            .take(2)
            .find(|ply| ply.side() == press.side);
        let Some(number) = theirs
            .filter(|ply| ply.made.press.is_none())
            .map(|ply| ply.number())
        else {
            self.paid += cost::PRESS_WITHOUT_MOVE;
            self.spare_press[press.side] = Some((press, cost::PRESS_WITHOUT_MOVE));
            return;
        };
        if let Some(reply) = self.line.last().filter(|ply| ply.number() > number) {
            // If lag cannot explain it, that ply's press may have been forgotten, and this be for
            // one about to land.
            let is_late = press.at - reply.made.landed > senses.limits.clock_lag_ms;
            self.spare_press[press.side] = is_late.then_some((press, 0));
        } else if self.has_moved_on(senses) {
            self.paid += cost::PRESSED_AWAY;
        }
        self.line = self.line.pressed(number, press);
    }

    /// This reading with one more ply, which costs `oddness` on top of the usual.
    pub fn then(&self, mut made: Handling, oddness: Cost, senses: &Senses) -> Self {
        let mut spare_press = self.spare_press;
        let mut paid = self.paid + oddness + self.cost_of_timing(&made, senses);
        if let Some((press, owed)) = spare_press[self.line.position().turn()].take() {
            // A board can be slower than a clock, and a piece can land just after the press.
            let late = made.landed - press.at;
            let in_hand =
                || late <= senses.limits.judge_after_ms && self.was_in_hand(&made, press, senses);
            let on_time = late <= senses.limits.board_lag_ms();
            let in_turn = self
                .line
                .last()
                .is_none_or(|answered| answered.made.landed <= press.at);
            if in_turn && (on_time || in_hand()) {
                made.press = Some(press);
                paid -= if on_time { owed } else { owed / 2 };
            }
        }
        if self.has_moved_on(senses) && !self.is_recaptured_in_place(&made, senses) {
            paid += cost::MOVED_ON;
        }
        let line = self.line.then(made);
        if line.last().is_some_and(|ply| !ply.legal) {
            let long_gone = self
                .line
                .last()
                .is_some_and(|answered| made.lifted < answered.made.lifted);
            paid += cost::ILLEGAL
                + if long_gone {
                    cost::LONG_GONE_AND_ILLEGAL
                } else {
                    0
                };
        }
        Self {
            line,
            paid,
            total: paid,
            spare_press,
            wandered: false,
        }
    }

    /// The same evidence, read as another line.
    pub fn restated(&self, line: Line, extra: Cost) -> Self {
        Self {
            line,
            paid: self.paid + extra,
            ..self.clone()
        }
    }

    pub fn capped(self, paid: Cost) -> Self {
        let spare_press =
            BySide::from_fn(|side| self.spare_press[side].map(|(press, _)| (press, 0)));
        Self {
            paid,
            spare_press,
            ..self
        }
    }

    pub fn has_future_of(&self, other: &Self) -> bool {
        let (ours, theirs) = (self.line.position(), other.line.position());
        self.line.ends_like(&other.line) && ours.shown() == theirs.shown()
    }

    pub fn weigh(&mut self, senses: &Senses, excused: Bitboard) {
        let fit = Fit::of(self.line.position(), senses);
        let counted = fit.excusing(excused);
        let vacated: Cost = counted
            .vacated
            .into_iter()
            .map(|it| self.cost_of_vacated(it, senses))
            .sum();
        let strays: Cost = counted
            .strays
            .into_iter()
            .map(|it| self.cost_of_stray(it, fit, senses))
            .sum();
        self.total = self.paid + vacated + strays;
    }

    fn cost_of_vacated(&self, square: Square, senses: &Senses) -> Cost {
        let owner = self.line.position().board().color_at(square);
        let owners_last = self
            .line
            .plies_back()
            .take(2)
            .find(|ply| Some(ply.side().color()) == owner);
        let abandoned = owners_last.is_some_and(|ply| senses.board.since(square) < ply.made.lifted);
        cost::VACATED + if abandoned { cost::ABANDONED } else { 0 }
    }

    fn cost_of_stray(&self, square: Square, fit: Fit, senses: &Senses) -> Cost {
        let position = self.line.position();
        let Some(piece) = senses.board.sensed().piece_at(square) else {
            return 0;
        };
        let since = senses.board.since(square);
        let origins = fit.origins(square, position, senses);
        let just_moved = piece.color != position.turn().color();
        if senses.now - since < senses.limits.captured_ms {
            let board = position.board();
            let attacked = |it| board.attacks_to(it, !piece.color, board.occupied()).any();
            if self.was_just_taken(piece) || (just_moved && origins.into_iter().any(attacked)) {
                return cost::VICTIM_IN_PASSING;
            }
        }
        let moved_first = just_moved
            && self.line.last().is_some_and(|ply| {
                let turn_began = ply.before.last().map(|reply| reply.made.landed);
                Some(since) > turn_began && since < ply.made.landed - senses.limits.scan_ms
            })
            && origins.any();
        cost::STRAY + if moved_first { cost::MOVED_FIRST } else { 0 }
    }

    fn cost_of_timing(&self, made: &Handling, senses: &Senses) -> Cost {
        let scan = senses.limits.scan_ms;
        let Some(answered) = self.line.last() else {
            return 0;
        };
        let slid_on = |own: &Ply| {
            own.mv().to == made.mv.from
                && !own.is_pressed()
                && answered.made.landed < own.made.landed - scan
        };
        if answered.before.last().is_some_and(slid_on) {
            return cost::SLID_ON;
        }
        // After a stall everything has one time, and only the order of the scans is left.
        if made.landed == answered.made.landed && made.scan.saturating_add(2) < answered.made.scan {
            return cost::OUT_OF_TURN;
        }
        if made.landed >= answered.made.landed - scan {
            return if made.lifted < answered.made.landed - scan {
                cost::LONG_GONE
            } else {
                0
            };
        }
        let own_press = answered.before.last().and_then(|ply| ply.made.press);
        let same_turn = own_press.is_some_and(|press| made.landed <= press.at);
        let order = if made.landed < answered.made.lifted {
            cost::OUT_OF_TURN
        } else {
            cost::HASTY
        };
        order + if same_turn { cost::TWO_IN_ONE_TURN } else { 0 }
    }

    /// Whether the piece that makes a ply was nowhere on the board at the press.
    fn was_in_hand(&self, made: &Handling, press: Press, senses: &Senses) -> bool {
        let shown = self.line.position().shown();
        let then = senses.board.before(press.at);
        made.lifted <= press.at
            && shown
                .piece_at(made.mv.from)
                .is_some_and(|piece| then.by_piece(piece).is_subset(shown.by_piece(piece)))
    }

    fn was_just_taken(&self, piece: Piece) -> bool {
        self.line
            .plies_back()
            .take(2)
            .any(|ply| ply.victim == Some(piece))
    }

    /// Whether the last ply's piece has left its square for another.
    fn has_moved_on(&self, senses: &Senses) -> bool {
        let gone = |to| Fit::of(self.line.position(), senses).vacated.contains(to);
        self.wandered && self.line.last().is_some_and(|ply| gone(ply.mv().to))
    }

    /// Whether `reply` takes the last ply's piece, which was then only being carried off.
    fn is_recaptured_in_place(&self, reply: &Handling, senses: &Senses) -> bool {
        let position = self.line.position();
        self.line.last().is_some_and(|ply| {
            let elsewhere = Fit::of(position, senses).strays.without(reply.mv.to);
            let rests = |it| senses.now - senses.board.since(it) >= senses.limits.captured_ms;
            let alike =
                |it| senses.board.sensed().piece_at(it) == position.shown().piece_at(ply.mv().to);
            reply.mv.victim_square() == ply.mv().to
                && !elsewhere.into_iter().any(|it| alike(it) && rests(it))
        })
    }
}
