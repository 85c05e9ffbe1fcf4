//! Crashes, cables, disks and readers: none may lose the game or blame a player.

use std::{fs, io};

use boardwatch::unstable::demo::Step::*;
use rustix::process::{Resource, Rlimit, getrlimit, prlimit};
use serde_json::{Value, json};
use shakmaty::Square::*;

use super::FIRST_MOVES;
use crate::harness::{Daemon, Rig, boardwatch, each, json_lines, output_of, violations};

fn assert_one_journal_with_no_gap(events: &[Value]) {
    for (event, seq) in events.iter().zip(1..) {
        assert_eq!(
            (&event["journal"], &event["seq"]),
            (&events[0]["journal"], &json!(seq))
        );
    }
    assert!(events.is_sorted_by_key(|event| event["ms"].as_i64()));
}

#[test]
fn kill_9_in_mid_game_loses_nothing_and_blames_nobody() {
    let rig = Rig::new();
    // Neither could be told afresh from the middle of a game.
    rig.table.turn_round();
    rig.table.move_clock();
    let mut daemon = rig.start();
    let mut feed = daemon.feed();
    rig.play(FIRST_MOVES);
    feed.until_move("e7e5");
    daemon.kill();
    let shown = feed.finish();
    assert!(rig.stored_events().starts_with(&shown));

    rig.play(&[Play(G1, F3)]);
    let daemon = rig.start();
    let mut feed = daemon.feed();
    rig.play(&[
        Wait(1_500),
        Play(B8, C6),
        Play(F1, B5),
        Hold(G8, 1_500),
        Play(A7, A6),
    ]);
    let alert = feed.until_alert("touch_move");
    rig.play(&[SetUp]);
    let game = feed.until(|event| event["type"] == "game");

    let moves = ["e2e4", "e7e5", "g1f3", "b8c6", "f1b5", "a7a6"];
    assert_eq!(
        (&game["moves"], &game["game_id"]),
        (&json!(moves), &shown[0]["game_id"])
    );
    assert_eq!(each(&feed.seen, "move", "uci"), moves);
    assert_eq!(violations(&feed.seen), ["touch_move"]);
    assert_eq!(alert["side"], "black");
    assert_one_journal_with_no_gap(&feed.seen);

    let trace = rig.path("game.jsonl");
    let game_id = game["game_id"].as_str().unwrap();
    fs::write(&trace, output_of(rig.command("trace").arg(game_id))).unwrap();
    let replayed = json_lines(&output_of(
        boardwatch().args(["replay", "--json"]).arg(&trace),
    ));
    for (kind, field) in [("game", "moves"), ("move", "ms"), ("alert", "text")] {
        assert_eq!(each(&replayed, kind, field), each(&feed.seen, kind, field));
    }
}

#[test]
fn a_pulled_cable_is_reported_and_the_game_is_picked_up() {
    let rig = Rig::new();
    let daemon = rig.start();
    let mut feed = daemon.feed();
    rig.play(FIRST_MOVES);
    feed.until_move("e7e5");
    rig.table.unplug();
    feed.until_alert("board_lost");
    rig.play(&[Play(G1, F3), Play(B8, C6)]);
    rig.table.replug().unwrap();
    rig.wait_until_seen_by(&daemon);
    rig.play(&[Wait(1_500), Play(F1, B5)]);
    feed.until_move("f1b5");
    rig.play(&[SetUp]);
    let game = feed.until(|event| event["type"] == "game");

    assert_eq!(
        game["moves"],
        json!(["e2e4", "e7e5", "g1f3", "b8c6", "f1b5"])
    );
    assert_eq!(violations(&feed.seen), [""; 0]);
    assert_one_journal_with_no_gap(&feed.seen);
}

#[test]
fn a_disk_that_takes_no_writes_is_reported_and_caught_up_afterwards() {
    let rig = Rig::new();
    let daemon = rig.start();
    let mut feed = daemon.feed();
    let usual = getrlimit(Resource::Fsize);
    let limit_files = |current| {
        prlimit(
            Some(daemon.pid()),
            Resource::Fsize,
            Rlimit { current, ..usual },
        )
    };
    limit_files(Some(0)).unwrap();
    rig.play(FIRST_MOVES);
    let alert = feed.until_alert("record_at_risk");
    assert_eq!(feed.until_move("e7e5")["stored"], false);

    limit_files(usual.current).unwrap();
    let update = feed.until(|event| event["type"] == "alert_update");
    assert_eq!(
        (&update["id"], &update["status"]),
        (&alert["id"], &json!("resolved"))
    );
    assert_eq!(update.get("stored"), None);
    assert_eq!(rig.stored_events(), feed.seen);
}

#[test]
fn a_damaged_journal_is_set_aside_and_the_td_is_told() {
    let rig = Rig::new();
    let rubbish = "no database ".repeat(1000);
    fs::create_dir(rig.path("state")).unwrap();
    fs::write(rig.path("state/journal.db"), &rubbish).unwrap();
    let daemon = rig.start();
    let alert = daemon.feed().until_alert("record_at_risk");
    assert!(alert["text"].as_str().unwrap().contains("damaged-1.db"));
    assert_eq!(
        fs::read_to_string(rig.path("state/damaged-1.db")).unwrap(),
        rubbish
    );
    assert_eq!(rig.stored_events(), [alert]);
}

#[test]
fn readers_that_never_read_and_a_closed_terminal_hold_nothing_up() {
    let rig = Rig::new();
    let (_, closed_pipe) = io::pipe().unwrap();
    let mut daemon = Daemon::spawn_printing_to(closed_pipe, &mut rig.run());
    rig.wait_until_seen_by(&daemon);
    let _idle: Vec<_> = (0..100).map(|_| daemon.feed()).collect();
    rig.play(FIRST_MOVES);
    daemon.feed().until_move("e7e5");
    daemon.wait_for_log("the terminal shows no more events");
    daemon.stop();

    let (_, closed_pipe) = io::pipe().unwrap();
    let mut events = Daemon::spawn_printing_to(closed_pipe, &mut rig.command("events"));
    assert!(events.wait().success());
    assert_eq!(events.log(), "");
}
