//! What a file says of a player beyond name and rating. It is passed on, and decides nothing.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::text::tidy;

const MAX_LENGTH: usize = 60;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum PlayerTag {
    FideId,
    Title,
    Federation,
    Team,
    Sex,
    Birth,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct PlayerTags(BTreeMap<PlayerTag, String>);

impl PlayerTag {
    pub const ALL: [Self; 6] = [
        Self::FideId,
        Self::Title,
        Self::Federation,
        Self::Team,
        Self::Sex,
        Self::Birth,
    ];

    /// What follows `White` or `Black` in a PGN tag. Sex and birth stay out of a public file.
    pub fn in_pgn(self) -> Option<&'static str> {
        match self {
            Self::FideId => Some("FideId"),
            Self::Title => Some("Title"),
            Self::Federation => Some("Country"),
            Self::Team => Some("Team"),
            Self::Sex | Self::Birth => None,
        }
    }

    /// A value in today's usual spelling. `None` if it says nothing.
    fn read(self, text: &str) -> Option<String> {
        let text: String = tidy(text).chars().take(MAX_LENGTH).collect();
        let value = match (self, text.to_lowercase().as_str()) {
            (_, "" | "-" | "?" | "0") => return None,
            // A spreadsheet that takes an id for a number may add a fraction.
            (Self::FideId, id) => id.trim_end_matches(".0").parse::<u64>().ok()?.to_string(),
            (Self::Title, "g" | "f" | "c" | "wg" | "wf" | "wc") => text.to_uppercase() + "M",
            (Self::Title, "m") => "IM".to_owned(),
            (Self::Title, "wm") => "WIM".to_owned(),
            (Self::Title, _) => text.to_uppercase(),
            (Self::Sex, "f" | "w") => "w".to_owned(),
            (Self::Sex, "m") => "m".to_owned(),
            (Self::Sex, _) => return None,
            _ => text,
        };
        Some(value)
    }
}

impl PlayerTags {
    /// `text` gives what the file has for each tag.
    pub(super) fn read<T: AsRef<str>>(text: impl Fn(PlayerTag) -> T) -> Self {
        let value = |tag: PlayerTag| Some((tag, tag.read(text(tag).as_ref())?));
        Self(PlayerTag::ALL.into_iter().filter_map(value).collect())
    }

    pub fn get(&self, tag: PlayerTag) -> Option<&str> {
        self.0.get(&tag).map(String::as_str)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Takes the values that `newer` has, and keeps the rest.
    pub fn update(&mut self, newer: &Self) {
        self.0.extend(newer.0.clone());
    }
}
