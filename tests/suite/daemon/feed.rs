//! The HTTP API.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use boardwatch::unstable::demo::DemoStep::*;
use serde_json::Value;
use shakmaty::Square::*;

use super::FIRST_MOVES;
use crate::harness::{Daemon, Rig, Stream, TOKEN};

#[test]
fn every_route_refuses_a_missing_or_wrong_token() {
    let rig = Rig::new();
    let daemon = rig.start();
    let offers = [
        "Accept: */*".to_owned(),
        "Authorization: Bearer ".to_owned(),
        format!("Authorization: Bearer {}", &TOKEN[..4]),
        format!("Authorization: Bearer {TOKEN}x"),
        format!("Authorization: Basic {TOKEN}"),
    ];
    for route in [
        "events",
        "live",
        "boards",
        "boards/1/live",
        "boards/1/games/x/trace",
        "x",
    ] {
        for offer in offers.chunks(1) {
            let response = daemon.request(&format!("/api/{route}"), offer);
            assert_eq!(response.status, 401, "{route} with {offer:?}");
        }
    }
    assert_eq!(daemon.get("/api/events").status, 200);
}

#[test]
fn a_token_is_made_kept_private_and_never_logged() {
    let rig = Rig::new();
    let mut tokens = Vec::new();
    for _ in 0..2 {
        let mut daemon = Daemon::spawn(rig.run().env_remove("BOARDWATCH_TOKEN").arg("--verbose"));
        assert_eq!(daemon.get("/api/boards").status, 401);
        let path = rig.path("state/token");
        let token = fs::read_to_string(&path).unwrap().trim().to_owned();
        let offer = format!("Authorization: Bearer {token}");
        assert_eq!(daemon.request("/api/boards", &[offer]).status, 200);
        assert_eq!(
            fs::metadata(&path).unwrap().permissions().mode() & 0o777,
            0o600
        );
        daemon.stop();
        assert!(token.len() >= 32 && !(daemon.log() + &daemon.printed()).contains(&token));
        tokens.push(token);
    }
    assert_eq!(tokens[0], tokens[1]);
}

#[test]
fn a_reader_carries_on_from_its_last_event_id() {
    let rig = Rig::new();
    let daemon = rig.start();
    let mut whole = daemon.feed();
    rig.play(FIRST_MOVES);
    whole.until_move("e2e4");
    let (cursor, had) = (whole.cursors.last().unwrap().clone(), whole.seen.len());
    whole.until_move("e7e5");

    let by_header = daemon.stream("/api/events", &[format!("Last-Event-ID: {cursor}")]);
    let by_query = daemon.stream(&format!("/api/events?after={cursor}"), &[]);
    let unknown = daemon.stream("/api/events", &["Last-Event-ID: 1.another".to_owned()]);
    rig.play(&[Play(G1, F3)]);
    let read = |mut stream: Stream| {
        stream.until_move("g1f3");
        stream.seen
    };
    let whole = read(whole);
    assert_eq!(read(by_header), whole[had..]);
    assert_eq!(read(by_query), whole[had..]);
    assert_eq!(read(unknown), whole);
}

#[test]
fn a_quiet_feed_is_kept_alive_and_a_quiet_board_writes_nothing() {
    let rig = Rig::new();
    let daemon = rig.start();
    let mut feed = daemon.feed();
    let log_length = || {
        fs::metadata(rig.path("state/journal.db-wal"))
            .unwrap()
            .len()
    };
    let before = log_length();
    assert_eq!(feed.read_line().as_deref(), Some(":"));
    assert_eq!(log_length(), before);
}

#[test]
fn the_live_board_is_served_under_its_number() {
    let rig = Rig::new();
    let daemon = rig.start_with(rig.run().args(["--board-number", "12"]));
    let mut live = daemon.stream("/api/boards/12/live", &[]);
    rig.play(&[KnockOver(A8)]);
    let lifted = live.until(|live| live["view"]["board"] == rig.table.board().to_string());
    let boards: Value = serde_json::from_str(&daemon.get("/api/boards").text()).unwrap();
    assert_eq!(boards[0]["board"], 12);
    assert_eq!(boards[0]["view"]["board"], lifted["view"]["board"]);

    for (route, status) in [
        ("1/live", 404),
        ("12/games/x/trace", 404),
        ("twelve/live", 400),
    ] {
        let response = daemon.get(&format!("/api/boards/{route}"));
        assert_eq!(response.status, status, "{route}");
        assert!(response.text().starts_with(r#"{"error":"#));
    }
}
