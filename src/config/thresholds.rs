//! Refuses thresholds that parse, but with which the referee could not work.

use std::collections::BTreeMap;

use boardwatch_core::Thresholds;
use boardwatch_core::time::Millis;
use serde::Deserialize;
use serde::de::IgnoredAny;
use toml::Spanned;

use super::file::ConfigError;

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

/// Where each threshold stands in the file.
#[derive(Deserialize)]
struct ThresholdSpans {
    thresholds: BTreeMap<String, Spanned<IgnoredAny>>,
}

/// Passes thresholds that make sense together. `text` is the file, in which an error is placed.
pub fn check(thresholds: Thresholds, text: &str) -> Result<Thresholds, ConfigError> {
    let refuse = |keys: &[&str], cause| {
        let spans: ThresholdSpans = toml::from_str(text)?;
        let span = keys.iter().find_map(|&key| spans.thresholds.get(key));
        Err(ConfigError(
            span.map_or(0, |value| value.span().start),
            cause,
        ))
    };
    let times = times(&thresholds);
    for (key, &time) in &times {
        let allowed_zero = time == 0 && MAY_BE_ZERO.contains(&key.as_str());
        if !(MIN_MS..=MAX_MS).contains(&time) && !allowed_zero {
            let cause = format!("it is in milliseconds, and must be from {MIN_MS} to {MAX_MS}");
            return refuse(&[key], cause);
        }
    }
    for (shorter, longer, or_else) in ORDER {
        let (short, long) = (times[shorter], times[longer]);
        if short > long {
            let cause = format!("{shorter} ({short}) is more than {longer} ({long}), so {or_else}");
            return refuse(&[shorter, longer], cause);
        }
    }
    Ok(thresholds)
}

/// The thresholds' times by key, so that a new one is checked without being listed here.
pub fn times(thresholds: &Thresholds) -> BTreeMap<String, Millis> {
    let table = toml::Table::try_from(thresholds).expect("thresholds are read from a TOML table");
    let times = table.into_iter().filter(|(key, _)| key.ends_with("-ms"));
    times
        .filter_map(|(key, time)| Some((key, time.as_integer()?)))
        .collect()
}
