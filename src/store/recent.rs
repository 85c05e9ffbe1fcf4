//! The latest events, in memory. A reader that keeps up never touches the disk.

use std::collections::VecDeque;
use std::sync::Arc;

use crate::games::{Offset, StoredEvent};

/// How much JSON is kept once it is on the disk.
const STORED_BYTES: usize = 64 << 10;
/// How much JSON is kept while the disk fails: some sixty blitz games.
const UNSTORED_BYTES: usize = 2 << 20;

pub struct RecentEvents {
    events: VecDeque<Arc<StoredEvent>>,
    bytes: usize,
    /// Events up to here are read from the disk, and later ones from `events`.
    floor: Offset,
    /// Events after this one are not on the disk yet.
    stored: Offset,
}

impl RecentEvents {
    /// None yet, after a disk whose events go up to `end`.
    pub fn after(end: Offset) -> Self {
        Self {
            events: VecDeque::new(),
            bytes: 0,
            floor: end,
            stored: end,
        }
    }

    pub fn floor(&self) -> Offset {
        self.floor
    }

    /// The offset of the newest event.
    pub fn end(&self) -> Offset {
        self.events.back().map_or(self.floor, |event| event.offset)
    }

    pub fn since(&self, offset: Offset) -> impl DoubleEndedIterator<Item = &Arc<StoredEvent>> {
        let seen = self.events.partition_point(|event| event.offset <= offset);
        self.events.range(seen..)
    }

    pub fn unstored(&self) -> impl DoubleEndedIterator<Item = &Arc<StoredEvent>> {
        self.since(self.stored)
    }

    /// Whether the disk has failed for longer than memory holds.
    pub fn has_dropped_unstored(&self) -> bool {
        self.floor > self.stored
    }

    /// Adds events. If they are `on_disk`, so are all before them.
    pub fn extend(&mut self, events: &[Arc<StoredEvent>], on_disk: bool) {
        self.bytes += events.iter().map(|it| it.json().len()).sum::<usize>();
        self.events.extend(events.iter().cloned());
        if on_disk {
            self.stored = self.end();
        }
        while let Some(oldest) = self.events.pop_front_if(|oldest| {
            self.bytes
                > if oldest.offset <= self.stored {
                    STORED_BYTES
                } else {
                    UNSTORED_BYTES
                }
        }) {
            self.bytes -= oldest.json().len();
            self.floor = oldest.offset;
        }
    }

    /// The database is now another file, whose events end at `last`. All that memory holds must
    /// be stored again, after those. Returns how far offsets have moved to make room.
    pub fn move_after(&mut self, last: Offset) -> i64 {
        let shift = (last.0 - self.floor.0).max(0);
        for event in &mut self.events {
            Arc::make_mut(event).offset.0 += shift;
        }
        self.floor = self.floor.plus(shift);
        self.stored = self.floor;
        shift
    }
}
