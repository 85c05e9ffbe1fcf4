//! An event's terms, set in Chromium and played at a simulated board.

use serde_json::json;
use shakmaty::Color::{self, Black, White};
use shakmaty::Square;

use super::*;
use crate::harness::hall::Hall;
use crate::harness::read_pgn;

const START: &str = "qnbrnkrb/pppppppp/8/8/8/8/PPPPPPPP/QNBRNKRB";

/// Swaps a king and its rook, with the king off the board meanwhile.
fn castle(rig: &Rig, color: Color, king: Square, rook: Square) {
    for square in [king, rook] {
        rig.table.lift(square);
        rig.play(&[Wait(400)]);
    }
    for (square, piece) in [(king, color.rook()), (rook, color.king())] {
        rig.table.place(square, piece);
        rig.play(&[Wait(400)]);
    }
}

#[test]
fn a_chess960_armageddon_is_set_from_a_phone_and_exported_for_python_chess() {
    let hall = Hall::of(1);
    let hub = hall.hub();
    let (rig, _board) = hall.board(1);
    assert_eq!(upload(&hub, "pairings", ONE_PAIRING).0, 200);
    let browser = hall.console();
    browser.go_to("/rounds/tournament");
    browser.tap("Chess960");
    browser.fill("Starting position", "1030");
    browser.wait_for("numbered from 0 to 959");
    browser.press('\u{e003}');
    browser.wait_for("Position 103 is QNBRNKRB");
    browser.tap("Armageddon");
    browser.fill("Default time", "0");
    browser.tap("no clock to read");
    browser.assert_fits_a_phone();
    browser.tap("Save");
    browser.wait_for("Saved.");
    browser.go_to("/rounds/1");
    browser.wait_for("Chess960, position 103 · Black has draw odds");
    browser.wait_for("The start is QNBRNKRB.");
    browser.tap("Start round");
    until_seated(&hub, 1, "Player One");
    rig.table.set_up(&START.parse().unwrap());
    browser.wait_until_gone("Not ready");
    browser.wait_for("Neither Player One nor Player Two has moved.");
    browser.assert_fits_a_phone();

    castle(&rig, White, F1, G1);
    browser.wait_for("Player Two has not moved.");
    castle(&rig, Black, F8, G8);
    browser.wait_until_gone("Not moved yet");
    browser.go_to("/boards/1");
    browser.wait_for("Chess960, position 103");
    browser.go_to("/rounds/1/pairings/1");
    browser.tap("Draw, counted 0–1");
    assert_eq!(until_game(&hub, "confirmed")["result"], "0-1");
    let game = &read_pgn(&export(&hub, "games.pgn"))[0];
    assert_eq!(game["moves"], json!(["f1g1", "f8g8"]));
    assert_eq!(browser.errors(), [""; 0]);
}

#[test]
fn one_game_is_made_chess960_with_no_clock_and_keeps_its_rights_through_a_correction() {
    let hall = Hall::of(1);
    let hub = hall.hub();
    let (rig, _board) = hall.board(1);
    rig.table.set_up(&START.parse().unwrap());
    let live = hub.until_live(1, |live| live["view"]["board"] == START);
    let game = format!("/boards/1/games/{}", live["game_id"].as_str().unwrap());
    let browser = hall.console();
    browser.go_to(&format!("{game}/details"));
    browser.tap("Chess960");
    browser.tap("This board has no clock");
    browser.assert_fits_a_phone();
    browser.tap("Save and check the clock");
    browser.wait_for("No clock is read at this board");

    for (from, to) in [(E2, E4), (E7, E5)] {
        let pawn = rig.table.lift(from).unwrap();
        rig.table.place(to, pawn);
        hub.until_live(1, |live| {
            let fen = live["view"]["fen"].as_str().unwrap_or_default();
            fen.starts_with(&rig.table.board().to_string())
        });
    }
    browser.go_to(&format!("{game}/position"));
    browser.wait_for("The real board shows this.");
    browser.run("document.querySelector('[data-square=d1]').dispatchEvent(new Event('click'))");
    browser.wait_for("differs on 1 marked square");
    browser.tap("Go on from this position");
    let corrected = "qnbrnkrb/pppp1ppp/8/4p3/4P3/8/PPPP1PPP/QNB1NKRB w Kkq - 0 2";
    hub.until_live(1, |live| live["view"]["fen"] == corrected);
    assert_eq!(browser.errors(), [""; 0]);
}
