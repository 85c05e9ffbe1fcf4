//! The physical state that is simulated: the pieces, the board under them, and the clock.

use shakmaty::{Board, Piece, Square};

use super::clock::SimulatedClock;

/// One physical piece. RFID tells it from its twins.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct TaggedPiece {
    pub piece: Piece,
    pub serial: u16,
}

pub struct Equipment {
    squares: [Option<TaggedPiece>; 64],
    /// The pieces that are off the board, the last one lifted last.
    off_board: Vec<TaggedPiece>,
    serials: u16,
    /// How many quarter turns the board has been given under the pieces.
    pub quarter_turns: u8,
    pub clock: SimulatedClock,
    pub battery_low: bool,
}

impl Equipment {
    pub fn new() -> Self {
        let mut equipment = Self {
            squares: [None; 64],
            off_board: Vec::new(),
            serials: 0,
            quarter_turns: 0,
            clock: SimulatedClock::new(),
            battery_low: false,
        };
        equipment.set_up(&Board::new());
        equipment
    }

    pub fn board(&self) -> Board {
        let squares = Square::ALL.into_iter().zip(self.squares);
        squares
            .filter_map(|(square, tagged)| Some((square, tagged?.piece)))
            .collect()
    }

    /// What the board senses, from its own a8, b8 and so on to its h1.
    pub fn sensed(&self) -> [Option<TaggedPiece>; 64] {
        std::array::from_fn(|index| {
            let turn = |(file, rank): (usize, usize), _| (rank, 7 - file);
            let (file, rank) = (0..self.quarter_turns).fold((index % 8, 7 - index / 8), turn);
            self.squares[rank * 8 + file]
        })
    }

    pub fn lift(&mut self, square: Square) -> Option<Piece> {
        let tagged = self.squares[usize::from(square)].take()?;
        self.off_board.push(tagged);
        Some(tagged.piece)
    }

    /// Puts down the last such piece that was lifted, or else a spare.
    pub fn place(&mut self, square: Square, piece: Piece) {
        let tagged = match self
            .off_board
            .iter()
            .rposition(|tagged| tagged.piece == piece)
        {
            Some(index) => self.off_board.remove(index),
            None => {
                self.serials = self.serials.wrapping_add(1);
                TaggedPiece {
                    piece,
                    serial: self.serials,
                }
            }
        };
        self.lift(square);
        self.squares[usize::from(square)] = Some(tagged);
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
