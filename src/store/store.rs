//! The one connection that writes.

use std::path::Path;

use rusqlite::config::DbConfig;
use rusqlite::{Connection, OptionalExtension, params};

use super::entry::{Numbering, Offset, StoredEvent};
use super::evidence::Batch;
use super::files::FileId;
use super::{Error, reader, schema};

/// A lowered cap is reached over many commits, so that none of them is slow.
const MOST_PRUNED_AT_ONCE: usize = 64;

pub struct Store {
    database: Connection,
    pub file: FileId,
    evidence_cap: i64,
}

/// What one transaction holds.
pub struct Commit<'a> {
    pub events: Vec<&'a StoredEvent>,
    pub evidence: &'a [Batch],
    pub numbering: &'a Numbering,
    pub checkpoint: &'a str,
}

impl Store {
    pub fn open(path: &Path, evidence_cap: i64) -> Result<Self, Error> {
        Ok(Self {
            database: connect(path)?,
            file: FileId::of(path)?,
            evidence_cap,
        })
    }

    pub fn last_position(&self) -> Result<Offset, Error> {
        reader::last_position(&self.database)
    }

    /// Returns once it is on the disk.
    pub fn commit(&mut self, commit: &Commit<'_>) -> Result<(), Error> {
        let transaction = self.database.transaction()?;
        for entry in &commit.events {
            insert_event(&transaction, entry)?;
        }
        let mut evidence_bytes = evidence_bytes(&transaction)?;
        for batch in commit.evidence {
            evidence_bytes += insert_evidence(&transaction, batch)?;
        }
        let evidence_bytes = prune(&transaction, evidence_bytes, self.evidence_cap)?;
        let Numbering {
            board,
            journal,
            seq,
            ..
        } = commit.numbering;
        transaction
            .prepare_cached("INSERT OR REPLACE INTO state VALUES (1, ?, ?, ?, ?, ?, ?)")?
            .execute(params![
                board,
                journal,
                seq,
                self.file.born,
                evidence_bytes,
                commit.checkpoint
            ])?;
        Ok(transaction.commit()?)
    }

    pub fn close(self) -> Result<(), Error> {
        tidy(&self.database)
    }
}

/// Creates or migrates the database as need be.
pub fn connect(path: &Path) -> Result<Connection, Error> {
    let mut database = Connection::open(path)?;
    // We drop the connection when something is wrong, and the files must then stay as they are.
    database.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
    schema::version(&database)?;
    database.execute_batch(
        "PRAGMA busy_timeout = 250;
         PRAGMA journal_mode = WAL;
         PRAGMA synchronous = FULL;
         PRAGMA cache_size = -256;
         PRAGMA journal_size_limit = 8388608;",
    )?;
    schema::migrate(&mut database)?;
    Ok(database)
}

/// Empties the log into the database, so that the one file holds everything.
pub fn tidy(database: &Connection) -> Result<(), Error> {
    Ok(database.execute_batch("PRAGMA wal_checkpoint(TRUNCATE)")?)
}

pub fn insert_event(database: &Connection, entry: &StoredEvent) -> Result<(), Error> {
    // A commit that was reported as failed can still have reached the disk. Nobody was shown
    // those rows, and the events that were shown instead take their places.
    database
        .prepare_cached("INSERT OR REPLACE INTO events VALUES (?, ?, ?, ?, ?, ?)")?
        .execute(params![
            entry.position,
            entry.board,
            entry.journal,
            entry.seq,
            entry.game_id,
            entry.json
        ])?;
    Ok(())
}

fn evidence_bytes(database: &Connection) -> Result<i64, Error> {
    let mut query = database.prepare_cached("SELECT evidence_bytes FROM state")?;
    let bytes = query.query_row([], |row| row.get(0)).optional()?;
    Ok(bytes.unwrap_or(0))
}

/// Returns its size.
fn insert_evidence(database: &Connection, batch: &Batch) -> Result<i64, Error> {
    let id = database
        .prepare_cached("INSERT INTO evidence (game_id, lines) VALUES (?, ?)")?
        .insert([&batch.game_id, &batch.lines])?;
    if let Some(number) = batch.opens {
        database
            .prepare_cached("INSERT OR IGNORE INTO games VALUES (?, ?, ?)")?
            .execute(params![batch.game_id, number.0, id])?;
    }
    Ok(batch.lines.len() as i64)
}

/// Drops the oldest evidence, and returns the size of the rest. The newest row always stays, or
/// SQLite would use its id again.
fn prune(database: &Connection, mut bytes: i64, cap: i64) -> Result<i64, Error> {
    for _ in 0..MOST_PRUNED_AT_ONCE {
        if bytes <= cap {
            break;
        }
        let dropped: Option<i64> = database
            .prepare_cached(
                "DELETE FROM evidence
                 WHERE id = (SELECT min(id) FROM evidence) AND id < (SELECT max(id) FROM evidence)
                 RETURNING octet_length(lines)",
            )?
            .query_row([], |row| row.get(0))
            .optional()?;
        let Some(dropped) = dropped else { break };
        bytes -= dropped;
    }
    Ok(bytes)
}
