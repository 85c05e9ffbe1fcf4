//! One daemon's board, as the outputs see it.

use std::sync::Arc;

use tokio::sync::watch;

use super::Witness;
use crate::journal::{BoardNumber, Entry, History, Position};
use crate::outputs::{Boards, Hall};

#[derive(Clone)]
pub struct LoneBoard {
    history: History,
    live: watch::Receiver<Boards>,
}

impl LoneBoard {
    pub fn of(witness: &Witness) -> Self {
        Self {
            history: witness.history(),
            live: witness.live(),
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
        let trace = self.history.trace(game_id)?;
        Ok(trace.map(|trace| Box::new(trace.map(|lines| Ok(lines?))) as _))
    }
}
