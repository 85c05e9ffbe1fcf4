//! Castling. One rule serves every start: king and rook go to two neighbouring squares, over
//! squares that are empty but for those two, and either may be there already.

use shakmaty::{Bitboard, Board, Color, File, Square, attacks};

use super::{Illegality, Move, MoveKind, Position, Variant};

impl Position {
    /// The mover's ways to castle, legal or not: one for each rook that stands as a castling rook can.
    pub fn castlings(&self) -> impl Iterator<Item = Move> + '_ {
        let rooks = rooks_for_castling(&self.board, self.turn, self.variant);
        rooks
            .into_iter()
            .filter_map(|rook| self.castling_with(rook))
    }

    pub fn legal_castlings(&self) -> impl Iterator<Item = Move> + '_ {
        let rooks = self.castling & self.turn.backrank();
        (rooks.into_iter())
            .filter_map(|rook| self.castling_with(rook))
            .filter(|&mv| self.is_legal(mv))
    }

    /// The king ends on the g-file or the c-file. Standard chess calls that two steps, which is
    /// also how a king castles that was set up on the queen's square.
    fn castling_with(&self, rook: Square) -> Option<Move> {
        let king = (self.board.king_of(self.turn)).filter(|king| king.rank() == rook.rank())?;
        let (steps, file) = if rook > king {
            (2, File::G)
        } else {
            (-2, File::C)
        };
        let file = match self.variant {
            Variant::Standard => king.file().offset(steps)?,
            Variant::Chess960 => file,
        };
        let kind = MoveKind::Castle { rook: rook.file() };
        Some(Move::new(
            king,
            Square::from_coords(file, king.rank()),
            kind,
        ))
    }

    pub(super) fn castling_fault(&self, mv: Move) -> Option<Illegality> {
        let has_shape = |&(rook, _): &(Square, Square)| {
            rook.rank() == self.turn.backrank() && self.castling_with(rook) == Some(mv)
        };
        let Some((rook, rook_to)) = mv.castling_rook().filter(has_shape) else {
            return Some(Illegality::Shape);
        };
        let others = self.board.occupied().without(mv.from).without(rook);
        let path = |from, to| attacks::between(from, to).with(from).with(to);
        let kings_path = path(mv.from, mv.to);
        if !self.castling.contains(rook) {
            Some(Illegality::CastlingRightLost)
        } else if ((kings_path | path(rook, rook_to)) & others).any() {
            Some(Illegality::Blocked)
        } else {
            let is_attacked = |square, rook| self.attackers(square, others.with(rook)).any();
            // In Chess960 the rook may have been all that shielded the king's new square.
            let attacked = kings_path
                .into_iter()
                .any(|square| is_attacked(square, rook))
                || is_attacked(mv.to, rook_to);
            attacked.then_some(Illegality::CastlesThroughCheck)
        }
    }

    /// The position, with only the rights whose king and rook stand where `start` has them.
    pub fn with_rights_from(mut self, start: &Self) -> Self {
        for color in Color::ALL {
            if self.board.king_of(color) != start.board.king_of(color) {
                self.castling.discard(color.backrank());
            }
        }
        self.castling &= start.castling;
        self
    }
}

/// The rooks that stand where a game could have started them.
fn rooks_for_castling(board: &Board, color: Color, variant: Variant) -> Bitboard {
    let homes = match variant {
        Variant::Standard => Bitboard::CORNERS,
        Variant::Chess960 => Bitboard::FULL,
    };
    board.by_piece(color.rook()) & color.backrank() & homes
}

/// The rights that `board` can have if only the `unmoved` rooks may castle: on each side of a king
/// that is at home, the outermost. With `swapped_kings`, the queen's square is a king's home too.
pub(super) fn rights(
    board: &Board,
    unmoved: Bitboard,
    variant: Variant,
    swapped_kings: bool,
) -> Bitboard {
    let of = |color: Color| {
        let king = board.king_of(color)?;
        let homes = match variant {
            Variant::Standard if swapped_kings => File::D..=File::E,
            Variant::Standard => File::E..=File::E,
            Variant::Chess960 => File::B..=File::G,
        };
        let rooks = rooks_for_castling(board, color, variant) & unmoved;
        let outermost = [
            rooks.first().filter(|&rook| rook < king),
            rooks.last().filter(|&rook| rook > king),
        ];
        (king.rank() == color.backrank() && homes.contains(&king.file())).then_some(outermost)
    };
    Color::ALL
        .into_iter()
        .filter_map(of)
        .flatten()
        .flatten()
        .collect()
}
