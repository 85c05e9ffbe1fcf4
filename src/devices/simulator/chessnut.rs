//! A Chessnut board: five snapshots a second, once it has been asked.

use std::time::Duration;

use super::equipment::Equipment;
use super::firmware::{Firmware, FirmwareOutput, RepeatTimer};

#[derive(Default)]
pub struct ChessnutFirmware {
    command: Vec<u8>,
    streaming: bool,
    snapshot: RepeatTimer,
    battery: RepeatTimer,
}

impl Firmware for ChessnutFirmware {
    fn baud(&self) -> Option<u32> {
        None
    }

    fn receive(&mut self, byte: u8, _: &Equipment, output: &mut FirmwareOutput) {
        self.command.push(byte);
        if matches!(self.command[..], [_, length, ref data @ ..] if data.len() == usize::from(length))
        {
            match std::mem::take(&mut self.command)[..] {
                [0x21, 0x01, 0x00] => (self.streaming, output.watched) = (true, true),
                ref other => output.forbidden.extend(other),
            }
        }
    }

    fn scan(&mut self, equipment: &Equipment, output: &mut FirmwareOutput) {
        if !self.streaming {
            return;
        }
        if self.snapshot.is_due(Duration::from_millis(200)) {
            output.to_host.extend(snapshot(equipment));
        } else if self.battery.is_due(Duration::from_secs(2)) {
            let percent = if equipment.battery_low { 8 } else { 90 };
            output.to_host.extend([0x2a, 0x02, percent, 0]);
        }
    }
}

fn snapshot(equipment: &Equipment) -> [u8; 64] {
    let mut report = [0; 64];
    report[..2].copy_from_slice(&[0x01, 0x3d]);
    for (index, tagged) in equipment.sensed().into_iter().enumerate() {
        let code = tagged
            .and_then(|tagged| " qkbpnRPrBNQK".find(tagged.piece.char()))
            .unwrap_or(0) as u8;
        let nibble = index / 8 * 8 + (7 - index % 8);
        report[2 + nibble / 2] |= code << (nibble % 2 * 4);
    }
    report
}
