//! What the players do to the pieces. Squares are as in `"e4"`, and pieces are FEN letters.

use boardwatch_core::chess::{Outcome, Side};
use boardwatch_core::time::Millis;
use shakmaty::san::SanPlus;
use shakmaty::uci::UciMove;
use shakmaty::{
    Bitboard, Board, CastlingMode, Chess, File, Piece, PositionError, Role, Setup, Square,
};

use super::{SECOND, Scene};

/// How long each lift and each placing takes.
const STEP: Millis = 350;

impl Scene {
    /// Makes each move and presses the clock. A move is SAN or, if it may be illegal, UCI. `e7e8`
    /// leaves the pawn on the last rank, and a king's two steps bring the rook too.
    pub fn play(&mut self, moves: &str) -> &mut Self {
        for text in moves.split_whitespace() {
            let side = self.make_one(text);
            self.press_after_move(side);
        }
        self
    }

    /// Makes each move, with no press.
    pub fn make(&mut self, moves: &str) -> &mut Self {
        for text in moves.split_whitespace() {
            self.make_one(text);
        }
        self
    }

    pub fn lift(&mut self, square: &str) -> &mut Self {
        self.change(self.square(square), None)
    }

    pub fn place(&mut self, square: &str, piece: char) -> &mut Self {
        let mut piece = Piece::from_char(piece).unwrap();
        piece.color ^= self.mirrored;
        self.change(self.square(square), Some(piece))
    }

    /// Lifts a piece for this long, and puts it back.
    pub fn hold(&mut self, square: &str, length: Millis) -> &mut Self {
        let square = self.square(square);
        let piece = self.board.remove_piece_at(square);
        assert!(piece.is_some(), "nothing stands on {square}");
        self.show_board().wait(length).change(square, piece)
    }

    /// Holds a piece for long enough to bind.
    pub fn touch(&mut self, square: &str) -> &mut Self {
        self.hold(square, 1_500)
    }

    /// Carries whatever is on one square to another, as in `"h1h3"`. It is nobody's move.
    pub fn shift(&mut self, squares: &str) -> &mut Self {
        self.carry(self.square(&squares[..2]), self.square(&squares[2..]))
    }

    /// Clears away what differs from `board`, a FEN or its first field, and then puts it there.
    pub fn arrange(&mut self, board: &str) -> &mut Self {
        let board: Board = board.split(' ').next().unwrap().parse().unwrap();
        let differs = |&square: &Square| self.board.piece_at(square) != board.piece_at(square);
        let wrong: Bitboard = Square::ALL.into_iter().filter(differs).collect();
        for square in wrong & self.board.occupied() {
            self.change(square, None);
        }
        for square in wrong & board.occupied() {
            self.change(square, board.piece_at(square));
        }
        self.wait(2 * SECOND)
    }

    pub fn set_up_again(&mut self) -> &mut Self {
        self.turn = Side::White;
        self.arrange(&Board::new().to_string())
    }

    /// Puts the kings in the centre, and leaves them there.
    pub fn signal(&mut self, result: Outcome) -> &mut Self {
        let squares = match result {
            Outcome::WhiteWins => [Square::E4, Square::D5],
            Outcome::BlackWins => [Square::D4, Square::E5],
            _ => [Square::E4, Square::E5],
        };
        for (side, square) in Side::BOTH.into_iter().zip(squares) {
            self.carry(self.board.king_of(side.color()).unwrap(), square);
        }
        self.wait(4 * SECOND)
    }

    fn square(&self, name: &str) -> Square {
        self.on_this_board(name).parse().unwrap()
    }

    fn on_this_board(&self, text: &str) -> String {
        let mirror = |c: char| match c {
            '1'..='8' if self.mirrored => char::from(b'1' + b'8' - c as u8),
            other => other,
        };
        text.chars().map(mirror).collect()
    }

    fn make_one(&mut self, text: &str) -> Side {
        let text = &self.on_this_board(text);
        let Ok(UciMove::Normal {
            from,
            to,
            promotion,
        }) = text.parse().or_else(|_| self.read_san(text))
        else {
            panic!("{}, {} to move: no move {text}", self.board, self.turn);
        };
        let piece = (self.board.piece_at(from)).unwrap_or_else(|| panic!("no piece for {text}"));
        let is_pawn = piece.role == Role::Pawn;
        self.change(from, None);
        if is_pawn && self.crossed == Some(to) && from.file() != to.file() {
            self.change(Square::from_coords(to.file(), from.rank()), None);
        }
        self.change(to, Some(promotion.unwrap_or(piece.role).of(piece.color)));
        let between = Square::new((from.to_u32() + to.to_u32()) / 2);
        if piece.role == Role::King && from.rank() == to.rank() && from.distance(to) == 2 {
            let corner = if to > from { File::H } else { File::A };
            self.carry(Square::from_coords(corner, from.rank()), between);
        }
        self.crossed = (is_pawn && from.distance(to) == 2).then_some(between);
        self.turn = (!piece.color).into();
        !self.turn
    }

    fn read_san(&self, text: &str) -> Result<UciMove, Box<dyn std::error::Error>> {
        let mut setup = Setup::empty();
        (setup.board, setup.turn) = (self.board.clone(), self.turn.color());
        (setup.castling_rights, setup.ep_square) = (Bitboard::CORNERS, self.crossed);
        let position: Chess = (setup.position(CastlingMode::Standard))
            .or_else(PositionError::ignore_invalid_castling_rights)
            .or_else(PositionError::ignore_invalid_ep_square)
            .or_else(PositionError::ignore_too_much_material)
            .or_else(PositionError::ignore_impossible_check)?;
        let mv = text.parse::<SanPlus>()?.san.to_move(&position)?;
        Ok(mv.to_uci(CastlingMode::Standard))
    }

    fn carry(&mut self, from: Square, to: Square) -> &mut Self {
        let piece = self.board.piece_at(from);
        self.change(from, None).change(to, piece)
    }

    fn change(&mut self, square: Square, piece: Option<Piece>) -> &mut Self {
        self.board.discard_piece_at(square);
        if let Some(piece) = piece {
            self.board.set_piece_at(square, piece);
        }
        self.show_board().wait(STEP)
    }
}
