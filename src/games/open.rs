//! What is kept in memory, so that it is shown at once and even while the disk fails: the queue, and
//! the record of the game that each board last spoke of.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::sync::Arc;

use super::event::StoredEvent;
use super::ids::{BoardNumber, GameKey};
use super::queue::{BoardQueue, QueueItem};
use super::record::GameRecord;

pub type Records = BTreeMap<GameKey, Arc<GameRecord>>;

/// A copy is cheap, and shares each board until that changes.
#[derive(Clone, Debug, Default)]
pub struct OpenGames(BTreeMap<BoardNumber, Arc<OpenBoard>>);

#[derive(Clone, Debug, Default)]
struct OpenBoard {
    queue: BoardQueue,
    /// `None` until the board's first event since the start.
    latest: Option<(GameKey, Arc<GameRecord>)>,
}

impl OpenGames {
    /// Takes new events, and returns the records of their games. `load` gives a game as it stood
    /// before them, and is asked only for one that is not in memory.
    pub fn apply<E>(
        &mut self,
        events: &[Arc<StoredEvent>],
        mut load: impl FnMut(&GameKey) -> Result<GameRecord, E>,
    ) -> Result<Records, E> {
        let mut records = Records::new();
        let mut latest = BTreeMap::new();
        for event in events {
            let game = &event.game;
            let board = Arc::make_mut(self.0.entry(game.board).or_default());
            board.queue.follow_troubles(event);
            if !records.contains_key(game) {
                let previous = latest.get(&game.board).map(|key| &records[key]);
                let record = board.record(game, previous, &mut load)?;
                records.insert(game.clone(), record);
            }
            let record = records.get_mut(game).expect("it has just been put there");
            Arc::make_mut(record).apply(event);
            // A late result, or the hub's word on another game, does not change which is in play.
            let is_open = !record.summary.closed && (!event.is_hubs() || board.latest.is_none());
            if record.is_heard_of() && (is_open || board.record_of(game).is_some()) {
                latest.insert(game.board, game.clone());
            }
        }
        for (game, record) in &records {
            let board = Arc::make_mut(self.0.entry(game.board).or_default());
            board.queue.set_game(game, record);
            if latest.get(&game.board) == Some(game) {
                board.latest = Some((game.clone(), Arc::clone(record)));
            }
        }
        Ok(records)
    }

    /// Takes a board's stored queue, unless its events have already given a newer one.
    pub fn restore_queue(&mut self, board: BoardNumber, items: Vec<QueueItem>) {
        if let Entry::Vacant(entry) = self.0.entry(board) {
            entry.insert(Arc::new(OpenBoard {
                queue: BoardQueue(items),
                latest: None,
            }));
        }
    }

    /// For when events that have been applied are going to come again.
    pub fn forget_records(&mut self) {
        for board in self.0.values_mut() {
            Arc::make_mut(board).latest = None;
        }
    }

    /// The record of the game that a board last spoke of. Each event gives it a new `Arc`.
    pub fn latest(&self, board: BoardNumber) -> Option<&Arc<GameRecord>> {
        self.0
            .get(&board)?
            .latest
            .as_ref()
            .map(|(_, record)| record)
    }

    /// A game's record, if it is in memory.
    pub fn record(&self, game: &GameKey) -> Option<&Arc<GameRecord>> {
        self.0.get(&game.board)?.record_of(game)
    }

    /// Each board's queue, in no order within it.
    pub fn queues(&self) -> impl Iterator<Item = (BoardNumber, &[QueueItem])> {
        self.0
            .iter()
            .map(|(&number, board)| (number, &board.queue.0[..]))
    }

    /// A record whose troubles are as they now stand.
    pub fn with_troubles(&self, board: BoardNumber, mut record: GameRecord) -> GameRecord {
        let board = self.0.get(&board).cloned().unwrap_or_default();
        board.queue.update_troubles_in(&mut record);
        record
    }
}

impl OpenBoard {
    fn record_of(&self, game: &GameKey) -> Option<&Arc<GameRecord>> {
        let (key, record) = self.latest.as_ref()?;
        (key == game).then_some(record)
    }

    /// `previous` is a game of this board that is newer than `latest`, if there is one.
    fn record<E>(
        &self,
        game: &GameKey,
        previous: Option<&Arc<GameRecord>>,
        load: impl FnOnce(&GameKey) -> Result<GameRecord, E>,
    ) -> Result<Arc<GameRecord>, E> {
        if let Some(record) = self.record_of(game) {
            return Ok(Arc::clone(record));
        }
        let loaded = load(game)?;
        // The game before a new one may not be on the disk yet.
        let previous = previous.or(self.latest.as_ref().map(|(_, record)| record));
        Ok(Arc::new(match previous.filter(|_| !loaded.is_heard_of()) {
            Some(previous) => GameRecord::after(&previous.summary),
            None => loaded,
        }))
    }
}
