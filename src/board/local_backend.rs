//! One daemon's board, as a [`Backend`].

use futures_util::future::BoxFuture;
use futures_util::{StreamExt, stream};
use tokio::sync::watch;

use super::board_loop::BoardLoop;
use super::inbox::BoardHandle;
use crate::backend::{Backend, BoardCommand, LiveBoards, Receipt, TraceStream};
use crate::games::{BoardNumber, GameKey};
use crate::store::{HeldEvents, History, StoredTrace, off_thread};

pub struct LocalBackend {
    history: History,
    live: watch::Receiver<LiveBoards>,
    handle: BoardHandle,
}

impl LocalBackend {
    pub fn of(board: &BoardLoop, handle: BoardHandle) -> Self {
        Self {
            history: board.history().clone(),
            live: board.live(),
            handle,
        }
    }
}

impl Backend for LocalBackend {
    fn history(&self) -> &History {
        &self.history
    }

    fn boards(&self) -> watch::Receiver<LiveBoards> {
        self.live.clone()
    }

    fn trace(&self, game: GameKey) -> BoxFuture<'_, anyhow::Result<Option<TraceStream>>> {
        Box::pin(async move {
            // A dispute is often about a touch that no event has followed yet.
            let is_in_play = self.live.borrow().values().any(|live| live.game == game);
            if is_in_play {
                self.handle.flush().await;
            }
            let trace = self
                .history
                .off_thread(move |it| it.trace(&game.game_id))
                .await?;
            let next_lines = async |mut trace: StoredTrace| {
                let (lines, trace) = off_thread(move || (trace.next(), trace)).await?;
                Ok(lines.transpose()?.map(|lines| (lines, trace)))
            };
            Ok(trace.map(|trace| stream::try_unfold(trace, next_lines).boxed()))
        })
    }

    fn act(&self, _: BoardNumber, command: BoardCommand) -> BoxFuture<'_, anyhow::Result<Receipt>> {
        Box::pin(self.handle.act(command))
    }

    fn compare(&self, hub: HeldEvents) -> BoxFuture<'_, anyhow::Result<()>> {
        Box::pin(self.handle.compare(hub))
    }
}
