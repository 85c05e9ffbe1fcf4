//! Small questions about sensed boards.

use shakmaty::{Bitboard, Board, Color, Piece, Role, Square};

/// The two ranks on which White sets up, and Black's two.
pub const NEAR: Bitboard = Bitboard(0xffff);
pub const FAR: Bitboard = NEAR.flip_vertical();

/// How many pieces stand on their own side's two ranks.
pub fn at_home(board: &Board) -> usize {
    (board.white() & NEAR).count() + (board.black() & FAR).count()
}

/// Whether a board is ready for a game, though pieces may be swapped or a few missing.
pub fn is_set_up(board: &Board) -> bool {
    at_home(board) >= 28 && board.occupied().is_subset(NEAR | FAR)
}

/// Whether White's king and rook stand as castling leaves them and as no game starts, with both
/// rooks on one side. In Chess960 that can be the first move, which leaves the board looking set up.
pub fn has_castled(board: &Board) -> bool {
    let rooks = board.white() & board.rooks();
    match board.king_of(Color::White) {
        Some(Square::G1) => rooks.more_than_one() && rooks.last() == Some(Square::F1),
        Some(Square::C1) => rooks.more_than_one() && rooks.first() == Some(Square::D1),
        _ => false,
    }
}

pub fn set_square(board: &mut Board, square: Square, piece: Option<Piece>) {
    match piece {
        Some(piece) => board.set_piece_at(square, piece),
        None => board.discard_piece_at(square),
    }
}

/// The squares on which two boards differ.
pub fn differences(a: &Board, b: &Board) -> Bitboard {
    let by_role = Role::ALL.map(|role| a.by_role(role) ^ b.by_role(role));
    let by_colour = a.white() ^ b.white();
    by_role.into_iter().fold(by_colour, |all, some| all | some)
}

pub fn only_change(before: &Board, after: &Board) -> Option<(Square, Option<Piece>)> {
    let square = differences(before, after).single_square()?;
    Some((square, after.piece_at(square)))
}
