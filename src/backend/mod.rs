//! What the server and the tournament need from whoever has the boards: a lone daemon, or the hub.

mod command;

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::sync::Arc;

use boardwatch_core::BoardView;
use futures_util::future::BoxFuture;
use futures_util::stream::BoxStream;
use serde::Serialize;
use tokio::sync::watch;

pub use command::{BoardCommand, ById, Receipt};

use crate::games::{BoardNumber, GameKey};
use crate::store::History;

/// A board as it is now.
#[derive(Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct LiveBoard {
    /// The board, and the game on it.
    #[serde(flatten)]
    pub game: GameKey,
    pub view: BoardView,
    /// `None` at a lone board.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub link: Option<HubLink>,
}

/// How things stand between the hub and a board.
#[derive(Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct HubLink {
    /// If the board is not online, its view is the last that the hub saw.
    pub online: bool,
    /// The board has events that the hub has yet to fetch.
    pub catching_up: bool,
    /// The hub had every event, and the evidence of every violation, when it last heard.
    pub all_sent: bool,
    pub duplicate: bool,
    pub packing_up: bool,
    /// The TD's commands that the board has not answered.
    pub pending: Vec<BoardCommand>,
}

/// A board that has not changed keeps its `Arc`, which is how readers tell.
pub type LiveBoards = BTreeMap<BoardNumber, Arc<LiveBoard>>;

/// A game's trace, in pieces that each end a line.
pub type TraceStream = BoxStream<'static, anyhow::Result<String>>;

pub type SharedBackend = Arc<dyn Backend>;

pub trait Backend: Send + Sync {
    fn history(&self) -> &History;

    fn boards(&self) -> watch::Receiver<LiveBoards>;

    /// `None` if no evidence of that game is kept.
    fn trace(&self, game: GameKey) -> BoxFuture<'_, anyhow::Result<Option<TraceStream>>>;

    /// An error leaves it unknown whether the command was carried out.
    fn act(
        &self,
        board: BoardNumber,
        command: BoardCommand,
    ) -> BoxFuture<'_, anyhow::Result<Receipt>>;

    /// Says whether these boards may go offline with no alert. A lone board raises none anyway.
    fn pack_up(
        &self,
        _boards: RangeInclusive<BoardNumber>,
        _on: bool,
    ) -> BoxFuture<'_, anyhow::Result<()>> {
        Box::pin(async { Ok(()) })
    }
}
