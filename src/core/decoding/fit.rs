//! How the sensed board differs from a position.

use shakmaty::{Bitboard, Square};

use crate::chess::{Position, differences};
use crate::sensing::SensorHistory;

/// The squares on which the sensors and a position disagree.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BoardFit {
    /// Squares that lack the position's piece.
    pub vacated: Bitboard,
    /// Squares that hold a piece which the position does not have there.
    pub strays: Bitboard,
}

impl BoardFit {
    pub fn of(position: &Position, sensors: &SensorHistory) -> Self {
        let (shown, sensed) = (position.shown(), sensors.board.sensed());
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

    /// Whether the board is right but for the pieces that could be in someone's hand.
    pub fn is_close(self, sensors: &SensorHistory) -> bool {
        self.strays.is_empty() && self.vacated.count() <= sensors.model().tracking.in_hand_squares
    }

    /// The vacated squares that a stray piece could have come from.
    pub fn origins(self, stray: Square, position: &Position, sensors: &SensorHistory) -> Bitboard {
        let piece = sensors.board.piece_at(stray);
        piece.map_or(Bitboard::EMPTY, |piece| {
            self.vacated & position.shown().by_piece(piece)
        })
    }
}
