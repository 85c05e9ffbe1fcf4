//! The referee: stamped inputs in, events out. It does no I/O and is told the time.
//!
//! Drive it so: give each input to [`Referee::handle`] as it arrives, call [`Referee::advance`]
//! when [`Referee::next_wake`] comes with no input, and take [`Referee::drain`] after either.
//! A deadline is always decided at its own moment, however late the call, so a live run and a
//! replay of its trace agree.

mod event;
mod input;
mod settings;

use serde::{Deserialize, Serialize};

pub use event::*;
pub use input::*;
pub use settings::{Settings, Thresholds};

use crate::time::Moment;

/// What survives a restart.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Checkpoint {
    version: u32,
}

/// The board and clock as they are now. It is not an event, and is not stored.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct View {
    pub game_number: GameNumber,
    /// The squares as sensed, or `None` while the board is away.
    pub board: Option<String>,
    /// The position that the record ends with.
    pub fen: Option<String>,
    pub ply: u32,
    pub clock: Option<ClockReading>,
}

pub struct Referee {
    settings: Settings,
    events: Vec<Event>,
}

impl Referee {
    pub fn new(settings: Settings) -> Self {
        Self {
            settings,
            events: Vec::new(),
        }
    }

    /// Decides what was due up to `now`, then takes the input in.
    pub fn handle(&mut self, _now: Moment, _input: Input) {}

    /// Decides what was due up to `now`.
    pub fn advance(&mut self, _now: Moment) {}

    /// When something is next due.
    pub fn next_wake(&self) -> Option<Moment> {
        None
    }

    /// The trace has ended: time runs on until nothing is pending, and the game is closed.
    pub fn finish(&mut self) {}

    /// The events decided since the last call.
    pub fn drain(&mut self) -> impl Iterator<Item = Event> + '_ {
        self.events.drain(..)
    }

    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Store it with each batch of events, and give it back as [`Input::Resume`] after a restart.
    pub fn checkpoint(&self) -> Checkpoint {
        Checkpoint { version: 1 }
    }

    pub fn view(&self) -> View {
        View {
            game_number: 1,
            board: None,
            fen: None,
            ply: 0,
            clock: None,
        }
    }
}
