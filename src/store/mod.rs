//! The journal: events, the evidence for them and a checkpoint, in one SQLite database.
//!
//! An event is committed before anyone can read it from the [`History`]. If the disk fails it is
//! shown all the same, marked, and stored when the disk is back.
//!
//! A `journal` id and a `seq` name one event for good. So the id is renewed whenever the next
//! start could count from an earlier `seq` than was shown: when the disk begins to fail, and when
//! the database is new, a copy, or another board's.

mod entry;
mod error;
mod evidence;
mod files;
mod hall;
mod history;
mod reader;
mod schema;
mod store;
#[cfg(test)]
mod tests;
pub mod time_of_day;

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use std::{fs, mem, thread};

use boardwatch_core::{Event, GameNumber};
use tokio::sync::watch;

pub use entry::{BoardNumber, EventId, GameId, HighWaterMarks, Offset, StoredEvent, random_id};
pub use error::Error;
pub use files::{StateDir, database_in};
pub use hall::{HallJournal, KeptTrace, Seats, is_hubs_alert};
pub use history::History;
pub use reader::JournalReader;
pub use schema::upgrade;

use entry::Numbering;
use evidence::Evidence;
use files::FileId;
use reader::State;
use store::{Commit, Store};

/// Evidence with no event waits this long, or until there is this much, to spare the SD card.
const BATCH_TIME: Duration = Duration::from_secs(30);
const BATCH_BYTES: usize = 64 << 10;
/// How much evidence is kept while the disk fails: about a dozen blitz games.
const UNSTORED_EVIDENCE_BYTES: usize = 1 << 20;
const RETRY_AFTER: Duration = Duration::from_secs(2);
/// A larger database is checked for damage while the board is already being watched.
const CHECKED_AT_ONCE_BYTES: u64 = 1 << 20;

/// What the TD should hear about the record.
#[derive(Debug, PartialEq, Eq)]
pub enum StoreReport {
    AtRisk(String),
    Restored,
}

pub struct Journal {
    directory: StateDir,
    evidence_cap: i64,
    /// `None` until the first commit, and while the disk fails.
    store: Option<Store>,
    /// The file that positions count from.
    file: Option<FileId>,
    numbering: Numbering,
    evidence: Evidence,
    /// When the oldest waiting evidence came.
    waiting_since: Option<Instant>,
    lacks_opening: bool,
    /// When the disk last failed, if it still does.
    failed: Option<Instant>,
    /// What became of the last file, to be told once there is a new one.
    loss: Option<String>,
    reports: Vec<StoreReport>,
    history: History,
    news: watch::Sender<()>,
}

impl Journal {
    /// Also returns the last checkpoint. Nothing is written until the first commit, so the caller
    /// can still refuse that checkpoint. It fails only with [`Error::Newer`].
    pub fn open(
        directory: StateDir,
        board: BoardNumber,
        evidence_cap: i64,
    ) -> Result<(Self, Option<String>), Error> {
        let state = JournalReader::open_unshared(directory.path())
            .and_then(|reader| reader.map_or(Ok(None), |reader| reader.state()));
        let (state, damage) = match state {
            Ok(state) => (state, None),
            Err(Error::Newer) => return Err(Error::Newer),
            Err(Error::Disk(_)) => (None, None),
            Err(damage) => (None, Some(damage)),
        };
        let file = state
            .as_ref()
            .and(FileId::of(&database_in(directory.path())).ok());
        let numbering = carry_on(state.as_ref(), board, file);
        let (news, listener) = watch::channel(());
        let history = History::new(directory.path(), numbering.position, listener);
        history.recent().damage = damage;
        let journal = Self {
            directory,
            evidence_cap,
            store: None,
            file,
            numbering,
            evidence: Evidence::default(),
            waiting_since: None,
            lacks_opening: false,
            failed: None,
            loss: None,
            reports: Vec::new(),
            history,
            news,
        };
        Ok((journal, state.map(|state| state.checkpoint)))
    }

    /// Searches the whole database for damage, which the next commit then deals with.
    pub fn check(&self) {
        let history = self.history();
        if fs::metadata(self.path()).is_ok_and(|file| file.len() > CHECKED_AT_ONCE_BYTES) {
            thread::spawn(move || history.check());
        } else {
            history.check();
        }
    }

    pub fn history(&self) -> History {
        self.history.clone()
    }

    pub fn directory(&self) -> &Path {
        self.directory.path()
    }

    /// For damage that only the caller can see. The next commit sets the database aside.
    pub fn declare_damaged(&mut self, damage: Error) {
        self.history.recent().damage = Some(damage);
    }

    /// Whether evidence was lost, so that the game's trace needs [`Self::open_trace`] again.
    pub fn lacks_opening(&self) -> bool {
        self.lacks_opening
    }

    /// Adds trace lines that can be replayed with nothing before them.
    pub fn open_trace(&mut self, game_id: &str, number: GameNumber, lines: &str) {
        self.lacks_opening = false;
        self.waiting_since.get_or_insert_with(Instant::now);
        self.evidence.open_trace(game_id, number, lines);
    }

    /// Adds trace lines to the next commit.
    pub fn note(&mut self, game_id: &str, lines: &str) {
        self.waiting_since.get_or_insert_with(Instant::now);
        self.evidence.add(game_id, lines);
    }

    /// Whether to commit although there is no event. Ask every second or so.
    pub fn is_due(&self) -> bool {
        if let Some(failed) = self.failed {
            return failed.elapsed() >= RETRY_AFTER
                || self.evidence.bytes() > UNSTORED_EVIDENCE_BYTES;
        }
        self.waiting_since
            .is_some_and(|since| since.elapsed() >= BATCH_TIME)
            || self.evidence.bytes() >= BATCH_BYTES
            || !self.reports.is_empty()
            || self.history.recent().damage.is_some()
    }

    /// Stores the events with the waiting evidence and the checkpoint, and then shows them.
    pub fn commit(&mut self, events: &[(GameId, Event)], checkpoint: &str) {
        let written = match self.write(events, checkpoint) {
            Err(Error::Damaged(cause)) => self
                .set_aside(&cause)
                .and_then(|()| self.write(events, checkpoint)),
            written => written,
        };
        let entries = match written {
            Ok(entries) => {
                self.succeeded();
                entries
            }
            Err(error) => {
                self.fail(&error);
                self.numbering.stamp(events, false)
            }
        };
        if !entries.is_empty() {
            self.history.recent().extend(entries);
            self.news.send_replace(());
        }
    }

    pub fn take_reports(&mut self) -> Vec<StoreReport> {
        mem::take(&mut self.reports)
    }

    pub fn close(self) {
        let unstored = self.history.recent().unstored().len();
        if unstored > 0 {
            tracing::error!("events that were shown but could not be stored: {unstored}");
        }
        if let Some(Err(error)) = self.store.map(Store::close) {
            tracing::warn!("the journal was not tidied, but nothing is lost: {error}");
        }
    }

    fn path(&self) -> PathBuf {
        database_in(self.directory())
    }

    fn write(
        &mut self,
        events: &[(GameId, Event)],
        checkpoint: &str,
    ) -> Result<Vec<StoredEvent>, Error> {
        if let Some(damage) = self.history.recent().damage.clone() {
            return Err(damage);
        }
        // SQLite would go on writing to a file that has been deleted.
        let in_place = FileId::of(&self.path()).ok();
        let mut store = match self
            .store
            .take()
            .filter(|store| Some(store.file) == in_place)
        {
            Some(store) => store,
            None => self.connect()?,
        };
        let mut numbering = self.numbering.clone();
        let entries = numbering.stamp(events, true);
        let backlog = self.history.recent().unstored();
        store.commit(&Commit {
            events: backlog.iter().map(AsRef::as_ref).chain(&entries).collect(),
            evidence: self.evidence.batches(),
            numbering: &numbering,
            checkpoint,
        })?;
        self.store = Some(store);
        self.numbering = numbering;
        Ok(entries)
    }

    fn connect(&mut self) -> Result<Store, Error> {
        self.history.drop_reader();
        files::create(self.directory())?;
        let store = Store::open(&self.path(), self.evidence_cap)?;
        if self.file != Some(store.file) {
            let last = store.last_position()?;
            self.numbering.position += self.history.recent().move_to_new_file(last);
            if self.file.replace(store.file).is_some() {
                self.lose_file(format!("{} was removed", self.path().display()));
            }
        }
        Ok(store)
    }

    fn set_aside(&mut self, cause: &str) -> Result<(), Error> {
        self.store = None;
        let aside = files::set_aside(&self.path())?;
        self.history.recent().forget_file();
        self.file = None;
        let aside = aside.display();
        self.lose_file(format!("it was damaged ({cause}) and is kept as {aside}"));
        Ok(())
    }

    fn lose_file(&mut self, how: String) {
        self.numbering.renew();
        self.lacks_opening = self
            .evidence
            .batches()
            .last()
            .is_none_or(|batch| batch.opens.is_none());
        self.loss = Some(how);
    }

    fn succeeded(&mut self) {
        self.history.recent().stored_up_to(self.numbering.position);
        self.evidence.clear();
        self.waiting_since = None;
        if self.failed.take().is_some() {
            self.reports.push(StoreReport::Restored);
        }
        if let Some(how) = self.loss.take() {
            self.reports.push(StoreReport::AtRisk(format!(
                "Earlier games are missing from the journal: {how}. A new journal has begun."
            )));
        }
    }

    fn fail(&mut self, error: &Error) {
        if self.failed.replace(Instant::now()).is_none() {
            self.numbering.renew();
            self.reports.push(StoreReport::AtRisk(format!(
                "Events cannot be stored in {} ({error}). The board is still watched, but leave \
                 it switched on until this is mended, and have the players keep score.",
                self.directory().display()
            )));
        }
        if self.evidence.bytes() > UNSTORED_EVIDENCE_BYTES {
            self.evidence.clear();
            self.lacks_opening = true;
        }
    }
}

/// A copy may be an old backup, or one of many cards made from a single one.
fn carry_on(state: Option<&State>, board: BoardNumber, file: Option<FileId>) -> Numbering {
    let Some(state) = state else {
        return Numbering::new(board, 0);
    };
    let is_original = state.file_born == file.and_then(|file| file.born);
    if is_original && state.numbering.board == board {
        state.numbering.clone()
    } else {
        Numbering::new(board, state.numbering.position)
    }
}
