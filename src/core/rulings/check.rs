//! Whether the position on the board is mate, for players who cannot agree.

use serde::{Deserialize, Serialize};

use super::context::GameContext;
use crate::chess::{BySide, Position, Side};

/// How the kings stand on the board as it is, whether or not the record has come so far.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct KingsInCheck {
    pub in_check: BySide<bool>,
    /// The side that is in check or, if neither is, the one on move has no legal move.
    pub has_no_move: bool,
}

impl KingsInCheck {
    /// `None` if the board cannot show it: it is away, lacks a king, or may have an unseen piece.
    pub(crate) fn of(game: GameContext) -> Option<Self> {
        let (board, line) = (&game.sensors.board, game.line_on_board());
        let sensed = board.sensed();
        let has_kings = Side::BOTH.map(|side| sensed.king_of(side.color()).is_some());
        let may_be_more = game.sensors.has_unknown_piece || line.may_have_unseen_piece();
        if !board.is_present() || has_kings != [true; 2] || may_be_more {
            return None;
        }
        // Only the record knows whose move it is, and whether a pawn can be taken en passant.
        let known = Some(line.position()).filter(|it| it.shown() == sensed);
        let with_turn = |side| match known {
            Some(position) => position.clone().with_turn(side),
            None => Position::as_it_stands(sensed.clone(), side, line.position().variant(), false),
        };
        let positions = BySide::from_fn(with_turn);
        let in_check = BySide::from_fn(|side| positions[side].is_check());
        let checked = Side::BOTH.into_iter().find(|&side| in_check[side]);
        let to_move = checked.or(known.map(Position::turn));
        Some(Self {
            in_check,
            has_no_move: to_move.is_some_and(|side| !positions[side].has_legal_move()),
        })
    }
}
