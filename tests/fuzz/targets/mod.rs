//! Fuzz targets: parsers of outside input, with what is done next to the things that they read.
//!
//! libFuzzer drives these by `tests/fuzz/run`, and the suite runs them on their seeds.

mod devices;
mod hall;
pub mod pairings;
mod rules;
mod traces;

use boardwatch::unstable::readers::Device::{Board, Chain, Clock, LiveChess};
use boardwatch::unstable::readers::{BoardKind, ClockKind};

pub struct Target {
    pub name: &'static str,
    /// Reads the bytes, and says whether they made sense. It panics at a bug.
    pub read: fn(&[u8]) -> bool,
    /// Inputs that make sense, to start from.
    pub seeds: fn() -> Vec<Vec<u8>>,
}

macro_rules! decoder {
    ($name:literal, $device:expr) => {
        Target {
            name: $name,
            read: |bytes| devices::read($device, bytes),
            seeds: || devices::seeds($device),
        }
    };
}

pub static TARGETS: &[Target] = &[
    decoder!("dgt", Board(BoardKind::Dgt)),
    decoder!("chessnut", Board(BoardKind::Chessnut)),
    decoder!("millennium", Board(BoardKind::Millennium)),
    decoder!("certabo", Board(BoardKind::Certabo)),
    decoder!("dgt-bus", Chain),
    decoder!("livechess", LiveChess),
    decoder!("dgt-clock", Clock(ClockKind::Dgt)),
    decoder!("line-clock", Clock(ClockKind::Line)),
    traces::TRACE,
    rules::TIME_CONTROL,
    rules::BOOK,
    pairings::CSV,
    pairings::PGN,
    pairings::TRF,
    pairings::XLSX,
    hall::FROM_BOARD,
    hall::FROM_HUB,
];

fn texts(texts: impl IntoIterator<Item = impl Into<String>>) -> Vec<Vec<u8>> {
    texts.into_iter().map(|it| it.into().into()).collect()
}
