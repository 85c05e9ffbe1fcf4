//! What is played at a DGT board on its own port while nobody is watching is read from its log.

use std::fs;

use boardwatch::unstable::demo::DemoStep::*;
use serde_json::Value;
use shakmaty::Square::*;

use crate::daemon::FIRST_MOVES;
use crate::daemon::watching::{as_decided, replay};
use crate::harness::{Daemon, Rig, each, output_of};

const MOVES: [&str; 8] = ["e4", "e5", "Bc4", "Nc6", "Bb5", "a6", "Ba4", "Nf6"];

/// No search from the position could tell that the bishop went by c4 and b5.
fn play_unseen(rig: &Rig) {
    for (from, to) in [(F1, C4), (B8, C6), (C4, B5), (A7, A6), (B5, A4)] {
        let piece = rig.table.lift(from).unwrap();
        rig.table.place(to, piece);
        rig.table.press(piece.color.into());
    }
}

/// Plays on, and gives every event once the game is over and the daemon has stopped.
fn finish(rig: &Rig, mut daemon: Daemon) -> Vec<Value> {
    let mut feed = daemon.feed();
    daemon.until_live(1, |live| live["view"]["ply"] == 7);
    rig.play(&[Wait(1_500), Play(G8, F6)]);
    feed.until_move("g8f6");
    rig.play(&[SetUp]);
    feed.until(|event| event["type"] == "game");
    daemon.stop();
    let events = rig.stored_events();
    assert_eq!(each(&events, "move", "san"), MOVES);
    assert_eq!(each(&events, "move", "recovered"), [false; 8]);
    assert_eq!(rig.table.forbidden(), b"");
    let trace = rig.path("game.jsonl");
    let game = events[0]["game_id"].as_str().unwrap();
    fs::write(&trace, output_of(rig.command("trace").arg(game))).unwrap();
    assert_eq!(each(&replay(&trace), "move", "san"), MOVES);
    events
}

#[test]
fn moves_made_while_the_cable_was_out_are_known_and_a_recording_replays_the_same() {
    let rig = Rig::new();
    let recording = rig.path("recording.jsonl");
    let daemon = rig.start_with(rig.run().arg("--record").arg(&recording));
    let mut feed = daemon.feed();
    rig.play(FIRST_MOVES);
    feed.until_move("e7e5");
    rig.table.freeze(true);
    feed.until_alert("board_lost");
    play_unseen(&rig);
    rig.table.freeze(false);
    let events = finish(&rig, daemon);
    assert_eq!(each(&events, "alert", "kind"), ["board_lost", "clock_lost"]);
    assert_eq!(replay(&recording), as_decided(&events));
}

fn restart_with(rig: &Rig, more: &[&str]) {
    rig.table.turn_round();
    let mut daemon = rig.start_with(rig.run().args(more));
    rig.play(FIRST_MOVES);
    daemon.feed().until_move("e7e5");
    daemon.kill();
    daemon.wait();
    play_unseen(rig);
    let events = finish(rig, Daemon::spawn(rig.run().args(more)));
    assert_eq!(each(&events, "alert", "kind"), [""; 0]);
}

#[test]
fn moves_made_while_the_daemon_was_dead_are_known_and_raise_no_alert() {
    restart_with(&Rig::new(), &[]);
}

#[test]
fn one_board_of_many_has_its_log_read_and_its_trace_is_found_from_the_daemons_directory() {
    let rig = Rig::new();
    let missing = format!("dgt:{}", rig.path("missing").display());
    restart_with(&rig, &["--board", &missing]);
    let events = rig.stored_events();
    let game = events[0]["game_id"].as_str().unwrap();
    assert!(output_of(rig.command("bundle").arg(game)).contains(r#""type":"log""#));
}

#[test]
fn a_flag_that_fell_in_the_gap_is_of_the_side_that_the_log_leaves_to_move() {
    let rig = Rig::new();
    let daemon = rig.start();
    let mut feed = daemon.feed();
    rig.play(FIRST_MOVES);
    feed.until_move("e7e5");
    rig.table.drop_link();
    feed.until_alert("board_lost");
    play_unseen(&rig);
    rig.table.flag(boardwatch_core::chess::Side::Black);
    rig.table.restore_link().unwrap();
    assert_eq!(feed.until_alert("flag_fall")["side"], "black");
    daemon.until_live(1, |live| live["view"]["ply"] == 7);
}
