//! Setting up a Pi with no keyboard, through the one partition of its SD card that a laptop can
//! open. It runs as root at each boot, before the daemon, and writes only what has changed.

mod copies;
mod files;
mod host_name;
mod settings;
mod sign_in;

use std::path::{Path, PathBuf};

use crate::config::Config;

const ERROR_NOTE: &str = "boardwatch-error.txt";

/// Where the package and Raspberry Pi OS keep things.
pub struct Machine {
    root: PathBuf,
}

/// Why the set-up was not all done. Each is also written on the card.
pub enum Trouble {
    /// The card's file was refused, and the settings are as they were.
    Refused(anyhow::Error),
    Failed(anyhow::Error),
}

impl Machine {
    const STATE: &str = "/var/lib/boardwatch";

    pub fn at(root: PathBuf) -> Self {
        Self { root }
    }

    fn path(&self, absolute: &str) -> PathBuf {
        self.root.join(absolute.trim_start_matches('/'))
    }

    fn boot(&self) -> PathBuf {
        self.path("/boot/firmware")
    }

    fn config_dir(&self) -> PathBuf {
        self.path("/etc/boardwatch")
    }

    fn config(&self) -> PathBuf {
        self.config_dir().join(settings::NAME)
    }

    fn state_dir(&self) -> PathBuf {
        self.path(Self::STATE)
    }

    /// Takes every step that it can, whichever others fail.
    pub fn set_up(&self) -> Vec<Trouble> {
        let mut troubles = Vec::new();
        troubles.extend(copies::start_afresh(self).err().map(Trouble::Failed));
        troubles.extend(settings::take_from_card(self).err());
        let faults = match Config::load(Some(&self.config())) {
            Ok(config) => vec![
                host_name::follow(self, config.board_number).err(),
                sign_in::leave_link(self, &config).err(),
            ],
            Err(error) => vec![Some(error.context("the daemon cannot start"))],
        };
        troubles.extend(faults.into_iter().flatten().map(Trouble::Failed));
        let noted = note_troubles(&self.boot().join(ERROR_NOTE), &troubles);
        troubles.extend(noted.err().map(Trouble::Failed));
        troubles
    }
}

fn note_troubles(note: &Path, troubles: &[Trouble]) -> anyhow::Result<()> {
    let paragraph = |trouble: &Trouble| match trouble {
        Trouble::Refused(error) => format!(
            "boardwatch did not take the settings on this card, and kept those that it had.\n\n\
             {error:#}\n\nMend that, and start the Pi again. This note will then go away.\n"
        ),
        Trouble::Failed(error) => format!("boardwatch's set-up met a fault: {error:#}\n"),
    };
    match troubles {
        [] => files::remove(note),
        _ => files::note(
            note,
            &Vec::from_iter(troubles.iter().map(paragraph)).join("\n"),
        ),
    }
}
