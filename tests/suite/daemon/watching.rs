//! From the port to the TD, and back out as evidence.

use std::fs;
use std::path::Path;

use boardwatch::unstable::demo::DemoStep::*;
use boardwatch_core::chess::Side;
use boardwatch_core::time::Moment;
use boardwatch_core::{Input, Referee, Settings};
use serde_json::Value;
use shakmaty::Square::*;
use shakmaty::fen::Fen;
use tempfile::TempDir;

use super::FIRST_MOVES;
use crate::harness::{Daemon, Rig, boardwatch, each, json_lines, output_of, violations};

pub fn replay(trace: &Path) -> Vec<Value> {
    json_lines(&output_of(
        boardwatch().args(["replay", "--json"]).arg(trace),
    ))
}

/// What the referee said, without what the daemon adds.
pub fn as_decided(events: &[Value]) -> Vec<Value> {
    let mut events = events.to_vec();
    for event in &mut events {
        for added in ["board", "journal", "seq", "game_id", "at"] {
            event.as_object_mut().unwrap().remove(added).unwrap();
        }
    }
    events
}

#[test]
fn the_demo_shows_the_four_violations_on_the_terminal_and_the_feed() {
    let temporary = TempDir::new().unwrap();
    let mut demo = Daemon::spawn(
        boardwatch()
            .args(["demo", "--once"])
            .env("TMPDIR", temporary.path()),
    );
    let events = demo.feed().finish();
    assert!(demo.wait().success());

    let four = [
        "touch_move",
        "displaced_pieces",
        "illegal_move",
        "flag_fall",
    ];
    assert_eq!(violations(&events), four);
    let mut with_the_notice = four.to_vec();
    with_the_notice.insert(3, "clock_setting");
    assert_eq!(each(&events, "alert", "kind"), with_the_notice);
    assert_eq!(each(&events, "game", "moves").len(), 3);
    let printed = demo.printed();
    for text in each(&events, "alert", "text") {
        assert!(printed.contains(text.as_str().unwrap()));
    }
    assert!(printed.contains("2...Nc6") && printed.contains("harmless"));
    assert_eq!(fs::read_dir(temporary.path()).unwrap().count(), 0);
}

#[test]
fn the_feed_the_terminal_the_journal_and_each_replay_agree() {
    let rig = Rig::new();
    rig.table.turn_round();
    rig.table.move_clock();
    let recording = rig.path("recording.jsonl");
    let mut daemon = rig.start_with(rig.run().arg("--record").arg(&recording));
    let mut feed = daemon.feed();
    rig.play(FIRST_MOVES);
    rig.play(&[Hold(G1, 1_500), Play(B1, C3)]);
    feed.until_alert("touch_move");
    rig.play(&[SetUp]);
    let first = feed.until(|event| event["type"] == "game");
    rig.play(&[
        StartClock(300_000),
        Play(D2, D4),
        Play(D7, D5),
        Play(C2, C4),
    ]);
    feed.until_move("c2c4");
    rig.table.flag(Side::Black);
    feed.until_alert("flag_fall");
    rig.play(&[SetUp]);
    let second = feed.until(|event| event["type"] == "game");
    let id = |game: &Value| game["game_id"].as_str().unwrap().to_owned();
    let served = daemon
        .get(&format!("/api/boards/1/games/{}/trace", id(&first)))
        .text();
    daemon.stop();

    let events = feed.finish();
    assert_eq!(violations(&events), ["touch_move", "flag_fall"]);
    assert_eq!(json_lines(&daemon.printed()), events);
    assert_eq!(
        daemon.printed(),
        output_of(rig.command("events").arg("--json"))
    );
    assert_eq!(rig.table.forbidden(), [0_u8; 0]);

    let recorded = json_lines(&fs::read_to_string(&recording).unwrap());
    assert!(
        each(&recorded, "square", "ms").is_empty(),
        "it should be raw bytes"
    );
    assert_eq!(replay(&recording), as_decided(&events));

    assert_eq!(served, output_of(rig.command("trace").arg(id(&first))));
    for game in [first, second] {
        let trace = rig.path("game.jsonl");
        fs::write(&trace, output_of(rig.command("trace").arg(id(&game)))).unwrap();
        let mut of_game = events.clone();
        of_game.retain(|event| event["game_id"] == game["game_id"]);
        assert_eq!(replay(&trace), as_decided(&of_game));
    }
}

#[test]
fn a_flag_is_shown_at_once_and_what_a_search_finds_follows() {
    let rig = Rig::new();
    store_game(&rig, "4k3/7p/8/8/8/8/8/4KN2 w - - 0 1");
    let daemon = rig.start_with(rig.run().args(["--rules", "fide-blitz"]));
    let mut feed = daemon.feed();
    rig.play(&[StartClock(300_000), Play(F1, G3)]);
    feed.until_move("f1g3");
    rig.table.flag(Side::Black);
    let flag = feed.until_alert("flag_fall");
    assert_eq!(flag["result"], Value::Null);
    let update = feed.until(|event| event["type"] == "alert_update" && event["id"] == flag["id"]);
    assert_eq!(update["result"], "1-0");
}

/// Leaves the board and the journal as if a game had reached this position.
fn store_game(rig: &Rig, fen: &str) {
    let mut daemon = rig.start();
    // They teach the daemon which half of the clock is whose.
    rig.play(FIRST_MOVES);
    daemon.feed().until_move("e7e5");
    daemon.stop();
    let fen: Fen = fen.parse().unwrap();
    rig.table.set_up(&fen.as_setup().board);
    let mut referee = Referee::new(Settings::default());
    referee.handle(Moment(0), Input::Position(rig.table.board()));
    referee.handle(Moment(0), Input::Game(Box::new(fen)));
    let checkpoint = serde_json::to_string(&referee.checkpoint()).unwrap();
    let journal = rusqlite::Connection::open(rig.path("state/journal.db")).unwrap();
    let change = "UPDATE state SET checkpoint = json_set(checkpoint, '$.referee', json(?))";
    journal.execute(change, [checkpoint]).unwrap();
}

#[test]
fn a_traces_settings_apply_unless_the_user_chooses_others() {
    let directory = TempDir::new().unwrap();
    let [trace, config] = ["trace.jsonl", "config.toml"].map(|name| directory.path().join(name));
    let lines = r#"
{"ms": 0, "type": "settings", "settings": {"thresholds": {"adjustment-ms": 4000, "touch-ms": 5000}}}
{"ms": 0, "type": "position", "board": "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR"}
{"ms": 0, "type": "game", "fen": "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1"}
{"ms": 0, "type": "clock", "white_ms": 300000, "black_ms": 300000, "running": null, "flags": []}
{"ms": 500, "type": "clock", "white_ms": 300000, "black_ms": 300000, "running": "white", "flags": []}
{"ms": 2000, "type": "square", "square": "g1", "piece": null}
{"ms": 3500, "type": "square", "square": "g1", "piece": "N"}
{"ms": 4000, "type": "square", "square": "e2", "piece": null}
{"ms": 4300, "type": "square", "square": "e4", "piece": "P"}
{"ms": 4600, "type": "clock", "white_ms": 296000, "black_ms": 300000, "running": "black", "flags": []}
"#;
    fs::write(&trace, lines).unwrap();
    fs::write(&config, "[thresholds]\ntouch-ms = 900").unwrap();
    assert_eq!(violations(&replay(&trace)), [""; 0]);
    let chosen = output_of(
        boardwatch()
            .arg("replay")
            .arg(&trace)
            .arg("--config")
            .arg(&config),
    );
    assert!(
        chosen.contains("VIOLATION (alert 1, touch move"),
        "{chosen}"
    );
}
