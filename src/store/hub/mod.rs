//! The hub's journal: every board's events, in the order that they came.
//!
//! The boards hold the originals. So when this file is lost or damaged, or its disk has failed for
//! too long, the cure is to forget what it had, and the boards send it again.

mod tables;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::mem;
use std::path::Path;
use std::sync::Arc;

use anyhow::ensure;
use boardwatch_core::{AlertId, Event};

use super::error::Error;
use super::files::{StateDir, database_in};
use super::history::{History, claimed_offset};
use super::index;
use super::journal::{Journal, StoreReport};
use super::numbering::Numbering;
use crate::games::{BoardNumber, EventId, GameKey, GameRecord, JournalId, Offset, StoredEvent};
pub use tables::{HeldEvents, HighWaterMarks, KeptTrace, SavedBoards};

/// No board's alert has an id so high, so one of the hub's can take its offset for an id.
const FIRST_OFFSET: Offset = Offset(1 << 32);
const CACHE_PAGES: u32 = 64;

/// Whether the hub raised this alert, and not a board.
pub fn is_hubs_alert(id: AlertId) -> bool {
    id.0 >= FIRST_OFFSET.0.unsigned_abs()
}

/// Whether this is an offset in a hub's journal, and not a board's.
pub fn is_hubs_offset(offset: Offset) -> bool {
    offset >= FIRST_OFFSET
}

/// Whether a hub gave this cursor out.
pub fn is_hubs_cursor(cursor: &str) -> bool {
    is_hubs_offset(claimed_offset(cursor))
}

pub struct HubJournal {
    journal: Journal,
    held: BTreeMap<BoardNumber, HeldEvents>,
    /// For the events that the hub itself adds about each board.
    numberings: BTreeMap<BoardNumber, Numbering>,
    /// The offset of the last event that was added.
    end: Offset,
    /// The events, boards and traces that wait for the next commit.
    events: Vec<Arc<StoredEvent>>,
    boards: SavedBoards,
    traces: Vec<KeptTrace>,
}

impl HubJournal {
    /// Each error is the user's to mend. A failing or damaged disk is none.
    pub fn open(directory: StateDir) -> anyhow::Result<(Self, SavedBoards)> {
        let (journal, found) = Journal::open(directory, CACHE_PAGES, tables::read)?;
        let found = found.unwrap_or_default();
        ensure!(
            !found.is_a_boards,
            "{} is a board's journal; give the hub a --state-dir of its own",
            database_in(journal.directory()).display()
        );
        journal.check();
        // A refilled or restored hub has events in another order. With a leap at each start, a
        // reader's old cursor cannot name one of them by chance.
        let leap = fastrand::i64(1 << 20..1 << 32);
        let journal = Self {
            end: journal.history().end().max(FIRST_OFFSET).plus(leap),
            journal,
            held: found.held,
            numberings: BTreeMap::new(),
            events: Vec::new(),
            boards: SavedBoards::new(),
            traces: Vec::new(),
        };
        Ok((journal, found.boards))
    }

    pub fn history(&self) -> &History {
        self.journal.history()
    }

    pub fn directory(&self) -> &Path {
        self.journal.directory()
    }

    pub fn is_failing(&self) -> bool {
        self.journal.is_failing()
    }

    pub fn held(&self, board: BoardNumber) -> &HeldEvents {
        static NONE: HeldEvents = HeldEvents {
            marks: BTreeMap::new(),
            digests: BTreeMap::new(),
        };
        self.held.get(&board).unwrap_or(&NONE)
    }

    pub fn has(&self, board: BoardNumber, id: &EventId) -> bool {
        let last = self.held(board).marks.get(&id.journal);
        last.is_some_and(|&last| last >= id.seq)
    }

    /// Gives a board's event its offset, unless it is here already or claims to be the hub's.
    pub fn add(&mut self, mut event: StoredEvent) -> Option<&StoredEvent> {
        if self.has(event.game.board, &event.id) || event.is_hubs() {
            return None;
        }
        let held = self.held.entry(event.game.board).or_default();
        held.marks.insert(event.id.journal.clone(), event.id.seq);
        held.digests
            .insert(event.id.journal.clone(), event.digest());
        self.end = self.end.plus(1);
        event.offset = self.end;
        self.events.push(Arc::new(event));
        self.events.last().map(AsRef::as_ref)
    }

    /// Adds an event of the hub's own, about a board.
    pub fn add_own(&mut self, GameKey { board, game_id }: GameKey, event: Event) {
        let new = || Numbering::new(board, JournalId::random_for_hub(), Offset::START);
        let numbering = self.numberings.entry(board).or_insert_with(new);
        numbering.offset = self.end;
        self.events.push(numbering.stamp(game_id, event, true));
        self.end = numbering.offset;
    }

    /// All that can be read of a game, with the events that wait for the next commit.
    pub fn record(&self, game: &GameKey) -> GameRecord {
        let stored = self.history().latest_record(game).unwrap_or_default();
        let mut record = Arc::unwrap_or_clone(stored);
        let waiting = self.events.iter().filter(|it| it.game == *game);
        waiting.for_each(|event| record.apply(event));
        record
    }

    /// The id for an alert that is the next event to be added.
    pub fn next_alert_id(&self) -> AlertId {
        AlertId(self.end.plus(1).0.unsigned_abs())
    }

    pub fn save_board(&mut self, board: BoardNumber, json: String) {
        self.boards.insert(board, json);
    }

    pub fn keep(&mut self, trace: KeptTrace) {
        self.traces.push(trace);
    }

    /// Stores whatever waits, and then shows the events, even if it could not.
    pub fn commit(&mut self) -> Option<StoreReport> {
        let is_idle = self.events.is_empty() && self.boards.is_empty() && self.traces.is_empty();
        let report = self.journal.is_due(!is_idle).then(|| self.try_to_store());
        if !self.events.is_empty() {
            self.journal.show_unstored(&mem::take(&mut self.events));
        }
        report.flatten()
    }

    fn try_to_store(&mut self) -> Option<StoreReport> {
        let was_failing = self.is_failing();
        let stored = match self.store() {
            Err(Error::Damaged(_)) => self.store(),
            stored => stored,
        };
        match stored {
            Ok(is_new_file) => (was_failing || is_new_file).then_some(StoreReport::Restored),
            Err(error) => self.journal.fail().then(|| {
                StoreReport::AtRisk(format!(
                    "The hub cannot store events in {} ({error}). They are still shown, and each \
                     board keeps its own, so leave the boards switched on until this is mended.",
                    self.directory().display()
                ))
            }),
        }
    }

    /// Returns whether the database is another file than it was.
    fn store(&mut self) -> Result<bool, Error> {
        let has_hole = self.history().recent().has_dropped_unstored();
        let (database, new_file) = self.journal.connect()?;
        let is_new_file = new_file.is_some();
        let is_replaced = new_file
            .as_ref()
            .is_some_and(|it| it.loss.is_some() || it.last > Offset::START);
        if is_replaced || has_hole {
            let (held, last) = (tables::held(database)?, index::last_offset(database)?);
            let how = new_file
                .and_then(|it| it.loss)
                .map(|how| format!(": {how}"));
            tracing::error!(
                "the hub's journal has lost events, which the boards will now send again{}",
                how.unwrap_or_default()
            );
            self.start_over(held, last);
        }
        let backlog: Vec<_> = self.history().recent().unstored().cloned().collect();
        self.journal.store(&self.events, |database| {
            let events = backlog.iter().chain(&self.events);
            tables::write(database, events, &self.boards, &self.traces)
        })?;
        (self.events, self.boards, self.traces) = Default::default();
        Ok(is_new_file)
    }

    /// Goes back to what the disk has. Storing later events would hide the hole before them, so
    /// those are dropped too.
    fn start_over(&mut self, held: BTreeMap<BoardNumber, HeldEvents>, last: Offset) {
        let end = self.history().end().max(last);
        self.held = held;
        self.numberings.clear();
        self.events.retain(|it| it.is_hubs() && it.offset > end);
        self.end = self.end.max(end);
        self.journal.forget_unstored(end);
    }

    pub fn close(self) {
        self.journal.close();
    }
}

impl History {
    /// A game's evidence, if the hub keeps it.
    pub fn kept_trace(&self, game: &GameKey) -> Result<Option<String>, Error> {
        let kept = self.read(|reader| tables::kept_trace(&reader.database, game))?;
        Ok(kept.map(|(_, lines)| lines))
    }
}
