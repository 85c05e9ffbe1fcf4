//! The one writer of a journal, for a board and for the hub. It stores events with their index, shows
//! them, and gets over a failing disk and a damaged or deleted file.

use std::convert::Infallible;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};
use std::{fs, thread};

use anyhow::Context;
use rusqlite::Connection;
use tokio::sync::watch;

use super::error::Error;
use super::files::{self, StateDir};
use super::history::History;
use super::reader::JournalReader;
use super::recent::RecentEvents;
use super::schema::JOURNAL;
use super::{database, index};
use crate::games::{GameKey, Offset, OpenGames, StoredEvent};
use crate::machine;

const RETRY_AFTER: Duration = Duration::from_secs(2);
/// A larger database is checked for damage in the background, once the start is over.
const CHECKED_AT_ONCE_BYTES: u64 = 1 << 20;
const CHECK_AFTER: Duration = Duration::from_secs(2);

/// What the TD should be told about the record.
#[derive(Debug, PartialEq, Eq)]
pub enum StoreReport {
    AtRisk(String),
    Restored,
}

/// The database is not the file that it was.
pub struct NewFile {
    /// The offset of the last event that is in it already.
    pub last: Offset,
    /// What became of the old file, if there was one.
    pub loss: Option<String>,
}

pub struct Journal {
    directory: StateDir,
    /// `None` until the first commit, and while the disk fails.
    database: Option<Connection>,
    cache_pages: u32,
    /// The inode of the file that offsets count from.
    file: Option<u64>,
    /// What became of the last file, until there is a new one.
    loss: Option<String>,
    /// The file's queue is not the one in memory.
    is_queue_unsaved: bool,
    /// When the disk last failed, if it still does.
    failed_at: Option<Instant>,
    history: History,
    games: watch::Sender<OpenGames>,
}

impl Journal {
    /// Also returns what `read` finds, if there is a sound database. Nothing is written, so the
    /// caller can still refuse it. It fails only for a newer release's.
    ///
    /// `cache_pages` should hold what one commit touches. The kernel caches the rest.
    pub fn open<T>(
        directory: StateDir,
        cache_pages: u32,
        read: impl FnOnce(&JournalReader) -> Result<T, Error>,
    ) -> anyhow::Result<(Self, Option<T>)> {
        let path = files::database_in(directory.path());
        let mut games = OpenGames::default();
        let read_all = |reader: JournalReader| {
            if reader.has_queue()? {
                index::read_queue(&reader.database, &mut games)?;
            }
            Ok((index::last_offset(&reader.database)?, read(&reader)?))
        };
        let found = JournalReader::open_unshared(directory.path());
        let (found, damage) = match found.and_then(|reader| reader.map(read_all).transpose()) {
            Ok(found) => (found, None),
            Err(Error::Disk(_)) => (None, None),
            Err(Error::Damaged(cause)) => (None, Some(cause)),
            Err(newer) => {
                return Err(newer).with_context(|| format!("cannot use {}", path.display()));
            }
        };
        let (end, found) = found.unzip();
        let games = watch::Sender::new(games);
        let history = History::new(directory.path(), end.unwrap_or_default(), games.subscribe());
        history.set_damage(damage);
        let journal = Self {
            directory,
            database: None,
            cache_pages,
            file: end.and_then(|_| files::inode(&path)),
            loss: None,
            is_queue_unsaved: false,
            failed_at: None,
            history,
            games,
        };
        Ok((journal, found))
    }

    /// Searches the whole database for damage, which the next commit then deals with.
    pub fn check(&self) {
        let history = self.history.clone();
        let check = move || _ = history.read(JournalReader::check);
        if fs::metadata(self.path()).is_ok_and(|file| file.len() > CHECKED_AT_ONCE_BYTES) {
            thread::spawn(move || {
                thread::sleep(CHECK_AFTER);
                check();
            });
        } else {
            check();
        }
    }

    pub fn history(&self) -> &History {
        &self.history
    }

    pub fn directory(&self) -> &Path {
        self.directory.path()
    }

    pub fn is_failing(&self) -> bool {
        self.failed_at.is_some()
    }

    /// Whether a commit should be tried now, given whether the caller has cause for one.
    pub fn is_due(&self, has_cause: bool) -> bool {
        match self.failed_at {
            Some(failed_at) => machine::now() - failed_at >= RETRY_AFTER,
            None => has_cause || self.database.is_none() || self.history.damage().is_some(),
        }
    }

    /// Makes ready for [`Self::store`], and sets a damaged file aside.
    pub fn connect(&mut self) -> Result<(&Connection, Option<NewFile>), Error> {
        if let Some(cause) = self.history.damage() {
            self.database = None;
            let aside = files::set_aside(&self.path())?;
            self.history.drop_readers();
            self.history.set_damage(None);
            self.file = None;
            self.loss = Some(format!(
                "it was damaged ({cause}) and is kept as {}",
                aside.display()
            ));
        }
        // SQLite would go on writing to a file that has been deleted.
        if self.file.is_some() && self.file != files::inode(&self.path()) {
            (self.database, self.file) = (None, None);
            self.loss = Some(format!("{} was removed", self.path().display()));
        }
        let (database, new_file) = match self.database.take() {
            Some(database) => (database, None),
            None => self
                .reconnect()
                .inspect_err(|error| self.note_damage(error))?,
        };
        Ok((self.database.insert(database), new_file))
    }

    fn reconnect(&mut self) -> Result<(Connection, Option<NewFile>), Error> {
        self.history.drop_readers();
        files::create(self.directory())?;
        let mut database = JOURNAL.open(&self.path())?;
        let is_new = self.file.is_none();
        if index::catch_up(&mut database)? || is_new {
            let mut games = self.games.borrow().clone();
            index::read_queue(&database, &mut games)?;
            self.games.send_replace(games);
        }
        database.pragma_update(None, "cache_size", self.cache_pages)?;
        if !is_new {
            return Ok((database, None));
        }
        let last = index::last_offset(&database)?;
        (self.file, self.is_queue_unsaved) = (files::inode(&self.path()), true);
        let loss = self.loss.take();
        Ok((database, Some(NewFile { last, loss })))
    }

    /// Commits `events`, any earlier ones that are not stored, and what `write_more` adds. Only then
    /// does it show them. After [`Error::Damaged`], connect and try once more.
    pub fn store(
        &mut self,
        events: &[Arc<StoredEvent>],
        write_more: impl FnOnce(&Connection) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let mut database = self.take_database()?;
        let written = self.write(&mut database, events, write_more);
        let games = written.inspect_err(|error| self.note_damage(error))?;
        (self.database, self.failed_at, self.is_queue_unsaved) = (Some(database), None, false);
        self.show(events, games, true);
        Ok(())
    }

    fn write(
        &self,
        database: &mut Connection,
        events: &[Arc<StoredEvent>],
        write_more: impl FnOnce(&Connection) -> Result<(), Error>,
    ) -> Result<OpenGames, Error> {
        let mut games = self.games.borrow().clone();
        let mut records = games.apply(events, |game| self.history.record(game, Offset::END))?;
        let all: Vec<_> = self
            .history
            .recent()
            .unstored()
            .chain(events)
            .cloned()
            .collect();
        let transaction = database.transaction()?;
        for event in &all {
            if !records.contains_key(&event.game) {
                records.insert(event.game.clone(), self.history.latest_record(&event.game)?);
            }
            // A commit that was reported as failed can still have reached the disk. Nobody was shown
            // those rows, and the events that were shown instead take their places.
            let (game, id) = (&event.game, &event.id);
            transaction
                .prepare_cached("INSERT OR REPLACE INTO events VALUES (?, ?, ?, ?, ?, ?)")?
                .execute((
                    event.offset,
                    game.board,
                    &id.journal,
                    id.seq,
                    &game.game_id,
                    event.json(),
                ))?;
        }
        index::write(&transaction, &all, &records, &games)?;
        if self.is_queue_unsaved {
            index::write_queues(&transaction, &games, |_| true)?;
        }
        write_more(&transaction)?;
        transaction.commit()?;
        Ok(games)
    }

    /// Changes stored events, of which `change` must mark the index as out of date. The next commit
    /// brings that up to date.
    pub fn rewrite<T>(
        &mut self,
        change: impl FnOnce(&Connection) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let mut database = self.take_database()?;
        let transaction = database.transaction()?;
        let outcome = change(&transaction)?;
        transaction.commit()?;
        let end = self.history.end();
        *self.history.recent() = RecentEvents::after(end);
        self.games.send_replace(OpenGames::default());
        Ok(outcome)
    }

    /// The connection is put back only after a commit that succeeds.
    fn take_database(&mut self) -> Result<Connection, Error> {
        let database = self.database.take();
        database.ok_or(Error::Disk("it is not open".to_owned()))
    }

    /// Notes that the disk has failed, and returns whether that is news.
    pub fn fail(&mut self) -> bool {
        self.failed_at.replace(machine::now()).is_none()
    }

    /// Shows events that could not be stored. The next commit that succeeds stores them.
    pub fn show_unstored(&self, events: &[Arc<StoredEvent>]) {
        let mut games = self.games.borrow().clone();
        let load = |game: &GameKey| {
            Ok::<_, Infallible>(self.history.readable_record(game).unwrap_or_default())
        };
        let Ok(_) = games.apply(events, load);
        self.show(events, games, false);
    }

    fn show(&self, events: &[Arc<StoredEvent>], games: OpenGames, on_disk: bool) {
        self.history.recent().extend(events, on_disk);
        if !events.is_empty() {
            self.games.send_replace(games);
        }
    }

    /// Forgets all events but the disk's, which end by `end`. The rest are going to come again.
    pub fn forget_unstored(&self, end: Offset) {
        *self.history.recent() = RecentEvents::after(end);
        self.history.note_refill();
        self.games.send_modify(OpenGames::forget_records);
    }

    /// Moves the write-ahead log into the database now, so that no later commit has to.
    pub fn fold_log(&self) {
        let folded =
            (self.database.as_ref()).map(|it| it.execute_batch("PRAGMA wal_checkpoint(PASSIVE)"));
        if let Some(Err(error)) = folded {
            tracing::debug!("the journal's log stays as it is: {error}");
        }
    }

    pub fn close(self) {
        if let Some(Err(error)) = self.database.map(database::close) {
            tracing::warn!("the journal was not tidied, but nothing is lost: {error}");
        }
    }

    fn note_damage(&self, error: &Error) {
        if let Error::Damaged(cause) = error {
            self.history.set_damage(Some(cause.clone()));
        }
    }

    fn path(&self) -> PathBuf {
        files::database_in(self.directory())
    }
}
