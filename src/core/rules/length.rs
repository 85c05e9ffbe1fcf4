//! Lengths of time as a book writes them: `"2 min"` or `"30 s"`. For `#[serde(with)]`.

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serializer};

use crate::time::Millis;

pub const SECOND: Millis = 1_000;
pub const MINUTE: Millis = 60 * SECOND;
pub const HOUR: Millis = 60 * MINUTE;

/// Reads a whole number and its unit, up to a day.
pub fn parse(text: &str) -> Option<Millis> {
    let text = text.trim();
    let (number, unit) = text.split_at(text.find(|c: char| !c.is_ascii_digit())?);
    let unit = match unit.trim_start() {
        "s" | "sec" | "second" | "seconds" => SECOND,
        "min" | "minute" | "minutes" => MINUTE,
        _ => return None,
    };
    let length = Millis::from(number.parse::<u32>().ok()?) * unit;
    (length <= 24 * HOUR).then_some(length)
}

/// Writes a length in the form that [`parse`] reads.
pub fn short(length: Millis) -> String {
    if length > 0 && length % MINUTE == 0 {
        format!("{} min", length / MINUTE)
    } else {
        format!("{} s", length / SECOND)
    }
}

/// A length of time for a sentence, as in "1 minute 30 seconds".
pub fn in_words(length: Millis) -> String {
    let count = |n: Millis, unit: &str| format!("{n} {unit}{}", if n == 1 { "" } else { "s" });
    match (length / MINUTE, length % MINUTE / SECOND) {
        (0, seconds) => count(seconds, "second"),
        (minutes, 0) => count(minutes, "minute"),
        (minutes, seconds) => format!("{} {}", count(minutes, "minute"), count(seconds, "second")),
    }
}

pub fn serialize<S: Serializer>(length: &Millis, to: S) -> Result<S::Ok, S::Error> {
    to.serialize_str(&short(*length))
}

pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Millis, D::Error> {
    let text = String::deserialize(from)?;
    parse(&text).ok_or_else(|| {
        D::Error::custom(format!(
            "{text:?} is not a length of time; write it as \"2 min\" or \"30 s\""
        ))
    })
}

/// A length, or `"none"`: TOML has no null with which to undo an inherited value.
pub mod or_none {
    use super::*;

    pub fn serialize<S: Serializer>(length: &Option<Millis>, to: S) -> Result<S::Ok, S::Error> {
        to.serialize_str(&length.map_or_else(|| "none".to_owned(), short))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Millis>, D::Error> {
        let text = String::deserialize(from)?;
        if text == "none" {
            return Ok(None);
        }
        parse(&text).map(Some).ok_or_else(|| {
            D::Error::custom(format!(
                "{text:?} is not a length of time; write it as \"2 min\", \"30 s\" or \"none\""
            ))
        })
    }
}
