//! A journal's tables, and how ids go in and out of them.

use std::num::NonZeroU16;

use rusqlite::ToSql;
use rusqlite::types::{Assign, FromSql, FromSqlResult, ValueRef};

use super::database::Schema;
use crate::games::{BoardNumber, GameId, JournalId, Offset};

/// Only a daemon or a hub migrates, so `JournalReader` must go on reading every version.
pub const JOURNAL: Schema = Schema {
    name: "journal",
    application_id: 0x4264_5774, // "BdWt"
    migrations: &[VERSION_1, VERSION_2, VERSION_3, VERSION_4],
};

const VERSION_1: &str = "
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
";

const VERSION_2: &str = "
    CREATE INDEX events_of_game ON events (game_id);

    -- Each game, by the position of its first event.
    CREATE TABLE summaries (
        first   INTEGER PRIMARY KEY,
        board   INTEGER NOT NULL,
        game_id TEXT NOT NULL,
        json    TEXT NOT NULL,
        UNIQUE (game_id, board)
    ) STRICT;
    CREATE INDEX summaries_of_board ON summaries (board);

    -- The open alerts, and the rulings that wait for the TD.
    CREATE TABLE queue (
        board INTEGER NOT NULL,
        place INTEGER NOT NULL,
        json  TEXT NOT NULL,
        PRIMARY KEY (board, place)
    ) STRICT, WITHOUT ROWID;

    -- While this has a row, those two tables lack the events after that position.
    CREATE TABLE unindexed (after INTEGER NOT NULL) STRICT;
    INSERT INTO unindexed SELECT 0 WHERE EXISTS (SELECT 1 FROM events);

    -- A checkpoint's text is these pages in order, and then `state.checkpoint`.
    CREATE TABLE checkpoint_pages (page INTEGER PRIMARY KEY, text TEXT NOT NULL) STRICT;
";

const VERSION_3: &str = "
    -- Games are listed by `began`, and then by `first`. At a board it is 0. At the hub, whose
    -- positions start at 2^32, it is a time of day in milliseconds.
    ALTER TABLE summaries ADD COLUMN began INTEGER NOT NULL DEFAULT 0;
    UPDATE summaries SET began = dated.began FROM (
        SELECT first, coalesce(at, max(at) OVER (ORDER BY first), 0) AS began FROM (
            SELECT first, CAST(round(unixepoch(json ->> 'started_at', 'subsec') * 1000) AS INTEGER) AS at
            FROM summaries WHERE first >= 1 << 32 AND json_valid(json)
        )
    ) AS dated WHERE summaries.first = dated.first;
    CREATE INDEX summaries_in_order ON summaries (began);
    CREATE INDEX summaries_of_board_in_order ON summaries (board, began);
";

const VERSION_4: &str = "
    ALTER TABLE state DROP COLUMN file_born;
    -- Of the event at `seq`. Earlier releases kept none.
    ALTER TABLE heard ADD COLUMN digest TEXT;
";

/// Stores a newtype as the value inside it.
macro_rules! stored_as {
    ($name:ty, $inner:ty, $get:expr, $make:expr) => {
        impl ToSql for $name {
            fn to_sql(&self, assign: Assign) -> rusqlite::Result<()> {
                $get(self).to_sql(assign)
            }
        }

        impl FromSql for $name {
            fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
                <$inner>::column_result(value).map($make)
            }
        }
    };
}

stored_as!(Offset, i64, |it: &Offset| it.0, Offset);
stored_as!(GameId, String, GameId::as_str, |id| id.as_str().into());
stored_as!(JournalId, String, JournalId::as_str, |id| id
    .as_str()
    .into());
stored_as!(
    BoardNumber,
    NonZeroU16,
    |it: &BoardNumber| it.get(),
    BoardNumber::from
);
