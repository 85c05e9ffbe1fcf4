//! What other threads send to the hub's state.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use tokio::sync::oneshot;

use super::board::WantedEvidence;
use crate::backend::{BoardCommand, Receipt};
use crate::games::{BoardNumber, GameId};
use crate::hall::protocol::message::BoardMessage;
use crate::hall::protocol::topic::BoardRun;

pub enum HubInput {
    FromBoard(BoardRun, anyhow::Result<BoardMessage>),
    Fetched(Box<FetchedEvidence>),
    Command(BoardNumber, Box<BoardCommand>, oneshot::Sender<Receipt>),
    PackUp(RangeInclusive<BoardNumber>, bool, oneshot::Sender<()>),
    /// How many of each board's credentials have been revoked.
    Revocations(BTreeMap<BoardNumber, usize>),
    /// Which Pis can be asked about this board?
    Locate(BoardNumber, oneshot::Sender<Vec<BoardRun>>),
    Stop,
}

pub struct FetchedEvidence {
    pub sender: BoardRun,
    pub game_id: GameId,
    pub wanted: WantedEvidence,
    pub lines: anyhow::Result<Option<String>>,
}
