//! Opens any of our SQLite databases for writing, and brings an older one up to date.

use std::path::Path;

use rusqlite::Connection;
use rusqlite::config::DbConfig;

use super::error::Error;

/// One kind of database.
pub struct Schema {
    /// What it holds, for messages.
    pub name: &'static str,
    /// Marks a file as this kind.
    pub application_id: i64,
    /// Step `n` takes a database from version `n` to `n + 1`. Never edit a released step; add one.
    pub migrations: &'static [&'static str],
}

impl Schema {
    /// Creates or migrates the database. One that is not ours, or is newer, is left as it is.
    pub fn open(&self, path: &Path) -> Result<Connection, Error> {
        let mut database = Connection::open(path)?;
        // A connection is dropped when something is wrong, and the files must then stay as they are.
        database.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
        let from = self.version(&database)?;
        database.execute_batch(
            "PRAGMA busy_timeout = 250;
             PRAGMA journal_mode = WAL;
             PRAGMA synchronous = FULL;
             PRAGMA cache_size = -256;
             PRAGMA wal_autocheckpoint = 2000;
             PRAGMA journal_size_limit = 8388608;",
        )?;
        for (version, step) in (1_i64..).zip(self.migrations).skip(from) {
            let transaction = database.transaction()?;
            transaction.execute_batch(step)?;
            transaction.pragma_update(None, "application_id", self.application_id)?;
            transaction.pragma_update(None, "user_version", version)?;
            transaction.commit()?;
        }
        Ok(database)
    }

    /// How many migrations the database has had: 0 if it is empty.
    pub fn version(&self, database: &Connection) -> Result<usize, Error> {
        let number = |query| database.query_row(query, [], |row| row.get::<_, i64>(0));
        let version = number("PRAGMA user_version")?;
        if version == 0 && number("SELECT count(*) FROM sqlite_schema")? == 0 {
            return Ok(0);
        }
        if number("PRAGMA application_id")? != self.application_id || version < 1 {
            return Err(Error::Damaged(format!("not a boardwatch {}", self.name)));
        }
        usize::try_from(version)
            .ok()
            .filter(|&version| version <= self.migrations.len())
            .ok_or(Error::Newer)
    }
}

/// Empties the write-ahead log into the database, so that the one file holds everything.
pub fn close(database: Connection) -> Result<(), Error> {
    Ok(database.execute_batch("PRAGMA wal_checkpoint(TRUNCATE)")?)
}
