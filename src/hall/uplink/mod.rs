//! A board's line to the hub. The board loop never waits for it, and so referees just the same
//! when it is cut off.

mod backlog;

use std::sync::Arc;
use std::time::Duration;

use anyhow::Context;
use futures_util::TryStreamExt;
use tokio::sync::mpsc;
use tokio::time::{Instant, sleep_until};

use crate::backend::{BoardControl, LiveBoard, SharedBackend, TraceStream};
use crate::games::{BoardNumber, GameKey};
use crate::hall::protocol::message::{
    self, BoardMessage, BoardStatus, Flow, HubMessage, TracePiece,
};
use crate::hall::protocol::topic::{self, RunId};
use crate::hall::protocol::{Connection, ConnectionEvent, Outbox};
use crate::store::History;
use backlog::Backlog;

/// The hub calls a board offline when it has missed three.
const HEARTBEAT: Duration = Duration::from_secs(3);
/// A hand that slides a piece changes the board far more often than anyone can look.
const LIVE_VIEW_EVERY: Duration = Duration::from_millis(250);
const PIECE_BYTES: usize = 32 << 10;

/// What a hub is to a board. One in a hall may have a second hub, in its own process.
#[derive(Clone, Copy, PartialEq)]
pub enum HubRole {
    Owner,
    /// It is served in full, but has no say in the board's settings, its chess event or the ids of
    /// its events.
    Viewer,
}

struct Uplink {
    role: HubRole,
    backend: SharedBackend,
    board: BoardNumber,
    backlog: Backlog<History>,
    outbox: Outbox,
    topic: String,
    is_connected: bool,
    /// The journal has been compared with the hub's, which comes before any event is sent.
    has_compared: bool,
    /// What the last status said, and when.
    last_status: (Option<Arc<LiveBoard>>, Flow, Instant),
}

/// Runs until the journal closes. The events that it has already are from an earlier run.
/// `connect` is given the topic to subscribe to.
pub fn run<C: Connection, F: FnOnce(String) -> (C, Outbox)>(
    backend: SharedBackend,
    board: BoardNumber,
    connect: F,
) -> impl Future<Output = ()> + use<C, F> {
    backend.join_a_hall();
    run_as(HubRole::Owner, backend, board, connect)
}

pub fn run_as<C: Connection, F: FnOnce(String) -> (C, Outbox)>(
    role: HubRole,
    backend: SharedBackend,
    board: BoardNumber,
    connect: F,
) -> impl Future<Output = ()> + use<C, F> {
    let history = backend.history();
    let backlog = Backlog::new(history.clone(), board, history.end());
    let run = RunId::random();
    let (mut connection, outbox) = connect(topic::down(board, &run));
    let uplink = Uplink {
        role,
        backlog,
        backend,
        board,
        outbox,
        topic: topic::up(board, &run),
        is_connected: false,
        has_compared: role == HubRole::Viewer,
        last_status: (None, Flow::Behind, Instant::now()),
    };
    async move {
        let (sender, received) = mpsc::channel(16);
        let listen = async { while sender.send(connection.next().await).await.is_ok() {} };
        tokio::select! {
            biased;
            () = listen => {}
            () = uplink.serve(received) => {}
        }
    }
}

impl Uplink {
    async fn serve(mut self, mut received: mpsc::Receiver<ConnectionEvent>) {
        let (mut news, mut boards) = (self.backend.history().open_games(), self.backend.boards());
        loop {
            let done = tokio::select! {
                biased;
                grown = news.changed() => match grown {
                    Ok(()) => self.send_events().await,
                    Err(_) => return,
                },
                Some(news) = received.recv() => self.receive(news).await,
                () = sleep_until(self.status_due()), if self.is_connected => self.send_status(),
                Ok(()) = boards.changed() => Ok(()),
            };
            if let Err(error) = done {
                tracing::warn!("the hub could not be served: {error:#}");
                self.backlog.fall_behind();
            }
        }
    }

    async fn receive(&mut self, news: ConnectionEvent) -> anyhow::Result<()> {
        match news {
            ConnectionEvent::Connected => {
                self.is_connected = true;
                self.send_events().await?;
                self.send_status()
            }
            ConnectionEvent::Lost => {
                self.is_connected = false;
                self.backlog.fall_behind();
                Ok(())
            }
            ConnectionEvent::Message { payload, .. } => {
                let message = message::decode(&payload).context("its message cannot be read")?;
                self.answer(message).await
            }
        }
    }

    async fn answer(&mut self, message: HubMessage) -> anyhow::Result<()> {
        match message {
            HubMessage::Send(held) => {
                if !self.has_compared {
                    self.backend.compare(held.clone()).await?;
                    self.has_compared = true;
                }
                let batch = self.backlog.after(&held.marks).await?;
                self.send(BoardMessage::Events(batch));
            }
            HubMessage::Ack(mark) => self.backlog.acknowledge(&mark),
            HubMessage::Act(command) => {
                let id = command.id.clone();
                let receipt = self.backend.act(self.board, *command).await?;
                // What it led to goes first, so that the TD who is told it was taken can see so.
                self.send_events().await?;
                self.send_status()?;
                self.send(BoardMessage::Receipt {
                    command: id,
                    receipt,
                });
            }
            HubMessage::Control(BoardControl::Settings(_)) if self.role == HubRole::Viewer => {}
            HubMessage::NewEvent(_) if self.role == HubRole::Viewer => {}
            HubMessage::NewEvent(event) => self.backend.begin_event(event).await?,
            HubMessage::Control(control) => self.backend.control(self.board, control).await?,
            HubMessage::Trace {
                request,
                game_id,
                from,
            } => {
                let game = GameKey {
                    board: self.board,
                    game_id,
                };
                let piece = match self.backend.trace(game).await? {
                    Some(trace) => Some(piece_of(trace, from).await?),
                    None => None,
                };
                self.send(BoardMessage::Trace { request, piece });
            }
        }
        Ok(())
    }

    async fn send_events(&mut self) -> anyhow::Result<()> {
        if let Some(batch) = self.backlog.grown().await? {
            self.send(BoardMessage::Events(batch));
        }
        Ok(())
    }

    fn live(&self) -> Option<Arc<LiveBoard>> {
        self.backend.boards().borrow().get(&self.board).cloned()
    }

    fn status_due(&self) -> Instant {
        let (live, flow, at) = &self.last_status;
        let is_same = live.as_ref().map(Arc::as_ptr) == self.live().as_ref().map(Arc::as_ptr);
        match self.backlog.flow() {
            Flow::Urgent if *flow != Flow::Urgent => *at,
            now if now == *flow && is_same => *at + HEARTBEAT,
            _ => *at + LIVE_VIEW_EVERY,
        }
    }

    fn send_status(&mut self) -> anyhow::Result<()> {
        self.last_status = (self.live(), self.backlog.flow(), Instant::now());
        if let Some(live) = &self.last_status.0 {
            self.send(BoardMessage::Status(BoardStatus {
                game_id: live.game.game_id.clone(),
                view: serde_json::value::to_raw_value(&live.view)?,
                flow: self.backlog.flow(),
                sent: self.backlog.sent(),
                wants_ack: self.backlog.wants_ack(),
                machine: self.backend.machine(self.board).map(Box::new),
            }));
        }
        Ok(())
    }

    fn send(&self, message: BoardMessage) {
        self.outbox.send(self.topic.clone(), &message);
    }
}

/// The trace from byte `from`. It only ever grows, so the hub can join the pieces.
async fn piece_of(mut trace: TraceStream, mut from: usize) -> anyhow::Result<TracePiece> {
    let mut lines = String::new();
    while let Some(part) = trace.try_next().await? {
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

    #[tokio::test]
    async fn the_pieces_of_a_long_trace_join_up_whatever_its_characters() {
        let parts = ["a\n".to_owned(), "é♞\n".repeat(20_000), "z\n".to_owned()];
        let (mut joined, mut pieces) = (String::new(), 0);
        loop {
            let piece = piece_of(
                Box::pin(futures_util::stream::iter(parts.clone().map(Ok))),
                joined.len(),
            )
            .await
            .unwrap();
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
