//! Keeps the tournament safe: in its database, and in a copy after each of a TD's changes.

use std::fs;
use std::mem;
use std::path::Path;

use anyhow::{Context, anyhow};
use jiff::Timestamp;

use super::copies::Copies;
use super::recovery::{self, classify};
use super::store::{Bookmark, LogEntry, TournamentStore};
use crate::store::Error;
use crate::tournament::model::Tournament;

pub struct Storage {
    copies: Copies,
    /// The database: `None` until there is something to store, or why it must not be written to.
    store: Result<Option<TournamentStore>, String>,
    /// Why the latest change has no copy.
    pub trouble: Option<String>,
}

impl Storage {
    /// Never fails: a database that cannot be used gives no tournament, and fails [`Self::check`].
    pub fn open(state_dir: &Path) -> (Self, Tournament, Bookmark) {
        let copies = Copies::of(state_dir);
        let (store, (tournament, bookmark)) = match recovery::open(&copies) {
            Ok(None) => (Ok(None), Default::default()),
            Ok(Some(it)) => (Ok(Some(it.store)), (it.tournament, it.bookmark)),
            Err(error) => {
                let cause = format!(
                    "{} cannot be used ({error:#}); restore a backup or, to begin again without it, move it away and restart",
                    copies.database().display()
                );
                tracing::error!("every game is watched, but there are no rounds: {cause}");
                (Err(cause), Default::default())
            }
        };
        let mut storage = Self {
            copies,
            store,
            trouble: None,
        };
        // It has just been found sound, so only the disk can fail, which `trouble` says.
        let _ = storage.copy();
        (storage, tournament, bookmark)
    }

    /// The database, if there is one yet.
    pub fn check(&self) -> anyhow::Result<Option<&TournamentStore>> {
        let store = self.store.as_ref().map_err(|cause| anyhow!("{cause}"))?;
        Ok(store.as_ref())
    }

    /// Stores everything or nothing. A damaged database is replaced, and `tournament` then says so.
    pub fn save(
        &mut self,
        tournament: &mut Tournament,
        bookmark: &Bookmark,
        entry: Option<&LogEntry>,
        at: Option<Timestamp>,
    ) -> anyhow::Result<()> {
        let revision = self.check()?.map_or(0, |it| it.revision);
        let mut saved = self.write(tournament, bookmark, entry, at);
        if let Err(Error::Damaged(_)) = saved {
            let (store, notice) = recovery::repair(&self.copies, revision)?;
            self.store = Ok(Some(store));
            tournament.setup.note_recovery(&notice);
            saved = self.write(tournament, bookmark, entry.or(Some(&LogEntry::Recover)), at);
        }
        saved.with_context(|| format!("cannot write to {}", self.copies.database().display()))
    }

    fn write(
        &mut self,
        tournament: &Tournament,
        bookmark: &Bookmark,
        entry: Option<&LogEntry>,
        at: Option<Timestamp>,
    ) -> Result<(), Error> {
        let path = self.copies.database();
        let store = match &mut self.store {
            Ok(Some(_)) if !path.exists() => return Err(Error::Damaged("it is gone".to_owned())),
            Ok(Some(store)) => store,
            Ok(none) => none.insert(TournamentStore::open(&path).map_err(classify)?.store),
            Err(cause) => return Err(Error::Disk(cause.clone())),
        };
        (store.save(tournament, bookmark, entry, at)).map_err(classify)?;
        match entry.is_some() || self.trouble.is_some() {
            true => self.copy(),
            false => Ok(()),
        }
    }

    /// Makes a copy if the latest change has none. It fails only if the database is damaged, since a
    /// change that is stored must not be refused for want of a copy.
    fn copy(&mut self) -> Result<(), Error> {
        let store = self.store.iter().flatten();
        let mut uncopied = store.filter(|it| it.revision > self.copies.newest());
        let copied = uncopied.try_for_each(|it| self.copies.add(it));
        self.trouble = match copied.map_err(classify) {
            Ok(()) => None,
            Err(damage @ Error::Damaged(_)) => return Err(damage),
            Err(error) => Some(format!(
                "no copy can be kept in {}: {error}",
                self.copies.folder().display()
            )),
        };
        Ok(())
    }

    /// The whole database as one file. `None` if nothing has been stored.
    pub fn backup(&self) -> anyhow::Result<Option<Vec<u8>>> {
        let Some(store) = self.check()? else {
            return Ok(None);
        };
        let (_scratch, path) = self.copies.scratch()?;
        store.copy_to(&path)?;
        Ok(Some(fs::read(path)?))
    }

    /// Puts a backup in the database's place, and returns what it holds, which must then be saved.
    pub fn restore(&mut self, backup: &[u8]) -> Result<(Tournament, Bookmark), Error> {
        let (_scratch, path) = self.copies.scratch()?;
        fs::write(&path, backup)?;
        recovery::check(&path)?;
        // The old file is set aside with its log, so it needs no closing.
        self.store = Err("a backup was being restored; restore it again, or restart".to_owned());
        self.copies.install(&path)?;
        let mut stored = TournamentStore::open(&self.copies.database()).map_err(classify)?;
        stored.store.revision = stored.store.revision.max(self.copies.newest());
        self.store = Ok(Some(stored.store));
        Ok((stored.tournament, stored.bookmark))
    }

    /// Leaves everything in the one file. Nothing more can be stored.
    pub fn close(&mut self) -> anyhow::Result<()> {
        match mem::replace(&mut self.store, Err("boardwatch is stopping".to_owned())) {
            Ok(Some(store)) => store.close(),
            _ => Ok(()),
        }
    }
}
