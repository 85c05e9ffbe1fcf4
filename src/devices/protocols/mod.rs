//! Wire protocols, one file each: what to send a device, and how to read its bytes. No I/O.

pub mod certabo;
pub mod chessnut;
pub mod dgt;
pub mod dgt_bus;
pub mod dgt_gap;
pub mod line;
pub mod livechess;
pub mod millennium;

use std::time::Duration;

use boardwatch_core::chess::Outcome;
use boardwatch_core::time::Millis;
use boardwatch_core::{ClockReading, SourceLimits};
use shakmaty::{Board, Piece, Square};

pub use chessnut::is_chessnut;
pub use line::{ClockLine, rounded_ms};

/// Everything that the drivers and the sensors know about one kind of device.
pub struct Protocol {
    /// The kind, as flags and traces spell it.
    pub kind: &'static str,
    /// The name for messages, such as "DGT board".
    pub name: &'static str,
    /// The serial speed, or `None` for a HID device.
    pub baud: Option<u32>,
    /// The USB vendor and product ids of the device's serial adapters. Other products have them
    /// too.
    pub usb_ids: &'static [(u16, u16)],
    /// How long the device needs after opening, before the first command.
    pub settle: Duration,
    /// The commands to send on opening, in order. None may light, beep or set a clock.
    pub commands: fn() -> Vec<DeviceCommand>,
    /// A harmless question that only this kind answers, to tell it from others with its USB id.
    pub probe: Option<fn() -> Vec<u8>>,
    /// How long the device may send nothing valid before it counts as lost.
    pub silence: Duration,
    /// Whether the device sends every scan, so that the time between snapshots is its scan time.
    pub streams: bool,
    /// What a board can know, with no clock on another port.
    pub limits: SourceLimits,
    pub decoder: fn() -> Box<dyn Decoder>,
}

/// The limits of a board that reports unasked, and has no socket for a clock.
const fn without_clock(scan_ms: Millis) -> SourceLimits {
    SourceLimits {
        scan_ms,
        poll_ms: 0,
        presses: false,
        flags: false,
    }
}

pub struct DeviceCommand {
    pub bytes: Vec<u8>,
    /// How often the command is repeated.
    pub every: Option<Duration>,
}

impl DeviceCommand {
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

/// Turns a device's bytes into messages. It skips what it cannot read, and holds a bounded amount.
pub trait Decoder: Send {
    /// Decodes what one read returned.
    fn decode(&mut self, bytes: &[u8], messages: &mut Vec<DeviceMessage>);
}

/// One message from a device. Squares are named as its maker names them, whoever sits where.
#[derive(Clone, Debug, PartialEq)]
pub enum DeviceMessage {
    Snapshot(Board),
    Square(Square, Option<Piece>),
    /// The result that the result pieces on the board signal, if there are any and they agree.
    ResultPiece(Option<Outcome>),
    /// A snapshot of RFID tags, which mean nothing without a calibration.
    Tags(Box<TagScan>),
    /// The display of a clock that knows left from right, but not White from Black.
    Face(ClockFace),
    Clock(ClockReading),
    NoClock,
    Battery {
        percent: u8,
        charging: bool,
    },
    /// The longest that a change can take to be reported, by the board's own settings.
    Latency(Millis),
    /// The name of a model that cannot tell pieces apart.
    OccupancyOnly(&'static str),
    /// The answer to [`Protocol::probe`].
    Version,
    /// Bytes that the driver should send to the device.
    Respond(Vec<u8>),
}

/// The five bytes that identify one piece. An empty square often gives random ones.
pub type RfidTag = u64;

/// The tag read on each square, indexed by `Square`.
pub type TagScan = [Option<RfidTag>; 64];

/// One half of a clock, as seen facing its display.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ClockHalf {
    Left,
    Right,
}

impl std::ops::Not for ClockHalf {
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
pub struct ClockFace {
    pub left: Dial,
    pub right: Dial,
    /// The half that the lever says is counting. `None` when the clock is stopped.
    pub running: Option<ClockHalf>,
    pub battery_low: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Dial {
    pub time: Millis,
    /// The flag that blocks the clock at zero. Once the sensors have checked a face, it is any
    /// flag that they believe.
    pub flag: bool,
    /// The flag symbol. A period's end shows it for some minutes, beside the next period's time.
    pub period_flag: bool,
}

impl ClockFace {
    pub fn dial(&self, half: ClockHalf) -> Dial {
        match half {
            ClockHalf::Left => self.left,
            ClockHalf::Right => self.right,
        }
    }
}

/// The message that refuses a board which cannot tell pieces apart.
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
fn decode_all(protocol: &Protocol, reads: &[&[u8]]) -> Vec<DeviceMessage> {
    let (mut decoder, mut messages) = ((protocol.decoder)(), Vec::new());
    for read in reads {
        decoder.decode(read, &mut messages);
    }
    messages
}
