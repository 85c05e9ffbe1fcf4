//! The one owner of the hub's state. It takes what boards and TDs send, stores it, and shows it.

mod arrival;
mod backlogs;
mod board;
mod commands;
mod evidence;
mod presence;

use std::collections::{BTreeMap, BTreeSet};
use std::mem;
use std::ops::RangeInclusive;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::ensure;
use boardwatch_core::AlertKind;
use tokio::sync::{mpsc, oneshot, watch};
use tokio::time::timeout_at;

use super::MqttThread;
use crate::backend::{BoardCommand, LiveBoards, Receipt};
use crate::hall::protocol::Outbox;
use crate::hall::protocol::message::{
    BoardMessage, BoardStatus, EventBatch, Flow, HubMessage, is_id,
};
use crate::hall::protocol::topic::{self, BoardRun};
use crate::store::{BoardNumber, HallJournal, Seats, StoreReport};
use backlogs::BacklogScheduler;
use board::BoardState;
use commands::PendingCommands;
use evidence::{EvidenceFetcher, Fetched};

pub use arrival::check as check_event;

/// How often live boards are shown, and silence is noticed. Events do not wait for it.
const TICK: Duration = Duration::from_millis(200);
/// So many share one commit.
const MOST_AT_ONCE: usize = 256;
/// For one board. A journal id is renewed only when a disk fails or a card is copied.
const MOST_JOURNALS: usize = 4096;
const LARGEST_VIEW: usize = 16 << 10;

pub enum Message {
    Heard(BoardRun, anyhow::Result<BoardMessage>),
    Fetched(Box<Fetched>),
    Order(BoardNumber, Box<BoardCommand>, oneshot::Sender<Receipt>),
    PackUp(RangeInclusive<BoardNumber>, bool, oneshot::Sender<()>),
    /// Which Pis can be asked about this board?
    Locate(BoardNumber, oneshot::Sender<Vec<BoardRun>>),
    Stop,
}

pub struct HubState {
    journal: HallJournal,
    seats: BTreeMap<BoardNumber, BoardState>,
    turns: BacklogScheduler,
    orders: PendingCommands,
    keeper: EvidenceFetcher,
    outbox: Outbox,
    /// Boards that have talked nonsense. However much, it gets one line in the log.
    garbled: BTreeSet<BoardNumber>,
    /// Boards that a message has concerned since the last commit.
    touched: Vec<BoardNumber>,
    /// Sent once what they speak of is stored.
    replies: Vec<(BoardRun, HubMessage)>,
    packers: Vec<oneshot::Sender<()>>,
    next_tick: Instant,
    live: watch::Sender<LiveBoards>,
}

impl HubState {
    pub fn new(
        journal: HallJournal,
        stored: Seats,
        switchboard: &MqttThread,
        now: Instant,
    ) -> Self {
        let seat = |(board, json): (_, String)| {
            let notes = serde_json::from_str(&json).inspect_err(|error| {
                tracing::warn!("what the hub knew of board {board} cannot be read: {error}");
            });
            Some((board, BoardState::new(board, notes.ok()?, now)))
        };
        let desk = Self {
            journal,
            seats: stored.into_iter().filter_map(seat).collect(),
            turns: BacklogScheduler::default(),
            orders: PendingCommands::default(),
            keeper: EvidenceFetcher::new(switchboard),
            outbox: switchboard.outbox.clone(),
            garbled: BTreeSet::new(),
            touched: Vec::new(),
            replies: Vec::new(),
            packers: Vec::new(),
            next_tick: now,
            live: watch::Sender::default(),
        };
        desk.show(desk.seats.keys());
        desk
    }

    pub fn live(&self) -> watch::Receiver<LiveBoards> {
        self.live.subscribe()
    }

    pub fn status(&self) -> String {
        let online = self.seats.values().filter(|seat| seat.presence.is_online());
        let (online, all) = (online.count(), self.seats.len());
        format!("{online} of {all} boards are online")
    }

    /// Waits for messages, but no longer than the next tick. Returns whether to go on.
    pub async fn serve(&mut self, inbox: &mut mpsc::Receiver<Message>) -> bool {
        let mut messages = Vec::new();
        let waiting = inbox.recv_many(&mut messages, MOST_AT_ONCE);
        let _ = timeout_at(self.next_tick.into(), waiting).await;
        let now = Instant::now();
        let goes_on = messages.into_iter().all(|message| self.take(message, now));
        let is_tick = now >= self.next_tick;
        if is_tick {
            self.next_tick = now + TICK;
            self.touched = self.seats.keys().copied().collect();
        }
        self.settle(now, is_tick);
        goes_on
    }

    pub fn close(mut self) {
        for seat in self.seats.values_mut() {
            save(seat, &mut self.journal);
        }
        self.journal.commit();
        self.journal.close();
    }

    fn take(&mut self, message: Message, now: Instant) -> bool {
        match message {
            Message::Heard(pi, message) => {
                if let Err(error) = message.and_then(|message| self.hear(&pi, message, now)) {
                    self.complain(pi.board, &error);
                }
            }
            Message::Fetched(fetched) => {
                if let Some(seat) = self.seats.get_mut(&fetched.pi.board) {
                    self.touched.push(seat.board);
                    self.keeper.receive(seat, *fetched, now, &mut self.journal);
                }
            }
            Message::Order(board, order, reply) => match self.seats.get_mut(&board) {
                Some(seat) => {
                    self.touched.push(board);
                    (self.orders).take(seat, *order, reply, now, &mut self.journal);
                }
                None => _ = reply.send(Receipt::Invalid(format!("there is no board {board} here"))),
            },
            Message::PackUp(boards, on, reply) => {
                for seat in self
                    .seats
                    .values_mut()
                    .filter(|s| boards.contains(&s.board))
                {
                    (seat.notes.packing_up, seat.is_unsaved) = (on, true);
                    self.touched.push(seat.board);
                }
                self.packers.push(reply);
            }
            Message::Locate(board, reply) => {
                let runs = self.seats.get(&board).map(|seat| seat.presence.running());
                let runs = runs.into_iter().flatten().map(|run| run.id.clone());
                _ = reply.send(runs.map(|run| BoardRun { board, run }).collect());
            }
            Message::Stop => return false,
        }
        true
    }

    fn complain(&mut self, board: BoardNumber, error: &anyhow::Error) {
        if self.garbled.insert(board) {
            let cause = format!("{error:#}").replace(char::is_control, " ");
            tracing::warn!(
                "board {board} sent a message that cannot be used ({cause:.200}); if its \
                 boardwatch is newer, upgrade the hub's"
            );
        }
    }

    fn hear(&mut self, pi: &BoardRun, message: BoardMessage, now: Instant) -> anyhow::Result<()> {
        let new_seat = || BoardState::new(pi.board, Default::default(), now);
        let seat = self.seats.entry(pi.board).or_insert_with(new_seat);
        seat.hear(&pi.run, now)?;
        self.touched.push(pi.board);
        match message {
            BoardMessage::Status(status) => self.hear_status(pi, status),
            BoardMessage::Events(batch) => self.hear_events(pi, batch),
            BoardMessage::Receipt { order, receipt } => {
                self.orders.hear(seat, &order, receipt, &mut self.journal);
                Ok(())
            }
            BoardMessage::Trace { .. } => Ok(()),
        }
    }

    fn hear_status(&mut self, pi: &BoardRun, status: BoardStatus) -> anyhow::Result<()> {
        let has_all = (status.sent.as_ref()).is_none_or(|sent| self.journal.has(pi.board, sent));
        self.follow(pi, status.flow, has_all);
        if let Some(sent) = status.sent.filter(|_| has_all && status.wants_ack) {
            self.replies.push((pi.clone(), HubMessage::Ack(sent)));
        }
        ensure!(is_id(&status.game_id), "its game_id is malformed");
        ensure!(status.view.get().len() <= LARGEST_VIEW, "its view is huge");
        if let Some(seat) = self.seats.get_mut(&pi.board) {
            let view = serde_json::from_str(status.view.get())?;
            seat.show(&pi.run, status.game_id, view);
        }
        Ok(())
    }

    fn hear_events(&mut self, pi: &BoardRun, batch: EventBatch) -> anyhow::Result<()> {
        let events = batch.events.iter().map(|e| arrival::check(pi.board, e));
        let events = events.collect::<anyhow::Result<Vec<_>>>()?;
        if batch.asked {
            self.turns.leave(pi);
        }
        if (batch.after).is_some_and(|after| !self.journal.has(pi.board, &after)) {
            let has_alert = events.iter().any(|(head, _)| head.is_alert());
            self.follow(pi, if has_alert { Flow::Urgent } else { batch.flow }, false);
            return Ok(());
        }
        for (head, entry) in events {
            let journals = self.journal.journals_of(pi.board);
            ensure!(journals < MOST_JOURNALS, "it has too many journals");
            if let (Some(position), Some(seat)) =
                (self.journal.add(entry), self.seats.get_mut(&pi.board))
            {
                seat.note_event(&head, position);
            }
        }
        self.follow(pi, batch.flow, true);
        Ok(())
    }

    /// Puts a Pi in line if it has events that the hub lacks.
    fn follow(&mut self, pi: &BoardRun, flow: Flow, has_all_sent: bool) {
        let is_caught_up = has_all_sent && flow == Flow::Live;
        let seat = self.seats.get_mut(&pi.board);
        if let Some(run) = seat.and_then(|seat| seat.presence.run(&pi.run)) {
            run.is_caught_up = is_caught_up;
        }
        if !is_caught_up {
            self.turns.join(pi, flow == Flow::Urgent);
        }
    }

    /// Stores what the messages have changed, and only then tells anyone.
    fn settle(&mut self, now: Instant, is_tick: bool) {
        let touched = mem::take(&mut self.touched);
        touched.iter().for_each(|&board| self.review(board, now));
        if let Some(report) = self.journal.commit() {
            self.report(report);
        }
        while let Some(pi) = self.turns.next(now) {
            // Phones must know that a board is catching up before they hear its old alerts.
            self.show([pi.board].iter());
            let have = self.journal.have(pi.board);
            self.replies.push((pi, HubMessage::Send { have }));
        }
        for (pi, message) in self.replies.drain(..) {
            self.outbox.send(topic::down(pi.board, &pi.run), &message);
        }
        if is_tick || self.orders.has_receipts() || !self.packers.is_empty() {
            self.show(touched.iter());
        }
        self.orders.answer(now);
        self.packers.drain(..).for_each(|reply| _ = reply.send(()));
    }

    fn review(&mut self, board: BoardNumber, now: Instant) {
        let Some(seat) = self.seats.get_mut(&board) else {
            return;
        };
        for quiet in seat.presence.expire(now) {
            let run = quiet.id;
            self.turns.leave(&BoardRun { board, run });
        }
        seat.review(now, &mut self.journal);
        commands::send_next(seat, now, &self.outbox);
        if !self.journal.is_failing() {
            self.keeper.fetch_next(seat, now);
            seat.resolve(AlertKind::RecordAtRisk, "It can again.", &mut self.journal);
        }
        if seat.is_unsaved {
            save(seat, &mut self.journal);
        }
    }

    fn report(&mut self, report: StoreReport) {
        match report {
            StoreReport::AtRisk(text) => {
                tracing::error!("{text}");
                // Every event has a board, so the hub's own trouble is told at the first.
                if let Some(seat) = self.seats.values_mut().next() {
                    seat.hold(AlertKind::RecordAtRisk, || text, &mut self.journal);
                }
            }
            // The file may be a new one, which knows of no board.
            StoreReport::Restored => self.seats.values_mut().for_each(|s| s.is_unsaved = true),
        }
    }

    fn show<'a>(&self, numbers: impl Iterator<Item = &'a BoardNumber>) {
        self.live.send_if_modified(|boards| {
            let mut has_changed = false;
            for seat in numbers.filter_map(|number| self.seats.get(number)) {
                let is_shown = (boards.get(&seat.board)).is_some_and(|live| seat.is_shown_by(live));
                if let Some(live) = (!is_shown).then(|| seat.live()).flatten() {
                    boards.insert(seat.board, Arc::new(live));
                    has_changed = true;
                }
            }
            has_changed
        });
    }
}

fn save(seat: &mut BoardState, journal: &mut HallJournal) {
    let json = serde_json::to_string(&seat.notes).expect("the notes' keys are all text");
    journal.note_seat(seat.board, json);
    seat.is_unsaved = false;
}
