//! Pushes the broadcast's files to Lichess: `client` makes one request, `schedule` says which is
//! due, and this joins them.

mod client;
mod schedule;
mod token;

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use tokio::runtime;
use tokio::sync::Notify;

pub use client::LichessServer;
pub use schedule::{PushStatus, PushTarget};
pub use token::LichessToken;

use crate::machine;
use schedule::PushSchedule;

const POLL_INTERVAL: Duration = Duration::from_millis(500);

#[derive(Clone)]
pub struct LichessPusher(Arc<Shared>);

struct Shared {
    server: LichessServer,
    state_dir: PathBuf,
    state: Mutex<(Option<LichessToken>, PushSchedule)>,
    wake: Notify,
}

impl LichessPusher {
    pub fn new(server: LichessServer, state_dir: &Path) -> Self {
        Self(Arc::new(Shared {
            server,
            state_dir: state_dir.to_owned(),
            state: Mutex::new((LichessToken::load(state_dir), PushSchedule::default())),
            wake: Notify::new(),
        }))
    }

    fn state(&self) -> MutexGuard<'_, (Option<LichessToken>, PushSchedule)> {
        self.0.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn has_token(&self) -> bool {
        self.state().0.is_some()
    }

    pub fn set_token(&self, token: Option<LichessToken>) -> std::io::Result<()> {
        LichessToken::keep(token.as_ref(), &self.0.state_dir)?;
        let (own, schedule) = &mut *self.state();
        *own = token;
        schedule.forget_refusals();
        self.0.wake.notify_one();
        Ok(())
    }

    pub fn set_targets(&self, targets: Vec<PushTarget>) {
        self.state().1.set_targets(targets);
        self.0.wake.notify_one();
    }

    /// `None` if the folder is not being pushed.
    pub fn status(&self, folder: &str) -> Option<PushStatus> {
        let (token, schedule) = &*self.state();
        token.as_ref().and(schedule.status(folder))
    }

    /// Makes one request at a time, as Lichess asks.
    pub async fn run(self) {
        loop {
            while matches!(&*self.state(), (token, schedule) if token.is_none() || schedule.is_empty())
            {
                self.0.wake.notified().await;
            }
            let pusher = self.clone();
            let _ =
                machine::blocking(&runtime::Handle::current(), move || pusher.push_next()).await;
            tokio::time::sleep(POLL_INTERVAL).await;
        }
    }

    fn push_next(&self) -> Option<()> {
        let (token, target) = {
            let (token, schedule) = &mut *self.state();
            (token.clone()?, schedule.next(machine::now())?)
        };
        let pgn = fs::read_to_string(&target.file).ok()?;
        let outcome = self.0.server.push(&token, &target.round, &pgn);
        self.state().1.note(&target, outcome, machine::now());
        Some(())
    }
}
