//! Millennium boards, through ChessLink over USB serial.
//!
//! A message is a letter, data of a length that the letter fixes, and the XOR of those in two hex
//! digits. The line is 7 bits with odd parity, which we write as an eighth bit and do not check.

use std::time::Duration;

use boardwatch_core::time::Millis;

use super::{Decoder, DeviceCommand, DeviceMessage, Protocol, board_from_a8};

pub const BOARD: Protocol = Protocol {
    kind: "millennium",
    name: "Millennium board",
    baud: Some(38_400),
    usb_ids: &[(0x0403, 0x6001)],
    settle: Duration::ZERO,
    commands: || {
        vec![
            DeviceCommand::every(1, command("S")),
            DeviceCommand::once(command("V")),
            DeviceCommand::once(command("R01")),
            DeviceCommand::once(command("R02")),
        ]
    },
    probe: Some(|| command("V")),
    // The board stops scanning for three seconds after a reset.
    silence: Duration::from_secs(5),
    streams: false,
    limits: super::without_clock(41),
    decoder: || Box::<MillenniumDecoder>::default(),
};

/// The register that holds the time of one scan, in units of 2.048 ms.
const SCAN_TIME: u8 = 1;
const DEFAULT_SCAN_TIME: u8 = 20;
/// The register whose low three bits say when the board reports. 0 is after every scan.
const REPORTS: u8 = 2;

fn command(text: &str) -> Vec<u8> {
    let with_parity = |byte: u8| byte | u8::from(byte.count_ones().is_multiple_of(2)) << 7;
    let with_checksum = format!("{text}{:02X}", checksum(text.as_bytes()));
    with_checksum.bytes().map(with_parity).collect()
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
struct MillenniumDecoder {
    unread: Vec<u8>,
    scan_time: RegisterState,
    reports: RegisterState,
    is_eone: bool,
}

/// A register that other programs leave at values which hide a quick lift.
#[derive(Default)]
struct RegisterState {
    value: u8,
    /// The register is in EEPROM, which wears, so it is written at most once for each connection.
    written: bool,
}

impl Decoder for MillenniumDecoder {
    fn decode(&mut self, bytes: &[u8], messages: &mut Vec<DeviceMessage>) {
        let mut unread = std::mem::take(&mut self.unread);
        unread.extend(bytes.iter().map(|byte| byte & 0x7f));
        let mut at = 0;
        while let Some(used) = self.message(&unread[at..], messages) {
            at += used;
        }
        unread.drain(..at);
        self.unread = unread;
    }
}

impl MillenniumDecoder {
    /// Reads the start of `text`, and says how many bytes that used. `None` if it needs more.
    fn message(&mut self, text: &[u8], messages: &mut Vec<DeviceMessage>) -> Option<usize> {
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
        let is_read = is_whole && self.body(body[0], &body[1..], messages).is_some();
        Some(if is_read { length } else { 1 })
    }

    fn body(&mut self, letter: u8, data: &[u8], messages: &mut Vec<DeviceMessage>) -> Option<()> {
        match letter {
            // An eONE sends piece letters like the others, but only by guessing at the moves.
            b's' if self.is_eone => messages.push(DeviceMessage::OccupancyOnly("Millennium eONE")),
            b's' => messages.push(DeviceMessage::Snapshot(board_from_a8(
                data.iter().rev().copied(),
            )?)),
            b'v' => {
                let [major, _] = from_hex(data)?;
                messages.push(DeviceMessage::Version);
                if major >= 2 {
                    messages.push(DeviceMessage::Respond(command("I00")));
                }
            }
            _ => self.register(from_hex(data)?, messages),
        }
        Some(())
    }

    fn register(&mut self, [address, value]: [u8; 2], messages: &mut Vec<DeviceMessage>) {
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
                messages.push(DeviceMessage::Respond(command(&text)));
            }
        } else {
            setting.value = value;
            messages.push(DeviceMessage::Latency(self.latency()));
        }
    }

    fn latency(&self) -> Millis {
        let scan = Millis::from(self.scan_time.value.max(DEFAULT_SCAN_TIME)) * 2048 / 1000;
        match self.reports.value & 0x07 {
            0 | 3 => scan,
            // The board reports on a timer or when asked, and we ask once a second.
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
            [DeviceMessage::Snapshot(Board::new())]
        );
    }

    #[test]
    fn a_slow_setting_is_written_once_and_then_reported() {
        let debounced = command("r0207");
        let expected = [
            DeviceMessage::Respond(command("W0200")),
            DeviceMessage::Respond(command("R02")),
            DeviceMessage::Latency(200),
        ];
        assert_eq!(decode_all(&BOARD, &[&debounced, &debounced]), expected);
    }

    #[test]
    fn a_good_setting_is_left_alone() {
        let messages = decode_all(&BOARD, &[&command("r0114")]);
        assert_eq!(messages, [DeviceMessage::Latency(40)]);
    }

    #[test]
    fn an_eone_is_reported_as_sensing_only_occupancy() {
        let messages = decode_all(&BOARD, &[b"i0004eO", b"NE", &start()]);
        assert_eq!(messages, [DeviceMessage::OccupancyOnly("Millennium eONE")]);
    }
}
