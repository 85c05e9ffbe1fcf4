//! What has been shown so far, for any number of readers. Each pulls at its own pace, so a slow
//! one costs the board nothing.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use boardwatch_core::GameNumber;
use tokio::sync::watch;

use super::Error;
use super::entry::{GameId, Offset, StoredEvent};
use super::reader::{JournalReader, Trace};

/// How much is kept in memory, so that a reader who keeps up never touches the disk.
const RECENT_BYTES: usize = 64 << 10;
/// How much is kept while the disk fails: some sixty blitz games.
const UNSTORED_BYTES: usize = 2 << 20;
/// The most events that one reader holds at a time.
const PAGE: u32 = 32;

#[derive(Clone)]
pub struct History {
    shared: Arc<Shared>,
    news: watch::Receiver<()>,
}

struct Shared {
    directory: PathBuf,
    recent: Mutex<Recent>,
    /// Locked apart from the rest, which the board's thread needs and must not wait for.
    reader: Mutex<Option<(Generation, JournalReader)>>,
}

/// Counts the files that the database has been.
type Generation = u32;

#[derive(Default)]
pub(super) struct Recent {
    entries: VecDeque<Arc<StoredEvent>>,
    bytes: usize,
    /// Events up to here are read from the disk, and later ones from `entries`.
    floor: Offset,
    /// Events after this one are not on the disk yet.
    stored: Offset,
    generation: Generation,
    /// What a reader found, for the writer to act on.
    pub damage: Option<Error>,
}

impl History {
    pub(super) fn new(directory: &Path, last: Offset, news: watch::Receiver<()>) -> Self {
        let recent = Recent {
            floor: last,
            stored: last,
            ..Recent::default()
        };
        let shared = Arc::new(Shared {
            directory: directory.to_owned(),
            recent: Mutex::new(recent),
            reader: Mutex::new(None),
        });
        Self { shared, news }
    }

    /// Changes when there are new events, and closes when the journal does.
    pub fn news(&self) -> watch::Receiver<()> {
        self.news.clone()
    }

    /// The position of the newest event.
    pub fn end(&self) -> Offset {
        let recent = self.recent();
        recent
            .entries
            .back()
            .map_or(recent.floor, |entry| entry.position)
    }

    /// Where a reader with this cursor had got to: the very start, if we never gave it out.
    pub fn position_of(&self, cursor: &str) -> Result<Offset, Error> {
        let claimed = cursor.split_once('.').and_then(|(n, _)| n.parse().ok());
        let Some(position) = claimed.filter(|&position: &Offset| position > 0) else {
            return Ok(0);
        };
        let page = self.events_after(position - 1)?;
        let known = page.first().is_some_and(|entry| entry.cursor() == cursor);
        Ok(if known { position } else { 0 })
    }

    /// The next few events, or none if the reader has caught up.
    pub fn events_after(&self, position: Offset) -> Result<Vec<Arc<StoredEvent>>, Error> {
        let (floor, in_memory, disk_is_failing) = {
            let recent = self.recent();
            (recent.floor, recent.after(position), recent.has_unstored())
        };
        if position >= floor {
            return Ok(in_memory);
        }
        let older = match self.read(|reader| reader.events_after(position, PAGE)) {
            Ok(older) => older.unwrap_or_default(),
            // Old events that cannot be read must not keep new ones from the TD.
            Err(error) if disk_is_failing || matches!(error, Error::Damaged(_)) => Vec::new(),
            Err(error) => return Err(error),
        };
        let older = older.into_iter().filter(|entry| entry.position <= floor);
        let older: Vec<_> = older.map(Arc::new).collect();
        Ok(if older.is_empty() { in_memory } else { older })
    }

    pub fn trace(&self, game_id: &str) -> Result<Option<Trace>, Error> {
        JournalReader::open(&self.shared.directory)?
            .map_or(Ok(None), |reader| reader.trace(game_id))
    }

    /// The id of the game that the referee gave this number, if that can be read.
    pub fn game_id(&self, number: GameNumber) -> Option<GameId> {
        JournalReader::open(&self.shared.directory)
            .ok()??
            .game_id(number)
            .ok()?
    }

    /// The number that the referee gave this game, if that can be read.
    pub fn game_number(&self, game_id: &str) -> Option<GameNumber> {
        let reader = JournalReader::open(&self.shared.directory).ok()??;
        reader.game_number(game_id).ok()?
    }

    /// Looks for damage in every page, with a connection of its own since that takes long.
    pub(super) fn check(&self) {
        let generation = self.recent().generation;
        let reader = JournalReader::open(&self.shared.directory);
        if let Err(error) = reader.and_then(|reader| reader.map_or(Ok(()), |r| r.check())) {
            self.recent().note_damage(generation, &error);
        }
    }

    pub(super) fn read<T>(
        &self,
        query: impl FnOnce(&JournalReader) -> Result<T, Error>,
    ) -> Result<Option<T>, Error> {
        let generation = self.recent().generation;
        let mut kept = lock(&self.shared.reader);
        let reader = match kept.take() {
            Some((of, reader)) if of == generation => Ok(Some(reader)),
            _ => JournalReader::open(&self.shared.directory),
        };
        let answer = reader.and_then(|reader| {
            let Some(reader) = reader else {
                return Ok(None);
            };
            let answer = query(&reader)?;
            *kept = Some((generation, reader));
            Ok(Some(answer))
        });
        answer.inspect_err(|error| self.recent().note_damage(generation, error))
    }

    /// Call it before the writer reconnects. A reader that was opened on a failing disk sees no later
    /// commits, and SQLite makes all this process's connections read-only for as long as it lasts.
    pub(super) fn drop_reader(&self) {
        if let Ok(mut kept) = self.shared.reader.try_lock() {
            *kept = None;
        }
    }

    pub(super) fn recent(&self) -> MutexGuard<'_, Recent> {
        lock(&self.shared.recent)
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Recent {
    fn after(&self, position: Offset) -> Vec<Arc<StoredEvent>> {
        self.since(position).take(PAGE as usize).cloned().collect()
    }

    fn since(&self, position: Offset) -> impl Iterator<Item = &Arc<StoredEvent>> {
        let seen = self
            .entries
            .partition_point(|entry| entry.position <= position);
        self.entries.range(seen..)
    }

    fn has_unstored(&self) -> bool {
        self.since(self.stored).next().is_some()
    }

    /// Whether the disk has failed for longer than memory holds.
    pub fn has_dropped_unstored(&self) -> bool {
        self.floor > self.stored
    }

    /// Up to `end`, only what the disk has is to be shown.
    pub fn forget_events(&mut self, end: Offset) {
        self.entries.clear();
        (self.bytes, self.floor, self.stored) = (0, end, end);
    }

    pub fn unstored(&self) -> Vec<Arc<StoredEvent>> {
        self.since(self.stored).cloned().collect()
    }

    pub fn stored_up_to(&mut self, position: Offset) {
        self.stored = position;
    }

    pub fn extend(&mut self, entries: Vec<StoredEvent>) {
        for entry in entries {
            self.bytes += entry.json.len();
            self.entries.push_back(Arc::new(entry));
        }
        while let Some(oldest) = self.entries.front() {
            let is_stored = oldest.position <= self.stored;
            if self.bytes
                <= if is_stored {
                    RECENT_BYTES
                } else {
                    UNSTORED_BYTES
                }
            {
                break;
            }
            self.bytes -= oldest.json.len();
            self.floor = oldest.position;
            self.entries.pop_front();
        }
    }

    /// The database is now another file, whose events end at `last`. All that memory holds must
    /// be stored again, after those. Returns how far positions have moved to make room.
    pub fn move_to_new_file(&mut self, last: Offset) -> Offset {
        let shift = (last - self.floor).max(0);
        for entry in &mut self.entries {
            Arc::make_mut(entry).position += shift;
        }
        self.floor += shift;
        self.stored = self.floor;
        self.forget_file();
        shift
    }

    pub fn forget_file(&mut self) {
        self.generation += 1;
        self.damage = None;
    }

    fn note_damage(&mut self, generation: Generation, error: &Error) {
        if generation == self.generation && matches!(error, Error::Damaged(_)) {
            self.damage = Some(error.clone());
        }
    }
}
