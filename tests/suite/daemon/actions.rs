//! The TD's claims and decisions, over HTTP.

use std::fs;

use boardwatch::unstable::demo::DemoStep::*;
use serde_json::{Value, json};
use shakmaty::Square::*;

use super::FIRST_MOVES;
use super::watching::{as_decided, replay};
use crate::harness::{Daemon, Rig, each, http, output_of};

const ACTIONS: &str = "/api/boards/1/actions";

/// `seen` is an event that gives the game and the ply.
fn act(daemon: &Daemon, id: &str, seen: &Value, mut deed: Value) -> (u16, Value) {
    deed["id"] = id.into();
    deed["td"] = "Chief".into();
    deed["game_id"] = seen["game_id"].clone();
    deed["ply"] = seen["ply"].clone();
    let response = daemon.post(ACTIONS, &deed);
    assert_eq!(response.header("content-type"), Some("application/json"));
    (response.status, response.json())
}

fn ok(status: &str) -> (u16, Value) {
    (200, json!({"status": status}))
}

#[test]
fn a_game_with_claims_and_actions_replays_to_the_same_record() {
    let rig = Rig::new();
    let recording = rig.path("recording.jsonl");
    let mut daemon = rig.start_with(rig.run().arg("--record").arg(&recording));
    let mut feed = daemon.feed();
    rig.play(FIRST_MOVES);
    rig.play(&[Hold(G1, 1_500), Play(B1, C3)]);
    let alert = feed.until_alert("touch_move");
    let claim = json!({"do": "claim", "by": "black", "kind": "touch_move", "pending": true});
    assert_eq!(act(&daemon, "claim", &alert, claim), ok("taken"));
    let ruling = feed.until(|event| event["type"] == "ruling");
    assert_eq!(ruling["upheld"], true);
    for (id, deed) in [
        ("accept", json!({"do": "accept", "ruling": ruling["id"]})),
        ("slip", json!({"do": "result", "result": "1-0"})),
        ("undo", json!({"do": "undo", "action": "slip"})),
        ("result", json!({"do": "result", "result": "0-1"})),
    ] {
        assert_eq!(act(&daemon, id, &alert, deed), ok("taken"), "{id}");
    }
    rig.play(&[SetUp]);
    let game = feed.until(|event| event["type"] == "game");
    assert_eq!(game["result"], "0-1");
    daemon.stop();

    let events = feed.finish();
    assert_eq!(each(&events, "action", "action").len(), 5);
    let (trace, id) = (rig.path("game.jsonl"), game["game_id"].as_str().unwrap());
    fs::write(&trace, output_of(rig.command("trace").arg(id))).unwrap();
    assert_eq!(replay(&trace), as_decided(&events));
    assert_eq!(replay(&recording), as_decided(&events));
}

#[test]
fn an_action_is_carried_out_once_even_across_a_crash() {
    let rig = Rig::new();
    let mut daemon = rig.start();
    rig.play(FIRST_MOVES);
    let seen = daemon.feed().until_move("e7e5");
    let note = || json!({"do": "note", "text": "A phone rang."});
    assert_eq!(act(&daemon, "a", &seen, note()), ok("taken"));
    assert_eq!(act(&daemon, "a", &seen, note()), ok("already_taken"));
    daemon.kill();
    assert_eq!(act(&rig.start(), "a", &seen, note()), ok("already_taken"));
    let notes = each(&rig.stored_events(), "action", "text");
    assert_eq!(notes, ["Chief notes: A phone rang."]);
}

#[test]
fn a_stale_malformed_or_unsigned_action_changes_nothing() {
    let rig = Rig::new();
    let daemon = rig.start();
    let mut feed = daemon.feed();
    rig.play(FIRST_MOVES);
    let (earlier, latest) = (feed.until_move("e2e4"), feed.until_move("e7e5"));
    let elsewhere = json!({"game_id": "another", "ply": 2});
    for (seen, deed, status, cause) in [
        (
            &earlier,
            json!({"do": "claim", "by": "black", "kind": "threefold"}),
            409,
            "at ply 2",
        ),
        (&elsewhere, json!({"do": "annul"}), 409, "no longer"),
        (
            &latest,
            json!({"do": "accept", "ruling": 7}),
            400,
            "ruling 7",
        ),
        (&latest, json!({"do": "resign"}), 400, "resign"),
    ] {
        let (given, body) = act(&daemon, "a", seen, deed);
        assert_eq!(given, status, "{body}");
        assert!(body["error"].as_str().unwrap().contains(cause), "{body}");
    }
    let unsigned = http::send(&daemon.address(), &format!("POST {ACTIONS}"), &[], "");
    assert_eq!(unsigned.status, 401);
    assert!(each(&rig.stored_events(), "action", "text").is_empty());
}

#[test]
fn a_result_reaches_a_game_that_left_the_board_before_a_restart() {
    let rig = Rig::new();
    let mut daemon = rig.start();
    let mut feed = daemon.feed();
    rig.play(FIRST_MOVES);
    let seen = feed.until_move("e7e5");
    rig.play(&[SetUp]);
    feed.until(|event| event["type"] == "game");
    daemon.stop();

    let daemon = rig.start();
    let draw = json!({"do": "result", "result": "1/2-1/2"});
    assert_eq!(act(&daemon, "a", &seen, draw), ok("taken"));
    let result = daemon.feed().until(|event| event["type"] == "result");
    assert_eq!(result["game_id"], seen["game_id"]);
}

#[test]
fn a_ruling_ends_a_game_that_left_the_board_before_a_restart_and_the_recording_says_so() {
    let rig = Rig::new();
    let mut daemon = rig.start();
    let mut feed = daemon.feed();
    rig.play(&[FIRST_MOVES, &[Play(G1, G3)]].concat());
    let seen = feed.until_alert("illegal_move");
    let claim = json!({"do": "claim", "by": "black", "kind": "illegal_move", "pending": true});
    assert_eq!(act(&daemon, "a", &seen, claim), ok("taken"));
    rig.play(&[SetUp]);
    feed.until(|event| event["type"] == "game");
    daemon.kill();

    let recording = rig.path("recording.jsonl");
    let mut daemon = rig.start_with(rig.run().arg("--record").arg(&recording));
    let ruling = daemon.get("/api/queue").json()[0]["ruling"]["id"].take();
    let accept = || json!({"do": "accept", "ruling": ruling});
    assert_eq!(act(&daemon, "b", &seen, accept()), ok("taken"));
    assert_eq!(act(&daemon, "c", &seen, accept()), ok("already_taken"));
    let game = daemon.get("/api/games").json()[0].take();
    assert_eq!([&game["result"], &game["reason"]], ["0-1", "infraction"]);
    daemon.stop();
    assert_eq!(
        each(&replay(&recording), "result", "reason"),
        ["infraction"]
    );
}
