//! DGT e-Boards, and the clock that plugs into them.
//!
//! A message is an id, a length in two 7-bit bytes that counts all three, and a payload. Only the
//! id has its top bit set, so any such byte starts afresh. There is no checksum.
//!
//! Commands are single bytes, and some letters reprogram the board. Only those named here are sent.

use std::time::Duration;

use boardwatch_core::SourceLimits;
use boardwatch_core::chess::Outcome;
use boardwatch_core::time::Millis;
use shakmaty::{Piece, Square};

use super::{
    ClockFace, ClockHalf, Decoder, DeviceCommand, DeviceMessage, Dial, Protocol, board_from_a8,
    from_a8, without_clock,
};

const SEND_CLOCK: u8 = 0x41;
pub const SEND_BOARD: u8 = 0x42;
const REPORT_EVERY_SECOND: u8 = 0x43;
const REPORT_CHANGES: u8 = 0x4b;
const SEND_BATTERY: u8 = 0x4c;
const SEND_VERSION: u8 = 0x4d;

pub(super) const DUMP: u8 = 0x86;
pub(super) const CLOCK_TIMES: u8 = 0x8d;
pub(super) const SQUARE: u8 = 0x8e;

/// Microchip's id for its sample firmware. It is a board's only with DGT's name on it.
pub const SHARED_USB_ID: (u16, u16) = (0x04d8, 0x000a);

pub const BOARD: Protocol = Protocol {
    kind: "dgt",
    name: "DGT board",
    baud: Some(9600),
    usb_ids: &[(0x045b, 0x8111), (0x0403, 0x6001)],
    settle: Duration::ZERO,
    // The commands repeat, because after a dip in its power a board is idle and does not say so.
    commands: || {
        vec![
            DeviceCommand::every(1, [REPORT_CHANGES]),
            DeviceCommand::every(1, [SEND_BOARD]),
            DeviceCommand::every(1, [SEND_CLOCK]),
            DeviceCommand::every(60, [SEND_BATTERY]),
        ]
    },
    probe: Some(|| vec![SEND_VERSION]),
    silence: Duration::from_secs(4),
    streams: false,
    limits: SourceLimits {
        presses: true,
        flags: true,
        ..without_clock(250)
    },
    decoder: || Box::<DgtDecoder>::default(),
};

pub const CLOCK: Protocol = Protocol {
    kind: "dgt",
    name: "DGT clock",
    usb_ids: &[],
    commands: || {
        vec![
            DeviceCommand::every(5, [REPORT_EVERY_SECOND]),
            DeviceCommand::every(1, [SEND_CLOCK]),
        ]
    },
    probe: None,
    // A bridge that only passes on changes is quiet during a five-second delay.
    silence: Duration::from_secs(7),
    ..BOARD
};

/// The FEN letter of each piece code. The last three are the result pieces, which take no part
/// in play.
const PIECES: &[u8; 16] = b".PRNBKQprnbkq...";

/// What each result piece signals, from this code up.
const FIRST_RESULT_CODE: u8 = 0x0d;
const RESULTS: [Outcome; 3] = [Outcome::Draw, Outcome::WhiteWins, Outcome::BlackWins];

/// The longest message that is read. Longer ones are skipped without being held.
const MAX_MESSAGE_BYTES: usize = 67;

#[derive(Default)]
pub(super) struct DgtDecoder {
    message: Vec<u8>,
    result_pieces: ResultPieces,
}

/// The squares that each of [`RESULTS`]' pieces stands on, a bit for each as the board counts them.
#[derive(Clone, Copy, Default, PartialEq)]
struct ResultPieces([u64; 3]);

impl ResultPieces {
    fn set(&mut self, square: u8, code: u8) {
        for (squares, own) in self.0.iter_mut().zip(FIRST_RESULT_CODE..) {
            *squares = *squares & !(1 << square) | u64::from(code == own) << square;
        }
    }

    /// Passes on a message, and any news of the result pieces after it.
    fn read(&mut self, id: u8, payload: &[u8], messages: &mut Vec<DeviceMessage>) {
        if let Some(message) = message(id, payload) {
            let result = self.follow(&message, payload);
            messages.push(message);
            messages.extend(result);
        }
    }

    /// Takes in a message about the squares, and reports the result pieces if it has news of them.
    /// A whole board always has, since it may be the first.
    fn follow(&mut self, message: &DeviceMessage, payload: &[u8]) -> Option<DeviceMessage> {
        let before = *self;
        match (message, payload) {
            (DeviceMessage::Snapshot(_), codes) => {
                (0..)
                    .zip(codes)
                    .for_each(|(square, &code)| self.set(square, code));
            }
            (DeviceMessage::Square(..), &[square, code]) => {
                self.set(square, code);
                (*self != before).then_some(())?;
            }
            _ => return None,
        }
        let mut shown = RESULTS
            .into_iter()
            .zip(self.0)
            .filter(|&(_, squares)| squares != 0);
        let only = shown.next().filter(|_| shown.next().is_none());
        Some(DeviceMessage::ResultPiece(only.map(|(result, _)| result)))
    }
}

impl DgtDecoder {
    /// Takes a message that has come whole, in another frame.
    pub(super) fn read(&mut self, id: u8, payload: &[u8], messages: &mut Vec<DeviceMessage>) {
        self.result_pieces.read(id, payload, messages);
    }
}

impl Decoder for DgtDecoder {
    fn decode(&mut self, bytes: &[u8], messages: &mut Vec<DeviceMessage>) {
        for &byte in bytes {
            if byte >= 0x80 {
                self.message.clear();
            } else if self.message.is_empty() {
                continue;
            }
            self.message.push(byte);
            if let [id, high, low, ref payload @ ..] = self.message[..] {
                let length = usize::from(high) * 128 + usize::from(low);
                if length == self.message.len() {
                    self.result_pieces.read(id, payload, messages);
                }
                if length <= self.message.len() || length > MAX_MESSAGE_BYTES {
                    self.message.clear();
                }
            }
        }
    }
}

fn message(id: u8, payload: &[u8]) -> Option<DeviceMessage> {
    match (id, payload) {
        (DUMP, codes) if codes.len() == 64 => dump(codes),
        (SQUARE, &[index, code]) => {
            square_change(index, code).map(|(square, piece)| DeviceMessage::Square(square, piece))
        }
        (CLOCK_TIMES, _) => clock(payload.try_into().ok()?),
        (0x93, [_, _]) => Some(DeviceMessage::Version),
        (0xa0, &[percent @ 1..=100, _, _, _, _, _, _, _, status]) => Some(DeviceMessage::Battery {
            percent,
            charging: status & 0x02 == 0,
        }),
        _ => None,
    }
}

/// A square and its content, from the board's numbers for them.
pub(super) fn square_change(index: u8, code: u8) -> Option<(Square, Option<Piece>)> {
    let letter = *PIECES.get(usize::from(code))?;
    (index < 64).then(|| (from_a8(index.into()), Piece::from_char(letter.into())))
}

fn dump(codes: &[u8]) -> Option<DeviceMessage> {
    if codes.iter().any(|&code| usize::from(code) >= PIECES.len()) {
        return None;
    }
    let board = board_from_a8(codes.iter().map(|&code| PIECES[usize::from(code)]))?;
    // A board that cannot tell pieces apart has only one code for them all.
    let all_alike = board.occupied() == board.pawns() & board.white();
    Some(if all_alike && board.occupied().count() > 16 {
        DeviceMessage::OccupancyOnly("DGT Pegasus or Centaur")
    } else {
        DeviceMessage::Snapshot(board)
    })
}

fn clock(payload: [u8; 7]) -> Option<DeviceMessage> {
    let [r0, r1, r2, l0, l1, l2, status] = payload;
    let is_ack = r0 & 0x0f == 0x0a || l0 & 0x0f == 0x0a;
    if is_ack || payload == [0; 7] {
        return None;
    }
    if status & 0x20 != 0 {
        return Some(DeviceMessage::NoClock);
    }
    // The two bits for whose turn it is differ between models. The lever's does not.
    let lever = if status & 0x02 == 0 {
        ClockHalf::Left
    } else {
        ClockHalf::Right
    };
    let face = ClockFace {
        left: dial(l0, l1, l2)?,
        right: dial(r0, r1, r2)?,
        running: (status & 0x01 != 0).then_some(lever),
        battery_low: status & 0x04 != 0,
    };
    let not_yet_set = face.left.time == 0 && face.right.time == 0 && (l0 | r0) & 0x50 == 0;
    (!not_yet_set).then_some(DeviceMessage::Face(face))
}

fn dial(hours_and_flags: u8, minutes: u8, seconds: u8) -> Option<Dial> {
    let bcd = |byte: u8| (byte >> 4 < 6 && byte & 0x0f < 10).then(|| (byte >> 4) * 10 + byte % 16);
    let hours = Millis::from(bcd(hours_and_flags & 0x0f)?);
    let time =
        ((hours * 60 + Millis::from(bcd(minutes)?)) * 60 + Millis::from(bcd(seconds)?)) * 1000;
    Some(Dial {
        time,
        flag: hours_and_flags & 0x10 != 0,
        period_flag: hours_and_flags & 0x40 != 0,
    })
}

#[cfg(test)]
mod tests {
    use shakmaty::Color;

    use super::*;
    use crate::devices::protocols::decode_all;

    fn decode(hex: &str) -> Vec<DeviceMessage> {
        let bytes = hex::decode(hex.replace(' ', "")).unwrap();
        decode_all(&BOARD, &bytes.chunks(3).collect::<Vec<_>>())
    }

    fn face(hex: &str) -> ClockFace {
        match decode(hex)[..] {
            [DeviceMessage::Face(face)] => face,
            ref other => panic!("{other:?}"),
        }
    }

    #[test]
    fn a_message_that_is_cut_off_costs_only_itself() {
        let knight = DeviceMessage::Square(Square::F3, Some(Color::White.knight()));
        assert_eq!(decode("17 8e0005 3e 8e0005 2d03 41"), [knight]);
    }

    #[test]
    fn the_move_memory_is_skipped() {
        let memory = format!("8f3e03 {} 8e0005 0000", "40".repeat(7936));
        assert_eq!(decode(&memory), [DeviceMessage::Square(Square::A8, None)]);
    }

    #[test]
    fn the_right_half_comes_first_and_the_lever_says_who_runs() {
        let face = face("8d000a 012345 200409 0b");
        assert_eq!((face.right.time, face.left.time), (5_025_000, 249_000));
        assert_eq!(face.running, Some(ClockHalf::Right));
    }

    #[test]
    fn the_two_flag_bits_are_read_apart() {
        let flags = |hex| (face(hex).right.flag, face(hex).right.period_flag);
        assert_eq!(flags("8d000a 403000 004107 13"), (false, true));
        assert_eq!(flags("8d000a 100000 000007 12"), (true, false));
        assert_eq!(flags("8d000a 000000 400007 13"), (false, false));
    }

    #[test]
    fn acks_rubbish_and_an_absent_clock_are_no_times() {
        assert_eq!(decode("8d000a 0a1001 2a0000 00"), []);
        assert_eq!(
            decode("8d000a 000000 000000 00 8d000a 000000 000000 08"),
            []
        );
        assert_eq!(decode("8d000a 00046a 000500 09"), []);
        assert_eq!(decode("8d000a 013119 713f7f 30"), [DeviceMessage::NoClock]);
    }

    #[test]
    fn a_board_of_nothing_but_white_pawns_senses_only_occupancy() {
        let dump = format!("860043{0}{1}{0}", "01".repeat(16), "00".repeat(32));
        assert!(matches!(
            decode(&dump)[..],
            [DeviceMessage::OccupancyOnly(_)]
        ));
    }
}
