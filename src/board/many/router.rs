//! Numbers the boards that the sources find, and takes each one's signals to its number's loop.

use std::collections::BTreeMap;
use std::mem;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use boardwatch_core::Input;
use shakmaty::Board;

use super::numbers::BoardNumbers;
use super::table::{INBOX_CAPACITY, Table, TableSetup};
use crate::board::inbox::{BoardHandle, BoardInput};
use crate::board::position_in_play;
use crate::devices::{
    BoardId, MAX_SOURCE_BOARDS, SignalSummary, SourceNews, SourceSpec, StampedSignal,
};
use crate::games::BoardNumber;
use crate::server::http::{BoardNumbering, NumberedBoard};

pub struct SignalRouter(Mutex<Routes>);

struct Routes {
    sources: Vec<SourceSpec>,
    is_surveyed: Vec<bool>,
    numbers: BoardNumbers,
    /// By source, and the id that the source gives.
    boards: BTreeMap<(usize, BoardId), FoundBoard>,
    tables: BTreeMap<BoardNumber, Table>,
    /// `None` before the daemon is ready for loops, and once it has stopped them.
    setup: Option<Arc<TableSetup>>,
}

struct FoundBoard {
    /// The id that it is numbered by.
    id: BoardId,
    /// `None` until its signals go to a loop.
    number: Option<BoardNumber>,
    waiting: Vec<StampedSignal>,
    summary: SignalSummary,
}

impl SignalRouter {
    pub fn new(sources: Vec<SourceSpec>, numbers: BoardNumbers) -> Self {
        Self(Mutex::new(Routes {
            is_surveyed: vec![false; sources.len()],
            sources,
            numbers,
            boards: BTreeMap::new(),
            tables: BTreeMap::new(),
            setup: None,
        }))
    }

    /// From now on, each board that has a number has a loop.
    pub fn open(&self, setup: TableSetup) {
        let mut routes = self.lock();
        routes.setup = Some(Arc::new(setup));
        routes.save();
        routes.seat_newcomers();
    }

    pub fn take(&self, source: usize, news: SourceNews) {
        let mut routes = self.lock();
        match news {
            SourceNews::Board(id, signal) => {
                let routed = routes.route((source, id), signal);
                // A loop whose inbox is full must not hold up the other sources.
                drop(routes);
                if let Some((table, signal)) = routed {
                    table.send(BoardInput::Arrival(signal));
                }
            }
            SourceNews::Surveyed => {
                routes.is_surveyed[source] = true;
                routes.seat_newcomers();
            }
        }
    }

    pub fn position_in_play(&self, board: &BoardId) -> Option<Board> {
        let routes = self.lock();
        let live = routes.setup.as_ref()?.hub.boards();
        position_in_play(&live, routes.numbers.of(board)?)
    }

    pub fn close(&self) {
        let mut routes = self.lock();
        routes.setup = None;
        Table::stop_all(mem::take(&mut routes.tables).into_values().collect());
    }

    fn lock(&self) -> MutexGuard<'_, Routes> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Routes {
    /// The loop that a signal is for. With none yet, the signal waits.
    fn route(
        &mut self,
        key: (usize, BoardId),
        stamped: StampedSignal,
    ) -> Option<(BoardHandle, StampedSignal)> {
        if !self.boards.contains_key(&key) {
            self.add(key.clone());
        }
        let board = self.boards.get_mut(&key)?;
        board.summary.add(&stamped.signal);
        if let Some(number) = board.number {
            return Some((self.tables.get(&number)?.handle.clone(), stamped));
        }
        if board.waiting.len() < INBOX_CAPACITY {
            board.waiting.push(stamped);
        }
        None
    }

    fn add(&mut self, (source, id): (usize, BoardId)) {
        // A board that another source has lost has been moved. One that it still has is a namesake.
        let namesake = id.on(&self.sources[source]);
        let is_namesake = self.numbers.of(&namesake).is_some()
            || self
                .boards
                .values()
                .any(|it| it.id == id && !it.summary.is_lost());
        let own = if is_namesake { namesake } else { id.clone() };
        self.boards.retain(|_, it| it.id != own);
        if self.boards.len() < MAX_SOURCE_BOARDS {
            let board = FoundBoard {
                id: own,
                number: None,
                waiting: Vec::new(),
                summary: SignalSummary::default(),
            };
            self.boards.insert((source, id), board);
            self.seat_newcomers();
        }
    }

    /// Gives a loop to each board that can have one. A board that has never been numbered waits
    /// until its source and all before it have been searched, so that their order decides.
    fn seat_newcomers(&mut self) {
        if self.setup.is_none() {
            return;
        }
        let searched = self.is_surveyed.iter().take_while(|&&it| it).count();
        let unseated = self.boards.iter().filter(|it| it.1.number.is_none());
        let mut keys: Vec<_> = unseated
            .map(|(key, it)| (key.clone(), it.id.clone()))
            .collect();
        keys.sort_by(|(a, _), (b, _)| (a.0, a.1.order()).cmp(&(b.0, b.1.order())));
        let mut has_added = false;
        for ((source, _), id) in keys {
            let number = self.numbers.of(&id).or_else(|| {
                has_added |= source < searched;
                (source < searched).then(|| self.numbers.add(&id))?
            });
            if let Some(number) = number {
                self.seat(&id, number);
            }
        }
        if has_added {
            self.save();
        }
    }

    fn seat(&mut self, id: &BoardId, number: BoardNumber) {
        let board = self.boards.values_mut().find(|it| it.id == *id);
        let (Some(board), Some(setup)) = (board, &self.setup) else {
            return;
        };
        tracing::info!("board {number} is the one with {id}");
        let start = || Table::start(number, setup.clone());
        let table = &self.tables.entry(number).or_insert_with(start).handle;
        if board.number.replace(number).is_some() {
            // To the loop this is a gap in which nothing was lost, so it is no cause for an alert.
            table.send(BoardInput::Input(Input::Restart));
            let (at, known) = (Instant::now(), board.summary.signals());
            board.waiting = known.map(|signal| StampedSignal { at, signal }).collect();
        }
        for signal in mem::take(&mut board.waiting) {
            table.send(BoardInput::Arrival(signal));
        }
    }

    fn save(&self) {
        if let Err(error) = self.numbers.save() {
            tracing::error!(
                "the boards' numbers cannot be stored, so a restart may change them: {error}"
            );
        }
    }

    /// Gives a board a number, and its own to any board that has that one.
    fn renumber(&mut self, id: &BoardId, to: BoardNumber) -> Result<(), String> {
        let setup = self.setup.clone().ok_or("boardwatch is stopping.")?;
        let number_of = |id: &BoardId| self.boards.values().find(|it| it.id == *id)?.number;
        let from = number_of(id).ok_or("That board is no longer here.")?;
        if from == to {
            return Ok(());
        }
        if let Some(own) = setup.config.boards_in_hall().filter(|it| !it.contains(&to)) {
            let (first, last) = own.into_inner();
            return Err(format!(
                "In this hall, this machine has boards {first} to {last}."
            ));
        }
        let live = setup.hub.boards().borrow().clone();
        let is_in_play = |number: &_| live.get(number).is_some_and(|it| it.has_game_in_play());
        if let Some(number) = [from, to].into_iter().find(is_in_play) {
            return Err(format!(
                "Board {number} has a game in play. Enter its result first."
            ));
        }
        let other = self.numbers.holder_of(to).cloned();
        let other = other.filter(|it| number_of(it).is_some());
        let mut numbers = self.numbers.clone();
        numbers.set(id, to);
        other.iter().for_each(|other| numbers.set(other, from));
        (numbers.save()).map_err(|error| format!("The numbers cannot be stored: {error}."))?;
        self.numbers = numbers;
        self.seat(id, to);
        match other {
            Some(other) => self.seat(&other, from),
            None => {
                let hub = setup.hub.clone();
                (setup.network).spawn(async move { hub.pack_up(from..=from, true).await.is_ok() });
                Table::stop_all(self.tables.remove(&from).into_iter().collect());
            }
        }
        Ok(())
    }
}

impl BoardNumbering for SignalRouter {
    fn boards(&self) -> Vec<NumberedBoard> {
        let routes = self.lock();
        let numbered = |it: &FoundBoard| {
            let (board, id) = (it.number?, it.id.clone());
            Some(NumberedBoard { board, id })
        };
        let mut boards: Vec<_> = routes.boards.values().filter_map(numbered).collect();
        boards.sort_by_key(|it| it.board);
        boards
    }

    fn set(&self, wanted: &NumberedBoard) -> Result<(), String> {
        self.lock().renumber(&wanted.id, wanted.board)
    }
}
