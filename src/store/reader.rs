//! Reads a database without changing it, whether or not a daemon is writing to it.

use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use boardwatch_core::GameNumber;
use rusqlite::{Connection, OpenFlags, OptionalExtension, Row};
use serde::de::IgnoredAny;

use super::entry::{GameId, Numbering, Offset, StoredEvent};
use super::{Error, files, schema};

pub struct JournalReader {
    pub(super) database: Connection,
}

/// What the last commit left for the next start.
pub struct State {
    pub numbering: Numbering,
    pub file_born: Option<i64>,
    pub checkpoint: String,
}

impl JournalReader {
    /// `None` if nothing was ever stored in this state directory.
    pub fn open(directory: &Path) -> Result<Option<Self>, Error> {
        let path = files::database_in(directory);
        match Self::connect(&path, "") {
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
        database.execute_batch("PRAGMA cache_size = -128")?;
        Ok((schema::version(&database)? > 0).then_some(Self { database }))
    }

    /// The next `limit` events, oldest first.
    pub fn events_after(&self, position: Offset, limit: u32) -> Result<Vec<StoredEvent>, Error> {
        let entries: Vec<StoredEvent> = self
            .database
            .prepare_cached(
                "SELECT position, board, journal, seq, game_id, json FROM events
                 WHERE position > ? ORDER BY position LIMIT ?",
            )?
            .query_map((position, limit), entry)?
            .collect::<Result<_, _>>()?;
        // SQLite has no checksums, and would hand on whatever the disk gave it.
        let is_garbled =
            |entry: &&StoredEvent| serde_json::from_str::<IgnoredAny>(&entry.json).is_err();
        match entries.iter().find(is_garbled) {
            Some(entry) => Err(Error::Damaged(format!(
                "event {} is garbled",
                entry.position
            ))),
            None => Ok(entries),
        }
    }

    /// A game's trace, a few lines at a time. `None` if the game is unknown or too old.
    pub fn trace(self, game_id: &str) -> Result<Option<Trace>, Error> {
        let opening = self
            .database
            .query_row(
                "SELECT opening FROM games JOIN evidence ON evidence.id = opening
                 WHERE games.id = ?",
                [game_id],
                |row| row.get(0),
            )
            .optional()?;
        Ok(opening.map(|opening| Trace {
            reader: self,
            game_id: game_id.to_owned(),
            next: Some(opening),
        }))
    }

    pub(super) fn game_id(&self, number: GameNumber) -> Result<Option<GameId>, Error> {
        let query = "SELECT id FROM games WHERE number = ? ORDER BY opening DESC";
        Ok(self
            .database
            .query_row(query, [number.0], |row| row.get(0))
            .optional()?)
    }

    pub(super) fn game_number(&self, game_id: &str) -> Result<Option<GameNumber>, Error> {
        let query = "SELECT number FROM games WHERE id = ?";
        let number = self
            .database
            .query_row(query, [game_id], |row| row.get(0).map(GameNumber));
        Ok(number.optional()?)
    }

    pub(super) fn state(&self) -> Result<Option<State>, Error> {
        let position = last_position(&self.database)?;
        let query = "SELECT board, journal, seq, file_born, checkpoint FROM state";
        let state = self.database.query_row(query, [], |row| {
            Ok(State {
                numbering: Numbering {
                    board: row.get(0)?,
                    journal: row.get(1)?,
                    seq: row.get(2)?,
                    position,
                },
                file_born: row.get(3)?,
                checkpoint: row.get(4)?,
            })
        });
        Ok(state.optional()?)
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

fn entry(row: &Row<'_>) -> rusqlite::Result<StoredEvent> {
    Ok(StoredEvent {
        position: row.get(0)?,
        board: row.get(1)?,
        journal: row.get(2)?,
        seq: row.get(3)?,
        game_id: row.get(4)?,
        json: row.get(5)?,
    })
}

pub(super) fn last_position(database: &Connection) -> Result<Offset, Error> {
    let query = "SELECT coalesce(max(position), 0) FROM events";
    Ok(database.query_row(query, [], |row| row.get(0))?)
}

/// Holds no transaction between batches, so a slow reader cannot make the log grow.
pub struct Trace {
    reader: JournalReader,
    game_id: String,
    next: Option<i64>,
}

impl Iterator for Trace {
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
