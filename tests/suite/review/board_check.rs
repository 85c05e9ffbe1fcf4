//! The board check at simulated boards: in a browser, and in `doctor`.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use boardwatch_core::chess::Side;
use shakmaty::Board;

use super::*;
use crate::harness::hall::Hall;

const FORWARD: &str = "8/8/rnbqkbnr/pppppppp/PPPPPPPP/RNBQKBNR/8/8";
const WITH_F5_DEAD: &str = "8/8/rnbqkbnr/ppppp1pp/PPPPPPPP/RNBQKBNR/8/8";
const SLOW_MS: u64 = 2_500;

/// A person at a board, with a phone.
struct Checker<'a> {
    rig: &'a Rig,
    /// The board's own.
    daemon: &'a Daemon,
    browser: Browser,
}

impl Checker<'_> {
    fn view(&self) -> Value {
        self.daemon.get("/api/boards").json()[0]["view"]["board_check"].take()
    }

    fn hold(&self, square: Square, ms: u64, times: usize) {
        (0..times).for_each(|_| hold(self.rig, square, ms, || self.view()["board"].take()));
    }

    fn arrange(&self, fen: &str) {
        self.rig.table.set_up(&fen.parse().unwrap());
    }

    fn at(&self, step: usize) -> &Self {
        self.browser.wait_for(&format!("Step {step} of 18"));
        self
    }

    /// From the queue to the end of the real touches.
    fn measure_hands(&self, forward: &str, slow_ms: u64) {
        for control in ["Settings", "The boards", "Check board 1", "Start the check"] {
            self.browser.tap(control);
        }
        self.at(2).arrange(forward);
        if forward != FORWARD {
            self.browser.wait_for("The board shows nothing on f5.");
            self.browser.tap("It does not show");
        }
        self.at(3).arrange(&Board::new().to_string());
        self.at(4).hold(E2, 0, 6);
        self.at(5).hold(G1, 50, 4);
        self.at(6).hold(B8, slow_ms, 4);
        self.browser.assert_fits_a_phone();
        self.at(7).hold(D2, 1_000, 3);
        self.at(8);
    }

    fn try_moves_and_clock(&self) {
        let table = &self.rig.table;
        self.rig.play(&[Carry(E2, E4), Carry(D7, D5)]);
        self.at(9).rig.play(&[KnockOver(D5), Carry(E4, D5)]);
        self.at(10).rig.play(&[Carry(D8, D5)]);
        self.at(11)
            .arrange("rnb1kbnr/ppp1pppp/8/3q4/8/8/PPPP1PPP/RNBQ1RK1");
        self.at(12)
            .arrange("Qnb1kbnr/1pp1pppp/8/3q4/8/8/1PPP1PPP/qNBQ1RK1");
        self.at(13).hold(D5, 300, 1);
        self.at(14).rig.play(&[Carry(B1, C3)]);
        self.at(15).rig.play(&[StartClock(300_000)]);
        self.rig
            .play(&[Play(H2, H3), Play(H7, H6), Play(G2, G3), Play(G7, G6)]);
        self.at(16);
        table.pause_clock();
        self.at(17);
        table.start_clock();
        table.flag(Side::White);
        self.browser
            .wait_for("A flag is seen, so it can be detected.");
        table.set_times(300_000, 300_000);
        table.set_up(&Board::new());
    }

    /// The outcome, once it is known that nothing in the check was a game or an alert.
    fn outcome(&self) -> Value {
        self.browser.wait_for("The check is over.");
        self.browser.assert_fits_a_phone();
        assert_eq!(
            (self.rig.stored_events(), self.browser.errors()),
            (vec![], vec![])
        );
        self.view()["outcome"].take()
    }
}

#[test]
fn quick_and_slow_hands_get_thresholds_that_fit_each_and_a_dead_square_is_found() {
    let rig = Rig::new();
    let (daemon, browser) = (&rig.start(), console(&rig));
    let checker = Checker {
        rig: &rig,
        daemon,
        browser,
    };
    checker.measure_hands(FORWARD, 100);
    checker.browser.tap("Stop the check");
    let quick = checker.outcome();
    checker
        .browser
        .wait_for("All 64 squares and all 32 pieces are read.");
    drop(checker);
    touch_move(&rig, daemon);
    assert_eq!(
        daemon
            .post("/api/boards/1/check", &json!({"do": "start"}))
            .status,
        409
    );

    let hall = Hall::of(1);
    let (hub, (rig, daemon)) = (hall.hub(), hall.board(1));
    hub.until_all_sent(1);
    let checker = Checker {
        rig: &rig,
        daemon: &daemon,
        browser: hall.console(),
    };
    checker.measure_hands(WITH_F5_DEAD, SLOW_MS);
    assert_eq!(
        hub.get("/api/coverage").json()["unwatched"][0]["why"],
        "being_checked"
    );
    checker.try_moves_and_clock();
    let slow = checker.outcome();
    checker
        .browser
        .wait_for("The board does not read f5 rightly.");
    assert_eq!(
        [&quick["dead_squares"], &slow["dead_squares"]],
        [&json!([]), &json!(["f5"])]
    );

    let [quick_touch, slow_touch] = [&quick, &slow].map(|outcome| {
        let ms = |at| outcome.pointer(at).unwrap().as_u64().unwrap();
        let clear = ms("/longest_adjustment_ms") + ms("/proposal/scan_ms");
        assert!(
            (clear..=(clear + 50).max(900)).contains(&ms("/proposal/touch_ms")),
            "{outcome}"
        );
        ms("/proposal/touch_ms")
    });
    assert!(
        quick_touch < SLOW_MS && SLOW_MS < slow_touch,
        "{quick} {slow}"
    );
    checker.browser.tap("Apply to board 1");
    until_in_force(&daemon, 1, "touch_ms", slow_touch);
    checker.browser.tap("Undo the change");
    until_in_force(&daemon, 1, "touch_ms", 900);
}

#[test]
fn doctor_walks_through_the_check_and_fails_for_a_dead_square() {
    let rig = Rig::new();
    let mut command = rig.command("doctor");
    let board = format!("dgt:{}", rig.table.path().display());
    command.args(["--check", "--json", "--board", &board]);
    let piped = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    let mut doctor = piped.spawn().unwrap();
    let mut said = BufReader::new(doctor.stderr.take().unwrap()).lines();
    let mut until = |words: &str| assert!(said.any(|it| it.unwrap().contains(words)), "{words}");
    let mut keys = doctor.stdin.take().unwrap();
    until("Step 2 of 17");
    rig.table.set_up(&WITH_F5_DEAD.parse().unwrap());
    until("nothing on f5");
    keys.write_all(b"\n").unwrap();
    until("Step 3 of 17");
    keys.write_all(b"q\n").unwrap();
    let output = doctor.wait_with_output().unwrap();
    let findings = json_lines(&String::from_utf8(output.stdout).unwrap());
    let squares = findings.iter().find(|it| it["check"] == "check").unwrap();
    assert!(
        squares["text"]
            .as_str()
            .unwrap()
            .contains("does not read f5")
    );
    assert_eq!(
        (&squares["level"], output.status.code()),
        (&json!("fault"), Some(1))
    );
}
