//! The time of day, where this machine can be believed about it.

use std::fs;
use std::path::Path;
use std::time::SystemTime;

use jiff::Timestamp;

use crate::machine;

/// The start of 2025. An earlier date is a clock that was never set.
const EARLIEST: Timestamp = Timestamp::constant(1_735_689_600, 0);

/// The time of day to the millisecond, or `None` if this machine does not know it.
pub fn now() -> Option<Timestamp> {
    label(machine::date(), Path::new("/"))
}

fn label(time: SystemTime, root: &Path) -> Option<Timestamp> {
    let time =
        Timestamp::from_millisecond(Timestamp::try_from(time).ok()?.as_millisecond()).ok()?;
    (time >= EARLIEST && !is_guessed(root)).then_some(time)
}

/// A Pi wakes with the date on which it was last on, which systemd-timesyncd or fake-hwclock saved.
/// Only a time server, or a hardware clock that kept running, makes it true.
fn is_guessed(root: &Path) -> bool {
    let exists = |path| root.join(path).exists();
    // A Pi 5 has this clock even with no battery. It then starts from 1970.
    let has_kept_time = || {
        let text = fs::read_to_string(root.join("sys/class/rtc/rtc0/since_epoch"));
        text.is_ok_and(|it| {
            it.trim()
                .parse()
                .is_ok_and(|s: i64| s >= EARLIEST.as_second())
        })
    };
    !exists("run/systemd/timesync/synchronized")
        && (exists("run/systemd/timesync") || exists("etc/fake-hwclock.data"))
        && !has_kept_time()
}

#[cfg(test)]
mod tests {
    use std::time::{Duration, UNIX_EPOCH};

    use super::*;

    const TIMESYNCD: (&str, &str) = ("run/systemd/timesync/other", "");
    const SYNCHRONIZED: (&str, &str) = ("run/systemd/timesync/synchronized", "");
    const FAKE_HWCLOCK: (&str, &str) = ("etc/fake-hwclock.data", "2027-01-15 08:00:00");
    const NO_BATTERY: (&str, &str) = ("sys/class/rtc/rtc0/since_epoch", "47\n");
    const BATTERY: (&str, &str) = ("sys/class/rtc/rtc0/since_epoch", "1800000000\n");

    fn label_with(time: SystemTime, files: &[(&str, &str)]) -> Option<Timestamp> {
        let root = tempfile::TempDir::new().unwrap();
        for (path, text) in files {
            let path = root.path().join(path);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        label(time, root.path())
    }

    #[test]
    fn the_date_is_given_only_when_something_has_set_it() {
        let time = UNIX_EPOCH + Duration::from_millis(1_800_000_000_250);
        let known = "2027-01-15T08:00:00.250Z".parse().ok();
        for (files, expected) in [
            (&[][..], known),
            (&[TIMESYNCD], None),
            (&[FAKE_HWCLOCK], None),
            (&[TIMESYNCD, NO_BATTERY], None),
            (&[FAKE_HWCLOCK, NO_BATTERY], None),
            (&[TIMESYNCD, BATTERY], known),
            (&[SYNCHRONIZED, FAKE_HWCLOCK, NO_BATTERY], known),
        ] {
            assert_eq!(label_with(time, files), expected, "{files:?}");
        }
        assert_eq!(label_with(UNIX_EPOCH, &[SYNCHRONIZED]), None);
    }
}
