//! One daemon's board, as the outputs see it.

use std::sync::Arc;

use tokio::sync::watch;

use super::{BoardHandle, BoardLoop};
use crate::backend::{Backend, BoardCommand, LiveBoards, Receipt};
use crate::store::{BoardNumber, History, Offset, StoredEvent};

#[derive(Clone)]
pub struct LocalBackend {
    history: History,
    live: watch::Receiver<LiveBoards>,
    daemon: BoardHandle,
}

impl LocalBackend {
    pub fn of(witness: &BoardLoop, daemon: BoardHandle) -> Self {
        Self {
            history: witness.history(),
            live: witness.live(),
            daemon,
        }
    }

    /// The position of the newest event.
    pub fn end(&self) -> Offset {
        self.history.end()
    }
}

impl Backend for LocalBackend {
    type Trace = Box<dyn Iterator<Item = anyhow::Result<String>> + Send>;

    fn position_of(&self, cursor: &str) -> anyhow::Result<Offset> {
        Ok(self.history.position_of(cursor)?)
    }

    fn events_after(&self, position: Offset) -> anyhow::Result<Vec<Arc<StoredEvent>>> {
        Ok(self.history.events_after(position)?)
    }

    fn news(&self) -> watch::Receiver<()> {
        self.history.news()
    }

    fn boards(&self) -> watch::Receiver<LiveBoards> {
        self.live.clone()
    }

    async fn trace(&self, _: BoardNumber, game_id: &str) -> anyhow::Result<Option<Self::Trace>> {
        // A dispute is often about a touch that no event has followed yet.
        let is_in_play = (self.live.borrow().values()).any(|live| live.game_id == game_id);
        if is_in_play {
            self.daemon.flush().await;
        }
        let trace = self.history.trace(game_id)?;
        Ok(trace.map(|trace| Box::new(trace.map(|lines| Ok(lines?))) as _))
    }

    async fn act(&self, _: BoardNumber, order: BoardCommand) -> anyhow::Result<Receipt> {
        self.daemon.act(order).await
    }
}
