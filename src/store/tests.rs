use std::os::unix::fs::FileExt;

use boardwatch_core::EventKind;
use boardwatch_core::time::Moment;
use serde_json::Value;
use tempfile::TempDir;

use super::*;

const GAME: &str = "game";

fn open_as(directory: &Path, board: u16, cap: i64) -> (Journal, Option<String>) {
    let directory = StateDir::claim(directory).unwrap();
    let opened = Journal::open(directory, board.try_into().unwrap(), cap).unwrap();
    opened.0.check();
    opened
}

fn open(directory: &TempDir) -> Journal {
    open_as(directory.path(), 1, 1 << 20).0
}

/// Commits events that can be told apart by their `ms`.
fn commit(journal: &mut Journal, moments: impl IntoIterator<Item = i64>) {
    let event = |ms| Event {
        kind: EventKind::GameStart {
            book: "fide".into(),
            time_control: None,
            fen: "x".repeat(200),
        },
        ms: Moment(ms),
        game_number: GameNumber(1),
        undoable: None,
    };
    let events: Vec<_> = moments
        .into_iter()
        .map(|ms| (GAME.to_owned(), event(ms)))
        .collect();
    journal.commit(&events, "checkpoint");
}

fn shown(journal: &Journal) -> Vec<StoredEvent> {
    let mut all: Vec<StoredEvent> = Vec::new();
    loop {
        let after = all.last().map_or(0, |entry| entry.position);
        let page = journal.history.events_after(after).unwrap();
        if page.is_empty() {
            return all;
        }
        all.extend(page.iter().map(|entry| StoredEvent::clone(entry)));
    }
}

fn on_disk(directory: &TempDir) -> Vec<StoredEvent> {
    let reader = JournalReader::open(directory.path()).unwrap().unwrap();
    reader.events_after(0, u32::MAX).unwrap()
}

fn field(entries: &[StoredEvent], name: &str) -> Vec<Value> {
    let of = |entry: &StoredEvent| serde_json::from_str::<Value>(&entry.json).unwrap()[name].take();
    entries.iter().map(of).collect()
}

/// Makes every write fail until it is dropped, and leaves reading as it was.
fn block_writes(directory: &TempDir) -> rusqlite::Connection {
    let other = rusqlite::Connection::open(database_in(directory.path())).unwrap();
    other.execute_batch("BEGIN IMMEDIATE").unwrap();
    other
}

fn trace(journal: &Journal, game_id: &str) -> Option<String> {
    let trace = journal.history.trace(game_id).unwrap();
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
    assert_eq!(all[0].journal, all[2].journal);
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
            journal.history.position_of(&entry.cursor()).unwrap(),
            entry.position
        );
    }
    for unknown in [
        "5.0123456789abcdef",
        "5000.x",
        "-9223372036854775808.x",
        "5",
        "",
    ] {
        assert_eq!(journal.history.position_of(unknown).unwrap(), 0);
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
    assert_ne!(all[0].journal, all[1].journal);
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
    assert_ne!(shown(&journal)[1].journal, lost.journal);
    assert_eq!(journal.history.position_of(&lost.cursor()).unwrap(), 0);
}

#[test]
fn a_long_failure_keeps_only_the_latest_in_memory() {
    let directory = TempDir::new().unwrap();
    let mut journal = open(&directory);
    commit(&mut journal, [0]);
    let blocked = block_writes(&directory);
    journal.open_trace(
        GAME,
        GameNumber(1),
        &"x".repeat(UNSTORED_EVIDENCE_BYTES + 1),
    );
    commit(&mut journal, 1..10_000);
    assert!(journal.lacks_opening() && journal.evidence.bytes() == 0);

    drop(blocked);
    commit(&mut journal, []);
    let all = shown(&journal);
    assert!((1000..9000).contains(&all.len()));
    assert_eq!(all.last().unwrap().seq, 9999);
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
        assert_eq!((all.len(), all[0].seq), (1, 1), "at {offset}");
        assert_ne!(all[0].journal, before.journal);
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
fn another_board_number_or_a_copy_gets_a_journal_id_of_its_own() {
    let (directory, copy) = (TempDir::new().unwrap(), TempDir::new().unwrap());
    commit(&mut open(&directory), [1]);
    let (mut journal, _) = open_as(directory.path(), 2, 1 << 20);
    commit(&mut journal, [2]);
    journal.close();
    assert_eq!(field(&on_disk(&directory), "seq"), [1, 1]);

    let [original, copied] = [&directory, &copy].map(|it| database_in(it.path()));
    let born = |path| FileId::of(path).unwrap().born;
    // Birth times are coarse, and some file systems have none to tell a copy by.
    while !copied.exists() || born(&copied).is_some() && born(&copied) == born(&original) {
        fs::remove_file(&copied).ok();
        fs::copy(&original, &copied).unwrap();
    }
    commit(&mut open_as(copy.path(), 2, 1 << 20).0, [3]);
    let seq = if born(&copied).is_some() { 1 } else { 2 };
    assert_eq!(field(&on_disk(&copy), "seq"), [1, 1, seq]);
}

#[test]
fn a_newer_database_is_refused_untouched() {
    let directory = TempDir::new().unwrap();
    let path = database_in(directory.path());
    commit(&mut open(&directory), [1]);
    let other = rusqlite::Connection::open(&path).unwrap();
    other.execute_batch("PRAGMA user_version = 999").unwrap();
    drop(other);
    let before = fs::read(&path).unwrap();

    let claimed = StateDir::claim(directory.path()).unwrap();
    assert!(matches!(
        Journal::open(claimed, BoardNumber::MIN, 1),
        Err(Error::Newer)
    ));
    assert_eq!(fs::read(&path).unwrap(), before);
    assert_eq!(fs::read_dir(directory.path()).unwrap().count(), 1);
}

#[test]
fn old_evidence_makes_way_for_new_but_events_stay() {
    let directory = TempDir::new().unwrap();
    let (mut journal, _) = open_as(directory.path(), 1, 25);
    for (number, game) in (1..).zip(["a", "b", "c"]) {
        journal.open_trace(game, GameNumber(number), "open\n");
        commit(&mut journal, []);
        journal.note(game, &format!("{game} on\n"));
        commit(&mut journal, [number.into()]);
    }
    assert_eq!(trace(&journal, "a"), None);
    assert_eq!(journal.history.game_id(GameNumber(1)).unwrap(), "a");
    assert_eq!(trace(&journal, "b").unwrap(), "open\nb on\n");
    assert_eq!(trace(&journal, "c").unwrap(), "open\nc on\n");
    assert_eq!(on_disk(&directory).len(), 3);
}
