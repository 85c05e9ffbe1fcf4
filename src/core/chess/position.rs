//! A game's position. Unlike shakmaty's `Chess` it can hold a king left in check or taken, a pawn
//! on the last rank, and castling rights for a king that was set up on the queen's square.

use serde::{Deserialize, Serialize};
use serde_with::{DisplayFromStr, serde_as};
use shakmaty::fen::Fen;
use shakmaty::{
    Bitboard, Board, Chess, Color, FromSetup, Piece, PositionError, Role, Setup, Square,
};

use super::{Move, MoveKind, Side, Variant, castling, looks_set_up};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "Stored", into = "Stored")]
pub struct Position {
    pub(super) board: Board,
    /// What the sensors should report. It differs from `board` where a pawn or an upside-down
    /// rook stands in for a promoted piece, or where the board cannot see that piece.
    shown: Board,
    pub(super) turn: Color,
    pub(super) variant: Variant,
    /// The rooks that may still castle.
    pub(super) castling: Bitboard,
    /// The square that a pawn has just crossed, whether or not it can be taken.
    pub(super) crossed: Option<Square>,
    halfmoves: u32,
    fullmoves: u32,
    numbering: Numbering,
}

/// What a position's move number rests on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Numbering {
    #[default]
    Counted,
    /// The TD gave it for this very position, so nothing earlier bears on it.
    Given,
    /// Moves are missing from the record, and nobody has said how many.
    Unknown,
}

impl Numbering {
    fn is_counted(&self) -> bool {
        *self == Self::Counted
    }
}

impl Default for Position {
    fn default() -> Self {
        Self::as_it_stands(Board::new(), Side::White, Variant::Standard, false)
    }
}

impl Position {
    /// A position with no known past: castling is allowed wherever king and rook are at home.
    /// With `swapped_kings`, the queen's square counts as a king's home too.
    pub fn as_it_stands(board: Board, turn: Side, variant: Variant, swapped_kings: bool) -> Self {
        Self {
            shown: board.clone(),
            castling: castling::rights(&board, Bitboard::FULL, variant, swapped_kings),
            board,
            turn: turn.color(),
            variant,
            crossed: None,
            halfmoves: 0,
            fullmoves: 1,
            numbering: Numbering::Counted,
        }
    }

    /// A FEN does not name its variant. Any rights that it cannot have in this one are dropped.
    pub fn from_fen(fen: Fen, variant: Variant) -> Self {
        let setup = fen.into_setup();
        Self {
            castling: castling::rights(&setup.board, setup.castling_rights, variant, true),
            crossed: setup.ep_square,
            halfmoves: setup.halfmoves,
            fullmoves: setup.fullmoves.get(),
            ..Self::as_it_stands(setup.board, setup.turn.into(), variant, true)
        }
    }

    /// The same pieces in another variant. If they are set up for a game, they get all its rights.
    pub fn in_variant(&self, variant: Variant, swapped_kings: bool) -> Self {
        let unmoved = match looks_set_up(&self.board) {
            true => Bitboard::FULL,
            false => self.castling,
        };
        Self {
            castling: castling::rights(&self.board, unmoved, variant, swapped_kings),
            variant,
            ..self.clone()
        }
    }

    pub fn variant(&self) -> Variant {
        self.variant
    }

    pub fn board(&self) -> &Board {
        &self.board
    }

    /// The board as the sensors should report it.
    pub fn shown(&self) -> &Board {
        &self.shown
    }

    /// The queens that the board shows as rooks, which may have been turned upside down.
    pub fn upside_down_rooks(&self) -> Bitboard {
        self.board().queens() & self.shown().rooks()
    }

    /// The squares of promoted pieces that the board cannot see.
    pub fn unseen(&self) -> Bitboard {
        self.board.occupied() & !self.shown.occupied()
    }

    pub fn turn(&self) -> Side {
        self.turn.into()
    }

    /// Half-moves since a capture or a pawn's move.
    pub fn halfmoves(&self) -> u32 {
        self.halfmoves
    }

    /// The number of the move that is to be made.
    pub fn fullmoves(&self) -> u32 {
        self.fullmoves
    }

    pub fn numbering(&self) -> Numbering {
        self.numbering
    }

    pub fn with_number(mut self, fullmoves: u32, numbering: Numbering) -> Self {
        (self.fullmoves, self.numbering) = (fullmoves, numbering);
        self
    }

    /// The piece that `mv` takes, as the sensors know it.
    pub fn victim(&self, mv: Move) -> Option<Piece> {
        self.shown
            .piece_at(mv.victim_square())
            .filter(|_| !mv.is_castling())
    }

    /// The position after `mv`, legal or not.
    pub fn after(&self, mv: Move) -> Self {
        let mut next = self.clone();
        let role = self.board.role_at(mv.from);
        let resets = role == Some(Role::Pawn) || self.victim(mv).is_some();
        next.halfmoves = if resets {
            0
        } else {
            self.halfmoves.saturating_add(1)
        };
        next.fullmoves = self.fullmoves.saturating_add(self.turn.is_black().into());
        next.turn = !self.turn;
        if self.numbering == Numbering::Given {
            next.numbering = Numbering::Counted;
        }
        next.crossed = (role == Some(Role::Pawn) && mv.from.abs_diff(mv.to) == 16)
            .then(|| mv.from.offset(self.turn.fold_wb(8, -8)))
            .flatten();

        match mv.kind {
            MoveKind::Plain => next.carry(mv.from, mv.to),
            MoveKind::EnPassant => {
                next.clear(mv.victim_square());
                next.carry(mv.from, mv.to);
            }
            MoveKind::Castle { .. } => {
                // Both leave before either lands, since each may land where the other stood.
                let pieces = [(mv.from, mv.to)].into_iter().chain(mv.castling_rook());
                pieces.clone().for_each(|(from, _)| next.clear(from));
                for (from, to) in pieces {
                    if let Some(piece) = self.board.piece_at(from) {
                        next.put(to, piece, self.shown.piece_at(from));
                    }
                }
            }
            MoveKind::Promotion { role, shown } => {
                next.clear(mv.from);
                next.put(mv.to, role.of(self.turn), shown.map(|it| it.of(self.turn)));
            }
        }
        next
    }

    /// The position once `squares` hold what they hold on `sensed`, with no move made.
    pub fn rearranged(&self, squares: Bitboard, sensed: &Board) -> Self {
        let mut next = self.clone();
        for square in squares {
            next.clear(square);
            if let Some(piece) = sensed.piece_at(square) {
                next.put(square, piece, Some(piece));
            }
        }
        next
    }

    /// The position with one piece on another square, with no move made.
    pub(super) fn shifted(&self, from: Square, to: Square) -> Self {
        let mut next = self.clone();
        next.carry(from, to);
        next
    }

    pub fn with_turn(mut self, turn: Side) -> Self {
        if turn != self.turn() {
            self.turn = turn.color();
            self.crossed = None;
        }
        self
    }

    fn carry(&mut self, from: Square, to: Square) {
        if let Some(piece) = self.board.piece_at(from) {
            let shown = self.shown.piece_at(from);
            self.clear(from);
            self.put(to, piece, shown);
        }
    }

    fn put(&mut self, square: Square, piece: Piece, shown: Option<Piece>) {
        self.clear(square);
        self.board.set_piece_at(square, piece);
        if let Some(shown) = shown {
            self.shown.set_piece_at(square, shown);
        }
    }

    fn clear(&mut self, square: Square) {
        if let Some(Piece {
            color,
            role: Role::King,
        }) = self.board.remove_piece_at(square)
        {
            self.castling.discard(color.backrank());
        }
        self.castling.discard(square);
        self.shown.discard_piece_at(square);
    }

    /// Whether the two count as one for repetition: the same pieces, turn and possible moves.
    pub fn repeats(&self, other: &Self) -> bool {
        (&self.board, self.turn, self.castling) == (&other.board, other.turn, other.castling)
            && self.en_passant() == other.en_passant()
    }

    /// The position as shakmaty has it, if it could arise in a legal game.
    pub fn to_chess(&self) -> Option<Chess> {
        Chess::from_setup(self.setup(), self.variant.castling_mode())
            .or_else(PositionError::ignore_invalid_castling_rights)
            .or_else(PositionError::ignore_invalid_ep_square)
            .or_else(PositionError::ignore_impossible_check)
            .or_else(PositionError::ignore_too_much_material)
            .ok()
    }

    pub fn fen(&self) -> Fen {
        Fen::try_from_setup(self.setup()).unwrap_or_else(|lossy| lossy.ignore())
    }

    /// The FEN as text. It is several times faster than formatting [`Self::fen`].
    pub fn fen_text(&self) -> String {
        let mut text = String::with_capacity(96);
        self.fen().append_to_string(&mut text);
        text
    }

    pub fn setup(&self) -> Setup {
        let mut setup = Setup::empty();
        setup.board = self.board.clone();
        setup.turn = self.turn;
        setup.castling_rights = self.castling;
        setup.ep_square = self.en_passant();
        setup.halfmoves = self.halfmoves;
        setup.fullmoves = self.fullmoves.try_into().unwrap_or(setup.fullmoves);
        setup
    }
}

#[serde_as]
#[derive(Serialize, Deserialize)]
struct Stored {
    #[serde_as(as = "DisplayFromStr")]
    fen: Fen,
    #[serde_as(as = "Option<DisplayFromStr>")]
    #[serde(default, skip_serializing_if = "Option::is_none")]
    shown: Option<Board>,
    #[serde(default, skip_serializing_if = "Variant::is_standard")]
    variant: Variant,
    #[serde(default, skip_serializing_if = "Numbering::is_counted")]
    numbering: Numbering,
}

impl From<Position> for Stored {
    fn from(position: Position) -> Self {
        Self {
            fen: position.fen(),
            variant: position.variant,
            numbering: position.numbering,
            shown: (position.shown != position.board).then_some(position.shown),
        }
    }
}

impl From<Stored> for Position {
    fn from(stored: Stored) -> Self {
        let mut position = Self::from_fen(stored.fen, stored.variant);
        position.numbering = stored.numbering;
        if let Some(shown) = stored
            .shown
            .filter(|it| it.occupied().is_subset(position.board.occupied()))
        {
            position.shown = shown;
        }
        position
    }
}
