//! The one owner of the hub's state. It takes what boards and TDs send, stores it, and shows it.

mod backlogs;
mod board;
mod commands;
mod evidence;
mod incoming;
mod input;
mod presence;

use std::collections::{BTreeMap, BTreeSet};
use std::mem;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::ensure;
use boardwatch_core::AlertKind;
use tokio::sync::{mpsc, oneshot, watch};
use tokio::time::timeout_at;

use crate::backend::{LiveBoards, Receipt, WantedSettings};
use crate::games::{BoardNumber, StoredEvent};
use crate::hall::protocol::Outbox;
use crate::hall::protocol::message::{BoardMessage, BoardStatus, EventBatch, Flow, HubMessage};
use crate::hall::protocol::topic::{self, BoardRun};
use crate::machine;
use crate::store::{HubJournal, SavedBoards, StoreReport};
use backlogs::BacklogScheduler;
use board::BoardState;
use commands::PendingCommands;

pub use evidence::EvidenceFetcher;
pub use incoming::check_event;
pub use input::HubInput;

/// How often live boards are shown, and silence is noticed. Events do not wait for it.
const TICK: Duration = Duration::from_millis(200);
/// So many inputs share one commit.
const MAX_BATCH: usize = 256;
/// The most journal ids of one board. An id is renewed only when a disk fails or a card is copied.
const MAX_JOURNALS: usize = 4096;
const MAX_VIEW: usize = 16 << 10;

pub struct HubState {
    journal: HubJournal,
    boards: BTreeMap<BoardNumber, BoardState>,
    backlogs: BacklogScheduler,
    commands: PendingCommands,
    evidence: EvidenceFetcher,
    outbox: Outbox,
    wanted: watch::Receiver<WantedSettings>,
    /// How many of each board's credentials have been revoked, once the register has been read.
    revocations: Option<BTreeMap<BoardNumber, usize>>,
    /// Boards that have sent a message that cannot be used. Each gets one line in the log.
    garbled: BTreeSet<BoardNumber>,
    /// Boards that a message has concerned since the last commit.
    touched: Vec<BoardNumber>,
    /// Replies that are sent once what they speak of is stored.
    replies: Vec<(BoardRun, HubMessage)>,
    packing_up_replies: Vec<oneshot::Sender<()>>,
    next_tick: Instant,
    live: watch::Sender<LiveBoards>,
}

impl HubState {
    pub fn new(
        mut journal: HubJournal,
        stored: SavedBoards,
        evidence: EvidenceFetcher,
        outbox: Outbox,
        wanted: watch::Receiver<WantedSettings>,
        now: Instant,
    ) -> Self {
        let state = |(board, json): (_, String)| {
            let saved = serde_json::from_str(&json).inspect_err(|error| {
                tracing::warn!("what the hub knew of board {board} cannot be read: {error}");
            });
            Some((board, BoardState::new(board, saved.ok()?, now)))
        };
        // The first commit upgrades an older journal, which must come before anyone reads it.
        let report = journal.commit();
        let mut hub = Self {
            journal,
            boards: stored.into_iter().filter_map(state).collect(),
            backlogs: BacklogScheduler::default(),
            commands: PendingCommands::default(),
            evidence,
            outbox,
            wanted,
            revocations: None,
            garbled: BTreeSet::new(),
            touched: Vec::new(),
            replies: Vec::new(),
            packing_up_replies: Vec::new(),
            next_tick: now,
            live: watch::Sender::default(),
        };
        report.into_iter().for_each(|it| hub.report(it));
        hub.show(hub.boards.keys());
        hub
    }

    pub fn live(&self) -> watch::Receiver<LiveBoards> {
        self.live.subscribe()
    }

    pub fn status(&self) -> String {
        let online = self
            .boards
            .values()
            .filter(|state| state.presence.is_online());
        let (online, all) = (online.count(), self.boards.len());
        format!("{online} of {all} boards are online")
    }

    /// Waits for messages, but no longer than the next tick. Returns whether to go on.
    pub async fn serve(&mut self, inbox: &mut mpsc::Receiver<HubInput>) -> bool {
        let mut messages = Vec::new();
        let waiting = inbox.recv_many(&mut messages, MAX_BATCH);
        let _ = timeout_at(self.next_tick.into(), waiting).await;
        let now = machine::now();
        let goes_on = messages.into_iter().all(|message| self.take(message, now));
        let is_tick = now >= self.next_tick;
        if is_tick {
            self.next_tick = now + TICK;
            self.touched = self.boards.keys().copied().collect();
        }
        self.commit(now, is_tick);
        goes_on
    }

    pub fn close(mut self) {
        for state in self.boards.values_mut() {
            save(state, &mut self.journal);
        }
        self.journal.commit();
        self.journal.close();
    }

    fn take(&mut self, message: HubInput, now: Instant) -> bool {
        match message {
            HubInput::FromBoard(sender, message) => {
                if let Err(error) = message.and_then(|message| self.receive(&sender, message, now))
                {
                    self.log_garbled(sender.board, &error);
                }
            }
            HubInput::Fetched(fetched) => {
                if let Some(state) = self.boards.get_mut(&fetched.sender.board) {
                    self.touched.push(state.board);
                    self.evidence
                        .receive(state, *fetched, now, &mut self.journal);
                }
            }
            HubInput::Command(board, command, reply) => match self.boards.get_mut(&board) {
                Some(state) => {
                    self.touched.push(board);
                    (self.commands).take(state, *command, reply, now, &mut self.journal);
                }
                None => _ = reply.send(Receipt::Invalid(format!("there is no board {board} here"))),
            },
            HubInput::PackUp(boards, on, reply) => {
                for state in self
                    .boards
                    .values_mut()
                    .filter(|s| boards.contains(&s.board))
                {
                    (state.saved.packing_up, state.is_unsaved) = (on, true);
                    self.touched.push(state.board);
                }
                self.packing_up_replies.push(reply);
            }
            HubInput::Revocations(counts) => self.revocations = Some(counts),
            HubInput::Locate(board, reply) => {
                let runs = self
                    .boards
                    .get(&board)
                    .map(|state| state.presence.running());
                let runs = runs.into_iter().flatten().map(|run| run.id.clone());
                _ = reply.send(runs.map(|run| BoardRun { board, run }).collect());
            }
            HubInput::Stop => return false,
        }
        true
    }

    fn log_garbled(&mut self, board: BoardNumber, error: &anyhow::Error) {
        if self.garbled.insert(board) {
            let cause = format!("{error:#}").replace(char::is_control, " ");
            tracing::warn!(
                "board {board} sent a message that cannot be used ({cause:.200}); if its \
                 boardwatch is newer, upgrade the hub's"
            );
        }
    }

    fn receive(
        &mut self,
        sender: &BoardRun,
        message: BoardMessage,
        now: Instant,
    ) -> anyhow::Result<()> {
        let new_state = || BoardState::new(sender.board, Default::default(), now);
        let state = self.boards.entry(sender.board).or_insert_with(new_state);
        state.receive(&sender.run, now)?;
        self.touched.push(sender.board);
        match message {
            BoardMessage::Status(status) => self.receive_status(sender, status),
            BoardMessage::Events(batch) => self.receive_events(sender, batch),
            BoardMessage::Receipt { command, receipt } => {
                // After an outage a receipt can overtake its events. The command is then sent again.
                if (state.presence.run(&sender.run)).is_some_and(|run| run.is_caught_up) {
                    (self.commands).receive(state, &command, receipt, &mut self.journal);
                }
                Ok(())
            }
            BoardMessage::Trace { .. } => Ok(()),
        }
    }

    fn receive_status(&mut self, sender: &BoardRun, status: BoardStatus) -> anyhow::Result<()> {
        let has_all =
            (status.sent.as_ref()).is_none_or(|sent| self.journal.has(sender.board, sent));
        self.follow(sender, status.flow, has_all);
        if let Some(sent) = status.sent.filter(|_| has_all && status.wants_ack) {
            self.replies.push((sender.clone(), HubMessage::Ack(sent)));
        }
        ensure!(status.game_id.is_well_formed(), "its game_id is malformed");
        ensure!(status.view.get().len() <= MAX_VIEW, "its view is huge");
        if let Some(state) = self.boards.get_mut(&sender.board) {
            let view = serde_json::from_str(status.view.get())?;
            state.show(&sender.run, status.game_id, view);
        }
        Ok(())
    }

    fn receive_events(&mut self, sender: &BoardRun, batch: EventBatch) -> anyhow::Result<()> {
        let events = batch.events.iter().map(|e| check_event(sender.board, e));
        let events = events.collect::<anyhow::Result<Vec<_>>>()?;
        if batch.asked {
            self.backlogs.leave(sender);
        }
        if (batch.after).is_some_and(|after| !self.journal.has(sender.board, &after)) {
            let has_alert = events.iter().any(StoredEvent::is_alert);
            self.follow(
                sender,
                if has_alert { Flow::Urgent } else { batch.flow },
                false,
            );
            return Ok(());
        }
        for event in events {
            let journals = self.journal.held(sender.board).marks.len();
            ensure!(journals < MAX_JOURNALS, "it has too many journals");
            if let (Some(event), Some(state)) =
                (self.journal.add(event), self.boards.get_mut(&sender.board))
            {
                state.note_event(event);
                if let Some(start) = &self.wanted.borrow().event
                    && state.cannot_mark_its_games()
                {
                    let event = event.clone();
                    state.mark_new_game(&event, &start.id, &mut self.journal);
                }
            }
        }
        self.follow(sender, batch.flow, true);
        Ok(())
    }

    /// Puts a Pi in line if it has events that the hub lacks.
    fn follow(&mut self, sender: &BoardRun, flow: Flow, has_all_sent: bool) {
        let is_caught_up = has_all_sent && flow == Flow::Live;
        let state = self.boards.get_mut(&sender.board);
        if let Some(run) = state.and_then(|state| state.presence.run(&sender.run)) {
            run.is_caught_up = is_caught_up;
        }
        if !is_caught_up {
            self.backlogs.join(sender, flow == Flow::Urgent);
        }
    }

    /// Stores what the messages have changed, and only then tells anyone.
    fn commit(&mut self, now: Instant, is_tick: bool) {
        let touched = mem::take(&mut self.touched);
        touched.iter().for_each(|&board| self.review(board, now));
        if let Some(report) = self.journal.commit() {
            self.report(report);
        }
        while let Some(sender) = self.backlogs.next(now) {
            // Phones must know that a board is catching up before they hear its old alerts.
            self.show([sender.board].iter());
            let held = self.journal.held(sender.board).clone();
            self.replies.push((sender, HubMessage::Send(held)));
        }
        for (sender, message) in self.replies.drain(..) {
            self.outbox
                .send(topic::down(sender.board, &sender.run), &message);
        }
        if is_tick || self.commands.has_receipts() || !self.packing_up_replies.is_empty() {
            self.show(touched.iter());
        }
        self.commands.answer(now);
        self.packing_up_replies
            .drain(..)
            .for_each(|reply| _ = reply.send(()));
    }

    fn review(&mut self, board: BoardNumber, now: Instant) {
        let Some(state) = self.boards.get_mut(&board) else {
            return;
        };
        for quiet in state.presence.expire(now) {
            let run = quiet.id;
            self.backlogs.leave(&BoardRun { board, run });
        }
        if let Some(counts) = &self.revocations {
            state.note_revocations(counts.get(&board).copied().unwrap_or(0), now);
        }
        state.review(now, &mut self.journal);
        (self.commands).review(state, now, &self.outbox, &mut self.journal);
        if !self.journal.is_failing() {
            self.evidence.fetch_next(state, now);
            state.resolve(AlertKind::RecordAtRisk, "It can again.", &mut self.journal);
        }
        if state.is_unsaved {
            save(state, &mut self.journal);
        }
    }

    fn report(&mut self, report: StoreReport) {
        match report {
            StoreReport::AtRisk(text) => {
                tracing::error!("{text}");
                // Every event has a board, so the hub's own trouble is told at the first.
                if let Some(state) = self.boards.values_mut().next() {
                    state.raise_once(AlertKind::RecordAtRisk, || text, &mut self.journal);
                }
            }
            // The file may be a new one, which knows of no board.
            StoreReport::Restored => self.boards.values_mut().for_each(|s| s.is_unsaved = true),
        }
    }

    fn show<'a>(&self, numbers: impl Iterator<Item = &'a BoardNumber>) {
        self.live.send_if_modified(|boards| {
            let mut has_changed = false;
            for state in numbers.filter_map(|number| self.boards.get(number)) {
                let is_shown =
                    (boards.get(&state.board)).is_some_and(|live| state.is_shown_by(live));
                if let Some(live) = (!is_shown).then(|| state.live()).flatten() {
                    boards.insert(state.board, Arc::new(live));
                    has_changed = true;
                }
            }
            has_changed
        });
    }
}

fn save(state: &mut BoardState, journal: &mut HubJournal) {
    let json = serde_json::to_string(&state.saved).expect("its keys are all text");
    journal.save_board(state.board, json);
    state.is_unsaved = false;
}
