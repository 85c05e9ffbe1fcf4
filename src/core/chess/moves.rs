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
    /// The king's move, with the rook from this file put beside it. In Chess960 either piece may
    /// stay where it is, so the move's two squares can be one.
    Castle {
        rook: File,
    },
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

    pub fn is_castling(self) -> bool {
        matches!(self.kind, MoveKind::Castle { .. })
    }

    /// Where a castling rook comes from and goes to.
    pub fn castling_rook(self) -> Option<(Square, Square)> {
        let MoveKind::Castle { rook } = self.kind else {
            return None;
        };
        let from = Square::from_coords(rook, self.from.rank());
        Some((from, self.to.offset(if from > self.from { -1 } else { 1 })?))
    }

    /// The two squares of each piece that has to be moved, the king first.
    pub fn carried(self) -> impl Iterator<Item = (Square, Square)> {
        let pieces = [(self.from, self.to)]
            .into_iter()
            .chain(self.castling_rook());
        pieces.filter(|(from, to)| from != to)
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
        self.castling_rook()
            .map_or(squares, |(from, to)| squares.with(from).with(to))
    }

    /// Whether a scoresheet would show the two alike.
    pub fn is_written_as(self, other: Self) -> bool {
        self.has_squares_of(other) && self.promotion() == other.promotion()
    }

    /// Whether the two take the same pieces to the same squares.
    pub fn has_squares_of(self, other: Self) -> bool {
        (self.from, self.to) == (other.from, other.to)
            && self.castling_rook() == other.castling_rook()
    }

    /// The two squares and any promotion, which is UCI for all but Chess960's castling.
    pub(super) fn coordinates(self) -> String {
        let mut uci = format!("{}{}", self.from, self.to);
        uci.extend(self.promotion().map(Role::char));
        uci
    }
}

/// The stored form: the coordinates, then whatever they leave out.
impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.coordinates())?;
        match self.kind {
            MoveKind::Plain => Ok(()),
            MoveKind::EnPassant => f.write_str(" e.p."),
            MoveKind::Castle { rook } if rook == corner(self.from, self.to) => {
                f.write_str(" castles")
            }
            MoveKind::Castle { rook } => write!(f, " castles {rook}"),
            MoveKind::Promotion { shown, .. } => write!(f, "/{}", shown.map_or('-', Role::char)),
        }
    }
}

/// The corner that a king goes toward. The stored form names a castling rook only if it is elsewhere.
fn corner(from: Square, to: Square) -> File {
    if to > from { File::H } else { File::A }
}

#[derive(Debug, thiserror::Error)]
#[error("{0:?} is not a move")]
pub struct NotAMove(String);

impl FromStr for Move {
    type Err = NotAMove;

    fn from_str(text: &str) -> Result<Self, NotAMove> {
        let parse = || {
            let (from, to) = (text.get(..2)?.parse().ok()?, text.get(2..4)?.parse().ok()?);
            let kind = match text.get(4..)?.as_bytes() {
                b"" => MoveKind::Plain,
                b" e.p." => MoveKind::EnPassant,
                b" castles" => MoveKind::Castle {
                    rook: corner(from, to),
                },
                [words @ .., file] if words == b" castles " => MoveKind::Castle {
                    rook: File::from_char(char::from(*file))?,
                },
                &[role, b'/', shown] => MoveKind::Promotion {
                    role: Role::from_char(role.into())?,
                    shown: match shown {
                        b'-' => None,
                        _ => Some(Role::from_char(shown.into())?),
                    },
                },
                _ => return None,
            };
            Some(Self::new(from, to, kind))
        };
        parse().ok_or_else(|| NotAMove(text.to_owned()))
    }
}
