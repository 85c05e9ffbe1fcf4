//! A board's line to the hub. Like any output it only reads the journal, so the board referees
//! just the same when it is cut off.

mod backlog;

use std::sync::Arc;
use std::time::Duration;

use anyhow::Context;
use tokio::sync::mpsc;
use tokio::time::{Instant, sleep_until};

use crate::backend::{Backend, LiveBoard};
use crate::hall::protocol::message::{
    self, BoardMessage, BoardStatus, Flow, HubMessage, TracePiece,
};
use crate::hall::protocol::{BrokerConfig, BrokerConnection, ConnectionEvent, Outbox, topic};
use crate::store::{self, BoardNumber, Offset};
use backlog::Backlog;

/// The hub calls a board offline when it has missed three.
const HEARTBEAT: Duration = Duration::from_secs(3);
/// A hand that slides a piece changes the board far more often than anyone can look.
const LIVE_VIEW_EVERY: Duration = Duration::from_millis(250);
const PIECE_BYTES: usize = 32 << 10;

struct Uplink<H> {
    hall: H,
    board: BoardNumber,
    backlog: Backlog<H>,
    outbox: Outbox,
    topic: String,
    is_connected: bool,
    /// What the last status said, and when.
    told: (Option<Arc<LiveBoard>>, Flow, Instant),
}

/// Runs until the hall closes. `end` is where the journal stood when this run began.
pub async fn run(hall: impl Backend, board: BoardNumber, end: Offset, broker: BrokerConfig) {
    let run = store::random_id();
    let (mut connection, outbox) = BrokerConnection::to(broker, topic::down(board, &run));
    let (sender, heard) = mpsc::channel(16);
    let listen = async move { while sender.send(connection.next().await).await.is_ok() {} };
    let uplink = Uplink {
        backlog: Backlog::new(hall.clone(), board, end),
        hall,
        board,
        outbox,
        topic: topic::up(board, &run),
        is_connected: false,
        told: (None, Flow::Behind, Instant::now()),
    };
    tokio::select! {
        () = uplink.serve(heard) => {}
        () = listen => {}
    }
}

impl<H: Backend> Uplink<H> {
    async fn serve(mut self, mut heard: mpsc::Receiver<ConnectionEvent>) {
        let (mut news, mut boards) = (self.hall.news(), self.hall.boards());
        loop {
            let done = tokio::select! {
                biased;
                grown = news.changed() => match grown {
                    Ok(()) => self.send_events(),
                    Err(_) => return,
                },
                Some(news) = heard.recv() => self.hear(news).await,
                () = sleep_until(self.status_due()), if self.is_connected => self.send_status(),
                Ok(()) = boards.changed() => Ok(()),
            };
            if let Err(error) = done {
                tracing::warn!("the hub could not be served: {error:#}");
                self.backlog.fall_behind();
            }
        }
    }

    async fn hear(&mut self, news: ConnectionEvent) -> anyhow::Result<()> {
        match news {
            ConnectionEvent::Connected => {
                self.is_connected = true;
                self.send_events()?;
                self.send_status()
            }
            ConnectionEvent::Lost => {
                self.is_connected = false;
                self.backlog.fall_behind();
                Ok(())
            }
            ConnectionEvent::Message { payload, .. } => {
                let message = message::decode(&payload).context("its message cannot be read")?;
                self.obey(message).await
            }
        }
    }

    async fn obey(&mut self, message: HubMessage) -> anyhow::Result<()> {
        match message {
            HubMessage::Send { have } => {
                let batch = self.backlog.after(&have)?;
                self.send(BoardMessage::Events(batch));
            }
            HubMessage::Ack(mark) => self.backlog.acknowledge(&mark),
            HubMessage::Act(order) => {
                let id = order.id.clone();
                let receipt = self.hall.act(self.board, *order).await?;
                // What it led to goes first, so that the TD who is told it was taken can see so.
                self.send_events()?;
                self.send_status()?;
                self.send(BoardMessage::Receipt { order: id, receipt });
            }
            HubMessage::Trace {
                request,
                game_id,
                from,
            } => {
                let trace = self.hall.trace(self.board, &game_id).await?;
                let piece = trace.map(|trace| piece_of(trace, from)).transpose()?;
                self.send(BoardMessage::Trace { request, piece });
            }
        }
        Ok(())
    }

    fn send_events(&mut self) -> anyhow::Result<()> {
        if let Some(batch) = self.backlog.grown()? {
            self.send(BoardMessage::Events(batch));
        }
        Ok(())
    }

    fn live(&self) -> Option<Arc<LiveBoard>> {
        self.hall.boards().borrow().get(&self.board).cloned()
    }

    fn status_due(&self) -> Instant {
        let (live, flow, at) = &self.told;
        let is_same = live.as_ref().map(Arc::as_ptr) == self.live().as_ref().map(Arc::as_ptr);
        match self.backlog.flow() {
            Flow::Urgent if *flow != Flow::Urgent => *at,
            now if now == *flow && is_same => *at + HEARTBEAT,
            _ => *at + LIVE_VIEW_EVERY,
        }
    }

    fn send_status(&mut self) -> anyhow::Result<()> {
        self.told = (self.live(), self.backlog.flow(), Instant::now());
        if let Some(live) = &self.told.0 {
            self.send(BoardMessage::Status(BoardStatus {
                game_id: live.game_id.clone(),
                view: serde_json::value::to_raw_value(&live.view)?,
                flow: self.backlog.flow(),
                sent: self.backlog.sent(),
                wants_ack: self.backlog.wants_ack(),
            }));
        }
        Ok(())
    }

    fn send(&self, message: BoardMessage) {
        self.outbox.send(self.topic.clone(), &message);
    }
}

/// The trace from byte `from`. It only ever grows, so the hub can join the pieces.
fn piece_of(
    trace: impl Iterator<Item = anyhow::Result<String>>,
    mut from: usize,
) -> anyhow::Result<TracePiece> {
    let mut lines = String::new();
    for part in trace {
        let part = part?;
        lines += part.get(from..).unwrap_or_default();
        from = from.saturating_sub(part.len());
        if lines.len() > PIECE_BYTES {
            lines.truncate(lines.floor_char_boundary(PIECE_BYTES));
            let is_last = false;
            return Ok(TracePiece { lines, is_last });
        }
    }
    let is_last = true;
    Ok(TracePiece { lines, is_last })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_pieces_of_a_long_trace_join_up_whatever_its_characters() {
        let parts = ["a\n".to_owned(), "é♞\n".repeat(20_000), "z\n".to_owned()];
        let (mut joined, mut pieces) = (String::new(), 0);
        loop {
            let piece = piece_of(parts.iter().cloned().map(Ok), joined.len()).unwrap();
            assert!(piece.lines.len() <= PIECE_BYTES);
            joined += &piece.lines;
            pieces += 1;
            if piece.is_last {
                break;
            }
        }
        assert_eq!((joined == parts.concat(), pieces), (true, 4));
    }
}
