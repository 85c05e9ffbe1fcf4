//! A lone board's tournament: its commands, its routes and its file.

use std::fs;

use boardwatch::unstable::demo::DemoStep::*;
use serde_json::json;
use shakmaty::Square::*;

use super::*;
use crate::harness::{read_pgn, refusal_of};

#[test]
fn a_preview_or_a_refusal_stores_nothing_and_reading_needs_a_sign_in() {
    let rig = Rig::new();
    let daemon = rig.start();
    let (status, preview) = upload(&daemon, "pairings?preview=true&round=4", ONE_PAIRING);
    assert_eq!((status, &preview["round"]["round"]), (200, &json!(4)));
    let (status, refusal) = upload(&daemon, "pairings", &ONE_PAIRING.replace("1900", "19OO"));
    assert_eq!(status, 400);
    assert!(
        refusal["error"].as_str().unwrap().contains("line 2"),
        "{refusal}"
    );
    assert_eq!(upload(&daemon, "roster", &"x".repeat((4 << 20) + 1)).0, 413);
    for (mut body, status) in [
        (json!({"do": "start_round", "round": 4}), 409),
        (json!({"do": "dance"}), 400),
    ] {
        body["td"] = "Chief".into();
        assert_eq!(
            daemon.post("/api/tournament/commands", &body).status,
            status
        );
    }
    assert_eq!(daemon.get("/api/tournament").json()["rounds"], json!([]));
    assert!(!rig.path("state/tournament.db").exists());
    for path in ["", "/roster", "/rounds/1", "/exports/games.pgn"] {
        assert_eq!(
            daemon
                .request(&format!("/api/tournament{path}"), &[])
                .status,
            401
        );
    }
}

#[test]
fn a_round_outlasts_kill_9_and_a_finished_tournament_can_still_be_exported() {
    let rig = Rig::new();
    let mut daemon = rig.start();
    import(&rig, "import-roster", "Name,Games\nPlayer One,9\n");
    assert_eq!(
        import(&rig, "import", ONE_PAIRING),
        "Pairings in round 1: 1.\n"
    );
    start_round(&daemon);
    assert_eq!(
        until_seated(&daemon, 1, "Player One")["time_control"],
        "G/6;d0 v G/4;d0"
    );
    rig.play(&[StartClock(300_000)]);
    rig.play(&FOOLS_MATE[..2]);
    daemon.feed().until_move("e7e5");
    daemon.kill();

    let mut daemon = rig.start();
    rig.play(&FOOLS_MATE[2..]);
    assert_eq!(until_game(&daemon, "proposed")["result"], "0-1");
    let result = json!({"pairing": 1, "game": 1, "result": "0-1"});
    command(&daemon, json!({"do": "confirm", "results": [result]}));
    command(&daemon, json!({"do": "close_round", "round": 1}));
    command(&daemon, json!({"do": "finish"}));
    daemon.kill();

    let daemon = rig.start();
    assert_eq!(daemon.get("/api/tournament").json()["rounds"], json!([]));
    assert!(export(&daemon, "roster.csv").contains("\"Player One\",1200,10"));
    let games = read_pgn(&export(&daemon, "games.pgn?tournament=1"));
    assert_eq!(games[0]["moves"], json!(["f2f3", "e7e5", "g2g4", "d8h4"]));
    assert_eq!(games[0]["tags"]["ResultStatus"], "confirmed");
    assert_eq!(output_of(rig.command("link").arg("--list")), "");
}

#[test]
fn a_casual_games_alerts_stay_out_of_the_queue_until_it_is_counted() {
    let rig = Rig::new();
    let daemon = rig.start();
    import(&rig, "import", ONE_PAIRING);
    rig.play(&[
        StartClock(300_000),
        Play(E2, E4),
        Play(E7, E5),
        Play(G1, G3),
    ]);
    let alert = daemon.feed().until_alert("illegal_move");
    let is_queued = || daemon.get("/api/queue").text().contains("illegal_move");
    assert!(!is_queued());
    assert_eq!(daemon.get("/api/tournament").json()["casual_in_play"], 1);

    command(
        &daemon,
        json!({"do": "start_round", "round": 1, "count_games_under_way": true}),
    );
    assert_eq!(until_game(&daemon, "playing")["game_id"], alert["game_id"]);
    assert!(is_queued());
}

#[test]
fn a_damaged_tournament_is_left_alone_and_the_board_is_still_watched() {
    let rig = Rig::new();
    let (path, rubbish) = (rig.path("state/tournament.db"), "rubbish ".repeat(1_000));
    fs::create_dir(rig.path("state")).unwrap();
    fs::write(&path, &rubbish).unwrap();
    let daemon = rig.start();
    let (status, refusal) = upload(&daemon, "pairings", ONE_PAIRING);
    assert_eq!(status, 503);
    assert!(
        refusal["error"].as_str().unwrap().contains("move it away"),
        "{refusal}"
    );
    rig.play(&[StartClock(300_000), Play(E2, E4)]);
    daemon.feed().until_move("e2e4");
    assert_eq!(fs::read_to_string(path).unwrap(), rubbish);
}

#[test]
fn an_import_with_nothing_running_says_what_to_do() {
    let rig = Rig::new();
    fs::write(rig.path("file"), ONE_PAIRING).unwrap();
    let message = refusal_of(pairings(&rig, "import").arg(rig.path("file")));
    assert!(message.contains("start boardwatch"), "{message}");
}

#[test]
fn a_result_that_is_taken_back_gives_the_game_its_own_reason_again() {
    let rig = Rig::new();
    let daemon = rig.start();
    import(&rig, "import", ONE_PAIRING);
    start_round(&daemon);
    rig.play(&[StartClock(300_000)]);
    rig.play(FOOLS_MATE);
    let game_id = until_game(&daemon, "proposed")["game_id"].take();
    let confirm = |result: Option<&str>, reason: &str| {
        let result = json!({"pairing": 1, "game": 1, "result": result});
        command(&daemon, json!({"do": "confirm", "results": [result]}));
        let path = format!("/api/boards/1/games/{}", game_id.as_str().unwrap());
        eventually(reason, || {
            (daemon.get(&path).json()["reason"] == reason).then_some(())
        });
    };
    for is_past in [false, true] {
        if is_past {
            rig.play(&[SetUp]);
            daemon.feed().until(|event| event["type"] == "game");
        }
        confirm(Some("1-0"), "td");
        confirm(Some("1/2-1/2"), "td");
        confirm(None, "checkmate");
        assert_eq!(until_game(&daemon, "proposed")["result"], "0-1");
    }
}
