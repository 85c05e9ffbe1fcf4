//! How the sensed board differs from a position.

use shakmaty::{Bitboard, Square};

use crate::chess::{Position, differences};
use crate::sensing::SensorHistory;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fit {
    /// Squares that lack the position's piece.
    pub vacated: Bitboard,
    /// Squares that hold a piece which the position does not have there.
    pub strays: Bitboard,
}

impl Fit {
    pub fn of(position: &Position, senses: &SensorHistory) -> Self {
        let (shown, sensed) = (position.shown(), senses.board.sensed());
        let wrong = differences(shown, sensed);
        Self {
            vacated: wrong & shown.occupied(),
            strays: wrong & sensed.occupied(),
        }
    }

    pub fn excusing(self, squares: Bitboard) -> Self {
        Self {
            vacated: self.vacated & !squares,
            strays: self.strays & !squares,
        }
    }

    pub fn wrong(self) -> Bitboard {
        self.vacated | self.strays
    }

    pub fn is_exact(self) -> bool {
        self.wrong().is_empty()
    }

    /// Right but for a piece or two in someone's hand.
    pub fn is_close(self) -> bool {
        self.strays.is_empty() && self.vacated.count() <= 2
    }

    /// The vacated squares that a stray piece could have come from.
    pub fn origins(self, stray: Square, position: &Position, senses: &SensorHistory) -> Bitboard {
        let piece = senses.board.sensed().piece_at(stray);
        piece.map_or(Bitboard::EMPTY, |piece| {
            self.vacated & position.shown().by_piece(piece)
        })
    }
}
