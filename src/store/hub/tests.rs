use std::path::Path;

use serde_json::{Value, json};
use tempfile::TempDir;

use super::*;
use crate::games::GameSummary;
use crate::store::database::Schema;
use crate::store::schema::JOURNAL;
use crate::store::{GameFilter, JournalReader};

fn open(directory: &Path) -> HubJournal {
    let mut hub = HubJournal::open(StateDir::claim(directory).unwrap()).unwrap();
    hub.0.commit();
    hub.0
}

/// Adds a board's next event. `minute` gives its time of day.
fn add(hub: &mut HubJournal, board: u16, game_id: &str, minute: Option<u16>, kind: &str) {
    let last = hub
        .held(board.try_into().unwrap())
        .marks
        .values()
        .sum::<i64>();
    let at = minute.map(|it| format!("2026-03-01T{:02}:{:02}:00.250Z", it / 60, it % 60));
    let event: Value = json!({"type": kind, "fen": "", "book": "fide", "ms": 0, "game_number": 1,
        "board": board, "journal": "j", "seq": last + 1, "game_id": game_id, "at": at});
    hub.add(StoredEvent::parse(Offset::START, event.to_string()).unwrap());
}

/// Every page of the list, joined.
fn listed(hub: &HubJournal, board: Option<u16>) -> Vec<String> {
    let mut all = Vec::<String>::new();
    loop {
        let filter = GameFilter {
            board: board.and_then(BoardNumber::new),
            before: all.last().map(|it| it.as_str().into()),
            ..GameFilter::default()
        };
        let page = hub.history().games(&filter).unwrap();
        if page.is_empty() {
            return all;
        }
        all.extend(page.iter().map(|it| it.game.game_id.to_string()));
    }
}

/// Three boards took turns to begin games 0 to 119, and send them one board after another.
fn refill(hub: &mut HubJournal) {
    for board in [2, 3, 1] {
        for game in (board - 1..120).step_by(3) {
            // Each game is first heard of as the one before it ends, or on another day.
            add(hub, board, &game.to_string(), Some(0), "notice");
            hub.commit();
            add(hub, board, &game.to_string(), Some(game), "game_start");
        }
        hub.commit();
    }
}

fn names(games: impl Iterator<Item = u16>) -> Vec<String> {
    games.map(|it| it.to_string()).collect()
}

#[test]
fn a_refilled_hub_lists_and_exports_games_in_the_order_that_they_began() {
    let directory = TempDir::new().unwrap();
    let mut hub = open(directory.path());
    refill(&mut hub);
    assert_eq!(listed(&hub, None), names((0..120).rev()));
    assert_eq!(listed(&hub, Some(3)), names((0..120).rev().step_by(3)));
    let reader = JournalReader::open(directory.path()).unwrap().unwrap();
    let exported = reader.games().unwrap().into_iter();
    let exported = exported.map(|it| it.game.game_id.to_string());
    assert_eq!(Vec::from_iter(exported), names(0..120));
}

#[test]
fn a_game_with_no_date_is_listed_as_it_arrived() {
    let directory = TempDir::new().unwrap();
    let mut hub = open(directory.path());
    for (board, minute) in (1..).zip([None, Some(10), None, Some(20), None]) {
        add(&mut hub, board, &board.to_string(), minute, "game_start");
        hub.commit();
    }
    assert_eq!(listed(&hub, None), names((1..=5).rev()));
}

#[test]
fn a_hub_that_was_refilled_before_an_upgrade_is_put_in_order() {
    let directory = TempDir::new().unwrap();
    let old = Schema {
        migrations: &JOURNAL.migrations[..2],
        ..JOURNAL
    };
    let database = old.open(&database_in(directory.path())).unwrap();
    let minutes = [("0", None), ("2", Some(20)), ("1", Some(10)), ("3", None)];
    for (first, (game_id, minute)) in (FIRST_OFFSET.0..).zip(minutes) {
        let summary = GameSummary {
            begun: true,
            started_at: minute.map(|it| format!("2026-03-01T20:{it}:00.250Z").parse().unwrap()),
            ..GameSummary::default()
        };
        let row = (first, game_id, json!(summary).to_string());
        (database.execute("INSERT INTO summaries VALUES (?, 1, ?, ?)", row)).unwrap();
    }
    drop(database);
    assert_eq!(listed(&open(directory.path()), None), names((0..4).rev()));
}
