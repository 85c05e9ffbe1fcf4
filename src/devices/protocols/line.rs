//! A clock behind a microcontroller, which sends one reading a line, as JSON.

use std::time::Duration;

use boardwatch_core::ClockReading;
use boardwatch_core::chess::{BySide, Side};
use boardwatch_core::time::Millis;
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize};

use super::{Decoder, DeviceMessage, Protocol};

pub const CLOCK: Protocol = Protocol {
    kind: "line",
    name: "line clock",
    baud: Some(9600),
    usb_ids: &[],
    settle: Duration::ZERO,
    commands: Vec::new,
    probe: None,
    silence: Duration::from_secs(4),
    streams: false,
    limits: super::without_clock(0),
    decoder: || Box::<LineDecoder>::default(),
};

/// The longest line that is read. A longer one would take over a second to send.
const MAX_MESSAGE_BYTES: usize = 1024;

/// A clock reading as a bridge and a trace write it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ClockLine {
    #[serde(deserialize_with = "rounded_ms")]
    pub white_ms: Millis,
    #[serde(deserialize_with = "rounded_ms")]
    pub black_ms: Millis,
    /// Whose time runs. It may be null but not absent, so that a misspelt key does not stop the
    /// clock.
    #[serde(deserialize_with = "Option::deserialize")]
    pub running: Option<Side>,
    #[serde(default)]
    pub flags: Vec<Side>,
}

/// Reads milliseconds, and rounds the fractions that scripts write when they multiply by 1000.
pub fn rounded_ms<'de, D: Deserializer<'de>>(from: D) -> Result<Millis, D::Error> {
    let ms = serde_json::Number::deserialize(from)?;
    let rounded = || Some(ms.as_f64().filter(|ms| ms.abs() < 9e18)?.round() as Millis);
    let out_of_range = || D::Error::custom(format!("{ms} ms is out of range"));
    ms.as_i64().or_else(rounded).ok_or_else(out_of_range)
}

impl From<ClockLine> for ClockReading {
    fn from(line: ClockLine) -> Self {
        Self {
            left: BySide {
                white: line.white_ms,
                black: line.black_ms,
            },
            running: line.running,
            flags: BySide::from_fn(|side| line.flags.contains(&side)),
        }
    }
}

impl From<ClockReading> for ClockLine {
    fn from(reading: ClockReading) -> Self {
        let flagged = Side::BOTH.into_iter().filter(|&side| reading.flags[side]);
        Self {
            white_ms: reading.left.white,
            black_ms: reading.left.black,
            running: reading.running,
            flags: flagged.collect(),
        }
    }
}

#[derive(Default)]
struct LineDecoder {
    line: Vec<u8>,
}

impl Decoder for LineDecoder {
    fn decode(&mut self, bytes: &[u8], messages: &mut Vec<DeviceMessage>) {
        for &byte in bytes {
            if matches!(byte, b'\n' | b'\r') {
                messages.extend(reading(&self.line));
                self.line.clear();
            } else if self.line.len() < MAX_MESSAGE_BYTES {
                self.line.push(byte);
            }
        }
    }
}

/// Finds the reading in a line. A microcontroller that restarts leaves half a line, or rubbish,
/// before it.
fn reading(line: &[u8]) -> Option<DeviceMessage> {
    (0..line.len())
        .filter(|&start| line[start] == b'{')
        .find_map(|start| serde_json::from_slice::<ClockLine>(&line[start..]).ok())
        .map(|line| DeviceMessage::Clock(line.into()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::devices::protocols::decode_all;

    #[test]
    fn a_reading_is_found_after_rubbish_and_half_a_line() {
        let reads: [&[u8]; 5] = [
            &[b'x'; 5000],
            b"\nready\r\n{\"white_ms\":1,\"black_ms\":2}\n",
            b"{\"white_\xff",
            br#"{"white_ms":0,"black_ms":6999.7,"running":null,"#,
            b"\"flags\":[\"white\"],\"volts\":3}\r\n",
        ];
        let [DeviceMessage::Clock(reading)] = decode_all(&CLOCK, &reads)[..] else {
            panic!("expected one reading");
        };
        assert_eq!((reading.left.black, reading.running), (7000, None));
        assert_eq!((reading.flags.white, reading.flags.black), (true, false));
    }
}
