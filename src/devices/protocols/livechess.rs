//! What DGT LiveChess has said of one board. `devices::livechess` holds the conversation.

use boardwatch_core::SourceLimits;
use boardwatch_core::time::Millis;
use serde::{Deserialize, Serialize};

use super::{ClockFace, ClockHalf, Decoder, DeviceMessage, Dial, Protocol, dgt};

pub const FEED: Protocol = Protocol {
    kind: "livechess",
    name: "LiveChess feed",
    baud: None,
    usb_ids: &[],
    commands: Vec::new,
    probe: None,
    limits: SourceLimits {
        poll_ms: 1_000,
        flags: false,
        ..dgt::BOARD.limits
    },
    decoder: || Box::new(ReportDecoder),
    ..dgt::BOARD
};

/// A board's state, in LiveChess's own fields. Each read is one of these, whole, as JSON.
#[derive(Serialize, Deserialize)]
pub struct BoardReport {
    /// The first field of a FEN.
    pub board: Option<String>,
    pub clock: Option<HeldClock>,
    /// The time of day on LiveChess's computer.
    pub time: Millis,
}

/// What the clock showed at `time`. LiveChess holds these values from one press to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct HeldClock {
    /// Whole seconds.
    pub white: u32,
    pub black: u32,
    /// Whether it is White's time that runs, or `None` if neither's does.
    pub run: Option<bool>,
    pub time: Millis,
}

impl HeldClock {
    /// The display at `now`. The colours are only LiveChess's guess, so they are taken for halves.
    fn face(self, now: Millis) -> ClockFace {
        let dial = |seconds: u32, is_running: bool| {
            let spent = now.saturating_sub(self.time).max(0) / 1_000 * Millis::from(is_running);
            // A delay may have held the clock, so a countdown is never what makes a flag fall.
            let least = seconds.min(1).into();
            Dial {
                time: (Millis::from(seconds) - spent).max(least) * 1_000,
                flag: seconds == 0,
                period_flag: false,
            }
        };
        let half = |is_white| match is_white {
            true => ClockHalf::Left,
            false => ClockHalf::Right,
        };
        ClockFace {
            left: dial(self.white, self.run == Some(true)),
            right: dial(self.black, self.run == Some(false)),
            running: self.run.map(half),
            battery_low: false,
        }
    }
}

struct ReportDecoder;

impl Decoder for ReportDecoder {
    fn decode(&mut self, bytes: &[u8], messages: &mut Vec<DeviceMessage>) {
        let Ok(report) = serde_json::from_slice::<BoardReport>(bytes) else {
            return;
        };
        let board = report.board.and_then(|board| board.parse().ok());
        messages.extend(board.map(DeviceMessage::Snapshot));
        messages.extend(match report.clock {
            None => Some(DeviceMessage::NoClock),
            // It has not been set yet.
            Some(clock) if clock.white == 0 && clock.black == 0 => None,
            Some(clock) => Some(DeviceMessage::Face(clock.face(report.time))),
        });
    }
}
