//! The machine's free space and its power supply.

use std::fs;
use std::path::Path;

/// Free space that holds many tournaments.
pub const ENOUGH_MB: u64 = 200;

pub fn free_mb(directory: &Path) -> rustix::io::Result<u64> {
    let disk = rustix::fs::statvfs(directory)?;
    Ok(disk.f_bavail.saturating_mul(disk.f_frsize) / 1_000_000)
}

/// Whether the voltage has been too low, by the `/sys` under `root`. `None` on a machine that is not
/// a Raspberry Pi.
pub fn under_voltage(root: &Path) -> Option<bool> {
    /// The firmware's bits for under-voltage now, and at some time since boot.
    const UNDER_VOLTAGE: u32 = 1 | 1 << 16;
    let read = |file: &Path| fs::read_to_string(file).unwrap_or_default();
    let throttled = read(&root.join("sys/devices/platform/soc/soc:firmware/get_throttled"));
    let by_firmware = u32::from_str_radix(throttled.trim().trim_start_matches("0x"), 16).ok();
    let monitors = fs::read_dir(root.join("sys/class/hwmon"))
        .into_iter()
        .flatten();
    let by_monitor = (monitors.flatten().map(|entry| entry.path()))
        .find(|monitor| read(&monitor.join("name")).trim() == "rpi_volt")
        .map(|monitor| read(&monitor.join("in0_lcrit_alarm")).trim() == "1");
    by_firmware
        .map(|bits| bits & UNDER_VOLTAGE != 0)
        .max(by_monitor)
}
