//! The games that the boards have reported since the first pairings came in.

use std::collections::BTreeMap;

use boardwatch_core::chess::{BySide, Outcome, looks_set_up};
use boardwatch_core::time::Moment;
use boardwatch_core::{AlertKind, EndReason, EventKind, GameDetails};
use serde::{Deserialize, Serialize};
use shakmaty::fen::Fen;

use super::hall::HallTime;
use super::refusal::{Refused, refuse};
use crate::games::{BoardNumber, GameId, GameKey, GameSummary, JournalId, Offset, StoredEvent};
use crate::tournament::pairings::Score;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct TrackedGames(BTreeMap<GameKey, TrackedGame>);

/// As much of a game as the round needs. Its moves stay in the journal.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TrackedGame {
    /// When its start arrived or, if it is `late`, the latest that it can have begun.
    pub began: HallTime,
    /// The offset before the game's start, if that was seen. It orders games that arrived together.
    #[serde(rename = "after")]
    pub began_after: Offset,
    pub last_move: Offset,
    pub plies: u32,
    pub fen: String,
    pub result: Outcome,
    pub reason: Option<EndReason>,
    /// The loser made no move.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub forfeit: bool,
    /// When the pieces were set up again.
    pub closed: Option<Moment>,
    /// The journal of its latest event, which tells one Pi's games from another's.
    pub journal: Option<JournalId>,
    /// When it began by its board's clock, if it came in late and the TD has not said whose it is.
    pub late: Option<Moment>,
    /// How many plies it had when the journal was replaced, until they have come again.
    pub lost_plies: Option<u32>,
    /// Where those plies led. A move that was taken back can have the number of the last.
    pub lost_fen: Option<String>,
    /// The hub closed it or gave it its result, since its board has not.
    #[serde(default)]
    pub abandoned: bool,
    /// When the first of its events arrived or, if it is `late`, the one that showed it to have begun.
    pub arrived: Option<Moment>,
    #[serde(default)]
    pub sight: Sight,
    /// One of its moves was seen, and not worked out from a position.
    #[serde(default)]
    pub has_seen_move: bool,
    /// One of its moves was worked out from a position.
    #[serde(default)]
    pub has_had_guess: bool,
    /// The last move that was told was worked out from a position, and no TD has confirmed it.
    #[serde(default)]
    pub ends_in_guess: bool,
    /// The players that its record names. `None` if that is a TD's doing, or is not known.
    pub named: Option<PlayerNames>,
}

/// How much of a game its board saw.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Sight {
    #[default]
    Whole,
    /// It was picked up after moves that were not seen.
    Gap,
    /// It begins or goes on from a position that no moves on record lead to.
    Jump,
    EndUnseen,
}

pub type PlayerNames = BySide<Option<String>>;

pub(super) fn names_in(details: &GameDetails) -> PlayerNames {
    BySide::from_fn(|side| details.players[side].name.clone())
}

/// A game that ends with no result after no more plies than this was a false start.
pub(super) const FALSE_START_PLIES: u32 = 4;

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
            forfeit: false,
            closed: None,
            journal: None,
            late: None,
            lost_plies: None,
            lost_fen: None,
            abandoned: false,
            arrived: Some(now.ms),
            sight: Sight::Whole,
            has_seen_move: false,
            has_had_guess: false,
            ends_in_guess: false,
            named: Some(PlayerNames::default()),
        })
    }

    pub(super) fn get_mut(&mut self, key: &GameKey) -> Option<&mut TrackedGame> {
        self.0.get_mut(key)
    }

    pub(super) fn iter_mut(&mut self) -> impl Iterator<Item = (&GameKey, &mut TrackedGame)> {
        self.0.iter_mut()
    }

    pub fn late(&self) -> impl Iterator<Item = (&GameKey, &TrackedGame)> {
        self.0.iter().filter(|(_, game)| game.late.is_some())
    }

    /// Notes that there is no more doubt about whose a game is.
    pub(super) fn settle(&mut self, key: &GameKey) {
        self.0.entry(key.clone()).and_modify(|it| it.late = None);
    }

    /// Learns from an event that its board's late games are at least so old. Returns whether any is
    /// older than was known.
    pub(super) fn age_late_games(&mut self, event: &StoredEvent, now: HallTime) -> bool {
        let (board, game_id) = (event.game.board, GameId::default());
        let from_board = self.0.range_mut(GameKey { board, game_id }..);
        let mut is_older = false;
        for (_, game) in from_board.take_while(|(key, _)| key.board == board) {
            if let Some(start) = game.late
                && game.journal.as_ref() == Some(&event.id.journal)
                && now.ms - (event.ms() - start) < game.began.ms
            {
                (game.began, is_older) = (now.earlier_by(event.ms() - start), true);
            }
        }
        is_older
    }

    pub(super) fn apply(&mut self, event: &StoredEvent, now: HallTime) {
        let is_new = self.get(&event.game).is_none();
        let game = self.track(&event.game, now);
        // A refill gives a no-show's result again after its start, unless the board has lost it too.
        let is_start = matches!(event.kind(), Some(EventKind::GameStart { .. }));
        if is_start && game.is_unplayed() && !game.abandoned {
            (game.result, game.reason, game.forfeit) = (Outcome::Unknown, None, false);
        }
        game.summarise(event);
        if !event.is_hubs() {
            game.journal = Some(event.id.journal.clone());
        }
        game.note_sight(event);
        // A summary has no position, offsets or time of closing, and hides a withdrawn result.
        match event.kind() {
            Some(EventKind::GameStart { fen, .. }) if is_new => {
                (game.fen, game.began_after) = (fen.clone(), event.offset.plus(-1))
            }
            Some(
                EventKind::GameStart { fen, .. }
                | EventKind::TakeBack { fen, .. }
                | EventKind::Position { fen, .. },
            ) => {
                game.fen.clone_from(fen);
                game.note_refilled();
            }
            Some(EventKind::Move(made)) => {
                (game.fen, game.last_move) = (made.fen.clone(), event.offset);
                game.has_seen_move |= !made.recovered;
                game.ends_in_guess = made.recovered && !made.entered;
                game.has_had_guess |= game.ends_in_guess;
                game.note_refilled();
                if made.by_edit && event.is_hubs() {
                    (game.lost_plies, game.lost_fen) = (None, None);
                }
            }
            Some(EventKind::Result {
                reason, forfeit, ..
            }) => {
                (game.reason, game.forfeit) = (Some(*reason), *forfeit);
                if game.closed.is_none() {
                    game.abandoned = event.is_hubs();
                }
            }
            Some(EventKind::Game(_)) => {
                game.closed = Some(now.ms);
                game.abandoned =
                    event.is_hubs() && (game.abandoned || game.result == Outcome::Unknown);
            }
            _ => {}
        }
    }

    pub(super) fn forget_offsets(&mut self) {
        for game in self.0.values_mut() {
            (game.began_after, game.last_move) = (Offset::START, Offset::START);
            // A correction of its names may have been only in that journal.
            game.named = game.named.as_ref().map(|_| PlayerNames::default());
            if game.lost_plies.is_none() && game.plies > 0 {
                (game.lost_plies, game.lost_fen) = (Some(game.plies), Some(game.fen.clone()));
            }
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

    /// Whether it is still on its board, with no move made.
    pub(super) fn is_unplayed(&self) -> bool {
        self.plies == 0 && self.closed.is_none()
    }

    /// Whether it is more than a started clock, a false start or an annulled game.
    pub fn was_played(&self) -> bool {
        let may_be_false_start = self.closed.is_some() && self.sight == Sight::Whole;
        let least = if may_be_false_start {
            FALSE_START_PLIES
        } else {
            0
        };
        !self.is_annulled() && (self.result != Outcome::Unknown || self.plies > least)
    }

    pub(super) fn is_from_another_pi(&self, event: &StoredEvent) -> bool {
        (self.journal.as_ref()).is_some_and(|it| *it != event.id.journal)
    }

    pub(super) fn arrived_before(&self, started: HallTime) -> bool {
        self.arrived.is_some_and(|it| it < started.ms)
    }

    /// Whether it began before a round that `started` then, for all that is known.
    pub(super) fn began_before(&self, started: HallTime) -> bool {
        self.arrived_before(started) || self.began.is_before(started)
    }

    /// Sorts games by when they began.
    pub fn order(&self) -> (Moment, Offset) {
        (self.began.ms, self.began_after)
    }

    /// The score that the board's result comes to.
    pub(super) fn score(&self) -> Option<Score> {
        match (self.result, self.forfeit) {
            (Outcome::WhiteWins, true) => Some(Score::BlackForfeits),
            (Outcome::BlackWins, true) => Some(Score::WhiteForfeits),
            (result, _) => Score::played(result),
        }
    }

    pub(super) fn is_annulled(&self) -> bool {
        self.reason == Some(EndReason::Annulled)
    }

    /// Call it when an event has given the game its position.
    fn note_refilled(&mut self) {
        let is_there = (self.lost_fen.as_ref()).is_none_or(|fen| *fen == self.fen);
        if self.lost_plies == Some(self.plies) && is_there {
            (self.lost_plies, self.lost_fen) = (None, None);
        }
    }

    fn note_sight(&mut self, event: &StoredEvent) {
        self.sight = match event.kind() {
            Some(EventKind::Alert(it)) if it.kind == AlertKind::EndUnseen => Sight::EndUnseen,
            Some(EventKind::GameStart { fen, .. }) if !is_set_up(fen) => Sight::Gap,
            Some(EventKind::Position {
                after_ply: 1..,
                number_unknown: true,
                ..
            }) => Sight::Jump,
            // A position that has to be put right after guesses shows that they were not the moves.
            Some(EventKind::Position { .. }) if self.has_had_guess => Sight::Jump,
            Some(EventKind::Position { .. }) => self.sight.max(Sight::Gap),
            Some(EventKind::Move(made)) if made.number_unknown => Sight::Jump,
            // An edit tells every jump that it leaves again.
            Some(EventKind::Move(made)) if made.by_edit => self.sight.min(Sight::Gap),
            Some(EventKind::Move(_)) if self.sight == Sight::EndUnseen && self.closed.is_none() => {
                Sight::Gap
            }
            Some(EventKind::Move(made)) if made.recovered => self.sight.max(Sight::Gap),
            _ => self.sight,
        };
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

pub(super) fn is_set_up(fen: &str) -> bool {
    (fen.parse::<Fen>()).is_ok_and(|it| looks_set_up(&it.as_setup().board))
}
