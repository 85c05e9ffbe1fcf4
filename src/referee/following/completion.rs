//! When a ply is complete enough to go on the scoresheet.
//!
//! A press completes it. With no press it takes two sound replies, or a rest; and a wrong position
//! takes a long one, since the players may only be setting the pieces up again.

use super::{Follower, Rewrite};
use crate::referee::reading::{Line, Ply};
use crate::referee::senses::Senses;
use crate::rules::Book;

/// How far a line can be recorded, and how far judged.
#[derive(Clone, Copy, Default)]
struct Progress {
    recorded: u32,
    judged: u32,
}

impl Follower {
    pub(super) fn complete_plies(&mut self, senses: &Senses, book: &Book) {
        self.remember_exact_fit(senses);
        if self.record_standing_mate(senses) {
            return;
        }
        let best = self.readings.best().clone();
        let (kept, shared) = (self.sheet.line.len(), best.shared_with(&self.sheet.line));
        let progress = self.progress(&best, shared, senses);
        let complete = best.up_to(progress.recorded);
        if complete
            .plies_beyond(shared)
            .filter(|ply| !ply.legal && !ply.is_pressed())
            .count()
            > 1
        {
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

    /// Puts the best reading's first `len` plies on the scoresheet, which has `shared` of them.
    pub(super) fn record_new_plies(&mut self, shared: u32, len: u32, senses: &Senses) {
        self.begin(senses);
        let changed = self.changed_move(shared, senses);
        let why = self.why_replaced(shared);
        self.record(self.readings.best().up_to(len).clone(), why);
        if changed.is_some() {
            self.sheet.judged = self.sheet.judged.max(shared + 1);
            self.sheet.faulted = Some(shared + 1);
            self.report(changed);
        }
    }

    fn progress(&self, best: &Line, shared: u32, senses: &Senses) -> Progress {
        let mut plies: Vec<&Ply> = best.plies_beyond(shared.min(self.sheet.judged)).collect();
        plies.reverse();
        plies.truncate(
            plies
                .iter()
                .take_while(|ply| self.sheet.is_in_play(ply))
                .count(),
        );
        let Some(landed) = plies.iter().map(|ply| ply.made.landed).max() else {
            return Progress::default();
        };
        let (stood, limits) = (senses.now - landed, &senses.limits);
        let fit = self.readings.fit(best, senses);
        let extends = shared == self.sheet.line.len();

        let mut progress = Progress::default();
        for (index, ply) in plies.iter().enumerate() {
            let (number, replies) = (ply.number(), &plies[index + 1..]);
            let is_tip = number == best.len();
            let stands = fit.strays.is_empty() && !(is_tip && fit.vacated.contains(ply.mv().to));
            let (judged, recorded) = match ply.made.press {
                Some(press) => (
                    senses.now - press.at >= limits.judge_after_ms,
                    extends && stands,
                ),
                None => {
                    let answered = matches!(replies, [a, b, ..] if a.legal && b.legal && !(a.is_tidying() && b.is_tidying()))
                        && senses.now - ply.made.landed >= limits.rest_ms
                        && (ply.legal || fit.strays.is_empty());
                    let abandoned = is_tip
                        && stood >= limits.patience_ms
                        && self.sheet.paused.is_none()
                        && !ply.is_tidying()
                        && (ply.legal || fit.is_exact());
                    (
                        answered || abandoned,
                        is_tip
                            && stands
                            && fit.is_close()
                            && !best.is_rearranged()
                            && stood >= limits.rest_ms,
                    )
                }
            };
            let sound = best
                .up_to(number)
                .is_legal_beyond(shared.max(progress.recorded));
            let awaits_deadline = plies[..index]
                .iter()
                .any(|it| it.is_pressed() && it.number() > progress.judged);
            if judged && !awaits_deadline {
                progress = Progress {
                    recorded: number,
                    judged: number,
                };
            } else if sound && (judged || recorded) {
                progress.recorded = number;
            }
        }
        progress
    }

    /// Whether `line` may take plies off the scoresheet. A post-mortem takes moves back too, so
    /// one that was pressed gives way only to another press, or to its own piece being moved on.
    fn may_replace(&self, line: &Line, shared: u32, senses: &Senses) -> bool {
        // A rival can be the best for a moment, while a piece is in the air. It needs more.
        let has_news = line.len() > self.sheet.line.len()
            || line.last().is_some_and(|ply| {
                self.sheet
                    .line
                    .last()
                    .is_none_or(|old| ply.made.landed > old.made.landed)
            });
        if !has_news
            && !(self.readings.fit(line, senses).is_exact()
                && senses.is_still_for(senses.limits.judge_after_ms))
        {
            return shared == self.sheet.line.len();
        }
        if !self.sheet.line.plies_beyond(shared).any(Ply::is_pressed)
            || line.plies_beyond(shared).any(Ply::is_pressed)
        {
            return true;
        }
        let pair = self.sheet.line.last().zip(line.ply(shared + 1));
        pair.is_some_and(|(first, second)| {
            first.number() == second.number()
                && first.mv().from == second.mv().from
                && !second.is_tidying()
        })
    }

    /// Plies were undone if what replaces them was made after they had been completed.
    fn why_replaced(&self, shared: u32) -> Rewrite {
        let old = self
            .sheet
            .line
            .ply(shared + 1)
            .and_then(|ply| ply.made.press);
        match old.zip(self.readings.best().ply(shared + 1)) {
            Some((press, new)) if new.made.landed > press.at && new.made.press != Some(press) => {
                Rewrite::Undone
            }
            _ => Rewrite::Reread,
        }
    }
}
