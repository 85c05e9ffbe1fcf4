//! Presses and moves that do not pair off: a press with no move, and a move out of turn.

use super::GameTracker;
use crate::chess::differences;
use crate::decoding::{Line, ObservedMove, Ply};
use crate::events::AlertKind;
use crate::rules::Book;
use crate::sensing::{Press, SensorHistory};
use crate::violations::{self, ClockStart, Incident, Nature};

/// Presses that can await judgement at once, as after a stall.
const MOST_DUE: usize = 64;

impl GameTracker {
    pub(super) fn press(&mut self, press: Press, senses: &SensorHistory) {
        if self.due.len() < MOST_DUE && senses.board.is_present() {
            self.readings.press(press, senses);
            self.due.push_back(press);
        }
        // A clock that was left running is started for White by Black's press.
        if self.is_live()
            && self.readings.best().len() == 0
            && press.side != self.sheet.line.position().turn()
        {
            self.sheet.clock_start = ClockStart::At(press.at);
        }
    }

    /// Deals with the presses whose time has come. Those with a ply have been judged with it.
    pub(super) fn judge_presses(&mut self, senses: &SensorHistory, book: &Book) {
        let wait = senses.limits.judge_after_ms;
        while let Some(press) = self.due.pop_front_if(|press| senses.now - press.at >= wait) {
            let best = self.readings.best().clone();
            let mut presses = best
                .plies_back()
                .filter_map(|ply| ply.made.press)
                .take_while(|it| it.at >= press.at);
            if presses.any(|it| it == press) && self.is_live() {
                continue;
            }
            if self.readings.fit(&best, senses).strays.more_than_one() {
                self.lose_bearings(senses);
            }
            if self.is_live() {
                self.report(self.press_without_move(press, &best, senses, book));
            } else if !(self.extends_legally(&best) && self.readings.fit(&best, senses).is_close())
            {
                self.report_lost(senses);
            }
        }
    }

    fn press_without_move(
        &self,
        press: Press,
        best: &Line,
        senses: &SensorHistory,
        book: &Book,
    ) -> Option<Incident> {
        let line = best
            .back()
            .find(|line| line.last().is_none_or(|ply| ply.made.landed <= press.at))?;
        let (turn, limits) = (self.turn(line, senses), &senses.limits);
        // It must be the first press since the clock was handed over, or it is only pressing back.
        let started = self.sheet.clock_start.moment();
        let handed_over = line
            .last()
            .map_or(started, |ply| ply.made.press.map(|it| it.at))?;
        let is_first = senses
            .clock
            .presses_from(handed_over + 1)
            .all(|it| it.at >= press.at);
        let is_start = line.len() > 0 && started == Some(press.at);
        let asks_for_repair = self.sheet.faulted == Some(line.len());
        // With a hand on the pieces, presses and moves cannot be paired off with any certainty.
        let near = |ply: &Ply| {
            ply.made.landed >= press.at - limits.clock_lag_ms && ply.made.lifted <= press.at
        };
        let in_hand = differences(&senses.board.before(press.at), line.position().shown())
            & !self.readings.excused();
        let handled = best.plies_back().take(4).any(near) || in_hand.any();
        let watched = line.len() == 0 || senses.can_time(press.at - limits.rest_ms, senses.now);
        if turn.side() != press.side
            || !is_first
            || is_start
            || asks_for_repair
            || (handled && line.len() > 0)
            || !watched
        {
            return None;
        }
        let mut incident = violations::no_move(turn);
        let beyond_doubt =
            line.len() > 0 && senses.board.changed_at() < press.at - limits.clock_lag_ms;
        if book.moves.no_move_is_illegal && !beyond_doubt {
            incident.nature = Nature::Notice(AlertKind::NoMove);
        }
        Some(incident)
    }

    /// Tells of a move that stands on the board while it is the other side's turn.
    pub(super) fn notice_out_of_turn(&mut self, senses: &SensorHistory) {
        let (best, limits) = (self.readings.best(), &senses.limits);
        if self.sheet.paused.is_some() || !senses.is_still_for(limits.rest_ms) {
            return;
        }
        let fit = self.readings.fit(best, senses);
        let (Some(from), Some(to)) = (fit.vacated.single_square(), fit.strays.single_square())
        else {
            return;
        };
        let (lifted, landed) = (senses.board.since(from), senses.board.since(to));
        let after_own_turn = best.last().is_none_or(|own| {
            own.mv().to != from
                && lifted
                    > own
                        .made
                        .press
                        .map_or(own.made.landed + limits.rest_ms, |press| press.at)
        });
        let passed = best.rearranged(best.position().clone().with_turn(!best.position().turn()));
        let line = passed.then(ObservedMove::seen(
            passed.position().step(from, to),
            lifted,
            landed,
        ));
        let is_move = |ply: &&Ply| {
            ply.legal && !ply.is_tidying() && ply.piece() == senses.board.sensed().piece_at(to)
        };
        if let Some(ply) = line.last().filter(is_move).filter(|_| after_own_turn) {
            self.report_out_of_turn(ply, ply.number() + 1);
        }
    }

    pub(super) fn report_out_of_turn(&mut self, ply: &Ply, number: u32) {
        // With a move skipped, every later one of that side is early. Once is enough.
        if self
            .sheet
            .out_of_turn
            .replace(number)
            .is_none_or(|told| number > told.saturating_add(2))
        {
            let (side, san) = (ply.side(), ply.before.position().san(ply.mv()));
            let account = format!("{side} played {san} before {} had moved.", !side);
            self.report(Incident::new(
                Nature::Notice(AlertKind::OutOfTurn),
                Some(side),
                number,
                account,
            ));
        }
    }
}
