//! The hub, real Mosquitto, and daemons at simulated boards.

mod books;
mod console;
mod coverage;
mod decisions;
mod finding;
mod machines;
mod new_event;
mod orders;
mod phones;
mod presence;
mod record;
mod releases;
mod restores;
mod setup;
mod strangers;

use boardwatch::unstable::demo::DemoStep::{self, *};
use serde_json::{Value, json};
use shakmaty::Square::*;

use crate::harness::hall::Hall;
use crate::harness::{Daemon, Rig, eventually};

const FIRST_MOVES: &[DemoStep] = &[StartClock(300_000), Play(E2, E4), Play(E7, E5)];
const TOUCH_MOVE: &[DemoStep] = &[Hold(F1, 2_000), Play(B1, C3)];

/// What the hub has of a board's own events.
fn of_board(events: &[Value], board: u16) -> Vec<Value> {
    let is_own = |event: &&Value| {
        event["board"] == board && !event["journal"].as_str().unwrap().starts_with("hub")
    };
    events.iter().filter(is_own).cloned().collect()
}

/// Waits until the hub has stored just what the board has: each event once, and in order.
#[track_caller]
fn until_journals_agree(hall: &Hall, board: u16, rig: &Rig) -> Vec<Value> {
    eventually("the journals to agree", || {
        let (at_hub, at_board) = (of_board(&hall.stored_events(), board), rig.stored_events());
        assert_eq!(Some(&at_hub[..]), at_board.get(..at_hub.len()));
        (at_hub.len() == at_board.len()).then_some(at_board)
    })
}

/// The queue's item for an alert of this kind.
#[track_caller]
fn until_queued(daemon: &Daemon, kind: &str) -> Value {
    eventually(&format!("{kind} in the queue"), || {
        let queue = daemon.get("/api/queue").json();
        let mut items = queue.as_array()?.iter();
        items.find(|it| it["alert"]["kind"] == kind).cloned()
    })
}

/// Acts on a board as `live` shows it. Returns the receipt.
fn act(daemon: &Daemon, live: &Value, id: &str, mut deed: Value) -> Value {
    for (field, value) in [
        ("id", json!(id)),
        ("td", json!("Chief")),
        ("game_id", live["game_id"].clone()),
        ("ply", live["view"]["ply"].clone()),
    ] {
        deed[field] = value;
    }
    let path = format!("/api/boards/{}/actions", live["board"]);
    daemon.post(&path, &deed).json()
}

fn note(text: &str) -> Value {
    json!({"do": "note", "text": text})
}
