//! What has been shown so far, for any number of readers. Each pulls at its own pace, so a slow
//! one costs the board nothing.
//!
//! A method that returns a `Result` and is not `async` may wait for the disk. On the thread that
//! serves the network, call it through [`History::off_thread`].

mod name_search;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use boardwatch_core::GameNumber;
use boardwatch_core::chess::Side;
use serde::Deserialize;
use tokio::sync::watch;

use super::error::Error;
use super::index::{self, ListPlace};
use super::off_thread::off_thread;
use super::reader::{JournalReader, StoredTrace};
use super::recent::RecentEvents;
use crate::games::{
    BoardNumber, CurrentEvent, GameId, GameKey, GameRecord, ListedGame, Offset, OpenGames,
    StoredEvent,
};
use name_search::NameSearch;

/// The most events that one reader holds at a time.
const EVENTS_PAGE: u32 = 32;
/// The most connections that are kept for the next readers.
const MAX_IDLE: usize = 2;
const GAMES_PAGE: usize = 50;

#[derive(Clone)]
pub struct History {
    shared: Arc<Shared>,
    games: watch::Receiver<OpenGames>,
}

struct Shared {
    directory: PathBuf,
    recent: Mutex<RecentEvents>,
    file: Mutex<FileState>,
    refills: AtomicU32,
}

#[derive(Default)]
struct FileState {
    /// Counts the writer's connections. What a reader holds or finds from an earlier one is void.
    generation: u32,
    /// Connections that no reader is using. Each reader takes its own, and so waits for no other.
    idle: Vec<JournalReader>,
    /// What a reader found, for the writer to act on.
    damage: Option<String>,
}

/// Which games to list.
#[derive(Default, Deserialize)]
pub struct GameFilter {
    pub board: Option<BoardNumber>,
    /// A [`NameSearch`] for either player.
    pub player: Option<String>,
    /// The last game of the page before.
    pub before: Option<GameId>,
    /// The games that have been put away, in place of the current event's.
    #[serde(default)]
    pub earlier: bool,
    #[serde(skip)]
    pub current: CurrentEvent,
}

/// The offset that a cursor names, whether or not its event is still there.
pub(super) fn claimed_offset(cursor: &str) -> Offset {
    let claimed = cursor.split_once('.').and_then(|(n, _)| n.parse().ok());
    claimed.map_or(Offset::START, Offset)
}

impl History {
    /// The queue and the games in play. It changes with each new event, and closes with the journal.
    pub fn open_games(&self) -> watch::Receiver<OpenGames> {
        self.games.clone()
    }

    /// The offset of the newest event.
    pub fn end(&self) -> Offset {
        self.recent().end()
    }

    /// How often, in this run, events have been lost that are going to come again at new offsets.
    pub fn refills(&self) -> u32 {
        self.shared.refills.load(Ordering::SeqCst)
    }

    /// Reads on a thread that may wait for the disk.
    pub async fn off_thread<T: Send + 'static>(
        &self,
        read: impl FnOnce(&Self) -> Result<T, Error> + Send + 'static,
    ) -> Result<T, Error> {
        let history = self.clone();
        off_thread(move || read(&history)).await?
    }

    /// [`Self::events_after`], for the thread that serves the network.
    pub async fn next_events(&self, offset: Offset) -> Result<Vec<Arc<StoredEvent>>, Error> {
        match self.in_memory_after(offset) {
            (floor, events) if offset >= floor => Ok(events),
            _ => self.off_thread(move |it| it.events_after(offset)).await,
        }
    }

    /// The next few events, or none if the reader has caught up.
    pub fn events_after(&self, offset: Offset) -> Result<Vec<Arc<StoredEvent>>, Error> {
        let (floor, in_memory) = self.in_memory_after(offset);
        if offset >= floor {
            return Ok(in_memory);
        }
        let mut older = self.read_older(|reader| reader.events_after(offset, EVENTS_PAGE))?;
        older.retain(|event| event.offset <= floor);
        Ok(if older.is_empty() { in_memory } else { older })
    }

    fn in_memory_after(&self, offset: Offset) -> (Offset, Vec<Arc<StoredEvent>>) {
        let recent = self.recent();
        let page = recent.since(offset).take(EVENTS_PAGE as usize);
        (recent.floor(), page.cloned().collect())
    }

    /// Where a reader with this cursor had got to: the very start, if we never gave it out.
    pub fn offset_of(&self, cursor: &str) -> Result<Offset, Error> {
        let offset = claimed_offset(cursor);
        let is_known = offset > Offset::START && self.cursor_at(offset)?.as_deref() == Some(cursor);
        Ok(if is_known { offset } else { Offset::START })
    }

    /// The cursor of the event at this offset, if there is one.
    pub fn cursor_at(&self, offset: Offset) -> Result<Option<String>, Error> {
        let page = self.events_after(offset.plus(-1))?;
        Ok(page
            .first()
            .filter(|it| it.offset == offset)
            .map(|it| it.cursor()))
    }

    /// A game as it stood at the event at `until`. It is blank if no event is of that game.
    pub fn record(&self, game: &GameKey, until: Offset) -> Result<GameRecord, Error> {
        self.fold(game, until, |until| self.read(|it| it.record(game, until)))
    }

    /// All that can be read of a game, even from a damaged or failing disk.
    pub(super) fn readable_record(&self, game: &GameKey) -> Result<GameRecord, Error> {
        self.fold(game, Offset::END, |until| {
            self.read_older(|it| it.record(game, until))
        })
    }

    /// Adds a game's events that are in memory to those that `read_up_to` gives from the disk.
    fn fold(
        &self,
        game: &GameKey,
        until: Offset,
        read_up_to: impl FnOnce(Offset) -> Result<GameRecord, Error>,
    ) -> Result<GameRecord, Error> {
        let (floor, newer) = {
            let recent = self.recent();
            let events = recent.since(Offset::START);
            let own = events.filter(|it| it.game == *game && it.offset <= until);
            (recent.floor(), own.cloned().collect::<Vec<_>>())
        };
        let mut record = read_up_to(until.min(floor))?;
        newer.iter().for_each(|event| record.apply(event));
        Ok(record)
    }

    /// A game as it stands, from memory if it is there.
    pub fn latest_record(&self, game: &GameKey) -> Result<Arc<GameRecord>, Error> {
        let in_memory = self.games.borrow().record(game).cloned();
        in_memory.map_or_else(|| self.readable_record(game).map(Arc::new), Ok)
    }

    /// A page of games, newest first.
    pub fn games(&self, filter: &GameFilter) -> Result<Vec<ListedGame>, Error> {
        let search = filter.player.as_deref().map(NameSearch::new);
        let is_wanted = |listed @ ListedGame { game, summary }: &ListedGame| {
            let names = Side::BOTH.map(|side| summary.details.players[side].name.as_ref());
            let has = |search: &NameSearch| names.iter().flatten().any(|it| search.finds(it));
            summary.is_a_game()
                && filter.current.includes(listed) != filter.earlier
                && filter.board.is_none_or(|board| board == game.board)
                && search.as_ref().is_none_or(has)
        };
        let mut games = self.unstored_games()?;
        let unstored: BTreeSet<_> = games.iter().map(|it| it.game.clone()).collect();
        let mut before = filter.before.as_ref();
        if let Some(last) = before {
            match games.iter().position(|it| it.game.game_id == *last) {
                Some(place) => {
                    games.drain(..=place);
                    before = None;
                }
                // The page before ended among the stored games, which come after these.
                None => games.clear(),
            }
        }
        games.retain(is_wanted);
        games.extend(self.read_older(|reader| {
            if !reader.is_indexed()? {
                return Err(Error::Disk("its games are not indexed yet".to_owned()));
            }
            let place = |id| ListPlace::of(&reader.database, id);
            let Some(before) = before.map_or(Ok(Some(ListPlace::END)), place)? else {
                return Ok(Vec::new());
            };
            let is_wanted = |it: &ListedGame| is_wanted(it) && !unstored.contains(&it.game);
            index::games_before(
                &reader.database,
                before,
                filter.board,
                is_wanted,
                GAMES_PAGE,
            )
        })?);
        games.truncate(GAMES_PAGE);
        Ok(games)
    }

    /// The games whose rows on the disk are missing or out of date, newest first.
    fn unstored_games(&self) -> Result<Vec<ListedGame>, Error> {
        let events: Vec<_> = self.recent().unstored().rev().cloned().collect();
        let mut seen = BTreeSet::new();
        let games = events
            .iter()
            .map(|it| &it.game)
            .filter(|&it| seen.insert(it));
        games
            .map(|game| {
                Ok(ListedGame {
                    game: game.clone(),
                    summary: self.latest_record(game)?.summary.clone(),
                })
            })
            .collect()
    }

    /// A board's own evidence of a game. `None` if the game is unknown or too old.
    pub fn trace(&self, game_id: &GameId) -> Result<Option<StoredTrace>, Error> {
        let reader = JournalReader::open(&self.shared.directory)?;
        reader.map_or(Ok(None), |reader| reader.trace(game_id))
    }

    /// The id of the game that the referee gave this number.
    pub fn game_id(&self, number: GameNumber) -> Result<Option<GameId>, Error> {
        self.read(|reader| reader.game_id(number))
    }

    /// The number that the referee gave this game.
    pub fn game_number(&self, game_id: &GameId) -> Result<Option<GameNumber>, Error> {
        self.read(|reader| reader.game_number(game_id))
    }

    /// Reads what memory no longer has. A damaged or failing disk must not keep newer events from
    /// the TD, who is being told of it.
    fn read_older<T: Default>(
        &self,
        query: impl FnOnce(&JournalReader) -> Result<T, Error>,
    ) -> Result<T, Error> {
        match self.read(query) {
            Err(Error::Damaged(_)) => Ok(T::default()),
            Err(_) if self.recent().unstored().next().is_some() => Ok(T::default()),
            answer => answer,
        }
    }

    /// Gives the default if there is no database.
    pub(super) fn read<T: Default>(
        &self,
        query: impl FnOnce(&JournalReader) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let (generation, idle) = {
            let mut file = lock(&self.shared.file);
            (file.generation, file.idle.pop())
        };
        let open = || JournalReader::open(&self.shared.directory).transpose();
        let Some(reader) = idle.map(Ok).or_else(open) else {
            return Ok(T::default());
        };
        let answer = reader.and_then(|reader| Ok((query(&reader)?, reader)));
        let mut file = lock(&self.shared.file);
        let is_current = file.generation == generation;
        match answer {
            Ok((answer, reader)) => {
                if is_current && file.idle.len() < MAX_IDLE {
                    file.idle.push(reader);
                }
                Ok(answer)
            }
            Err(Error::Damaged(cause)) if is_current => {
                Err(Error::Damaged(file.damage.insert(cause).clone()))
            }
            Err(error) => Err(error),
        }
    }
}

/// For the writer.
impl History {
    pub(super) fn new(directory: &Path, end: Offset, games: watch::Receiver<OpenGames>) -> Self {
        let shared = Arc::new(Shared {
            directory: directory.to_owned(),
            recent: Mutex::new(RecentEvents::after(end)),
            file: Mutex::default(),
            refills: AtomicU32::new(0),
        });
        Self { shared, games }
    }

    pub(super) fn recent(&self) -> MutexGuard<'_, RecentEvents> {
        lock(&self.shared.recent)
    }

    pub(super) fn note_refill(&self) {
        self.shared.refills.fetch_add(1, Ordering::SeqCst);
    }

    pub(super) fn damage(&self) -> Option<String> {
        lock(&self.shared.file).damage.clone()
    }

    pub(super) fn set_damage(&self, damage: Option<String>) {
        lock(&self.shared.file).damage = damage;
    }

    /// Call it before the writer reconnects. A reader that was opened on a failing disk sees no later
    /// commits, and SQLite makes all this process's connections read-only for as long as it lasts.
    pub(super) fn drop_readers(&self) {
        let mut file = lock(&self.shared.file);
        file.generation += 1;
        file.idle.clear();
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
