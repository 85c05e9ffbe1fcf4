//! What drivers report.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{BoardKind, ClockKind};

/// One thing that happened on a port. Each has a line in a trace.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum DeviceSignal {
    /// Comes first. If the clock has a port of its own, any clock on the board's is ignored.
    Wiring { clock_port: bool },
    /// The device has said something that its protocol allows.
    Connected(Device),
    /// What one read returned.
    Bytes(Device, Vec<u8>),
    /// A device that had connected is unplugged or silent.
    Lost(Port),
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
}

impl Device {
    /// The device that `kind` names on this port.
    pub fn parse(port: Port, kind: &str) -> Result<Self, String> {
        match port {
            Port::Board => kind.parse().map(Self::Board),
            Port::Clock => kind.parse().map(Self::Clock),
        }
    }

    pub fn port(self) -> Port {
        match self {
            Self::Board(_) => Port::Board,
            Self::Clock(_) => Port::Clock,
        }
    }

    /// Its kind, as flags and traces spell it.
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
