//! A Millennium board behind its ChessLink.

use std::time::Duration;

use super::equipment::Equipment;
use super::firmware::{Firmware, FirmwareOutput, RepeatTimer};

pub struct MillenniumFirmware {
    /// Register 1 is the scan time, and register 2 says when to report.
    registers: [u8; 3],
    command: Vec<u8>,
    scan: RepeatTimer,
}

impl MillenniumFirmware {
    pub fn new(scan_time: u8, reports: u8) -> Self {
        Self {
            registers: [0, scan_time, reports],
            command: Vec::new(),
            scan: RepeatTimer::default(),
        }
    }

    /// The reply to a command. `None` if it is one that boardwatch must never send.
    fn execute(&mut self, command: &[u8], equipment: &Equipment) -> Option<String> {
        let (letter, digits) = command.split_first()?;
        let text: Vec<u8> = digits.iter().map(|digit| digit & 0x7f).collect();
        let (sum, data) = hex::decode(&text)
            .ok()
            .and_then(|mut data| Some((data.pop()?, data)))?;
        let is_valid = command.iter().all(|byte| byte.count_ones() % 2 == 1)
            && sum == xor(&command[..command.len() - 2]) & 0x7f;
        match (letter & 0x7f, &data[..]) {
            _ if !is_valid => None,
            (b'S', []) => Some(position(equipment)),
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

fn position(equipment: &Equipment) -> String {
    let squares = equipment.sensed().into_iter().rev();
    let letters = squares.map(|tagged| tagged.map_or('.', |tagged| tagged.piece.char()));
    std::iter::once('s').chain(letters).collect()
}

fn send(output: &mut FirmwareOutput, text: &str) {
    for byte in format!("{text}{:02X}", xor(text.as_bytes())).bytes() {
        let parity = if byte.count_ones() % 2 == 1 { 0 } else { 0x80 };
        output.to_host.push(byte | parity);
    }
}

impl Firmware for MillenniumFirmware {
    fn baud(&self) -> Option<u32> {
        Some(38_400)
    }

    fn receive(&mut self, byte: u8, equipment: &Equipment, output: &mut FirmwareOutput) {
        self.command.push(byte);
        let length = match self.command[0] & 0x7f {
            b'S' | b'V' => 3,
            b'R' => 5,
            b'W' => 7,
            _ => 1,
        };
        if self.command.len() == length {
            let command = std::mem::take(&mut self.command);
            match self.execute(&command, equipment) {
                Some(reply) => send(output, &reply),
                None => output.forbidden.extend(command),
            }
            output.watched = self.registers[2] == 0;
        }
    }

    fn scan(&mut self, equipment: &Equipment, output: &mut FirmwareOutput) {
        let scan_time = Duration::from_micros(2048) * self.registers[1].into();
        if self.registers[2] == 0 && self.scan.is_due(scan_time) {
            send(output, &position(equipment));
        }
    }
}
