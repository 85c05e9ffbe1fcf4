//! When a ply is complete enough to go on the scoresheet.
//!
//! A press completes it. With no press it takes play going on, or a rest; and a wrong position that
//! nobody answers takes a long one, since the players may only be setting the pieces up again.

use super::recorder::Recorder;
use super::{Rewrite, Scoresheet, edit, replacement, take_back};
use crate::decoding::{BoardFit, Line, Ply};
use crate::sensing::SensorHistory;
use crate::time::Millis;

/// How many plies of a line can be recorded, and how many judged.
#[derive(Clone, Copy, Default)]
struct LineProgress {
    recorded: u32,
    judged: u32,
}

/// How far one ply has got.
#[derive(Clone, Copy, PartialEq, Eq)]
enum PlyStage {
    InProgress,
    /// Sure enough to announce, if it is legal.
    Made,
    /// Ready to be judged.
    Complete,
}

/// What the board shows for and against the best hypothesis.
struct BoardEvidence<'a> {
    best: &'a Line,
    fit: BoardFit,
    /// How long ago the hypothesis's latest ply landed.
    stood: Millis,
    /// The hypothesis has all the scoresheet's plies.
    extends: bool,
    sheet: &'a Scoresheet,
    sensors: &'a SensorHistory,
}

/// Records the best hypothesis's plies that have been made. Returns how many plies can be judged.
pub fn record_made_plies(recorder: &mut Recorder, sensors: &SensorHistory) -> u32 {
    let (best, sheet) = (recorder.hypotheses.best(), &recorder.sheet);
    let (kept, shared) = (sheet.line.len(), best.shared_with(&sheet.line));
    let progress = progress(recorder, shared, sensors);
    if progress.recorded > shared {
        let made = best.up_to(progress.recorded);
        if is_jumble(made, best, shared, sensors) {
            recorder.sheet.phase.note_disorder(sensors.now);
            return 0;
        }
        if replacement::may_replace(recorder, made, shared, sensors) {
            replacement::record_best(recorder, shared, progress.recorded, sensors);
            return progress.judged;
        }
    }
    if shared < kept {
        take_back::undo_illegal_move(recorder, sensors);
        return 0;
    }
    let same = best.up_to(kept);
    if !same.is(&sheet.line) && same.ends_like(&sheet.line) {
        // The same plies, but one may have gained a press, or have turned out to be a guess.
        let same = same.clone();
        if sensors.sample_ms().is_some() && !edit::is_told_alike(&sheet.line, &same) {
            recorder.record(same, Rewrite::Reread, sensors);
        } else {
            recorder.sheet.line = same;
        }
    }
    progress.judged
}

/// Whether the plies of `made` beyond the first `len` are pieces being pushed about, and no game:
/// too many are shapeless, or an illegal one came after what `best` has as its answer.
pub fn is_jumble(made: &Line, best: &Line, len: u32, sensors: &SensorHistory) -> bool {
    let illegal = || {
        made.plies_beyond(len)
            .filter(|ply| !ply.legal && !ply.is_pressed())
    };
    let came_late = |ply: &Ply| {
        best.ply(ply.number() + 1)
            .is_some_and(|it| it.is_early(sensors))
    };
    illegal().filter(|ply| !ply.has_shape()).count()
        > sensors.model().tracking.unpressed_illegal_plies
        || illegal().any(came_late)
}

fn progress(recorder: &Recorder, shared: u32, sensors: &SensorHistory) -> LineProgress {
    let (best, sheet) = (recorder.best(), &recorder.sheet);
    let mut plies: Vec<&Ply> = best.plies_beyond(shared.min(sheet.judged)).collect();
    plies.reverse();
    let in_play = plies.iter().take_while(|ply| sheet.is_in_play(ply)).count();
    plies.truncate(in_play);
    let mut progress = LineProgress::default();
    let Some(landed) = plies.iter().map(|ply| ply.made.landed).max() else {
        return progress;
    };
    let evidence = BoardEvidence {
        best,
        fit: recorder.best_fit(sensors),
        stood: sensors.now - landed,
        extends: shared == sheet.line.len(),
        sheet,
        sensors,
    };
    // Plies are judged in order, so none can pass one whose press has yet to fall due.
    let mut held_up = false;
    for (index, ply) in plies.iter().enumerate() {
        let (number, stage) = (ply.number(), evidence.stage(ply, &plies[index + 1..]));
        if stage == PlyStage::Complete && !held_up {
            // The answer that completed an illegal ply is as sure as it is.
            let has_answer =
                !ply.legal && !ply.is_pressed() && plies.get(index + 1).is_some_and(|it| it.legal);
            progress = LineProgress {
                recorded: number + u32::from(has_answer),
                judged: number,
            };
        } else if stage != PlyStage::InProgress
            && best
                .up_to(number)
                .is_legal_beyond(shared.max(progress.recorded))
        {
            progress.recorded = number;
        }
        held_up |= ply.is_pressed() && stage != PlyStage::Complete;
    }
    progress
}

impl BoardEvidence<'_> {
    fn stage(&self, ply: &Ply, replies: &[&Ply]) -> PlyStage {
        let (complete, made) = match ply.made.press {
            Some(press) => {
                let is_due =
                    self.sensors.now - press.at >= self.sensors.thresholds().judge_after_ms;
                (
                    is_due,
                    self.extends
                        && self.stands(ply)
                        && !self.may_be_passing_mate(ply)
                        && !ply.mv().promotes_unseen(),
                )
            }
            None => (
                self.is_answered(ply, replies) || self.is_abandoned(ply),
                self.has_rested(ply),
            ),
        };
        match (complete, made) {
            (true, _) => PlyStage::Complete,
            (false, true) => PlyStage::Made,
            (false, false) => PlyStage::InProgress,
        }
    }

    fn is_last(&self, ply: &Ply) -> bool {
        ply.number() == self.best.len()
    }

    /// Whether the ply's piece is on its square, and no piece is astray.
    fn stands(&self, ply: &Ply) -> bool {
        self.fit.strays.is_empty() && !(self.is_last(ply) && self.fit.vacated.contains(ply.mv().to))
    }

    /// Whether a late press may have found a piece sliding through a mate, which would end the game.
    fn may_be_passing_mate(&self, ply: &Ply) -> bool {
        self.is_last(ply) && self.stood < self.sensors.thresholds().scan_ms && self.best.is_final()
    }

    /// Whether the board has rested on the ply. A pawn on the last rank may be waiting for its
    /// piece.
    fn has_rested(&self, ply: &Ply) -> bool {
        let is_plain =
            !ply.mv().leaves_pawn() && !ply.mv().promotes_unseen() && !self.best.is_rearranged();
        let is_still =
            self.fit.is_close(self.sensors) && self.stood >= self.sensors.thresholds().rest_ms;
        self.is_last(ply) && self.stands(ply) && is_plain && is_still && !self.may_be_castling(ply)
    }

    /// Whether the ply is one half of castling, and the piece for the other half is in hand.
    fn may_be_castling(&self, ply: &Ply) -> bool {
        let (played, in_hand) = ((ply.mv().from, ply.mv().to), self.fit.vacated);
        (ply.before.position().legal_castlings()).any(|mv| {
            mv.carried().any(|half| half == played)
                && mv.carried().any(|(from, _)| in_hand.contains(from))
        })
    }

    /// Whether play has gone on, and for long enough that a press would have been seen. A king
    /// may stay in check throughout. An illegal ply needs only one reply, if that has rested.
    fn is_answered(&self, ply: &Ply, replies: &[&Ply]) -> bool {
        let is_play = match replies {
            [] => false,
            [reply] => {
                !ply.legal
                    && reply.has_shape()
                    && self.has_rested(reply)
                    && !ply.is_tidying()
                    && !reply.is_tidying()
            }
            [reply, next, ..] => {
                // The piece of a fresh reply may be a victim on its way off.
                let stood = self.sensors.now - reply.made.landed;
                (reply.has_shape() && next.has_shape())
                    && !(reply.is_tidying() && next.is_tidying())
                    && (reply.is_pressed() || stood >= self.sensors.thresholds().captured_ms)
            }
        };
        let is_old =
            self.sensors.now - ply.made.landed >= self.sensors.model().tracking.press_wait_ms;
        is_play && is_old && (ply.legal || self.fit.strays.is_empty())
    }

    /// Whether the ply has stood so long that no press or reply is to be expected. An illegal ply
    /// is not completed so while the clock shows that its player may still put it right.
    fn is_abandoned(&self, ply: &Ply) -> bool {
        let has_stood =
            self.sheet.paused.is_none() && self.stood >= self.sensors.thresholds().patience_ms;
        let stands_illegally =
            || self.fit.is_exact() && !self.sheet.awaits_press(ply, self.sensors);
        self.is_last(ply) && has_stood && !ply.is_tidying() && (ply.legal || stands_illegally())
    }
}
