//! One daemon's board, as a [`Backend`].

use std::sync::atomic::{AtomicBool, Ordering};

use futures_util::future::BoxFuture;
use futures_util::{StreamExt, stream};
use tokio::sync::watch;

use super::board_loop::BoardLoop;
use super::inbox::BoardHandle;
use super::monitor::LatestReport;
use crate::backend::{
    Backend, BoardCommand, BoardControl, LiveBoards, MachineReport, NewEvent, Receipt,
    SettingsChange, TraceStream, WantedSettings,
};
use crate::games::{BoardNumber, GameKey};
use crate::store::{self, HeldEvents, History, StoredTrace, off_thread};

/// A trace is read in pieces of about this size, since each costs a turn on another thread.
const PIECE_BYTES: usize = 32 << 10;

pub struct LocalBackend {
    history: History,
    live: watch::Receiver<LiveBoards>,
    handle: BoardHandle,
    machine: Option<LatestReport>,
    nothing_wanted: watch::Sender<WantedSettings>,
    has_joined_a_hall: AtomicBool,
}

impl LocalBackend {
    pub fn of(board: &BoardLoop, handle: BoardHandle) -> Self {
        Self {
            history: board.history().clone(),
            live: board.live(),
            handle,
            machine: None,
            nothing_wanted: watch::Sender::default(),
            has_joined_a_hall: false.into(),
        }
    }

    pub fn on(mut self, machine: LatestReport) -> Self {
        self.machine = Some(machine);
        self
    }
}

impl Backend for LocalBackend {
    fn history(&self) -> &History {
        &self.history
    }

    fn boards(&self) -> watch::Receiver<LiveBoards> {
        self.live.clone()
    }

    fn trace(&self, game: GameKey) -> BoxFuture<'_, anyhow::Result<Option<TraceStream>>> {
        Box::pin(async move {
            // A dispute is often about a touch that no event has followed yet.
            let is_in_play = self.live.borrow().values().any(|live| live.game == game);
            if is_in_play {
                self.handle.flush().await;
            }
            let trace = self
                .history
                .off_thread(move |it| it.trace(&game.game_id))
                .await?;
            let next_lines = async |mut trace: StoredTrace| {
                let (lines, trace) = off_thread(move || (next_piece(&mut trace), trace)).await?;
                Ok(Some((lines?, trace)).filter(|(lines, _)| !lines.is_empty()))
            };
            Ok(trace.map(|trace| stream::try_unfold(trace, next_lines).boxed()))
        })
    }

    fn act(&self, _: BoardNumber, command: BoardCommand) -> BoxFuture<'_, anyhow::Result<Receipt>> {
        Box::pin(self.handle.act(command))
    }

    fn control(&self, _: BoardNumber, control: BoardControl) -> BoxFuture<'_, anyhow::Result<()>> {
        Box::pin(self.handle.control(control))
    }

    fn change_settings(&self, change: SettingsChange) -> BoxFuture<'_, anyhow::Result<()>> {
        Box::pin(self.handle.control(BoardControl::Settings(change.settings)))
    }

    fn wanted_settings(&self) -> watch::Receiver<WantedSettings> {
        self.nothing_wanted.subscribe()
    }

    fn begin_event(&self, event: NewEvent) -> BoxFuture<'_, anyhow::Result<()>> {
        Box::pin(self.handle.begin_event(event))
    }

    fn join_a_hall(&self) {
        self.has_joined_a_hall.store(true, Ordering::Relaxed);
    }

    fn has_joined_a_hall(&self) -> bool {
        self.has_joined_a_hall.load(Ordering::Relaxed)
    }

    fn machine(&self, _: BoardNumber) -> Option<MachineReport> {
        self.machine.as_ref()?.borrow().clone()
    }

    fn compare(&self, hub: HeldEvents) -> BoxFuture<'_, anyhow::Result<()>> {
        Box::pin(self.handle.compare(hub))
    }
}

fn next_piece(trace: &mut StoredTrace) -> Result<String, store::Error> {
    let mut piece = String::new();
    while piece.len() < PIECE_BYTES
        && let Some(lines) = trace.next()
    {
        piece += &lines?;
    }
    Ok(piece)
}
