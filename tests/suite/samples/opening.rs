use std::fs;
use std::path::Path;

use boardwatch::unstable::demo::DemoStep::*;
use boardwatch::unstable::simulator::LiveChessSimulator;
use serde_json::{Value, json};
use shakmaty::Square::*;
use tempfile::TempDir;

use super::{certabo_rig, released, set_up_after_first_moves, watch_through_livechess};
use crate::devices::many::Players;
use crate::harness::hall::Hall;
use crate::harness::{
    Daemon, Rig, boardwatch, copy, each, json_lines, output_of, refusal_of, violations,
};
use crate::json::includes;

pub fn said_of(sample: &Path) -> Value {
    serde_json::from_slice(&fs::read(sample.with_extension("json")).unwrap()).unwrap()
}

#[track_caller]
pub fn assert_serves_all_that_it_did(daemon: &Daemon, said: &Value) {
    let parsed = |text: &str| serde_json::from_str(text).unwrap_or(json!(text));
    for (route, then) in said["routes"].as_object().unwrap() {
        let (now, then) = (daemon.get(route).text(), then.as_str().unwrap());
        assert!(
            includes(&parsed(&now), &parsed(then)),
            "{route} gave\n{then}\nand now gives\n{now}"
        );
    }
}

#[test]
fn a_boards_journal_tournament_links_and_config_open_and_its_game_goes_on() {
    for sample in released("board") {
        let (rig, said) = (Rig::new(), said_of(&sample));
        copy(&sample, &rig.path("state"));
        assert_eq!(json!(rig.stored_events()), said["events"]);

        set_up_after_first_moves(&rig.table);
        rig.table.start_clock();
        let config = sample.with_file_name("boardwatch.toml");
        let daemon = rig.start_with(rig.run().arg("--config").arg(config));
        assert_serves_all_that_it_did(&daemon, &said);
        let token = format!("Authorization: Bearer {}", said["token"].as_str().unwrap());
        let session = daemon.request("/api/session", &[token]).json();
        assert_eq!(session["name"], "Chief");

        rig.play(&[Wait(1_500), Play(G1, F3)]);
        let made = daemon.feed().until_move("g1f3");
        let last = said["events"].as_array().unwrap().last().unwrap();
        assert_eq!(
            (&made["game_id"], &made["ply"]),
            (&last["game_id"], &json!(3))
        );
    }
}

#[test]
fn a_hubs_journal_evidence_and_tournament_open() {
    for sample in released("hub") {
        let (hall, said) = (Hall::of(1), said_of(&sample));
        copy(&sample, &hall.path("state"));
        assert_eq!(json!(hall.stored_events()), said["events"]);
        assert_serves_all_that_it_did(&hall.hub(), &said);
    }
}

#[test]
fn a_machine_with_many_boards_keeps_their_numbers_and_games() {
    for sample in released("many") {
        let (state, boards) = (
            TempDir::new().unwrap(),
            LiveChessSimulator::start(2).unwrap(),
        );
        copy(&sample, state.path());
        let daemon = watch_through_livechess(state.path(), &boards);
        boards.tables[1].lift(A2);
        Players::at(&daemon, 40, &boards.tables[1]);
        assert_serves_all_that_it_did(&daemon, &said_of(&sample));
    }
}

#[test]
fn a_certabo_calibration_names_the_pieces_in_mid_game() {
    for sample in released("certabo") {
        let rig = certabo_rig();
        copy(&sample, &rig.path("state"));
        set_up_after_first_moves(&rig.table);
        let daemon = rig.start();
        rig.play(&[Wait(1_500), Play(G1, F3)]);
        assert_eq!(daemon.feed().until_move("g1f3")["ply"], 3);
    }
}

#[test]
fn a_trace_a_recording_and_a_bundle_replay_to_their_record() {
    for name in ["trace.jsonl", "recording.jsonl", "bundle.jsonl"] {
        for sample in released(name) {
            let mut replay = boardwatch();
            replay.args(["replay", "--json"]).arg(sample);
            let events = json_lines(&output_of(&mut replay));
            assert_eq!(violations(&events), ["touch_move"]);
            assert_eq!(each(&events, "ruling", "upheld"), [true]);
            assert_eq!(each(&events, "game", "result")[0], "0-1");
        }
    }
}

#[test]
fn a_clubs_book_keeps_its_changes() {
    for sample in released("club.toml") {
        let poster = output_of(boardwatch().arg("rules").arg(sample));
        for words in ["Tuesday night blitz", "Phones off", "after 50 moves"] {
            assert!(poster.contains(words), "{poster}");
        }
    }
}

#[test]
fn a_hubs_journal_or_a_tournament_from_a_newer_version_is_left_untouched() {
    let make_newer = |hall: &Hall, name: &str| {
        copy(&released("hub")[0], &hall.path("state"));
        let path = hall.path("state").join(name);
        let database = rusqlite::Connection::open(&path).unwrap();
        database.pragma_update(None, "user_version", 999).unwrap();
        drop(database);
        (fs::read(&path).unwrap(), path)
    };
    let hall = Hall::of(1);
    let (before, path) = make_newer(&hall, "journal.db");
    assert!(refusal_of(&mut hall.run()).contains("newer"));
    assert!(fs::read(path).unwrap() == before);

    let (before, path) = make_newer(&hall, "tournament.db");
    let mut hub = hall.hub();
    assert!(hub.get("/api/tournament").text().contains("newer"));
    hub.stop();
    assert!(fs::read(path).unwrap() == before);
}
