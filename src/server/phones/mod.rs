//! Tells TDs' phones, through ntfy or a webhook, that they are wanted at a board.
//!
//! Each service has its own place in the journal, kept in the state directory with the alerts that
//! it has yet to take. So one that is down, or a restart, loses nothing and holds up nobody.

mod pace;
mod service;
mod waiting;

use std::fs;
use std::io::{self, Write};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};
use tempfile::NamedTempFile;
use tokio::task::{spawn_blocking, yield_now};
use tokio::time::{Instant, sleep};

pub use service::Service;

use crate::backend::Backend;
use crate::store::{BoardNumber, Offset};
use crate::tournament::service::CasualGames;
use pace::Pace;
use waiting::Waiting;

/// While an alert waits for its moment.
const LOOK_EVERY: Duration = Duration::from_millis(250);
/// With nothing to send, the place is saved this seldom, to spare the SD card.
const SAVE_EVERY: usize = 1000;

/// One `[[phones]]` section of a config.
#[derive(Clone, Debug)]
pub struct PhonesConfig {
    pub service: Service,
    pub boards: RangeInclusive<BoardNumber>,
    /// Kinds of alert, and `action`s, that are sent besides the usual.
    pub also: Vec<String>,
    /// How long a clock must stay stopped.
    pub stopped_for: Duration,
    /// Whether to send the alert's sentence, which can name moves.
    pub with_text: bool,
}

#[derive(Default, Serialize, Deserialize)]
struct Place {
    cursor: Option<String>,
    waiting: Waiting,
}

struct Notifier<H> {
    hall: H,
    phones: PhonesConfig,
    casual: CasualGames,
    file: PathBuf,
    place: Place,
    position: Offset,
    unsaved: usize,
    pace: Pace,
}

/// One task for each section. One that is new begins at `end`.
pub fn tasks<H: Backend>(
    hall: &H,
    end: Offset,
    sections: &[PhonesConfig],
    directory: &Path,
    casual: &CasualGames,
) -> Vec<impl Future<Output = ()> + use<H>> {
    let task = |(index, phones): (usize, &PhonesConfig)| {
        let sharers = sections.iter().map(|other| &other.service);
        let sharers = sharers.filter(|other| other.shares_limits_with(&phones.service));
        let notifier = Notifier {
            hall: hall.clone(),
            phones: phones.clone(),
            casual: casual.clone(),
            file: directory.join(format!("phones-{}.json", index + 1)),
            place: Place::default(),
            position: end,
            unsaved: 0,
            pace: Pace::shared_by(sharers.count(), Instant::now()),
        };
        notifier.run()
    };
    sections.iter().enumerate().map(task).collect()
}

impl<H: Backend> Notifier<H> {
    async fn run(mut self) {
        self.resume();
        let mut news = self.hall.news();
        loop {
            // To the end first, since later events may show that nobody is needed after all.
            if let Err(error) = self.read().await {
                tracing::warn!("phones may be told late: {error:#}");
            }
            self.send().await;
            tokio::select! {
                grown = news.changed() => if grown.is_err() { return },
                () = sleep(LOOK_EVERY), if !self.place.waiting.is_empty() => {}
            }
        }
    }

    fn resume(&mut self) {
        let saved = fs::read(&self.file).ok();
        let Some(place) = saved.and_then(|saved| serde_json::from_slice::<Place>(&saved).ok())
        else {
            let last = self
                .hall
                .events_after(self.position - 1)
                .unwrap_or_default();
            let last = last.first().filter(|last| last.position == self.position);
            self.place.cursor = last.map(|last| last.cursor());
            return self.save();
        };
        let cursor = place.cursor.as_deref().unwrap_or_default();
        self.position = self.hall.position_of(cursor).unwrap_or(self.position);
        self.place = place;
    }

    async fn read(&mut self) -> anyhow::Result<()> {
        loop {
            let page = self.hall.events_after(self.position)?;
            let Some(last) = page.last() else {
                return Ok(());
            };
            (self.position, self.place.cursor) = (last.position, Some(last.cursor()));
            for entry in &page {
                self.place.waiting.hear(entry, &self.phones, Instant::now());
            }
            self.unsaved += page.len();
            if self.unsaved >= SAVE_EVERY {
                self.save();
            }
            yield_now().await;
        }
    }

    /// All that are due go in one message, which is how a busy hall keeps within a rate limit.
    async fn send(&mut self) {
        if self.place.waiting.is_empty() || !self.pace.allows(Instant::now()) {
            return;
        }
        self.place.waiting.drop_casual(&self.casual.borrow());
        let notes = (self.place.waiting).due(&self.hall.boards().borrow(), Instant::now());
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
                self.place.waiting.remove(&notes);
                self.save();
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

    fn save(&mut self) {
        self.unsaved = 0;
        let write = || {
            let mut file = NamedTempFile::new_in(self.file.parent().unwrap_or(&self.file))?;
            file.write_all(&serde_json::to_vec(&self.place)?)?;
            file.persist(&self.file)?;
            io::Result::Ok(())
        };
        if let Err(error) = write() {
            tracing::debug!("after a restart, phones may be told twice: {error}");
        }
    }
}
