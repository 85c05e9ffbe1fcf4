//! The hub's boards, as the outputs see them.

use std::iter::{self, Once};
use std::ops::RangeInclusive;
use std::sync::Arc;

use anyhow::{Context, anyhow};
use tokio::sync::{mpsc, oneshot, watch};

use super::traces::TraceClient;
use super::{Message, MqttThread};
use crate::backend::{Backend, BoardCommand, LiveBoards, Receipt};
use crate::store::{BoardNumber, History, Offset, StoredEvent};

#[derive(Clone)]
pub struct HubBackend {
    history: History,
    live: watch::Receiver<LiveBoards>,
    traces: TraceClient,
    desk: mpsc::Sender<Message>,
}

impl HubBackend {
    pub fn new(
        history: &History,
        live: watch::Receiver<LiveBoards>,
        switchboard: &MqttThread,
    ) -> Self {
        Self {
            history: history.clone(),
            live,
            traces: switchboard.traces.clone(),
            desk: switchboard.desk.clone(),
        }
    }

    async fn ask<T>(&self, ask: impl FnOnce(oneshot::Sender<T>) -> Message) -> anyhow::Result<T> {
        const STOPPING: &str = "the hub is stopping";
        let (reply, answer) = oneshot::channel();
        self.desk.send(ask(reply)).await.ok().context(STOPPING)?;
        answer.await.context(STOPPING)
    }

    /// The board's own is the fullest, since its game may still be going on.
    async fn fetch(&self, board: BoardNumber, game_id: &str) -> anyhow::Result<Option<String>> {
        let pis = self.ask(|reply| Message::Locate(board, reply)).await?;
        let mut fetched = Err(anyhow!(
            "board {board} is offline, and only it has that game"
        ));
        for pi in pis {
            fetched = self.traces.fetch(&pi, game_id).await;
            if matches!(fetched, Ok(Some(_))) {
                break;
            }
        }
        fetched
    }
}

impl Backend for HubBackend {
    type Trace = Once<anyhow::Result<String>>;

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

    async fn trace(
        &self,
        board: BoardNumber,
        game_id: &str,
    ) -> anyhow::Result<Option<Self::Trace>> {
        let fetched = self.fetch(board, game_id).await;
        let kept = self.history.kept_trace(board, game_id).ok().flatten();
        let lines = match (fetched, kept) {
            (Ok(Some(fresh)), Some(kept)) if fresh.starts_with(&kept) => Some(fresh),
            (_, Some(kept)) => Some(kept),
            (fetched, None) => fetched?,
        };
        Ok(lines.map(|lines| iter::once(Ok(lines))))
    }

    async fn act(&self, board: BoardNumber, order: BoardCommand) -> anyhow::Result<Receipt> {
        let order = Box::new(order);
        self.ask(|reply| Message::Order(board, order, reply)).await
    }

    async fn pack_up(&self, boards: RangeInclusive<BoardNumber>, on: bool) -> anyhow::Result<()> {
        self.ask(|reply| Message::PackUp(boards, on, reply)).await
    }
}
