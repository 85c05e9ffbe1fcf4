//! A tournament's name and settings.

use std::collections::BTreeMap;

use boardwatch_core::rules::TimeControl;
use serde::{Deserialize, Serialize};

use super::round::PairingId;
use crate::tournament::pairings::Name;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct TournamentSetup {
    /// How many tournaments were finished before this one.
    pub serial: u32,
    pub name: String,
    pub site: String,
    /// The sections by name, which is empty where a file has none.
    pub sections: BTreeMap<String, Section>,
    pub expelled: Vec<Name>,
    pub broadcast: BroadcastSettings,
    last_pairing: PairingId,
}

/// A section's terms. Where one is `None`, the boards' own setting holds.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Section {
    pub book: Option<String>,
    pub time_control: Option<TimeControl>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct BroadcastSettings {
    pub on: bool,
    pub delay_s: u32,
}

impl Default for BroadcastSettings {
    fn default() -> Self {
        Self {
            on: false,
            delay_s: 15 * 60,
        }
    }
}

impl TournamentSetup {
    /// The tournament's number in the API, which counts from 1.
    pub fn number(&self) -> u32 {
        self.serial + 1
    }

    pub fn new_pairing_id(&mut self) -> PairingId {
        self.last_pairing = self.last_pairing.next();
        self.last_pairing
    }
}
