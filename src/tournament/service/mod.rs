//! Runs a [`Tournament`] over a [`Backend`]: events in, the boards' actions out.
//!
//! Until pairings come in it has no file, reads no event and never wakes. Its work is done on
//! threads that may block, so a slow disk holds up no alert.

mod broadcast;
mod desk;
mod errands;
mod recall;
mod store;

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use boardwatch_core::Settings;
use tokio::sync::{Notify, watch};
use tokio::{select, task, time};

pub use desk::{Error, TournamentService};

use crate::backend::SharedBackend;
use crate::games::GameId;

/// Between two looks at a busy hall.
const BREATH: Duration = Duration::from_millis(50);
/// With no news, there may still be something to store, to broadcast or to send again.
const TICK: Duration = Duration::from_secs(1);

/// Where a tournament is kept, and what its boards go by.
pub struct TournamentConfig {
    pub state_dir: PathBuf,
    /// `None`: `broadcast` in the state directory.
    pub broadcast_dir: Option<PathBuf>,
    pub settings: Settings,
}

/// The games that stay out of the queue and off the TDs' phones.
pub type CasualGames = watch::Receiver<HashSet<GameId>>;

#[derive(Clone)]
pub struct TournamentHandle {
    backend: SharedBackend,
    desk: Arc<Mutex<TournamentService>>,
    casual: CasualGames,
    wake: Arc<Notify>,
}

impl TournamentHandle {
    /// Never fails, since the boards must be watched whatever has become of the tournament.
    pub fn open(backend: SharedBackend, venue: TournamentConfig) -> Self {
        let desk = TournamentService::open(backend.clone(), venue);
        Self {
            backend,
            casual: desk.casual(),
            desk: Arc::new(Mutex::new(desk)),
            wake: Arc::default(),
        }
    }

    pub fn casual(&self) -> CasualGames {
        self.casual.clone()
    }

    /// Works at the desk, and then has whatever follows from it sent to the boards.
    pub async fn at_desk<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut TournamentService) -> Result<T, Error> + Send + 'static,
    ) -> Result<T, Error> {
        let wake = self.wake.clone();
        let work = move |desk: &mut TournamentService| {
            let outcome = work(desk);
            wake.notify_one();
            outcome
        };
        self.blocking(work).await?
    }

    async fn blocking<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut TournamentService) -> T + Send + 'static,
    ) -> Result<T, Error> {
        let desk = self.desk.clone();
        let done = task::spawn_blocking(move || Some(work(&mut *desk.lock().ok()?))).await;
        done.ok()
            .flatten()
            .ok_or_else(|| anyhow::anyhow!("its work was cut short").into())
    }

    /// Until the hall closes.
    pub async fn run(self) {
        let (mut news, mut boards) = (self.backend.history().open_games(), self.backend.boards());
        let mut failed = Vec::new();
        while let Ok(turn) = self.blocking(move |desk| desk.turn(failed)).await {
            failed = errands::deliver(&self.backend, turn.errands).await;
            if !turn.is_in_use {
                self.wake.notified().await;
                continue;
            }
            time::sleep(if failed.is_empty() { BREATH } else { TICK }).await;
            let is_open = select! {
                more = news.changed() => more.is_ok(),
                more = boards.changed() => more.is_ok(),
                () = self.wake.notified() => true,
                () = time::sleep(TICK) => true,
            };
            if !is_open {
                return;
            }
        }
    }
}
