//! The TD's edit of a game's moves, and what that does to the numbers of its plies.

use serde::{Deserialize, Serialize};
use serde_with::{DisplayFromStr, serde_as};
use shakmaty::fen::Fen;

/// Moves that take the place of those on record, until they come to a position that it has.
#[serde_as]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct MoveEdit {
    /// They follow this many plies.
    pub after_ply: u32,
    /// The position that they are played from. With `after_ply` 0 it becomes the game's start.
    /// Otherwise the record must have it there, before or after any jump.
    #[serde_as(as = "Option<DisplayFromStr>")]
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(type = "string", optional))]
    pub from: Option<Fen>,
    /// As they are typed, or pasted from PGN.
    pub moves: String,
    /// The record is to end with them, whatever it has after.
    #[serde(default)]
    pub drop_rest: bool,
}

impl MoveEdit {
    /// The most characters that `moves` may have.
    pub const MAX_CHARS: usize = 16_000;

    /// Checks what does not depend on the game.
    pub fn check_form(&self) -> Result<(), String> {
        match self.moves.chars().count() <= Self::MAX_CHARS {
            true => Ok(()),
            false => Err(format!(
                "`moves` has at most {} characters",
                Self::MAX_CHARS
            )),
        }
    }
}

/// How an edit has moved the plies. In each pair, the ply with the first number now has the second,
/// and those after it follow on, as far as the next pair.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Renumbering(Vec<(u32, u32)>);

impl Renumbering {
    /// From plies' old and new numbers, in order. It keeps only those that do not follow on.
    pub(crate) fn from_pairs(pairs: impl Iterator<Item = (u32, u32)>) -> Self {
        pairs.fold(Self::default(), |mut so_far, (old, new)| {
            if so_far.ply(old) != new {
                so_far.0.push((old, new));
            }
            so_far
        })
    }

    /// The new number of the ply that had this one.
    pub fn ply(&self, number: u32) -> u32 {
        let pair = self.0.iter().rfind(|(old, _)| *old <= number);
        pair.map_or(number, |(old, new)| new.saturating_add(number - old))
    }
}
