//! What a board shows besides its pieces: which way it lies, and a piece that signals a result.

use serde::{Deserialize, Serialize};

use crate::chess::Outcome;
use crate::sensing::SensorHistory;
use crate::time::Moment;

/// Both outlast a game, and a restart.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct BoardSigns {
    /// The board lies a quarter turn wrong.
    pub is_sideways: bool,
    /// The result piece that has not stood long enough to count yet, and when it was put down.
    result_piece: Option<(Outcome, Moment)>,
}

impl BoardSigns {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    pub fn see_result_piece(&mut self, result: Option<Outcome>, now: Moment) {
        let signalled = result.filter(|&it| it != Outcome::Unknown);
        self.result_piece = signalled.map(|it| (it, now));
    }

    /// When the result piece will have stood for as long as the kings must.
    pub fn result_due(&self, sensors: &SensorHistory) -> Option<Moment> {
        let (_, placed) = self.result_piece.filter(|_| sensors.board.is_present())?;
        Some(placed + sensors.thresholds().signal_ms)
    }

    /// The result of a piece that has stood. Each is given once, so that one which is left on the
    /// board ends no later game.
    pub fn take_result(&mut self, sensors: &SensorHistory) -> Option<Outcome> {
        let is_due = self.result_due(sensors)? <= sensors.now;
        let (result, _) = self.result_piece.take_if(|_| is_due)?;
        Some(result)
    }
}
