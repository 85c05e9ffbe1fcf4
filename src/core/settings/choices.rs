//! A book and a time control, in the form in which a TD sends them to boards.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_with::{DeserializeFromStr, SerializeDisplay};

use crate::rules::{Book, TimeControl, TimeControlError};

/// A built-in book by its name, or a club's by its file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct BookChoice {
    /// The book's name or, with `text`, its file's.
    pub name: String,
    /// What a club's file says. A board does not show one that its own config names.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(optional, type = "string"))]
    pub text: Option<Arc<str>>,
    /// Nobody has chosen it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    #[cfg_attr(feature = "typescript", ts(as = "Option<bool>", optional))]
    pub by_default: bool,
}

impl BookChoice {
    /// The limit on a name and a text together, since a board repeats them in each status.
    pub const MAX_BYTES: usize = 8 << 10;

    /// The choice of a book that is already at hand.
    pub fn of(book: &Book) -> Self {
        Self {
            name: book.name.clone(),
            text: None,
            by_default: false,
        }
    }

    /// The choice of a club's file, by its name and what it says.
    pub fn file(name: String, text: &str) -> Self {
        Self {
            name,
            text: Some(text.into()),
            by_default: false,
        }
    }

    /// The book, or what is wrong with the choice.
    pub fn book(&self) -> Result<Book, String> {
        if self.name.len() + self.text.as_deref().map_or(0, str::len) > Self::MAX_BYTES {
            let limit = Self::MAX_BYTES >> 10;
            return Err(format!(
                "the book is over {limit} KB; leave out its comments"
            ));
        }
        match &self.text {
            Some(text) => Book::parse(text, &self.name).map_err(|error| error.to_string()),
            None => Book::named(&self.name)
                .ok_or_else(|| format!("\"{:.40}\" is not a built-in book", self.name)),
        }
    }
}

/// A time control as text. Empty text is none: sudden death of unknown length.
#[derive(Clone, Debug, PartialEq, Eq, SerializeDisplay, DeserializeFromStr)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(type = "string"))]
pub struct TimeControlChoice(pub Option<TimeControl>);

impl fmt::Display for TimeControlChoice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.as_ref().map_or(Ok(()), |control| control.fmt(f))
    }
}

impl FromStr for TimeControlChoice {
    type Err = TimeControlError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let given = Some(text).filter(|text| !text.trim().is_empty());
        given.map(str::parse).transpose().map(Self)
    }
}
