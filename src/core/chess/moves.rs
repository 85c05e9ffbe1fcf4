//! A piece taken from one square to another, whether or not the rules allow it.

use std::fmt;
use std::str::FromStr;

use serde_with::{DeserializeFromStr, SerializeDisplay};
use shakmaty::{Bitboard, File, Role, Square};

#[derive(Clone, Copy, Debug, PartialEq, Eq, SerializeDisplay, DeserializeFromStr)]
pub struct Move {
    pub from: Square,
    pub to: Square,
    pub kind: MoveKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MoveKind {
    Plain,
    EnPassant,
    /// The king's two steps, with the rook put on the square that it crossed.
    Castle,
    /// `shown` is what stands on the board: a pawn if the piece was only spoken, a rook turned
    /// upside down, or nothing if the board cannot see the piece.
    Promotion {
        role: Role,
        shown: Option<Role>,
    },
}

impl Move {
    pub fn new(from: Square, to: Square, kind: MoveKind) -> Self {
        Self { from, to, kind }
    }

    /// The piece that a pawn becomes.
    pub fn promotion(self) -> Option<Role> {
        match self.kind {
            MoveKind::Promotion { role, .. } => Some(role),
            _ => None,
        }
    }

    /// Whether the pawn itself was left on the last rank.
    pub fn leaves_pawn(self) -> bool {
        matches!(
            self.kind,
            MoveKind::Promotion {
                shown: Some(Role::Pawn),
                ..
            }
        )
    }

    /// Whether the pawn became a piece that the board cannot see.
    pub fn promotes_unseen(self) -> bool {
        matches!(self.kind, MoveKind::Promotion { shown: None, .. })
    }

    /// Where a castling rook comes from and goes to.
    pub fn castling_rook(self) -> Option<(Square, Square)> {
        if self.kind != MoveKind::Castle {
            return None;
        }
        let (corner, back) = if self.to > self.from {
            (File::H, -1)
        } else {
            (File::A, 1)
        };
        let crossed = self.to.offset(back)?;
        Some((Square::from_coords(corner, self.from.rank()), crossed))
    }

    /// Where a piece that this move takes would stand.
    pub fn victim_square(self) -> Square {
        match self.kind {
            MoveKind::EnPassant => Square::from_coords(self.to.file(), self.from.rank()),
            _ => self.to,
        }
    }

    /// Every square that the move empties or fills.
    pub fn squares(self) -> Bitboard {
        let squares = Bitboard::from(self.from)
            .with(self.to)
            .with(self.victim_square());
        self.castling_rook().map_or(squares, |(corner, crossed)| {
            squares.with(corner).with(crossed)
        })
    }

    /// Whether a scoresheet would show the two alike.
    pub fn is_written_as(self, other: Self) -> bool {
        (self.from, self.to, self.promotion()) == (other.from, other.to, other.promotion())
    }

    pub fn uci(self) -> String {
        let mut uci = format!("{}{}", self.from, self.to);
        uci.extend(self.promotion().map(Role::char));
        uci
    }
}

/// The stored form: UCI, then whatever UCI leaves out.
impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.uci())?;
        match self.kind {
            MoveKind::Plain => Ok(()),
            MoveKind::EnPassant => f.write_str(" e.p."),
            MoveKind::Castle => f.write_str(" castles"),
            MoveKind::Promotion { shown, .. } => write!(f, "/{}", shown.map_or('-', Role::char)),
        }
    }
}

#[derive(Debug, thiserror::Error)]
#[error("{0:?} is not a move")]
pub struct NotAMove(String);

impl FromStr for Move {
    type Err = NotAMove;

    fn from_str(text: &str) -> Result<Self, NotAMove> {
        let parse = || {
            let kind = match text.get(4..)?.as_bytes() {
                b"" => MoveKind::Plain,
                b" e.p." => MoveKind::EnPassant,
                b" castles" => MoveKind::Castle,
                &[role, b'/', shown] => MoveKind::Promotion {
                    role: Role::from_char(role.into())?,
                    shown: match shown {
                        b'-' => None,
                        _ => Some(Role::from_char(shown.into())?),
                    },
                },
                _ => return None,
            };
            Some(Self::new(
                text.get(..2)?.parse().ok()?,
                text.get(2..4)?.parse().ok()?,
                kind,
            ))
        };
        parse().ok_or_else(|| NotAMove(text.to_owned()))
    }
}
