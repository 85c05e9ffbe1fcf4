//! Where in each board's journal the tournament began.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::games::{BoardNumber, JournalId, StoredEvent};

/// The `seq` of the first event that the tournament had from each journal of each board.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "Stored", into = "Stored")]
pub struct FirstEvents(BTreeMap<BoardNumber, BTreeMap<JournalId, i64>>);

/// The keys are `BOARD/JOURNAL`.
type Stored = BTreeMap<String, i64>;

impl FirstEvents {
    /// Whether the event is the first of a journal that has taken the place of another of its board's.
    pub fn shows_new_card(&self, event: &StoredEvent) -> bool {
        self.0.get(&event.game.board).is_some_and(|journals| {
            !journals.contains_key(&event.id.journal)
                && !event.is_hubs()
                && journals.keys().any(|it| !it.is_hubs())
        })
    }

    /// Returns whether the event is older than its journal's first, and so than the tournament.
    pub fn note(&mut self, event: &StoredEvent) -> bool {
        let (journals, id) = (self.0.entry(event.game.board).or_default(), &event.id);
        let first = journals.get(&id.journal).copied();
        if first.is_none() {
            journals.insert(id.journal.clone(), id.seq);
        }
        first.is_some_and(|first| id.seq < first)
    }
}

impl From<Stored> for FirstEvents {
    fn from(stored: Stored) -> Self {
        let mut boards = BTreeMap::<_, BTreeMap<_, _>>::new();
        for (key, seq) in stored {
            if let Some((board, journal)) = key.split_once('/')
                && let Ok(board) = board.parse()
            {
                boards.entry(board).or_default().insert(journal.into(), seq);
            }
        }
        Self(boards)
    }
}

impl From<FirstEvents> for Stored {
    fn from(first: FirstEvents) -> Self {
        let keyed = first.0.into_iter().flat_map(|(board, journals)| {
            (journals.into_iter()).map(move |(journal, seq)| (format!("{board}/{journal}"), seq))
        });
        keyed.collect()
    }
}

#[test]
fn they_are_stored_under_the_board_and_the_journal() {
    let stored = serde_json::json!({"1/9d1c": 41, "1/hub7": 1, "12/9d1c": 3});
    let first: FirstEvents = serde_json::from_value(stored.clone()).unwrap();
    assert_eq!(first.0[&BoardNumber::MIN].len(), 2);
    assert_eq!(serde_json::json!(first), stored);
}
