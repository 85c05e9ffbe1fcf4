//! A Chessnut board: five snapshots a second, once it has been asked.

use std::time::Duration;

use super::firmware::{Firmware, Timer, Wire};
use super::table::Table;

#[derive(Default)]
pub struct Chessnut {
    command: Vec<u8>,
    streaming: bool,
    snapshot: Timer,
    battery: Timer,
}

impl Firmware for Chessnut {
    fn baud(&self) -> Option<u32> {
        None
    }

    fn hear(&mut self, byte: u8, _: &Table, wire: &mut Wire) {
        self.command.push(byte);
        if self
            .command
            .get(1)
            .is_some_and(|&length| self.command.len() == 2 + usize::from(length))
        {
            match std::mem::take(&mut self.command)[..] {
                [0x21, 0x01, 0x00] => (self.streaming, wire.watched) = (true, true),
                ref other => wire.forbidden.extend(other),
            }
        }
    }

    fn scan(&mut self, table: &Table, wire: &mut Wire) {
        if !self.streaming {
            return;
        }
        if self.snapshot.is_due(Duration::from_millis(200)) {
            wire.to_host.extend(snapshot(table));
        } else if self.battery.is_due(Duration::from_secs(2)) {
            let percent = if table.battery_low { 8 } else { 90 };
            wire.to_host.extend([0x2a, 0x02, percent, 0]);
        }
    }
}

fn snapshot(table: &Table) -> [u8; 64] {
    let mut report = [0; 64];
    report[..2].copy_from_slice(&[0x01, 0x3d]);
    for (index, man) in table.sensed().into_iter().enumerate() {
        let code = man
            .and_then(|man| " qkbpnRPrBNQK".find(man.piece.char()))
            .unwrap_or(0) as u8;
        let nibble = index / 8 * 8 + (7 - index % 8);
        report[2 + nibble / 2] |= code << (nibble % 2 * 4);
    }
    report
}
