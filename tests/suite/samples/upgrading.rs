//! Release 0.1.0's journals have no index of games and no stored queue. They must show the same
//! before the upgrade that adds those, and after it.

use std::fs;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use super::opening::{assert_serves_all_that_it_did, said_of};
use super::shelf;
use crate::harness::hall::Hall;
use crate::harness::{Rig, boardwatch, copy, output_of};

fn sample(name: &str) -> PathBuf {
    shelf().join("0.1.0").join(name)
}

/// Each `.pgn` is what that release's `export` printed for the directory of its name, in UTC.
#[track_caller]
fn assert_exports_as_it_did(state: &Path, sample: &Path) {
    let mut export = boardwatch();
    export.env("TZ", "UTC0").args(["export", "--state-dir"]);
    let then = fs::read_to_string(sample.with_extension("pgn")).unwrap();
    assert_eq!(output_of(export.arg(state)), then);
}

#[test]
fn a_journal_that_is_not_upgraded_exports_the_same_pgn_and_is_left_untouched() {
    for sample in ["board", "hub", "hall/board", "hall/hub"].map(sample) {
        let state = TempDir::new().unwrap();
        copy(&sample, state.path());
        assert_exports_as_it_did(state.path(), &sample);
        let journal = |directory: &Path| fs::read(directory.join("journal.db")).unwrap();
        assert!(journal(state.path()) == journal(&sample));
        let log = fs::read(state.path().join("journal.db-wal"));
        assert_eq!(log.unwrap_or_default().len(), 0);
    }
}

#[test]
fn a_hub_shows_the_same_queue_and_games_at_the_upgrade_and_at_the_next_start() {
    let (hall, sample) = (Hall::of(2), sample("hall/hub"));
    copy(&sample, &hall.path("state"));
    for _ in 0..2 {
        let mut hub = hall.hub();
        assert_serves_all_that_it_did(&hub, &said_of(&sample));
        hub.stop();
    }
    assert_exports_as_it_did(&hall.path("state"), &sample);
}

#[test]
fn a_board_shows_the_same_queue_and_games_at_the_upgrade_and_at_the_next_start() {
    let (rig, sample) = (Rig::new(), sample("hall/board"));
    copy(&sample, &rig.path("state"));
    let after_nc3 = "rnbqkbnr/pppp1ppp/8/4p3/4P3/2N5/PPPP1PPP/R1BQKBNR";
    rig.table.set_up(&after_nc3.parse().unwrap());
    rig.table.start_clock();
    rig.table.press(boardwatch_core::chess::Side::White);
    for _ in 0..2 {
        let mut daemon = rig.start();
        assert_serves_all_that_it_did(&daemon, &said_of(&sample));
        daemon.stop();
    }
    assert_exports_as_it_did(&rig.path("state"), &sample);
}
