//! Keeps track of the boards that a round cannot vouch for.

use std::collections::BTreeSet;

use boardwatch_core::time::Millis;
use boardwatch_core::{EndReason, GamePhase};
use serde::{Deserialize, Serialize};

use super::games::{Sight, TrackedGame, TrackedGames};
use super::hall::{BoardSnapshot, HallSnapshot};
use super::results::deciding_game;
use super::round::{Leg, Pairing, Round};
use super::rounds::Rounds;
use crate::games::BoardNumber;

/// No whole game is played in a shorter outage.
const SHORTEST_GAME: Millis = 30_000;

/// Why a game may be missing from the record, or be under the wrong players.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum DoubtKind {
    /// The tournament's database has been put back from a copy, or the hub's journal was lost.
    Recovered,
    /// A game came in late, and has been given to the likeliest pairing.
    Guessed,
    /// A game came in late, and no pairing was waiting for it.
    Unplaced,
    /// The board was not watched when a game was due or in play.
    Unwatched,
    /// The record of a game breaks off, as when its Pi is replaced.
    Unfinished,
    /// A game has a result, and none of it was seen.
    Unrecorded,
    /// The journal has lost a game's moves.
    Lost,
}

impl Rounds {
    /// Notes whose backlog is in, and which games may have been played unseen. Returns whether that
    /// must be stored.
    pub fn note_caught_up(&mut self, games: &TrackedGames, hall: &HallSnapshot) -> bool {
        let notes = |rounds: &Self| {
            let boards: usize = rounds.iter().map(|it| it.sensor_boards.len()).sum();
            let marks = rounds.legs().flat_map(|it| [it.unwatched, it.interrupted]);
            boards + marks.filter(|&it| it).count()
        };
        let before = notes(self);
        let mut known = BTreeSet::new();
        for round in self.iter_mut() {
            if !round.is_closed() {
                round.note_sensor_boards(|it| hall.boards.contains_key(&it) || known.contains(&it));
            }
            known.extend(round.sensor_boards.iter().copied());
            round.watch(games, hall);
        }
        notes(self) > before
    }

    /// Call it when a board's Pi or card has been changed. The last one may have held a game that it
    /// never sent.
    pub(super) fn note_new_card(&mut self, board: BoardNumber, games: &TrackedGames) {
        let is_in_play = |leg: &Leg| deciding_game(leg, games).is_some_and(|it| it.is_in_play());
        for round in self.iter_mut().filter(|it| it.started().is_some()) {
            let own = round.pairings.iter_mut().filter(|it| it.board == board);
            let legs = own
                .flat_map(|it| &mut it.legs)
                .take_while(|it| !is_in_play(it));
            legs.for_each(|leg| leg.unwatched |= leg.is_awaited());
        }
    }

    /// Call it when the program starts. It cannot know for how long it was down, or what the boards
    /// missed meanwhile.
    pub fn note_restart(&mut self) {
        for round in self.iter_mut().filter(|it| it.started().is_some()) {
            round.has_had_restart = true;
            if round.is_open() {
                round.pairings.iter_mut().for_each(note_unwatched);
            }
        }
    }
}

impl Round {
    pub(super) fn note_sensor_boards(&mut self, has_sensors: impl Fn(BoardNumber) -> bool) {
        let boards = self.pairings.iter().map(|pairing| pairing.board);
        self.sensor_boards
            .extend(boards.filter(|&it| has_sensors(it)));
    }

    fn watch(&mut self, games: &TrackedGames, hall: &HallSnapshot) {
        // A Pi that sees no board may be a replaced one, and the games may be on another.
        let has_told_all = |it: &BoardSnapshot| it.is_caught_up && it.is_watched();
        (self.out_of_touch).retain(|it| !hall.boards.get(it).is_some_and(has_told_all));
        let is_open = self.is_open();
        // A board that has not been heard yet may turn out to have sensors.
        for pairing in &mut self.pairings {
            let number = pairing.board;
            // The TD can start the round, or enter a result, in the seconds before an outage shows.
            let is_untold = !self.journals.contains_key(&number) && !pairing.has_begun()
                || pairing.legs.iter().any(Leg::lacks_its_game);
            if is_open && is_untold && !hall.is_caught_up(number) {
                self.out_of_touch.insert(number);
            }
            if let Some(board) = hall.boards.get(&number).filter(|it| it.is_watched()) {
                let is_back = self.unwatched_since.remove(&number).is_some();
                if is_open {
                    vouch_for_return_game(pairing, games, board);
                    if !pairing.has_begun() && may_be_played_unfollowed(board, is_back) {
                        note_unwatched(pairing);
                    }
                }
            } else if let Some(&since) = self.unwatched_since.get(&number) {
                // The round may have been closed meanwhile.
                if hall.now.ms - since >= SHORTEST_GAME {
                    note_unwatched(pairing);
                }
            } else if is_open {
                self.unwatched_since.insert(number, hall.now.ms);
            }
        }
    }
}

/// Whether a board shows no game that is known, though its clock runs or it `is_back` from an outage.
fn may_be_played_unfollowed(board: &BoardSnapshot, is_back: bool) -> bool {
    let is_running = board.view.clock.is_some_and(|it| it.running.is_some());
    matches!(board.view.phase, GamePhase::Waiting | GamePhase::Adrift) && (is_running || is_back)
}

fn note_unwatched(pairing: &mut Pairing) {
    for leg in &mut pairing.legs {
        leg.unwatched |= leg.is_awaited();
        leg.interrupted |= !leg.segments.is_empty() && leg.confirmed.is_none();
    }
}

/// A return game was not missed if the first game began before the outage, and is still on the board.
fn vouch_for_return_game(pairing: &mut Pairing, games: &TrackedGames, board: &BoardSnapshot) {
    // A board can show a game that has left it: from a restored card, or with a result that it was told.
    let is_still_there = |it: &TrackedGame| {
        it.closed.is_none() && it.sight != Sight::EndUnseen && it.reason != Some(EndReason::Td)
    };
    if let [first, second] = &mut pairing.legs[..]
        && !first.unwatched
        && first.segments.len() == 1
        && first.game() == Some(board.game)
        && board.is_caught_up
        && games.get(board.game).is_some_and(is_still_there)
        && matches!(board.view.phase, GamePhase::Playing | GamePhase::Over)
    {
        second.unwatched = false;
    }
}
