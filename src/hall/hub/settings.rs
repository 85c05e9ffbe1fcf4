//! Keeps the settings that the TDs want, and sends them to any board whose status shows others. So a
//! board that was cut off, or a Pi that has been replaced, gets them as soon as it is heard. The chess
//! event reaches the boards in the same way.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use anyhow::Context;
use boardwatch_core::{ChessEventId, ChessEvents, RunningSettings};
use serde::Deserialize;
use tokio::sync::watch;

use crate::backend::{BoardControl, EventStart, SettingsChange, WantedSettings};
use crate::hall::protocol::Outbox;
use crate::hall::protocol::message::{BoardStatus, HubMessage};
use crate::hall::protocol::topic::{self, BoardRun};
use crate::store::time_of_day;
use crate::{machine, secret_file};

const FILE: &str = "settings.json";

#[derive(Clone)]
pub struct HallSettings {
    /// Whoever changes the settings holds this, so that the file has every change.
    directory: Arc<Mutex<PathBuf>>,
    wanted: watch::Sender<WantedSettings>,
    event_age: watch::Sender<EventAge>,
    outbox: Outbox,
}

/// What this run knows of when the event began.
#[derive(Clone, Copy)]
enum EventAge {
    Since(Instant),
    /// It began before this run did.
    Before(Instant),
}

#[derive(Deserialize)]
struct ShownSettings {
    /// `None` from a board that is too old to be sent any.
    settings: Option<RunningSettings>,
    /// `None` from a board that is too old to be told of one.
    events: Option<ChessEvents>,
}

/// The event of the hub that has this state directory, if it is a hub's.
pub fn stored_event(directory: &Path) -> Option<ChessEventId> {
    Some(read(directory).event?.id)
}

fn read(directory: &Path) -> WantedSettings {
    let stored = match fs::read(directory.join(FILE)) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(WantedSettings::default()),
        read => read.and_then(|json| Ok(serde_json::from_slice(&json)?)),
    };
    stored.unwrap_or_else(|error| {
        tracing::warn!("each board keeps its settings, as {FILE} cannot be read: {error}");
        WantedSettings::default()
    })
}

impl HallSettings {
    pub fn open(directory: &Path, outbox: Outbox) -> Self {
        Self {
            directory: Arc::new(Mutex::new(directory.to_owned())),
            wanted: watch::Sender::new(read(directory)),
            event_age: watch::Sender::new(EventAge::Before(machine::now())),
            outbox,
        }
    }

    pub fn wanted(&self) -> watch::Receiver<WantedSettings> {
        self.wanted.subscribe()
    }

    /// It waits for the disk.
    pub fn change(&self, change: &SettingsChange) -> anyhow::Result<()> {
        self.update(|wanted| wanted.apply(change))
    }

    /// Takes the settings of the hub's own config. It waits for the disk.
    pub fn configure(&self, settings: RunningSettings) -> anyhow::Result<()> {
        self.update(|wanted| wanted.configure(settings))
    }

    /// Leaves the event to the boards. It waits for the disk, if it had one.
    pub fn forget_event(&self) {
        if let Err(error) = self.update(|wanted| wanted.event = None) {
            tracing::warn!("this console lists the wrong event's games, since {error:#}");
        }
    }

    /// It waits for the disk.
    pub fn begin_event(&self, start: EventStart) -> anyhow::Result<()> {
        // First, so that no board is told of the new event with the last one's age.
        let before = self.event_age.send_replace(EventAge::Since(machine::now()));
        self.update(|wanted| wanted.event = Some(start))
            .inspect_err(|_| _ = self.event_age.send_replace(before))
    }

    fn update(&self, change: impl FnOnce(&mut WantedSettings)) -> anyhow::Result<()> {
        let directory = (self.directory.lock()).unwrap_or_else(PoisonError::into_inner);
        let mut wanted = self.wanted.borrow().clone();
        change(&mut wanted);
        if wanted == *self.wanted.borrow() {
            return Ok(());
        }
        secret_file::write(&directory, FILE, &serde_json::to_string(&wanted)?)
            .context("the hub cannot store it")?;
        self.wanted.send_replace(wanted);
        Ok(())
    }

    /// Sends a board the wanted settings and the event, unless its status shows them.
    pub fn correct(&self, sender: &BoardRun, status: &BoardStatus) {
        let (wanted, event) = {
            let all = self.wanted.borrow();
            (all.at(sender.board), all.event.clone())
        };
        if wanted.is_empty() && event.is_none() {
            return;
        }
        let Ok(ShownSettings { settings, events }) = serde_json::from_str(status.view.get()) else {
            return;
        };
        if settings.is_some_and(|shown| !wanted.within(&shown).unlike(&shown).is_empty()) {
            self.send(sender, BoardControl::Settings(wanted));
        }
        if let Some((start, shown)) = event.zip(events)
            && shown.current.as_ref() != Some(&start.id)
        {
            let age = self.age_of(&start);
            let message = HubMessage::NewEvent(start.told_after(age));
            (self.outbox).send(topic::down(sender.board, &sender.run), &message);
        }
    }

    fn age_of(&self, start: &EventStart) -> Duration {
        match *self.event_age.borrow() {
            EventAge::Since(began) => machine::now() - began,
            EventAge::Before(opened) => {
                let dates = start.at.zip(time_of_day::now());
                let by_date = dates.and_then(|(at, now)| now.duration_since(at).try_into().ok());
                (machine::now() - opened).max(by_date.unwrap_or_default())
            }
        }
    }

    pub fn send(&self, to: &BoardRun, control: BoardControl) {
        let message = HubMessage::Control(control);
        self.outbox.send(topic::down(to.board, &to.run), &message);
    }
}
