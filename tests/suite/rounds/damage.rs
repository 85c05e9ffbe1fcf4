//! The tournament's file is harmed, and its results come back.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use super::*;

const PAGE: usize = 4_096;

/// Each round's one game gets a result, and the last round stays open.
fn enter_results(daemon: &Daemon, rounds: u32) {
    for round in 1..=rounds {
        let file = format!("Round,Board,White,Black\n{round},2,Player One,Player Two\n");
        assert_eq!(upload(daemon, "pairings", &file).0, 200);
        command(daemon, json!({"do": "start_round", "round": round}));
        let result = json!({"pairing": round, "game": 1, "result": "1-0"});
        command(daemon, json!({"do": "confirm", "results": [result]}));
        if round < rounds {
            command(daemon, json!({"do": "close_round", "round": round}));
        }
    }
}

fn doubts(daemon: &Daemon) -> Value {
    daemon.get("/api/tournament").json()["doubts"].take()
}

#[track_caller]
fn assert_told(daemon: &Daemon, words: &str) {
    let doubts = doubts(daemon);
    assert_eq!(doubts[0]["kind"], "recovered", "{doubts}");
    assert!(
        doubts[0]["text"].as_str().unwrap().contains(words),
        "{doubts}"
    );
}

fn spoil_page(path: &Path, page: usize) {
    let mut bytes = fs::read(path).unwrap();
    bytes[page * PAGE..][..PAGE].fill(0x55);
    fs::write(path, bytes).unwrap();
}

#[test]
fn results_outlast_any_bad_page_and_an_emptied_or_deleted_file() {
    let rig = Rig::new();
    let path = rig.path("state/tournament.db");
    let mut daemon = rig.start();
    enter_results(&daemon, 2);
    let results = export(&daemon, "results.csv");
    daemon.stop();
    let pages = fs::read(&path).unwrap().len() / PAGE;
    for harm in 0..pages + 2 {
        match harm.checked_sub(pages) {
            None => spoil_page(&path, harm),
            Some(0) => fs::write(&path, "").unwrap(),
            Some(_) => fs::remove_file(&path).unwrap(),
        }
        let mut daemon = rig.start();
        assert_eq!(export(&daemon, "results.csv"), results, "harm {harm}");
        assert_told(&daemon, "has every change");
        command(&daemon, doubts(&daemon)[0]["answers"][0]["command"].take());
        assert_eq!(doubts(&daemon), json!([]));
        daemon.stop();
    }
    assert_eq!(doubts(&rig.start()), json!([]));
}

#[test]
fn results_and_a_game_since_outlast_a_power_cut_that_loses_the_log() {
    let rig = Rig::new();
    let mut daemon = rig.start();
    import(
        &rig,
        "import",
        &format!("{ONE_PAIRING}2,Player Three,,Player Four,\n"),
    );
    daemon.stop();
    let mut daemon = rig.start();
    start_round(&daemon);
    let result = json!({"pairing": 2, "game": 1, "result": "1-0"});
    command(&daemon, json!({"do": "confirm", "results": [result]}));
    rig.play(&[StartClock(300_000)]);
    rig.play(FOOLS_MATE);
    until_game(&daemon, "proposed");
    let results = export(&daemon, "results.csv");
    daemon.kill();
    fs::remove_file(rig.path("state/tournament.db-wal")).unwrap();

    let daemon = rig.start();
    assert_eq!(export(&daemon, "results.csv"), results);
    assert_told(&daemon, "had lost its latest changes");
}

#[test]
fn a_file_that_is_deleted_in_use_is_written_again_with_its_finished_tournaments() {
    let rig = Rig::new();
    let mut daemon = rig.start();
    enter_results(&daemon, 1);
    let results = export(&daemon, "results.csv");
    command(&daemon, json!({"do": "close_round", "round": 1}));
    command(&daemon, json!({"do": "finish"}));
    fs::remove_file(rig.path("state/tournament.db")).unwrap();
    command(
        &daemon,
        json!({"do": "set_name", "name": "Second", "site": ""}),
    );
    assert_told(&daemon, "written again");
    daemon.kill();
    fs::remove_dir_all(rig.path("state/tournament-copies")).unwrap();

    let daemon = rig.start();
    assert_eq!(daemon.get("/api/tournament").json()["name"], "Second");
    assert_eq!(export(&daemon, "results.csv?tournament=1"), results);
}

#[test]
fn if_the_newest_copy_is_bad_too_the_td_is_told_how_much_is_lost() {
    let rig = Rig::new();
    let mut daemon = rig.start();
    enter_results(&daemon, 2);
    daemon.stop();
    let copies = fs::read_dir(rig.path("state/tournament-copies")).unwrap();
    let copies = Vec::from_iter(copies.map(|it| it.unwrap().path()));
    assert_eq!(copies.len(), 5);
    spoil_page(copies.iter().max().unwrap(), 2);
    spoil_page(&rig.path("state/tournament.db"), 2);

    let daemon = rig.start();
    assert_told(&daemon, "No copy has the last 1 ");
    assert_eq!(
        export(&daemon, "results.csv").matches("confirmed").count(),
        1
    );
}

#[test]
fn what_is_no_backup_is_refused_and_changes_nothing() {
    let rig = Rig::new();
    let daemon = rig.start();
    assert_eq!(daemon.get("/api/tournament/backup").status, 404);
    enter_results(&daemon, 1);
    let results = export(&daemon, "results.csv");
    for (file, cause) in [("", "holds no tournament"), (&results, "not a database")] {
        let (status, refusal) = upload(&daemon, "backup", file);
        assert_eq!(status, 400);
        assert!(
            refusal["error"].as_str().unwrap().contains(cause),
            "{refusal}"
        );
    }
    assert_eq!(export(&daemon, "results.csv"), results);
}

#[test]
fn a_command_that_is_sent_again_after_a_restart_is_done_once() {
    let rig = Rig::new();
    let mut daemon = rig.start();
    import(&rig, "import", ONE_PAIRING);
    let swap = json!({"do": "swap_colours", "pairing": 1, "game": 1, "id": "first"});
    command(&daemon, swap.clone());
    daemon.kill();
    let daemon = rig.start();
    command(&daemon, swap);
    assert_eq!(
        until_game(&daemon, "not_started")["white"]["name"],
        "Player Two"
    );
}
