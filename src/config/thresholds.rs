//! Thresholds that parse, but with which the referee could not work.

use std::collections::BTreeMap;

use boardwatch_core::Thresholds;
use boardwatch_core::time::Millis;

const LONGEST: Millis = 600_000;
/// No sensor board scans faster. A smaller value was most likely meant as seconds.
const SHORTEST: Millis = 20;
/// A fast enough board or clock needs none of these allowances.
const MAY_BE_ZERO: [&str; 4] = ["adjustment-ms", "scan-ms", "clock-lag-ms", "captured-ms"];

/// The first of each pair cannot be longer than the second.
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

pub struct Senseless {
    pub keys: Vec<String>,
    pub cause: String,
}

pub fn check(thresholds: &Thresholds) -> Result<(), Senseless> {
    let times = times(thresholds);
    for (key, &time) in &times {
        let allowed_zero = time == 0 && MAY_BE_ZERO.contains(&key.as_str());
        if !(SHORTEST..=LONGEST).contains(&time) && !allowed_zero {
            return Err(Senseless {
                keys: vec![key.clone()],
                cause: format!("it is in milliseconds, and must be from {SHORTEST} to {LONGEST}"),
            });
        }
    }
    for (shorter, longer, or_else) in ORDER {
        let (short, long) = (times[shorter], times[longer]);
        if short > long {
            return Err(Senseless {
                keys: vec![shorter.to_owned(), longer.to_owned()],
                cause: format!("{shorter} ({short}) is more than {longer} ({long}), so {or_else}"),
            });
        }
    }
    Ok(())
}

/// By their keys, so that a new threshold is checked without being listed here.
pub fn times(thresholds: &Thresholds) -> BTreeMap<String, Millis> {
    let table = toml::Table::try_from(thresholds).expect("thresholds are read from a TOML table");
    let times = table.into_iter().filter(|(key, _)| key.ends_with("-ms"));
    times
        .filter_map(|(key, time)| Some((key, time.as_integer()?)))
        .collect()
}
