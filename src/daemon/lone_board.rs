//! One daemon's board, as the outputs see it.

use std::sync::Arc;

use tokio::sync::watch;

use super::{Handle, Witness};
use crate::journal::{BoardNumber, Entry, History, Position};
use crate::outputs::{Boards, Hall, Order, Receipt};

#[derive(Clone)]
pub struct LoneBoard {
    history: History,
    live: watch::Receiver<Boards>,
    daemon: Handle,
}

impl LoneBoard {
    pub fn of(witness: &Witness, daemon: Handle) -> Self {
        Self {
            history: witness.history(),
            live: witness.live(),
            daemon,
        }
    }

    /// The position of the newest event.
    pub fn end(&self) -> Position {
        self.history.end()
    }
}

impl Hall for LoneBoard {
    type Trace = Box<dyn Iterator<Item = anyhow::Result<String>> + Send>;

    fn position_of(&self, cursor: &str) -> anyhow::Result<Position> {
        Ok(self.history.position_of(cursor)?)
    }

    fn events_after(&self, position: Position) -> anyhow::Result<Vec<Arc<Entry>>> {
        Ok(self.history.events_after(position)?)
    }

    fn news(&self) -> watch::Receiver<()> {
        self.history.news()
    }

    fn boards(&self) -> watch::Receiver<Boards> {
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

    async fn act(&self, _: BoardNumber, order: Order) -> anyhow::Result<Receipt> {
        self.daemon.act(order).await
    }
}
