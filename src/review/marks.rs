//! The TD's own record of which alerts were right. It is a database apart from the journal.

use std::collections::BTreeMap;
use std::path::Path;

use boardwatch_core::AlertId;
use rusqlite::{Connection, OpenFlags};
use serde::{Deserialize, Serialize};

use crate::games::GameKey;
use crate::store::Error;
use crate::store::database::{self, Schema};

const FILE: &str = "marks.db";

const SCHEMA: Schema = Schema {
    name: "record of marks",
    application_id: 0x4264_576d, // "BdWm"
    migrations: &["CREATE TABLE marks (
        board    INTEGER NOT NULL,
        game_id  TEXT NOT NULL,
        alert    INTEGER NOT NULL,
        is_right INTEGER NOT NULL,
        PRIMARY KEY (board, game_id, alert)
    ) STRICT, WITHOUT ROWID;"],
};

/// What the TD says of one alert.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Mark {
    pub alert: AlertId,
    /// `None` takes the mark away. It may be null but not absent, so that a misspelt key does not.
    #[serde(deserialize_with = "Option::deserialize")]
    pub right: Option<bool>,
}

/// All the marks in a state directory.
#[derive(Default)]
pub struct Marks(BTreeMap<GameKey, Vec<Mark>>);

impl Marks {
    pub fn read(directory: &Path) -> Result<Self, Error> {
        let (path, mut marks) = (directory.join(FILE), Self::default());
        if !path.try_exists()? {
            return Ok(marks);
        }
        let database = Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
        if SCHEMA.version(&database)? == 0 {
            return Ok(marks);
        }
        let mut query = database.prepare("SELECT board, game_id, alert, is_right FROM marks")?;
        let mut rows = query.query([])?;
        while let Some(row) = rows.next()? {
            let (board, game_id, alert, right): (_, _, i64, _) = row.try_into()?;
            let alert = AlertId(alert.cast_unsigned());
            let of_game = marks.0.entry(GameKey { board, game_id }).or_default();
            of_game.push(Mark { alert, right });
        }
        Ok(marks)
    }

    pub fn store(directory: &Path, game: &GameKey, mark: Mark) -> Result<(), Error> {
        let database = SCHEMA.open(&directory.join(FILE))?;
        let (board, id, alert) = (game.board, &game.game_id, mark.alert.0.cast_signed());
        match mark.right {
            Some(right) => database.execute(
                "INSERT OR REPLACE INTO marks VALUES (?, ?, ?, ?)",
                (board, id, alert, right),
            ),
            None => database.execute(
                "DELETE FROM marks WHERE board = ? AND game_id = ? AND alert = ?",
                (board, id, alert),
            ),
        }?;
        database::close(database)
    }

    pub fn of(&self, game: &GameKey) -> Vec<Mark> {
        self.0.get(game).cloned().unwrap_or_default()
    }
}
