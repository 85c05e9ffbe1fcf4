//! `boardwatch doctor`, with simulators plugged in.

use boardwatch::unstable::simulator::{BoardModel, ChainSimulator, LiveChessSimulator, Simulator};
use serde_json::Value;
use shakmaty::Square;
use tempfile::TempDir;

use crate::harness::{Daemon, boardwatch};

/// A simulator, the directory that must outlive it, and its `--board`.
fn simulate(model: BoardModel, kind: &str) -> (TempDir, Simulator, String) {
    let directory = TempDir::new().unwrap();
    let simulator = Simulator::start(model, directory.path().join("port")).unwrap();
    let board = format!("{kind}:{}", simulator.path().display());
    (directory, simulator, board)
}

/// The exit status, and each finding as "check level: text".
fn doctor(args: &[&str]) -> (Option<i32>, String) {
    let state = tempfile::tempdir().unwrap();
    let output = boardwatch()
        .args(["doctor", "--json", "--state-dir"])
        .arg(state.path())
        .args(args)
        .output()
        .unwrap();
    let findings = serde_json::Deserializer::from_slice(&output.stdout).into_iter();
    let describe = |finding: Value| {
        let [check, level, text] =
            ["check", "level", "text"].map(|key| finding[key].as_str().unwrap());
        format!("{check} {level}: {text}\n")
    };
    (
        output.status.code(),
        findings.map(Result::unwrap).map(describe).collect(),
    )
}

#[track_caller]
fn assert_says(findings: &str, phrases: &[&str]) {
    for phrase in phrases {
        assert!(findings.contains(phrase), "no {phrase:?} in:\n{findings}");
    }
}

#[test]
fn it_shows_the_board_and_the_clock() {
    let (_directory, simulator, board) = simulate(BoardModel::Dgt, "dgt");
    simulator.lift(Square::G1);
    simulator.set_times(420_000, 180_000);
    simulator.set_battery_low(true);
    let (status, findings) = doctor(&["--board", &board]);
    let expected = [
        "board ok: A DGT board on",
        "1  R N B Q K B . R",
        "times ok: 0:07:00 and 0:03:00, stopped",
        "health warning: The clock's batteries are low",
    ];
    assert_says(&findings, &expected);
    // The machine that runs the tests may have faults of its own.
    assert_eq!(status, Some(findings.contains(" fault: ").into()));
    assert_eq!(simulator.forbidden(), b"");
}

#[test]
fn one_fault_does_not_hide_the_next() {
    let (directory, _simulator, board) = simulate(BoardModel::Sentio, "certabo");
    let config = directory.path().join("boardwatch.toml");
    std::fs::write(&config, "\nbaord = 1\n").unwrap();
    let clock = format!("line:{}", directory.path().join("absent").display());
    let (status, findings) = doctor(&[
        "--config",
        config.to_str().unwrap(),
        "--board",
        &board,
        "--clock",
        &clock,
    ]);
    let expected = [
        "config fault",
        "baord",
        &format!("are free for {}/", std::env::temp_dir().display()),
        "absent does not exist. Check",
        "health fault: This board (TabuTronic",
    ];
    assert_says(&findings, &expected);
    assert_eq!(status, Some(1));
}

#[test]
fn a_board_that_a_daemon_holds_is_left_to_it() {
    let (directory, _simulator, board) = simulate(BoardModel::Dgt, "dgt");
    let mut run = boardwatch();
    run.args(["run", "--listen", "127.0.0.1:0", "--board", &board]);
    let daemon = Daemon::spawn(run.arg("--state-dir").arg(directory.path().join("state")));
    daemon.wait_for_log("watching the DGT board");
    let (_, findings) = doctor(&["--board", &board]);
    assert_says(&findings, &["ports fault", "perhaps another boardwatch"]);
}

#[test]
fn a_certificate_that_would_stop_the_daemon_is_a_fault() {
    let (directory, _simulator, board) = simulate(BoardModel::Dgt, "dgt");
    let config = directory.path().join("boardwatch.toml");
    std::fs::write(directory.path().join("a.pem"), "not a certificate").unwrap();
    std::fs::write(&config, "tls-cert = 'a.pem'\ntls-key = 'a.pem'\n").unwrap();
    let (status, findings) = doctor(&["--config", config.to_str().unwrap(), "--board", &board]);
    assert_says(&findings, &["config fault", "a.pem", "board ok"]);
    assert_eq!(status, Some(1));
}

#[test]
fn it_lists_the_boards_of_a_chain_and_says_why_livechess_has_none() {
    let directory = TempDir::new().unwrap();
    let chain = ChainSimulator::start(2, directory.path().join("chain")).unwrap();
    let livechess = LiveChessSimulator::start(0).unwrap();
    let (status, findings) = doctor(&[
        &format!("--board=dgt-bus:{}", chain.path().display()),
        &format!("--board=livechess:{}", livechess.address()),
    ]);
    assert_says(
        &findings,
        &["serial 6310, serial 6411", "has no active board"],
    );
    assert_eq!(status, Some(1));
}
