//! Gives new events their ids and offsets.

use std::sync::Arc;

use boardwatch_core::Event;

use super::time_of_day;
use crate::games::{BoardNumber, EventId, GameId, GameKey, JournalId, Offset, StoredEvent};

/// The id and offset of a board's latest event, and so those of its next.
#[derive(Clone, Debug)]
pub struct Numbering {
    pub board: BoardNumber,
    pub last: EventId,
    pub offset: Offset,
}

impl Numbering {
    pub fn new(board: BoardNumber, journal: JournalId, offset: Offset) -> Self {
        let last = EventId { journal, seq: 0 };
        Self {
            board,
            last,
            offset,
        }
    }

    /// Begins a new journal id, so that no `seq` can come to mean two events.
    pub fn renew(&mut self) {
        *self = Self::new(self.board, JournalId::random(), self.offset);
    }

    pub fn stamp(&mut self, game_id: GameId, event: Event, on_disk: bool) -> Arc<StoredEvent> {
        self.last.seq += 1;
        self.offset = self.offset.plus(1);
        let (id, at) = (self.last.clone(), time_of_day::now());
        let game = GameKey {
            board: self.board,
            game_id,
        };
        Arc::new(StoredEvent::new(self.offset, id, game, at, event, on_disk))
    }
}
