//! The statements for the tables that only the hub writes.

use std::collections::BTreeMap;
use std::sync::Arc;

use boardwatch_core::GameNumber;
use rusqlite::{Connection, OptionalExtension};
use serde::{Deserialize, Serialize};

use crate::games::{BoardNumber, GameKey, JournalId, StoredEvent};
use crate::store::error::Error;
use crate::store::reader::JournalReader;

/// The last `seq` that the hub holds of each of a board's journal ids.
pub type HighWaterMarks = BTreeMap<JournalId, i64>;

/// What the hub holds of one board's events.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct HeldEvents {
    #[serde(rename = "have")]
    pub marks: HighWaterMarks,
    /// Of the event at each mark. Release 0.1.0 kept and sent none.
    #[serde(default)]
    pub digests: BTreeMap<JournalId, String>,
}

/// What the hub remembers about each board, as JSON of its own.
pub type SavedBoards = BTreeMap<BoardNumber, String>;

/// The evidence of a game with a violation.
pub struct KeptTrace {
    pub game: GameKey,
    pub game_number: GameNumber,
    pub lines: String,
}

/// What an earlier run left.
#[derive(Default)]
pub struct SavedHub {
    pub is_a_boards: bool,
    pub held: BTreeMap<BoardNumber, HeldEvents>,
    pub boards: SavedBoards,
}

pub fn read(reader: &JournalReader) -> Result<SavedHub, Error> {
    let database = &reader.database;
    let mut boards = database.prepare("SELECT board, json FROM seats")?;
    let boards = boards.query_map([], |row| row.try_into())?;
    Ok(SavedHub {
        is_a_boards: database.prepare("SELECT 1 FROM state")?.exists([])?,
        held: held(database)?,
        boards: boards.collect::<Result<_, _>>()?,
    })
}

pub fn held(database: &Connection) -> Result<BTreeMap<BoardNumber, HeldEvents>, Error> {
    let mut boards = BTreeMap::<_, HeldEvents>::new();
    // A journal that is not migrated yet has no column of digests.
    let mut query = database.prepare("SELECT * FROM heard")?;
    let has_digests = query.column_index("digest").is_ok();
    let mut rows = query.query([])?;
    while let Some(row) = rows.next()? {
        let held = boards.entry(row.get("board")?).or_default();
        let journal: JournalId = row.get("journal")?;
        if has_digests && let Some(digest) = row.get("digest")? {
            held.digests.insert(journal.clone(), digest);
        }
        held.marks.insert(journal, row.get("seq")?);
    }
    Ok(boards)
}

/// A kept trace's row of evidence, and its lines.
pub fn kept_trace(database: &Connection, game: &GameKey) -> Result<Option<(i64, String)>, Error> {
    let query = "SELECT id, lines FROM kept JOIN evidence ON id = kept.evidence
                 WHERE board = ? AND kept.game_id = ?";
    let kept = database.query_row(query, (game.board, &game.game_id), |row| row.try_into());
    Ok(kept.optional()?)
}

/// Writes what goes in the transaction of `events`.
pub fn write<'a>(
    database: &Connection,
    events: impl Iterator<Item = &'a Arc<StoredEvent>>,
    boards: &SavedBoards,
    traces: &[KeptTrace],
) -> Result<(), Error> {
    for event in events.filter(|it| !it.is_hubs()) {
        database
            .prepare_cached("INSERT OR REPLACE INTO heard VALUES (?, ?, ?, ?)")?
            .execute((
                event.game.board,
                &event.id.journal,
                event.id.seq,
                event.digest(),
            ))?;
    }
    for board in boards {
        database
            .prepare_cached("INSERT OR REPLACE INTO seats VALUES (?, ?)")?
            .execute(board)?;
    }
    traces.iter().try_for_each(|trace| keep(database, trace))
}

fn keep(database: &Connection, trace: &KeptTrace) -> Result<(), Error> {
    let (GameKey { board, game_id }, lines) = (&trace.game, &trace.lines);
    if let Some((id, kept)) = kept_trace(database, &trace.game)? {
        // A board that lost its journal in mid-game has only the rest, which replaces nothing.
        if lines.starts_with(&kept) {
            database.execute("UPDATE evidence SET lines = ? WHERE id = ?", (lines, id))?;
        }
        return Ok(());
    }
    let id = database
        .prepare_cached("INSERT INTO evidence (game_id, lines) VALUES (?, ?)")?
        .insert((game_id, lines))?;
    database.execute("INSERT INTO kept VALUES (?, ?, ?)", (board, game_id, id))?;
    let game = (game_id, trace.game_number.0, id);
    database.execute("INSERT OR IGNORE INTO games VALUES (?, ?, ?)", game)?;
    Ok(())
}
