//! The daemon with no devices and no feed of its own, so that a benchmark can run a hall of them
//! in one process. Its referee, journal and uplink are the real ones.

use std::thread;

use anyhow::Context;
use boardwatch_core::{Input, Settings};
use tokio::runtime;

use super::inbox::{Inbox, Message, Timeline};
use super::{BoardHandle, BoardLoop, LocalBackend, Recording, TICK, open_journal};
use crate::config::Config;
use crate::hall::uplink;
use crate::store::Offset;

#[derive(Clone)]
pub struct BareBoard {
    handle: BoardHandle,
    hall: LocalBackend,
}

impl BareBoard {
    /// It runs until the process ends.
    pub fn start(config: &Config, uplinks: &runtime::Handle) -> anyhow::Result<Self> {
        let hub = config.hub.clone().context("the config names no hub")?;
        let (journal, checkpoint) = open_journal(config)?;
        let (inbox, timeline) = (Inbox::new(), Timeline::from(checkpoint.ms));
        let (board, settings) = (config.board_number, Settings::default());
        let settings = config.refereeing.over(settings);
        let mut witness =
            BoardLoop::new(board, settings, checkpoint, journal, Recording::default());
        let (handle, hall) = (inbox.handle(), LocalBackend::of(&witness, inbox.handle()));
        let uplink = uplink::run(hall.clone(), board, hall.end(), hub);
        witness.begin();
        uplinks.spawn(uplink);
        thread::Builder::new().spawn(move || {
            while inbox.deliver(&mut witness, &timeline, TICK) {
                witness.publish();
                while witness.next_question().is_some() {}
            }
        })?;
        Ok(Self { handle, hall })
    }

    pub fn enter(&self, input: Input) {
        self.handle.send(Message::Input(input));
    }

    /// How many events it has stored.
    pub fn events(&self) -> Offset {
        self.hall.end()
    }
}
