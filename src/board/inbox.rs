//! The one way in to the board loop's thread.

use std::iter;
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::time::{Duration, Instant};

use anyhow::{Context, anyhow};
use boardwatch_core::Input;
use boardwatch_core::rules::SearchQuestion;
use boardwatch_core::time::{Millis, Moment};
use tokio::sync::oneshot;

use super::BoardLoop;
use crate::backend::{BoardCommand, BoardControl, NewEvent, Receipt};
use crate::devices::StampedSignal;
use crate::machine;
use crate::store::{self, HeldEvents};

/// The inbox holds minutes of play, should the disk stall. Past that the drivers wait.
const CAPACITY: usize = 4096;

pub enum BoardInput {
    Arrival(StampedSignal),
    /// An input that comes from no device.
    Input(Input),
    Command(Box<BoardCommand>, oneshot::Sender<Receipt>),
    Control(BoardControl, oneshot::Sender<()>),
    NewEvent(Box<NewEvent>, oneshot::Sender<()>),
    Compare(HeldEvents, oneshot::Sender<Result<(), store::Error>>),
    /// Store the evidence that is waiting, and then say so.
    Flush(oneshot::Sender<()>),
    Stop,
}

/// For other threads to reach a running daemon.
#[derive(Clone)]
pub struct BoardHandle(SyncSender<Box<BoardInput>>);

impl BoardHandle {
    pub fn stop(&self) {
        self.send(BoardInput::Stop);
    }

    /// Answers once what the command led to has been stored and shown.
    pub async fn act(&self, command: BoardCommand) -> anyhow::Result<Receipt> {
        self.ask(|reply| BoardInput::Command(Box::new(command), reply))
            .await
    }

    /// Returns once what came of it has been stored and shown.
    pub async fn control(&self, control: BoardControl) -> anyhow::Result<()> {
        self.ask(|reply| BoardInput::Control(control, reply)).await
    }

    /// Returns once the last chess event's games are put away.
    pub async fn begin_event(&self, event: NewEvent) -> anyhow::Result<()> {
        self.ask(|reply| BoardInput::NewEvent(event.into(), reply))
            .await
    }

    /// Returns once no event in the journal clashes with those that the hub has.
    pub async fn compare(&self, hub: HeldEvents) -> anyhow::Result<()> {
        Ok(self.ask(|reply| BoardInput::Compare(hub, reply)).await??)
    }

    async fn ask<T>(
        &self,
        ask: impl FnOnce(oneshot::Sender<T>) -> BoardInput,
    ) -> anyhow::Result<T> {
        let (reply, answer) = oneshot::channel();
        self.0
            .try_send(Box::new(ask(reply)))
            .map_err(|_| anyhow!("it is stopping, or its disk has stalled"))?;
        answer.await.context("it is stopping")
    }

    /// Returns once the trace of the game in play reaches the present, if it can.
    pub async fn flush(&self) {
        let (reply, flushed) = oneshot::channel();
        if self.0.try_send(Box::new(BoardInput::Flush(reply))).is_ok() {
            let _ = flushed.await;
        }
    }

    pub(super) fn send(&self, message: BoardInput) {
        // It fails only once the daemon has stopped, and then there is nobody to tell.
        let _ = self.0.send(Box::new(message));
    }
}

pub struct Inbox {
    /// Boxed, since a channel takes the room for all its messages at once.
    messages: Receiver<Box<BoardInput>>,
    handle: BoardHandle,
}

impl Inbox {
    pub fn new() -> Self {
        Self::holding(CAPACITY)
    }

    pub fn holding(capacity: usize) -> Self {
        let (sender, messages) = mpsc::sync_channel(capacity);
        let handle = BoardHandle(sender);
        Self { messages, handle }
    }

    pub fn handle(&self) -> BoardHandle {
        self.handle.clone()
    }

    /// One turn of the board loop: it waits for messages or the referee's next deadline, but no
    /// longer than `tick`, shows what follows, and passes on the referee's questions. Returns
    /// whether to go on.
    pub fn step(
        &self,
        board_loop: &mut BoardLoop,
        timeline: &Timeline,
        tick: Duration,
        ask: impl FnMut(SearchQuestion),
    ) -> bool {
        let goes_on = self.deliver(board_loop, timeline, tick);
        if goes_on {
            board_loop.publish();
            iter::from_fn(|| board_loop.next_question()).for_each(ask);
        }
        goes_on
    }

    fn deliver(&self, board_loop: &mut BoardLoop, timeline: &Timeline, tick: Duration) -> bool {
        let wait = board_loop
            .next_wake()
            .map_or(tick, |due| timeline.until(due).min(tick));
        let Ok(first) = self.messages.recv_timeout(wait) else {
            board_loop.advance(timeline.at(machine::now()));
            return true;
        };
        // What is waiting came before any deadline that is due now, and shares one commit.
        for message in iter::once(first).chain(self.messages.try_iter().take(CAPACITY)) {
            match *message {
                BoardInput::Arrival(StampedSignal { at, signal }) => {
                    board_loop.sense(timeline.at(at), signal)
                }
                BoardInput::Input(input) => board_loop.enter(timeline.at(machine::now()), input),
                BoardInput::Command(command, reply) => {
                    let receipt = board_loop.act(timeline.at(machine::now()), *command);
                    board_loop.publish();
                    // The sender may have gone, and will then send it again.
                    let _ = reply.send(receipt);
                }
                BoardInput::Control(control, reply) => {
                    board_loop.control(timeline.at(machine::now()), control);
                    board_loop.publish();
                    let _ = reply.send(());
                }
                BoardInput::NewEvent(event, reply) => {
                    board_loop.begin_event(timeline.at(machine::now()), *event);
                    board_loop.publish();
                    let _ = reply.send(());
                }
                BoardInput::Compare(hub, reply) => _ = reply.send(board_loop.compare(&hub)),
                BoardInput::Flush(reply) => {
                    board_loop.commit();
                    let _ = reply.send(());
                }
                BoardInput::Stop => return false,
            }
        }
        true
    }
}

/// Carries monotonic time on from where the last run left it.
pub struct Timeline {
    origin: Moment,
    started: Instant,
}

impl From<Moment> for Timeline {
    fn from(origin: Moment) -> Self {
        let started = machine::now();
        Self { origin, started }
    }
}

impl Timeline {
    fn at(&self, instant: Instant) -> Moment {
        let elapsed = instant.saturating_duration_since(self.started).as_millis();
        self.origin + Millis::try_from(elapsed).unwrap_or(Millis::MAX)
    }

    fn until(&self, moment: Moment) -> Duration {
        let since_start = Duration::from_millis((moment - self.origin).try_into().unwrap_or(0));
        since_start.saturating_sub(machine::now() - self.started)
    }
}
