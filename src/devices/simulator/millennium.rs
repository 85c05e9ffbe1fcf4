//! A Millennium board behind its ChessLink.

use std::time::Duration;

use super::firmware::{Firmware, Timer, Wire};
use super::table::Table;

pub struct Millennium {
    /// Register 1 is the scan time, and register 2 says when to report.
    registers: [u8; 3],
    command: Vec<u8>,
    scan: Timer,
}

impl Millennium {
    pub fn new(scan_time: u8, reports: u8) -> Self {
        Self {
            registers: [0, scan_time, reports],
            command: Vec::new(),
            scan: Timer::default(),
        }
    }

    /// `None` if it is not a command that a silent witness may send.
    fn obey(&mut self, command: &[u8], table: &Table) -> Option<String> {
        let (letter, digits) = command.split_first()?;
        let text: Vec<u8> = digits.iter().map(|digit| digit & 0x7f).collect();
        let (sum, data) = hex::decode(&text)
            .ok()
            .and_then(|mut data| Some((data.pop()?, data)))?;
        let is_sound = command.iter().all(|byte| byte.count_ones() % 2 == 1)
            && sum == xor(&command[..command.len() - 2]) & 0x7f;
        match (letter & 0x7f, &data[..]) {
            _ if !is_sound => None,
            (b'S', []) => Some(position(table)),
            (b'V', []) => Some("v0103".into()),
            (b'R', &[address]) => {
                let value = self.registers.get(usize::from(address))?;
                Some(format!("r{address:02X}{value:02X}"))
            }
            (b'W', &[address, value]) => {
                // Writing what is there already would only wear the EEPROM.
                let register = self.registers.get_mut(usize::from(address))?;
                (std::mem::replace(register, value) != value)
                    .then(|| format!("w{address:02X}{value:02X}"))
            }
            _ => None,
        }
    }
}

fn xor(bytes: &[u8]) -> u8 {
    bytes.iter().fold(0, |all, byte| all ^ byte)
}

fn position(table: &Table) -> String {
    let squares = table.sensed().into_iter().rev();
    let letters = squares.map(|man| man.map_or('.', |man| man.piece.char()));
    std::iter::once('s').chain(letters).collect()
}

fn send(wire: &mut Wire, text: &str) {
    for byte in format!("{text}{:02X}", xor(text.as_bytes())).bytes() {
        let parity = if byte.count_ones() % 2 == 1 { 0 } else { 0x80 };
        wire.to_host.push(byte | parity);
    }
}

impl Firmware for Millennium {
    fn baud(&self) -> Option<u32> {
        Some(38_400)
    }

    fn hear(&mut self, byte: u8, table: &Table, wire: &mut Wire) {
        self.command.push(byte);
        let length = match self.command[0] & 0x7f {
            b'S' | b'V' => 3,
            b'R' => 5,
            b'W' => 7,
            _ => 1,
        };
        if self.command.len() == length {
            let command = std::mem::take(&mut self.command);
            match self.obey(&command, table) {
                Some(reply) => send(wire, &reply),
                None => wire.forbidden.extend(command),
            }
            wire.watched = self.registers[2] == 0;
        }
    }

    fn scan(&mut self, table: &Table, wire: &mut Wire) {
        let scan_time = Duration::from_micros(2048) * self.registers[1].into();
        if self.registers[2] == 0 && self.scan.is_due(scan_time) {
            send(wire, &position(table));
        }
    }
}
