//! Faults of the equipment: each is reported once, and counts as mended only when it has stayed
//! away.

use boardwatch_core::time::{Millis, Moment};
use boardwatch_core::{EquipmentFault, Input};

use crate::devices::protocols::ClockFace;

const LOW_BATTERY_PERCENT: u8 = 15;
/// The slowest usable scan. On a slower board, an adjustment that spans two scans looks as long as
/// a touch.
const SLOWEST_SCAN: Millis = 450;
/// Slow snapshots in a row that show a slow board, and not a stalled host.
const SLOW_RUN: u8 = 6;

#[derive(Default)]
pub struct FaultTracker {
    /// The faults reported since the daemon started, and when each was last present.
    reported: Vec<(EquipmentFault, Moment)>,
}

impl FaultTracker {
    /// Notes whether a fault is present, and gives an input if that has changed. `open` outlives a
    /// restart, so that the end of a fault is reported even then.
    pub fn check(
        &mut self,
        now: Moment,
        fault: EquipmentFault,
        text: Option<String>,
        open: &mut Vec<EquipmentFault>,
    ) -> Option<Input> {
        let reported = self
            .reported
            .iter_mut()
            .find(|(reported, _)| *reported == fault);
        match (text, reported) {
            (Some(_), Some((_, present))) => {
                *present = now;
                None
            }
            (Some(text), None) => {
                self.reported.push((fault, now));
                if !open.contains(&fault) {
                    open.push(fault);
                }
                Some(Input::Fault(fault, text))
            }
            (None, Some((_, present))) if now - *present < quiet_time(fault) => None,
            (None, _) => {
                open.remove(open.iter().position(|&open| open == fault)?);
                self.reported.retain(|&(reported, _)| reported != fault);
                Some(Input::Mended(fault))
            }
        }
    }
}

/// How long a fault must stay away, so that one on its threshold is not reported over and over.
fn quiet_time(fault: EquipmentFault) -> Millis {
    match fault {
        EquipmentFault::BoardBattery | EquipmentFault::ClockBattery => 600_000,
        EquipmentFault::SlowBoard | EquipmentFault::UnknownPiece => 10_000,
        _ => 0,
    }
}

pub fn battery(percent: u8, charging: bool) -> Option<String> {
    (percent <= LOW_BATTERY_PERCENT && !charging)
        .then(|| format!("The board's battery is at {percent}%. Charge it before the next round."))
}

pub fn clock_battery(face: &ClockFace) -> Option<String> {
    face.battery_low
        .then(|| "The clock's batteries are low. Change them before the next round.".into())
}

pub fn slow(scan: Millis) -> Option<String> {
    (scan > SLOWEST_SCAN).then(|| {
        format!(
            "The board reports only every {scan} ms, which is too slow to tell a touch from an \
             adjustment. Do not rely on it for touch-move."
        )
    })
}

/// Times the snapshots of a board that sends every scan.
#[derive(Default)]
pub struct ScanTimer {
    last: Option<Moment>,
    slow_run: u8,
}

impl ScanTimer {
    pub fn is_late(&self) -> bool {
        self.slow_run > 0
    }

    /// Notes a snapshot, and gives the fault if the board is slow.
    pub fn snapshot(&mut self, now: Moment) -> Option<String> {
        let gap = now - self.last.replace(now)?;
        let run = self.slow_run.saturating_add(1);
        self.slow_run = if gap > SLOWEST_SCAN { run } else { 0 };
        slow(gap).filter(|_| self.slow_run >= SLOW_RUN)
    }
}
