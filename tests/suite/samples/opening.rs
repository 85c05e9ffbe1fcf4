use std::fs;
use std::path::{Path, PathBuf};

use boardwatch::unstable::demo::DemoStep::*;
use serde_json::{Value, json};
use shakmaty::Square::*;

use super::{certabo_rig, set_up_after_first_moves, shelf};
use crate::harness::hall::Hall;
use crate::harness::{
    Daemon, Rig, boardwatch, copy, each, json_lines, output_of, refusal_of, violations,
};
use crate::json::includes;

fn releases() -> Vec<PathBuf> {
    let folders = fs::read_dir(shelf()).unwrap();
    let releases: Vec<_> = folders.map(|it| it.unwrap().path()).collect();
    assert!(!releases.is_empty());
    releases
}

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
    for release in releases() {
        let (rig, said) = (Rig::new(), said_of(&release.join("board")));
        copy(&release.join("board"), &rig.path("state"));
        assert_eq!(json!(rig.stored_events()), said["events"]);

        set_up_after_first_moves(&rig.table);
        rig.table.start_clock();
        let config = release.join("boardwatch.toml");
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
    for release in releases() {
        let (hall, said) = (Hall::of(1), said_of(&release.join("hub")));
        copy(&release.join("hub"), &hall.path("state"));
        assert_eq!(json!(hall.stored_events()), said["events"]);
        assert_serves_all_that_it_did(&hall.hub(), &said);
    }
}

#[test]
fn a_certabo_calibration_names_the_pieces_in_mid_game() {
    for release in releases() {
        let rig = certabo_rig();
        copy(&release.join("certabo"), &rig.path("state"));
        set_up_after_first_moves(&rig.table);
        let daemon = rig.start();
        rig.play(&[Wait(1_500), Play(G1, F3)]);
        assert_eq!(daemon.feed().until_move("g1f3")["ply"], 3);
    }
}

#[test]
fn a_trace_and_a_recording_replay_to_their_record() {
    for release in releases() {
        for name in ["trace.jsonl", "recording.jsonl"] {
            let mut replay = boardwatch();
            replay.args(["replay", "--json"]).arg(release.join(name));
            let events = json_lines(&output_of(&mut replay));
            assert_eq!(violations(&events), ["touch_move"]);
            assert_eq!(each(&events, "ruling", "upheld"), [true]);
            assert_eq!(each(&events, "game", "result")[0], "0-1");
        }
    }
}

#[test]
fn a_clubs_book_keeps_its_changes() {
    for release in releases() {
        let poster = output_of(boardwatch().arg("rules").arg(release.join("club.toml")));
        for words in ["Tuesday night blitz", "Phones off", "after 50 moves"] {
            assert!(poster.contains(words), "{poster}");
        }
    }
}

#[test]
fn a_hubs_journal_or_a_tournament_from_a_newer_version_is_left_untouched() {
    let make_newer = |hall: &Hall, name: &str| {
        copy(&releases()[0].join("hub"), &hall.path("state"));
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
