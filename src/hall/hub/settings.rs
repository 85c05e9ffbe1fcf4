//! Keeps the settings that the TDs want, and sends them to any board whose status shows others. So a
//! board that was cut off, or a Pi that has been replaced, gets them as soon as it is heard.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::Context;
use boardwatch_core::RunningSettings;
use serde::Deserialize;
use tokio::sync::watch;

use crate::backend::{BoardControl, SettingsChange, WantedSettings};
use crate::hall::protocol::Outbox;
use crate::hall::protocol::message::{BoardStatus, HubMessage};
use crate::hall::protocol::topic::{self, BoardRun};
use crate::secret_file;

const FILE: &str = "settings.json";

#[derive(Clone)]
pub struct HallSettings {
    /// Whoever changes the settings holds this, so that the file has every change.
    directory: Arc<Mutex<PathBuf>>,
    wanted: watch::Sender<WantedSettings>,
    outbox: Outbox,
}

#[derive(Deserialize)]
struct ShownSettings {
    /// `None` from a board that is too old to be sent any.
    settings: Option<RunningSettings>,
}

impl HallSettings {
    pub fn open(directory: &Path, outbox: Outbox) -> Self {
        let stored = match fs::read(directory.join(FILE)) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(WantedSettings::default()),
            read => read.and_then(|json| Ok(serde_json::from_slice(&json)?)),
        };
        let wanted = stored.unwrap_or_else(|error| {
            tracing::warn!("each board keeps its settings, as {FILE} cannot be read: {error}");
            WantedSettings::default()
        });
        Self {
            directory: Arc::new(Mutex::new(directory.to_owned())),
            wanted: watch::Sender::new(wanted),
            outbox,
        }
    }

    pub fn wanted(&self) -> watch::Receiver<WantedSettings> {
        self.wanted.subscribe()
    }

    /// It waits for the disk.
    pub fn change(&self, change: &SettingsChange) -> anyhow::Result<()> {
        let directory = (self.directory.lock()).unwrap_or_else(PoisonError::into_inner);
        let mut wanted = self.wanted.borrow().clone();
        wanted.apply(change);
        secret_file::write(&directory, FILE, &serde_json::to_string(&wanted)?)
            .context("the hub cannot store it")?;
        self.wanted.send_replace(wanted);
        Ok(())
    }

    /// Sends a board the wanted settings that its status does not show.
    pub fn correct(&self, sender: &BoardRun, status: &BoardStatus) {
        let wanted = self.wanted.borrow().at(sender.board);
        if !wanted.is_empty()
            && let Ok(ShownSettings { settings }) = serde_json::from_str(status.view.get())
            && settings.is_some_and(|shown| !wanted.within(&shown).unlike(&shown).is_empty())
        {
            self.send(sender, BoardControl::Settings(wanted));
        }
    }

    pub fn send(&self, to: &BoardRun, control: BoardControl) {
        let message = HubMessage::Control(control);
        self.outbox.send(topic::down(to.board, &to.run), &message);
    }
}
