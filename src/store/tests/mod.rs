mod restores;

use std::fs;
use std::os::unix::fs::FileExt;
use std::path::Path;
use std::sync::Arc;

use boardwatch_core::time::Moment;
use boardwatch_core::{Event, EventKind, GameNumber};
use serde_json::{Value, json};
use tempfile::TempDir;

use super::board::UNSTORED_EVIDENCE_BYTES;
use super::*;
use crate::games::{BoardNumber, GameId, Offset, StoredEvent};

fn game() -> GameId {
    "game".into()
}

fn open_as(directory: &Path, board: u16, cap: i64) -> (BoardJournal, Option<String>) {
    let directory = StateDir::claim(directory).unwrap();
    let opened = BoardJournal::open(directory, board.try_into().unwrap(), cap).unwrap();
    opened.0.check();
    opened
}

fn open(directory: &TempDir) -> BoardJournal {
    open_as(directory.path(), 1, 1 << 20).0
}

/// Commits events that can be told apart by their `ms`.
fn commit(journal: &mut BoardJournal, moments: impl IntoIterator<Item = i64>) {
    let event = |ms| Event {
        kind: EventKind::GameStart {
            terms: Default::default(),
            book: "fide".into(),
            time_control: None,
            fen: "x".repeat(200),
        },
        ms: Moment(ms),
        game_number: GameNumber(1),
        undoable: None,
    };
    let events: Vec<_> = moments.into_iter().map(|ms| (game(), event(ms))).collect();
    journal.commit(&events, "checkpoint");
}

fn shown(journal: &BoardJournal) -> Vec<Arc<StoredEvent>> {
    let mut all: Vec<Arc<StoredEvent>> = Vec::new();
    loop {
        let after = all.last().map_or(Offset::START, |entry| entry.offset);
        let page = journal.history().events_after(after).unwrap();
        if page.is_empty() {
            return all;
        }
        all.extend(page);
    }
}

fn on_disk(directory: &TempDir) -> Vec<Arc<StoredEvent>> {
    let reader = JournalReader::open(directory.path()).unwrap().unwrap();
    reader.events_after(Offset::START, u32::MAX).unwrap()
}

fn field(entries: &[Arc<StoredEvent>], name: &str) -> Vec<Value> {
    let of = |entry: &Arc<StoredEvent>| {
        serde_json::from_str::<Value>(entry.json()).unwrap()[name].take()
    };
    entries.iter().map(of).collect()
}

/// Makes every write fail until it is dropped, and leaves reading as it was.
fn block_writes(directory: &TempDir) -> rusqlite::Connection {
    let other = rusqlite::Connection::open(database_in(directory.path())).unwrap();
    other.execute_batch("BEGIN IMMEDIATE").unwrap();
    other
}

fn trace(journal: &BoardJournal, game_id: &str) -> Option<String> {
    let trace = journal.history().trace(&game_id.into()).unwrap();
    trace.map(|pieces| pieces.map(Result::unwrap).collect())
}

#[test]
fn a_restart_carries_on_the_numbering_and_gives_back_the_checkpoint() {
    let directory = TempDir::new().unwrap();
    commit(&mut open(&directory), [1, 2]);
    let (mut journal, checkpoint) = open_as(directory.path(), 1, 1 << 20);
    commit(&mut journal, [3]);
    let all = shown(&journal);
    assert_eq!(checkpoint.as_deref(), Some("checkpoint"));
    assert_eq!(field(&all, "seq"), [1, 2, 3]);
    assert_eq!(all[0].id.journal, all[2].id.journal);
    assert_eq!(all, on_disk(&directory));
    assert_eq!(journal.take_reports(), []);
}

#[test]
fn a_reader_far_behind_gets_every_event_once() {
    let directory = TempDir::new().unwrap();
    let mut journal = open(&directory);
    commit(&mut journal, 0..1000);
    let all = shown(&journal);
    assert_eq!(field(&all, "ms"), (0..1000).collect::<Vec<_>>());
    for entry in [&all[0], &all[999]] {
        assert_eq!(
            journal.history().offset_of(&entry.cursor()).unwrap(),
            entry.offset
        );
    }
    for unknown in [
        "5.0123456789abcdef",
        "5000.x",
        "-9223372036854775808.x",
        "5",
        "",
    ] {
        assert_eq!(journal.history().offset_of(unknown).unwrap(), Offset::START);
    }
}

#[test]
fn events_are_shown_while_the_disk_fails_and_stored_when_it_is_back() {
    let directory = TempDir::new().unwrap();
    let mut journal = open(&directory);
    commit(&mut journal, [1]);
    let blocked = block_writes(&directory);
    commit(&mut journal, [2]);
    commit(&mut journal, [3]);
    assert!(matches!(
        journal.take_reports()[..],
        [StoreReport::AtRisk(_)]
    ));
    assert_eq!((shown(&journal).len(), on_disk(&directory).len()), (3, 1));

    drop(blocked);
    commit(&mut journal, [4]);
    let all = shown(&journal);
    assert_eq!(journal.take_reports(), [StoreReport::Restored]);
    assert_eq!(all, on_disk(&directory));
    assert_eq!(
        field(&all, "stored"),
        [Value::Null, false.into(), false.into(), Value::Null]
    );
    assert_eq!(field(&all, "seq"), [1, 1, 2, 3]);
    assert_ne!(all[0].id.journal, all[1].id.journal);
}

#[test]
fn an_event_that_died_unstored_never_shares_its_name_or_cursor() {
    let directory = TempDir::new().unwrap();
    let mut journal = open(&directory);
    commit(&mut journal, [1]);
    let blocked = block_writes(&directory);
    commit(&mut journal, [2]);
    let lost = shown(&journal).remove(1);
    drop((journal, blocked));

    let mut journal = open(&directory);
    commit(&mut journal, [3]);
    assert_ne!(shown(&journal)[1].id.journal, lost.id.journal);
    assert_eq!(
        journal.history().offset_of(&lost.cursor()).unwrap(),
        Offset::START
    );
}

#[test]
fn a_long_failure_keeps_only_the_latest_in_memory() {
    let directory = TempDir::new().unwrap();
    let mut journal = open(&directory);
    commit(&mut journal, [0]);
    let blocked = block_writes(&directory);
    journal.open_trace(
        &game(),
        GameNumber(1),
        &"x".repeat(UNSTORED_EVIDENCE_BYTES + 1),
    );
    commit(&mut journal, 1..10_000);
    assert!(journal.lacks_opening());

    drop(blocked);
    commit(&mut journal, []);
    let all = shown(&journal);
    assert!((1000..9000).contains(&all.len()));
    assert_eq!(all.last().unwrap().id.seq, 9999);
    assert_eq!(all, on_disk(&directory));
}

#[test]
fn a_damaged_database_is_set_aside_wherever_the_damage_is() {
    for offset in [0, 4096, 20 * 4096] {
        let directory = TempDir::new().unwrap();
        let path = database_in(directory.path());
        let mut journal = open(&directory);
        commit(&mut journal, 0..500);
        let before = shown(&journal).remove(0);
        journal.close();
        let file = fs::File::options().write(true).open(&path).unwrap();
        file.write_all_at(&[0xa5; 4096], offset).unwrap();
        let damaged = fs::read(&path).unwrap();

        let mut journal = open(&directory);
        commit(&mut journal, [7]);
        let all = shown(&journal);
        assert_eq!(
            fs::read(directory.path().join("damaged-1.db")).unwrap(),
            damaged
        );
        assert_eq!((all.len(), all[0].id.seq), (1, 1), "at {offset}");
        assert_ne!(all[0].id.journal, before.id.journal);
        assert_eq!(all, on_disk(&directory));
        let reports = journal.take_reports();
        assert!(
            matches!(&reports[..], [StoreReport::AtRisk(text)] if text.contains("damaged-1.db"))
        );
    }
}

#[test]
fn a_garbled_event_is_never_shown_and_does_not_hide_later_ones() {
    let directory = TempDir::new().unwrap();
    commit(&mut open(&directory), [1]);
    let other = rusqlite::Connection::open(database_in(directory.path())).unwrap();
    other
        .execute_batch("UPDATE events SET json = '{\"ty'")
        .unwrap();
    drop(other);

    let mut journal = open(&directory);
    commit(&mut journal, [2]);
    assert_eq!(field(&shown(&journal), "ms"), [2]);
    assert!(journal.is_due());
    commit(&mut journal, []);
    assert!(directory.path().join("damaged-1.db").exists());
    assert_eq!(field(&on_disk(&directory), "ms"), [2]);
}

#[test]
fn a_database_that_is_deleted_while_in_use_is_made_again() {
    let directory = TempDir::new().unwrap();
    let mut journal = open(&directory);
    commit(&mut journal, [1]);
    fs::remove_dir_all(directory.path()).unwrap();
    commit(&mut journal, [2]);
    assert_eq!(field(&on_disk(&directory), "ms"), [1, 2]);
    assert!(matches!(
        journal.take_reports()[..],
        [StoreReport::AtRisk(_)]
    ));
    assert!(journal.lacks_opening());
}

#[test]
fn another_board_number_gets_a_journal_id_of_its_own() {
    let directory = TempDir::new().unwrap();
    commit(&mut open(&directory), [1]);
    let (mut journal, _) = open_as(directory.path(), 2, 1 << 20);
    commit(&mut journal, [2]);
    assert_eq!(journal.origin(), Origin::Copied);
    assert_eq!(field(&on_disk(&directory), "seq"), [1, 1]);
}

#[test]
fn a_newer_database_is_refused_untouched() {
    let directory = TempDir::new().unwrap();
    let path = database_in(directory.path());
    commit(&mut open(&directory), [1]);
    let other = rusqlite::Connection::open(&path).unwrap();
    other.execute_batch("PRAGMA user_version = 999").unwrap();
    drop(other);
    let count_files = || fs::read_dir(directory.path()).unwrap().count();
    let before = (fs::read(&path).unwrap(), count_files());

    let claimed = StateDir::claim(directory.path()).unwrap();
    let refusal = BoardJournal::open(claimed, BoardNumber::MIN, 1)
        .err()
        .unwrap();
    assert!(matches!(refusal.downcast_ref(), Some(Error::Newer)));
    assert_eq!((fs::read(&path).unwrap(), count_files()), before);
}

#[test]
fn old_evidence_makes_way_for_new_but_events_stay() {
    let directory = TempDir::new().unwrap();
    let (mut journal, _) = open_as(directory.path(), 1, 25);
    for (number, game) in (1..).zip(["a", "b", "c"]) {
        journal.open_trace(&game.into(), GameNumber(number), "open\n");
        commit(&mut journal, []);
        journal.add_evidence(&game.into(), &format!("{game} on\n"));
        commit(&mut journal, [number.into()]);
    }
    assert_eq!(trace(&journal, "a"), None);
    assert_eq!(
        journal.history().game_id(GameNumber(1)).unwrap(),
        Some("a".into())
    );
    assert_eq!(trace(&journal, "b").unwrap(), "open\nb on\n");
    assert_eq!(trace(&journal, "c").unwrap(), "open\nc on\n");
    assert_eq!(on_disk(&directory).len(), 3);
}

fn entered(journal: &mut BoardJournal, game_id: &str, event: Value) {
    let mut event = event;
    (event["ms"], event["game_number"]) = (0.into(), 1.into());
    journal.commit(
        &[(game_id.into(), serde_json::from_value(event).unwrap())],
        "checkpoint",
    );
}

fn begin_with_an_alert(journal: &mut BoardJournal, game_id: &str) {
    entered(
        journal,
        game_id,
        json!({"type": "game_start", "fen": "", "book": "fide"}),
    );
    let alert = json!({"type": "alert", "id": 1, "kind": "touch_move", "level": "violation", "ply": 1,
        "action": "intervene", "text": "Touched."});
    entered(journal, game_id, alert);
}

/// The ids of the listed games, and the keys of the queue.
fn listed(journal: &BoardJournal) -> (Vec<String>, Vec<String>) {
    let games = journal.history().games(&GameFilter::default()).unwrap();
    let open = journal.history().open_games().borrow().clone();
    let items = open.queues().flat_map(|(_, items)| items);
    (
        games.iter().map(|it| it.game.game_id.to_string()).collect(),
        items.map(|it| it.key.clone()).collect(),
    )
}

#[test]
fn the_games_and_the_queue_are_there_at_a_start_without_reading_an_event() {
    let directory = TempDir::new().unwrap();
    let mut journal = open(&directory);
    begin_with_an_alert(&mut journal, "a");
    entered(
        &mut journal,
        "a",
        json!({"type": "alert_update", "id": 1, "status": "lapsed"}),
    );
    begin_with_an_alert(&mut journal, "b");
    journal.close();
    let other = rusqlite::Connection::open(database_in(directory.path())).unwrap();
    other.execute_batch("UPDATE events SET json = ''").unwrap();
    drop(other);
    let (games, queue) = listed(&open(&directory));
    assert_eq!(games, ["b", "a"]);
    assert_eq!(queue, ["1/b/alerts/1"]);
}

#[test]
fn games_are_listed_and_queued_while_the_disk_fails_and_indexed_when_it_is_back() {
    let directory = TempDir::new().unwrap();
    let mut journal = open(&directory);
    begin_with_an_alert(&mut journal, "a");
    let blocked = block_writes(&directory);
    entered(
        &mut journal,
        "a",
        json!({"type": "alert_update", "id": 1, "status": "lapsed"}),
    );
    begin_with_an_alert(&mut journal, "b");
    let while_failing = listed(&journal);
    assert_eq!(while_failing.0, ["b", "a"]);
    assert_eq!(while_failing.1, ["1/b/alerts/1"]);
    drop(blocked);
    commit(&mut journal, []);
    journal.close();
    assert_eq!(listed(&open(&directory)), while_failing);
}

#[test]
fn games_come_fifty_to_a_page() {
    let directory = TempDir::new().unwrap();
    let mut journal = open(&directory);
    for number in 0..60 {
        entered(
            &mut journal,
            &number.to_string(),
            json!({"type": "game_start", "fen": "", "book": "fide"}),
        );
    }
    let page = |before: Option<&str>| {
        let filter = GameFilter {
            before: before.map(GameId::from),
            ..GameFilter::default()
        };
        let games = journal.history().games(&filter).unwrap();
        (
            games.len(),
            games.first().map(|it| it.game.game_id.to_string()),
        )
    };
    assert_eq!(page(None), (50, Some("59".into())));
    assert_eq!(page(Some("10")), (10, Some("9".into())));
    assert_eq!(page(Some("unknown")), (0, None));
}

#[test]
fn the_pages_give_each_game_once_while_some_are_not_stored() {
    // The first page ends among the stored games, at the last unstored one, and among the unstored.
    for unstored in [3, 49, 70] {
        let directory = TempDir::new().unwrap();
        let mut journal = open(&directory);
        let start =
            json!({"type": "game_start", "fen": "", "book": "fide", "ms": 0, "game_number": 1});
        let mut begin = |games: std::ops::Range<u32>| {
            let start = || serde_json::from_value(start.clone()).unwrap();
            let events = games.map(|it| (it.to_string().as_str().into(), start()));
            journal.commit(&Vec::from_iter(events), "checkpoint");
        };
        begin(0..60);
        let _blocked = block_writes(&directory);
        // Game 59 has events of both kinds.
        begin(59..60 + unstored);
        let (mut filter, mut all) = (GameFilter::default(), Vec::new());
        while let page @ [.., last] = &journal.history().games(&filter).unwrap()[..] {
            assert!(page.len() <= 50 && all.len() < 200);
            all.extend(page.iter().map(|it| it.game.game_id.to_string()));
            filter.before = Some(last.game.game_id.clone());
        }
        let newest_first = (0..60 + unstored).rev().map(|it| it.to_string());
        assert_eq!(all, Vec::from_iter(newest_first));
        assert_eq!(on_disk(&directory).len(), 60);
    }
}

#[test]
fn a_checkpoint_comes_back_whole_as_it_grows_and_shrinks() {
    let directory = TempDir::new().unwrap();
    for length in [3_000, 3_001, 800, 0] {
        let text = "é♞".repeat(length) + "end";
        open(&directory).commit(&[], &text);
        assert_eq!(open_as(directory.path(), 1, 1 << 20).1, Some(text));
    }
}
