//! How the pieces stand when a game starts, in standard chess and in Chess960.

use std::fmt;
use std::str::FromStr;
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};
use shakmaty::{Bitboard, Board, CastlingMode, Color, File, Piece, Role, Square};

/// Which game is played.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Variant {
    #[default]
    Standard,
    Chess960,
}

impl Variant {
    pub fn is_standard(&self) -> bool {
        *self == Self::Standard
    }

    /// Whether a game can start with such a piece on this square.
    pub fn is_home(self, piece: Piece, square: Square) -> bool {
        match (self, piece.role) {
            (Self::Standard, _) | (_, Role::Pawn) => Board::new().piece_at(square) == Some(piece),
            (Self::Chess960, _) => square.rank() == piece.color.backrank(),
        }
    }

    /// The variant as shakmaty names it.
    pub fn castling_mode(self) -> CastlingMode {
        CastlingMode::from_standard(self.is_standard())
    }
}

#[derive(Debug, thiserror::Error)]
#[error("{0:?} is not a variant; the variants are standard and chess960")]
pub struct UnknownVariant(String);

impl FromStr for Variant {
    type Err = UnknownVariant;

    /// Takes the names that PGN's `Variant` tag has for the two, in any case.
    fn from_str(text: &str) -> Result<Self, UnknownVariant> {
        match text.replace([' ', '-'], "").to_lowercase().as_str() {
            "standard" | "chess" | "normal" | "classical" => Ok(Self::Standard),
            "chess960" | "960" | "fischerandom" | "fischerrandom" => Ok(Self::Chess960),
            _ => Err(UnknownVariant(text.chars().take(40).collect())),
        }
    }
}

/// One of Chess960's starting positions, by Scharnagl's number. Standard chess has number 518.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(try_from = "i64")]
pub struct StartNumber(u16);

/// The pieces on a player's first rank, from the a-file.
type BackRank = [Role; 8];

static BACK_RANKS: LazyLock<Vec<BackRank>> = LazyLock::new(|| (0..960).map(back_rank).collect());

/// The number's digits, in a mixed base, place the bishops, the queen and the knights in turn.
fn back_rank(number: usize) -> BackRank {
    let mut pairs = (0..5).flat_map(|left| (left + 1..5).map(move |right| (left, right)));
    let (left, right) = pairs.nth(number / 96).unwrap_or_default();
    let mut roles = vec![Role::Rook, Role::King, Role::Rook];
    roles.insert(left, Role::Knight);
    roles.insert(right, Role::Knight);
    roles.insert(number / 16 % 6, Role::Queen);
    let (light, dark) = (number % 4 * 2 + 1, number / 4 % 4 * 2);
    roles.insert(light.min(dark), Role::Bishop);
    roles.insert(light.max(dark), Role::Bishop);
    std::array::from_fn(|file| roles[file])
}

impl StartNumber {
    const STANDARD: Self = Self(518);

    /// The number of the starting position that `board` shows, if it shows one.
    pub fn of(board: &Board) -> Option<Self> {
        Some(Self::nearest(board)).filter(|number| number.board() == *board)
    }

    pub fn board(self) -> Board {
        let mut board = Board::new();
        for color in Color::ALL {
            for (square, role) in first_rank(color).zip(self.back_rank()) {
                board.set_piece_at(square, role.of(color));
            }
        }
        board
    }

    /// White's first rank, as in `RNBQKBNR`.
    pub fn letters(self) -> String {
        self.back_rank().map(Role::upper_char).iter().collect()
    }

    fn back_rank(self) -> BackRank {
        BACK_RANKS[usize::from(self.0)]
    }

    /// The start with most pieces where `board` has them. Of equals, it is the best for White's.
    fn nearest(board: &Board) -> Self {
        let stands = |color: Color| {
            File::ALL.map(|file| {
                let piece = board.piece_at(Square::from_coords(file, color.backrank()));
                piece.filter(|it| it.color == color).map(|it| it.role)
            })
        };
        let (white, black) = (stands(Color::White), stands(Color::Black));
        let likeness = |number: &Self| {
            let matches = |stands: &[Option<Role>; 8]| {
                let files = stands.iter().zip(number.back_rank());
                files.filter(|&(is, due)| *is == Some(due)).count()
            };
            (matches(&white) + matches(&black), matches(&white))
        };
        let numbers = (0..960).map(Self).chain([Self::STANDARD]);
        numbers.max_by_key(likeness).unwrap_or(Self::STANDARD)
    }
}

fn first_rank(color: Color) -> impl Iterator<Item = Square> {
    Bitboard::from(color.backrank()).into_iter()
}

#[derive(Debug, thiserror::Error)]
#[error("a Chess960 position is a number from 0 to 959, or White's first rank, such as BBQNNRKR")]
pub struct UnknownStart;

impl TryFrom<i64> for StartNumber {
    type Error = UnknownStart;

    fn try_from(number: i64) -> Result<Self, UnknownStart> {
        let number = u16::try_from(number).ok().filter(|&it| it < 960);
        number.map(Self).ok_or(UnknownStart)
    }
}

impl FromStr for StartNumber {
    type Err = UnknownStart;

    /// Takes the number, White's first rank, or a FEN.
    fn from_str(text: &str) -> Result<Self, UnknownStart> {
        let text = text.trim();
        if let Ok(number) = text.parse::<i64>() {
            return number.try_into();
        }
        let board = text.split(' ').next().and_then(|it| it.parse().ok());
        let is_spelt = |number: &Self| number.letters().eq_ignore_ascii_case(text);
        (board.as_ref().and_then(Self::of))
            .or_else(|| (0..960).map(Self).find(is_spelt))
            .ok_or(UnknownStart)
    }
}

impl fmt::Display for StartNumber {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// The positions that a game may start from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum SetUpRule {
    #[default]
    Standard,
    /// Chess960, with no position announced.
    AnyChess960,
    Chess960(StartNumber),
}

impl SetUpRule {
    pub fn variant(self) -> Variant {
        match self {
            Self::Standard => Variant::Standard,
            Self::AnyChess960 | Self::Chess960(_) => Variant::Chess960,
        }
    }

    /// The right set-up that is most like `board`.
    pub fn nearest(self, board: &Board) -> Board {
        match self {
            Self::Standard => Board::new(),
            Self::AnyChess960 => StartNumber::nearest(board).board(),
            Self::Chess960(number) => number.board(),
        }
    }

    pub fn allows(self, board: &Board) -> bool {
        self.nearest(board) == *board
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn the_numbers_are_scharnagls() {
        for (number, letters) in [
            (0, "BBQNNRKR"),
            (1, "BQNBNRKR"),
            (96, "BBQNRNKR"),
            (518, "RNBQKBNR"),
            (534, "RNBKQBNR"),
            (959, "RKRNNQBB"),
        ] {
            assert_eq!(StartNumber(number).letters(), letters);
            assert_eq!(
                letters.to_lowercase().parse().ok(),
                Some(StartNumber(number))
            );
        }
        for text in ["960", "-1", "", "KRRNNQBB", "8/8/8/8/8/8/8/8"] {
            assert!(text.parse::<StartNumber>().is_err(), "{text}");
        }
    }

    #[test]
    fn every_number_is_another_lawful_start_and_is_known_by_its_board() {
        let mut seen = HashSet::new();
        for number in (0..960).map(StartNumber) {
            let board = number.board();
            let (rooks, king) = (board.rooks() & board.white(), board.king_of(Color::White));
            assert!(rooks.first() < king && king < rooks.last(), "{number}");
            let bishops = board.bishops() & board.white();
            assert_eq!((bishops & Bitboard::LIGHT_SQUARES).count(), 1, "{number}");
            assert_eq!(board.to_string().parse().ok(), Some(number));
            assert!(seen.insert(board));
        }
    }
}
