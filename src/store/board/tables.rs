//! The statements for the tables that only a board writes.

use std::collections::HashMap;

use rusqlite::{Connection, OptionalExtension};

use super::RunStart;
use super::evidence::EvidenceBatch;
use crate::games::{BoardNumber, EventId, GameId, JournalId};
use crate::store::error::Error;
use crate::store::index;
use crate::store::numbering::Numbering;
use crate::store::reader::JournalReader;

/// A lowered cap is reached over many commits, so that none of them is slow.
const MAX_PRUNED_AT_ONCE: usize = 64;
/// One row of a checkpoint's text. Two fit in one of SQLite's pages.
const CHECKPOINT_PAGE_BYTES: usize = 1900;

/// What the last commit left for the next start.
pub struct SavedState {
    pub board: BoardNumber,
    pub last: EventId,
    pub checkpoint: String,
}

/// `None` if no board has written to this journal.
pub fn read_state(reader: &JournalReader) -> Result<Option<SavedState>, Error> {
    // As bytes, since text that is garbled must cost no more than the checkpoint.
    let pages = match reader.is_migrated()? {
        true => "coalesce((SELECT group_concat(text, '' ORDER BY page) FROM checkpoint_pages), '')",
        false => "''",
    };
    let query =
        format!("SELECT board, journal, seq, CAST({pages} || checkpoint AS BLOB) FROM state");
    let state = reader.database.query_row(&query, [], |row| {
        Ok(SavedState {
            board: row.get(0)?,
            last: EventId {
                journal: row.get(1)?,
                seq: row.get(2)?,
            },
            checkpoint: String::from_utf8_lossy(&row.get::<_, Vec<u8>>(3)?).into_owned(),
        })
    });
    Ok(state.optional()?)
}

/// A checkpoint's text begins with the game's moves, and only the pages that differ are written. So
/// a ply costs the same however long the game is.
pub fn write_state(
    database: &Connection,
    numbering: &Numbering,
    evidence_bytes: i64,
    checkpoint: &str,
) -> Result<(), Error> {
    let mut upsert = database.prepare_cached(
        "INSERT INTO checkpoint_pages VALUES (?, ?)
         ON CONFLICT DO UPDATE SET text = excluded.text WHERE text != excluded.text",
    )?;
    let (mut pages, mut rest) = (0_i64, checkpoint);
    // The end of the text changes at every commit, so at least a page of it stays with the state.
    while rest.len() > 2 * CHECKPOINT_PAGE_BYTES {
        let page;
        (page, rest) = rest.split_at(rest.floor_char_boundary(CHECKPOINT_PAGE_BYTES));
        upsert.execute((pages, page))?;
        pages += 1;
    }
    database
        .prepare_cached("DELETE FROM checkpoint_pages WHERE page >= ?")?
        .execute([pages])?;
    let Numbering { board, last, .. } = numbering;
    database
        .prepare_cached("INSERT OR REPLACE INTO state VALUES (1, ?, ?, ?, ?, ?)")?
        .execute((board, &last.journal, last.seq, evidence_bytes, rest))?;
    Ok(())
}

/// Moves the events of `last`'s journal id that follow `start` to a new one. Returns what `last` has
/// become.
pub fn rename_events(
    database: &Connection,
    last: &EventId,
    start: &RunStart,
) -> Result<EventId, Error> {
    let query = "SELECT coalesce(min(seq) - 1, ?) FROM events WHERE position > ? AND journal = ?";
    let shared: i64 = database.query_row(query, (last.seq, start.after, &last.journal), |row| {
        row.get(0)
    })?;
    let (journal, seq) = (JournalId::random(), last.seq - shared);
    database.execute(
        "UPDATE events
         SET journal = ?1, seq = seq - ?2, json = json_set(json, '$.journal', ?1, '$.seq', seq - ?2)
         WHERE position > ?3 AND journal = ?4",
        (&journal, shared, start.after, &last.journal),
    )?;
    database.execute("UPDATE state SET journal = ?, seq = ?", (&journal, seq))?;
    Ok(EventId { journal, seq })
}

/// Gives a new id to each game that has been on the board since `start`, up to the one `on_board`
/// now. Returns the new ids by the old. Events from before `start` keep theirs.
pub fn rename_games(
    database: &Connection,
    start: &RunStart,
    on_board: &GameId,
) -> Result<HashMap<GameId, GameId>, Error> {
    let mut query = database.prepare(
        "SELECT game_id FROM events GROUP BY game_id HAVING min(position) > ? UNION VALUES (?), (?)",
    )?;
    let games = query.query_map((start.after, &start.game_id, on_board), |row| {
        Ok((row.get(0)?, GameId::random()))
    })?;
    let renamed: HashMap<GameId, GameId> = games.collect::<Result<_, _>>()?;
    for (old, new) in &renamed {
        database.execute(
            "UPDATE events SET game_id = ?1, json = json_set(json, '$.game_id', ?1)
             WHERE game_id = ?2 AND position > ?3",
            (new, old, start.after),
        )?;
        database.execute(
            "UPDATE evidence SET game_id = ?1
             WHERE game_id = ?2 AND id >= (SELECT opening FROM games WHERE games.id = ?2)",
            (new, old),
        )?;
        database.execute("UPDATE games SET id = ?1 WHERE id = ?2", (new, old))?;
    }
    index::forget(database, start.after, renamed.keys())?;
    Ok(renamed)
}

/// Adds evidence, drops the oldest beyond `cap`, and returns the size of all that is kept.
pub fn add_evidence(
    database: &Connection,
    batches: &[EvidenceBatch],
    cap: i64,
) -> Result<i64, Error> {
    let mut query = database.prepare_cached("SELECT evidence_bytes FROM state")?;
    let mut bytes = query
        .query_row([], |row| row.get(0))
        .optional()?
        .unwrap_or(0);
    for batch in batches {
        let id = database
            .prepare_cached("INSERT INTO evidence (game_id, lines) VALUES (?, ?)")?
            .insert((&batch.game_id, &batch.lines))?;
        if let Some(number) = batch.opens {
            database
                .prepare_cached("INSERT OR IGNORE INTO games VALUES (?, ?, ?)")?
                .execute((&batch.game_id, number.0, id))?;
        }
        bytes += batch.lines.len() as i64;
    }
    // The newest row always stays, or SQLite would use its id again.
    let mut drop_oldest = database.prepare_cached(
        "DELETE FROM evidence
         WHERE id = (SELECT min(id) FROM evidence) AND id < (SELECT max(id) FROM evidence)
         RETURNING octet_length(lines)",
    )?;
    for _ in 0..MAX_PRUNED_AT_ONCE {
        if bytes <= cap {
            break;
        }
        let dropped = drop_oldest.query_row([], |row| row.get::<_, i64>(0));
        let Some(dropped) = dropped.optional()? else {
            break;
        };
        bytes -= dropped;
    }
    Ok(bytes)
}
