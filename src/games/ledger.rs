//! Every game of a hall: the whole of each board's latest, and of the rest a summary and where to
//! find their events.

use std::collections::{BTreeMap, HashMap};
use std::ops::RangeInclusive;
use std::sync::Arc;

use boardwatch_core::{AlertStatus, GameDetails};
use serde::Serialize;

use super::queue::{QueueItem, Troubles};
use super::{Fact, GameRecord, GameSummary};
use crate::store::{BoardNumber, GameId, Offset, StoredEvent};

#[derive(Default)]
pub struct Ledger {
    /// In the order that they were first heard of.
    games: Vec<Filed>,
    index: HashMap<(BoardNumber, GameId), usize>,
    tables: BTreeMap<BoardNumber, Table>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Filed {
    pub board: BoardNumber,
    pub game_id: GameId,
    #[serde(flatten)]
    pub summary: GameSummary,
    /// What the game before it left for it.
    #[serde(skip)]
    inherited: Option<Box<GameDetails>>,
    /// The positions of its events.
    #[serde(skip)]
    runs: Vec<RangeInclusive<Offset>>,
}

#[derive(Default)]
struct Table {
    /// The latest game, by its place in `games`.
    latest: Option<(usize, Arc<GameRecord>)>,
    troubles: Troubles,
    /// The highest `seq` of each journal, since a store that is rebuilt shows some events again.
    heard: HashMap<String, i64>,
}

impl Ledger {
    pub fn enter(&mut self, entry: &StoredEvent) {
        let table = self.tables.entry(entry.board).or_default();
        let heard = table.heard.entry(entry.journal.clone()).or_default();
        if entry.seq <= *heard {
            return;
        }
        *heard = entry.seq;
        let Some(fact) = Fact::parse(&entry.json) else {
            return;
        };
        table.troubles.apply(entry, &fact);
        let key = (entry.board, entry.game_id.clone());
        // The hub can know of a game before it has the board's earlier ones.
        if entry.is_hubs() && !self.index.contains_key(&key) {
            return;
        }
        let place = *self.index.entry(key).or_insert_with(|| {
            let before = table.latest.as_ref();
            let filed = Filed::new(entry, before.map(|(_, record)| &record.summary));
            table.latest = Some((self.games.len(), Arc::new(filed.blank_record())));
            self.games.push(filed);
            self.games.len() - 1
        });
        self.games[place].add(entry.position, &fact);
        if let Some((_, record)) = table.latest.as_mut().filter(|(at, _)| *at == place) {
            Arc::make_mut(record).apply(&fact);
        }
    }

    /// Oldest first.
    pub fn games(&self) -> impl DoubleEndedIterator<Item = &Filed> {
        self.games.iter().filter(|game| game.summary.is_a_game())
    }

    pub fn find(&self, board: BoardNumber, game_id: &str) -> Option<&Filed> {
        let place = self.index.get(&(board, game_id.to_owned()))?;
        Some(&self.games[*place])
    }

    /// The record of this game if it is its board's latest. The `Arc` is kept until it changes.
    pub fn at_hand(&self, board: BoardNumber, game_id: &str) -> Option<&Arc<GameRecord>> {
        let (place, record) = self.tables.get(&board)?.latest.as_ref()?;
        (self.games[*place].game_id == game_id).then_some(record)
    }

    /// What is open at every board, in no order.
    pub fn queue(&self) -> impl Iterator<Item = QueueItem> {
        self.tables.iter().flat_map(move |(&board, table)| {
            let game = table.latest.iter().flat_map(move |(place, record)| {
                QueueItem::of_game(board, &self.games[*place].game_id, record)
            });
            table.troubles.items(board).chain(game)
        })
    }

    /// Brings a record up to date on troubles, which may have ended during a later game.
    pub fn settle_troubles(&self, board: BoardNumber, record: &mut GameRecord) {
        let troubles = self.tables.get(&board).map(|table| &table.troubles);
        for incident in record.alerts.iter_mut().filter(|it| it.alert.is_trouble()) {
            match troubles.and_then(|troubles| troubles.find(incident)) {
                Some(open) => incident.clone_from(open),
                None => incident.status = AlertStatus::Resolved,
            }
        }
    }
}

impl Filed {
    fn new(entry: &StoredEvent, before: Option<&GameSummary>) -> Self {
        let inherited = before.and_then(|before| before.next_details.clone());
        Self {
            board: entry.board,
            game_id: entry.game_id.clone(),
            summary: GameRecord::new(inherited.as_deref().cloned().unwrap_or_default()).summary,
            inherited,
            runs: Vec::new(),
        }
    }

    fn blank_record(&self) -> GameRecord {
        GameRecord::new(self.inherited.as_deref().cloned().unwrap_or_default())
    }

    fn add(&mut self, position: Offset, fact: &Fact) {
        self.summary.apply(fact);
        match self.runs.last_mut() {
            Some(run) if run.end() + 1 == position => *run = *run.start()..=position,
            _ => self.runs.push(position..=position),
        }
    }

    /// Reads the game's events again. `events_after` gives the next few after a position.
    pub fn recall<E>(
        &self,
        mut events_after: impl FnMut(Offset) -> Result<Vec<Arc<StoredEvent>>, E>,
    ) -> Result<GameRecord, E> {
        let mut record = self.blank_record();
        let mut page: Vec<Arc<StoredEvent>> = Vec::new();
        for position in self.runs.iter().cloned().flatten() {
            if page.last().is_none_or(|last| last.position < position) {
                page = events_after(position - 1)?;
            }
            let entry = page.iter().find(|entry| entry.position == position);
            let entry = entry.filter(|entry| entry.game_id == self.game_id);
            if let Some(fact) = entry.and_then(|entry| Fact::parse(&entry.json)) {
                record.apply(&fact);
            }
        }
        Ok(record)
    }
}
