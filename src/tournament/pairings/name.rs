//! A player's name, and when two names are one player's.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::text::{quoted, tidy, words};

/// The longest name in characters, which is also the referee's limit.
const MAX_LENGTH: usize = 100;
/// Allows a slip in every third letter.
const LEAST_LIKENESS: f64 = 0.65;

/// A player's name: one line of text, never empty.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(try_from = "String")]
pub struct Name(String);

/// A name for comparing: the same for "Doe, Jane" and "jane DOE", with or without accents.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NameKey(String);

impl Name {
    pub fn new(text: &str) -> Result<Self, String> {
        let name = tidy(text);
        match name.chars().count() {
            0 => Err("a name is missing".to_owned()),
            1..=MAX_LENGTH => Ok(Self(name)),
            _ => Err(format!(
                "the name {} has over {MAX_LENGTH} characters",
                quoted(&name)
            )),
        }
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn key(&self) -> NameKey {
        let (last, first) = self.0.split_once(',').unwrap_or((&self.0, ""));
        let key = [words(first), words(last)].concat().join(" ");
        NameKey(if key.is_empty() { self.0.clone() } else { key })
    }
}

impl NameKey {
    /// From 0 for nothing in common to 1 for the same.
    pub fn likeness(&self, other: &Self) -> f64 {
        strsim::normalized_damerau_levenshtein(&self.0, &other.0)
    }

    /// Whether one could be the other misspelt, reordered, or with another form of the given name.
    pub fn resembles(&self, other: &Self) -> bool {
        let is_shared = |word: &str| word.len() > 2 && other.0.split(' ').any(|it| it == word);
        self.0.split(' ').any(is_shared) || self.likeness(other) >= LEAST_LIKENESS
    }
}

impl TryFrom<String> for Name {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        Self::new(&text)
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}
