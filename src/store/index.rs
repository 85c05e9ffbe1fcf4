//! The tables that follow from the events: each game's summary, and the queue. They are written in
//! the events' own transaction, so a start reads no event.

use std::collections::BTreeSet;
use std::sync::Arc;

use jiff::Timestamp;
use rusqlite::{Connection, OptionalExtension, Row};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::error::Error;
use super::hub::is_hubs_offset;
use crate::games::{
    BoardNumber, GameId, GameKey, GameRecord, GameSummary, ListedGame, Offset, OpenGames,
    QueueItem, Records, StoredEvent,
};

/// How many of an older release's events are indexed in one transaction.
const UPGRADE_BATCH: u32 = 4096;

/// The next `limit` events, oldest first.
pub fn events_after(
    database: &Connection,
    offset: Offset,
    limit: u32,
) -> Result<Vec<Arc<StoredEvent>>, Error> {
    let mut query = database.prepare_cached(
        "SELECT position, json FROM events WHERE position > ? ORDER BY position LIMIT ?",
    )?;
    query
        .query_and_then((offset, limit), |row| event(row).map(Arc::new))?
        .collect()
}

/// SQLite has no checksums, so an event that does not parse is how damage within it shows.
fn event(row: &Row<'_>) -> Result<StoredEvent, Error> {
    let offset = row.get(0)?;
    StoredEvent::parse(offset, row.get(1)?)
        .map_err(|_| Error::Damaged(format!("event {} is garbled", offset.0)))
}

pub fn last_offset(database: &Connection) -> Result<Offset, Error> {
    let query = "SELECT coalesce(max(position), 0) FROM events";
    Ok(database.query_row(query, [], |row| row.get(0))?)
}

/// A game before its first event, with what the game before it left for it.
pub fn blank_record(database: &Connection, game: &GameKey) -> Result<GameRecord, Error> {
    let mut query = database.prepare_cached(
        "SELECT json FROM summaries WHERE board = ?1
         AND first < coalesce((SELECT first FROM summaries WHERE board = ?1 AND game_id = ?2), ?3)
         ORDER BY first DESC LIMIT 1",
    )?;
    let previous: Option<String> = query
        .query_row((game.board, &game.game_id, Offset::END), |row| row.get(0))
        .optional()?;
    let previous: Option<GameSummary> = previous.as_deref().map(from_json).transpose()?;
    Ok(GameRecord::after(&previous.unwrap_or_default()))
}

/// Adds a game's events, up to the one at `until`, to its blank record.
pub fn fold(
    database: &Connection,
    game: &GameKey,
    until: Offset,
    mut record: GameRecord,
) -> Result<GameRecord, Error> {
    let mut query = database.prepare_cached(
        "SELECT position, json FROM events WHERE game_id = ? AND board = ? AND position <= ?
         ORDER BY position",
    )?;
    for stored in query.query_and_then((&game.game_id, game.board, until), event)? {
        record.apply(&stored?);
    }
    Ok(record)
}

/// Where a game comes in the list of games.
///
/// A board lists its games as it saw them. The hub gets a backlog one board at a time, so it goes by
/// the time of day at which each began. A game with no date comes after all that had arrived before it.
#[derive(Clone, Copy)]
pub struct ListPlace {
    began: i64,
    first: Offset,
}

impl ListPlace {
    /// After every game.
    pub const END: Self = Self {
        began: i64::MAX,
        first: Offset::END,
    };

    /// The place of the newest game with this id.
    pub fn of(database: &Connection, game_id: &GameId) -> Result<Option<Self>, Error> {
        let query =
            "SELECT began, first FROM summaries WHERE game_id = ? ORDER BY began DESC, first DESC";
        let place = database.query_row(query, [game_id], |row| row.try_into());
        Ok(place
            .optional()?
            .map(|(began, first)| Self { began, first }))
    }
}

/// Up to `limit` games that come before `before` and are wanted, newest first.
pub fn games_before(
    database: &Connection,
    before: ListPlace,
    board: Option<BoardNumber>,
    is_wanted: impl Fn(&ListedGame) -> bool,
    limit: usize,
) -> Result<Vec<ListedGame>, Error> {
    let at_board = if board.is_some() {
        "board = ?3"
    } else {
        "?3 IS NULL"
    };
    let mut query = database.prepare_cached(&format!(
        "SELECT board, game_id, json FROM summaries WHERE (began, first) < (?1, ?2) AND {at_board}
         ORDER BY began DESC, first DESC"
    ))?;
    let games = query.query_and_then((before.began, before.first, board), |row| {
        Ok(ListedGame {
            game: GameKey {
                board: row.get(0)?,
                game_id: row.get(1)?,
            },
            summary: from_json(&row.get::<_, String>(2)?)?,
        })
    })?;
    games
        .filter(|game| game.as_ref().map_or(true, &is_wanted))
        .take(limit)
        .collect()
}

/// The summary of the game that each board last spoke of, whether or not that has begun.
pub fn latest_summaries(database: &Connection) -> Result<Vec<(BoardNumber, GameSummary)>, Error> {
    let mut query = database.prepare(
        "SELECT board, json FROM summaries
         WHERE first IN (SELECT max(first) FROM summaries GROUP BY board)",
    )?;
    query
        .query_and_then([], |row| {
            Ok((row.get(0)?, from_json(&row.get::<_, String>(1)?)?))
        })?
        .collect()
}

/// Adds the stored queue to `games`.
pub fn read_queue(database: &Connection, games: &mut OpenGames) -> Result<(), Error> {
    let mut query = database.prepare("SELECT json FROM queue ORDER BY board, place")?;
    let items = query.query_and_then([], |row| from_json(&row.get::<_, String>(0)?))?;
    let items: Vec<QueueItem> = items.collect::<Result<_, _>>()?;
    for items in items.chunk_by(|a, b| a.game.board == b.game.board) {
        games.restore_queue(items[0].game.board, items.to_vec());
    }
    Ok(())
}

/// Stores what `events` have changed. `records` has each of their games.
pub fn write(
    database: &Connection,
    events: &[Arc<StoredEvent>],
    records: &Records,
    games: &OpenGames,
) -> Result<(), Error> {
    let mut upsert = database.prepare_cached(
        "INSERT OR REPLACE INTO summaries
         VALUES (?, ?, ?, ?, coalesce(?, (SELECT max(began) FROM summaries), 0))
         ON CONFLICT (game_id, board) DO UPDATE SET json = excluded.json WHERE json != excluded.json",
    )?;
    // A game can have its row long before play begins.
    let mut set_began = database.prepare_cached(
        "UPDATE summaries SET began = ?1 WHERE game_id = ?2 AND board = ?3 AND began != ?1",
    )?;
    let mut written = BTreeSet::new();
    // The hub can name a game before it has its board's earlier ones, which would put it out of order.
    let listable = events.iter().filter(|it| !it.is_hubs());
    for event in listable.filter(|it| written.insert(&it.game)) {
        let (game, summary) = (&event.game, &records[&event.game].summary);
        let at_hub = |at: Option<Timestamp>| {
            at.filter(|_| is_hubs_offset(event.offset))
                .map(Timestamp::as_millisecond)
        };
        let (json, at) = (to_json(summary), at_hub(event.at));
        upsert.execute((event.offset, game.board, &game.game_id, json, at))?;
        if let Some(began) = at_hub(summary.started_at) {
            set_began.execute((began, &game.game_id, game.board))?;
        }
    }
    // It can change the result of one that is listed.
    let amended = events.iter().filter(|it| it.is_hubs());
    for game in amended.map(|it| &it.game).filter(|&it| written.insert(it)) {
        database
            .prepare_cached(
                "UPDATE summaries SET json = ?1 WHERE game_id = ?2 AND board = ?3 AND json != ?1",
            )?
            .execute((to_json(&records[game].summary), &game.game_id, game.board))?;
    }
    let boards: BTreeSet<_> = events.iter().map(|it| it.game.board).collect();
    write_queues(database, games, |board| boards.contains(&board))
}

/// Stores the queue of each board that `is_changed`. A row that is as it was costs no write.
pub fn write_queues(
    database: &Connection,
    games: &OpenGames,
    is_changed: impl Fn(BoardNumber) -> bool,
) -> Result<(), Error> {
    let mut upsert = database.prepare_cached(
        "INSERT INTO queue VALUES (?, ?, ?)
         ON CONFLICT DO UPDATE SET json = excluded.json WHERE json != excluded.json",
    )?;
    let mut cut = database.prepare_cached("DELETE FROM queue WHERE board = ? AND place >= ?")?;
    for (board, items) in games.queues().filter(|(board, _)| is_changed(*board)) {
        for (place, item) in (0_i64..).zip(items) {
            upsert.execute((board, place, to_json(item)))?;
        }
        cut.execute((board, items.len() as i64))?;
    }
    Ok(())
}

/// Has the events after `after` indexed again, and all of the `games` whose ids some of them had.
pub fn forget<'a>(
    database: &Connection,
    mut after: Offset,
    games: impl Iterator<Item = &'a GameId>,
) -> Result<(), Error> {
    for game_id in games {
        let query =
            "SELECT coalesce(min(min(first) - 1, ?2), ?2) FROM summaries WHERE game_id = ?1";
        after = database.query_row(query, (game_id, after), |row| row.get(0))?;
        let query = "DELETE FROM queue WHERE json ->> 'game_id' = ? AND NOT json ->> 'trouble'";
        database.execute(query, [game_id])?;
    }
    database.execute("DELETE FROM summaries WHERE first > ?", [after])?;
    database.execute("INSERT INTO unindexed VALUES (?)", [after])?;
    Ok(())
}

/// The offset after which events are not indexed yet, as when release 0.1.0 stored them.
pub fn unindexed(database: &Connection) -> Result<Option<Offset>, Error> {
    Ok(database
        .query_row("SELECT after FROM unindexed", [], |row| row.get(0))
        .optional()?)
}

/// Indexes the events that are not yet, and returns whether there were any. If it is cut short, the
/// next call goes on from there.
pub fn catch_up(database: &mut Connection) -> Result<bool, Error> {
    let Some(mut after) = unindexed(database)? else {
        return Ok(false);
    };
    tracing::info!("indexing the journal's games; this is done once");
    let mut games = OpenGames::default();
    read_queue(database, &mut games)?;
    loop {
        let transaction = database.transaction()?;
        let events = events_after(&transaction, after, UPGRADE_BATCH)?;
        let Some(last) = events.last() else {
            transaction.execute("DELETE FROM unindexed", [])?;
            transaction.commit()?;
            return Ok(true);
        };
        let load =
            |game: &GameKey| fold(&transaction, game, after, blank_record(&transaction, game)?);
        let records = games.apply(&events, load)?;
        write(&transaction, &events, &records, &games)?;
        after = last.offset;
        transaction.execute("UPDATE unindexed SET after = ?", [after])?;
        transaction.commit()?;
    }
}

fn to_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("its keys are all text")
}

fn from_json<T: DeserializeOwned>(json: &str) -> Result<T, Error> {
    serde_json::from_str(json)
        .map_err(|error| Error::Damaged(format!("its index is garbled: {error}")))
}
