//! Fetches a game's trace from its board, a small piece at a time, so that no alert waits for it.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use anyhow::{bail, ensure};
use tokio::sync::oneshot;
use tokio::time::timeout;

use crate::games::GameId;
use crate::hall::protocol::Outbox;
use crate::hall::protocol::message::{HubMessage, TracePiece};
use crate::hall::protocol::topic::{self, BoardRun};

const ANSWER_WITHIN: Duration = Duration::from_secs(3);
const TRIES: usize = 3;
/// The most of one trace that is fetched: some twenty hours of play.
const MAX_BYTES: usize = 8 << 20;

type PendingRequests = HashMap<(BoardRun, u32), oneshot::Sender<Option<TracePiece>>>;

#[derive(Clone)]
pub struct TraceClient {
    outbox: Outbox,
    waiting: Arc<Mutex<PendingRequests>>,
}

impl TraceClient {
    pub fn new(outbox: Outbox) -> Self {
        let waiting = Arc::default();
        Self { outbox, waiting }
    }

    /// `None` if this Pi has no evidence of the game.
    pub async fn fetch(&self, run: &BoardRun, game_id: &GameId) -> anyhow::Result<Option<String>> {
        let mut lines = String::new();
        loop {
            let Some(piece) = self.ask(run, game_id, lines.len()).await? else {
                return Ok(None);
            };
            lines += &piece.lines;
            if lines.len() > MAX_BYTES {
                tracing::warn!("only the first 8 MB of game {game_id}'s evidence are fetched");
                lines.truncate(lines.rfind('\n').map_or(0, |end| end + 1));
                return Ok(Some(lines));
            }
            if piece.is_last {
                return Ok(Some(lines));
            }
            ensure!(!piece.lines.is_empty(), "board {} sends nothing", run.board);
        }
    }

    async fn ask(
        &self,
        run: &BoardRun,
        game_id: &GameId,
        from: usize,
    ) -> anyhow::Result<Option<TracePiece>> {
        let (request, (reply, mut answer)) = (fastrand::u32(..), oneshot::channel());
        self.waiting().retain(|_, reply| !reply.is_closed());
        self.waiting().insert((run.clone(), request), reply);
        let question = HubMessage::Trace {
            request,
            game_id: game_id.to_owned(),
            from,
        };
        for _ in 0..TRIES {
            self.outbox
                .send(topic::down(run.board, &run.run), &question);
            if let Ok(piece) = timeout(ANSWER_WITHIN, &mut answer).await {
                return Ok(piece?);
            }
        }
        bail!("board {} does not answer", run.board)
    }

    pub fn receive(&self, run: &BoardRun, request: u32, piece: Option<TracePiece>) {
        if let Some(reply) = self.waiting().remove(&(run.clone(), request)) {
            // Whoever asked may have gone.
            let _ = reply.send(piece);
        }
    }

    fn waiting(&self) -> MutexGuard<'_, PendingRequests> {
        self.waiting.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
