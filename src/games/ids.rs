//! The names of boards, games and events, which mean the same at a board and at the hub.

use std::fmt;
use std::num::{NonZeroU16, ParseIntError, TryFromIntError};
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::machine;

/// The number on the table's card.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct BoardNumber(NonZeroU16);

impl BoardNumber {
    pub const MIN: Self = Self(NonZeroU16::MIN);
    pub const MAX: Self = Self(NonZeroU16::MAX);

    pub fn new(number: u16) -> Option<Self> {
        NonZeroU16::new(number).map(Self)
    }

    pub fn get(self) -> u16 {
        self.0.get()
    }
}

impl From<NonZeroU16> for BoardNumber {
    fn from(number: NonZeroU16) -> Self {
        Self(number)
    }
}

impl TryFrom<u16> for BoardNumber {
    type Error = TryFromIntError;

    fn try_from(number: u16) -> Result<Self, Self::Error> {
        number.try_into().map(Self)
    }
}

impl FromStr for BoardNumber {
    type Err = ParseIntError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        text.parse().map(Self)
    }
}

impl fmt::Display for BoardNumber {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// Sixteen hex digits that no other board, and no other day, will come up with.
pub fn random_id() -> String {
    format!("{:016x}", machine::random())
}

/// Declares an id that is made by [`random_id`].
macro_rules! random_id_type {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(serde::Serialize, serde::Deserialize)]
        #[cfg_attr(test, derive(ts_rs::TS))]
        pub struct $name(String);

        impl $name {
            pub fn random() -> Self {
                Self($crate::games::random_id())
            }

            pub fn as_str(&self) -> &str {
                &self.0
            }

            /// Whether an id from outside is safe in a topic, a path and a line of the feed.
            pub fn is_well_formed(&self) -> bool {
                (1..=64).contains(&self.0.len()) && self.0.bytes().all(|it| it.is_ascii_alphanumeric())
            }
        }

        impl From<&str> for $name {
            fn from(id: &str) -> Self {
                Self(id.to_owned())
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.write_str(&self.0)
            }
        }
    };
}
pub(crate) use random_id_type;

random_id_type! {
    /// A board's name for one of its games. Cards that were copied from one can share it, so a game
    /// is known by its [`GameKey`].
    GameId
}

random_id_type! {
    /// Names an unbroken run of one board's events. It is renewed whenever some may have been lost.
    JournalId
}

impl JournalId {
    const HUB_PREFIX: &str = "hub";

    /// One for the events that the hub itself adds about a board.
    pub fn random_for_hub() -> Self {
        Self(Self::HUB_PREFIX.to_owned() + &random_id())
    }

    pub fn is_hubs(&self) -> bool {
        self.0.starts_with(Self::HUB_PREFIX)
    }
}

/// Names one game, in any store.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct GameKey {
    pub board: BoardNumber,
    pub game_id: GameId,
}

/// Names one of a board's events, in any store.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct EventId {
    pub journal: JournalId,
    pub seq: i64,
}

/// An event's place in one store. It rises, and may skip.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Offset(pub i64);

impl Offset {
    /// Before the first event.
    pub const START: Self = Self(0);
    /// After every event.
    pub const END: Self = Self(i64::MAX);

    pub fn plus(self, events: i64) -> Self {
        Self(self.0.saturating_add(events))
    }
}
