//! The games that the boards have reported since the first pairings came in.

use std::collections::BTreeMap;

use boardwatch_core::chess::Outcome;
use boardwatch_core::time::Moment;
use boardwatch_core::{EndReason, EventKind};
use serde::{Deserialize, Serialize};

use super::hall::HallTime;
use super::refusal::{Refused, refuse};
use crate::games::{BoardNumber, GameId, GameKey, GameSummary, Offset, StoredEvent};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct TrackedGames(BTreeMap<GameKey, TrackedGame>);

/// As much of a game as the round needs. Its moves stay in the journal.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TrackedGame {
    pub began: HallTime,
    /// The offset before the game's start, if that was seen. It orders games that arrived together.
    #[serde(rename = "after")]
    pub began_after: Offset,
    pub last_move: Offset,
    pub plies: u32,
    pub fen: String,
    pub result: Outcome,
    pub reason: Option<EndReason>,
    /// When the pieces were set up again.
    pub closed: Option<Moment>,
}

impl TrackedGames {
    pub fn by_key(&self) -> &BTreeMap<GameKey, TrackedGame> {
        &self.0
    }

    pub fn get(&self, key: &GameKey) -> Option<&TrackedGame> {
        self.0.get(key)
    }

    /// Finds the game that a TD names. Only an id that several boards have needs its `board`.
    pub(super) fn find(&self, id: &GameId, board: Option<BoardNumber>) -> Result<GameKey, Refused> {
        let is_named =
            |key: &&GameKey| key.game_id == *id && board.is_none_or(|it| it == key.board);
        match Vec::from_iter(self.0.keys().filter(is_named))[..] {
            [] => refuse("There is no such game in this tournament."),
            [key] => Ok(key.clone()),
            [first, second, ..] => refuse(format!(
                "Boards {} and {} both have a game with that id. Say which in `board`.",
                first.board, second.board
            )),
        }
    }

    /// The game with this key, which is added if it is new.
    pub(super) fn track(&mut self, key: &GameKey, now: HallTime) -> &mut TrackedGame {
        self.0.entry(key.clone()).or_insert_with(|| TrackedGame {
            began: now,
            began_after: Offset::START,
            last_move: Offset::START,
            plies: 0,
            fen: String::new(),
            result: Outcome::Unknown,
            reason: None,
            closed: None,
        })
    }

    pub(super) fn apply(&mut self, event: &StoredEvent, now: HallTime) {
        let is_new = self.get(&event.game).is_none();
        let game = self.track(&event.game, now);
        game.summarise(event);
        // A summary has no position, offsets or time of closing, and hides a withdrawn result.
        match event.kind() {
            Some(EventKind::GameStart { fen, .. }) if is_new => {
                (game.fen, game.began_after) = (fen.clone(), event.offset.plus(-1))
            }
            Some(
                EventKind::GameStart { fen, .. }
                | EventKind::TakeBack { fen, .. }
                | EventKind::Position { fen, .. },
            ) => game.fen.clone_from(fen),
            Some(EventKind::Move(made)) => {
                (game.fen, game.last_move) = (made.fen.clone(), event.offset)
            }
            Some(EventKind::Result { reason, .. }) => game.reason = Some(*reason),
            Some(EventKind::Game(_)) => game.closed = Some(now.ms),
            _ => {}
        }
    }

    pub(super) fn forget_offsets(&mut self) {
        for game in self.0.values_mut() {
            (game.began_after, game.last_move) = (Offset::START, Offset::START);
        }
    }
}

impl FromIterator<(GameKey, TrackedGame)> for TrackedGames {
    fn from_iter<I: IntoIterator<Item = (GameKey, TrackedGame)>>(games: I) -> Self {
        Self(games.into_iter().collect())
    }
}

impl TrackedGame {
    pub fn is_in_play(&self) -> bool {
        self.closed.is_none() && self.result == Outcome::Unknown && !self.is_annulled()
    }

    pub(super) fn is_annulled(&self) -> bool {
        self.reason == Some(EndReason::Annulled)
    }

    /// Updates the plies and the result by the same fold as every other reader of events.
    fn summarise(&mut self, event: &StoredEvent) {
        let mut summary = GameSummary::default();
        (summary.plies, summary.result, summary.reason) = (self.plies, self.result, self.reason);
        event
            .kind()
            .into_iter()
            .for_each(|kind| summary.apply(kind, event.at));
        (self.plies, self.result, self.reason) = (summary.plies, summary.result, summary.reason);
    }
}
