//! Which moves the rules allow, in any position at all.

use shakmaty::{Bitboard, Rank, Role, Square, attacks};

use super::{Move, MoveKind, Position};

/// Why a move is not allowed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Illegality {
    /// The piece does not move like that.
    Shape,
    Blocked,
    TakesOwnPiece,
    TakesKing,
    CheckIgnored,
    IntoCheck,
    CastlingRightLost,
    CastlesThroughCheck,
}

const PROMOTIONS: [Role; 4] = [Role::Queen, Role::Knight, Role::Rook, Role::Bishop];

impl Position {
    /// The move that takes the piece on `from` to `to`, with no castling or promotion.
    pub fn step(&self, from: Square, to: Square) -> Move {
        let en_passant = self.crossed == Some(to)
            && self.board.pawns().contains(from)
            && !self.board.occupied().contains(to)
            && attacks::pawn_attacks(self.turn, from).contains(to);
        Move::new(
            from,
            to,
            if en_passant {
                MoveKind::EnPassant
            } else {
                MoveKind::Plain
            },
        )
    }

    /// `mv`, which was made in another position, as it would be made in this one.
    pub fn like(&self, mv: Move) -> Move {
        let step = self.step(mv.from, mv.to);
        match mv.kind {
            MoveKind::Plain | MoveKind::EnPassant => step,
            MoveKind::Castle { .. } | MoveKind::Promotion { .. } => mv,
        }
    }

    pub fn is_legal(&self, mv: Move) -> bool {
        self.illegality(mv).is_none()
    }

    /// Whether `mv` would be legal if the piece on `read` stood on `truly`, which must be empty.
    pub fn is_legal_if_misread(&self, mv: Move, read: Square, truly: Square) -> bool {
        if self.board.occupied().contains(truly) {
            return false;
        }
        let shifted = self.shifted(read, truly);
        shifted.is_legal(shifted.like(mv))
    }

    /// Whether the piece moves as such a piece does, whatever becomes of its king.
    pub fn is_pseudo_legal(&self, mv: Move) -> bool {
        use Illegality::{Blocked, Shape, TakesOwnPiece};
        !matches!(self.illegality(mv), Some(Shape | Blocked | TakesOwnPiece))
    }

    pub fn illegality(&self, mv: Move) -> Option<Illegality> {
        let ours = self.board.by_color(self.turn);
        if !ours.contains(mv.from) {
            Some(Illegality::Shape)
        } else if mv.is_castling() {
            self.castling_fault(mv)
        } else if ours.contains(mv.to) {
            Some(Illegality::TakesOwnPiece)
        } else if !self.has_shape(mv) {
            let unblocked = self.reach(mv.from, Bitboard::EMPTY).contains(mv.to);
            let jumps = (attacks::between(mv.from, mv.to) & self.board.occupied()).any();
            Some(if unblocked && jumps {
                Illegality::Blocked
            } else {
                Illegality::Shape
            })
        } else if self.board.kings().contains(mv.to) {
            Some(Illegality::TakesKing)
        } else if self.leaves_king_attacked(mv) {
            Some(if self.is_check() {
                Illegality::CheckIgnored
            } else {
                Illegality::IntoCheck
            })
        } else {
            None
        }
    }

    /// Every legal move, with each promotion once for each piece.
    pub fn legal_moves(&self) -> impl Iterator<Item = Move> + '_ {
        let ours = self.board.by_color(self.turn);
        ours.into_iter()
            .flat_map(|from| self.legal_moves_from(from))
    }

    pub fn legal_moves_from(&self, from: Square) -> impl Iterator<Item = Move> + '_ {
        self.legal_moves_between(from, Bitboard::FULL)
    }

    /// The legal moves from `from` to any of the squares in `onto`.
    pub fn legal_moves_between(
        &self,
        from: Square,
        onto: Bitboard,
    ) -> impl Iterator<Item = Move> + '_ {
        let targets = self.targets(from) & onto;
        let last = self.last_rank_for(from);
        let steps = (targets & !last)
            .into_iter()
            .map(move |to| self.step(from, to));
        let promotions = (targets & last).into_iter().flat_map(move |to| {
            PROMOTIONS.map(|role| {
                Move::new(
                    from,
                    to,
                    MoveKind::Promotion {
                        role,
                        shown: Some(role),
                    },
                )
            })
        });
        let castlings = (self.board.kings().contains(from))
            .then(|| self.legal_castlings())
            .into_iter()
            .flatten()
            .filter(move |mv| mv.from == from && onto.contains(mv.to));
        steps
            .chain(promotions)
            .filter(|&mv| self.is_legal(mv))
            .chain(castlings)
    }

    pub fn legal_captures_of(&self, victim: Square) -> impl Iterator<Item = Move> + '_ {
        let onto = self
            .crossed
            .map_or(Bitboard::EMPTY, Bitboard::from)
            .with(victim);
        (self.board.by_color(self.turn).into_iter())
            .filter(move |&from| (self.targets(from) & onto).any())
            .flat_map(move |from| self.legal_moves_between(from, onto))
            .filter(move |&mv| mv.victim_square() == victim && self.victim(mv).is_some())
    }

    /// Whether the side to move has some legal use for the piece there: to move it or to take it.
    pub fn can_play(&self, square: Square) -> bool {
        match self.board.color_at(square) {
            Some(color) if color == self.turn => self.can_move(square),
            Some(_) => self.legal_captures_of(square).next().is_some(),
            None => false,
        }
    }

    pub fn has_legal_move(&self) -> bool {
        (self.board.by_color(self.turn).into_iter()).any(|from| self.can_move(from))
    }

    /// Whether the mover's piece on `from` has a legal move, or a part in one.
    fn can_move(&self, from: Square) -> bool {
        let targets = self.targets(from) & !self.board.kings();
        targets
            .into_iter()
            .any(|to| !self.leaves_king_attacked(self.step(from, to)))
            || (self.legal_castlings()).any(|mv| mv.carried().any(|(left, _)| left == from))
    }

    /// Where the piece on `from` could go, the kings' safety and castling aside.
    fn targets(&self, from: Square) -> Bitboard {
        self.reach(from, self.board.occupied()) & !self.board.by_color(self.turn)
    }

    pub fn is_check(&self) -> bool {
        let king = self.board.king_of(self.turn);
        king.is_some_and(|king| self.attackers(king, self.board.occupied()).any())
    }

    pub fn is_checkmate(&self) -> bool {
        self.is_check() && !self.has_legal_move()
    }

    pub fn is_stalemate(&self) -> bool {
        let has_king = self.board.king_of(self.turn).is_some();
        has_king && !self.has_legal_move() && !self.is_check()
    }

    /// The square on which a pawn can really be taken en passant.
    pub(super) fn en_passant(&self) -> Option<Square> {
        self.crossed.filter(|&to| {
            let takers =
                attacks::pawn_attacks(!self.turn, to) & self.board.by_piece(self.turn.pawn());
            takers
                .into_iter()
                .any(|from| self.is_legal(self.step(from, to)))
        })
    }

    /// Where the piece on `from` could go among `occupied`, the kings' safety aside.
    fn reach(&self, from: Square, occupied: Bitboard) -> Bitboard {
        let Some(piece) = self.board.piece_at(from) else {
            return Bitboard::EMPTY;
        };
        let attacked = attacks::attacks(from, piece, occupied);
        if piece.role != Role::Pawn {
            return attacked;
        }
        let forward = |squares: Bitboard| squares.shift(piece.color.fold_wb(8, -8)) & !occupied;
        let one = forward(from.into());
        let two = forward(one & piece.color.relative_rank(Rank::Third));
        let crossed = self.crossed.map_or(Bitboard::EMPTY, Bitboard::from);
        one | two | (attacked & (self.board.by_color(!piece.color) | crossed))
    }

    /// The rank on which the piece on `from` must promote, if it is a pawn.
    fn last_rank_for(&self, from: Square) -> Bitboard {
        if self.board.pawns().contains(from) {
            (!self.turn).backrank().into()
        } else {
            Bitboard::EMPTY
        }
    }

    fn has_shape(&self, mv: Move) -> bool {
        let promotes = self.last_rank_for(mv.from).contains(mv.to);
        let right_kind = match mv.promotion() {
            Some(role) => promotes && PROMOTIONS.contains(&role),
            None => !promotes && mv == self.step(mv.from, mv.to),
        };
        right_kind && self.reach(mv.from, self.board.occupied()).contains(mv.to)
    }

    pub(super) fn attackers(&self, square: Square, occupied: Bitboard) -> Bitboard {
        self.board.attacks_to(square, !self.turn, occupied)
    }

    fn leaves_king_attacked(&self, mv: Move) -> bool {
        self.board.king_of(self.turn).is_some_and(|king| {
            let victim = mv.victim_square();
            let occupied = self
                .board
                .occupied()
                .without(mv.from)
                .without(victim)
                .with(mv.to);
            let king = if king == mv.from { mv.to } else { king };
            self.attackers(king, occupied).without(victim).any()
        })
    }
}

#[cfg(test)]
mod tests {
    use shakmaty::fen::Fen;
    use shakmaty::{Chess, EnPassantMode, Position as _};

    use super::*;
    use crate::chess::{Side, StartNumber, Variant};

    #[test]
    fn moves_positions_and_notation_agree_with_shakmaty_in_random_games() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut castled = 0;
        for game in 0..120 {
            let (number, variant) = match game % 3 {
                0 => (518, Variant::Standard),
                _ => (rng.i64(0..960), Variant::Chess960),
            };
            let board = StartNumber::try_from(number).unwrap().board();
            let mut ours = Position::as_it_stands(board, Side::White, variant, false);
            let mode = variant.castling_mode();
            let mut theirs: Chess = ours.fen().into_position(mode).unwrap();
            while !theirs.is_game_over() && ours.fullmoves() < 120 {
                let uci = |mv: &shakmaty::Move| mv.to_uci(mode).to_string();
                let mut expected = theirs.legal_moves().to_vec();
                expected.sort_by_key(uci);
                let mut found: Vec<Move> = ours.legal_moves().collect();
                found.sort_by_key(|&mv| ours.uci(mv));
                assert!(
                    found
                        .iter()
                        .map(|&mv| ours.uci(mv))
                        .eq(expected.iter().map(uci)),
                    "{}",
                    ours.fen()
                );

                // Kings and rooks tend to wait, so that many games come to castle.
                let loses_right = |mv: Move| ours.after(mv).castling != ours.castling;
                let castling = found.iter().position(|mv| mv.is_castling());
                let picks = [(); 3].map(|()| rng.usize(..found.len()));
                let pick = (castling.filter(|_| rng.u8(..4) == 0))
                    .or(picks.into_iter().find(|&it| !loses_right(found[it])))
                    .unwrap_or(picks[0]);
                castled += u32::from(found[pick].is_castling());
                assert_eq!(
                    found[pick].to_string().parse::<Move>().unwrap(),
                    found[pick]
                );
                let written = ours.san(found[pick]);
                let san = shakmaty::san::SanPlus::from_move_and_play_unchecked(
                    &mut theirs,
                    expected[pick],
                );
                assert_eq!(written, san.to_string());
                ours = ours.after(found[pick]);
                assert_eq!(
                    ours.fen(),
                    Fen::from_position(&theirs, EnPassantMode::Legal)
                );
                assert_eq!(ours.is_checkmate(), theirs.is_checkmate());
                assert_eq!(ours.is_stalemate(), theirs.is_stalemate());
            }
        }
        assert!(castled > 80, "{castled}");
    }

    #[test]
    fn a_rook_that_shields_its_king_cannot_castle_away() {
        let castlings = |fen: &str| {
            let position = Position::from_fen(fen.parse().unwrap(), Variant::Chess960);
            Vec::from_iter(position.legal_castlings().map(|mv| position.uci(mv)))
        };
        assert_eq!(castlings("4k3/8/8/8/8/8/8/nRK5 w B -"), ["c1b1"]);
        assert!(castlings("4k3/8/8/8/8/8/8/qRK5 w B -").is_empty());
    }

    #[test]
    fn an_illegal_move_says_why() {
        for (fen, mv, why) in [
            ("4k3/8/8/8/8/8/8/4K1N1 w - -", "g1g3", Illegality::Shape),
            ("4k3/8/8/8/8/8/P7/R3K3 w - -", "a1a4", Illegality::Blocked),
            (
                "4k3/8/8/8/8/8/P7/R3K3 w - -",
                "a1a2",
                Illegality::TakesOwnPiece,
            ),
            ("4k3/8/8/1B6/8/8/8/4K3 w - -", "b5e8", Illegality::TakesKing),
            (
                "4r1k1/8/8/8/8/8/P7/4K3 w - -",
                "a2a3",
                Illegality::CheckIgnored,
            ),
            (
                "4r1k1/8/8/8/8/8/4N3/4K3 w - -",
                "e2c3",
                Illegality::IntoCheck,
            ),
            (
                "4k3/8/8/8/8/8/8/4K2R w - -",
                "e1g1 castles",
                Illegality::CastlingRightLost,
            ),
            (
                "4kr2/8/8/8/8/8/8/4K2R w K -",
                "e1g1 castles",
                Illegality::CastlesThroughCheck,
            ),
        ] {
            let position = Position::from_fen(fen.parse().unwrap(), Variant::Standard);
            assert_eq!(
                position.illegality(mv.parse().unwrap()),
                Some(why),
                "{mv} in {fen}"
            );
        }
    }
}
