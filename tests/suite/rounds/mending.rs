//! The TD puts a game's moves right, in a browser.

use super::*;
use crate::harness::read_pgn;

const AFTER_THE_GAP: &str = "r3k2r/2qbbppp/p2p1n2/npp1p3/4P3/2PP1N1P/PPB2PP1/R1BQKN1R";
const WHOLE_GAME: &str = "e2e4 e7e5 g1f3 b8c6 f1b5 a7a6 b5a4 g8f6 d2d3 f8e7 c2c3 b7b5 a4b3 d7d6 h2h3 \
                          c6a5 b3c2 c7c5 b1d2 d8c7 d2f1 c8d7 f1g3 g7g6 c1e3 h7h5 a2a3 h5h4";

fn moves_of(pgn: &str) -> Vec<Value> {
    read_pgn(pgn).iter().map(|it| it["moves"].clone()).collect()
}

/// Taps a move, once the editor shows the position that it is played from.
fn tap_move(browser: &Browser, board: &str, squares: [&str; 2]) {
    let shown = "return document.querySelector('.diagram').dataset.board";
    eventually(board, || (browser.run(shown) == board).then_some(()));
    for square in squares {
        let square = format!("document.querySelector('[data-square={square}]')");
        browser.run(&format!("{square}.dispatchEvent(new Event('click'))"));
    }
}

#[test]
fn a_gap_of_ten_moves_is_mended_in_play_and_the_export_and_the_broadcast_have_one_whole_game() {
    let rig = Rig::new();
    let daemon = rig.start();
    import(&rig, "import", ONE_PAIRING);
    command(
        &daemon,
        json!({"do": "set_broadcast", "on": true, "delay_s": 0}),
    );
    start_round(&daemon);
    until_seated(&daemon, 1, "Player One");
    let mut feed = daemon.feed();
    rig.play(&[StartClock(3_600_000), Play(E2, E4), Play(E7, E5)]);
    feed.until_move("e7e5");
    rig.table.unplug();
    feed.until_alert("board_lost");
    rig.table.set_up(&AFTER_THE_GAP.parse().unwrap());
    rig.table.replug().unwrap();
    rig.wait_until_seen_by(&daemon);
    rig.play(&[Play(F1, G3), Play(G7, G6), Play(C1, E3), Play(H7, H5)]);
    feed.until_move("h7h5");
    assert_eq!(moves_of(&export(&daemon, "games.pgn")).len(), 2);

    let browser = console_at(&rig);
    browser.tap("Moves cannot be followed");
    browser.tap("Edit the moves");
    browser.wait_for("What the board had");
    browser.fill("Moves", "2.Nf3 Nc6 3.Bb6");
    browser.wait_for("White's move 3, \"Bb6\", is not a legal move there.");
    browser.tap("Clear");
    let typed = "2.Nf3 Nc6 3.Bb5 a6 4.Ba4 nf6 {book} 5.d3 Be7 6.c3 b5 7.Bb3 d6 8.h3 Na5 9.Bc2 c5 10.Nbd2 Qc7 11.Nf1";
    browser.fill("Moves", typed);
    browser.wait_for("differ from it on 2 marked squares");
    browser.assert_fits_a_phone();
    rig.play(&[Play(A2, A3)]);
    feed.until_move("a2a3");
    tap_move(
        &browser,
        &AFTER_THE_GAP.replace("r3k2r/2qb", "r1b1k2r/2q1"),
        ["c8", "d7"],
    );
    browser.wait_for("20 half-moves go on record, from 2.Nf3 to 11...Bd7.");
    browser.tap("Save the moves");
    browser.wait_for("Chief edits the moves.");
    browser.wait_for("Bd7 entered");

    rig.play(&[Play(H5, H4)]);
    assert_eq!(feed.until_move("h5h4")["ply"], 28);
    let whole = [json!(Vec::from_iter(WHOLE_GAME.split_whitespace()))];
    assert_eq!(moves_of(&export(&daemon, "games.pgn")), whole);
    let file = rig.path("state/broadcast/tournament-1/round-1/games.pgn");
    let read = || fs::read_to_string(&file).ok();
    let broadcast = eventually("the last move", || {
        read().filter(|it| it.contains("14... h4"))
    });
    assert_eq!(moves_of(&broadcast), whole);
    assert_eq!(browser.errors(), [] as [Value; 0]);
}

#[test]
fn a_pairing_with_no_sensor_board_is_entered_from_its_scoresheet_and_that_is_undone() {
    let rig = Rig::new();
    let daemon = rig.start();
    import(&rig, "import", &ONE_PAIRING.replace("\n1,", "\n2,"));
    start_round(&daemon);
    let browser = console_at(&rig);
    browser.wait_for("Rounds");
    browser.go_to("/rounds/1/pairings/1");
    browser.tap("Enter the moves");
    browser.fill("Moves", "1. f3 e5 2. g4 Qh4# 0-1");
    browser.wait_for("The 0–1 at the end is not entered as the result.");
    browser.assert_fits_a_phone();
    browser.tap("Save the moves");
    browser.wait_for("Moves, entered by Chief");
    let exported = || moves_of(&export(&daemon, "games.pgn"));
    assert_eq!(exported(), [json!(["f2f3", "e7e5", "g2g4", "d8h4"])]);
    browser.tap("Undo");
    browser.wait_for("Enter the moves");
    assert_eq!(exported(), [json!([])]);
    assert_eq!(browser.errors(), [] as [Value; 0]);
}
