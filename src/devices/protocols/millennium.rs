//! Millennium boards, through ChessLink over USB serial.
//!
//! A message is a letter, data of a length that the letter fixes, and the XOR of those in two hex
//! digits. The line is 7 bits with odd parity, which we write as an eighth bit and do not check.

use std::time::Duration;

use boardwatch_core::time::Millis;

use super::{Command, Decoder, Protocol, Reading, board_from_a8};

pub const BOARD: Protocol = Protocol {
    kind: "millennium",
    name: "Millennium board",
    baud: Some(38_400),
    usb_ids: &[(0x0403, 0x6001)],
    settle: Duration::ZERO,
    commands: || {
        vec![
            Command::every(1, command("S")),
            Command::once(command("V")),
            Command::once(command("R01")),
            Command::once(command("R02")),
        ]
    },
    probe: Some(|| command("V")),
    // It stops scanning for three seconds after a reset.
    silence: Duration::from_secs(5),
    streams: false,
    decoder: || Box::<Millennium>::default(),
};

/// The register that holds the time of one scan, in units of 2.048 ms.
const SCAN_TIME: u8 = 1;
const DEFAULT_SCAN_TIME: u8 = 20;
/// The register whose low three bits say when the board reports. 0 is after every scan.
const REPORTS: u8 = 2;

fn command(text: &str) -> Vec<u8> {
    let with_parity = |byte: u8| byte | u8::from(byte.count_ones().is_multiple_of(2)) << 7;
    let sealed = format!("{text}{:02X}", checksum(text.as_bytes()));
    sealed.bytes().map(with_parity).collect()
}

fn checksum(text: &[u8]) -> u8 {
    text.iter().fold(0, |sum, byte| sum ^ byte)
}

fn from_hex<const N: usize>(digits: &[u8]) -> Option<[u8; N]> {
    let mut bytes = [0; N];
    hex::decode_to_slice(digits, &mut bytes).ok()?;
    Some(bytes)
}

#[derive(Default)]
struct Millennium {
    unread: Vec<u8>,
    scan_time: Setting,
    reports: Setting,
    is_eone: bool,
}

/// A register that other programs leave at values which hide a quick lift.
#[derive(Default)]
struct Setting {
    value: u8,
    /// It is in EEPROM, which wears, so it is written at most once for each connection.
    written: bool,
}

impl Decoder for Millennium {
    fn decode(&mut self, bytes: &[u8], readings: &mut Vec<Reading>) {
        let mut unread = std::mem::take(&mut self.unread);
        unread.extend(bytes.iter().map(|byte| byte & 0x7f));
        let mut at = 0;
        while let Some(used) = self.message(&unread[at..], readings) {
            at += used;
        }
        unread.drain(..at);
        self.unread = unread;
    }
}

impl Millennium {
    /// Reads the start of `text`, and says how many bytes that used. `None` if it needs more.
    fn message(&mut self, text: &[u8], readings: &mut Vec<Reading>) -> Option<usize> {
        let length = match text.first()? {
            b's' => 67,
            b'v' | b'r' => 7,
            // The form of the reply that names the model is not documented, so look for the name.
            b'e' | b'E' if text.get(..4)?.eq_ignore_ascii_case(b"eone") => {
                self.is_eone = true;
                return Some(4);
            }
            _ => return Some(1),
        };
        let (body, sum) = text.get(..length)?.split_at(length - 2);
        let is_whole = from_hex(sum) == Some([checksum(body)]);
        let is_read = is_whole && self.body(body[0], &body[1..], readings).is_some();
        Some(if is_read { length } else { 1 })
    }

    fn body(&mut self, letter: u8, data: &[u8], readings: &mut Vec<Reading>) -> Option<()> {
        match letter {
            // It sends piece letters like the others, but only by guessing at the moves.
            b's' if self.is_eone => readings.push(Reading::OccupancyOnly("Millennium eONE")),
            b's' => readings.push(Reading::Snapshot(board_from_a8(
                data.iter().rev().copied(),
            )?)),
            b'v' => {
                let [major, _] = from_hex(data)?;
                readings.push(Reading::Version);
                if major >= 2 {
                    readings.push(Reading::Respond(command("I00")));
                }
            }
            _ => self.register(from_hex(data)?, readings),
        }
        Some(())
    }

    fn register(&mut self, [address, value]: [u8; 2], readings: &mut Vec<Reading>) {
        let (setting, wanted) = match address {
            SCAN_TIME => (&mut self.scan_time, value.min(DEFAULT_SCAN_TIME)),
            REPORTS => (&mut self.reports, value & !0x07),
            _ => return,
        };
        if value != wanted && !setting.written {
            setting.written = true;
            for text in [
                format!("W{address:02X}{wanted:02X}"),
                format!("R{address:02X}"),
            ] {
                readings.push(Reading::Respond(command(&text)));
            }
        } else {
            setting.value = value;
            readings.push(Reading::Latency(self.latency()));
        }
    }

    fn latency(&self) -> Millis {
        let scan = Millis::from(self.scan_time.value.max(DEFAULT_SCAN_TIME)) * 2048 / 1000;
        match self.reports.value & 0x07 {
            0 | 3 => scan,
            // It reports on a timer or when asked, and we ask once a second.
            1 | 2 => 1000,
            debounced => scan * Millis::from(debounced - 2),
        }
    }
}

#[cfg(test)]
mod tests {
    use shakmaty::Board;

    use super::*;
    use crate::devices::protocols::decode_all;

    fn start() -> Vec<u8> {
        command(&format!(
            "sRNBKQBNRPPPPPPPP{}pppppppprnbkqbnr",
            ".".repeat(32)
        ))
    }

    #[test]
    fn commands_carry_a_checksum_and_odd_parity() {
        assert_eq!(command("V"), [0xd6, 0xb5, 0xb6]);
    }

    #[test]
    fn a_broken_frame_costs_only_itself() {
        let mut corrupt = start();
        corrupt[30] = b'Q';
        let stream = [&start()[..40], &corrupt, b"l6Cr", &start()].concat();
        let reads: Vec<_> = stream.chunks(32).collect();
        assert_eq!(
            decode_all(&BOARD, &reads),
            [Reading::Snapshot(Board::new())]
        );
    }

    #[test]
    fn a_slow_setting_is_written_once_and_then_reported() {
        let debounced = command("r0207");
        let expected = [
            Reading::Respond(command("W0200")),
            Reading::Respond(command("R02")),
            Reading::Latency(200),
        ];
        assert_eq!(decode_all(&BOARD, &[&debounced, &debounced]), expected);
    }

    #[test]
    fn a_good_setting_is_left_alone() {
        let readings = decode_all(&BOARD, &[&command("r0114")]);
        assert_eq!(readings, [Reading::Latency(40)]);
    }

    #[test]
    fn an_eone_is_not_believed() {
        let readings = decode_all(&BOARD, &[b"i0004eO", b"NE", &start()]);
        assert_eq!(readings, [Reading::OccupancyOnly("Millennium eONE")]);
    }
}
