//! Checks of the Linux machine: its disk, its power, its date, and programs that take serial ports.

use std::fs;
use std::path::{Path, PathBuf};

use rustix::fs::Access;

use super::diagnosis::{Diagnosis, fault, ok, warning};
use crate::machine::health::{self, ENOUGH_MB};

const RULE_DIRECTORIES: [&str; 3] = [
    "etc/udev/rules.d",
    "usr/lib/udev/rules.d",
    "lib/udev/rules.d",
];

/// Checks the machine whose `/proc`, `/sys` and `/etc` are under `root`.
pub fn check(root: &Path) -> Vec<Diagnosis> {
    let mut diagnoses = vec![modem_manager(root), brltty(root)];
    diagnoses.extend(power(root));
    diagnoses
}

pub fn disk(state_dir: &Path) -> Diagnosis {
    let existing = state_dir
        .ancestors()
        .find(|path| path.exists())
        .unwrap_or(Path::new("."));
    let name = state_dir.display();
    let usable = match existing.is_dir() {
        true => rustix::fs::access(existing, Access::WRITE_OK | Access::EXEC_OK),
        false => Err(rustix::io::Errno::NOTDIR),
    };
    match usable.and_then(|()| health::free_mb(existing)) {
        Ok(free_mb) => space(state_dir, free_mb),
        Err(error) => fault(
            "disk",
            format!(
                "{name} cannot be written: {error}. Run as its owner, or name another with --state-dir."
            ),
        ),
    }
}

fn space(state_dir: &Path, free_mb: u64) -> Diagnosis {
    let text = format!("{free_mb} MB are free for {}.", state_dir.display());
    match free_mb {
        ENOUGH_MB.. => ok("disk", text),
        _ => fault(
            "disk",
            format!("{text} Free {ENOUGH_MB} MB, or games may not be stored."),
        ),
    }
}

fn modem_manager(root: &Path) -> Diagnosis {
    let is_ours = |rules: &PathBuf| {
        is_named(rules, "boardwatch") && read(rules).contains("ID_MM_DEVICE_IGNORE")
    };
    let check = "ModemManager";
    if !is_running(root, check) {
        ok(check, "Not running.")
    } else if udev_rules(root).iter().any(is_ours) {
        ok(check, "Running, and kept off the boards by udev.")
    } else {
        let text = "It probes new serial ports with letters that a DGT board takes as commands. \
                    Install boardwatch's udev rules, or run `sudo systemctl mask --now ModemManager`.";
        fault(check, text)
    }
}

fn brltty(root: &Path) -> Diagnosis {
    // A rules file is masked by an empty one of its name in /etc, which is listed first.
    let rules = udev_rules(root)
        .into_iter()
        .find(|rules| is_named(rules, "brltty"));
    if is_running(root, "brltty") || rules.is_some_and(|rules| !read(&rules).is_empty()) {
        let text = "It can take a USB serial adapter for a braille display, and the port then \
                    vanishes. Unless someone needs it, run `sudo apt remove brltty`.";
        warning("brltty", text)
    } else {
        ok("brltty", "Not active.")
    }
}

/// Checks for under-voltage. `None` on a machine that is not a Raspberry Pi.
fn power(root: &Path) -> Option<Diagnosis> {
    Some(if health::under_voltage(root)? {
        let text = "The voltage has been too low, which resets boards and damages SD cards. Use \
                    the Pi's own power supply, and a short cable.";
        fault("power", text)
    } else {
        ok("power", "No under-voltage.")
    })
}

/// Checks the date. `now` is what the journal would stamp on an event.
pub fn time_of_day(now: Option<jiff::Timestamp>) -> Diagnosis {
    match now {
        Some(now) => ok("time", format!("Events are dated {now:.3}.")),
        None => warning(
            "time",
            "Nothing has set the date. Games are judged the same, but are undated. Connect to a \
             network with a time server, or fit a battery clock.",
        ),
    }
}

fn is_running(root: &Path, program: &str) -> bool {
    entries(&root.join("proc")).any(|process| read(&process.join("comm")) == program)
}

fn udev_rules(root: &Path) -> Vec<PathBuf> {
    RULE_DIRECTORIES
        .iter()
        .flat_map(|directory| entries(&root.join(directory)))
        .collect()
}

fn is_named(path: &Path, word: &str) -> bool {
    path.file_name()
        .is_some_and(|name| name.to_string_lossy().contains(word))
}

fn entries(directory: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let entries = fs::read_dir(directory).into_iter().flatten();
    entries.flatten().map(|entry| entry.path())
}

/// A file's text, or an empty string if it cannot be read.
fn read(path: &Path) -> String {
    fs::read_to_string(path).unwrap_or_default().trim().into()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cli::doctor::diagnosis::Severity;

    /// The checks that are not ok on a machine with these files.
    fn failed_checks(files: &[(&str, &str)]) -> Vec<&'static str> {
        let root = tempfile::tempdir().unwrap();
        for (path, text) in files {
            let path = root.path().join(path);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        let mut diagnoses = check(root.path());
        diagnoses.retain(|diagnosis| diagnosis.level != Severity::Ok);
        diagnoses.iter().map(|diagnosis| diagnosis.check).collect()
    }

    #[test]
    fn modem_manager_is_a_fault_unless_our_rules_keep_it_off() {
        let running = ("proc/412/comm", "ModemManager\n");
        let rules = (
            "lib/udev/rules.d/70-boardwatch.rules",
            "ENV{ID_MM_DEVICE_IGNORE}=\"1\"",
        );
        assert_eq!(failed_checks(&[running]), ["ModemManager"]);
        assert!(failed_checks(&[running, rules]).is_empty());
    }

    #[test]
    fn brltty_counts_until_its_rules_are_masked() {
        let rules = (
            "lib/udev/rules.d/85-brltty.rules",
            "ENV{PRODUCT}==\"403/6001/*\"",
        );
        assert_eq!(failed_checks(&[rules]), ["brltty"]);
        assert!(failed_checks(&[rules, ("etc/udev/rules.d/85-brltty.rules", "")]).is_empty());
    }

    #[test]
    fn under_voltage_is_read_from_either_source() {
        let firmware = "sys/devices/platform/soc/soc:firmware/get_throttled";
        let monitor = ("sys/class/hwmon/hwmon1/name", "rpi_volt\n");
        let alarm = "sys/class/hwmon/hwmon1/in0_lcrit_alarm";
        assert_eq!(failed_checks(&[(firmware, "50000\n")]), ["power"]);
        assert_eq!(failed_checks(&[monitor, (alarm, "1\n")]), ["power"]);
        assert!(failed_checks(&[(firmware, "80000\n"), monitor, (alarm, "0\n")]).is_empty());
    }

    #[test]
    fn a_date_that_nothing_has_set_is_a_warning() {
        assert_eq!(time_of_day(None).level, Severity::Warning);
    }

    #[test]
    fn a_full_disk_and_a_file_in_the_way_are_faults() {
        let file = tempfile::NamedTempFile::new().unwrap();
        assert!(
            disk(&file.path().join("state"))
                .text
                .contains("cannot be written")
        );
        assert_eq!(space(file.path(), 12).level, Severity::Fault);
    }
}
