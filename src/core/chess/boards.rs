//! Comparing and recognising arrangements of pieces.

use shakmaty::{Bitboard, Board, Color, Role, Square};

use super::Outcome;

/// The squares that hold different things on the two boards.
pub fn differences(a: &Board, b: &Board) -> Bitboard {
    let colors = (a.white() ^ b.white()) | (a.black() ^ b.black());
    Role::ALL.into_iter().fold(colors, |squares, role| {
        squares | (a.by_role(role) ^ b.by_role(role))
    })
}

/// The squares that share an edge with this one.
pub fn beside(square: Square) -> Bitboard {
    shakmaty::attacks::rook_attacks(square, Bitboard::FULL)
}

/// Whether the pieces look set up for a game, though a few may be missing or swapped.
pub fn looks_set_up(board: &Board) -> bool {
    const FEWEST_PIECES: usize = 29;
    let start = Board::new();
    board.occupied().count() >= FEWEST_PIECES
        && Color::ALL.into_iter().all(|color| {
            board.by_color(color).is_subset(start.by_color(color)) && board.king_of(color).is_some()
        })
}

/// The result that two kings in the centre stand for: light squares for White, dark for Black,
/// and one of each for a draw.
pub fn kings_signal(board: &Board) -> Option<Outcome> {
    let on_light = |color| {
        let king = board
            .king_of(color)
            .filter(|&king| Bitboard::CENTER.contains(king));
        king.map(Square::is_light)
    };
    Some(match (on_light(Color::White)?, on_light(Color::Black)?) {
        (true, true) => Outcome::WhiteWins,
        (false, false) => Outcome::BlackWins,
        _ => Outcome::Draw,
    })
}
