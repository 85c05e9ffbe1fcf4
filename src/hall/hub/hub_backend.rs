//! The hub's boards, as a [`Backend`].

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Context, anyhow};
use futures_util::future::BoxFuture;
use futures_util::{StreamExt, stream};
use tokio::sync::{mpsc, oneshot, watch};

use super::settings::HallSettings;
use super::state::HubInput;
use super::traces::TraceClient;
use crate::backend::{
    Backend, BoardCommand, BoardControl, LiveBoards, MachineReport, NewEvent, Receipt,
    SettingsChange, TraceStream, WantedSettings,
};
use crate::games::{BoardNumber, GameKey};
use crate::store::{History, off_thread};

pub struct HubBackend {
    pub history: History,
    pub live: watch::Receiver<LiveBoards>,
    pub traces: TraceClient,
    pub settings: HallSettings,
    pub machines: watch::Sender<BTreeMap<BoardNumber, Option<MachineReport>>>,
    pub inbox: mpsc::Sender<HubInput>,
    pub has_joined_a_hall: AtomicBool,
}

impl HubBackend {
    async fn ask<T>(&self, ask: impl FnOnce(oneshot::Sender<T>) -> HubInput) -> anyhow::Result<T> {
        const STOPPING: &str = "the hub is stopping";
        let (reply, answer) = oneshot::channel();
        self.inbox.send(ask(reply)).await.ok().context(STOPPING)?;
        answer.await.context(STOPPING)
    }

    /// The board's own trace, which is the fullest, since its game may still be going on.
    async fn fetch(&self, GameKey { board, game_id }: &GameKey) -> anyhow::Result<Option<String>> {
        let runs = self.ask(|reply| HubInput::Locate(*board, reply)).await?;
        let mut fetched = Err(anyhow!(
            "board {board} is offline, and only it has that game"
        ));
        for run in runs {
            fetched = self.traces.fetch(&run, game_id).await;
            if matches!(fetched, Ok(Some(_))) {
                break;
            }
        }
        fetched
    }
}

impl Backend for HubBackend {
    fn history(&self) -> &History {
        &self.history
    }

    fn boards(&self) -> watch::Receiver<LiveBoards> {
        self.live.clone()
    }

    fn trace(&self, game: GameKey) -> BoxFuture<'_, anyhow::Result<Option<TraceStream>>> {
        Box::pin(async move {
            let fetched = self.fetch(&game).await;
            let kept = self
                .history
                .off_thread(move |it| it.kept_trace(&game))
                .await;
            let lines = match (fetched, kept.ok().flatten()) {
                (Ok(Some(fresh)), Some(kept)) if fresh.starts_with(&kept) => Some(fresh),
                (_, Some(kept)) => Some(kept),
                (fetched, None) => fetched?,
            };
            Ok(lines.map(|lines| stream::iter([Ok(lines)]).boxed()))
        })
    }

    fn act(
        &self,
        board: BoardNumber,
        command: BoardCommand,
    ) -> BoxFuture<'_, anyhow::Result<Receipt>> {
        Box::pin(self.ask(move |reply| HubInput::Command(board, Box::new(command), reply)))
    }

    fn control(
        &self,
        board: BoardNumber,
        control: BoardControl,
    ) -> BoxFuture<'_, anyhow::Result<()>> {
        Box::pin(async move {
            let live = self.live.borrow().get(&board).cloned();
            if live.is_some_and(|it| !it.view.settings.is_empty()) {
                for run in self.ask(|reply| HubInput::Locate(board, reply)).await? {
                    self.settings.send(&run, control.clone());
                }
            }
            Ok(())
        })
    }

    /// Each board's next status, within three seconds, has it sent the change.
    fn change_settings(&self, change: SettingsChange) -> BoxFuture<'_, anyhow::Result<()>> {
        let settings = self.settings.clone();
        Box::pin(async move { off_thread(move || settings.change(&change)).await? })
    }

    fn wanted_settings(&self) -> watch::Receiver<WantedSettings> {
        self.settings.wanted()
    }

    fn begin_event(&self, event: NewEvent) -> BoxFuture<'_, anyhow::Result<()>> {
        let settings = self.settings.clone();
        Box::pin(async move { off_thread(move || settings.begin_event(event.start)).await? })
    }

    fn join_a_hall(&self) {
        self.has_joined_a_hall.store(true, Ordering::Relaxed);
        self.settings.forget_event();
    }

    fn has_joined_a_hall(&self) -> bool {
        self.has_joined_a_hall.load(Ordering::Relaxed)
    }

    fn machine(&self, board: BoardNumber) -> Option<MachineReport> {
        self.machines.borrow().get(&board)?.clone()
    }

    fn pack_up(
        &self,
        boards: RangeInclusive<BoardNumber>,
        on: bool,
    ) -> BoxFuture<'_, anyhow::Result<()>> {
        Box::pin(self.ask(move |reply| HubInput::PackUp(boards, on, reply)))
    }
}
