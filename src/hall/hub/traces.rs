//! Fetches a game's trace from its board, a small piece at a time, so that no alert waits for it.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use anyhow::{bail, ensure};
use tokio::sync::oneshot;
use tokio::time::timeout;

use crate::hall::protocol::Outbox;
use crate::hall::protocol::message::{HubMessage, TracePiece};
use crate::hall::protocol::topic::{self, BoardRun};

const ANSWER_WITHIN: Duration = Duration::from_secs(3);
const TRIES: usize = 3;
/// Some twenty hours of play.
const MOST_BYTES: usize = 8 << 20;

type Waiting = HashMap<(BoardRun, u32), oneshot::Sender<Option<TracePiece>>>;

#[derive(Clone)]
pub struct TraceClient {
    outbox: Outbox,
    waiting: Arc<Mutex<Waiting>>,
}

impl TraceClient {
    pub fn new(outbox: Outbox) -> Self {
        let waiting = Arc::default();
        Self { outbox, waiting }
    }

    /// `None` if this Pi has no evidence of the game.
    pub async fn fetch(&self, pi: &BoardRun, game_id: &str) -> anyhow::Result<Option<String>> {
        let mut lines = String::new();
        loop {
            let Some(piece) = self.ask(pi, game_id, lines.len()).await? else {
                return Ok(None);
            };
            lines += &piece.lines;
            if lines.len() > MOST_BYTES {
                tracing::warn!("only the first 8 MB of game {game_id}'s evidence are fetched");
                lines.truncate(lines.rfind('\n').map_or(0, |end| end + 1));
                return Ok(Some(lines));
            }
            if piece.is_last {
                return Ok(Some(lines));
            }
            ensure!(!piece.lines.is_empty(), "board {} sends nothing", pi.board);
        }
    }

    async fn ask(
        &self,
        pi: &BoardRun,
        game_id: &str,
        from: usize,
    ) -> anyhow::Result<Option<TracePiece>> {
        let (request, (reply, mut answer)) = (fastrand::u32(..), oneshot::channel());
        self.waiting().retain(|_, reply| !reply.is_closed());
        self.waiting().insert((pi.clone(), request), reply);
        let question = HubMessage::Trace {
            request,
            game_id: game_id.to_owned(),
            from,
        };
        for _ in 0..TRIES {
            self.outbox.send(topic::down(pi.board, &pi.run), &question);
            if let Ok(piece) = timeout(ANSWER_WITHIN, &mut answer).await {
                return Ok(piece?);
            }
        }
        bail!("board {} does not answer", pi.board)
    }

    pub fn hear(&self, pi: &BoardRun, request: u32, piece: Option<TracePiece>) {
        if let Some(reply) = self.waiting().remove(&(pi.clone(), request)) {
            // Whoever asked may have gone.
            let _ = reply.send(piece);
        }
    }

    fn waiting(&self) -> MutexGuard<'_, Waiting> {
        self.waiting.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
