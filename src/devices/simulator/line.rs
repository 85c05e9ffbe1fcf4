//! A microcontroller that reports a clock as lines of JSON.

use std::time::Duration;

use boardwatch_core::chess::Side;

use super::equipment::Equipment;
use super::firmware::{Firmware, FirmwareOutput, RepeatTimer};

#[derive(Default)]
pub struct LineClock {
    last: String,
    repeat: RepeatTimer,
}

impl Firmware for LineClock {
    fn baud(&self) -> Option<u32> {
        Some(9600)
    }

    fn receive(&mut self, byte: u8, _: &Equipment, output: &mut FirmwareOutput) {
        output.forbidden.push(byte);
    }

    fn scan(&mut self, equipment: &Equipment, output: &mut FirmwareOutput) {
        let clock = &equipment.clock;
        let flags: Vec<_> = Side::BOTH
            .into_iter()
            .filter(|&side| clock.has_flagged(side))
            .collect();
        let reading = serde_json::json!({
            "white_ms": clock.seconds(Side::White) * 1000,
            "black_ms": clock.seconds(Side::Black) * 1000,
            "running": clock.is_running().then_some(clock.turn),
            "flags": flags,
        });
        let line = format!("{reading}\r\n");
        if self.repeat.is_due(Duration::from_millis(500)) || line != self.last {
            output.to_host.extend(line.bytes());
        }
        (self.last, output.watched) = (line, true);
    }
}
