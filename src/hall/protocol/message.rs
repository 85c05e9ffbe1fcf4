//! What a board and the hub say to each other. Later versions may add fields and kinds.

use anyhow::ensure;
use boardwatch_core::ActionId;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use crate::backend::{BoardCommand, BoardControl, MachineReport, NewEvent, Receipt};
use crate::games::{EventId, GameId};
use crate::store::HeldEvents;

const VERSION: u32 = 1;
/// The most that a message may hold. Batches and pieces are cut far smaller.
pub const MAX_BYTES: usize = 512 << 10;

/// From a board.
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum BoardMessage {
    Status(BoardStatus),
    Events(EventBatch),
    /// What became of a [`BoardCommand`].
    Receipt {
        #[serde(rename = "order")]
        command: ActionId,
        receipt: Receipt,
    },
    /// `piece` is `None` if no evidence of the game is kept.
    Trace {
        request: u32,
        piece: Option<TracePiece>,
    },
}

/// From the hub.
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum HubMessage {
    /// Asks for one batch, from the first event that the hub lacks.
    Send(HeldEvents),
    /// The hub has this event, and all before it.
    Ack(EventId),
    Act(Box<BoardCommand>),
    /// Only for a board whose view has `settings`. An earlier one could not read it.
    Control(BoardControl),
    /// Only for a board whose view has `events`.
    NewEvent(NewEvent),
    /// Asks for a game's trace, less its first `from` bytes.
    Trace {
        request: u32,
        game_id: GameId,
        from: usize,
    },
}

/// Sent when the board changes, and as a heartbeat. The latest one is all that the hub needs.
#[derive(Debug, Serialize, Deserialize)]
pub struct BoardStatus {
    pub game_id: GameId,
    /// Read apart from the rest, so that a newer board's view cannot hold up its events.
    pub view: Box<RawValue>,
    pub flow: Flow,
    /// The last event that was sent.
    pub sent: Option<EventId>,
    pub wants_ack: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub machine: Option<Box<MachineReport>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Flow {
    /// Each event is sent as it happens.
    Live,
    /// Events are sent only when the hub asks, so that it is never swamped.
    Behind,
    /// As `Behind`, and an alert is waiting.
    Urgent,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct EventBatch {
    /// The event before these. A hub that lacks it has missed some.
    pub after: Option<EventId>,
    /// The events, byte for byte as they are stored.
    pub events: Vec<Box<RawValue>>,
    /// It answers [`HubMessage::Send`].
    pub asked: bool,
    /// How the board goes on from here.
    pub flow: Flow,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct TracePiece {
    pub lines: String,
    pub is_last: bool,
}

#[derive(Serialize, Deserialize)]
struct Envelope<T> {
    v: u32,
    body: T,
}

pub fn encode(body: &impl Serialize) -> Vec<u8> {
    serde_json::to_vec(&Envelope { v: VERSION, body }).expect("a message's keys are all text")
}

pub fn decode<T: DeserializeOwned>(payload: &[u8]) -> anyhow::Result<T> {
    let Envelope::<T> { v, body } = serde_json::from_slice(payload)?;
    ensure!(v == VERSION, "it is of version {v}, not {VERSION}");
    Ok(body)
}
