//! A game's result as a pairing program keeps it, which tells a forfeit from a game played.

use std::fmt;

use boardwatch_core::chess::{Outcome, Side};
use boardwatch_core::rules::EventTerms;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum Score {
    #[serde(rename = "1-0")]
    WhiteWins,
    #[serde(rename = "0-1")]
    BlackWins,
    #[serde(rename = "1/2-1/2")]
    Draw,
    #[serde(rename = "1F-0F")]
    BlackForfeits,
    #[serde(rename = "0F-1F")]
    WhiteForfeits,
    #[serde(rename = "0F-0F")]
    BothForfeit,
}

impl Score {
    pub fn played(outcome: Outcome) -> Option<Self> {
        match outcome {
            Outcome::WhiteWins => Some(Self::WhiteWins),
            Outcome::BlackWins => Some(Self::BlackWins),
            Outcome::Draw => Some(Self::Draw),
            Outcome::Unknown => None,
        }
    }

    /// The score as a PGN result. PGN has none for a game that both lose.
    pub fn outcome(self) -> Outcome {
        match self {
            Self::WhiteWins | Self::BlackForfeits => Outcome::WhiteWins,
            Self::BlackWins | Self::WhiteForfeits => Outcome::BlackWins,
            Self::Draw => Outcome::Draw,
            Self::BothForfeit => Outcome::Unknown,
        }
    }

    /// What the score counts as: under draw odds, a draw is Black's win.
    pub fn under(self, terms: &EventTerms) -> Self {
        match self {
            Self::Draw if terms.has_draw_odds() => Self::BlackWins,
            other => other,
        }
    }

    /// The same result, with the colours the other way round.
    pub fn reversed(self) -> Self {
        match self {
            Self::WhiteWins => Self::BlackWins,
            Self::BlackWins => Self::WhiteWins,
            Self::BlackForfeits => Self::WhiteForfeits,
            Self::WhiteForfeits => Self::BlackForfeits,
            Self::Draw | Self::BothForfeit => self,
        }
    }

    pub fn is_forfeit(self) -> bool {
        !matches!(self, Self::WhiteWins | Self::BlackWins | Self::Draw)
    }

    pub fn half_points(self, side: Side) -> u8 {
        match self.outcome() {
            Outcome::Draw => 1,
            outcome if outcome == Outcome::win_for(side) => 2,
            _ => 0,
        }
    }

    /// Reads `1-0`, `½ - ½`, `0,5:0,5`, `- - +`, `1F-0F` and their like.
    pub(super) fn read(text: &str) -> Option<Self> {
        if is_blank(text) {
            return None;
        }
        let text = text.to_lowercase().replace(['–', '—', '−', ':', '_'], "-");
        let text: String = text.split_whitespace().collect();
        match text.as_str() {
            "draw" | "remis" | "=" | "½" | "1/2" => return Some(Self::Draw),
            "+-" => return Some(Self::BlackForfeits),
            "-+" => return Some(Self::WhiteForfeits),
            _ => {}
        }
        let mut splits = text.match_indices(['-', '/']);
        splits.find_map(|(at, _)| Self::of_sides(&text[..at], &text[at + 1..]))
    }

    /// Reads a score from a table's column for each player.
    pub(super) fn of_cells(white: &str, black: &str) -> Option<Self> {
        Self::of_sides(white, black).filter(|_| !(is_blank(white) && is_blank(black)))
    }

    /// Reads a score from what each player got.
    pub(super) fn of_sides(white: &str, black: &str) -> Option<Self> {
        use SideResult::*;
        match (SideResult::read(white)?, SideResult::read(black)?) {
            (Win, Loss) => Some(Self::WhiteWins),
            (Loss, Win) => Some(Self::BlackWins),
            (Half, Half) => Some(Self::Draw),
            (Win | Walkover, Absent | Loss) => Some(Self::BlackForfeits),
            (Absent | Loss, Win | Walkover) => Some(Self::WhiteForfeits),
            (Absent | Loss, Absent | Loss) => Some(Self::BothForfeit),
            _ => None,
        }
    }
}

/// Whether it is a line to write a result on. Programs write a double forfeit as `- - -` or `-:-`.
fn is_blank(text: &str) -> bool {
    let is_line = text.chars().all(|c| "-–—−".contains(c));
    is_line || text.contains('_') && !text.contains(|c: char| c.is_alphanumeric() || c == '+')
}

impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// One player's half of a result.
enum SideResult {
    Win,
    Half,
    Loss,
    Walkover,
    Absent,
}

impl SideResult {
    fn read(text: &str) -> Option<Self> {
        match text.to_lowercase().as_str() {
            "1" | "1.0" | "1,0" | "w" => Some(Self::Win),
            "½" | "1/2" | "0.5" | "0,5" | ".5" | "=" | "d" => Some(Self::Half),
            "0" | "0.0" | "0,0" | "l" => Some(Self::Loss),
            "+" | "1f" | "1ff" | "x" => Some(Self::Walkover),
            "-" | "0f" | "0ff" | "f" => Some(Self::Absent),
            _ => None,
        }
    }
}
