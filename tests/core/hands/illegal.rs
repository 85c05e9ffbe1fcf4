//! Illegal moves of the kinds that players make, and that no misread square explains.

use shakmaty::{Bitboard, Board, CastlingSide, Chess, Piece, Position, Role, Square, attacks};

use super::dice::Dice;
use super::games::{Game, Ply, binds, legal, rearranged};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IllegalKind {
    /// The piece does not move that way.
    WrongWay,
    /// The piece jumps over another.
    Jump,
    /// A pawn goes back, sideways, too far, or diagonally with nothing to take.
    PawnStep,
    /// The piece does not attack its victim.
    Capture,
    /// A check is ignored, a pinned piece moves, or the king walks into check.
    KingExposed,
    /// Castling out of, through or into check, or with the right lost.
    Castling,
}

impl IllegalKind {
    pub const ALL: [Self; 6] = [
        Self::WrongWay,
        Self::Jump,
        Self::PawnStep,
        Self::Capture,
        Self::KingExposed,
        Self::Castling,
    ];

    pub fn choose(self, game: &Game, dice: &Dice) -> Option<Ply> {
        // In Chess960 a king or a rook that jumps may have castled.
        let after = |ply: Ply| ply.made_on(game.board());
        let lawful: Vec<Board> = legal(&game.position).map(after).collect();
        let mut plies = dice.shuffled(self.candidates(game)).into_iter();
        plies.find(|&ply| !lawful.contains(&after(ply)) && is_beyond_doubt(game, ply))
    }

    fn candidates(self, game: &Game) -> Vec<Ply> {
        let board = game.board();
        let color = game.position.turn();
        if self == Self::Castling {
            let wings = CastlingSide::ALL.into_iter();
            return wings.filter_map(|wing| castling(game, wing)).collect();
        }
        let own = board.iter().filter(|(_, piece)| piece.color == color);
        let plies = own.flat_map(|(from, piece)| {
            let targets = self.targets(board, from, piece).into_iter();
            targets.map(move |to| Ply {
                victim: board.piece_at(to).map(|victim| (to, victim)),
                ..Ply::quiet(piece, from, to)
            })
        });
        plies.collect()
    }

    fn targets(self, board: &Board, from: Square, piece: Piece) -> Bitboard {
        let empty = !board.occupied();
        let reach = board.attacks_from(from);
        let lines = attacks::attacks(from, piece, Bitboard::EMPTY);
        let within = |steps| -> Bitboard {
            let squares = Bitboard::FULL.into_iter();
            squares.filter(|&to| from.distance(to) <= steps).collect()
        };
        match (self, piece.role) {
            (Self::PawnStep, Role::Pawn) => {
                empty & (within(1) | within(3) & Bitboard::from_file(from.file()))
            }
            (Self::Capture, Role::Pawn | Role::King) => board.by_color(!piece.color) & within(1),
            (Self::Capture, _) => board.by_color(!piece.color) & within(4) & !reach,
            (_, Role::Pawn) | (Self::PawnStep | Self::Castling, _) => Bitboard::EMPTY,
            (Self::WrongWay, _) => empty & within(3) & !lines,
            (Self::Jump, _) => empty & lines & !reach,
            (Self::KingExposed, _) => empty & reach,
        }
    }
}

fn castling(game: &Game, wing: CastlingSide) -> Option<Ply> {
    let color = game.position.turn();
    let home = |square: Square| Square::from_coords(square.file(), color.backrank());
    let king = home(Square::E1);
    let rook = home(match wing {
        CastlingSide::KingSide => Square::H1,
        CastlingSide::QueenSide => Square::A1,
    });
    let board = game.board();
    let ready = board.piece_at(king) == Some(color.king())
        && board.piece_at(rook) == Some(color.rook())
        && attacks::between(king, rook).is_disjoint(board.occupied());
    ready.then(|| Ply {
        rook: Some((rook, wing.rook_to(color))),
        ..Ply::quiet(color.king(), king, wing.king_to(color))
    })
}

fn is_beyond_doubt(game: &Game, ply: Ply) -> bool {
    let other_rules = match ply.piece.role {
        // A promotion, a result signal, or the first half of castling.
        Role::Pawn => Bitboard::BACKRANKS.contains(ply.to),
        Role::King if ply.rook.is_none() => {
            Bitboard::CENTER.contains(ply.to)
                || ply.from.rank() == ply.to.rank() && ply.from.distance(ply.to) == 2
        }
        _ => false,
    };
    // Taking a king ends the game in some books, and touching a victim that can be taken binds.
    let bad_victim = ply
        .victim
        .is_some_and(|(at, victim)| victim.role == Role::King || binds(&game.position, at));
    let mut true_squares = game.might_stand_on(ply.from).into_iter();
    !other_rules && !bad_victim && !true_squares.any(|from| could_go(game.board(), ply, from))
}

/// Whether the piece could make the move from `from`. It errs toward yes, so that a move which a
/// misread square might explain is never planted.
fn could_go(board: &Board, ply: Ply, from: Square) -> bool {
    let occupied = board.occupied().without(ply.from);
    let pushes = ply.piece.role == Role::Pawn && from.file() == ply.to.file();
    from == ply.to || pushes || attacks::attacks(from, ply.piece, occupied).contains(ply.to)
}

/// A reply by an opponent who has not noticed that the offender's king is attacked, and the
/// position after it.
pub fn oblivious_reply(game: &Game, offence: Ply, dice: &Dice) -> Option<(Ply, Chess)> {
    let board = offence.made_on(game.board());
    let movers = board.by_color(!offence.piece.color) & !board.pawns() & !board.kings();
    let replies = movers.into_iter().flat_map(|from| {
        let piece = board.piece_at(from).expect("a mover stands there");
        let targets = (board.attacks_from(from) & !board.occupied()).into_iter();
        targets.map(move |to| Ply::quiet(piece, from, to))
    });
    dice.shuffled(replies).into_iter().find_map(|reply| {
        let next = rearranged(&game.position, reply.made_on(&board), offence.side())?;
        Some((reply, next))
    })
}
