//! Wire protocols, one file each: what to send a device, and how to read its bytes. No I/O.

pub mod certabo;
pub mod chessnut;
pub mod dgt;
pub mod line;
pub mod millennium;

use std::time::Duration;

use boardwatch_core::ClockReading;
use boardwatch_core::time::Millis;
use shakmaty::{Board, Piece, Square};

pub use chessnut::is_chessnut;
pub use line::{ClockLine, rounded_ms};

/// Everything that the drivers and the sensors know about one kind of device.
pub struct Protocol {
    /// As flags and traces spell it.
    pub kind: &'static str,
    /// As a sentence has it.
    pub name: &'static str,
    /// `None` for a HID device.
    pub baud: Option<u32>,
    /// The USB vendor and product ids of its serial adapters. Other things have them too.
    pub usb_ids: &'static [(u16, u16)],
    /// How long it needs after opening, before the first command.
    pub settle: Duration,
    /// Sent in this order on opening. None may light, beep or set a clock.
    pub commands: fn() -> Vec<Command>,
    /// A harmless question that only this kind answers, to tell it from others with its USB id.
    pub probe: Option<fn() -> Vec<u8>>,
    /// It is lost when it has said nothing valid for this long.
    pub silence: Duration,
    /// It sends every scan, so the time between its snapshots is its scan time.
    pub streams: bool,
    pub decoder: fn() -> Box<dyn Decoder>,
}

pub struct Command {
    pub bytes: Vec<u8>,
    /// How often it is sent again.
    pub every: Option<Duration>,
}

impl Command {
    fn once(bytes: impl Into<Vec<u8>>) -> Self {
        Self {
            bytes: bytes.into(),
            every: None,
        }
    }

    fn every(seconds: u64, bytes: impl Into<Vec<u8>>) -> Self {
        Self {
            bytes: bytes.into(),
            every: Some(Duration::from_secs(seconds)),
        }
    }
}

/// Bytes in, readings out. A decoder skips what it cannot read, and holds a bounded amount.
pub trait Decoder: Send {
    /// Takes what one read returned.
    fn decode(&mut self, bytes: &[u8], readings: &mut Vec<Reading>);
}

/// One message from a device. Squares are named as its maker names them, whoever sits where.
#[derive(Clone, Debug, PartialEq)]
pub enum Reading {
    Snapshot(Board),
    Square(Square, Option<Piece>),
    /// A snapshot of RFID tags, which mean nothing without a calibration.
    Tags(Box<Scan>),
    /// A clock that knows left from right, but not White from Black.
    Face(Face),
    Clock(ClockReading),
    NoClock,
    Battery {
        percent: u8,
        charging: bool,
    },
    /// The longest that a change can take to be reported, by the board's own settings.
    Latency(Millis),
    /// This model cannot tell pieces apart.
    OccupancyOnly(&'static str),
    /// The answer to [`Protocol::probe`].
    Version,
    /// The driver should send this.
    Respond(Vec<u8>),
}

/// The five bytes that are unique to one piece. An empty square often gives random ones.
pub type Tag = u64;

/// What each square gave, indexed by `Square`.
pub type Scan = [Option<Tag>; 64];

/// One half of a clock, as seen facing its display.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Half {
    Left,
    Right,
}

impl std::ops::Not for Half {
    type Output = Self;

    fn not(self) -> Self {
        match self {
            Self::Left => Self::Right,
            Self::Right => Self::Left,
        }
    }
}

/// What a clock shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Face {
    pub left: Dial,
    pub right: Dial,
    /// The half that the lever says is counting. `None` when the clock is stopped.
    pub running: Option<Half>,
    pub battery_low: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Dial {
    pub time: Millis,
    pub flag: bool,
}

impl Face {
    pub fn dial(&self, half: Half) -> Dial {
        match half {
            Half::Left => self.left,
            Half::Right => self.right,
        }
    }
}

/// Why a board is refused.
pub fn occupancy_only(model: &str) -> String {
    format!(
        "This board ({model}) senses only which squares are occupied, not by what, so it cannot \
         witness a game. Use one that recognises the pieces."
    )
}

/// The square at `index` when they are counted a8, b8 … h1.
fn from_a8(index: usize) -> Square {
    Square::ALL[index].flip_vertical()
}

/// The board that has these FEN letters from a8 to h1, and `.` for an empty square.
fn board_from_a8(letters: impl IntoIterator<Item = u8>) -> Option<Board> {
    let mut board = Board::empty();
    for (index, letter) in letters.into_iter().take(64).enumerate() {
        if letter != b'.' {
            board.set_piece_at(from_a8(index), Piece::from_char(letter.into())?);
        }
    }
    Some(board)
}

#[cfg(test)]
fn decode_all(protocol: &Protocol, reads: &[&[u8]]) -> Vec<Reading> {
    let (mut decoder, mut readings) = ((protocol.decoder)(), Vec::new());
    for read in reads {
        decoder.decode(read, &mut readings);
    }
    readings
}
