//! The hub's journal: every board's events in the order that they came, in the same kind of
//! database as a board's, so that everything which reads the one reads the other.
//!
//! The boards hold the originals. So when this file is lost or damaged, or its disk has failed for
//! too long, the cure is to forget what it had, and the boards send it again.

mod tables;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Instant;
use std::{mem, thread};

use anyhow::{Context, ensure};
use boardwatch_core::{AlertId, Event, GameNumber};
use tokio::sync::watch;

use super::entry::{EventId, HUB_PREFIX, HighWaterMarks, Numbering, Offset, StoredEvent};
use super::files::{self, FileId};
use super::{Error, History, JournalReader, RETRY_AFTER, StateDir, StoreReport};
use crate::store::{BoardNumber, GameId};
use tables::Tables;

/// No board's alert has an id so high, so one of the hub's can take its position for an id.
const FIRST_POSITION: Offset = 1 << 32;

/// Whether the hub raised this alert, and not a board.
pub fn is_hubs_alert(id: AlertId) -> bool {
    id.0 >= FIRST_POSITION.unsigned_abs()
}

impl StoredEvent {
    /// Whether it was read from a hub's journal, and not a board's.
    pub fn is_in_a_hall(&self) -> bool {
        self.position >= FIRST_POSITION
    }
}

/// The evidence of a game with a violation.
pub struct KeptTrace {
    pub board: BoardNumber,
    pub game_id: GameId,
    pub game_number: GameNumber,
    pub lines: String,
}

/// What the hub remembers about each board, as JSON of its own.
pub type Seats = BTreeMap<BoardNumber, String>;

pub struct HallJournal {
    directory: StateDir,
    /// `None` while the disk fails.
    tables: Option<Tables>,
    /// The file that `have` describes.
    file: Option<FileId>,
    have: BTreeMap<BoardNumber, HighWaterMarks>,
    own: BTreeMap<BoardNumber, Numbering>,
    position: Offset,
    /// These three wait for the next commit.
    entries: Vec<StoredEvent>,
    seats: Seats,
    traces: Vec<KeptTrace>,
    failed: Option<Instant>,
    history: History,
    news: watch::Sender<()>,
}

impl HallJournal {
    /// Each error is the user's to mend. A failing or damaged disk is none.
    pub fn open(directory: StateDir) -> anyhow::Result<(Self, Seats)> {
        let path = files::database_in(directory.path());
        let found = JournalReader::open_unshared(directory.path())
            .and_then(|reader| reader.as_ref().map(tables::read).transpose());
        let (found, damage) = match found {
            Ok(found) => (found.unwrap_or_default(), None),
            Err(Error::Newer) => {
                return Err(Error::Newer).with_context(|| format!("cannot use {}", path.display()));
            }
            Err(Error::Disk(_)) => Default::default(),
            Err(damage) => (Default::default(), Some(damage)),
        };
        ensure!(
            !found.is_a_boards,
            "{} is a board's journal; give the hub a --state-dir of its own",
            path.display()
        );
        let (news, listener) = watch::channel(());
        let history = History::new(directory.path(), found.last, listener);
        history.recent().damage = damage;
        let checker = history.clone();
        thread::Builder::new().spawn(move || checker.check())?;
        let journal = Self {
            directory,
            tables: None,
            file: FileId::of(&path).ok().filter(|_| found.last > 0),
            have: found.have,
            own: BTreeMap::new(),
            // A refilled or restored hub has events in another order. With a leap at each start, a
            // reader's old cursor cannot name one of them by chance.
            position: found.last.max(FIRST_POSITION) + fastrand::i64(1 << 20..1 << 32),
            entries: Vec::new(),
            seats: Seats::new(),
            traces: Vec::new(),
            failed: None,
            history,
            news,
        };
        Ok((journal, found.seats))
    }

    pub fn history(&self) -> History {
        self.history.clone()
    }

    pub fn directory(&self) -> &Path {
        self.directory.path()
    }

    pub fn have(&self, board: BoardNumber) -> HighWaterMarks {
        self.have.get(&board).cloned().unwrap_or_default()
    }

    pub fn journals_of(&self, board: BoardNumber) -> usize {
        self.have.get(&board).map_or(0, HighWaterMarks::len)
    }

    pub fn has(&self, board: BoardNumber, mark: &EventId) -> bool {
        let last = self.have.get(&board).and_then(|h| h.get(&mark.journal));
        last.is_some_and(|&last| last >= mark.seq)
    }

    /// Gives a board's event its position, unless it is here already or claims to be the hub's.
    pub fn add(&mut self, mut entry: StoredEvent) -> Option<Offset> {
        if self.has(entry.board, &entry.mark()) || entry.is_hubs() {
            return None;
        }
        let have = self.have.entry(entry.board).or_default();
        have.insert(entry.journal.clone(), entry.seq);
        entry.position = self.next_position();
        self.position = entry.position;
        self.entries.push(entry);
        Some(self.position)
    }

    /// Adds an event of the hub's own, about a board.
    pub fn say(&mut self, board: BoardNumber, game_id: &str, event: Event) {
        let numbering = self.own.entry(board).or_insert_with(|| {
            let mut numbering = Numbering::new(board, 0);
            numbering.journal.insert_str(0, HUB_PREFIX);
            numbering
        });
        numbering.position = self.position;
        (self.entries).extend(numbering.stamp(&[(game_id.to_owned(), event)], true));
        self.position = numbering.position;
    }

    pub fn next_position(&self) -> Offset {
        self.position + 1
    }

    pub fn note_seat(&mut self, board: BoardNumber, json: String) {
        self.seats.insert(board, json);
    }

    pub fn keep(&mut self, trace: KeptTrace) {
        self.traces.push(trace);
    }

    pub fn is_failing(&self) -> bool {
        self.failed.is_some()
    }

    /// Stores whatever waits, and then shows the events, even if it could not.
    pub fn commit(&mut self) -> Option<StoreReport> {
        let is_due = match self.failed {
            Some(failed) => failed.elapsed() >= RETRY_AFTER,
            None => {
                !(self.entries.is_empty() && self.seats.is_empty() && self.traces.is_empty())
                    || self.tables.is_none()
                    || self.history.recent().damage.is_some()
            }
        };
        let report = is_due.then(|| self.store()).flatten();
        if !self.entries.is_empty() {
            self.history.recent().extend(mem::take(&mut self.entries));
            self.news.send_replace(());
        }
        report
    }

    fn store(&mut self) -> Option<StoreReport> {
        let file = self.file;
        let stored = match self.write() {
            Err(Error::Damaged(cause)) => self.set_aside(&cause).and_then(|()| self.write()),
            written => written,
        };
        let Err(error) = stored else {
            self.history.recent().stored_up_to(self.position);
            self.seats.clear();
            self.traces.clear();
            let is_restored = self.failed.take().is_some() || file != self.file;
            return is_restored.then_some(StoreReport::Restored);
        };
        let is_news = self.failed.replace(Instant::now()).is_none();
        is_news.then(|| {
            StoreReport::AtRisk(format!(
                "The hub cannot store events in {} ({error}). They are still shown, and each \
                 board keeps its own, so leave the boards switched on until this is mended.",
                self.directory().display()
            ))
        })
    }

    fn write(&mut self) -> Result<(), Error> {
        if let Some(damage) = self.history.recent().damage.clone() {
            return Err(damage);
        }
        let in_place = FileId::of(&self.path()).ok();
        let mut tables = match self.tables.take() {
            Some(tables) if Some(tables.file) == in_place => tables,
            _ => {
                self.history.drop_reader();
                files::create(self.directory())?;
                Tables::open(&self.path())?
            }
        };
        let is_replaced = match self.file {
            Some(file) => file != tables.file,
            // It could not be read at the start.
            None => tables.last_position()? > 0,
        };
        if is_replaced || self.history.recent().has_dropped_unstored() {
            self.start_over(&tables)?;
        }
        self.file = Some(tables.file);
        let backlog = self.history.recent().unstored();
        let entries = backlog.iter().map(AsRef::as_ref).chain(&self.entries);
        tables.commit(entries, &self.seats, &self.traces)?;
        self.tables = Some(tables);
        Ok(())
    }

    /// Storing later events would hide the hole before them, so those are dropped too.
    fn start_over(&mut self, tables: &Tables) -> Result<(), Error> {
        tracing::warn!("the hub's journal has lost events, which the boards will now send again");
        self.have = tables.have()?;
        self.own.clear();
        let end = self.history.end().max(tables.last_position()?);
        (self.entries).retain(|entry| entry.is_hubs() && entry.position > end);
        self.position = self.position.max(end);
        let mut recent = self.history.recent();
        recent.forget_file();
        recent.forget_events(end);
        Ok(())
    }

    fn set_aside(&mut self, cause: &str) -> Result<(), Error> {
        self.tables = None;
        let aside = files::set_aside(&self.path())?;
        let aside = aside.display();
        tracing::error!("the hub's journal was damaged ({cause}), and is kept as {aside}");
        self.history.recent().forget_file();
        Ok(())
    }

    fn path(&self) -> PathBuf {
        files::database_in(self.directory())
    }

    pub fn close(self) {
        if let Some(Err(error)) = self.tables.map(Tables::close) {
            tracing::warn!("the journal was not tidied, but nothing is lost: {error}");
        }
    }
}

impl History {
    /// A game's evidence, if the hub keeps it.
    pub fn kept_trace(&self, board: BoardNumber, game_id: &str) -> Result<Option<String>, Error> {
        let kept = self.read(|reader| tables::kept_trace(&reader.database, board, game_id))?;
        Ok(kept.flatten().map(|(_, lines)| lines))
    }
}
