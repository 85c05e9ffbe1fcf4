//! DGT's bus mode, in which a chain of boards shares one port.
//!
//! A command is a code, an address in two 7-bit bytes, and a sum. A reply is an id, its length, its
//! sender's address, its data and a sum. Only the first byte of either has its top bit set.
//!
//! Every board obeys a single-board command at once, and some bus commands wipe a board's log or
//! reboot it. So [`ENTER_BUS_MODE`] and the [`Query`]s are all that a chain is ever sent.

use std::{iter, mem};

use boardwatch_core::time::Millis;

use super::{Decoder, DeviceMessage, Protocol, dgt};

/// What one board of a chain has replied. `devices::chain` does the asking.
pub const CHAIN: Protocol = Protocol {
    kind: "dgt-bus",
    name: "DGT chain",
    usb_ids: &[],
    commands: Vec::new,
    probe: None,
    decoder: || Box::<ChainDecoder>::default(),
    ..dgt::BOARD
};

pub const ENTER_BUS_MODE: u8 = 0x4a;
const DUMP: u8 = 0x83;
const LOG: u8 = 0x85;

/// Boards miss a command that follows the change of mode within 30 ms.
pub const MODE_CHANGE: Millis = 60;
/// A board answers a ping to all within 1.1 s.
pub const PING_WAIT: Millis = 1_130;
/// The longest reply, a whole log, takes 8.3 s. Bytes that go on for longer are noise.
pub const LONGEST_REPLY: Millis = 10_000;

/// A board's address, which is its serial number if that fits in 14 bits.
pub type Address = u16;
pub const EVERY_BOARD: Address = 0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Query {
    Clock = 0x81,
    Squares = 0x82,
    /// What the board has logged since this was last asked. It is given only once.
    Log = 0x83,
    /// The last answer to `Log`, again.
    RepeatLog = 0x84,
    Ping = 0x87,
    /// Has the board ignore the next ping to every board.
    SkipPing = 0x8a,
}

impl Query {
    pub fn to(self, address: Address) -> [u8; 4] {
        let (code, [high, low]) = (self as u8, halves(address));
        [code, high, low, sum(&[code, high, low])]
    }

    pub fn reply(self) -> ReplyKind {
        match self {
            Self::Clock => ReplyKind::Clock,
            Self::Squares => ReplyKind::Squares,
            Self::Log | Self::RepeatLog => ReplyKind::Log,
            Self::Ping | Self::SkipPing => ReplyKind::Ping,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ReplyKind {
    Squares,
    Clock,
    Log,
    Ping,
}

/// A reply whose length and sum are right.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reply {
    pub kind: ReplyKind,
    pub address: Address,
    /// All of it, as it came.
    pub bytes: Vec<u8>,
}

impl Reply {
    fn parse(bytes: Vec<u8>) -> Option<Self> {
        let (&last, rest) = bytes.split_last()?;
        let kind = match (bytes[0], bytes.len()) {
            (DUMP, 70) => ReplyKind::Squares,
            (0x84, 13) => ReplyKind::Clock,
            (LOG, 6..) => ReplyKind::Log,
            (0x87, 6) => ReplyKind::Ping,
            _ => return None,
        };
        let address = number(bytes[3], bytes[4]);
        (last == sum(rest) && address != EVERY_BOARD).then_some(Self {
            kind,
            address,
            bytes,
        })
    }

    pub fn data(&self) -> &[u8] {
        &self.bytes[5..self.bytes.len() - 1]
    }
}

/// Whether a whole reply is of all the squares.
pub fn is_dump(reply: &[u8]) -> bool {
    reply.first() == Some(&DUMP)
}

/// The reply of a board that has logged just these squares and codes, if one can hold them.
pub fn log_reply(address: Address, changes: &[(u8, u8)]) -> Option<Vec<u8>> {
    let length = u16::try_from(changes.len() * 2 + 6).ok();
    let numbers = [length.filter(|&it| it < 1 << 14)?, address];
    let mut reply = vec![LOG];
    reply.extend(numbers.into_iter().flat_map(halves));
    reply.extend((changes.iter()).flat_map(|&(index, code)| [0x40 | code, index]));
    reply.push(sum(&reply));
    Some(reply)
}

fn halves(number: u16) -> [u8; 2] {
    [(number >> 7) as u8, number as u8 & 0x7f]
}

fn number(high: u8, low: u8) -> u16 {
    u16::from(high) << 7 | u16::from(low)
}

fn sum(bytes: &[u8]) -> u8 {
    bytes.iter().fold(0, |sum: u8, &it| sum.wrapping_add(it)) & 0x7f
}

/// Cuts the line's bytes into replies. It holds at most 16 KiB, the longest that a length can say.
#[derive(Default)]
pub struct ReplyReader {
    begun: Vec<u8>,
    has_dropped: bool,
}

impl ReplyReader {
    pub fn take(&mut self, byte: u8) -> Option<Reply> {
        if byte >= 0x80 {
            self.abandon();
        } else if self.begun.is_empty() {
            self.has_dropped = true;
            return None;
        }
        self.begun.push(byte);
        let &[_, high, low, ..] = &self.begun[..] else {
            return None;
        };
        if self.begun.len() < number(high, low).into() {
            return None;
        }
        let reply = Reply::parse(mem::take(&mut self.begun));
        self.has_dropped |= reply.is_none();
        reply
    }

    /// Gives up a reply that has begun.
    pub fn abandon(&mut self) {
        self.has_dropped |= !mem::take(&mut self.begun).is_empty();
    }

    /// Whether any byte since the last call was no part of a reply, as when two boards collide.
    pub fn take_dropped(&mut self) -> bool {
        mem::take(&mut self.has_dropped)
    }
}

/// One entry in a board's log.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LogRecord {
    /// A square's new content, both as the board numbers them.
    Square {
        index: u8,
        code: u8,
    },
    Press,
    /// The pieces stand in the starting position.
    SetUp {
        is_turned: bool,
    },
    /// The board was powered up or reset, so it may have missed changes.
    Restart,
}

/// The records of a log, without its times and most tags. Only new firmware logs times, and those have
/// no known origin.
pub fn records(mut log: &[u8]) -> impl Iterator<Item = LogRecord> {
    let next = move || {
        let (length, record) = match *log {
            [] => return None,
            [first @ 0x00..0x40, ..] => (1 + first / 16, None),
            [first @ 0x40..0x60, index, ..] => {
                let code = first & 0x0f;
                (2, Some(LogRecord::Square { index, code }))
            }
            [0x60..=0x69 | 0x70..=0x79, ..] => (3, Some(LogRecord::Press)),
            [0x6a | 0x7b | 0x7c, ..] => (1, Some(LogRecord::Restart)),
            [tag @ (0x6f | 0x7a), ..] => {
                let is_turned = tag == 0x7a;
                (1, Some(LogRecord::SetUp { is_turned }))
            }
            // The byte after this tag would pass for a time.
            [0x7d, ..] => (2, None),
            _ => (1, None),
        };
        log = log.get(length.into()..).unwrap_or_default();
        Some(record)
    };
    iter::from_fn(next).flatten()
}

/// Reads a reply as the messages that the board would have sent by itself.
#[derive(Default)]
struct ChainDecoder {
    replies: ReplyReader,
    board: dgt::DgtDecoder,
}

impl Decoder for ChainDecoder {
    fn decode(&mut self, bytes: &[u8], messages: &mut Vec<DeviceMessage>) {
        for reply in bytes.iter().filter_map(|&byte| self.replies.take(byte)) {
            match reply.kind {
                ReplyKind::Squares => self.board.read(dgt::DUMP, reply.data(), messages),
                ReplyKind::Clock => self.board.read(dgt::CLOCK_TIMES, reply.data(), messages),
                ReplyKind::Log => {
                    for record in records(reply.data()) {
                        if let LogRecord::Square { index, code } = record {
                            self.board.read(dgt::SQUARE, &[index, code], messages);
                        }
                    }
                }
                ReplyKind::Ping => {}
            }
        }
    }
}

/// Most of these bytes were recorded from a real chain of two, by AuroraRyunix/Alnasl.
#[cfg(test)]
mod tests {
    use shakmaty::{Color, Square};

    use super::*;
    use crate::devices::protocols::{ClockHalf, decode_all};

    fn bytes(hex: &str) -> Vec<u8> {
        hex::decode(hex.replace(' ', "")).unwrap()
    }

    fn decode(hex: &str) -> Vec<DeviceMessage> {
        decode_all(&CHAIN, &bytes(hex).chunks(3).collect::<Vec<_>>())
    }

    fn replies(hex: &str) -> (Vec<Reply>, bool) {
        let mut reader = ReplyReader::default();
        let replies = bytes(hex).into_iter().filter_map(|it| reader.take(it));
        (replies.collect(), reader.take_dropped())
    }

    fn log(hex: &str) -> Vec<LogRecord> {
        records(replies(hex).0[0].data()).collect()
    }

    #[test]
    fn commands_are_spelt_as_on_a_real_chain() {
        for (query, address, hex) in [
            (Query::Ping, EVERY_BOARD, "87 0000 07"),
            (Query::SkipPing, 6310, "8a 3126 61"),
            (Query::Log, 6310, "83 3126 5a"),
            (Query::RepeatLog, 6310, "84 3126 5b"),
            (Query::Clock, 6310, "81 3126 58"),
            (Query::Squares, 12799, "82 637f 64"),
        ] {
            assert_eq!(query.to(address).to_vec(), bytes(hex));
        }
    }

    #[test]
    fn a_collision_costs_the_first_reply_and_is_noticed() {
        let (heard, has_dropped) = replies("87 0006 31a6 87 0006 637f 6f");
        assert_eq!((heard.len(), heard[0].address), (1, 12799));
        assert!(has_dropped);
        assert_eq!(replies("db 0005 84 00 ff"), (vec![], true));
        assert_eq!(replies("85 0006 3126 63"), (vec![], true));
        assert!(!replies("87 0006 637f 6f 87 0006 3126 64").1);
    }

    #[test]
    fn squares_and_clocks_read_as_a_single_boards() {
        let gap = |squares| "00".repeat(squares);
        let dump = format!("83 0046 637f {}03{}09{} 37", gap(18), gap(29), gap(15));
        let knights = "8/8/2N5/8/8/8/n7/8".parse().unwrap();
        assert_eq!(decode(&dump)[0], DeviceMessage::Snapshot(knights));
        let no_clock = decode("84 000d 3126 100000 013212 28 65");
        assert_eq!(no_clock, [DeviceMessage::NoClock]);
        let [DeviceMessage::Face(face)] = decode("84 000d 3126 013030 013029 11 34")[..] else {
            panic!("no times");
        };
        assert_eq!((face.right.time, face.left.time), (5_430_000, 5_429_000));
        assert_eq!(face.running, Some(ClockHalf::Left));
    }

    #[test]
    fn both_firmwares_logs_give_the_same_move() {
        let e4 = [
            DeviceMessage::Square(Square::E2, None),
            DeviceMessage::Square(Square::E4, Some(Color::White.pawn())),
        ];
        for hex in [
            "85 000d 3126 4034 5124 713057 4a",
            "85 0011 637f 1601 4034 02 4124 0d 713058 70",
        ] {
            assert_eq!(decode(hex), e4);
            assert_eq!(log(hex)[2..], [LogRecord::Press]);
        }
    }

    #[test]
    fn times_and_tags_swallow_no_record() {
        let square = |index, code| LogRecord::Square { index, code };
        let after_minutes = log("85 000e 637f 272703 403a 04 442c 34");
        assert_eq!(after_minutes, [square(0x3a, 0), square(0x2c, 4)]);
        let put_back = log("85 000a 3126 4037 5137 65");
        assert_eq!(put_back, [square(0x37, 0), square(0x37, 1)]);
        assert_eq!(log("85 0008 3126 4708 33"), [square(8, 7)]);
        let both_times = log("85 0010 637f 132d 7d25 700041 600458 46");
        assert_eq!(both_times, [LogRecord::Press; 2]);
        assert_eq!(log("85 000b 3126 7f7f7f 6a 6d 3b"), [LogRecord::Restart]);
    }
}
