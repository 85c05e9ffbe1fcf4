//! One account of what has been played, and the cost of the evidence against it.

use shakmaty::{Bitboard, Piece};

use super::misfit::Misfit;
use super::timing::cost_of_timing;
use super::{BoardFit, Line, ObservedMove, Ply};
use crate::chess::{BySide, differences};
use crate::sensing::{Press, SensorHistory, SquareChange};
use crate::settings::{Cost, when};

/// A line that may be the game, with its costs.
#[derive(Clone)]
pub struct Hypothesis {
    pub line: Line,
    /// The cost of past evidence, which stays whatever the board shows.
    pub fixed_cost: Cost,
    /// `fixed_cost` plus the board's misfit, when it was last scored.
    pub total: Cost,
    /// The last misfit that was worked out for `line`.
    misfit: Option<Misfit>,
    /// The last ply is all that speaks for an earlier one having been misread.
    pub is_revised: bool,
    /// A press that a ply still to be seen may claim, and what lacking one has cost.
    spare_press: BySide<Option<(Press, Cost)>>,
    /// The last ply's piece has been seen on another square since.
    wandered: bool,
    /// The cost of that piece's wandering, of which some is refunded if it was a victim.
    wandering_cost: Cost,
}

impl Hypothesis {
    pub fn new(line: Line, fixed_cost: Cost) -> Self {
        Self {
            line,
            fixed_cost,
            total: fixed_cost,
            misfit: None,
            is_revised: false,
            spare_press: BySide::default(),
            wandered: false,
            wandering_cost: 0,
        }
    }

    /// The same evidence, read as another line.
    pub fn with_line(&self, line: Line, extra: Cost) -> Self {
        Self {
            line,
            fixed_cost: self.fixed_cost + extra,
            misfit: None,
            ..self.clone()
        }
    }

    /// The same hypothesis, with its fixed cost lowered to `fixed_cost`.
    pub fn capped(self, fixed_cost: Cost) -> Self {
        let lowered =
            |(press, cost): (Press, Cost)| (press, (cost - self.fixed_cost + fixed_cost).max(0));
        let spare_press = BySide::from_fn(|side| self.spare_press[side].map(lowered));
        Self {
            fixed_cost,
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

    /// Brings `total` up to date.
    pub fn rescore(&mut self, sensors: &SensorHistory, excused: Bitboard) {
        let may_hover = |ply: &Ply| {
            !ply.is_pressed() && sensors.now - ply.made.landed < sensors.model().decoding.hover_ms
        };
        let unconfirmed = self.is_revised && self.line.last().is_some_and(may_hover);
        let cached = self.misfit.filter(|it| it.holds(excused, sensors));
        let misfit = *self
            .misfit
            .insert(cached.unwrap_or_else(|| Misfit::of(&self.line, excused, sensors)));
        self.total =
            self.fixed_cost + misfit.cost(sensors) + when(unconfirmed, sensors.costs().unconfirmed);
    }

    /// Adds the cost of one scan's changes, as far as they are no part of any ply.
    pub fn charge_for(
        &mut self,
        changes: &[SquareChange],
        excused: Bitboard,
        sensors: &SensorHistory,
    ) {
        if sensors.sample_ms().is_some() {
            let sample = self.misfit.take();
            self.fixed_cost += sample.map_or(0, |it| it.final_cost(sensors));
            return;
        }
        let shown = self.line.position().shown();
        let is_just_moved = |piece| {
            self.line
                .last()
                .is_some_and(|ply| shown.by_piece(piece).contains(ply.mv().to))
        };
        for change in changes {
            let is_stray = |piece: &Piece| !shown.by_piece(*piece).contains(change.square);
            if let Some(piece) = change.was.filter(is_stray) {
                let cost = cost_of_passing(piece, change, &self.line, sensors);
                self.fixed_cost += cost;
                self.wandering_cost += when(is_just_moved(piece), cost);
            }
            self.wandered |= change.is.filter(is_stray).is_some_and(is_just_moved);
        }
        // A square that went wrong in the turn under way may be part of its move.
        if let Some(answered) = self.line.last() {
            let long_ago =
                (sensors.now - sensors.model().decoding.lingering_ms).min(answered.made.lifted);
            let wrong = self.fit(sensors).excusing(excused).wrong().into_iter();
            let lingering = wrong.filter(|&square| sensors.board.since(square) < long_ago);
            self.fixed_cost += lingering.map(|_| sensors.costs().lingering).sum::<Cost>();
        }
    }

    /// Pairs a press with its side's last ply, or adds the cost of having none.
    pub fn press(&mut self, press: Press, sensors: &SensorHistory) {
        let own = self
            .line
            .plies_back()
            .take(2)
            .find(|ply| ply.side() == press.side);
        let Some(number) = own.filter(|ply| !ply.is_pressed()).map(Ply::number) else {
            return self.keep_spare(press, sensors.costs().press_without_move);
        };
        match self
            .line
            .ply(number + 1)
            .map(|reply| press.at - reply.made.landed)
        {
            // That ply's press may have been forgotten, and this be for one about to land.
            Some(late) if late > sensors.thresholds().clock_lag_ms => {
                self.keep_spare(press, sensors.costs().late_press)
            }
            Some(_) => self.spare_press[press.side] = None,
            None => {
                // The clock has been handed back, so the next ply has its own press to come.
                self.spare_press[!press.side] = None;
                let cost = when(self.has_moved_on(sensors), sensors.costs().pressed_away);
                self.fixed_cost += cost;
                self.wandering_cost += cost;
            }
        }
        self.line = self.line.pressed(number, press);
    }

    /// This hypothesis with one more ply, which costs `extra_cost` on top of the usual.
    pub fn then(&self, mut made: ObservedMove, extra_cost: Cost, sensors: &SensorHistory) -> Self {
        let mut fixed_cost =
            self.fixed_cost + extra_cost + cost_of_timing(&made, &self.line, sensors);
        if !self.is_taken_by(&made, sensors) {
            // An unseen promotion shows only once it is answered, perhaps by that same piece.
            let moved_on = self.has_moved_on(sensors) && !made.mv.promotes_unseen();
            fixed_cost += when(moved_on, sensors.costs().moved_on);
        } else if self.left_lately(sensors) {
            fixed_cost -= sensors.costs().refund_to_victim(self.wandering_cost);
        }
        if let Some((press, refund)) = self.press_for(&made, sensors) {
            made.press = Some(press);
            fixed_cost -= refund;
        }
        let line = self.line.then(made);
        if !line.is_legal_beyond(self.line.len()) {
            let long_gone = self
                .line
                .last()
                .is_some_and(|ply| made.lifted < ply.made.lifted);
            let costs = sensors.costs();
            fixed_cost += when(long_gone, costs.long_gone_and_illegal);
            fixed_cost += if line.last().is_some_and(Ply::overlooks_check_again) {
                costs.check_overlooked_again
            } else {
                costs.illegal
            };
        }
        let mut next = Self {
            spare_press: self.spare_press,
            ..Self::new(line, fixed_cost)
        };
        next.spare_press[self.line.position().turn()] = None;
        next
    }

    fn fit(&self, sensors: &SensorHistory) -> BoardFit {
        BoardFit::of(self.line.position(), sensors)
    }

    fn keep_spare(&mut self, press: Press, cost: Cost) {
        self.fixed_cost += cost;
        self.spare_press[press.side] = Some((press, cost));
    }

    /// The spare press that belongs to `made`, and the refund for having found its
    /// move. A board can be slower than a clock, and a piece can land just after the press.
    fn press_for(&self, made: &ObservedMove, sensors: &SensorHistory) -> Option<(Press, Cost)> {
        let (press, cost) = self.spare_press[self.line.position().turn()]?;
        let late = made.landed - press.at;
        if self
            .line
            .last()
            .is_some_and(|answered| answered.made.landed > press.at)
        {
            return None;
        }
        if late <= sensors.model().board_lag_ms() {
            return Some((press, cost));
        }
        let shown = self.line.position().shown();
        let piece = shown
            .piece_at(made.mv.from)
            .filter(|_| late <= sensors.thresholds().judge_after_ms)?;
        let stood_elsewhere =
            sensors.board.before(press.at).by_piece(piece) & !shown.by_piece(piece);
        (made.lifted <= press.at && stood_elsewhere.is_empty()).then_some((
            press,
            cost * sensors.costs().late_landing_refund_percent / 100,
        ))
    }

    /// Whether the last ply's piece has left its square for another.
    fn has_moved_on(&self, sensors: &SensorHistory) -> bool {
        // If the turn has passed back with no ply, that piece is free to move again.
        let is_awaiting_reply = |ply: &&Ply| ply.side() != self.line.position().turn();
        self.wandered
            && (self.line.last().filter(is_awaiting_reply))
                .is_some_and(|ply| self.fit(sensors).vacated.contains(ply.mv().to))
    }

    /// Whether the last ply's piece left its square no longer ago than it takes to carry one off.
    fn left_lately(&self, sensors: &SensorHistory) -> bool {
        let left = self.line.last().and_then(|ply| ply.departure(sensors));
        left.is_some_and(|it| sensors.now - it.at < sensors.thresholds().captured_ms)
    }

    /// Whether `reply` takes the last ply's piece, which was then only being carried off.
    fn is_taken_by(&self, reply: &ObservedMove, sensors: &SensorHistory) -> bool {
        let Some(square) = self.line.last().map(|ply| ply.mv().to) else {
            return false;
        };
        let piece = self.line.position().shown().piece_at(square);
        let rests_there = |stray| {
            sensors.board.piece_at(stray) == piece
                && sensors.now - sensors.board.since(stray) >= sensors.thresholds().captured_ms
        };
        reply.mv.victim_square() == square && !self.fit(sensors).strays.into_iter().any(rests_there)
    }
}

/// The cost of a `piece` leaving a square where `line` never had it. A victim costs nothing.
fn cost_of_passing(
    piece: Piece,
    change: &SquareChange,
    line: &Line,
    sensors: &SensorHistory,
) -> Cost {
    let is_victim = line.capture_of(piece).is_some_and(|capture| {
        let carried_off = change.lasted < sensors.thresholds().captured_ms
            && change.at - change.lasted >= capture.made.lifted;
        carried_off || capture.mv().victim_square() == change.square
    });
    if is_victim {
        return 0;
    }
    let was_answered = change.lasted >= sensors.thresholds().captured_ms && {
        let (board, arrived) = (sensors.board.sensed(), change.at - change.lasted);
        let new = differences(
            &sensors.board.before(arrived + sensors.thresholds().scan_ms),
            board,
        );
        (new & board.by_color(!piece.color)).any()
    };
    sensors.costs().of_passing(change.lasted) + when(was_answered, sensors.costs().passing_answered)
}
