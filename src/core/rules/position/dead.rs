//! Positions in which neither side can ever mate.

use shakmaty::{Bitboard, Board, Chess, Color, Position, Square, attacks};

/// Whether neither side has the material to mate, or the pawns wall the armies apart for good.
///
/// It is quick enough for every move. `true` is certain; some composed dead positions get `false`.
pub fn is_dead(position: &Chess) -> bool {
    (position.is_insufficient_material() && !position.is_checkmate()) || is_walled(position)
}

/// No pawn can ever move or be taken, and no bishop can ever give check.
fn is_walled(position: &Chess) -> bool {
    let board = position.board();
    let (white, black) = (pawns(board, Color::White), pawns(board, Color::Black));
    (board.knights() | board.rooks_and_queens()).is_empty()
        && white.any()
        && (white.shift(8) | black.shift(-8)).is_subset(white | black)
        && !position.is_check()
        && position.legal_ep_square().is_none()
        && Color::ALL
            .into_iter()
            .all(|color| is_harmless(board, color))
}

fn is_harmless(board: &Board, color: Color) -> bool {
    let own = pawns(board, color);
    let theirs = pawns(board, !color);
    let diagonal_step = |square| attacks::bishop_attacks(square, Bitboard::FULL);
    let bishops = spread(board.bishops() & board.by_color(color), !own, diagonal_step);
    (guarded(board, color) | king_range(board, color) | bishops).is_disjoint(theirs)
        // A bishop that a pawn can take would let that pawn change files.
        && bishops.is_disjoint(guarded(board, !color) | king_range(board, !color))
}

fn pawns(board: &Board, color: Color) -> Bitboard {
    board.pawns() & board.by_color(color)
}

/// The squares that this colour's pawns attack.
fn guarded(board: &Board, color: Color) -> Bitboard {
    let each = pawns(board, color).into_iter();
    each.fold(Bitboard::EMPTY, |all, pawn| {
        all | attacks::pawn_attacks(color, pawn)
    })
}

/// Every square that this king could walk to while the pawns stay as they are.
fn king_range(board: &Board, color: Color) -> Bitboard {
    let open = !(pawns(board, color) | guarded(board, !color));
    spread(
        board.kings() & board.by_color(color),
        open,
        attacks::king_attacks,
    )
}

fn spread(from: Bitboard, open: Bitboard, step: impl Fn(Square) -> Bitboard) -> Bitboard {
    let (mut reached, mut frontier) = (from, from);
    while let Some(square) = frontier.pop_front() {
        let new = step(square) & open & !reached;
        reached |= new;
        frontier |= new;
    }
    reached
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::position::question::playable;
    use crate::rules::position::setup;

    fn dead(fen: &str) -> bool {
        is_dead(&playable(&setup(fen)).unwrap())
    }

    #[test]
    fn too_little_material_is_dead() {
        assert!(dead("4k3/8/8/8/8/8/8/4KN2 w - -"));
        assert!(dead("2b1k3/8/8/8/8/8/8/4KB2 w - -"));
        assert!(!dead("3bk3/8/8/8/8/8/8/4KB2 w - -"));
        assert!(!dead("4k3/8/8/8/8/8/8/3NKN2 w - -"));
    }

    #[test]
    fn a_wall_of_pawns_is_dead() {
        assert!(dead("4k3/8/8/p2p2p1/P2P2P1/8/8/4K3 w - -"));
        assert!(dead("3bk3/8/8/p1p1p1p1/P1P1P1P1/8/8/3BK3 w - -"));
    }

    #[test]
    fn a_wall_with_a_way_through_is_alive() {
        for fen in [
            "4k3/8/8/p2p4/P2P4/8/8/4K3 w - -",
            "4k3/8/p7/3p2p1/P2P2P1/8/8/4K3 w - -",
            "4k3/8/8/p2pp1p1/P2PP1P1/8/8/4K3 w - -",
            "4k3/8/8/p1p1p1p1/P1P1P1P1/8/8/2B1K3 w - -",
            "4k3/8/8/p2p2p1/P2P2P1/8/8/4K1N1 w - -",
            "4K3/8/8/p2p2p1/P2P2P1/8/8/4k3 w - -",
        ] {
            assert!(!dead(fen), "{fen}");
        }
    }
}
