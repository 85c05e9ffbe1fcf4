//! A tournament's name and settings.

use std::collections::{BTreeMap, VecDeque};
use std::sync::LazyLock;

use boardwatch_core::rules::{EventTerms, TimeControl};
use serde::{Deserialize, Serialize};

use super::broadcast::BroadcastPlan;
use super::entries::{ChiefLevel, EntryList};
use super::first_events::FirstEvents;
use super::round::PairingId;
use crate::tournament::pairings::Name;

/// How many ids are kept, to spot a command that is sent again.
const COMMANDS_REMEMBERED: usize = 256;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct TournamentSetup {
    /// How many tournaments were finished before this one.
    pub serial: u32,
    pub name: String,
    pub site: String,
    /// The sections by name, which is empty where a file has none.
    pub sections: BTreeMap<String, Section>,
    /// Each section's entries, where it has any beyond its pairings.
    pub entries: BTreeMap<String, EntryList>,
    pub chief: Option<ChiefLevel>,
    pub expelled: Vec<Name>,
    pub broadcast: BroadcastSettings,
    pub broadcast_plan: BroadcastPlan,
    /// What became of the database or the journal, until the TD has read it.
    pub recovery: Option<String>,
    pub(super) first_events: FirstEvents,
    last_pairing: PairingId,
    /// The ids of the latest commands, newest first.
    commands: VecDeque<String>,
}

/// What goes on PGN and printed pairings.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Naming {
    pub name: String,
    pub site: String,
}

/// A section's terms. Where one is `None`, the boards' own setting holds.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Section {
    pub book: Option<String>,
    pub time_control: Option<TimeControl>,
    #[serde(flatten)]
    pub event: EventTerms,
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

    /// A section's entry list, which is empty if it has only pairings.
    pub fn entries_of(&self, section: &str) -> &EntryList {
        static EMPTY: LazyLock<EntryList> = LazyLock::new(EntryList::default);
        self.entries.get(section).unwrap_or(&EMPTY)
    }

    pub fn is_expelled(&self, name: &Name) -> bool {
        self.expelled.iter().any(|it| it.key() == name.key())
    }

    /// Adds to what the TD has yet to read of a recovery.
    pub fn note_recovery(&mut self, notice: &str) {
        let told = self.recovery.get_or_insert_default();
        if !told.contains(notice) {
            *told = format!("{told} {notice}").trim_start().to_owned();
        }
    }

    pub fn has_carried_out(&self, command: &str) -> bool {
        self.commands.iter().any(|id| id == command)
    }

    pub fn note_carried_out(&mut self, command: String) {
        self.commands.push_front(command);
        self.commands.truncate(COMMANDS_REMEMBERED);
    }

    /// Makes sure that no id which `later` has seen is taken for a new one.
    pub(super) fn keep_ids_of(&mut self, later: &Self) {
        self.last_pairing = self.last_pairing.max(later.last_pairing);
        self.commands.clone_from(&later.commands);
    }

    pub fn new_pairing_id(&mut self) -> PairingId {
        self.last_pairing = self.last_pairing.next();
        self.last_pairing
    }
}
