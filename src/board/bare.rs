//! The daemon with no devices and no feed of its own, so that a benchmark or a test can run a hall
//! of them in one process. Its referee, journal and uplink are the real ones.

use std::sync::Arc;
use std::thread;
use std::time::Duration;

use anyhow::Context;
use boardwatch_core::rules::SearchQuestion;
use boardwatch_core::{Input, Settings};
use tokio::runtime;

use super::inbox::{BoardInput, Inbox, Timeline};
use super::{BoardHandle, BoardLoop, LocalBackend, Recording, TICK, open_journal};
use crate::config::Config;
use crate::hall::protocol::{BrokerConnection, Connection, Outbox};
use crate::hall::uplink;
use crate::store::History;

/// A board loop with no thread: its caller takes it a step at a time.
pub struct BareLoop {
    inbox: Inbox,
    timeline: Timeline,
    pub board_loop: BoardLoop,
}

impl BareLoop {
    /// Also returns the uplink, for the caller to run.
    pub fn begin<C: Connection, F: FnOnce(String) -> (C, Outbox)>(
        config: &Config,
        connect: F,
    ) -> anyhow::Result<(Self, impl Future<Output = ()> + use<C, F>)> {
        let (journal, checkpoint) = open_journal(config)?;
        let (inbox, timeline) = (Inbox::new(), Timeline::from(checkpoint.ms));
        let (board, settings) = (config.board_number, Settings::default());
        let settings = config.referee.over(settings);
        let mut board_loop =
            BoardLoop::new(board, settings, checkpoint, journal, Recording::default());
        let backend = Arc::new(LocalBackend::of(&board_loop, inbox.handle()));
        let uplink = uplink::run(backend, board, connect);
        board_loop.begin();
        let bare = Self {
            inbox,
            timeline,
            board_loop,
        };
        Ok((bare, uplink))
    }

    pub fn board(&self) -> BareBoard {
        BareBoard {
            handle: self.inbox.handle(),
            history: self.board_loop.history().clone(),
        }
    }

    /// Deals with what comes within `wait`, and with what is due. Returns whether to go on.
    pub fn step(&mut self, wait: Duration, ask: impl FnMut(SearchQuestion)) -> bool {
        (self.inbox).step(&mut self.board_loop, &self.timeline, wait, ask)
    }
}

#[derive(Clone)]
pub struct BareBoard {
    handle: BoardHandle,
    history: History,
}

impl BareBoard {
    /// It runs until the process ends.
    pub fn start(config: &Config, uplinks: &runtime::Handle) -> anyhow::Result<Self> {
        let hub = config.hub.clone().context("the config names no hub")?;
        let (mut bare, uplink) = BareLoop::begin(config, |it| BrokerConnection::to(hub, it))?;
        let board = bare.board();
        uplinks.spawn(uplink);
        thread::Builder::new().spawn(move || while bare.step(TICK, drop) {})?;
        Ok(board)
    }

    pub fn enter(&self, input: Input) {
        self.handle.send(BoardInput::Input(input));
    }

    /// How many events it has stored.
    pub fn events(&self) -> i64 {
        self.history.end().0
    }
}
