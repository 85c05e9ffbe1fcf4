//! Every player's result in every round of one section.

use std::collections::HashMap;
use std::mem;
use std::ops::Range;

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
    pub status: EntryStatus,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum EntryStatus {
    #[default]
    Playing,
    Withdrawn,
    /// The player re-entered, and another entry of theirs went forward.
    Abandoned,
    Expelled,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum RoundResult {
    Game {
        /// The opponent's place in [`Crosstable::entries`].
        opponent: usize,
        colour: Option<Side>,
        result: GameResult,
        is_confirmed: bool,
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
    pub fn rounds(&self) -> usize {
        self.entries.first().map_or(0, |entry| entry.rounds.len())
    }

    /// The table without the results that the TD has yet to confirm.
    pub fn confirmed_only(mut self) -> Self {
        for round in self.entries.iter_mut().flat_map(|it| &mut it.rounds) {
            if let RoundResult::Game {
                result,
                is_confirmed: false,
                ..
            } = round
            {
                *result = GameResult::Pending;
            }
        }
        self
    }

    /// Gives each of two entries the other's results in these rounds.
    pub fn exchange(&mut self, a: usize, b: usize, rounds: Range<usize>) {
        for round in rounds {
            let own = self.entries[a].rounds[round];
            self.entries[a].rounds[round] = mem::replace(&mut self.entries[b].rounds[round], own);
            for entry in [a, b] {
                if let Some(theirs) = self.entries[entry].rounds[round].opponent()
                    && let RoundResult::Game { opponent, .. } =
                        &mut self.entries[theirs].rounds[round]
                {
                    *opponent = entry;
                }
            }
        }
    }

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

    pub fn is_ranked(&self) -> bool {
        matches!(self.status, EntryStatus::Playing | EntryStatus::Withdrawn)
    }

    pub fn has_played(&self) -> bool {
        self.rounds.iter().any(|it| it.played_against().is_some())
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

    pub fn awaits_the_td(&self) -> bool {
        matches!(
            self,
            Self::Game {
                is_confirmed: false,
                ..
            }
        )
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
