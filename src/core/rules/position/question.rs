//! What is put to a search, and what comes back. Both are stored in traces.

use std::fmt;

use serde::{Deserialize, Serialize};
use shakmaty::fen::Epd;
use shakmaty::{CastlingMode, Chess, EnPassantMode, Position, PositionError, Setup};

use super::{helpmate, is_dead};
use crate::chess::Side;

/// An answer at once, or the question that a search must settle.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Inquiry {
    Settled(SearchAnswer),
    Ask(SearchQuestion),
}

/// A question about a position that takes too long for the referee to answer by itself.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct SearchQuestion {
    pub asks: SearchGoal,
    /// Who would win.
    pub side: Side,
    /// The position, without its move counters: the answer ignores the 50- and 75-move rules.
    pub fen: String,
}

/// What a [`SearchQuestion`] asks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SearchGoal {
    /// Can this side mate by any sequence of legal moves?
    AnyMate,
    /// Can this side mate against every defence?
    ForcedWin,
}

/// What a search has found. It never holds a move or an evaluation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SearchAnswer {
    pub finding: SearchFinding,
    pub source: SearchSource,
}

/// A search's yes or no, or that it ran out of means.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SearchFinding {
    Yes,
    No,
    Undecided,
}

/// What an answer rests on. It displays as a phrase to follow "by".
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SearchSource {
    Material,
    /// Mate, stalemate or pawns locked for good.
    Position,
    HelpmateSearch,
    Tables,
    ShortSearch,
    /// No legal game has this position, so it cannot be searched.
    IllegalPosition,
    /// The search crashed, hung or could not be started.
    Failure,
    /// The game left the board before the search had answered.
    Unfinished,
}

impl fmt::Display for SearchSource {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Material => "the material on the board",
            Self::Position => "the position on the board",
            Self::HelpmateSearch => "a search of the legal continuations",
            Self::Tables => "the endgame tables",
            Self::ShortSearch => "a short search for a forced mate",
            Self::IllegalPosition => "any search, since the position is illegal",
            Self::Failure => "the search, which failed to run",
            Self::Unfinished => "the search, which had not finished",
        })
    }
}

impl SearchAnswer {
    /// An answer of yes or no.
    pub fn decided(yes: bool, source: SearchSource) -> Self {
        let finding = if yes {
            SearchFinding::Yes
        } else {
            SearchFinding::No
        };
        Self { finding, source }
    }

    /// The answer when `source` could not settle the question.
    pub fn undecided(source: SearchSource) -> Self {
        let finding = SearchFinding::Undecided;
        Self { finding, source }
    }

    /// Yes or no, or `None` if the question is undecided.
    pub fn known(self) -> Option<bool> {
        (self.finding != SearchFinding::Undecided).then_some(self.finding == SearchFinding::Yes)
    }
}

impl Inquiry {
    /// Settles the question if that is quick and sure. The position need not be legal.
    pub fn new(asks: SearchGoal, setup: &Setup, side: Side) -> Self {
        let decided = |yes, source| Self::Settled(SearchAnswer::decided(yes, source));
        let color = side.color();
        if (setup.board.by_color(color) & !setup.board.kings()).is_empty() {
            return decided(false, SearchSource::Material);
        }
        let Some(position) = playable(setup) else {
            return Self::Settled(SearchAnswer::undecided(SearchSource::IllegalPosition));
        };
        // Mate first: a position that no game reaches can hold one with too little material.
        if position.is_checkmate() {
            decided(position.turn() != color, SearchSource::Position)
        } else if position.has_insufficient_material(color) {
            decided(false, SearchSource::Material)
        } else if position.is_stalemate() || is_dead(&position) {
            decided(false, SearchSource::Position)
        } else if asks == SearchGoal::AnyMate && helpmate::is_easy(&position, color) {
            decided(true, SearchSource::HelpmateSearch)
        } else {
            let fen = Epd::from_position(&position, EnPassantMode::Legal).to_string();
            Self::Ask(SearchQuestion { asks, side, fen })
        }
    }
}

impl SearchQuestion {
    /// The position asked about. `None` if `fen`, which may come from a trace, cannot be played from.
    pub fn position(&self) -> Option<Chess> {
        let fen: shakmaty::fen::Fen = self.fen.parse().ok()?;
        playable(fen.as_setup())
    }
}

/// The position, if play can go on from it. It need not be one that a game could reach, but move
/// generators have room for only sixteen men a side.
pub(super) fn playable(setup: &Setup) -> Option<Chess> {
    if setup.board.white().count() > 16 || setup.board.black().count() > 16 {
        return None;
    }
    (setup.clone().position(CastlingMode::Standard))
        .or_else(PositionError::ignore_invalid_castling_rights)
        .or_else(PositionError::ignore_invalid_ep_square)
        .or_else(PositionError::ignore_too_much_material)
        .or_else(PositionError::ignore_impossible_check)
        .ok()
}
