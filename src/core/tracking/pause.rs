//! A paused clock, and moves that are taken back.
//!
//! What is done to the pieces in a pause counts only if play resumes. It may as well be a
//! post-mortem.

use super::{GameTracker, Origin, Rewrite};
use crate::chess::Position;
use crate::decoding::{Hypotheses, Line, Offer};
use crate::rules::Book;
use crate::sensing::{Press, SensorHistory};
use crate::violations::ClockStart;

/// With no presses to confirm it, going further back than this is more likely a post-mortem.
const UNPRESSED_TAKE_BACK: usize = 4;

impl GameTracker {
    pub(super) fn pause(&mut self, senses: &SensorHistory) {
        if self.readings.best().len() == 0
            && self.sheet.line.len() == 0
            && self.sheet.origin != Origin::Given
        {
            // Nothing has been played, so the clock is only being set.
            self.sheet.clock_start = ClockStart::NotYet;
        } else if self.sheet.clock_start != ClockStart::NotYet {
            self.sheet.paused.get_or_insert(senses.now);
        }
    }

    /// The clock is running again. If it was seen to start, `start` is that, taken as a press.
    pub(super) fn run(&mut self, start: Option<Press>, senses: &mut SensorHistory) {
        if let Some(paused) = self.sheet.paused.take() {
            senses
                .unwatched
                .add(paused - senses.limits.clock_lag_ms, senses.now);
            if self.is_live() {
                self.accept_what_was_done(senses);
            }
        } else if self.sheet.clock_start == ClockStart::NotYet && self.sheet.ended.is_none() {
            self.sheet.clock_start =
                start.map_or(ClockStart::Unseen, |press| ClockStart::At(press.at));
            if let Some(press) = start.filter(|_| self.is_live()) {
                self.announce(senses);
                // Many clocks are started by the first press.
                self.press(press, senses);
            }
        }
    }

    /// Accepts what was done in a pause, if it is legal moves or moves taken back.
    fn accept_what_was_done(&mut self, senses: &SensorHistory) {
        let best = self.readings.best().clone();
        let shared = best.shared_with(&self.sheet.line);
        // A piece picked up as the clock was restarted may be passing anywhere.
        let in_passing = best.last().filter(|ply| {
            ply.number() > shared && senses.now - ply.made.landed < senses.limits.clock_lag_ms
        });
        let done = in_passing.map_or(&best, |ply| &ply.before);
        if self.readings.fit(&best, senses).strays.any() || !done.is_legal_beyond(shared) {
            self.readings.settle_on(self.sheet.line.clone(), senses);
            self.lose_bearings(senses);
        } else if shared < self.sheet.line.len() {
            self.record(done.clone(), Rewrite::Undone);
        }
    }

    /// An illegal move that is taken back leaves the record without waiting for play to resume.
    pub(super) fn undo_illegal_move(&mut self, best: &Line, senses: &SensorHistory) {
        let undone = self.sheet.line.last().is_some_and(|ply| {
            !ply.legal && ply.before.len() == best.len() && ply.before.ends_like(best)
        });
        if undone
            && self.readings.fit(best, senses).is_exact()
            && senses.is_still_for(senses.limits.judge_after_ms)
        {
            self.record(best.clone(), Rewrite::Undone);
        }
    }

    /// Puts forward the earlier position that the board shows, if there is one.
    pub(super) fn offer_take_back(&mut self, senses: &SensorHistory) {
        let (best, sheet) = (self.readings.best(), &self.sheet);
        let explained = self.readings.fit(best, senses).is_exact()
            && best.is_legal_beyond(best.shared_with(&sheet.line));
        if sheet.ended.is_some() || (explained && sheet.paused.is_none()) {
            return;
        }
        let reach = if sheet.has_presses() {
            usize::MAX
        } else {
            UNPRESSED_TAKE_BACK + 1
        };
        let earlier = sheet
            .line
            .back()
            .take(reach)
            .find(|line| self.readings.fit(line, senses).is_exact());
        match earlier.cloned() {
            Some(line) if sheet.paused.is_some() => self.readings.adopt(line, senses),
            Some(line) => self.readings.offer(&line, Offer::TakeBack, senses),
            None => {}
        }
    }

    /// The line that the TD means by setting `position`: the game as it was when it last stood so,
    /// or else a jump to it.
    pub fn line_to(&self, position: Position) -> Line {
        let jump = self.sheet.line.rearranged(position);
        self.sheet
            .line
            .back()
            .find(|line| line.ends_like(&jump))
            .cloned()
            .unwrap_or(jump)
    }

    /// Makes `line` the scoresheet, on the TD's word. Play goes on once the board shows it.
    pub fn overwrite(&mut self, line: Line, senses: &mut SensorHistory, book: &Book) {
        if line.len() == 0 && line.is_rearranged() {
            self.sheet.origin = Origin::Given;
        }
        self.readings = Hypotheses::new(line.clone());
        self.announce(senses);
        self.record(line, Rewrite::Undone);
        (self.sheet.judged, self.sheet.doubted) = (self.sheet.line.len(), 0);
        self.await_board(senses);
        self.look(senses, book);
    }
}
