//! Writes judged games into a journal of release 0.1.0, whose form can never change. The program's
//! own upgrade then gives it whatever today's release keeps beside the events.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use jiff::{SignedDuration, Timestamp};
use rusqlite::Connection;
use serde_json::Value;

const SAMPLE: &str = concat!(
    env!("CARGO_MANIFEST_DIR"),
    "/tests/samples/0.1.0/hub/journal.db"
);
/// A hub's events have positions above this, and a board's below.
const HUBS_FIRST_POSITION: i64 = 1 << 32;

#[derive(Clone, Copy, PartialEq)]
pub enum Owner {
    Board,
    Hub,
}

pub struct OldJournal {
    database: Connection,
    path: PathBuf,
    owner: Owner,
    /// What the sample's hub remembers about its board.
    seat: Value,
    /// Each board's last `seq`.
    last_seq: BTreeMap<u16, i64>,
    began: Timestamp,
    pub rounds: u32,
    pub events: i64,
}

impl OldJournal {
    /// Its events will be dated from now on.
    pub fn create(state: &Path, owner: Owner) -> anyhow::Result<Self> {
        fs::create_dir_all(state)?;
        let path = state.join("journal.db");
        fs::write(&path, fs::read(SAMPLE)?)?;
        let database = Connection::open(&path)?;
        let seat: String = database.query_row("SELECT json FROM seats", [], |row| row.get(0))?;
        database.execute_batch(
            "PRAGMA journal_mode = OFF; BEGIN;
             DELETE FROM events; DELETE FROM evidence; DELETE FROM games;
             DELETE FROM heard; DELETE FROM seats; DELETE FROM kept;",
        )?;
        Ok(Self {
            database,
            path,
            owner,
            seat: serde_json::from_str(&seat)?,
            last_seq: BTreeMap::new(),
            began: Timestamp::now(),
            rounds: 0,
            events: 0,
        })
    }

    /// The id of a board's latest game.
    pub fn game_id(&self, board: u16) -> String {
        let mut ids = fastrand::Rng::with_seed(u64::from(self.rounds) << 16 | u64::from(board));
        format!("{:016x}", ids.u64(..))
    }

    /// Adds a game at each board, from board 1 up. Their events are interleaved, as in a hall.
    pub fn add_round(&mut self, games: &[&[String]]) -> anyhow::Result<()> {
        self.rounds += 1;
        let first = if self.owner == Owner::Hub {
            HUBS_FIRST_POSITION
        } else {
            0
        };
        let mut insert = self
            .database
            .prepare_cached("INSERT INTO events VALUES (?, ?, ?, ?, ?, ?)")?;
        for index in 0..games.iter().map(|it| it.len()).max().unwrap_or(0) {
            for (board, game) in (1..).zip(games) {
                let Some(fields) = game.get(index) else {
                    continue;
                };
                let (number, journal, game_id) =
                    (self.rounds, journal_id(board), self.game_id(board));
                let seq = self.last_seq.entry(board).or_default();
                (*seq, self.events) = (*seq + 1, self.events + 1);
                let at = self.began + SignedDuration::from_millis(self.events);
                let json = format!(
                    r#"{{{fields},"game_number":{number},"board":{board},"journal":"{journal}","seq":{seq},"game_id":"{game_id}","at":"{at:.3}"}}"#
                );
                insert.execute((first + self.events, board, journal, *seq, game_id, json))?;
            }
        }
        Ok(())
    }

    /// Gives a hub its high-water marks and its seats, and returns the file's size in megabytes.
    pub fn finish(self) -> anyhow::Result<f64> {
        for (&board, seq) in self.last_seq.iter().filter(|_| self.owner == Owner::Hub) {
            let mut seat = self.seat.clone();
            seat["game_id"] = self.game_id(board).into();
            seat["view"]["game_number"] = self.rounds.into();
            let heard = (board, journal_id(board), seq);
            self.database
                .execute("INSERT INTO heard VALUES (?, ?, ?)", heard)?;
            self.database
                .execute("INSERT INTO seats VALUES (?, ?)", (board, seat.to_string()))?;
        }
        self.database
            .execute_batch("COMMIT; PRAGMA journal_mode = WAL;")?;
        Ok(self.path.metadata()?.len() as f64 / 1e6)
    }
}

fn journal_id(board: u16) -> String {
    format!("{board:016x}")
}
