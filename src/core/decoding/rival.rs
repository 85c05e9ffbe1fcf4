//! One account of what has been played, and what the evidence has cost it.

use shakmaty::{Bitboard, Piece};

use super::cost::{self, Cost, when};
use super::misfit::misfit;
use super::timing::cost_of_timing;
use super::{Fit, Line, ObservedMove, Ply};
use crate::chess::BySide;
use crate::sensing::{Change, Press, SensorHistory};

#[derive(Clone)]
pub struct Hypothesis {
    pub line: Line,
    /// What it has paid for good.
    pub paid: Cost,
    /// `paid`, and the board's misfit when it was last weighed.
    pub total: Cost,
    /// The last ply is all that speaks for an earlier one having been misread.
    pub is_revised: bool,
    /// A press that a ply still to be seen may claim, and what the reading paid for lacking one.
    spare_press: BySide<Option<(Press, Cost)>>,
    /// The last ply's piece has been seen on another square since.
    wandered: bool,
    /// What that has cost, which is given back if it turns out to have been carried off as a victim.
    paid_for_wandering: Cost,
}

impl Hypothesis {
    pub fn new(line: Line, paid: Cost) -> Self {
        Self {
            line,
            paid,
            total: paid,
            is_revised: false,
            spare_press: BySide::default(),
            wandered: false,
            paid_for_wandering: 0,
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

    /// The same reading, let off all but `paid`.
    pub fn capped(self, paid: Cost) -> Self {
        let still_owed = |(press, price): (Press, Cost)| (press, (price - self.paid + paid).max(0));
        let spare_press = BySide::from_fn(|side| self.spare_press[side].map(still_owed));
        Self {
            paid,
            spare_press,
            ..self
        }
    }

    /// Whether all later evidence will cost the two the same.
    pub fn has_future_of(&self, other: &Self) -> bool {
        self.is_revised == other.is_revised
            && self.line.ends_like(&other.line)
            && self.line.position().shown() == other.line.position().shown()
    }

    pub fn weigh(&mut self, senses: &SensorHistory, excused: Bitboard) {
        let may_hover = |ply: &Ply| {
            !ply.is_pressed() && senses.now - ply.made.landed < senses.limits.patience_ms
        };
        let unconfirmed = self.is_revised && self.line.last().is_some_and(may_hover);
        self.total =
            self.paid + misfit(&self.line, excused, senses) + when(unconfirmed, cost::UNCONFIRMED);
    }

    /// Pays for the changes of one scan, as far as they are no part of any ply.
    pub fn note(&mut self, changes: &[Change], excused: Bitboard, senses: &SensorHistory) {
        let shown = self.line.position().shown();
        let just_moved = self.line.last().and_then(|ply| shown.piece_at(ply.mv().to));
        for change in changes {
            let is_stray = |piece: &Piece| shown.piece_at(change.square) != Some(*piece);
            if let Some(piece) = change.was.filter(is_stray) {
                let price = cost_of_passing(piece, change, &self.line, senses);
                self.paid += price;
                self.paid_for_wandering += when(Some(piece) == just_moved, price);
            }
            self.wandered |= change
                .is
                .filter(is_stray)
                .is_some_and(|it| Some(it) == just_moved);
        }
        // A square that went wrong in the turn under way may be part of its move.
        if let Some(answered) = self.line.last() {
            let long_ago = (senses.now - senses.limits.captured_ms).min(answered.made.lifted);
            let wrong = self.fit(senses).excusing(excused).wrong().into_iter();
            let lingering = wrong.filter(|&square| senses.board.since(square) < long_ago);
            self.paid += lingering.map(|_| cost::LINGERING).sum::<Cost>();
        }
    }

    /// Pairs a press with its side's last ply, or pays for having none.
    pub fn press(&mut self, press: Press, senses: &SensorHistory) {
        let own = self
            .line
            .plies_back()
            .take(2)
            .find(|ply| ply.side() == press.side);
        let Some(number) = own.filter(|ply| !ply.is_pressed()).map(Ply::number) else {
            return self.keep_spare(press, cost::PRESS_WITHOUT_MOVE);
        };
        match self
            .line
            .ply(number + 1)
            .map(|reply| press.at - reply.made.landed)
        {
            // That ply's press may have been forgotten, and this be for one about to land.
            Some(late) if late > senses.limits.clock_lag_ms => {
                self.keep_spare(press, cost::LATE_PRESS)
            }
            Some(_) => self.spare_press[press.side] = None,
            None => {
                // The clock has been handed back, so the next ply has its own press to come.
                self.spare_press[!press.side] = None;
                let price = when(self.has_moved_on(senses), cost::PRESSED_AWAY);
                self.paid += price;
                self.paid_for_wandering += price;
            }
        }
        self.line = self.line.pressed(number, press);
    }

    /// This reading with one more ply, which costs `oddness` on top of the usual.
    pub fn then(&self, mut made: ObservedMove, oddness: Cost, senses: &SensorHistory) -> Self {
        let mut paid = self.paid + oddness + cost_of_timing(&made, &self.line, senses);
        if !self.is_taken_by(&made, senses) {
            paid += when(self.has_moved_on(senses), cost::MOVED_ON);
        } else if self.left_lately(senses) {
            paid -= cost::refund_to_victim(self.paid_for_wandering);
        }
        if let Some((press, refund)) = self.press_for(&made, senses) {
            made.press = Some(press);
            paid -= refund;
        }
        let line = self.line.then(made);
        if !line.is_legal_beyond(self.line.len()) {
            let long_gone = self
                .line
                .last()
                .is_some_and(|ply| made.lifted < ply.made.lifted);
            paid += cost::ILLEGAL + when(long_gone, cost::LONG_GONE_AND_ILLEGAL);
        }
        let mut next = Self {
            spare_press: self.spare_press,
            ..Self::new(line, paid)
        };
        next.spare_press[self.line.position().turn()] = None;
        next
    }

    fn fit(&self, senses: &SensorHistory) -> Fit {
        Fit::of(self.line.position(), senses)
    }

    fn keep_spare(&mut self, press: Press, price: Cost) {
        self.paid += price;
        self.spare_press[press.side] = Some((press, price));
    }

    /// The spare press that belongs to `made`, and what the reading gets back for having found its
    /// move. A board can be slower than a clock, and a piece can land just after the press.
    fn press_for(&self, made: &ObservedMove, senses: &SensorHistory) -> Option<(Press, Cost)> {
        let (press, price) = self.spare_press[self.line.position().turn()]?;
        let late = made.landed - press.at;
        if self
            .line
            .last()
            .is_some_and(|answered| answered.made.landed > press.at)
        {
            return None;
        }
        if late <= senses.limits.board_lag_ms() {
            return Some((press, price));
        }
        let shown = self.line.position().shown();
        let piece = shown
            .piece_at(made.mv.from)
            .filter(|_| late <= senses.limits.judge_after_ms)?;
        let stood_elsewhere =
            senses.board.before(press.at).by_piece(piece) & !shown.by_piece(piece);
        (made.lifted <= press.at && stood_elsewhere.is_empty()).then_some((press, price / 2))
    }

    /// Whether the last ply's piece has left its square for another.
    fn has_moved_on(&self, senses: &SensorHistory) -> bool {
        self.wandered
            && self
                .line
                .last()
                .is_some_and(|ply| self.fit(senses).vacated.contains(ply.mv().to))
    }

    /// Whether the last ply's piece left its square no longer ago than it takes to carry one off.
    fn left_lately(&self, senses: &SensorHistory) -> bool {
        let left = self.line.last().and_then(|ply| ply.departure(senses));
        left.is_some_and(|it| senses.now - it.at < senses.limits.captured_ms)
    }

    /// Whether `reply` takes the last ply's piece, which was then only being carried off.
    fn is_taken_by(&self, reply: &ObservedMove, senses: &SensorHistory) -> bool {
        let Some(square) = self.line.last().map(|ply| ply.mv().to) else {
            return false;
        };
        let piece = self.line.position().shown().piece_at(square);
        let rests_there = |stray| {
            senses.board.sensed().piece_at(stray) == piece
                && senses.now - senses.board.since(stray) >= senses.limits.captured_ms
        };
        reply.mv.victim_square() == square && !self.fit(senses).strays.into_iter().any(rests_there)
    }
}

/// For a `piece` that has left a square where `line` never had it. A victim leaves for nothing.
fn cost_of_passing(piece: Piece, change: &Change, line: &Line, senses: &SensorHistory) -> Cost {
    let is_victim = line.capture_of(piece).is_some_and(|capture| {
        let carried_off = change.lasted < senses.limits.captured_ms
            && change.at - change.lasted >= capture.made.lifted;
        carried_off || capture.mv().victim_square() == change.square
    });
    when(!is_victim, cost::passing(change.lasted))
}
