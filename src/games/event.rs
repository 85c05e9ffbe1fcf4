//! An event as it is stored and shown. This is the one place that writes or parses its JSON.

use boardwatch_core::time::Moment;
use boardwatch_core::{Event, EventKind, GameNumber};
use jiff::Timestamp;
use ring::digest::{SHA256, digest};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::ids::{BoardNumber, EventId, GameId, GameKey, JournalId, Offset};

#[derive(Clone, Debug, PartialEq)]
pub struct StoredEvent {
    pub offset: Offset,
    pub id: EventId,
    pub game: GameKey,
    /// The time of day, where its machine could be believed about that.
    pub at: Option<Timestamp>,
    pub body: EventBody,
    json: String,
}

#[derive(Clone, Debug, PartialEq)]
pub enum EventBody {
    Known(Event),
    /// A newer board's, of a type or with a value that this release does not have.
    Unknown {
        type_name: String,
        text: Option<String>,
        ms: Moment,
        game_number: GameNumber,
    },
}

#[derive(Serialize)]
struct Written<'a> {
    #[serde(flatten)]
    event: &'a Event,
    board: BoardNumber,
    #[serde(flatten)]
    id: &'a EventId,
    game_id: &'a GameId,
    at: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    stored: Option<bool>,
}

/// The fields that every release's events have.
#[derive(Deserialize)]
struct CommonFields {
    #[serde(rename = "type")]
    type_name: String,
    ms: Moment,
    game_number: GameNumber,
    board: BoardNumber,
    journal: JournalId,
    seq: i64,
    game_id: GameId,
    #[serde(default)]
    at: Value,
    #[serde(default)]
    text: Value,
}

impl StoredEvent {
    /// An event that is not `on_disk` when it is first shown says so for good.
    pub fn new(
        offset: Offset,
        id: EventId,
        game: GameKey,
        at: Option<Timestamp>,
        event: Event,
        on_disk: bool,
    ) -> Self {
        let written = Written {
            event: &event,
            board: game.board,
            id: &id,
            game_id: &game.game_id,
            at: at.map(|at| format!("{at:.3}")),
            stored: (!on_disk).then_some(false),
        };
        let json = serde_json::to_string(&written).expect("an event's keys are all text");
        let body = EventBody::Known(event);
        Self {
            offset,
            id,
            game,
            at,
            body,
            json,
        }
    }

    /// Fails only if it is no event of any release.
    pub fn parse(offset: Offset, json: String) -> serde_json::Result<Self> {
        let common: CommonFields = serde_json::from_str(&json)?;
        let unknown = |_| EventBody::Unknown {
            type_name: common.type_name,
            text: common.text.as_str().map(str::to_owned),
            ms: common.ms,
            game_number: common.game_number,
        };
        Ok(Self {
            offset,
            id: EventId {
                journal: common.journal,
                seq: common.seq,
            },
            game: GameKey {
                board: common.board,
                game_id: common.game_id,
            },
            at: common.at.as_str().and_then(|at| at.parse().ok()),
            body: serde_json::from_str(&json)
                .map(mark_automatic)
                .map_or_else(unknown, EventBody::Known),
            json,
        })
    }

    /// The very text that its board wrote, with any fields that this release does not know.
    pub fn json(&self) -> &str {
        &self.json
    }

    /// Tells it from another event that has been given the same id.
    pub fn digest(&self) -> String {
        hex::encode(&digest(&SHA256, self.json.as_bytes()).as_ref()[..8])
    }

    pub fn known(&self) -> Option<&Event> {
        match &self.body {
            EventBody::Known(event) => Some(event),
            EventBody::Unknown { .. } => None,
        }
    }

    pub fn kind(&self) -> Option<&EventKind> {
        self.known().map(|event| &event.kind)
    }

    pub fn ms(&self) -> Moment {
        match self.body {
            EventBody::Known(Event { ms, .. }) | EventBody::Unknown { ms, .. } => ms,
        }
    }

    pub fn game_number(&self) -> GameNumber {
        match self.body {
            EventBody::Known(Event { game_number, .. })
            | EventBody::Unknown { game_number, .. } => game_number,
        }
    }

    pub fn is_alert(&self) -> bool {
        matches!(self.kind(), Some(EventKind::Alert(_)))
    }

    /// Whether the hub added it about the board.
    pub fn is_hubs(&self) -> bool {
        self.id.journal.is_hubs()
    }

    /// What a reader hands back to get the events after this one. An offset alone could name
    /// another event once history has been lost.
    pub fn cursor(&self) -> String {
        format!("{}.{}", self.offset.0, self.id.journal)
    }
}

/// Marks an action that the pairings took. Release 0.1.0 gave them a name, and nothing more.
fn mark_automatic(mut event: Event) -> Event {
    if let EventKind::Action(taken) = &mut event.kind
        && taken.rulings.is_none()
    {
        taken.action.automatic = taken.action.td == "Pairings";
    }
    event
}
