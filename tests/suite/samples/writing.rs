//! Plays a little at a board and in a hall, and keeps all that was stored.

use std::fs;
use std::path::Path;

use boardwatch::unstable::demo::DemoStep::*;
use boardwatch::unstable::simulator::LiveChessSimulator;
use serde_json::{Map, Value, json};
use shakmaty::Square::*;
use tempfile::TempDir;

use super::{RESULTS, ROUTES, certabo_rig, this_release, watch_through_livechess};
use crate::daemon::FIRST_MOVES;
use crate::devices::many::Players;
use crate::harness::hall::Hall;
use crate::harness::{Daemon, Rig, copy, eventually, json_lines, output_of};
use crate::rounds::{ONE_PAIRING, command, start_round, upload};

#[test]
#[ignore = "run it once for a release"]
fn write_this_releases_samples() {
    let release = this_release();
    assert!(!release.join("board").exists(), "they are already there");
    write_board(&release);
    write_hub(&release);
    write_many(&release);
    write_calibration(&release);
}

fn write_board(release: &Path) {
    let rig = Rig::new();
    let mut run = rig.run();
    run.arg("--config").arg(release.join("boardwatch.toml"));
    let mut daemon = rig.start_with(run.arg("--record").arg(release.join("recording.jsonl")));
    let link = output_of(rig.command("link").args(["--json", "--name", "Chief"]));
    let game_id = play(&rig, &daemon);
    let mut said = said_of_game(&daemon, &game_id);
    let bundle = daemon.get(&format!("/api/boards/1/games/{game_id}/bundle"));
    fs::write(release.join("bundle.jsonl"), bundle.text()).unwrap();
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
    let (rig, mut board) = hall.board(1);
    hub.until_all_sent(1);
    let game_id = play(&rig, &hub);
    // Only the hub's own file has a change that is still waiting for its board.
    board.stop();
    let book = fs::read_to_string(release.join("club.toml")).unwrap();
    let settings = json!({"book": {"name": "club.toml", "text": book}, "time_control": "G/7"});
    post(&hub, "/api/settings", json!({"settings": settings}));
    let mut said = said_of_game(&hub, &game_id);
    hub.stop();
    said.insert("events".into(), hall.stored_events().into());
    keep(&hall.path("state"), said, &release.join("hub"));
}

fn write_many(release: &Path) {
    let (state, boards) = (
        TempDir::new().unwrap(),
        LiveChessSimulator::start(2).unwrap(),
    );
    let mut daemon = watch_through_livechess(state.path(), &boards);
    Players::at(&daemon, 2, &boards.tables[1]);
    let id = daemon.get("/api/numbers").json()[1]["id"].take();
    post(&daemon, "/api/numbers", json!({"id": id, "board": 40}));
    let mut players = Players::at(&daemon, 1, &boards.tables[0]);
    players.start_clock().play(E2, E4).play(E7, E5);
    let game_id = daemon.feed().until_move("e7e5")["game_id"].take();
    let result = json!({"id": "a", "td": "Chief", "game_id": game_id, "ply": 2, "do": "result", "result": "1-0"});
    post(&daemon, "/api/boards/1/actions", result);
    boards.tables[0].set_up(&shakmaty::Board::new());
    daemon.feed().until(|event| event["type"] == "game");
    let game = format!("/api/boards/1/games/{}", game_id.as_str().unwrap());
    let said = said_at(&daemon, ["/api/numbers".into(), game]);
    daemon.stop();
    keep(state.path(), said, &release.join("many"));
}

fn write_calibration(release: &Path) {
    let rig = certabo_rig();
    let mut daemon = rig.start();
    rig.play(&[Play(E2, E4), Wait(1_500), Play(E7, E5)]);
    daemon.feed().until_move("e7e5");
    daemon.stop();
    keep(&rig.path("state"), Map::new(), &release.join("certabo"));
}

#[track_caller]
fn post(daemon: &Daemon, route: &str, body: Value) {
    let reply = daemon.post(route, &body);
    assert!(matches!(reply.status, 200 | 201), "{}", reply.text());
}

/// A paired game with a violation and a ruling, and the start of another. Gives the first's id.
fn play(rig: &Rig, daemon: &Daemon) -> String {
    let mut feed = daemon.feed();
    post(daemon, "/api/event", json!({"td": "Chief", "after": null}));
    post(
        daemon,
        "/api/settings",
        json!({"settings": {"touch_ms": 1_100}}),
    );
    upload(daemon, "roster", "Name,Games\nPlayer One,9\n");
    upload(daemon, "pairings", ONE_PAIRING);
    let prizes = json!([
        {"name": "First", "cents": 2_000, "open_to": {"who": "everyone"}},
        {"name": "U1500", "cents": 500, "open_to": {"who": "rated", "from": null, "under": 1500}},
    ]);
    for change in [
        json!({"do": "enter", "names": ["Player Three"], "rating": 1400}),
        json!({"do": "give_bye", "round": 1, "name": "Player Three", "bye": "half_point"}),
        json!({"do": "withdraw", "name": "Player Three", "withdrawn": true}),
        json!({"do": "set_scoring", "rounds": 3, "tie_breaks": ["solkoff"], "prizes": prizes}),
    ] {
        command(daemon, change);
    }
    start_round(daemon);
    feed.until(|event| event["type"] == "action");
    rig.play(FIRST_MOVES);
    rig.play(&[Hold(G1, 1_500), Play(B1, C3)]);
    let alert = feed.until_alert("touch_move");
    let game_id = alert["game_id"].as_str().unwrap();
    let marks = format!("/api/boards/1/games/{game_id}/marks");
    post(daemon, &marks, json!({"alert": alert["id"], "right": true}));
    for mut deed in [
        json!({"id": "a", "do": "claim", "by": "black", "kind": "touch_move"}),
        json!({"id": "b", "do": "result", "result": "0-1"}),
    ] {
        (deed["td"], deed["game_id"], deed["ply"]) = ("Chief".into(), game_id.into(), 3.into());
        post(daemon, "/api/boards/1/actions", deed);
    }
    rig.play(&[SetUp]);
    feed.until(|event| event["type"] == "game");
    rig.play(FIRST_MOVES);
    feed.until_move("e7e5");
    rig.play(&[Wait(3_000)]);
    eventually("the result", || {
        daemon.get(RESULTS).text().contains("0-1").then_some(())
    });
    game_id.to_owned()
}

fn said_of_game(daemon: &Daemon, game_id: &str) -> Map<String, Value> {
    let ends = ["", "/lifts/3", "/marks"];
    let of_game = ends.map(|end| format!("/api/boards/1/games/{game_id}{end}"));
    said_at(daemon, ROUTES.map(String::from).into_iter().chain(of_game))
}

fn said_at(daemon: &Daemon, routes: impl IntoIterator<Item = String>) -> Map<String, Value> {
    let answers = (routes.into_iter()).map(|it| (it.clone(), daemon.get(&it).text().into()));
    Map::from_iter([("routes".into(), Value::Object(answers.collect()))])
}

fn keep(state: &Path, said: Map<String, Value>, sample: &Path) {
    copy(state, sample);
    // After a clean stop the first three hold nothing. The others would show that this is a copy.
    let unwanted = [
        "address",
        ".db-shm",
        ".db-wal",
        "journal.mark",
        "journal.seal",
    ];
    for file in walkdir::WalkDir::new(sample).into_iter().flatten() {
        let name = file.file_name().to_string_lossy();
        if unwanted.iter().any(|end| name.ends_with(end)) {
            fs::remove_file(file.path()).unwrap();
        }
    }
    if !said.is_empty() {
        let text = serde_json::to_string_pretty(&said).unwrap();
        fs::write(sample.with_extension("json"), text + "\n").unwrap();
    }
}
