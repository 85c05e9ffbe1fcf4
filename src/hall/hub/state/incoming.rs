//! Checks an event that a board has sent.

use anyhow::{Context, ensure};
use serde_json::Value;
use serde_json::value::RawValue;

use crate::games::{BoardNumber, Offset, StoredEvent};

/// The event has no offset yet. One of a type that this release has never heard of passes.
pub fn check_event(sender: BoardNumber, json: &RawValue) -> anyhow::Result<StoredEvent> {
    let json = json.get();
    // Each event is one line of the feed.
    let is_line = json.starts_with('{') && !json.contains(['\n', '\r']);
    ensure!(is_line, "an event is not an object on one line");
    // Our own parser skips unknown fields, however deep. A reader of the feed must build them.
    serde_json::from_str::<Value>(json).context("an event is more than a JSON parser can hold")?;
    let event = StoredEvent::parse(Offset::START, json.to_owned())?;
    let (game, id) = (&event.game, &event.id);
    ensure!(game.board == sender, "an event is board {}'s", game.board);
    ensure!(
        id.journal.is_well_formed() && game.game_id.is_well_formed() && id.seq > 0,
        "an event has a malformed journal, game_id or seq"
    );
    Ok(event)
}
