//! What the outputs need from whoever has the boards. A lone daemon is a hall of one.

mod command;

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::sync::Arc;

use boardwatch_core::BoardView;
use serde::Serialize;
use tokio::sync::watch;

pub use command::{BoardCommand, ById, Receipt};

use crate::store::{BoardNumber, GameId, Offset, StoredEvent};

/// A board as it is now.
#[derive(Debug, PartialEq, Serialize)]
pub struct LiveBoard {
    pub board: BoardNumber,
    pub game_id: GameId,
    pub view: BoardView,
    /// `None` at a lone board.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub link: Option<HubLink>,
}

/// How things stand between the hub and a board.
#[derive(Debug, PartialEq, Serialize)]
pub struct HubLink {
    /// If not, the view is the last that the hub saw.
    pub online: bool,
    /// The board has events that the hub has yet to fetch.
    pub catching_up: bool,
    /// The hub had every event, and the evidence of every violation, when it last heard.
    pub all_sent: bool,
    pub duplicate: bool,
    pub packing_up: bool,
    /// The TD's orders that the board has not answered.
    pub pending: Vec<BoardCommand>,
}

/// A board that has not changed keeps its `Arc`, which is how readers tell.
pub type LiveBoards = BTreeMap<BoardNumber, Arc<LiveBoard>>;

pub trait Backend: Clone + Send + Sync + 'static {
    /// A game's trace, in pieces that each end a line.
    type Trace: Iterator<Item = anyhow::Result<String>> + Send;

    /// Where the reader with this cursor had got to: the very start, if it is unknown.
    fn position_of(&self, cursor: &str) -> anyhow::Result<Offset>;

    /// The next few events, or none if there are no more yet.
    fn events_after(&self, position: Offset) -> anyhow::Result<Vec<Arc<StoredEvent>>>;

    /// Changes when there are new events, and closes when there will be no more.
    fn news(&self) -> watch::Receiver<()>;

    fn boards(&self) -> watch::Receiver<LiveBoards>;

    /// `None` if no evidence of that game is kept.
    fn trace(
        &self,
        board: BoardNumber,
        game_id: &str,
    ) -> impl Future<Output = anyhow::Result<Option<Self::Trace>>> + Send;

    /// An error leaves it unknown whether the order was carried out.
    fn act(
        &self,
        board: BoardNumber,
        order: BoardCommand,
    ) -> impl Future<Output = anyhow::Result<Receipt>> + Send;

    /// Says whether these boards may go offline with no alert. A lone board raises none anyway.
    fn pack_up(
        &self,
        _boards: RangeInclusive<BoardNumber>,
        _on: bool,
    ) -> impl Future<Output = anyhow::Result<()>> + Send {
        async { Ok(()) }
    }
}

/// One reader's place in the events.
pub struct EventReader<H> {
    hall: H,
    news: watch::Receiver<()>,
    position: Offset,
    page: std::vec::IntoIter<Arc<StoredEvent>>,
}

impl<H: Backend> EventReader<H> {
    pub fn after(position: Offset, hall: H) -> Self {
        Self {
            news: hall.news(),
            hall,
            position,
            page: Vec::new().into_iter(),
        }
    }

    /// Waits for the next event. `None` once the hall has closed and all have been read.
    pub async fn next(&mut self) -> anyhow::Result<Option<Arc<StoredEvent>>> {
        loop {
            if let Some(entry) = self.page.next() {
                self.position = entry.position;
                return Ok(Some(entry));
            }
            self.page = self.hall.events_after(self.position)?.into_iter();
            if self.page.len() == 0 && self.news.changed().await.is_err() {
                return Ok(None);
            }
        }
    }
}
