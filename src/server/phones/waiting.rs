//! The alerts that phones have yet to be told of.

use std::collections::HashSet;

use boardwatch_core::AlertId;
use serde::{Deserialize, Serialize};
use tokio::time::Instant;

use super::PhonesConfig;
use crate::backend::LiveBoards;
use crate::games::is_trouble;
use crate::store::{BoardNumber, GameId, StoredEvent};

/// With its text, so many fit in ntfy's 4,096 bytes.
const MOST_AT_ONCE: usize = 12;
const LONGEST_TEXT: usize = 240;
/// Past this the oldest go, since the console has them all.
const MOST_WAITING: usize = 1000;

/// All that leaves the hall about an alert.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Note {
    pub board: BoardNumber,
    pub kind: String,
    action: String,
    journal: String,
    seq: i64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
}

#[derive(Serialize, Deserialize)]
struct Alert {
    note: Note,
    game_id: GameId,
    id: AlertId,
    /// `None` after a restart, by when it is overdue.
    #[serde(skip)]
    due: Option<Instant>,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Waiting(Vec<Alert>);

/// From the JSON, since a hub passes on what newer boards say.
#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Said {
    Alert {
        id: AlertId,
        kind: String,
        action: String,
        text: String,
    },
    AlertUpdate {
        id: AlertId,
        status: String,
    },
    Game {},
}

impl Waiting {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn hear(&mut self, entry: &StoredEvent, phones: &PhonesConfig, now: Instant) {
        if !phones.boards.contains(&entry.board) {
            return;
        }
        let is_of_game = |a: &Alert| a.note.board == entry.board && a.game_id == entry.game_id;
        match serde_json::from_str(&entry.json) {
            Ok(Said::Alert {
                id,
                kind,
                action,
                text,
            }) => {
                let is_stop = kind == "clock_stopped";
                let is_asked_for = phones
                    .also
                    .iter()
                    .any(|also| [&kind, &action].contains(&also));
                if is_stop || action == "intervene" || is_asked_for {
                    let note = Note {
                        board: entry.board,
                        kind: cut(kind, 40),
                        action: cut(action, 40),
                        journal: entry.journal.clone(),
                        seq: entry.seq,
                        text: phones.with_text.then(|| cut(text, LONGEST_TEXT)),
                    };
                    self.add(Alert {
                        note,
                        game_id: entry.game_id.clone(),
                        id,
                        due: is_stop.then(|| now + phones.stopped_for),
                    });
                }
            }
            Ok(Said::AlertUpdate { id, status }) if status != "open" => {
                (self.0).retain(|alert| !(alert.note.board == entry.board && alert.id == id));
            }
            Ok(Said::Game {}) => {
                (self.0).retain(|alert| is_trouble(&alert.note.kind) || !is_of_game(alert));
            }
            _ => {}
        }
    }

    fn add(&mut self, alert: Alert) {
        if self.0.len() >= MOST_WAITING {
            self.0.remove(0);
        }
        self.0.push(alert);
    }

    /// A board that is still catching up may yet say that its alert is long over.
    pub fn due(&self, boards: &LiveBoards, now: Instant) -> Vec<Note> {
        let is_due = |alert: &&Alert| {
            let board = boards.get(&alert.note.board);
            alert.due.is_none_or(|due| now >= due)
                && board.is_some_and(|board| board.link.as_ref().is_none_or(|l| !l.catching_up))
        };
        let due = self.0.iter().filter(is_due).take(MOST_AT_ONCE);
        due.map(|alert| alert.note.clone()).collect()
    }

    /// A warm-up needs no TD, but its board's troubles may.
    pub fn drop_casual(&mut self, casual: &HashSet<GameId>) {
        (self.0).retain(|alert| is_trouble(&alert.note.kind) || !casual.contains(&alert.game_id));
    }

    pub fn remove(&mut self, sent: &[Note]) {
        self.0.retain(|alert| !sent.contains(&alert.note));
    }
}

fn cut(mut text: String, bytes: usize) -> String {
    text.truncate(text.floor_char_boundary(bytes));
    text
}
