//! The hub's statements.

use std::collections::BTreeMap;
use std::path::Path;

use rusqlite::{Connection, OptionalExtension, params};

use super::{KeptTrace, Seats};
use crate::store::files::FileId;
use crate::store::{
    BoardNumber, Error, HighWaterMarks, JournalReader, Offset, StoredEvent, reader, store,
};

pub struct Tables {
    database: Connection,
    pub file: FileId,
}

/// What an earlier run left.
#[derive(Default)]
pub struct Found {
    pub is_a_boards: bool,
    pub last: Offset,
    pub have: BTreeMap<BoardNumber, HighWaterMarks>,
    pub seats: Seats,
}

pub fn read(reader: &JournalReader) -> Result<Found, Error> {
    let database = &reader.database;
    let mut seats = database.prepare("SELECT board, json FROM seats")?;
    let seats = seats.query_map([], |row| Ok((row.get(0)?, row.get(1)?)))?;
    Ok(Found {
        is_a_boards: reader.state()?.is_some(),
        last: reader::last_position(database)?,
        have: have(database)?,
        seats: seats.collect::<Result<_, _>>()?,
    })
}

fn have(database: &Connection) -> Result<BTreeMap<BoardNumber, HighWaterMarks>, Error> {
    let mut have = BTreeMap::<_, HighWaterMarks>::new();
    let mut query = database.prepare("SELECT board, journal, seq FROM heard")?;
    let mut rows = query.query([])?;
    while let Some(row) = rows.next()? {
        (have.entry(row.get(0)?).or_default()).insert(row.get(1)?, row.get(2)?);
    }
    Ok(have)
}

/// Its row of evidence, and its lines.
pub fn kept_trace(
    database: &Connection,
    board: BoardNumber,
    game_id: &str,
) -> Result<Option<(i64, String)>, Error> {
    let query = "SELECT id, lines FROM kept JOIN evidence ON id = kept.evidence
                 WHERE board = ? AND kept.game_id = ?";
    let kept = database.query_row(query, (board, game_id), |row| row.try_into());
    Ok(kept.optional()?)
}

impl Tables {
    pub fn open(path: &Path) -> Result<Self, Error> {
        let database = store::connect(path)?;
        database.execute_batch("PRAGMA cache_size = -8192")?;
        let file = FileId::of(path)?;
        Ok(Self { database, file })
    }

    pub fn last_position(&self) -> Result<Offset, Error> {
        reader::last_position(&self.database)
    }

    pub fn have(&self) -> Result<BTreeMap<BoardNumber, HighWaterMarks>, Error> {
        have(&self.database)
    }

    /// Returns once it is on the disk.
    pub fn commit<'a>(
        &mut self,
        entries: impl Iterator<Item = &'a StoredEvent>,
        seats: &Seats,
        traces: &[KeptTrace],
    ) -> Result<(), Error> {
        let transaction = self.database.transaction()?;
        for entry in entries {
            store::insert_event(&transaction, entry)?;
            if !entry.is_hubs() {
                transaction
                    .prepare_cached("INSERT OR REPLACE INTO heard VALUES (?, ?, ?)")?
                    .execute(params![entry.board, entry.journal, entry.seq])?;
            }
        }
        for seat in seats {
            transaction
                .prepare_cached("INSERT OR REPLACE INTO seats VALUES (?, ?)")?
                .execute(seat)?;
        }
        for trace in traces {
            keep(&transaction, trace)?;
        }
        Ok(transaction.commit()?)
    }

    pub fn close(self) -> Result<(), Error> {
        store::tidy(&self.database)
    }
}

fn keep(database: &Connection, trace: &KeptTrace) -> Result<(), Error> {
    let (game_id, lines) = (&trace.game_id, &trace.lines);
    if let Some((id, kept)) = kept_trace(database, trace.board, game_id)? {
        // A board that lost its journal in mid-game has only the rest, which replaces nothing.
        if lines.starts_with(&kept) {
            database.execute("UPDATE evidence SET lines = ? WHERE id = ?", (lines, id))?;
        }
        return Ok(());
    }
    let id = database
        .prepare_cached("INSERT INTO evidence (game_id, lines) VALUES (?, ?)")?
        .insert([game_id, lines])?;
    let kept = (trace.board, game_id, id);
    database.execute("INSERT INTO kept VALUES (?, ?, ?)", kept)?;
    let game = (game_id, trace.game_number.0, id);
    database.execute("INSERT OR IGNORE INTO games VALUES (?, ?, ?)", game)?;
    Ok(())
}
