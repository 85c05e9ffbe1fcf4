//! The daemon with no devices and no feed of its own, so that a benchmark can run a hall of them
//! in one process. Its referee, journal and uplink are the real ones.

use std::sync::Arc;
use std::thread;

use anyhow::Context;
use boardwatch_core::{Input, Settings};
use tokio::runtime;

use super::inbox::{BoardInput, Inbox, Timeline};
use super::{BoardHandle, BoardLoop, LocalBackend, Recording, TICK, open_journal};
use crate::config::Config;
use crate::hall::uplink;
use crate::store::History;

#[derive(Clone)]
pub struct BareBoard {
    handle: BoardHandle,
    history: History,
}

impl BareBoard {
    /// It runs until the process ends.
    pub fn start(config: &Config, uplinks: &runtime::Handle) -> anyhow::Result<Self> {
        let hub = config.hub.clone().context("the config names no hub")?;
        let (journal, checkpoint) = open_journal(config)?;
        let (inbox, timeline) = (Inbox::new(), Timeline::from(checkpoint.ms));
        let (board, settings) = (config.board_number, Settings::default());
        let settings = config.referee.over(settings);
        let mut board_loop =
            BoardLoop::new(board, settings, checkpoint, journal, Recording::default());
        let (handle, history) = (inbox.handle(), board_loop.history().clone());
        let backend = Arc::new(LocalBackend::of(&board_loop, inbox.handle()));
        let uplink = uplink::run(backend, board, hub);
        board_loop.begin();
        uplinks.spawn(uplink);
        thread::Builder::new().spawn(move || {
            while inbox.deliver(&mut board_loop, &timeline, TICK) {
                board_loop.publish();
                while board_loop.next_question().is_some() {}
            }
        })?;
        Ok(Self { handle, history })
    }

    pub fn enter(&self, input: Input) {
        self.handle.send(BoardInput::Input(input));
    }

    /// How many events it has stored.
    pub fn events(&self) -> i64 {
        self.history.end().0
    }
}
