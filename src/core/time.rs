//! Monotonic time, as traces and events give it.
//!
//! There are three kinds of time here. A [`Moment`] orders what happened. A chess clock's reading
//! is a length of time, in [`Millis`]. The time of day is only ever a label, since a Pi has no
//! battery clock and its date can jump.

use std::ops::{Add, Sub};

use serde::{Deserialize, Serialize};

/// A length of time in milliseconds.
pub type Millis = i64;

/// A length of time as a clock shows it: `5:00` or `1:30:00`.
pub fn display(time: Millis) -> String {
    let seconds = time.max(0) / 1_000;
    match (seconds / 3_600, seconds / 60 % 60, seconds % 60) {
        (0, minutes, seconds) => format!("{minutes}:{seconds:02}"),
        (hours, minutes, seconds) => format!("{hours}:{minutes:02}:{seconds:02}"),
    }
}

/// Milliseconds from any origin, never decreasing. Arithmetic saturates, since traces come from
/// outside.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(transparent)]
pub struct Moment(pub i64);

impl Moment {
    /// A moment before anything that was seen.
    pub const LONG_AGO: Self = Self(i64::MIN);
}

impl Add<Millis> for Moment {
    type Output = Self;

    fn add(self, length: Millis) -> Self {
        Self(self.0.saturating_add(length))
    }
}

impl Sub<Millis> for Moment {
    type Output = Self;

    fn sub(self, length: Millis) -> Self {
        Self(self.0.saturating_sub(length))
    }
}

impl Sub for Moment {
    type Output = Millis;

    fn sub(self, earlier: Self) -> Millis {
        self.0.saturating_sub(earlier.0)
    }
}
