//! One line of a trace.

use std::fmt;

use boardwatch_core::chess::Side;
use boardwatch_core::time::{Millis, Moment};
use serde::{Deserialize, Serialize};
use serde_with::rust::double_option;

use super::TraceEntry;
use super::wire::{self, Stamped};
use crate::devices::{ClockLine, Port};

/// Ten times what the checkpoint of the longest game has. Each can take 500 bytes while it is read.
const MOST_VALUES: usize = 200_000;

/// It prints as JSON, with no newline.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "Stamped", into = "Stamped")]
pub struct TraceLine {
    pub ms: Moment,
    pub entry: TraceEntry,
}

impl From<TraceLine> for Stamped {
    fn from(line: TraceLine) -> Self {
        Self::new(line.ms, line.entry)
    }
}

impl TryFrom<Stamped> for TraceLine {
    type Error = String;

    fn try_from(stamped: Stamped) -> Result<Self, String> {
        stamped.read().map(|(ms, entry)| Self { ms, entry })
    }
}

impl TraceLine {
    pub fn new(ms: Moment, entry: impl Into<TraceEntry>) -> Self {
        Self {
            ms,
            entry: entry.into(),
        }
    }

    /// Reads one line, or gives the reason why it is not one.
    pub fn parse(text: &str) -> Result<Self, String> {
        match serde_json::from_str(text).ok().and_then(Sensed::into_line) {
            Some(line) => Ok(line),
            None if !text.trim_start().starts_with('{') => Err(not_an_object(text)),
            None if has_too_many_values(text) => Err(format!("over {MOST_VALUES} values")),
            None => serde_json::from_str(text).map_err(|error| cause(&error)),
        }
    }
}

impl fmt::Display for TraceLine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&serde_json::to_string(self).map_err(|_| fmt::Error)?)
    }
}

/// Near enough: it also counts the marks that are within text.
fn has_too_many_values(text: &str) -> bool {
    text.matches(['[', '{', ',']).nth(MOST_VALUES).is_some()
}

fn not_an_object(text: &str) -> String {
    let start: String = text.chars().take(20).collect();
    format!("a trace has one JSON object a line, but this begins {start:?}")
}

/// serde_json's message, without its own idea of the line.
fn cause(error: &serde_json::Error) -> String {
    let message = error.to_string();
    let place = format!(" at line {} column {}", error.line(), error.column());
    let message = message.strip_suffix(&place).unwrap_or(&message);
    if error.is_eof() {
        "the line is cut short".into()
    } else if error.is_syntax() {
        format!("not JSON: {message}, at column {}", error.column())
    } else {
        // It quotes the value, which may be huge.
        let message = message.replacen("unknown variant", "unknown value", 1);
        message.chars().take(500).collect()
    }
}

/// The fields of the four kinds of line that make up nearly all of a trace. Reading them flat
/// spares the buffering that a tagged enum needs. Anything else, errors included, is left to that.
#[derive(Deserialize)]
struct Sensed<'a> {
    ms: Moment,
    #[serde(rename = "type")]
    kind: &'a str,
    board: Option<&'a str>,
    square: Option<&'a str>,
    #[serde(default, with = "double_option")]
    piece: Option<Option<char>>,
    white_ms: Option<Millis>,
    black_ms: Option<Millis>,
    #[serde(default, with = "double_option")]
    running: Option<Option<Side>>,
    #[serde(default)]
    flags: Vec<Side>,
    device: Option<&'a str>,
    #[serde(default)]
    port: Port,
    hex: Option<&'a str>,
}

impl Sensed<'_> {
    fn into_line(self) -> Option<TraceLine> {
        let entry = match self.kind {
            "position" => wire::position(self.board?),
            "square" => wire::square(self.square?, self.piece?),
            "clock" => Ok(wire::clock(ClockLine {
                white_ms: self.white_ms?,
                black_ms: self.black_ms?,
                running: self.running?,
                flags: self.flags,
            })),
            "bytes" => wire::bytes(self.port, self.device?, self.hex?),
            _ => return None,
        };
        Some(TraceLine::new(self.ms, entry.ok()?))
    }
}
