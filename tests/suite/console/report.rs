//! The move list and the incident report say what happened, and how it is known.

use serde_json::json;

use super::*;
use crate::harness::{Browser, eventually};

#[test]
fn the_report_has_what_an_appeal_needs_and_a_guess_is_marked_until_it_is_confirmed() {
    let rig = Rig::new();
    let daemon = rig.start_with(rig.run().args(["--rules", "fide"]));
    let mut feed = daemon.feed();
    rig.play(&[
        StartClock(3_600_000),
        Play(E2, E4),
        Play(E7, E5),
        Play(G1, G3),
    ]);
    let game_id = feed.until_alert("illegal_move")["game_id"].take();
    let browser = Browser::open(url(&link(&rig, &["--name", "Chief"])));
    browser.tap("Illegal move");
    browser.tap("Get the ruling");
    browser.wait_for("No claim: illegal move");
    browser.tap("Accept");
    feed.until(|event| event["action"]["do"] == "accept");
    rig.table.pause_clock();
    feed.until_alert("clock_stopped");
    rig.play(&[Carry(G3, G1)]);
    feed.until(|event| event["type"] == "take_back");
    rig.play(&[Press(boardwatch_core::chess::Side::Black)]);
    rig.table.start_clock();
    daemon.until_live(1, |live| live["view"]["clock"]["running"] == "white");
    rig.play(&[Play(G1, F3)]);
    feed.until_move("g1f3");
    let penalty = json!({"id": "a", "td": "Chief", "game_id": game_id, "ply": 3,
                         "do": "penalty", "side": "white", "offence": "touch_move"});
    assert_eq!(daemon.post("/api/boards/1/actions", &penalty).status, 200);

    rig.table.unplug();
    feed.until_alert("board_lost");
    rig.play(&[Carry(B8, C6), Carry(F1, B5)]);
    rig.table.replug().unwrap();
    feed.until_move("f1b5");
    let show = |screen: &str| {
        let id = game_id.as_str().unwrap();
        browser.go_to(&format!("/boards/1/games/{id}{screen}"));
    };
    show("/report");
    for words in [
        "Alert 1: Illegal move.",
        "No claim: illegal move. Chief steps in, with no claim.",
        "Ruling 1: the TD stepped in (illegal move).",
        "Penalty: touch-move.",
        "Evidence for alert 1: illegal move",
        "Evidence for Chief’s penalty: the lifts around 2.Nf3",
        "White knight put on f3",
        "Stopped after 1…e5.",
        "3.Bb5 a guess",
        "The record has 2 guessed half-moves.",
    ] {
        browser.wait_for(words);
    }
    browser.assert_fits_a_phone();

    show("");
    browser.wait_for("Bb5 a guess");
    assert_eq!(
        browser.run("return document.querySelectorAll('.moves .faulty').length"),
        0
    );
    browser.tap("Put the moves right");
    browser.tap("Confirm these moves");
    browser.wait_for("Bb5 entered");

    browser.tap("Correct the position");
    browser.fill("Move number", "7");
    browser.tap("Go on from this position");
    eventually("the number", || {
        let fen = daemon.get("/api/boards").json()[0]["view"]["fen"].take();
        fen.as_str()?.ends_with(" 7").then_some(())
    });
    browser.wait_for("Moves are missing.");
    assert_eq!(browser.errors(), [] as [Value; 0]);
}
