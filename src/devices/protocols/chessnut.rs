//! Chessnut Air, Air+, Pro and Go, over USB HID.
//!
//! One read is one report: a type, a length and a payload, perhaps padded. There is no checksum.

use std::time::Duration;

use super::{Decoder, DeviceCommand, DeviceMessage, Protocol, board_from_a8};

const START_STREAMING: [u8; 3] = [0x21, 0x01, 0x00];

pub const BOARD: Protocol = Protocol {
    kind: "chessnut",
    name: "Chessnut board",
    baud: None,
    usb_ids: &[],
    settle: Duration::from_secs(2),
    commands: || vec![DeviceCommand::once(START_STREAMING)],
    probe: None,
    silence: Duration::from_secs(4),
    streams: true,
    limits: super::without_clock(200),
    decoder: || Box::new(ChessnutDecoder),
};

/// Whether a USB id is a Chessnut board's. The maker's clock buttons share the vendor id.
pub fn is_chessnut((vendor, product): (u16, u16)) -> bool {
    vendor == 0x2d80 && (0x80..=0x86).contains(&(product >> 8))
}

/// The FEN letter of each piece code. An undefined code spoils its report, since an empty square
/// would be a lift.
const PIECES: &[u8; 16] = b".qkbpnRPrBNQK???";

struct ChessnutDecoder;

impl Decoder for ChessnutDecoder {
    fn decode(&mut self, bytes: &[u8], messages: &mut Vec<DeviceMessage>) {
        let mut next = Some(bytes);
        while let Some(bytes) = next {
            messages.extend(report(bytes));
            next = next_snapshot(bytes);
        }
    }
}

fn report(bytes: &[u8]) -> Option<DeviceMessage> {
    match *bytes {
        [0x01, _, ref payload @ ..] => {
            // Each rank runs from the h-file to the a-file, low nibble first.
            let ranks = payload.get(..32)?.chunks(4);
            let pairs = ranks.flat_map(|rank| rank.iter().rev());
            let codes = pairs.flat_map(|pair| [pair >> 4, pair & 0x0f]);
            board_from_a8(codes.map(|code| PIECES[usize::from(code)])).map(DeviceMessage::Snapshot)
        }
        // Models differ on which of two bits means charging. A level of 0 means not known.
        [0x2a, 0x02, level, flag, ..] if level & 0x7f != 0 => Some(DeviceMessage::Battery {
            percent: level & 0x7f,
            charging: level & 0x80 != 0 || flag == 1,
        }),
        _ => None,
    }
}

/// The next snapshot, where a bridge has run reports together. Up to two bytes pad each.
fn next_snapshot(bytes: &[u8]) -> Option<&[u8]> {
    let end = 2 + usize::from(*bytes.get(1)?);
    (end..=end + 2)
        .filter_map(|start| bytes.get(start..))
        .find(|rest| matches!(rest, [0x01, 0x24 | 0x3d, ..]))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::devices::protocols::decode_all;

    /// A black king on h8, and a white rook on a1.
    fn snapshot(length: usize) -> Vec<u8> {
        let mut report = vec![0; length];
        report[..3].copy_from_slice(&[0x01, 0x3d, 0x02]);
        report[33] = 0x60;
        report
    }

    #[test]
    fn a_snapshot_is_read_unpadded_padded_or_joined_to_the_next() {
        let board = DeviceMessage::Snapshot("7k/8/8/8/8/8/8/R7".parse().unwrap());
        let together = [snapshot(65), snapshot(63)].concat();
        let reads: [&[u8]; 4] = [&snapshot(34), &snapshot(64), &[0x01], &together];
        assert_eq!(decode_all(&BOARD, &reads), vec![board; 4]);
    }

    #[test]
    fn an_undefined_code_is_not_an_empty_square() {
        let mut report = snapshot(64);
        report[10] = 0x0e;
        assert_eq!(decode_all(&BOARD, &[&report]), []);
    }

    #[test]
    fn either_bit_means_charging() {
        let charging = DeviceMessage::Battery {
            percent: 9,
            charging: true,
        };
        let reads: [&[u8]; 3] = [&[0x2a, 2, 0x89, 0], &[0x2a, 2, 9, 1], &[0x2a, 2, 0, 0]];
        assert_eq!(decode_all(&BOARD, &reads), vec![charging; 2]);
    }
}
