//! Keeps the broadcast's folder in step with the events that have been let out.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Context;
use jiff::tz::TimeZone;

use super::recall::{advance, recall};
use crate::backend::SharedBackend;
use crate::games::Offset;
use crate::tournament::pairings::RoundNumber;
use crate::tournament::{DefaultSettings, Records, Round, Selection, Setup, Tournament};

pub struct Broadcaster {
    root: PathBuf,
    shown: Shown,
}

/// What the files were made from.
#[derive(Default)]
struct Shown {
    setup: Setup,
    rounds: BTreeMap<RoundNumber, (Round, Vec<PathBuf>)>,
    /// Of the games that may yet change.
    records: Records,
    until: Offset,
}

impl Broadcaster {
    pub fn new(root: PathBuf) -> Self {
        let shown = Shown::default();
        Self { root, shown }
    }

    pub fn folder(&self, tournament: &Tournament) -> PathBuf {
        self.root
            .join(format!("tournament-{}", tournament.setup.serial + 1))
    }

    pub fn publish(
        &mut self,
        backend: &SharedBackend,
        tournament: &Tournament,
        house: &DefaultSettings,
        released: Offset,
    ) -> anyhow::Result<()> {
        // After an error nothing is taken to be shown, so all is made again.
        let mut shown = std::mem::take(&mut self.shown);
        if shown.setup.serial != tournament.setup.serial
            || shown.until > released
            || shown.rounds.is_empty()
        {
            shown = Shown {
                until: released,
                ..Shown::default()
            };
        }
        let changed = advance(backend, &mut shown.records, shown.until, released)?;
        let (folder, zone) = (self.folder(tournament), TimeZone::system());
        let mut before = std::mem::take(&mut shown.rounds);
        for (&number, round) in &tournament.rounds {
            let selection = Selection::round(number);
            let games = || tournament.games_in(&selection);
            let is_same = |(old, _): &(Round, _)| {
                old == round
                    && shown.setup == tournament.setup
                    && !games().any(|(id, _)| changed.contains(id))
            };
            let old = before.remove(&number);
            if old.as_ref().is_some_and(is_same) {
                shown.rounds.extend(old.map(|old| (number, old)));
                continue;
            }
            let missing = recall(
                backend,
                games().filter(|(id, _)| !shown.records.contains_key(*id)),
                released,
            )?;
            shown.records.extend(missing);
            let mut paths = Vec::new();
            for (path, text) in tournament.broadcast(number, &shown.records, released, house, &zone)
            {
                let path = folder.join(path);
                write(&path, &text).with_context(|| format!("cannot write {}", path.display()))?;
                paths.push(path);
            }
            old.into_iter()
                .flat_map(|(_, old)| old)
                .filter(|old| !paths.contains(old))
                .for_each(remove);
            if round.is_closed() && games().all(|(_, game)| game.last_move <= released) {
                games().for_each(|(id, _)| drop(shown.records.remove(id)));
            }
            shown.rounds.insert(number, (round.clone(), paths));
        }
        before
            .into_values()
            .flat_map(|(_, paths)| paths)
            .for_each(remove);
        (shown.setup, shown.until) = (tournament.setup.clone(), released);
        self.shown = shown;
        Ok(())
    }
}

/// A reader sees the old file or the new, and never takes the one in between for PGN.
fn write(path: &Path, text: &str) -> std::io::Result<()> {
    if fs::read(path).is_ok_and(|old| old == text.as_bytes()) {
        return Ok(());
    }
    path.parent().map(fs::create_dir_all).transpose()?;
    let unfinished = path.with_extension("tmp");
    fs::write(&unfinished, text)?;
    fs::rename(unfinished, path)
}

fn remove(path: PathBuf) {
    if let Err(error) = fs::remove_file(&path) {
        tracing::warn!(
            "{} is out of date, and cannot be removed: {error}",
            path.display()
        );
    }
}
