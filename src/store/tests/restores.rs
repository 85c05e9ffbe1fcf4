//! A board's files are put back to an earlier state.

use super::*;

const DATABASE: &[&str] = &["journal.db"];
const ALL: &[&str] = &["journal.db", "journal.mark", "journal.seal"];
/// An image of the card takes these back, and leaves the seal just as it was.
const IMAGE: &[&str] = &["journal.db", "journal.mark"];

fn copy(from: &TempDir, to: &TempDir, files: &[&str]) {
    for file in files {
        fs::copy(from.path().join(file), to.path().join(file)).unwrap();
    }
}

fn run(directory: &TempDir, moments: impl IntoIterator<Item = i64>) -> Vec<Arc<StoredEvent>> {
    let mut journal = open(directory);
    commit(&mut journal, moments);
    let all = shown(&journal);
    journal.close();
    all
}

/// A state directory with events 1 to 4, those events, and a backup from after the first two.
fn backed_up() -> (TempDir, Vec<Arc<StoredEvent>>, TempDir) {
    let (directory, backup) = (TempDir::new().unwrap(), TempDir::new().unwrap());
    run(&directory, [1, 2]);
    copy(&directory, &backup, ALL);
    let all = run(&directory, [3, 4]);
    (directory, all, backup)
}

fn held(events: &[Arc<StoredEvent>]) -> HeldEvents {
    let last = events.last().unwrap();
    HeldEvents {
        marks: [(last.id.journal.clone(), last.id.seq)].into(),
        digests: [(last.id.journal.clone(), last.digest())].into(),
    }
}

#[track_caller]
fn assert_begins_a_new_id(directory: &TempDir, origin: Origin, before: &[Arc<StoredEvent>]) {
    let mut journal = open(directory);
    assert_eq!(journal.origin(), origin);
    commit(&mut journal, 5..10);
    let all = shown(&journal);
    assert_eq!(field(&all, "seq"), [1, 2, 1, 2, 3, 4, 5]);
    assert_ne!(all[2].id.journal, before[0].id.journal);
    let lost = before.last().unwrap().cursor();
    assert_eq!(journal.history().offset_of(&lost).unwrap(), Offset::START);
    journal.close();
    assert_eq!(open(directory).origin(), Origin::Own);
}

#[test]
fn a_backup_that_is_copied_over_the_files_begins_a_new_journal_id() {
    for (files, origin) in [(DATABASE, Origin::RolledBack), (ALL, Origin::Copied)] {
        let (directory, before, backup) = backed_up();
        copy(&backup, &directory, files);
        assert_begins_a_new_id(&directory, origin, &before);
    }
}

#[test]
fn a_backup_that_is_run_where_it_lies_begins_a_new_journal_id() {
    let (_directory, before, backup) = backed_up();
    assert_begins_a_new_id(&backup, Origin::Copied, &before);
}

#[test]
fn a_lost_log_begins_a_new_journal_id() {
    let directory = TempDir::new().unwrap();
    run(&directory, [1, 2]);
    let mut journal = open(&directory);
    commit(&mut journal, [3, 4]);
    let before = shown(&journal);
    drop(journal);
    fs::remove_file(directory.path().join("journal.db-wal")).unwrap();
    assert_begins_a_new_id(&directory, Origin::RolledBack, &before);
}

#[test]
fn a_journal_that_is_whole_agrees_with_a_hub_that_has_any_part_of_it() {
    let (directory, before, _) = backed_up();
    let mut journal = open(&directory);
    commit(&mut journal, [5]);
    assert!(!journal.differs_from(&HeldEvents::default()).unwrap());
    for count in 1..=4 {
        assert!(!journal.differs_from(&held(&before[..count])).unwrap());
    }
}

#[test]
fn a_restored_image_differs_from_the_hub_however_far_it_has_run_and_then_branches() {
    for count in 0..5 {
        let (directory, before, backup) = backed_up();
        copy(&backup, &directory, IMAGE);
        let mut journal = open(&directory);
        assert_eq!(journal.origin(), Origin::Own);
        journal.open_trace(&game(), GameNumber(1), "open\n");
        commit(&mut journal, 10..10 + count);
        assert!(journal.differs_from(&held(&before)).unwrap(), "{count}");

        let (after, game_id) = (before[1].offset, game());
        let renamed = journal.branch(&RunStart { after, game_id }, &game());
        let new = &renamed.unwrap()[&game()].to_string();
        begin_with_an_alert(&mut journal, new);
        assert!(!journal.differs_from(&held(&before)).unwrap());
        let all = shown(&journal);
        assert_eq!((&all[..2], &all), (&before[..2], &on_disk(&directory)));
        for (event, seq) in all[2..].iter().zip(1..) {
            assert_eq!((&event.id.journal, event.id.seq), (&all[2].id.journal, seq));
            assert_eq!(event.game.game_id.as_str(), new);
        }
        assert_eq!(trace(&journal, new).unwrap(), "open\n");
        let (games, queue) = listed(&journal);
        assert_eq!(games, [new, "game"]);
        assert_eq!(queue, [format!("1/{new}/alerts/1")]);
    }
}
