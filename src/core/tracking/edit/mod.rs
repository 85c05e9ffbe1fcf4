//! The TD's edit of the moves.

mod draft;
mod splice;

pub use draft::DraftEdit;
pub use splice::{ends_told_alike, is_told_alike, numbered, rebased, renumbering, told_alike};

use super::phase::SyncLoss;
use super::scoresheet::Origin;
use super::take_back::Progress;
use super::{GameTracker, Rewrite};
use crate::decoding::Line;
use crate::rules::Book;
use crate::sensing::SensorHistory;

impl GameTracker {
    /// Makes `line` the scoresheet, on the TD's word that this is what was played. If it ends where
    /// the record did, the game is followed with no break.
    pub fn edit(&mut self, line: Line, sensors: &mut SensorHistory, book: &Book) {
        let recorder = &mut self.recorder;
        let (was, best) = (recorder.sheet.line.clone(), recorder.best().clone());
        let ends_alike = line.ends_like(&was);
        let is_ahead = best.shared_with(&was) == was.len() && !recorder.sheet.is_jumped_by(&best);
        let on_the_board = match ends_alike && is_ahead {
            true => rebased(line.clone(), &best, was.len()),
            false => line.clone(),
        };
        recorder.hypotheses.keep_only(on_the_board, sensors);
        let (start, sheet) = (line.up_to(0), &mut recorder.sheet);
        if !start.ends_like(was.up_to(0)) && !sheet.set_up.allows(start.position().board()) {
            sheet.origin = Origin::Given;
        }
        let (unjudged, faulted) = (was.len().saturating_sub(sheet.judged), sheet.faulted);
        recorder.announce_start(sensors);
        recorder.record_unranked(line.clone(), Rewrite::Edited);

        let (moved, sheet) = (renumbering(&was, &line), &mut recorder.sheet);
        sheet.faulted = faulted.map(|ply| moved.ply(ply));
        sheet.attempt = sheet.attempt.map(|(ply, mv)| (moved.ply(ply), mv));
        self.judge.last_out_of_turn = self.judge.last_out_of_turn.map(|ply| moved.ply(ply));
        (recorder.progress, recorder.last_seen) = (Progress::new(line.clone()), None);
        if ends_alike {
            sheet.judged = line.len().saturating_sub(unjudged);
            if recorder.doubt.until_ply > 0 {
                recorder.doubt.until_ply = moved.ply(recorder.doubt.until_ply);
            }
        } else {
            // Players who were not being followed may be some moves further by now.
            let is_lost = sheet.phase.out_of_sync().is_some() && !sheet.is_over();
            let cause = match is_lost && was.len() > 0 {
                true => SyncLoss::GAP,
                false => SyncLoss::PositionSet,
            };
            sheet.phase.lose_sync(cause, sensors.now);
            (sheet.judged, recorder.doubt) = (line.len(), Default::default());
            self.judge.drop_presses();
        }
        if sensors.board.is_present() {
            self.examine_board(sensors, book);
        }
    }
}
