//! A board that has long differed from the record. Whatever the cause, silence would say that all
//! is well.

use shakmaty::Square;

use super::phase::SyncLoss;
use super::recorder::Recorder;
use super::resync;
use crate::chess::kings_signal;
use crate::events::AlertKind;
use crate::sensing::SensorHistory;
use crate::time::Moment;
use crate::violations::{Incident, Nature, listed};

/// Times how long a piece has stood where the record does not have it.
#[derive(Default)]
pub struct Mismatch {
    /// When the TD is to be told, if the board stays as it is.
    pub due: Option<Moment>,
    /// How many plies were on record when the TD was last told.
    reported: Option<u32>,
    /// When the board was last unwatched. A doubt does not count, or it would silence this for good.
    watched_from: Option<Moment>,
}

impl Mismatch {
    /// Reports a mismatch that has lasted, once for each position of the record.
    pub fn watch(&mut self, recorder: &mut Recorder, sensors: &SensorHistory) {
        let (len, wait) = (
            recorder.sheet.line.len(),
            sensors.model().tracking.mismatch_ms,
        );
        if recorder.doubt.until_ply == 0 {
            self.watched_from = Some(sensors.unwatched.end() + 1);
        }
        self.due = began(recorder, sensors)
            .filter(|_| self.reported != Some(len))
            .map(|at| self.watched_from.map_or(at, |from| from.max(at)) + wait);
        let is_due = self.due.is_some_and(|due| due <= sensors.now);
        if !is_due || recorder.is_best_sound(sensors) {
            return;
        }
        self.reported = Some(len);
        if recorder.is_live() {
            recorder.report(notice(recorder, sensors));
        } else {
            resync::report_lost(recorder, sensors);
        }
    }
}

/// Since when a stray piece has stood in a game that is in play. Pieces that have been sent home,
/// and kings in the centre, are more likely the end of the game, unless it is one piece and nothing
/// follows.
fn began(recorder: &Recorder, sensors: &SensorHistory) -> Option<Moment> {
    let (sheet, board) = (&recorder.sheet, &sensors.board);
    let is_astray = |&square: &Square| {
        board
            .piece_at(square)
            .is_some_and(|it| !sheet.set_up.variant().is_home(it, square))
    };
    let fit = recorder.fit(&sheet.line, sensors);
    let strays = fit.strays.into_iter().filter(is_astray);
    let is_left_so = fit.strays.count() == 1 && fit.vacated.count() == 1;
    let since = (strays.map(|square| board.since(square)).min())
        .or(is_left_so.then(|| board.changed_at()))?;
    let awaits_set_up =
        (sheet.phase.out_of_sync()).is_some_and(|it| it.cause == SyncLoss::PositionSet);
    let in_play = sheet.has_begun() && !sheet.is_over() && sheet.paused.is_none() && !awaits_set_up;
    (in_play && kings_signal(board.sensed()).is_none()).then_some(since)
}

fn notice(recorder: &Recorder, sensors: &SensorHistory) -> Incident {
    let (sheet, best) = (&recorder.sheet, recorder.best());
    let number = sheet.line.len() + 1;
    let is_next = best.shared_with(&sheet.line) == sheet.line.len();
    if let Some(ply) = best.ply(number).filter(|ply| is_next && !ply.legal) {
        let press = if sheet.awaits_press(ply, sensors) {
            "The clock has not been pressed, so the move may still be put right."
        } else {
            "Nothing shows yet whether the move is complete."
        };
        let account = format!(
            "{} stands on the board, and is illegal. {press}",
            ply.written()
        );
        return Incident::new(
            Nature::Notice(AlertKind::IllegalMove),
            Some(ply.side()),
            number,
            account,
        );
    }
    if let Some(len) = recorder.progress.agreed_len() {
        let account = "The pieces have been put back to an earlier position. The moves since then \
                       stay on record until play is seen to go on.";
        return Incident::notice(AlertKind::PositionLost, len + 1, account.into());
    }
    let wrong = recorder.fit(&sheet.line, sensors).wrong();
    let account = format!(
        "The board differs from the record on {}, and no move explains it.",
        listed(wrong.into_iter().map(|square| square.to_string()), "and")
    );
    Incident::notice(AlertKind::PositionLost, number, account)
}
