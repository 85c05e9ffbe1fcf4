//! Every player's result in every round of one section.

use std::collections::HashMap;

use boardwatch_core::chess::Side;
use serde::Serialize;

use super::points::Points;
use crate::tournament::pairings::{ByeKind, ListedPlayer};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Crosstable {
    /// Each has as many rounds as the others.
    pub entries: Vec<Entry>,
    /// In a round robin, a forfeit counts as a game and no score is adjusted.
    pub is_round_robin: bool,
}

/// One player's line. A player who re-enters has two.
#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    pub start: u32,
    pub player: ListedPlayer,
    pub rounds: Vec<RoundResult>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum RoundResult {
    Game {
        /// The opponent's place in [`Crosstable::entries`].
        opponent: usize,
        colour: Option<Side>,
        result: GameResult,
    },
    Bye(ByeKind),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum GameResult {
    Win,
    Draw,
    Loss,
    ForfeitWin,
    ForfeitLoss,
    /// The game is paired and has no result yet. It counts for nothing, and not as unplayed.
    Pending,
}

impl Crosstable {
    /// Whether every player is paired with every other, and equally often.
    pub fn is_all_play_all(&self) -> bool {
        let others = self.entries.len().saturating_sub(1);
        self.entries.iter().all(|entry| {
            let mut meetings: HashMap<usize, usize> = HashMap::new();
            for opponent in entry.rounds.iter().filter_map(RoundResult::opponent) {
                *meetings.entry(opponent).or_default() += 1;
            }
            meetings.len() == others && meetings.values().min() == meetings.values().max()
        })
    }
}

impl Entry {
    pub fn points(&self) -> Points {
        self.rounds.iter().map(RoundResult::points).sum()
    }

    /// The rounds that have a result, with their numbers.
    pub fn decided(&self) -> impl DoubleEndedIterator<Item = (usize, &RoundResult)> {
        let numbered = self.rounds.iter().enumerate();
        let decided = numbered.filter(|(_, it)| it.result() != Some(GameResult::Pending));
        decided.map(|(index, round)| (index + 1, round))
    }

    /// Half of what could have been scored so far.
    pub fn even_score(&self) -> Points {
        Points::HALF.times(self.decided().count())
    }
}

impl RoundResult {
    pub const ABSENT: Self = Self::Bye(ByeKind::ZeroPoint);

    pub fn opponent(&self) -> Option<usize> {
        match *self {
            Self::Game { opponent, .. } => Some(opponent),
            Self::Bye(_) => None,
        }
    }

    pub fn result(&self) -> Option<GameResult> {
        match *self {
            Self::Game { result, .. } => Some(result),
            Self::Bye(_) => None,
        }
    }

    /// The opponent, if the game was played over the board.
    pub fn played_against(&self) -> Option<usize> {
        use GameResult::{Draw, Loss, Win};
        self.opponent()
            .filter(|_| matches!(self.result(), Some(Win | Draw | Loss)))
    }

    pub fn points(&self) -> Points {
        match self {
            Self::Game { result, .. } => match result {
                GameResult::Win | GameResult::ForfeitWin => Points::ONE,
                GameResult::Draw => Points::HALF,
                GameResult::Loss | GameResult::ForfeitLoss | GameResult::Pending => Points::ZERO,
            },
            Self::Bye(kind) => Points::HALF.times(kind.half_points().into()),
        }
    }
}
