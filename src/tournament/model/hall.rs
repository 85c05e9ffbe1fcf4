//! All that the tournament is told of the hall, apart from events.

use std::collections::BTreeMap;

use boardwatch_core::BoardView;
use boardwatch_core::time::{Millis, Moment};
use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use crate::games::{BoardNumber, GameKey};

pub struct HallSnapshot<'a> {
    pub now: HallTime,
    pub boards: BTreeMap<BoardNumber, BoardSnapshot<'a>>,
}

/// A sensor board as it is now.
#[derive(Clone, Copy)]
pub struct BoardSnapshot<'a> {
    pub game: &'a GameKey,
    pub view: &'a BoardView,
    pub online: bool,
    /// All of the board's events so far have arrived.
    pub is_caught_up: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct HallTime {
    /// A clock that runs only while the program does, and goes on from where it stopped.
    pub ms: Moment,
    /// The time of day, where the machine can be believed about it.
    pub at: Option<Timestamp>,
}

impl HallSnapshot<'_> {
    pub fn is_caught_up(&self, board: BoardNumber) -> bool {
        self.boards.get(&board).is_some_and(|it| it.is_caught_up)
    }
}

impl BoardSnapshot<'_> {
    pub fn is_watched(&self) -> bool {
        self.online && self.view.board.is_some()
    }
}

impl HallTime {
    /// Whether both clocks say so, since one stands while the program is down and the other can jump.
    pub fn is_before(self, other: Self) -> bool {
        self.ms < other.ms && self.at.zip(other.at).is_none_or(|(own, other)| own < other)
    }

    pub(super) fn earlier_by(self, time: Millis) -> Self {
        let by_day = |at: Timestamp| at.checked_sub(SignedDuration::from_millis(time)).ok();
        Self {
            ms: self.ms - time,
            at: self.at.and_then(by_day),
        }
    }

    pub fn since(self, earlier: Self) -> Millis {
        let by_day = self.at.zip(earlier.at);
        let by_day = by_day.map(|(now, then)| now.as_millisecond() - then.as_millisecond());
        by_day.unwrap_or(0).max(self.ms - earlier.ms)
    }
}
