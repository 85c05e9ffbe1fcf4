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
    Settled(Answer),
    Ask(Question),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Question {
    pub asks: Asks,
    /// Who would win.
    pub side: Side,
    /// Without the move counters: the 50- and 75-move rules are left out of the answer.
    pub fen: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Asks {
    /// Can this side mate by any sequence of legal moves?
    AnyMate,
    /// Can this side mate against every defence?
    ForcedWin,
}

/// It never holds a move or an evaluation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Answer {
    pub finding: Reply,
    pub source: Source,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reply {
    Yes,
    No,
    Undecided,
}

/// What an answer rests on. It displays as a phrase to follow "by".
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Source {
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

impl fmt::Display for Source {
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

impl Answer {
    pub fn decided(yes: bool, source: Source) -> Self {
        let finding = if yes { Reply::Yes } else { Reply::No };
        Self { finding, source }
    }

    pub fn undecided(source: Source) -> Self {
        let finding = Reply::Undecided;
        Self { finding, source }
    }

    /// `None` if it is undecided.
    pub fn known(self) -> Option<bool> {
        (self.finding != Reply::Undecided).then_some(self.finding == Reply::Yes)
    }
}

impl Inquiry {
    /// Settles the question if that is quick and sure. The position need not be legal.
    pub fn new(asks: Asks, setup: &Setup, side: Side) -> Self {
        let decided = |yes, source| Self::Settled(Answer::decided(yes, source));
        let color = side.color();
        if (setup.board.by_color(color) & !setup.board.kings()).is_empty() {
            return decided(false, Source::Material);
        }
        let Some(position) = playable(setup) else {
            return Self::Settled(Answer::undecided(Source::IllegalPosition));
        };
        // Mate first: a position that no game reaches can hold one with too little material.
        if position.is_checkmate() {
            decided(position.turn() != color, Source::Position)
        } else if position.has_insufficient_material(color) {
            decided(false, Source::Material)
        } else if position.is_stalemate() || is_dead(&position) {
            decided(false, Source::Position)
        } else if asks == Asks::AnyMate && helpmate::is_easy(&position, color) {
            decided(true, Source::HelpmateSearch)
        } else {
            let fen = Epd::from_position(&position, EnPassantMode::Legal).to_string();
            Self::Ask(Question { asks, side, fen })
        }
    }
}

impl Question {
    /// `None` if the text, which may come from a trace, is no position that can be played from.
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
