//! The database's tables, and how an older database gets them.

use rusqlite::Connection;

use super::Error;

/// "BdWt", which marks the file as ours.
const APPLICATION_ID: i64 = 0x4264_5774;

/// Step `n` takes a database from version `n` to `n + 1`. Never edit a released step; add one.
/// Only a daemon migrates, so `JournalReader` must go on reading every version.
const MIGRATIONS: &[&str] = &["
    CREATE TABLE events (
        position INTEGER PRIMARY KEY,
        board    INTEGER NOT NULL,
        journal  TEXT NOT NULL,
        seq      INTEGER NOT NULL,
        game_id  TEXT NOT NULL,
        json     TEXT NOT NULL
    ) STRICT;

    -- Trace lines, a batch to a row. One game's rows are next to each other.
    CREATE TABLE evidence (
        id      INTEGER PRIMARY KEY,
        game_id TEXT NOT NULL,
        lines   TEXT NOT NULL
    ) STRICT;

    -- `opening` is the row of evidence that the game's trace begins with.
    CREATE TABLE games (
        id      TEXT PRIMARY KEY,
        number  INTEGER NOT NULL,
        opening INTEGER NOT NULL
    ) STRICT, WITHOUT ROWID;

    CREATE TABLE state (
        only           INTEGER PRIMARY KEY CHECK (only = 1),
        board          INTEGER NOT NULL,
        journal        TEXT NOT NULL,
        seq            INTEGER NOT NULL,
        file_born      INTEGER,
        evidence_bytes INTEGER NOT NULL,
        checkpoint     TEXT NOT NULL
    ) STRICT;

    -- The rest are the hub's, which has no `state`. First, the last event of each journal id.
    CREATE TABLE heard (
        board   INTEGER NOT NULL,
        journal TEXT NOT NULL,
        seq     INTEGER NOT NULL,
        PRIMARY KEY (board, journal)
    ) STRICT, WITHOUT ROWID;

    CREATE TABLE seats (
        board INTEGER PRIMARY KEY,
        json  TEXT NOT NULL
    ) STRICT;

    -- A game's whole trace is one row of evidence. Cards copied from one share a game's id.
    CREATE TABLE kept (
        board    INTEGER NOT NULL,
        game_id  TEXT NOT NULL,
        evidence INTEGER NOT NULL,
        PRIMARY KEY (board, game_id)
    ) STRICT, WITHOUT ROWID;
"];

/// How many migrations the database has had: 0 if it is empty.
pub fn version(database: &Connection) -> Result<usize, Error> {
    let number = |query| database.query_row(query, [], |row| row.get::<_, i64>(0));
    let version = number("PRAGMA user_version")?;
    if version == 0 && number("SELECT count(*) FROM sqlite_schema")? == 0 {
        return Ok(0);
    }
    if number("PRAGMA application_id")? != APPLICATION_ID || version < 1 {
        return Err(Error::Damaged("not a boardwatch journal".to_owned()));
    }
    usize::try_from(version)
        .ok()
        .filter(|&version| version <= MIGRATIONS.len())
        .ok_or(Error::Newer)
}

pub fn migrate(database: &mut Connection) -> Result<(), Error> {
    let from = version(database)?;
    Ok(upgrade(database, APPLICATION_ID, MIGRATIONS, from)?)
}

/// Takes the steps after version `from`, each whole or not at all.
pub fn upgrade(
    database: &mut Connection,
    application_id: i64,
    steps: &[&str],
    from: usize,
) -> rusqlite::Result<()> {
    for (version, step) in (1_i64..).zip(steps).skip(from) {
        let transaction = database.transaction()?;
        transaction.execute_batch(step)?;
        transaction.pragma_update(None, "application_id", application_id)?;
        transaction.pragma_update(None, "user_version", version)?;
        transaction.commit()?;
    }
    Ok(())
}
