//! Who has entered a section, and how it is scored.

use std::collections::BTreeMap;

use boardwatch_core::rules::TieBreak;
use serde::{Deserialize, Serialize};

use super::refusal::{Refused, refuse};
use crate::tournament::pairings::{ByeKind, Name, RoundNumber};
use crate::tournament::scoring::prizes::{Cents, Eligibility, Prize};

/// A TRF has four digits for a start number.
const MAX_ENTRIES: usize = 9_000;
const MAX_RE_ENTRIES: usize = 500;
const MAX_PRIZES: usize = 100;
const LARGEST_PRIZE: Cents = 1_000_000_000;
const MAX_NAMED: usize = 1_000;

/// What is known of a section's players beyond its pairings. Whoever is paired has entered too.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct EntryList {
    pub players: Vec<EnteredPlayer>,
    pub re_entries: Vec<ReEntry>,
    pub scoring: Scoring,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct EnteredPlayer {
    pub name: Name,
    /// The number from a TRF or a round robin's table. The other players follow, by rating.
    pub start: Option<u32>,
    pub withdrawn: bool,
    /// Byes for rounds that are not paired yet. They move to the round when it is.
    pub byes: BTreeMap<RoundNumber, ByeKind>,
}

/// A player's new entry (US Chess 28S5).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ReEntry {
    pub name: Name,
    /// From this round on, the player goes forward with only one of their entries.
    pub round: RoundNumber,
    /// What the new entry has for each earlier round in which it did not play.
    pub bye: ByeKind,
    /// The name that the new entry has in the pairings, if it has games of its own.
    pub played_as: Option<Name>,
}

/// What the organiser has announced for a section's standings and prizes.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default)]
pub struct Scoring {
    pub round_robin: bool,
    /// How many rounds a Swiss has in all.
    pub rounds: Option<RoundNumber>,
    /// With `None`, the book's order holds.
    pub tie_breaks: Option<Vec<TieBreak>>,
    /// A re-entry always goes forward, and not the better score.
    pub latest_entry_counts: bool,
    /// Which ratings count, for every player alike (28C).
    pub rating_list: Option<RatingList>,
    pub prizes: Vec<Prize>,
    /// The number of entries that the advertised prizes are based on.
    pub based_on: Option<u32>,
    /// With `None`, every entry and re-entry counts as paid.
    pub paid_entries: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum RatingList {
    Published,
    Online,
}

/// The chief TD's US Chess certification.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum ChiefLevel {
    Club,
    Local,
    Senior,
}

impl ChiefLevel {
    /// A warning, if the field is more than the 1999 certification rules let this TD run.
    pub fn warning(self, players: usize) -> Option<String> {
        let (level, most, paragraph) = match self {
            Self::Club => ("club", 60, 24),
            Self::Local => ("local", 120, 28),
            Self::Senior => ("senior", 360, 32),
        };
        (players > most).then(|| {
            format!(
                "There are {players} players. With a computer and one assistant, a {level} TD may \
                 be the chief for up to {most} (US Chess certification of 1999, paragraph {paragraph})."
            )
        })
    }
}

impl EntryList {
    /// The entries of these players, which are added where they are new.
    pub fn enter<'a>(
        &mut self,
        names: impl IntoIterator<Item = &'a Name>,
        mut change: impl FnMut(&mut EnteredPlayer),
    ) -> Result<(), Refused> {
        let keys = self.players.iter().map(|it| it.name.key());
        let mut places = BTreeMap::from_iter(keys.zip(0..));
        for name in names {
            let place = *places.entry(name.key()).or_insert_with(|| {
                self.players.push(EnteredPlayer {
                    name: name.clone(),
                    start: None,
                    withdrawn: false,
                    byes: BTreeMap::new(),
                });
                self.players.len() - 1
            });
            change(&mut self.players[place]);
        }
        match self.players.len() {
            ..=MAX_ENTRIES => Ok(()),
            _ => refuse(format!("A section has at most {MAX_ENTRIES} players.")),
        }
    }

    /// Gives these players their start numbers, which anyone else who had one of them loses.
    pub fn number(&mut self, numbered: &[(&Name, u32)]) -> Result<(), Refused> {
        let starts = BTreeMap::from_iter(numbered.iter().map(|&(name, start)| (start, name)));
        for player in &mut self.players {
            player.start.take_if(|start| starts.contains_key(start));
        }
        let mut numbers = starts.keys().copied();
        self.enter(starts.values().copied(), |player| {
            player.start = numbers.next()
        })
    }

    pub(super) fn set_re_entry(&mut self, new: ReEntry, entered: bool) -> Result<(), Refused> {
        let key = new.name.key();
        if new.round == RoundNumber::MIN {
            return refuse("A re-entry goes forward from round 2 at the earliest.");
        }
        if new.played_as.as_ref().is_some_and(|it| it.key() == key) {
            return refuse("The new entry's games must be under another name than the old one's.");
        }
        self.re_entries
            .retain(|old| old.name.key() != key || old.round != new.round);
        if entered {
            self.enter([&new.name], |player| player.withdrawn = false)?;
            self.re_entries.push(new);
            self.re_entries.sort_by_key(|it| it.round);
        }
        match self.re_entries.len() {
            ..=MAX_RE_ENTRIES => Ok(()),
            _ => refuse(format!(
                "A section has at most {MAX_RE_ENTRIES} re-entries."
            )),
        }
    }

    pub(super) fn names_mut(&mut self) -> impl Iterator<Item = &mut Name> {
        let re_entries = self.re_entries.iter_mut();
        let named = self
            .scoring
            .prizes
            .iter_mut()
            .flat_map(|prize| match &mut prize.open_to {
                Eligibility::Named { players } => players.iter_mut(),
                _ => [].iter_mut(),
            });
        (self.players.iter_mut().map(|it| &mut it.name))
            .chain(re_entries.flat_map(|it| [&mut it.name].into_iter().chain(&mut it.played_as)))
            .chain(named)
    }

    /// What the next tournament starts with: the announcements, and no players.
    pub(super) fn for_next_tournament(&self) -> Self {
        let mut scoring = self.scoring.clone();
        (scoring.round_robin, scoring.paid_entries) = (false, None);
        Self {
            scoring,
            ..Self::default()
        }
    }
}

impl Scoring {
    pub(super) fn check(&self) -> Result<(), Refused> {
        let order = self.tie_breaks.as_deref().unwrap_or_default();
        if (1..order.len()).any(|at| order[..at].contains(&order[at])) {
            return refuse("A tie-break is in the order twice.");
        }
        if self.prizes.len() > MAX_PRIZES {
            return refuse(format!("A section has at most {MAX_PRIZES} prizes."));
        }
        for Prize {
            name,
            cents,
            open_to,
        } in &self.prizes
        {
            let fault = match open_to {
                _ if !(1..=LARGEST_PRIZE).contains(cents) => {
                    format!("must be from 0.01 to {}", LARGEST_PRIZE / 100)
                }
                Eligibility::Rated { from, under } if from.unwrap_or(0) >= *under => {
                    "is open to no rating".to_owned()
                }
                Eligibility::Named { players } if players.len() > MAX_NAMED => {
                    format!("names over {MAX_NAMED} players")
                }
                _ => continue,
            };
            return refuse(format!("The prize \"{name}\" {fault}."));
        }
        Ok(())
    }
}
