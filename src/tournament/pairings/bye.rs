//! The kinds of bye.

use serde::{Deserialize, Serialize};

use super::text::words;

/// What programs write for the odd player's bye.
#[rustfmt::skip]
const BYE: [&str; 9] = [
    "bye", "opponent", "spielfrei", "freilos", "exempt", "libre", "descansa", "riposo", "vrij",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum ByeKind {
    /// The odd player's full point, which a Swiss gives nobody twice.
    Allocated,
    FullPoint,
    HalfPoint,
    /// Also a round that was missed, or a round robin's free one.
    ZeroPoint,
}

impl ByeKind {
    /// What a file, or [`ByeKind::in_words`], says in place of an opponent.
    pub fn named(text: &str) -> Self {
        let (words, is_half) = (
            words(text),
            ["½", "1/2", "0.5"].iter().any(|it| text.contains(it)),
        );
        let has = |any: &[&str]| words.iter().any(|word| any.contains(&word.as_str()));
        if is_half || has(&["half", "h"]) {
            Self::HalfPoint
        } else if has(&["full", "f", "won"]) {
            Self::FullPoint
        } else if has(&BYE) && !has(&["zero", "z", "0"]) {
            Self::Allocated
        } else {
            Self::ZeroPoint
        }
    }

    /// What a table's column of results gives a player with no opponent.
    pub(super) fn paying(result: &str) -> Option<Self> {
        match result.trim().replace(',', ".").as_str() {
            "1" | "1.0" => Some(Self::FullPoint),
            "½" | "1/2" | "0.5" | ".5" => Some(Self::HalfPoint),
            "0" | "0.0" => Some(Self::ZeroPoint),
            _ => None,
        }
    }

    pub fn in_words(self) -> &'static str {
        match self {
            Self::Allocated => "bye",
            Self::FullPoint => "full-point bye",
            Self::HalfPoint => "half-point bye",
            Self::ZeroPoint => "no game",
        }
    }

    pub fn half_points(self) -> u8 {
        match self {
            Self::Allocated | Self::FullPoint => 2,
            Self::HalfPoint => 1,
            Self::ZeroPoint => 0,
        }
    }
}
