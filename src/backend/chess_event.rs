//! The start of a chess event, which puts the last one away.

use std::time::Duration;

use boardwatch_core::ChessEventId;
use boardwatch_core::time::Millis;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{LiveBoards, WantedSettings};
use crate::games::{CurrentEvent, random_id};
use crate::store::time_of_day;

/// Its JSON is a stored format.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct EventStart {
    pub id: ChessEventId,
    /// The time of day, where its machine could be believed about that.
    pub at: Option<Timestamp>,
}

/// How a board is told of an event, which may be long after that began.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct NewEvent {
    #[serde(flatten)]
    pub start: EventStart,
    /// It began at least this long ago.
    pub ago_ms: Millis,
}

impl EventStart {
    pub fn now() -> Self {
        let (id, at) = (ChessEventId(random_id()), time_of_day::now());
        Self { id, at }
    }

    pub fn told_after(self, age: Duration) -> NewEvent {
        let ago_ms = age.as_millis().try_into().unwrap_or(Millis::MAX);
        NewEvent {
            start: self,
            ago_ms,
        }
    }
}

pub fn current_event(boards: &LiveBoards, wanted: &WantedSettings) -> CurrentEvent {
    let of_boards = boards
        .iter()
        .filter_map(|(&board, live)| Some((board, live.view.events.as_ref()?.current.clone()?)));
    CurrentEvent {
        of_hall: wanted.event.as_ref().map(|it| it.id.clone()),
        of_boards: of_boards.collect(),
    }
}
