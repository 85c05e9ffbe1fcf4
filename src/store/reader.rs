//! Reads a journal of any version without changing it, whether or not a daemon is writing to it.

use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::sync::Arc;

use boardwatch_core::GameNumber;
use rusqlite::{Connection, OpenFlags, OptionalExtension};
use tempfile::TempDir;

use super::error::Error;
use super::index::ListPlace;
use super::schema::JOURNAL;
use super::{files, index};
use crate::games::{GameId, GameKey, GameRecord, ListedGame, Offset, StoredEvent};

pub struct JournalReader {
    pub(super) database: Connection,
    /// Where the database is, if it is a copy that goes when this does.
    _copy: Option<TempDir>,
}

impl JournalReader {
    /// `None` if nothing was ever stored in this state directory.
    pub fn open(directory: &Path) -> Result<Option<Self>, Error> {
        match Self::connect(&files::database_in(directory), "") {
            // Sharing takes a file beside the database, which a read-only disk cannot give.
            Err(Error::Disk(_)) => Self::open_unshared(directory),
            opened => opened,
        }
    }

    /// For when nobody is writing. If it can, it leaves not even SQLite's side files behind.
    pub(super) fn open_unshared(directory: &Path) -> Result<Option<Self>, Error> {
        let path = files::database_in(directory);
        let has_log = files::has_log(&path);
        Self::connect(&path, if has_log { "" } else { "?immutable=1" })
    }

    fn connect(path: &Path, query: &str) -> Result<Option<Self>, Error> {
        if !path.try_exists()? {
            return Ok(None);
        }
        let bytes = path.as_os_str().as_bytes().iter();
        let escaped: String = bytes.map(|byte| format!("%{byte:02x}")).collect();
        let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI;
        let database = Connection::open_with_flags(format!("file:{escaped}{query}"), flags)
            .map_err(|error| {
                std::fs::File::open(path).map_or_else(Error::from, |_| error.into())
            })?;
        database.execute_batch("PRAGMA cache_size = -64")?;
        let is_empty = JOURNAL.version(&database)? == 0;
        Ok((!is_empty).then_some(Self {
            database,
            _copy: None,
        }))
    }

    /// Whether it has the tables that release 0.1.0 lacked.
    pub(super) fn is_migrated(&self) -> Result<bool, Error> {
        Ok(JOURNAL.version(&self.database)? >= 2)
    }

    /// Whether its stored queue is up to date.
    pub(super) fn has_queue(&self) -> Result<bool, Error> {
        Ok(self.is_migrated()? && index::unindexed(&self.database)?.is_none())
    }

    /// Whether its games can be listed.
    pub(super) fn is_indexed(&self) -> Result<bool, Error> {
        Ok(JOURNAL.version(&self.database)? >= 3 && self.has_queue()?)
    }

    /// This journal or, if no daemon has indexed it yet, a temporary copy that is indexed.
    pub fn indexed(self) -> Result<Self, Error> {
        if self.is_indexed()? {
            return Ok(self);
        }
        let directory = TempDir::new()?;
        let path = files::database_in(directory.path());
        self.database
            .execute("VACUUM INTO ?", [path.to_string_lossy()])?;
        let mut database = JOURNAL.open(&path)?;
        index::catch_up(&mut database)?;
        Ok(Self {
            database,
            _copy: Some(directory),
        })
    }

    /// The next `limit` events, oldest first.
    pub fn events_after(&self, offset: Offset, limit: u32) -> Result<Vec<Arc<StoredEvent>>, Error> {
        index::events_after(&self.database, offset, limit)
    }

    /// Every game, oldest first. It needs an [indexed](Self::indexed) journal.
    pub fn games(&self) -> Result<Vec<ListedGame>, Error> {
        let is_a_game = |it: &ListedGame| it.summary.is_a_game();
        let games =
            index::games_before(&self.database, ListPlace::END, None, is_a_game, usize::MAX)?;
        Ok(games.into_iter().rev().collect())
    }

    /// A game as it stood at the event at `until`.
    pub fn record(&self, game: &GameKey, until: Offset) -> Result<GameRecord, Error> {
        let blank = match self.is_migrated()? {
            true => index::blank_record(&self.database, game)?,
            false => GameRecord::default(),
        };
        index::fold(&self.database, game, until, blank)
    }

    /// A game's trace, a few lines at a time. `None` if the game is unknown or too old.
    pub fn trace(self, game_id: &GameId) -> Result<Option<StoredTrace>, Error> {
        let query =
            "SELECT opening FROM games JOIN evidence ON evidence.id = opening WHERE games.id = ?";
        let opening = self.database.query_row(query, [game_id], |row| row.get(0));
        Ok(opening.optional()?.map(|opening| StoredTrace {
            reader: self,
            game_id: game_id.clone(),
            next: Some(opening),
        }))
    }

    pub(super) fn game_id(&self, number: GameNumber) -> Result<Option<GameId>, Error> {
        let query = "SELECT id FROM games WHERE number = ? ORDER BY opening DESC";
        let id = self.database.query_row(query, [number.0], |row| row.get(0));
        Ok(id.optional()?)
    }

    pub(super) fn game_number(&self, game_id: &GameId) -> Result<Option<GameNumber>, Error> {
        let query = "SELECT number FROM games WHERE id = ?";
        let number = self.database.query_row(query, [game_id], |row| row.get(0));
        Ok(number.optional()?.map(GameNumber))
    }

    /// Reads every page.
    pub(super) fn check(&self) -> Result<(), Error> {
        let query = "PRAGMA quick_check(1)";
        let verdict: String = self.database.query_row(query, [], |row| row.get(0))?;
        match verdict.lines().last() {
            Some("ok") => Ok(()),
            fault => Err(Error::Damaged(fault.unwrap_or_default().to_owned())),
        }
    }
}

/// Holds no transaction between batches of lines, so a slow reader cannot make the log grow.
pub struct StoredTrace {
    reader: JournalReader,
    game_id: GameId,
    next: Option<i64>,
}

impl Iterator for StoredTrace {
    type Item = Result<String, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        let id = self.next.take()?;
        let query = "SELECT lines FROM evidence WHERE id = ? AND game_id = ?";
        let database = &self.reader.database;
        let lines = database.query_row(query, (id, &self.game_id), |row| row.get(0));
        self.next = lines.is_ok().then_some(id + 1);
        lines.optional().map_err(Error::from).transpose()
    }
}
