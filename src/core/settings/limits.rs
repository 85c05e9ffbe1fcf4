//! Which thresholds the referee can work with.

use std::collections::BTreeMap;

use super::Thresholds;
use crate::time::Millis;

const MAX_MS: Millis = 600_000;
/// No sensor board scans faster. A smaller value was most likely meant as seconds.
const MIN_MS: Millis = 20;
/// The allowances that a fast enough board or clock does not need.
const MAY_BE_ZERO: [&str; 4] = ["adjustment-ms", "scan-ms", "clock-lag-ms", "captured-ms"];

/// Pairs of thresholds whose first cannot be longer than their second, and why.
const ORDER: [(&str, &str, &str); 3] = [
    (
        "adjustment-ms",
        "touch-ms",
        "a lift would be both an adjustment and a touch",
    ),
    (
        "scan-ms",
        "judge-after-ms",
        "a move would be judged before the board had shown it",
    ),
    (
        "rest-ms",
        "patience-ms",
        "a position would be blamed before it had come to rest",
    ),
];

/// Why thresholds make no sense.
#[derive(Debug, thiserror::Error)]
#[error("{cause}")]
pub struct ThresholdsError {
    /// The keys at fault, as a config spells them.
    pub keys: Vec<String>,
    pub cause: String,
}

impl Thresholds {
    /// Passes thresholds that make sense together.
    pub fn check(&self) -> Result<(), ThresholdsError> {
        let refuse = |keys: &[&str], cause| {
            let keys = keys.iter().map(|&key| key.to_owned()).collect();
            Err(ThresholdsError { keys, cause })
        };
        let times = self.times();
        for (key, &time) in &times {
            let allowed_zero = time == 0 && MAY_BE_ZERO.contains(&key.as_str());
            if !(MIN_MS..=MAX_MS).contains(&time) && !allowed_zero {
                let cause =
                    format!("{key} is in milliseconds, and must be from {MIN_MS} to {MAX_MS}");
                return refuse(&[key], cause);
            }
        }
        for (shorter, longer, or_else) in ORDER {
            let (short, long) = (times[shorter], times[longer]);
            if short > long {
                let cause =
                    format!("{shorter} ({short}) is more than {longer} ({long}), so {or_else}");
                return refuse(&[shorter, longer], cause);
            }
        }
        Ok(())
    }

    /// The time for a touch, where adjustments have been seen to last up to `longest`. The next may be
    /// seen as one scan longer. It is never below the default.
    pub fn touch_beyond(longest: Millis, scan_ms: Millis) -> Millis {
        const ROUNDED_TO: Millis = 50;
        let beyond = (longest.saturating_add(scan_ms) / ROUNDED_TO + 1).saturating_mul(ROUNDED_TO);
        beyond.max(Self::default().touch_ms)
    }

    /// The times by key, so that a new one is checked without being listed here.
    pub fn times(&self) -> BTreeMap<String, Millis> {
        let table = toml::Table::try_from(self).expect("thresholds are read from a TOML table");
        let times = table.into_iter().filter(|(key, _)| key.ends_with("-ms"));
        times
            .filter_map(|(key, time)| Some((key, time.as_integer()?)))
            .collect()
    }
}
