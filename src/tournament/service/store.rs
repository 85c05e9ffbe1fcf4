//! The tournaments on disk, in a database of their own. Finished ones stay in it.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, ensure};
use boardwatch_core::time::Moment;
use jiff::Timestamp;
use rusqlite::{Connection, OptionalExtension, Transaction};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::delay::BroadcastDelay;
use crate::games::GameKey;
use crate::store::database::{self, Schema};
use crate::tournament::model::{Tournament, TournamentCommand};

pub const FILE: &str = "tournament.db";
const SCHEMA: Schema = Schema {
    name: "tournament",
    application_id: 0x4264_5772, // "BdWr"
    // A change to the JSON that an older release would misread needs a step too, if only an empty one.
    migrations: &[VERSION_1, VERSION_2],
};

const VERSION_1: &str = "
    CREATE TABLE tournaments (serial INTEGER PRIMARY KEY, json TEXT NOT NULL) STRICT;

    -- `kind` is round or game, or with serial -1, which outlasts tournaments, member or board.
    CREATE TABLE items (
        serial INTEGER NOT NULL,
        kind   TEXT NOT NULL,
        key    TEXT NOT NULL,
        json   TEXT NOT NULL,
        PRIMARY KEY (serial, kind, key)
    ) STRICT;

    CREATE TABLE bookmark (only INTEGER PRIMARY KEY CHECK (only = 1), json TEXT NOT NULL) STRICT;

    -- What each TD did, for an appeal.
    CREATE TABLE log (id INTEGER PRIMARY KEY, serial INTEGER NOT NULL, at TEXT, json TEXT NOT NULL) STRICT;
";

/// Adds its board to every game's id. A round's pairing may have moved since, so the board is taken
/// from the game's own row.
const VERSION_2: &str = "
    UPDATE items AS round SET json = json_set(round.json, '$.pairings', json((
        SELECT json_group_array(json_set(pairing.value, '$.legs', json((
            SELECT json_group_array(json_set(leg.value, '$.parts', json((
                SELECT json_group_array(json_set(part.value, '$.board', coalesce(
                    (SELECT game.json ->> 'board' FROM items AS game
                     WHERE game.serial = round.serial AND game.kind = 'game'
                       AND game.key = part.value ->> 'game_id' AND json_valid(game.json)),
                    pairing.value ->> 'board'
                ))) FROM json_each(leg.value, '$.parts') AS part
            )))) FROM json_each(pairing.value, '$.legs') AS leg
        )))) FROM json_each(round.json, '$.pairings') AS pairing
    ))) WHERE kind = 'round' AND json_valid(round.json);

    UPDATE items SET key = (json ->> 'board') || '/' || key, json = json_remove(json, '$.board')
    WHERE kind = 'game' AND json_valid(json);

    UPDATE items SET json = json_set(json, '$.board', CAST(key AS INTEGER))
    WHERE kind = 'board' AND json_valid(json);
";

/// The serial of the items that outlast tournaments.
const NO_TOURNAMENT: i64 = -1;

/// How far the stored tournament has followed the hall. The events after it are applied again.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Bookmark {
    pub cursor: Option<String>,
    pub ms: Moment,
    pub delay: BroadcastDelay,
}

/// What a TD did, or what else calls for a copy, as it goes into the log.
#[derive(Serialize)]
#[serde(tag = "do", rename_all = "snake_case")]
pub enum LogEntry<'a> {
    FirstEvent,
    ImportPairings,
    ImportRoster,
    Recover,
    Restore,
    #[serde(untagged)]
    Command {
        td: &'a str,
        #[serde(flatten)]
        command: &'a TournamentCommand,
    },
}

/// Counts the entries of the log, and so says which of two copies is the later.
pub type Revision = i64;

pub struct StoredTournament {
    pub store: TournamentStore,
    pub tournament: Tournament,
    pub bookmark: Bookmark,
}

pub struct TournamentStore {
    database: Connection,
    pub revision: Revision,
    /// What the file holds, so that only what differs is written.
    saved: Tournament,
}

impl TournamentStore {
    /// Opens the latest tournament. A file that is not ours, or is a newer release's, is left as it is.
    pub fn open(path: &Path) -> anyhow::Result<StoredTournament> {
        let database = SCHEMA.open(path)?;
        check_soundness(&database)?;
        let last_entry = "SELECT coalesce(max(id), 0) FROM log";
        let revision = database.query_row(last_entry, [], |row| row.get::<_, u32>(0))?;
        let latest = database.query_row("SELECT max(serial) FROM tournaments", [], |row| {
            row.get::<_, Option<u32>>(0)
        })?;
        let bookmark = query_json(&database, "SELECT json FROM bookmark", [])?.unwrap_or_default();
        let saved = load(&database, latest.unwrap_or(0))?.unwrap_or_default();
        Ok(StoredTournament {
            tournament: saved.clone(),
            bookmark,
            store: Self {
                database,
                revision: revision.into(),
                saved,
            },
        })
    }

    /// Writes all of the database to a new file that stands alone, and checks that.
    pub fn copy_to(&self, path: &Path) -> anyhow::Result<()> {
        let name = path.as_os_str().as_encoded_bytes();
        self.database
            .execute("VACUUM INTO CAST(? AS TEXT)", [name])?;
        check_soundness(&Connection::open(path)?)
    }

    pub fn load(&self, serial: u32) -> anyhow::Result<Option<Tournament>> {
        load(&self.database, serial)
    }

    pub fn close(self) -> anyhow::Result<()> {
        Ok(database::close(self.database)?)
    }

    /// Stores everything or nothing. `entry` goes into the log, with `at` as its time.
    pub fn save(
        &mut self,
        new: &Tournament,
        bookmark: &Bookmark,
        entry: Option<&LogEntry>,
        at: Option<Timestamp>,
    ) -> anyhow::Result<()> {
        let (old, serial) = (&self.saved, i64::from(new.setup.serial));
        let writer = ItemWriter(self.database.transaction()?);
        let setup = serde_json::to_string(&new.setup)?;
        writer
            .0
            .execute("REPLACE INTO tournaments VALUES (?, ?)", (serial, setup))?;
        writer.0.execute(
            "REPLACE INTO bookmark VALUES (1, ?)",
            [serde_json::to_string(bookmark)?],
        )?;
        let rounds = [old, new].map(|it| it.rounds.by_number());
        writer.items(serial, "round", rounds, |number, _| number.to_string())?;
        let games = [old, new].map(|it| it.games.by_key());
        writer.items(serial, "game", games, |key, _| {
            format!("{}/{}", key.board, key.game_id)
        })?;
        let members = [old, new].map(|it| it.roster.by_name());
        writer.items(NO_TOURNAMENT, "member", members, |_, it| {
            it.name.to_string()
        })?;
        let boards = [old, new].map(|it| it.seating.by_board());
        writer.items(NO_TOURNAMENT, "board", boards, |board, _| board.to_string())?;
        if let Some(entry) = entry {
            let (at, json) = (at.map(|at| at.to_string()), serde_json::to_string(entry)?);
            writer.0.execute(
                "INSERT INTO log VALUES (?, ?, ?, ?)",
                (self.revision + 1, serial, at, json),
            )?;
        }
        writer.0.commit()?;
        self.saved.clone_from(new);
        self.revision += Revision::from(entry.is_some());
        Ok(())
    }
}

/// Reads every page, since loading reads only the latest tournament's.
fn check_soundness(database: &Connection) -> anyhow::Result<()> {
    let verdict: String = database.query_row("PRAGMA integrity_check(1)", [], |row| row.get(0))?;
    ensure!(verdict == "ok", "a page is bad");
    let garbled = "SELECT 1 FROM (
        SELECT json FROM tournaments UNION ALL SELECT json FROM items UNION ALL SELECT json FROM log
    ) WHERE NOT json_valid(json)";
    ensure!(!database.prepare(garbled)?.exists([])?, "a row is garbled");
    Ok(())
}

struct ItemWriter<'a>(Transaction<'a>);

impl ItemWriter<'_> {
    fn items<K: Ord, V: PartialEq + Serialize>(
        &self,
        serial: i64,
        kind: &str,
        [old, new]: [&BTreeMap<K, V>; 2],
        name: impl Fn(&K, &V) -> String,
    ) -> anyhow::Result<()> {
        let mut delete = self
            .0
            .prepare_cached("DELETE FROM items WHERE (serial, kind, key) = (?, ?, ?)")?;
        for (key, value) in old
            .iter()
            .filter(|(key, value)| new.get(key) != Some(value))
        {
            delete.execute((serial, kind, name(key, value)))?;
        }
        let mut insert = self
            .0
            .prepare_cached("REPLACE INTO items VALUES (?, ?, ?, ?)")?;
        for (key, value) in new
            .iter()
            .filter(|(key, value)| old.get(key) != Some(value))
        {
            insert.execute((
                serial,
                kind,
                name(key, value),
                serde_json::to_string(value)?,
            ))?;
        }
        Ok(())
    }
}

fn load(database: &Connection, serial: u32) -> anyhow::Result<Option<Tournament>> {
    let Some(setup) = query_json(
        database,
        "SELECT json FROM tournaments WHERE serial = ?",
        [serial],
    )?
    else {
        return Ok(None);
    };
    let games = items(database, serial.into(), "game")?
        .into_iter()
        .map(|(key, game)| {
            let parsed = game_key(&key).with_context(|| format!("game {key} is garbled"))?;
            Ok((parsed, game))
        });
    Ok(Some(Tournament {
        setup,
        roster: values(items(database, NO_TOURNAMENT, "member")?),
        rounds: values(items(database, serial.into(), "round")?),
        games: games.collect::<anyhow::Result<_>>()?,
        seating: values(items(database, NO_TOURNAMENT, "board")?),
    }))
}

fn game_key(text: &str) -> Option<GameKey> {
    let (board, game_id) = text.split_once('/')?;
    Some(GameKey {
        board: board.parse().ok()?,
        game_id: game_id.into(),
    })
}

fn values<T, C: FromIterator<T>>(items: Vec<(String, T)>) -> C {
    items.into_iter().map(|(_, value)| value).collect()
}

fn query_json<T: DeserializeOwned>(
    database: &Connection,
    query: &str,
    parameters: impl rusqlite::Params,
) -> anyhow::Result<Option<T>> {
    let json: Option<String> = database
        .query_row(query, parameters, |row| row.get(0))
        .optional()?;
    Ok(json.map(|json| serde_json::from_str(&json)).transpose()?)
}

fn items<T: DeserializeOwned>(
    database: &Connection,
    serial: i64,
    kind: &str,
) -> anyhow::Result<Vec<(String, T)>> {
    let mut query =
        database.prepare("SELECT key, json FROM items WHERE serial = ? AND kind = ?")?;
    let rows = query.query_and_then((serial, kind), |row| {
        let (key, json): (String, String) = (row.get(0)?, row.get(1)?);
        let item =
            serde_json::from_str(&json).with_context(|| format!("{kind} {key} is garbled"))?;
        Ok((key, item))
    })?;
    rows.collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_newer_releases_file_or_one_that_is_no_database_is_refused_untouched() {
        let directory = tempfile::tempdir().unwrap();
        let path = directory.path().join(FILE);
        let store = TournamentStore::open(&path).unwrap().store;
        store
            .database
            .pragma_update(None, "user_version", 99)
            .unwrap();
        store.close().unwrap();
        let newer = std::fs::read(&path).unwrap();
        for (bytes, cause) in [(newer, "newer"), (vec![7; 4096], "not a database")] {
            std::fs::write(&path, &bytes).unwrap();
            let error = TournamentStore::open(&path).err().unwrap().to_string();
            assert!(error.contains(cause), "{error}");
            assert_eq!(std::fs::read(&path).unwrap(), bytes);
        }
    }
}
