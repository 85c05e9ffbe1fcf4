//! What an organiser announces for an event, on top of a rule book.

use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use crate::chess::{SetUpRule, StartNumber, Variant};

/// An event's terms. A book, a board's settings, a section and a game can each give any of them,
/// and the last of those to do so holds. The aliases are a book's spelling of the keys.
#[skip_serializing_none]
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
#[serde(default, deny_unknown_fields)]
pub struct EventTerms {
    pub variant: Option<Variant>,
    /// The announced Chess960 position, which implies that variant.
    #[serde(alias = "start-position")]
    pub start_position: Option<StartNumber>,
}

impl EventTerms {
    /// These terms, and those of `base` where they are silent.
    pub fn or(self, base: Self) -> Self {
        Self {
            variant: self.stated_variant().or(base.stated_variant()),
            start_position: self.start_position.or(base.start_position),
        }
    }

    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    pub fn set_up(&self) -> SetUpRule {
        match (
            self.stated_variant().unwrap_or_default(),
            self.start_position,
        ) {
            (Variant::Standard, _) => SetUpRule::Standard,
            (Variant::Chess960, None) => SetUpRule::AnyChess960,
            (Variant::Chess960, Some(number)) => SetUpRule::Chess960(number),
        }
    }

    fn stated_variant(&self) -> Option<Variant> {
        self.variant
            .or(self.start_position.map(|_| Variant::Chess960))
    }
}
