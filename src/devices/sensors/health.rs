//! Faults of the equipment: each is told once, and is mended only when it has stayed away.

use boardwatch_core::time::{Millis, Moment};
use boardwatch_core::{EquipmentFault, Input};

use crate::devices::protocols::Face;

const LOW_BATTERY_PERCENT: u8 = 15;
/// On a slower board, an adjustment that spans two scans looks as long as a touch.
const SLOWEST_SCAN: Millis = 450;
/// Slow snapshots in a row that show a slow board, and not a stalled host.
const SLOW_RUN: u8 = 6;

#[derive(Default)]
pub struct Health {
    /// The faults told since the daemon started, and when each was last present.
    told: Vec<(EquipmentFault, Moment)>,
}

impl Health {
    /// Notes whether a fault is present, and gives any news of it. `open` outlives a restart, so
    /// that the end of a fault is told even then.
    pub fn check(
        &mut self,
        now: Moment,
        fault: EquipmentFault,
        text: Option<String>,
        open: &mut Vec<EquipmentFault>,
    ) -> Option<Input> {
        let told = self.told.iter_mut().find(|(told, _)| *told == fault);
        match (text, told) {
            (Some(_), Some((_, present))) => {
                *present = now;
                None
            }
            (Some(text), None) => {
                self.told.push((fault, now));
                if !open.contains(&fault) {
                    open.push(fault);
                }
                Some(Input::Fault(fault, text))
            }
            (None, Some((_, present))) if now - *present < quiet_time(fault) => None,
            (None, _) => {
                open.remove(open.iter().position(|&open| open == fault)?);
                self.told.retain(|&(told, _)| told != fault);
                Some(Input::Mended(fault))
            }
        }
    }
}

/// How long a fault must stay away, so that one on its threshold is not told over and over.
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

pub fn clock_battery(face: &Face) -> Option<String> {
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
pub struct Pace {
    last: Option<Moment>,
    slow_run: u8,
}

impl Pace {
    pub fn is_late(&self) -> bool {
        self.slow_run > 0
    }

    /// Notes a snapshot, and gives the fault if the board is slow.
    pub fn snapshot(&mut self, now: Moment) -> Option<String> {
        let gap = now - self.last.replace(now)?;
        self.slow_run = if gap > SLOWEST_SCAN {
            self.slow_run.saturating_add(1)
        } else {
            0
        };
        slow(gap).filter(|_| self.slow_run >= SLOW_RUN)
    }
}
