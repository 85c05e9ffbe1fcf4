//! Plays a little at a board and in a hall, and keeps all that was stored.

use std::fs;
use std::path::Path;

use boardwatch::unstable::demo::DemoStep::*;
use serde_json::{Map, Value, json};
use shakmaty::Square::*;

use super::{ROUTES, certabo_rig, shelf};
use crate::daemon::FIRST_MOVES;
use crate::harness::hall::Hall;
use crate::harness::{Daemon, Rig, copy, eventually, json_lines, output_of};
use crate::rounds::{ONE_PAIRING, start_round, upload};

#[test]
#[ignore = "run it once for a release"]
fn write_this_releases_samples() {
    let release = shelf().join(env!("CARGO_PKG_VERSION"));
    assert!(!release.join("board").exists(), "they are already there");
    write_board(&release);
    write_hub(&release);
    write_calibration(&release);
}

fn write_board(release: &Path) {
    let rig = Rig::new();
    let mut run = rig.run();
    run.arg("--config").arg(release.join("boardwatch.toml"));
    let mut daemon = rig.start_with(run.arg("--record").arg(release.join("recording.jsonl")));
    let link = output_of(rig.command("link").args(["--json", "--name", "Chief"]));
    let (game_id, mut said) = play(&rig, &daemon);
    daemon.stop();

    said.insert("token".into(), json_lines(&link)[0]["token"].clone());
    said.insert("events".into(), rig.stored_events().into());
    keep(&rig.path("state"), said, &release.join("board"));
    let trace = output_of(rig.command("trace").arg(game_id));
    fs::write(release.join("trace.jsonl"), trace).unwrap();
}

fn write_hub(release: &Path) {
    let hall = Hall::of(1);
    let mut hub = hall.hub();
    let (rig, _daemon) = hall.board(1);
    let (_, mut said) = play(&rig, &hub);
    hub.stop();
    said.insert("events".into(), hall.stored_events().into());
    keep(&hall.path("state"), said, &release.join("hub"));
}

fn write_calibration(release: &Path) {
    let rig = certabo_rig();
    let mut daemon = rig.start();
    rig.play(&[Play(E2, E4), Wait(1_500), Play(E7, E5)]);
    daemon.feed().until_move("e7e5");
    daemon.stop();
    keep(&rig.path("state"), Map::new(), &release.join("certabo"));
}

/// A paired game with a violation and a ruling, and the start of another. Gives the first's id,
/// and what the routes then say.
fn play(rig: &Rig, daemon: &Daemon) -> (String, Map<String, Value>) {
    let mut feed = daemon.feed();
    upload(daemon, "roster", "Name,Games\nPlayer One,9\n");
    upload(daemon, "pairings", ONE_PAIRING);
    start_round(daemon);
    feed.until(|event| event["type"] == "action");
    rig.play(FIRST_MOVES);
    rig.play(&[Hold(G1, 1_500), Play(B1, C3)]);
    let game_id = feed.until_alert("touch_move")["game_id"].take();
    for mut deed in [
        json!({"id": "a", "do": "claim", "by": "black", "kind": "touch_move"}),
        json!({"id": "b", "do": "result", "result": "0-1"}),
    ] {
        (deed["td"], deed["game_id"], deed["ply"]) = ("Chief".into(), game_id.clone(), 3.into());
        assert_eq!(daemon.post("/api/boards/1/actions", &deed).status, 200);
    }
    rig.play(&[SetUp]);
    feed.until(|event| event["type"] == "game");
    rig.play(FIRST_MOVES);
    feed.until_move("e7e5");
    rig.play(&[Wait(3_000)]);
    eventually("the result", || {
        daemon.get(ROUTES[2]).text().contains("0-1").then_some(())
    });

    let game_id = game_id.as_str().unwrap().to_owned();
    let of_game = ["", "/lifts/3"].map(|end| format!("/api/boards/1/games/{game_id}{end}"));
    let routes = ROUTES.map(String::from).into_iter().chain(of_game);
    let answers = routes.map(|route| (route.clone(), daemon.get(&route).text().into()));
    let said = Map::from_iter([("routes".into(), Value::Object(answers.collect()))]);
    (game_id, said)
}

fn keep(state: &Path, said: Map<String, Value>, sample: &Path) {
    copy(state, sample);
    // After a clean stop, these hold nothing.
    for name in ["address", "journal.db-shm", "journal.db-wal"] {
        fs::remove_file(sample.join(name)).unwrap();
    }
    if !said.is_empty() {
        let text = serde_json::to_string_pretty(&said).unwrap();
        fs::write(sample.with_extension("json"), text + "\n").unwrap();
    }
}
