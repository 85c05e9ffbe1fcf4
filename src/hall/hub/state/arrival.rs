//! An event from a board, checked. The hub needs only its head, so it passes on kinds that it has
//! never heard of.

use anyhow::ensure;
use boardwatch_core::GameNumber;
use boardwatch_core::time::Moment;
use serde::Deserialize;
use serde_json::value::RawValue;

use crate::hall::protocol::message::is_id;
use crate::store::{BoardNumber, GameId, StoredEvent};

#[derive(Deserialize)]
pub struct Head {
    r#type: String,
    level: Option<String>,
    board: BoardNumber,
    journal: String,
    seq: i64,
    pub game_id: GameId,
    pub game_number: GameNumber,
    pub ms: Moment,
}

impl Head {
    pub fn is_alert(&self) -> bool {
        self.r#type == "alert"
    }

    pub fn is_violation(&self) -> bool {
        self.is_alert() && self.level.as_deref() == Some("violation")
    }

    pub fn ends_game(&self) -> bool {
        self.r#type == "game"
    }
}

pub fn check(sender: BoardNumber, event: &RawValue) -> anyhow::Result<(Head, StoredEvent)> {
    let json = event.get();
    // Each event is one line of the feed.
    let is_line = json.starts_with('{') && !json.contains(['\n', '\r']);
    ensure!(is_line, "an event is not an object on one line");
    let head: Head = serde_json::from_str(json)?;
    ensure!(head.board == sender, "an event is board {}'s", head.board);
    ensure!(
        is_id(&head.journal) && is_id(&head.game_id) && head.seq > 0,
        "an event has a malformed journal, game_id or seq"
    );
    let entry = StoredEvent {
        position: 0,
        board: sender,
        journal: head.journal.clone(),
        seq: head.seq,
        game_id: head.game_id.clone(),
        json: json.to_owned(),
    };
    Ok((head, entry))
}
