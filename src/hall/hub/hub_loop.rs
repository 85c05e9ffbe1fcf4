//! The hub's state with the ways in to it. The caller brings the connection and the threads.

use std::sync::Arc;

use tokio::runtime;
use tokio::sync::{mpsc, watch};

use super::hub_backend::HubBackend;
use super::settings::HallSettings;
use super::state::{EvidenceFetcher, HubInput, HubState};
use super::traces::TraceClient;
use crate::hall::protocol::message::{self, BoardMessage};
use crate::hall::protocol::{Connection, ConnectionEvent, Outbox, topic};
use crate::machine;
use crate::store::{HubJournal, SavedBoards};

/// Past this the listener waits, and the broker holds or drops the rest.
const INBOX_CAPACITY: usize = 256;

pub struct HubLoop {
    state: HubState,
    inbox: mpsc::Receiver<HubInput>,
    backend: Arc<HubBackend>,
}

impl HubLoop {
    /// `network` is for the tasks that wait on a board.
    pub fn new(
        journal: HubJournal,
        boards: SavedBoards,
        outbox: Outbox,
        network: runtime::Handle,
    ) -> Self {
        let (sender, inbox) = mpsc::channel(INBOX_CAPACITY);
        let (history, traces) = (journal.history().clone(), TraceClient::new(outbox.clone()));
        let evidence = EvidenceFetcher::new(traces.clone(), network, sender.clone());
        let settings = HallSettings::open(journal.directory(), outbox.clone());
        let wanted = settings.wanted();
        let state = HubState::new(journal, boards, evidence, outbox, wanted, machine::now());
        let backend = Arc::new(HubBackend {
            history,
            live: state.live(),
            traces,
            settings,
            machines: watch::Sender::default(),
            inbox: sender,
            has_joined_a_hall: false.into(),
        });
        Self {
            state,
            inbox,
            backend,
        }
    }

    pub fn backend(&self) -> Arc<HubBackend> {
        self.backend.clone()
    }

    pub fn status(&self) -> String {
        self.state.status()
    }

    /// Passes on what the boards send, until the hub has closed.
    pub fn listen<C: Connection>(&self, mut connection: C) -> impl Future<Output = ()> + use<C> {
        let (traces, inbox) = (self.backend.traces.clone(), self.backend.inbox.clone());
        let settings = self.backend.settings.clone();
        let machines = self.backend.machines.clone();
        async move {
            loop {
                let ConnectionEvent::Message { topic, payload } = connection.next().await else {
                    continue;
                };
                let Some(sender) = topic::sender(&topic) else {
                    continue;
                };
                let message = match message::decode(&payload) {
                    Ok(BoardMessage::Trace { request, piece }) => {
                        traces.receive(&sender, request, piece);
                        continue;
                    }
                    Ok(BoardMessage::Status(mut status)) => {
                        let report = status.machine.take().map(|it| it.bounded());
                        machines.send_modify(|all| drop(all.insert(sender.board, report)));
                        settings.correct(&sender, &status);
                        HubInput::FromBoard(sender, Ok(BoardMessage::Status(status)))
                    }
                    message => HubInput::FromBoard(sender, message),
                };
                if inbox.send(message).await.is_err() {
                    return;
                }
            }
        }
    }

    /// Deals with the next messages, or the next tick. Returns whether to go on.
    pub async fn step(&mut self) -> bool {
        self.state.serve(&mut self.inbox).await
    }

    pub fn close(self) {
        drop(self.inbox);
        self.state.close();
    }
}
