//! Each mistake gets status 2, and one message that names the cause.

use std::fs;
use std::process::Command;

use crate::harness::{Rig, boardwatch, refusal_of};

#[track_caller]
fn assert_refused(command: &mut Command, words: &[&str]) {
    let message = refusal_of(command);
    assert_eq!(message.matches("error:").count(), 1, "{message}");
    assert!(words.iter().all(|word| message.contains(word)), "{message}");
}

#[test]
fn a_second_daemon_on_the_directory_the_port_or_the_address_is_refused() {
    let (rig, other) = (Rig::new(), Rig::new());
    let first = rig.start();
    let address = first.address();
    let run = |state: &Rig, port: &Rig, address: &str| {
        let mut command = state.command("run");
        let board = format!("dgt:{}", port.table.path().display());
        command.args(["--board", &board, "--listen", address]);
        command
    };
    let free = "127.0.0.1:0";
    assert_refused(
        &mut run(&rig, &other, free),
        &["another boardwatch", "--state-dir"],
    );
    assert_refused(&mut run(&other, &rig, free), &["/board is in use"]);
    assert_refused(&mut run(&other, &other, &address), &[&address, "--listen"]);
    rig.wait_until_seen_by(&first);
}

#[test]
fn a_broken_config_or_flag_is_named() {
    let rig = Rig::new();
    let config = rig.path("club.toml");
    assert_refused(
        rig.run().arg("--config").arg(&config),
        &["club.toml", "No such file"],
    );
    fs::write(&config, "board-number = 3\nlisen = '0.0.0.0:8064'").unwrap();
    assert_refused(
        rig.run().arg("--config").arg(&config),
        &["club.toml, line 2", "`lisen`"],
    );
    assert_refused(rig.run().args(["--rules", "fida"]), &["fida", "fide-blitz"]);
    assert_refused(
        rig.run().args(["--time-control", "soon"]),
        &["--time-control"],
    );
    assert_refused(
        rig.run().arg("--syzygy").arg(rig.path("tables")),
        &["tables"],
    );
    assert_refused(
        rig.run().env("BOARDWATCH_TOKEN", ""),
        &["BOARDWATCH_TOKEN", "empty"],
    );
    assert!(!rig.path("state").exists());

    assert_refused(
        rig.run().arg("--record").arg(rig.path("no/file")),
        &["cannot record to"],
    );
    fs::remove_dir_all(rig.path("state")).unwrap();
    fs::write(rig.path("state"), "a file").unwrap();
    assert_refused(&mut rig.run(), &["as the state directory"]);
}

#[test]
fn a_broken_trace_is_named_with_its_line() {
    let rig = Rig::new();
    let trace = rig.path("game.jsonl");
    assert_refused(
        boardwatch().arg("replay").arg(&trace),
        &["game.jsonl", "No such file"],
    );
    fs::write(
        &trace,
        "\n{\"ms\": 0, \"type\": \"square\", \"square\": \"j9\", \"piece\": null}",
    )
    .unwrap();
    assert_refused(
        boardwatch().arg("replay").arg(&trace),
        &["game.jsonl, line 2", "j9"],
    );
}

#[test]
fn a_journal_or_game_that_is_not_there_is_named() {
    let rig = Rig::new();
    assert_refused(&mut rig.command("events"), &["there is no journal in"]);
    rig.start().stop();
    assert_refused(rig.command("trace").arg("1234"), &["no game \"1234\""]);
}

#[test]
fn a_newer_journal_or_checkpoint_is_refused_untouched() {
    for change in [
        "PRAGMA user_version = 999",
        "UPDATE state SET checkpoint = json_set(checkpoint, '$.referee.version', 999)",
    ] {
        let rig = Rig::new();
        rig.start().stop();
        let path = rig.path("state/journal.db");
        rusqlite::Connection::open(&path)
            .unwrap()
            .execute_batch(change)
            .unwrap();
        let before = fs::read(&path).unwrap();
        assert_refused(&mut rig.run(), &["journal.db", "a newer boardwatch"]);
        assert_eq!(fs::read(&path).unwrap(), before);
    }
}

#[test]
fn an_earlier_recording_is_not_overwritten() {
    let rig = Rig::new();
    fs::write(rig.path("day.jsonl"), "earlier").unwrap();
    rig.start_with(rig.run().arg("--record").arg(rig.path("day.jsonl")))
        .stop();
    assert_eq!(
        fs::read_to_string(rig.path("day.jsonl.1")).unwrap(),
        "earlier"
    );
    assert!(
        fs::read_to_string(rig.path("day.jsonl"))
            .unwrap()
            .contains("\"bytes\"")
    );
}
