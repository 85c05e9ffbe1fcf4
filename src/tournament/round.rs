//! A round and its pairings, as they are stored.

use std::collections::BTreeSet;

use boardwatch_core::chess::{BySide, Outcome, Side};
use serde::{Deserialize, Serialize};

use super::Time;
use crate::games::{BoardNumber, GameId};
use crate::tournament::pairings::{Listed, Name, RoundNumber, Score};

pub type PairingId = u32;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Round {
    pub number: RoundNumber,
    pub(super) stage: Stage,
    /// In order of board. No two have one board.
    pub(super) pairings: Vec<Pairing>,
    pub(super) byes: Vec<Bye>,
    /// Boards that were out of touch when it started, whose older games may yet come in.
    pub(super) unheard: BTreeSet<BoardNumber>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "is", rename_all = "snake_case")]
pub enum Stage {
    Planned,
    Open { started: Time },
    Closed { started: Time, closed: Time },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Bye {
    pub section: String,
    pub name: Name,
    pub why: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pairing {
    pub id: PairingId,
    pub section: String,
    pub board: BoardNumber,
    /// By the colours that they were paired with.
    pub players: BySide<Competitor>,
    pub handicap_declined: bool,
    /// One, or two in a double round.
    pub legs: Vec<Leg>,
    pub warnings: Vec<String>,
}

/// A player as they stood when their pairing began, which later changes to the roster leave alone.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Competitor {
    pub name: Name,
    /// In the file of pairings.
    pub listed_rating: Option<u32>,
    pub rating: Option<u32>,
    pub games: Option<u32>,
    pub beginner: bool,
}

/// One game of a pairing. Its scores are by the colours on the board.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Leg {
    /// The player who was paired with Black has White.
    pub reversed: bool,
    /// More than one if it went on at another board.
    pub parts: Vec<Part>,
    /// What the file of pairings gave.
    pub listed: Option<Score>,
    pub confirmed: Option<Confirmed>,
    /// It has been added to both players' club games.
    pub counted: bool,
}

/// What one board saw of a game.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Part {
    pub game_id: GameId,
    /// The plies up to this one were on the board before the game came to it.
    pub after_ply: u32,
    /// Where the game left the board.
    pub left: Option<Departure>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Departure {
    pub ply: u32,
    pub fen: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Confirmed {
    pub score: Score,
    pub td: String,
    /// What the board had, if it had to be told otherwise.
    pub replaced: Option<Outcome>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LegId {
    pub pairing: PairingId,
    /// 1, or 2 for the return game.
    pub game: usize,
}

impl Round {
    pub(super) fn new(number: RoundNumber) -> Self {
        Self {
            number,
            stage: Stage::Planned,
            pairings: Vec::new(),
            byes: Vec::new(),
            unheard: BTreeSet::new(),
        }
    }

    pub(super) fn is_open(&self) -> bool {
        matches!(self.stage, Stage::Open { .. })
    }

    pub fn is_closed(&self) -> bool {
        matches!(self.stage, Stage::Closed { .. })
    }

    pub(super) fn started(&self) -> Option<Time> {
        match self.stage {
            Stage::Planned => None,
            Stage::Open { started } | Stage::Closed { started, .. } => Some(started),
        }
    }

    pub(super) fn is_double(&self) -> bool {
        self.pairings.iter().any(|pairing| pairing.legs.len() > 1)
    }

    pub(super) fn at(&self, board: BoardNumber) -> Option<&Pairing> {
        self.pairings.iter().find(|pairing| pairing.board == board)
    }

    pub(super) fn legs(&self) -> impl Iterator<Item = &Leg> {
        self.pairings.iter().flat_map(|pairing| &pairing.legs)
    }
}

impl Pairing {
    pub fn legs(&self) -> impl Iterator<Item = (LegId, &Leg)> {
        let pairing = self.id;
        (1..)
            .map(move |game| LegId { pairing, game })
            .zip(&self.legs)
    }

    /// The games that are still to be played, in order.
    pub fn awaited(&self) -> impl Iterator<Item = (LegId, &Leg)> {
        self.legs().filter(|(_, leg)| leg.is_awaited())
    }

    /// Who has this colour in that game.
    pub fn player(&self, leg: &Leg, side: Side) -> &Competitor {
        &self.players[if leg.reversed { !side } else { side }]
    }

    pub fn has_begun(&self) -> bool {
        self.legs.iter().any(Leg::has_begun)
    }
}

impl Leg {
    pub fn has_begun(&self) -> bool {
        !self.parts.is_empty() || self.confirmed.is_some()
    }

    pub fn is_awaited(&self) -> bool {
        !self.has_begun() && self.listed.is_none()
    }

    /// The game that decides it, unless it has left its board and not reached another.
    pub fn game_id(&self) -> Option<&GameId> {
        let part = self.parts.last().filter(|part| part.left.is_none());
        part.map(|part| &part.game_id)
    }

    /// Where it stands, while it is on its way to another board.
    pub fn departure(&self) -> Option<&Departure> {
        let left = self.parts.last()?.left.as_ref();
        left.filter(|_| self.confirmed.is_none())
    }

    pub fn confirmed_score(&self) -> Option<Score> {
        self.confirmed.as_ref().map(|confirmed| confirmed.score)
    }

    pub fn return_game(&self) -> Self {
        Self {
            reversed: !self.reversed,
            ..Self::default()
        }
    }
}

impl Part {
    pub fn whole(game_id: &GameId) -> Self {
        Self {
            game_id: game_id.to_owned(),
            after_ply: 0,
            left: None,
        }
    }
}

impl From<&Listed> for Competitor {
    fn from(listed: &Listed) -> Self {
        Self {
            name: listed.name.clone(),
            listed_rating: listed.rating,
            rating: listed.rating,
            games: None,
            beginner: false,
        }
    }
}
