//! The tournament's task, and the way to it from the thread that serves the network.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use tokio::sync::{Notify, watch};
use tokio::{runtime, select, time};

use super::delivery::deliver;
use super::in_play::RoundsInPlay;
use super::state::{TournamentConfig, TournamentError, TournamentService};
use crate::backend::SharedBackend;
use crate::machine;
use crate::tournament::lichess::LichessPusher;
use crate::tournament::swiss::PairingEngine;

/// The least time between two steps, however busy the hall is.
const MIN_INTERVAL: Duration = Duration::from_millis(50);
/// The time between steps with no event, when there may still be something to store or to send.
const IDLE_INTERVAL: Duration = Duration::from_secs(1);

#[derive(Clone)]
pub struct TournamentHandle {
    backend: SharedBackend,
    service: Arc<StopOnDrop>,
    in_play: watch::Receiver<RoundsInPlay>,
    wake: Arc<Notify>,
    lichess: LichessPusher,
    /// Locked while it runs, so that one runs at a time.
    pairing_engine: Option<Arc<tokio::sync::Mutex<PairingEngine>>>,
}

/// Stops the service if the runtime ends before [`TournamentHandle::run`] has done so.
struct StopOnDrop(Mutex<TournamentService>);

impl Drop for StopOnDrop {
    fn drop(&mut self) {
        if let Ok(service) = self.0.get_mut() {
            service.stop();
        }
    }
}

impl TournamentHandle {
    /// Never fails, since the boards must be watched whatever has become of the tournament.
    pub fn open(backend: SharedBackend, config: TournamentConfig) -> Self {
        let pairing_engine = config.pairing_engine.clone().map(|it| Arc::new(it.into()));
        let service = TournamentService::open(backend.clone(), config);
        Self {
            backend,
            in_play: service.in_play(),
            lichess: service.lichess.clone(),
            service: Arc::new(StopOnDrop(Mutex::new(service))),
            wake: Arc::default(),
            pairing_engine,
        }
    }

    pub fn pairing_engine(&self) -> Option<&tokio::sync::Mutex<PairingEngine>> {
        self.pairing_engine.as_deref()
    }

    pub fn in_play(&self) -> watch::Receiver<RoundsInPlay> {
        self.in_play.clone()
    }

    /// Runs `work` on the service, and then has whatever follows from it sent to the boards.
    pub async fn call<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut TournamentService) -> Result<T, TournamentError> + Send + 'static,
    ) -> Result<T, TournamentError> {
        let wake = self.wake.clone();
        let work = move |service: &mut TournamentService| {
            let outcome = work(service);
            wake.notify_one();
            outcome
        };
        self.off_thread(work).await?
    }

    async fn off_thread<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut TournamentService) -> T + Send + 'static,
    ) -> Result<T, TournamentError> {
        let service = self.service.clone();
        let work = move || Some(work(&mut *service.0.lock().ok()?));
        let done = machine::blocking(&runtime::Handle::current(), work).await;
        done.ok()
            .flatten()
            .ok_or_else(|| anyhow::anyhow!("its work was cut short").into())
    }

    /// Follows the hall until the journal closes, and then closes the tournament's database.
    pub async fn run(self) {
        let mut events = self.backend.history().open_games();
        select! {
            biased;
            _ = self.follow_hall() => {}
            () = self.lichess.clone().run() => {}
            () = async { while events.changed().await.is_ok() {} } => {}
        }
        let _ = self.off_thread(TournamentService::stop).await;
    }

    async fn follow_hall(&self) -> Option<()> {
        let (mut events, mut boards) = (self.backend.history().open_games(), self.backend.boards());
        let mut unreached = Vec::new();
        loop {
            let step = self
                .off_thread(|service| service.step(unreached))
                .await
                .ok()?;
            unreached = deliver(&self.backend, step.commands).await;
            if step.is_idle {
                self.wake.notified().await;
                continue;
            }
            time::sleep(if unreached.is_empty() {
                MIN_INTERVAL
            } else {
                IDLE_INTERVAL
            })
            .await;
            select! {
                biased;
                changed = events.changed() => changed.ok()?,
                changed = boards.changed() => changed.ok()?,
                () = self.wake.notified() => {}
                () = time::sleep(IDLE_INTERVAL) => {}
            }
        }
    }
}
