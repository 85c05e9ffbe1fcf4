//! An event as it is shown and stored: the referee's words, and what places them.

use std::collections::BTreeMap;
use std::num::NonZeroU16;

use boardwatch_core::Event;
use serde::{Deserialize, Serialize};

use super::time_of_day;

/// The number on the table's card.
pub type BoardNumber = NonZeroU16;
/// A random name for one game at one board.
pub type GameId = String;
/// An event's place in one store. It rises, may skip, and is 0 before the first.
pub type Offset = i64;

/// Begins the journal ids of the hub's own events, and no board's.
pub const HUB_PREFIX: &str = "hub";

/// The last `seq` that is held of each journal id.
pub type HighWaterMarks = BTreeMap<String, i64>;

/// Names one of a board's events, in any store.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct EventId {
    pub journal: String,
    pub seq: i64,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StoredEvent {
    pub position: Offset,
    pub board: BoardNumber,
    pub journal: String,
    pub seq: i64,
    pub game_id: GameId,
    /// The very text that everyone is shown.
    pub json: String,
}

impl StoredEvent {
    /// Whether the hub said it about the board.
    pub fn is_hubs(&self) -> bool {
        self.journal.starts_with(HUB_PREFIX)
    }

    pub fn mark(&self) -> EventId {
        let (journal, seq) = (self.journal.clone(), self.seq);
        EventId { journal, seq }
    }

    /// What a reader hands back to get the events after this one. A position alone could name
    /// another event once history has been lost.
    pub fn cursor(&self) -> String {
        format!("{}.{}", self.position, self.journal)
    }
}

/// What the latest event was called, and so what the next will be.
#[derive(Clone, Debug)]
pub struct Numbering {
    pub board: BoardNumber,
    pub journal: String,
    pub seq: i64,
    pub position: Offset,
}

#[derive(Serialize)]
struct Shown<'a> {
    #[serde(flatten)]
    event: &'a Event,
    board: BoardNumber,
    journal: &'a str,
    seq: i64,
    game_id: &'a str,
    at: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    stored: Option<bool>,
}

impl Numbering {
    pub fn new(board: BoardNumber, position: Offset) -> Self {
        Self {
            board,
            journal: random_id(),
            seq: 0,
            position,
        }
    }

    /// Begins a new journal id, so that no `seq` can come to mean two events.
    pub fn renew(&mut self) {
        *self = Self::new(self.board, self.position);
    }

    pub fn stamp(&mut self, events: &[(GameId, Event)], stored: bool) -> Vec<StoredEvent> {
        let stamp_one = |(game_id, event): &(GameId, Event)| {
            self.seq += 1;
            self.position += 1;
            let shown = Shown {
                event,
                board: self.board,
                journal: &self.journal,
                seq: self.seq,
                game_id,
                at: time_of_day::now(),
                stored: (!stored).then_some(false),
            };
            StoredEvent {
                json: serde_json::to_string(&shown).expect("an event's keys are all text"),
                position: self.position,
                board: self.board,
                journal: self.journal.clone(),
                seq: self.seq,
                game_id: game_id.clone(),
            }
        };
        events.iter().map(stamp_one).collect()
    }
}

/// Sixteen hex digits that no other board, and no other day, will come up with.
pub fn random_id() -> String {
    let number = getrandom::u64().unwrap_or_else(|_| fastrand::u64(..));
    format!("{number:016x}")
}
