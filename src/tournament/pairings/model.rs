//! What a file says about pairings and players, whatever its format.

use boardwatch_core::chess::BySide;
use boardwatch_core::rules::EventTerms;
use serde::{Deserialize, Serialize};

use super::{Location, Name, PlayerTags, Score};
use crate::games::BoardNumber;

pub type RoundNumber = std::num::NonZeroU16;

/// All that one file says about pairings, which may be several rounds.
#[derive(Debug, Default)]
pub struct Pairings {
    pub event: Option<String>,
    pub rows: Vec<PairingRow>,
    pub notes: Vec<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct PairingRow {
    pub location: Location,
    pub round: Option<RoundNumber>,
    pub section: Option<String>,
    pub board: Option<BoardNumber>,
    pub fixture: GameOrBye,
    /// The variant and the starting position, where the file gives them.
    pub terms: EventTerms,
}

#[derive(Clone, Debug, PartialEq)]
pub enum GameOrBye {
    Game {
        players: BySide<ListedPlayer>,
        score: Option<Score>,
    },
    /// A player with no game. `why` is in the file's words where it has any.
    Bye { player: ListedPlayer, why: String },
}

/// A player, as a file lists them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ListedPlayer {
    pub name: Name,
    pub rating: Option<u32>,
    #[serde(default, skip_serializing_if = "PlayerTags::is_empty")]
    #[cfg_attr(test, ts(as = "Option<PlayerTags>", optional))]
    pub tags: PlayerTags,
    /// The start number in a TRF.
    #[serde(skip)]
    pub start: Option<u32>,
}

impl ListedPlayer {
    pub fn named(name: Name) -> Self {
        Self {
            name,
            rating: None,
            tags: PlayerTags::default(),
            start: None,
        }
    }
}

#[derive(Debug, Default)]
pub struct RosterFile {
    pub players: Vec<RosterRow>,
    pub notes: Vec<String>,
}

/// One player of a roster. A field is `None` where the file does not say.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct RosterRow {
    #[serde(flatten)]
    pub player: ListedPlayer,
    pub games: Option<u32>,
    pub beginner: Option<bool>,
}

impl GameOrBye {
    pub fn players(&self) -> Vec<&ListedPlayer> {
        match self {
            Self::Game { players, .. } => vec![&players.white, &players.black],
            Self::Bye { player, .. } => vec![player],
        }
    }
}

impl From<ListedPlayer> for RosterRow {
    fn from(player: ListedPlayer) -> Self {
        Self {
            player,
            games: None,
            beginner: None,
        }
    }
}

impl GameOrBye {
    /// What a bye is taken to be worth, since its words may not say.
    pub fn bye_in_words(&self) -> Option<String> {
        let Self::Bye { player, why } = self else {
            return None;
        };
        let worth = match super::ByeKind::named(why).half_points() {
            2 => "1 point",
            1 => "half a point",
            _ => "no point",
        };
        Some(format!(
            "{} has no opponent (\"{why}\"), which is taken to be worth {worth}.",
            player.name
        ))
    }
}
