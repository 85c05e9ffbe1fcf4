//! Tells TDs' phones, through ntfy or a webhook, that they are wanted at a board.
//!
//! Each service has its own cursor in the journal, kept in the state directory with the alerts that
//! it has yet to take. So one that is down, or a restart, loses nothing and holds up nobody.

mod config;
mod note;
mod pace;
mod service;
mod waiting;

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};
use tempfile::NamedTempFile;
use tokio::sync::watch;
use tokio::task::{spawn_blocking, yield_now};
use tokio::time::{Instant, sleep};

pub use config::PhonesConfig;
pub use service::Service;

use crate::backend::SharedBackend;
use crate::games::Offset;
use crate::tournament::service::RoundsInPlay;
use pace::Pace;
use waiting::WaitingAlerts;

/// How often to look while an alert is waiting.
const LOOK_EVERY: Duration = Duration::from_millis(250);
/// With nothing to send, the progress is saved this seldom, to spare the SD card.
const SAVE_EVERY: usize = 1000;

#[derive(Default, Serialize, Deserialize)]
struct Progress {
    cursor: Option<String>,
    waiting: WaitingAlerts,
}

struct Notifier {
    backend: SharedBackend,
    phones: PhonesConfig,
    rounds: watch::Receiver<RoundsInPlay>,
    file: PathBuf,
    progress: Progress,
    offset: Offset,
    unsaved: usize,
    pace: Pace,
}

/// One task for each section. One that is new begins at `end`.
pub fn tasks(
    backend: &SharedBackend,
    end: Offset,
    sections: &[PhonesConfig],
    directory: &Path,
    rounds: &watch::Receiver<RoundsInPlay>,
) -> Vec<impl Future<Output = ()> + use<>> {
    let task = |(index, phones): (usize, &PhonesConfig)| {
        let sharers = sections.iter().map(|other| &other.service);
        let sharers = sharers.filter(|other| other.shares_limits_with(&phones.service));
        let notifier = Notifier {
            backend: backend.clone(),
            phones: phones.clone(),
            rounds: rounds.clone(),
            file: directory.join(format!("phones-{}.json", index + 1)),
            progress: Progress::default(),
            offset: end,
            unsaved: 0,
            pace: Pace::shared_by(sharers.count(), Instant::now()),
        };
        notifier.run()
    };
    sections.iter().enumerate().map(task).collect()
}

impl Notifier {
    async fn run(mut self) {
        self.resume().await;
        let mut news = self.backend.history().open_games();
        loop {
            // To the end first, since later events may show that nobody is needed after all.
            if let Err(error) = self.read().await {
                tracing::warn!("phones may be told late: {error:#}");
            }
            self.send().await;
            tokio::select! {
                grown = news.changed() => if grown.is_err() { return },
                () = sleep(LOOK_EVERY), if !self.progress.waiting.is_empty() => {}
            }
        }
    }

    async fn resume(&mut self) {
        let (file, end) = (self.file.clone(), self.offset);
        let read = self.backend.history().off_thread(move |history| {
            let saved = fs::read(file).ok();
            Ok(
                match saved.and_then(|it| serde_json::from_slice::<Progress>(&it).ok()) {
                    Some(saved) => {
                        let offset = history.offset_of(saved.cursor.as_deref().unwrap_or_default());
                        (offset.unwrap_or(end), saved)
                    }
                    None => (
                        end,
                        Progress {
                            cursor: history.cursor_at(end)?,
                            ..Progress::default()
                        },
                    ),
                },
            )
        });
        if let Ok(read) = read.await {
            (self.offset, self.progress) = read;
            self.save().await;
        }
    }

    async fn read(&mut self) -> anyhow::Result<()> {
        loop {
            let page = self.backend.history().next_events(self.offset).await?;
            let Some(last) = page.last() else {
                return Ok(());
            };
            (self.offset, self.progress.cursor) = (last.offset, Some(last.cursor()));
            for event in &page {
                self.progress
                    .waiting
                    .apply(event, &self.phones, Instant::now());
            }
            self.unsaved += page.len();
            if self.unsaved >= SAVE_EVERY {
                self.save().await;
            }
            yield_now().await;
        }
    }

    /// All that are due go in one message, which is how a busy hall keeps within a rate limit.
    async fn send(&mut self) {
        if self.progress.waiting.is_empty() {
            return;
        }
        let boards = self.backend.boards().borrow().clone();
        let waiting = &mut self.progress.waiting;
        waiting.drop_those_in_shadow(&boards, &self.backend.wanted_settings().borrow());
        if !self.pace.allows(Instant::now()) {
            return;
        }
        waiting.drop_needless(&boards, &self.rounds.borrow());
        let notes = waiting.due(&boards, Instant::now());
        if notes.is_empty() {
            return;
        }
        let (service, message) = (self.phones.service.clone(), notes.clone());
        let Ok(sent) = spawn_blocking(move || service.post(&message)).await else {
            return;
        };
        match sent {
            Ok(()) => {
                self.pace.succeeded(Instant::now());
                self.progress.waiting.remove(&notes);
                self.save().await;
            }
            Err(failure) => {
                let pause = self.pace.failed(failure.pause, Instant::now()).as_secs();
                let (host, cause) = (self.phones.service.host(), failure.cause);
                tracing::warn!(
                    "phones were not told, as {host} {cause}; trying again in {pause} s"
                );
            }
        }
    }

    async fn save(&mut self) {
        self.unsaved = 0;
        let (path, json) = (self.file.clone(), serde_json::to_vec(&self.progress));
        let write = move || {
            let mut file = NamedTempFile::new_in(path.parent().unwrap_or(&path))?;
            file.write_all(&json?)?;
            file.persist(path)?;
            io::Result::Ok(())
        };
        if let Ok(Err(error)) = spawn_blocking(write).await {
            tracing::debug!("after a restart, phones may be told twice: {error}");
        }
    }
}
