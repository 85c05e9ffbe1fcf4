//! What a source of squares and times can know, and how far that widens the referee's doubt.

use serde::{Deserialize, Serialize};

use crate::settings::Model;
use crate::time::Millis;

/// No source is taken to be polled more seldom than this.
const MAX_POLL_MS: Millis = 60_000;

/// How finely a source times a lift, and what it shows of a clock.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct SourceLimits {
    /// How often the board reads each square. The configured thresholds allow for this already.
    pub scan_ms: Millis,
    /// How often the board is asked, or 0 if it reports unasked. Each change can be this much late.
    pub poll_ms: Millis,
    /// Whether a clock can be read through it.
    pub presses: bool,
    /// Whether every flag that falls is shown. If not, the times between presses are estimates.
    pub flags: bool,
}

impl SourceLimits {
    /// The time between polls, within its limits.
    pub(super) fn poll_ms(self) -> Millis {
        self.poll_ms.clamp(0, MAX_POLL_MS)
    }

    /// The time between samples, if it is so long that a ply can go unseen.
    pub(super) fn sample_ms(self, model: &Model) -> Option<Millis> {
        Some(self.poll_ms()).filter(|&poll| poll > model.sampled.poll_ms.max(0))
    }

    /// `model`, with each time that rests on when a change was seen made longer by one poll, and
    /// with the numbers for samples if they apply.
    pub(super) fn widen(self, mut model: Model) -> Model {
        let is_sampled = self.sample_ms(&model).is_some();
        let Model {
            thresholds,
            decoding,
            costs,
            sampled,
            tracking,
            blame,
            ..
        } = &mut model;
        for time in [
            &mut thresholds.touch_ms,
            &mut thresholds.scan_ms,
            &mut thresholds.clock_lag_ms,
            &mut thresholds.judge_after_ms,
            &mut thresholds.captured_ms,
            &mut thresholds.rest_ms,
            &mut decoding.long_gone_ms,
            &mut decoding.lingering_ms,
            &mut tracking.settled_ms,
            &mut tracking.press_wait_ms,
            &mut blame.tidying_ms,
            &mut blame.tidying_opponents_ms,
            &mut blame.move_stood_ms,
            &mut blame.scramble_ms,
            &mut blame.late_press_ms,
        ] {
            *time = time.saturating_add(self.poll_ms());
        }
        if is_sampled {
            (costs.illegal, costs.fallback) = (sampled.illegal, sampled.fallback);
            decoding.max_hypotheses = sampled.max_hypotheses;
            tracking.lost_scan_squares = sampled.disorder_squares;
            tracking.disorder_squares = sampled.disorder_squares;
        }
        model
    }
}
