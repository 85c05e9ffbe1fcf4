//! When a ply is complete enough to go on the scoresheet.
//!
//! A press completes it. With no press it takes two sound replies, or a rest; and a wrong position
//! takes a long one, since the players may only be setting the pieces up again.

use super::GameTracker;
use crate::decoding::{Fit, Line, Ply};
use crate::rules::Book;
use crate::sensing::SensorHistory;
use crate::time::Millis;

/// How far a line can be recorded, and how far judged.
#[derive(Clone, Copy, Default)]
struct Progress {
    recorded: u32,
    judged: u32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    InProgress,
    /// Sure enough to announce, if it is legal.
    Made,
    /// Ready to be judged.
    Complete,
}

/// How the board stands to the best reading.
struct Scene<'a> {
    best: &'a Line,
    fit: Fit,
    /// How long ago its latest ply landed.
    stood: Millis,
    /// It has all the scoresheet's plies.
    extends: bool,
    paused: bool,
    senses: &'a SensorHistory,
}

impl GameTracker {
    pub(super) fn complete_plies(&mut self, senses: &SensorHistory, book: &Book) {
        self.remember_exact_fit(senses);
        if self.record_standing_mate(senses) {
            return;
        }
        let best = self.readings.best().clone();
        let (kept, shared) = (self.sheet.line.len(), best.shared_with(&self.sheet.line));
        let progress = self.progress(&best, shared, senses);
        let complete = best.up_to(progress.recorded);
        let is_jumble = |ply: &&Ply| !ply.legal && !ply.is_pressed();
        if complete.plies_beyond(shared).filter(is_jumble).count() > 1 {
            return self.lose_bearings(senses);
        }
        if progress.recorded > shared && self.may_replace(complete, shared, senses) {
            self.record_new_plies(shared, progress.recorded, senses);
        } else if shared < kept {
            return self.undo_illegal_move(&best, senses);
        } else if best.up_to(kept).ends_like(&self.sheet.line) {
            // The same plies, but a press may have been added.
            self.sheet.line = best.up_to(kept).clone();
        }
        self.judge_up_to(progress.judged, senses, book);
    }

    fn progress(&self, best: &Line, shared: u32, senses: &SensorHistory) -> Progress {
        let open = best
            .beyond(shared.min(self.sheet.judged))
            .into_iter()
            .filter_map(Line::last);
        let plies: Vec<&Ply> = open.take_while(|ply| self.sheet.is_in_play(ply)).collect();
        let landed = plies.iter().map(|ply| ply.made.landed).max();
        let scene = Scene {
            best,
            fit: self.readings.fit(best, senses),
            stood: senses.now - landed.unwrap_or(senses.now),
            extends: shared == self.sheet.line.len(),
            paused: self.sheet.paused.is_some(),
            senses,
        };
        let mut progress = Progress::default();
        // Plies are judged in order, so none can pass one whose press has yet to fall due.
        let mut held_up = false;
        for (index, ply) in plies.iter().enumerate() {
            let (number, stage) = (ply.number(), scene.stage(ply, &plies[index + 1..]));
            if stage == Stage::Complete && !held_up {
                progress = Progress {
                    recorded: number,
                    judged: number,
                };
            } else if stage != Stage::InProgress
                && best
                    .up_to(number)
                    .is_legal_beyond(shared.max(progress.recorded))
            {
                progress.recorded = number;
            }
            held_up |= ply.is_pressed() && stage != Stage::Complete;
        }
        progress
    }
}

impl Scene<'_> {
    fn stage(&self, ply: &Ply, replies: &[&Ply]) -> Stage {
        let (complete, made) = match ply.made.press {
            Some(press) => {
                let is_due = self.senses.now - press.at >= self.senses.limits.judge_after_ms;
                (
                    is_due,
                    self.extends && self.stands(ply) && !self.may_be_passing_mate(ply),
                )
            }
            None => (
                self.is_answered(ply, replies) || self.is_abandoned(ply),
                self.has_rested(ply),
            ),
        };
        match (complete, made) {
            (true, _) => Stage::Complete,
            (false, true) => Stage::Made,
            (false, false) => Stage::InProgress,
        }
    }

    fn is_last(&self, ply: &Ply) -> bool {
        ply.number() == self.best.len()
    }

    fn stands(&self, ply: &Ply) -> bool {
        self.fit.strays.is_empty() && !(self.is_last(ply) && self.fit.vacated.contains(ply.mv().to))
    }

    /// A mate ends the game, and a late press can find a piece sliding through one.
    fn may_be_passing_mate(&self, ply: &Ply) -> bool {
        self.is_last(ply) && self.stood < self.senses.limits.scan_ms && self.best.is_final()
    }

    /// A pawn on the last rank may be waiting for its piece, however long it rests.
    fn has_rested(&self, ply: &Ply) -> bool {
        let is_plain = !ply.mv().leaves_pawn() && !self.best.is_rearranged();
        let is_still = self.fit.is_close() && self.stood >= self.senses.limits.rest_ms;
        self.is_last(ply) && self.stands(ply) && is_plain && is_still
    }

    /// Play has gone on, and for long enough that a press would have been seen.
    fn is_answered(&self, ply: &Ply, replies: &[&Ply]) -> bool {
        let [reply, next, ..] = replies else {
            return false;
        };
        let is_play = reply.legal && next.legal && !(reply.is_tidying() && next.is_tidying());
        let is_old = self.senses.now - ply.made.landed >= self.senses.limits.rest_ms;
        is_play && is_old && (ply.legal || self.fit.strays.is_empty())
    }

    fn is_abandoned(&self, ply: &Ply) -> bool {
        let has_stood = !self.paused && self.stood >= self.senses.limits.patience_ms;
        self.is_last(ply) && has_stood && !ply.is_tidying() && (ply.legal || self.fit.is_exact())
    }
}
