//! The time of day, where this machine can be believed about it.

use std::path::Path;
use std::time::SystemTime;

use jiff::Timestamp;

use crate::machine;

/// The start of 2025. An earlier date is a clock that was never set.
const EARLIEST: Timestamp = Timestamp::constant(1_735_689_600, 0);

/// The time of day to the millisecond, or `None` if nothing has set this machine's clock.
pub fn now() -> Option<Timestamp> {
    label(machine::date(), |path| Path::new(path).exists())
}

fn label(time: SystemTime, exists: impl Fn(&str) -> bool) -> Option<Timestamp> {
    // A Pi wakes with the date on which it was last on, until a time server answers.
    let guessed = exists("/run/systemd/timesync")
        && !exists("/run/systemd/timesync/synchronized")
        && !exists("/sys/class/rtc/rtc0");
    let time =
        Timestamp::from_millisecond(Timestamp::try_from(time).ok()?.as_millisecond()).ok()?;
    (!guessed && time >= EARLIEST).then_some(time)
}

#[cfg(test)]
mod tests {
    use std::time::{Duration, UNIX_EPOCH};

    use super::*;

    #[test]
    fn the_date_is_given_only_when_something_has_set_it() {
        let time = UNIX_EPOCH + Duration::from_millis(1_800_000_000_250);
        let known = "2027-01-15T08:00:00.250Z".parse().ok();
        assert_eq!(label(time, |path| path.contains("timesync")), known);
        assert_eq!(label(time, |path| !path.ends_with("synchronized")), known);
        assert_eq!(label(time, |_| false), known);
        assert_eq!(label(time, |path| path.ends_with("timesync")), None);
        assert_eq!(label(UNIX_EPOCH, |_| true), None);
    }
}
