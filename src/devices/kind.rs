//! The kinds of board and clock, and the protocol that each speaks.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::protocols::{
    Protocol, certabo, chessnut, dgt, dgt_bus, line, livechess, millennium, occupancy_only,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BoardKind {
    Dgt,
    Chessnut,
    Millennium,
    Certabo,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ClockKind {
    Dgt,
    Line,
}

impl BoardKind {
    pub const ALL: [Self; 4] = [Self::Dgt, Self::Chessnut, Self::Millennium, Self::Certabo];
}

impl ClockKind {
    pub const ALL: [Self; 2] = [Self::Dgt, Self::Line];
}

/// Boards that people may ask for, and that cannot tell one piece from another.
const OCCUPANCY_ONLY: [&str; 5] = ["centaur", "pegasus", "eone", "sentio", "tactum"];

impl FromStr for BoardKind {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        named(text, &Self::ALL, Device::Board).map_err(|unknown| {
            if OCCUPANCY_ONLY.contains(&text.to_ascii_lowercase().as_str()) {
                occupancy_only(text)
            } else {
                format!("{unknown}, and for many boards dgt-bus, livechess and all")
            }
        })
    }
}

impl FromStr for ClockKind {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        named(text, &Self::ALL, Device::Clock)
    }
}

fn named<K: Copy>(text: &str, all: &[K], device: fn(K) -> Device) -> Result<K, String> {
    let is_named = |kind: &K| device(*kind).kind().eq_ignore_ascii_case(text);
    all.iter().copied().find(is_named).ok_or_else(|| {
        let kinds: Vec<_> = all.iter().map(|&kind| device(kind).kind()).collect();
        format!(
            "`{}` is not a kind of {}; the kinds are {}",
            text.escape_debug(),
            device(all[0]).port(),
            kinds.join(", ")
        )
    })
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Port {
    #[default]
    Board,
    Clock,
}

/// What is on a port.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Device {
    Board(BoardKind),
    Clock(ClockKind),
    /// One board of a DGT chain.
    Chain,
    /// One board that LiveChess reads.
    LiveChess,
}

impl Device {
    /// The device that `kind` names on this port.
    pub fn parse(port: Port, kind: &str) -> Result<Self, String> {
        match port {
            Port::Board => [Self::Chain, Self::LiveChess]
                .into_iter()
                .find(|device| device.kind().eq_ignore_ascii_case(kind))
                .map_or_else(|| kind.parse().map(Self::Board), Ok),
            Port::Clock => kind.parse().map(Self::Clock),
        }
    }

    pub fn port(self) -> Port {
        match self {
            Self::Board(_) | Self::Chain | Self::LiveChess => Port::Board,
            Self::Clock(_) => Port::Clock,
        }
    }

    pub(super) fn protocol(self) -> &'static Protocol {
        match self {
            Self::Board(BoardKind::Dgt) => &dgt::BOARD,
            Self::Board(BoardKind::Chessnut) => &chessnut::BOARD,
            Self::Board(BoardKind::Millennium) => &millennium::BOARD,
            Self::Board(BoardKind::Certabo) => &certabo::BOARD,
            Self::Clock(ClockKind::Dgt) => &dgt::CLOCK,
            Self::Clock(ClockKind::Line) => &line::CLOCK,
            Self::Chain => &dgt_bus::CHAIN,
            Self::LiveChess => &livechess::FEED,
        }
    }

    /// The device's kind, as flags and traces spell it.
    pub fn kind(self) -> &'static str {
        self.protocol().kind
    }
}

impl fmt::Display for Device {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.protocol().name)
    }
}

impl fmt::Display for Port {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Board => "board",
            Self::Clock => "clock",
        })
    }
}
