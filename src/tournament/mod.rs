//! A tournament: its roster, its rounds, which game belongs to which pairing, and the results.
//! It does no I/O, is told the time, and makes no pairings.
//!
//! Drive it so: give it each of the hall's events with [`Tournament::hear`], and each of the TD's
//! commands with [`Tournament::obey`]. After either, and when a board begins a new game, send the
//! boards what [`Tournament::seat_players`] returns. When there are no more events to hear, call
//! [`Tournament::note_boards_heard`].

mod colours;
mod command;
mod corrections;
mod delay;
mod export;
mod expulsion;
mod games;
mod house;
mod import;
pub mod pairings;
mod readiness;
mod results;
mod roster;
mod round;
mod seating;
pub mod service;
mod stage;
#[cfg(test)]
mod tests;
mod view;

use std::collections::BTreeMap;

use boardwatch_core::BoardView;
use boardwatch_core::rules::TimeControl;
use boardwatch_core::time::{Millis, Moment};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

pub use colours::warnings_in;
pub use command::TournamentCommand;
pub use delay::Delay;
pub use export::{Records, Selection};
pub use games::{Game, Heard};
pub use house::DefaultSettings;
pub use import::Placing;
pub use roster::Member;
pub use round::Round;
pub use seating::{Errand, Told};
pub use view::Overview;

use crate::games::{BoardNumber, GameId};
use crate::tournament::pairings::{Name, NameKey, RoundNumber};
use round::{LegId, Pairing, PairingId};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tournament {
    pub setup: Setup,
    /// The club's, which goes on from one tournament to the next.
    pub roster: BTreeMap<NameKey, Member>,
    pub rounds: BTreeMap<RoundNumber, Round>,
    /// Every game since the first pairings came in. One that no pairing has is casual.
    pub games: BTreeMap<GameId, Game>,
    pub told: BTreeMap<BoardNumber, Told>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Setup {
    /// How many tournaments were finished before this one.
    pub serial: u32,
    pub name: String,
    pub site: String,
    /// By name, which is empty where a file has no sections.
    pub sections: BTreeMap<String, Section>,
    pub expelled: Vec<Name>,
    pub broadcast: Broadcast,
    /// Never used again, so that a stale command cannot reach another pairing.
    last_pairing: PairingId,
}

/// What is `None` is as the boards are set.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Section {
    pub book: Option<String>,
    pub time_control: Option<TimeControl>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Broadcast {
    pub on: bool,
    pub delay_s: u32,
}

impl Default for Broadcast {
    fn default() -> Self {
        Self {
            on: false,
            delay_s: 15 * 60,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Time {
    /// Runs only while the program does, and goes on from where it stopped.
    pub ms: Moment,
    /// The time of day, where the machine can be believed about it.
    pub at: Option<Timestamp>,
}

impl Time {
    fn since(self, earlier: Self) -> Millis {
        let by_day = self.at.zip(earlier.at);
        let by_day = by_day.map(|(now, then)| now.as_millisecond() - then.as_millisecond());
        by_day.unwrap_or(0).max(self.ms - earlier.ms)
    }
}

/// A sensor board as it is now.
#[derive(Clone, Copy)]
pub struct Table<'a> {
    pub game_id: &'a GameId,
    pub view: &'a BoardView,
    pub online: bool,
    /// All that it has said so far has been heard.
    pub is_heard: bool,
}

/// All that the tournament is told of the world, apart from events.
pub struct HallSnapshot<'a> {
    pub now: Time,
    pub house: &'a DefaultSettings,
    pub tables: BTreeMap<BoardNumber, Table<'a>>,
}

/// Why a command changed nothing.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Refused(String);

fn refuse<T>(sentence: impl Into<String>) -> Result<T, Refused> {
    Err(Refused(sentence.into()))
}

impl Tournament {
    /// Until it is, every game is watched as if there were no tournament.
    pub fn is_in_use(&self) -> bool {
        !self.rounds.is_empty()
    }

    fn pairings(&self) -> impl Iterator<Item = (&Round, &Pairing)> {
        let rounds = self.rounds.values();
        rounds.flat_map(|round| round.pairings.iter().map(move |pairing| (round, pairing)))
    }

    fn pairings_mut(&mut self) -> impl Iterator<Item = &mut Pairing> {
        self.rounds
            .values_mut()
            .flat_map(|round| &mut round.pairings)
    }

    fn round_mut(&mut self, number: RoundNumber) -> Result<&mut Round, Refused> {
        let round = self.rounds.get_mut(&number);
        round.ok_or_else(|| no_round(number))
    }

    fn pairing(&self, id: PairingId) -> Result<(&Round, &Pairing), Refused> {
        let mut pairings = self.pairings();
        pairings
            .find(|(_, pairing)| pairing.id == id)
            .ok_or_else(no_pairing)
    }

    fn pairing_mut(&mut self, id: PairingId) -> Result<&mut Pairing, Refused> {
        let mut pairings = self.pairings_mut();
        pairings
            .find(|pairing| pairing.id == id)
            .ok_or_else(no_pairing)
    }

    fn leg_mut(&mut self, id: LegId) -> Result<&mut round::Leg, Refused> {
        let legs = &mut self.pairing_mut(id.pairing)?.legs;
        let leg = id.game.checked_sub(1).and_then(|index| legs.get_mut(index));
        leg.ok_or_else(|| Refused(format!("That pairing has no game {}.", id.game)))
    }

    /// Leaves what is worth keeping for the next one: the roster and the settings.
    fn finish(&mut self) -> Result<(), Refused> {
        if let Some(round) = self.rounds.values().find(|round| round.is_open()) {
            return refuse(format!("Close round {} first.", round.number));
        }
        if self.is_in_use() {
            self.setup.serial += 1;
            self.setup.name.clear();
            self.setup.expelled.clear();
            self.rounds.clear();
            self.games.clear();
        }
        Ok(())
    }
}

fn no_round(number: RoundNumber) -> Refused {
    Refused(format!("There is no round {number}."))
}

fn no_pairing() -> Refused {
    Refused("That pairing is no longer there. Look at the round again.".to_owned())
}
