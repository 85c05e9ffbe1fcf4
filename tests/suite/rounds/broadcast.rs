//! The folder for the Lichess Broadcaster.

use std::fs;

use boardwatch::unstable::demo::DemoStep::*;
use serde_json::json;
use shakmaty::Square::*;

use super::*;
use crate::harness::read_pgn;

const FOLDER: &str = "state/broadcast/tournament-1/round-1";

/// Waits until the file has these words in it.
#[track_caller]
fn until_shown(rig: &Rig, words: &str) -> String {
    let read = || fs::read_to_string(rig.path(FOLDER).join("games.pgn")).ok();
    eventually(words, || read().filter(|text| text.contains(words)))
}

fn set_delay(daemon: &Daemon, delay_s: u32) {
    command(
        daemon,
        json!({"do": "set_broadcast", "on": true, "delay_s": delay_s}),
    );
}

/// The name goes out at once, so the file that has it is newer than all that came before.
fn shown_now(rig: &Rig, daemon: &Daemon, name: &str) -> Value {
    command(daemon, json!({"do": "set_name", "name": name, "site": ""}));
    read_pgn(&until_shown(rig, name))[0]["moves"].take()
}

#[test]
fn a_restart_neither_releases_a_held_move_nor_takes_back_a_broadcast_one() {
    let rig = Rig::new();
    let mut daemon = rig.start();
    assert_eq!(
        daemon.get("/api/tournament").json()["broadcast"]["delay_s"],
        900
    );
    import(&rig, "import", ONE_PAIRING);
    set_delay(&daemon, 0);
    start_round(&daemon);
    rig.play(&[StartClock(300_000), Play(F2, F3)]);
    until_shown(&rig, "1. f3");

    set_delay(&daemon, 900);
    rig.play(&FOOLS_MATE[1..]);
    until_game(&daemon, "proposed");
    assert_eq!(shown_now(&rig, &daemon, "Before"), json!(["f2f3"]));
    daemon.kill();
    let daemon = rig.start();
    assert_eq!(shown_now(&rig, &daemon, "After"), json!(["f2f3"]));

    set_delay(&daemon, 1);
    let games = read_pgn(&until_shown(&rig, "[Result \"0-1\"]"));
    assert_eq!(games[0]["moves"], json!(["f2f3", "e7e5", "g2g4", "d8h4"]));
    assert_eq!(fs::read_dir(rig.path(FOLDER)).unwrap().count(), 1);
}

#[test]
fn the_broadcast_stops_at_an_illegal_move_and_says_nothing_of_it() {
    let rig = Rig::new();
    let daemon = rig.start();
    import(
        &rig,
        "import",
        &ONE_PAIRING.replace("Player Two", "Two \"T\" \\ {%}"),
    );
    set_delay(&daemon, 0);
    start_round(&daemon);
    rig.play(&[
        StartClock(300_000),
        Play(E2, E4),
        Play(E7, E5),
        Play(G1, G3),
    ]);
    daemon.feed().until_alert("illegal_move");
    rig.play(&[Play(B8, C6), Play(D2, D3)]);
    daemon.feed().until_move("d2d3");
    let result = json!({"pairing": 1, "game": 1, "result": "1/2-1/2"});
    command(&daemon, json!({"do": "confirm", "results": [result]}));

    let shown = until_shown(&rig, "[Result \"1/2-1/2\"]");
    assert!(
        !shown.contains("illegal") && !shown.contains("g3"),
        "{shown}"
    );
    let moves = |pgn: &str| Vec::from_iter(read_pgn(pgn).iter().map(|game| game["moves"].clone()));
    assert_eq!(moves(&shown), [json!(["e2e4", "e7e5"])]);
    let whole = [json!(["e2e4", "e7e5"]), json!(["b8c6", "d2d3"])];
    assert_eq!(moves(&export(&daemon, "games.pgn")), whole);
}
