//! What the referee goes by.

use serde::{Deserialize, Serialize};

use crate::rules::{Book, TimeControl};
use crate::time::Millis;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    pub book: Book,
    pub time_control: Option<TimeControl>,
    pub thresholds: Thresholds,
}

/// The times that tell a move from fiddling. `docs/config.md` gives the reason for each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Thresholds {
    /// A shorter lift is an adjustment or a flicker.
    pub adjustment_ms: Millis,
    /// A lift this long is a touch.
    pub touch_ms: Millis,
    /// Changes this close together have no order.
    pub scan_ms: Millis,
    /// How late the clock may be seen.
    pub clock_lag_ms: Millis,
    /// How long after a press its move is judged.
    pub judge_after_ms: Millis,
    /// How long a captured piece may be seen beside its square.
    pub captured_ms: Millis,
    /// A move with no press is complete once the board has rested on it for this long.
    pub rest_ms: Millis,
    /// How long a wrong position with no press and no reply stands before it is a violation.
    pub patience_ms: Millis,
    /// How long the kings stand in the centre to signal a result.
    pub signal_ms: Millis,
}

impl Default for Thresholds {
    fn default() -> Self {
        Self {
            adjustment_ms: 500,
            touch_ms: 900,
            scan_ms: 250,
            clock_lag_ms: 1_000,
            judge_after_ms: 1_400,
            captured_ms: 1_300,
            rest_ms: 2_900,
            patience_ms: 30_000,
            signal_ms: 3_000,
        }
    }
}

impl Thresholds {
    /// How much later than a press the board may show what came before it.
    pub(crate) fn board_lag_ms(&self) -> Millis {
        self.scan_ms.saturating_mul(2).saturating_add(100)
    }
}
