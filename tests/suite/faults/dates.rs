//! The time of day jumps, as when a Pi first hears from a time server.

use std::fs;
use std::process::Command;

use boardwatch::unstable::demo::DemoStep::*;
use serde_json::json;
use shakmaty::Square::*;

use super::{FIRST_MOVES, assert_one_journal_with_no_gap};
use crate::harness::{Rig, each, output_of};

#[test]
fn a_jump_either_way_changes_the_labels_and_nothing_else() {
    let rig = Rig::new();
    let date = rig.path("date");
    let jump_to = |year: &str| {
        fs::write(rig.path("next"), format!("{year}-06-01 12:00:00")).unwrap();
        fs::rename(rig.path("next"), &date).unwrap();
    };
    jump_to("2030");
    // The faketime command would stand between us and the daemon, which must be our own child.
    let library = output_of(Command::new("faketime").args(["-m", "now", "printenv", "LD_PRELOAD"]));
    let mut run = rig.run();
    run.env("LD_PRELOAD", library.trim())
        .env("FAKETIME_TIMESTAMP_FILE", &date)
        .env("FAKETIME_NO_CACHE", "1")
        .env("FAKETIME_DONT_FAKE_MONOTONIC", "1");
    let daemon = rig.start_with(&mut run);
    let mut feed = daemon.feed();
    rig.play(FIRST_MOVES);
    feed.until_move("e7e5");
    for (year, from, to) in [("2090", G1, F3), ("2026", B8, C6), ("1971", F1, B5)] {
        // With a piece in the air, where a leap could pass for a long hold.
        let piece = rig.table.lift(from).unwrap();
        jump_to(year);
        rig.table.place(from, piece);
        rig.play(&[Play(from, to)]);
        feed.until_move(&format!("{from}{to}"));
    }
    rig.play(&[Hold(G8, 1_500), Play(A7, A6)]);
    feed.until_alert("touch_move");

    let times = each(&feed.seen, "move", "at");
    let years: Vec<_> = times
        .iter()
        .map(|at| at.as_str().map(|at| &at[..4]))
        .collect();
    assert_eq!(
        json!(years[..5]),
        json!(["2030", "2030", "2090", "2026", null])
    );
    assert_eq!(each(&feed.seen, "alert", "kind"), ["touch_move"]);
    assert!(
        feed.seen
            .iter()
            .all(|it| it["ms"].as_i64() < Some(3_600_000))
    );
    assert_one_journal_with_no_gap(&feed.seen);
    assert!(rig.stored_events().starts_with(&feed.seen));
}
