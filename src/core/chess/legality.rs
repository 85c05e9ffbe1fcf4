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
            MoveKind::Castle | MoveKind::Promotion { .. } => mv,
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

    pub fn illegality(&self, mv: Move) -> Option<Illegality> {
        let ours = self.board.by_color(self.turn);
        if !ours.contains(mv.from) {
            Some(Illegality::Shape)
        } else if mv.kind == MoveKind::Castle {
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
        let castlings = [2, -2]
            .into_iter()
            .filter(move |_| self.board.kings().contains(from))
            .filter_map(move |steps| Some(Move::new(from, from.offset(steps)?, MoveKind::Castle)))
            .filter(move |mv| onto.contains(mv.to));
        steps
            .chain(promotions)
            .chain(castlings)
            .filter(|&mv| self.is_legal(mv))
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

    /// Whether the mover's piece on `from` has a legal move. A king that can castle can also step.
    fn can_move(&self, from: Square) -> bool {
        let targets = self.targets(from) & !self.board.kings();
        targets
            .into_iter()
            .any(|to| !self.leaves_king_attacked(self.step(from, to)))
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

    fn attackers(&self, square: Square, occupied: Bitboard) -> Bitboard {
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

    fn castling_fault(&self, mv: Move) -> Option<Illegality> {
        let two_steps = mv.from.rank() == mv.to.rank() && mv.from.distance(mv.to) == 2;
        let is_king =
            self.board.kings().contains(mv.from) && mv.from.rank() == self.turn.backrank();
        let Some((corner, crossed)) = mv.castling_rook().filter(|_| two_steps && is_king) else {
            return Some(Illegality::Shape);
        };
        let occupied = self.board.occupied().without(mv.from);
        if !self.castling.contains(corner) {
            Some(Illegality::CastlingRightLost)
        } else if (attacks::between(mv.from, corner) & occupied).any() {
            Some(Illegality::Blocked)
        } else {
            let path = [mv.from, crossed, mv.to];
            let attacked = path
                .into_iter()
                .any(|square| self.attackers(square, occupied).any());
            attacked.then_some(Illegality::CastlesThroughCheck)
        }
    }
}

#[cfg(test)]
mod tests {
    use shakmaty::fen::Fen;
    use shakmaty::{CastlingMode, Chess, EnPassantMode, Position as _};

    use super::*;

    #[test]
    fn moves_positions_and_notation_agree_with_shakmaty_in_random_games() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..40 {
            let (mut ours, mut theirs) = (Position::default(), Chess::default());
            while !theirs.is_game_over() && ours.fullmoves() < 120 {
                let uci = |mv: &shakmaty::Move| mv.to_uci(CastlingMode::Standard).to_string();
                let mut expected = theirs.legal_moves().to_vec();
                expected.sort_by_key(uci);
                let mut found: Vec<Move> = ours.legal_moves().collect();
                found.sort_by_key(|mv| mv.uci());
                assert!(
                    found.iter().map(|mv| mv.uci()).eq(expected.iter().map(uci)),
                    "{}",
                    ours.fen()
                );

                let pick = rng.usize(..found.len());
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
            let position = Position::from(fen.parse::<Fen>().unwrap());
            assert_eq!(
                position.illegality(mv.parse().unwrap()),
                Some(why),
                "{mv} in {fen}"
            );
        }
    }
}
