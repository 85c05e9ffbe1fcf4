//! What a hub stores of its tournaments, in this release and in the first.
//!
//! `written-by-0.1.0` is the state that release 0.1.0 left after `play_two_tournaments`, with its
//! `replies`. Never edit it.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::*;
use crate::harness::hall::Hall;
use crate::harness::{copy, read_pgn};

/// In each tournament, a game begins on one board and ends on the next. The first is then finished.
fn play_two_tournaments(hall: &Hall, hub: &Daemon) {
    for pairing in [1, 2] {
        let (from, to) = (2 * pairing - 1, 2 * pairing);
        let [(first, _first), (second, _second)] = [from, to].map(|it| hall.board(it));
        let file = format!("Board,White,Black\n{from},Player One,Player Two\n");
        assert_eq!(upload(hub, "pairings", &file).0, 200);
        hub.until_all_sent(from);
        hub.until_all_sent(to);
        start_round(hub);
        until_seated(hub, from, "Player One");
        first.play(&[StartClock(300_000)]);
        first.play(&FOOLS_MATE[..2]);
        until_game(hub, "playing");

        command(
            hub,
            json!({"do": "move_pairing", "pairing": pairing, "board": to, "resume": true}),
        );
        until_seated(hub, to, "Player One");
        let position = "rnbqkbnr/pppp1ppp/8/4p3/8/5P2/PPPPP1PP/RNBQKBNR";
        second.table.set_up(&position.parse().unwrap());
        second.play(&[Wait(3_000), StartClock(300_000)]);
        second.play(&FOOLS_MATE[2..]);
        until_game(hub, "proposed");
        let result = json!({"pairing": pairing, "game": 1, "result": "0-1"});
        command(hub, json!({"do": "confirm", "results": [result]}));
        if pairing == 1 {
            command(hub, json!({"do": "close_round", "round": 1}));
            command(hub, json!({"do": "finish"}));
        }
    }
}

/// What the hub says of both tournaments, less what depends on the machine's time zone.
fn replies(hub: &Daemon) -> Value {
    let files = [
        "games.pgn",
        "games.pgn?tournament=1",
        "results.csv",
        "results.csv?tournament=1",
        "roster.csv",
    ];
    let files = files.map(|file| {
        let text = export(hub, file);
        let lines = text
            .lines()
            .filter(|it| !it.starts_with("[Date ") && !it.starts_with("[Time "));
        Vec::from_iter(lines).join("\n")
    });
    json!({"files": files, "round": hub.get("/api/tournament/rounds/1").json()})
}

fn sample() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/suite/rounds/written-by-0.1.0")
}

fn assert_both_games_are_whole(hub: &Daemon) {
    for file in ["games.pgn", "games.pgn?tournament=1"] {
        let games = read_pgn(&export(hub, file));
        assert_eq!(games[0]["moves"], json!(["f2f3", "e7e5", "g2g4", "d8h4"]));
    }
}

#[test]
fn after_a_clean_stop_the_database_needs_no_side_file() {
    let hall = Hall::of(4);
    let mut hub = hall.hub();
    play_two_tournaments(&hall, &hub);
    assert_both_games_are_whole(&hub);
    let before = replies(&hub);
    hub.stop();
    for side_file in ["state/tournament.db-wal", "state/tournament.db-shm"] {
        let _ = fs::remove_file(hall.path(side_file));
    }
    assert_eq!(replies(&hall.hub()), before);
}

#[test]
fn the_first_releases_moved_games_and_finished_tournament_are_served_as_they_were() {
    let expected: Value =
        serde_json::from_slice(&fs::read(sample().join("replies.json")).unwrap()).unwrap();
    let hall = Hall::of(4);
    copy(&sample(), &hall.path("state"));
    // The second start reads what this release has written back.
    for _ in 0..2 {
        let mut hub = hall.hub();
        assert_both_games_are_whole(&hub);
        let found = replies(&hub);
        assert_eq!(found["files"], expected["files"]);
        let game = |replies: &Value| {
            let game = &replies["round"]["pairings"][0]["games"][0];
            ["game_id", "played_on", "plies", "state", "reason"].map(|field| game[field].clone())
        };
        assert_eq!(game(&found), game(&expected));
        hub.stop();
    }
}

#[test]
fn an_export_whose_first_game_is_garbled_is_refused() {
    let hall = Hall::of(4);
    copy(&sample(), &hall.path("state"));
    let hub = hall.hub();
    assert_both_games_are_whole(&hub);
    let journal = rusqlite::Connection::open(hall.path("state/journal.db")).unwrap();
    journal
        .execute("UPDATE events SET json = 'garbled' WHERE board = 3", [])
        .unwrap();
    assert_eq!(hub.get("/api/tournament/exports/games.pgn").status, 503);
}
