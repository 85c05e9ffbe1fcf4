//! What is on the table: the pieces, the board under them, and the clock.

use shakmaty::{Board, Piece, Square};

use super::clock::Clock;

/// One physical piece. RFID tells it from its twins.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Man {
    pub piece: Piece,
    pub serial: u16,
}

pub struct Table {
    squares: [Option<Man>; 64],
    /// The pieces that are off the board, the last one lifted last.
    beside: Vec<Man>,
    serials: u16,
    pub turned: bool,
    pub clock: Clock,
    pub battery_low: bool,
}

impl Table {
    pub fn new() -> Self {
        let mut table = Self {
            squares: [None; 64],
            beside: Vec::new(),
            serials: 0,
            turned: false,
            clock: Clock::new(),
            battery_low: false,
        };
        table.set_up(&Board::new());
        table
    }

    pub fn board(&self) -> Board {
        let squares = Square::ALL.into_iter().zip(self.squares);
        squares
            .filter_map(|(square, man)| Some((square, man?.piece)))
            .collect()
    }

    /// What the board senses, from its own a8, b8 and so on to its h1.
    pub fn sensed(&self) -> [Option<Man>; 64] {
        std::array::from_fn(|index| {
            let index = if self.turned { 63 - index } else { index };
            self.squares[(7 - index / 8) * 8 + index % 8]
        })
    }

    pub fn lift(&mut self, square: Square) -> Option<Piece> {
        let man = self.squares[usize::from(square)].take()?;
        self.beside.push(man);
        Some(man.piece)
    }

    /// Uses the last such piece that was lifted, or else a spare.
    pub fn place(&mut self, square: Square, piece: Piece) {
        let man = match self.beside.iter().rposition(|man| man.piece == piece) {
            Some(index) => self.beside.remove(index),
            None => {
                self.serials = self.serials.wrapping_add(1);
                Man {
                    piece,
                    serial: self.serials,
                }
            }
        };
        self.lift(square);
        self.squares[usize::from(square)] = Some(man);
    }

    pub fn set_up(&mut self, board: &Board) {
        for square in Square::ALL {
            self.lift(square);
        }
        for (square, piece) in board {
            self.place(square, piece);
        }
    }
}
