//! The tournaments on disk, in a database of their own. Finished ones stay in it.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Context;
use boardwatch_core::time::Moment;
use rusqlite::{Connection, OptionalExtension, Transaction};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::store::database::Schema;
use crate::tournament::{Delay, Member, Round, Tournament};

pub const FILE: &str = "tournament.db";
const SCHEMA: Schema = Schema {
    name: "tournament",
    application_id: 0x4264_5772, // "BdWr"
    migrations: MIGRATIONS,
};

/// Step `n` takes a database from version `n` to `n + 1`. Never edit a released step; add one.
/// A change to the JSON that an older release would misread needs a step too, if only an empty one.
const MIGRATIONS: &[&str] = &["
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
"];
const LASTING: i64 = -1;

/// How far the stored tournament has followed the hall. The events after it are heard again.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Bookmark {
    pub cursor: Option<String>,
    pub ms: Moment,
    pub delay: Delay,
}

pub struct Store {
    database: Connection,
    /// So that only what differs is written.
    saved: Tournament,
}

impl Store {
    /// A file that is not ours, or is a newer release's, is left as it is.
    pub fn open(path: &Path) -> anyhow::Result<(Self, Tournament, Bookmark)> {
        let database = SCHEMA.open(path)?;
        let latest = database.query_row("SELECT max(serial) FROM tournaments", [], |row| {
            row.get::<_, Option<u32>>(0)
        })?;
        let bookmark = one(&database, "SELECT json FROM bookmark", [])?.unwrap_or_default();
        let saved = load(&database, latest.unwrap_or(0))?.unwrap_or_default();
        let tournament = saved.clone();
        Ok((Self { database, saved }, tournament, bookmark))
    }

    pub fn earlier(&self, serial: u32) -> anyhow::Result<Option<Tournament>> {
        load(&self.database, serial)
    }

    /// All or nothing. `deed` is what a TD did, and when.
    pub fn save(
        &mut self,
        new: &Tournament,
        bookmark: &Bookmark,
        deed: Option<(Option<String>, String)>,
    ) -> anyhow::Result<()> {
        let (old, serial) = (&self.saved, i64::from(new.setup.serial));
        let writer = Writer(self.database.transaction()?);
        let setup = serde_json::to_string(&new.setup)?;
        writer
            .0
            .execute("REPLACE INTO tournaments VALUES (?, ?)", (serial, setup))?;
        writer.0.execute(
            "REPLACE INTO bookmark VALUES (1, ?)",
            [serde_json::to_string(bookmark)?],
        )?;
        writer.items(serial, "round", &old.rounds, &new.rounds, |number, _| {
            number.to_string()
        })?;
        writer.items(serial, "game", &old.games, &new.games, |id, _| {
            id.to_string()
        })?;
        writer.items(LASTING, "member", &old.roster, &new.roster, |_, member| {
            member.name.to_string()
        })?;
        writer.items(LASTING, "board", &old.told, &new.told, |board, _| {
            board.to_string()
        })?;
        if let Some((at, json)) = deed {
            writer.0.execute(
                "INSERT INTO log (serial, at, json) VALUES (?, ?, ?)",
                (serial, at, json),
            )?;
        }
        writer.0.commit()?;
        self.saved.clone_from(new);
        Ok(())
    }
}

struct Writer<'a>(Transaction<'a>);

impl Writer<'_> {
    fn items<K: Ord, V: PartialEq + Serialize>(
        &self,
        serial: i64,
        kind: &str,
        old: &BTreeMap<K, V>,
        new: &BTreeMap<K, V>,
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
    let Some(setup) = one(
        database,
        "SELECT json FROM tournaments WHERE serial = ?",
        [serial],
    )?
    else {
        return Ok(None);
    };
    let members = items::<Member>(database, LASTING, "member")?.into_iter();
    let rounds = items::<Round>(database, serial.into(), "round")?.into_iter();
    let told = items(database, LASTING, "board")?.into_iter();
    Ok(Some(Tournament {
        setup,
        roster: members
            .map(|(_, member)| (member.name.key(), member))
            .collect(),
        rounds: rounds.map(|(_, round)| (round.number, round)).collect(),
        games: items(database, serial.into(), "game")?
            .into_iter()
            .map(|(id, game)| (id.as_str().into(), game))
            .collect(),
        told: told
            .filter_map(|(board, told)| Some((board.parse().ok()?, told)))
            .collect(),
    }))
}

fn one<T: DeserializeOwned>(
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
    fn a_file_that_cannot_be_used_is_refused_untouched() {
        let directory = tempfile::tempdir().unwrap();
        let path = directory.path().join(FILE);
        let (store, ..) = Store::open(&path).unwrap();
        store
            .database
            .pragma_update(None, "user_version", 99)
            .unwrap();
        drop(store);
        let newer = std::fs::read(&path).unwrap();
        for (bytes, cause) in [(newer, "newer"), (vec![7; 4096], "not a database")] {
            std::fs::write(&path, &bytes).unwrap();
            let error = Store::open(&path).err().unwrap().to_string();
            assert!(error.contains(cause), "{error}");
            assert_eq!(std::fs::read(&path).unwrap(), bytes);
        }
    }
}
