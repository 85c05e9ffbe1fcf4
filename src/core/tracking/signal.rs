//! The players' signal of a result: both kings in the centre.

use super::recorder::Recorder;
use super::{Finding, Scoresheet, ending};
use crate::chess::{Outcome, differences, kings_signal};
use crate::sensing::SensorHistory;

/// Watches for the kings' signal, and reports each result once.
#[derive(Default)]
pub struct KingsSignal {
    /// The result that the kings were last seen to signal.
    pub last: Option<Outcome>,
}

impl KingsSignal {
    /// Whether the kings have been put in the centre. Once they have stood there, it is a result.
    pub fn watch(&mut self, recorder: &mut Recorder, sensors: &SensorHistory) -> bool {
        let (sheet, sensed) = (&recorder.sheet, sensors.board.sensed());
        let Some(outcome) = kings_signal(sensed).filter(|_| sheet.has_begun()) else {
            if self.last.is_some() && recorder.is_live() && recorder.best_fit(sensors).is_exact() {
                // The game is going on, so that result may be signalled afresh.
                self.last = None;
            }
            return false;
        };
        if may_end_another_game(sheet, sensors) {
            return true;
        }
        let thresholds = sensors.thresholds();
        let arrivals = sensed
            .kings()
            .into_iter()
            .map(|king| sensors.board.since(king));
        let placed = arrivals.max().unwrap_or(sensors.now);
        // A king that steps beside the other, and a press, make an illegal move.
        let there_in_play = (sheet.line.position().board().kings() & sensed.kings()).count();
        let mut presses = sensors.clock.presses_from(placed - thresholds.scan_ms);
        if !sheet.is_over()
            && (there_in_play == 2 || (there_in_play == 1 && presses.next().is_some()))
        {
            return false;
        }
        if sensors.now - placed >= thresholds.signal_ms
            && self.last.replace(outcome) != Some(outcome)
        {
            ending::record_last_moves(recorder, true, sensors);
            recorder.add_finding(Finding::Signal(outcome));
        }
        true
    }
}

/// Whether the board has been out of sight since the game ended, and more than the kings have moved.
fn may_end_another_game(sheet: &Scoresheet, sensors: &SensorHistory) -> bool {
    let (last, sensed) = (sheet.line.position().shown(), sensors.board.sensed());
    let moved = differences(last, sensed) & !last.kings() & !sensed.kings();
    let was_away = |ended| sensors.board.connected_at() >= ended;
    sheet.phase.ended_at().is_some_and(was_away) && moved.any()
}
