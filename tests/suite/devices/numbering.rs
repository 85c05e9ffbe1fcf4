//! The TD numbers the boards of one daemon.

use boardwatch::unstable::simulator::{ChainSimulator, LiveChessSimulator};
use serde_json::{Value, json};
use shakmaty::Square::*;
use tempfile::TempDir;

use super::many::{Players, livechess, run};
use crate::harness::{Browser, Daemon, WiFi, sign_in_link};

fn give(daemon: &Daemon, serial: u32, board: u16) -> (u16, Value) {
    let wanted = json!({"id": format!("serial {serial}"), "board": board});
    let reply = daemon.post("/api/numbers", &wanted);
    (reply.status, reply.json())
}

/// A daemon that is watching three boards through LiveChess.
fn three_boards() -> (TempDir, LiveChessSimulator, Daemon) {
    let state = TempDir::new().unwrap();
    let simulator = LiveChessSimulator::start(3).unwrap();
    let daemon = Daemon::spawn(&mut run(state.path(), &[livechess(&simulator)]));
    for (number, table) in (1..).zip(&simulator.tables) {
        Players::at(&daemon, number, table);
    }
    (state, simulator, daemon)
}

#[test]
fn boards_trade_numbers_and_keep_them_through_a_restart_but_not_in_play() {
    let state = TempDir::new().unwrap();
    let chain = ChainSimulator::start(3, state.path().join("chain")).unwrap();
    let sources = [format!("dgt-bus:{}", chain.path().display())];
    let mut daemon = Daemon::spawn(&mut run(state.path(), &sources));
    for (number, (table, square)) in (1..).zip(chain.tables.iter().zip([A2, B2, C2])) {
        table.lift(square);
        Players::at(&daemon, number, table);
    }
    assert_eq!(give(&daemon, 6411, 1).0, 200);
    let (_, numbers) = give(&daemon, 6512, 40);
    assert_eq!(give(&daemon, 6512, 40), (200, numbers.clone()));
    assert_eq!(give(&daemon, 1, 2).0, 409);
    for (number, table) in [2, 1, 40].into_iter().zip(&chain.tables) {
        Players::at(&daemon, number, table);
    }
    daemon.stop();
    assert!(
        !daemon.printed().contains("\"alert\""),
        "{}",
        daemon.printed()
    );

    chain.tables[1].set_up(&shakmaty::Board::new());
    let daemon = Daemon::spawn(&mut run(state.path(), &sources));
    Players::at(&daemon, 1, &chain.tables[1])
        .start_clock()
        .play(E2, E4);
    let mut live = daemon.stream("/api/boards/1/live", &[]);
    live.until(|it| it["view"]["phase"] == "playing");
    assert_eq!(daemon.get("/api/numbers").json(), numbers);
    let (status, refusal) = give(&daemon, 6310, 1);
    assert_eq!(
        (status, &refusal["error"]),
        (
            409,
            &json!("Board 1 has a game in play. Enter its result first.")
        )
    );
}

#[test]
fn a_td_numbers_a_board_by_lifting_its_king_and_reads_what_it_can_know() {
    let (state, simulator, daemon) = three_boards();
    let browser = Browser::open(&sign_in_link(state.path(), "Chief"));
    browser.tap("Boards");
    browser.tap("Number the boards");
    browser.wait_for("Board 3 serial 23948");
    simulator.tables[2].lift(E1);
    browser.wait_for("A king was lifted at board 3");
    browser.assert_fits_a_phone();
    browser.tap("Make it board 1");
    browser.wait_for("Board 1 serial 23948");
    browser.wait_for("Make it board 2");
    Players::at(&daemon, 1, &simulator.tables[2]);

    browser.go_to("/boards/1");
    browser.wait_for("This board times a lift to within 1.3 s");
    browser.wait_for("a flag may not show");
    assert_eq!(browser.errors(), [] as [Value; 0]);
}

#[test]
fn a_second_phone_follows_the_numbering_and_a_lost_answer_numbers_a_board_once() {
    let (state, simulator, daemon) = three_boards();
    let (wifi, link) = (
        WiFi::to(daemon.address()),
        sign_in_link(state.path(), "Chief"),
    );
    let (walker, other) = (wifi.phone(&link), Browser::open(&link));
    for phone in [&walker, &other] {
        phone.tap("Boards");
        phone.tap("Number the boards");
        phone.wait_for("Board 3 serial 23948");
    }
    let king = simulator.tables[2].lift(E1).unwrap();
    for phone in [&walker, &other] {
        phone.wait_for("A king was lifted at board 3");
    }
    simulator.tables[2].place(E1, king);
    Players::at(&daemon, 3, &simulator.tables[2]);

    wifi.lose_answers();
    walker.tap("Make it board 1");
    let numbered = "Board 1 serial 23948 Board 2 serial 23947 Board 3 serial 23946";
    other.wait_for(numbered);
    // Its prompt would name a number that is now another board's.
    other.wait_until_gone("A king was lifted at board 3");
    walker.wait_for("Not confirmed.");
    wifi.mend();
    walker.wait_until_gone("Not live.");
    walker.tap("Send again");
    walker.wait_for("Board 1 has its number.");
    walker.wait_for("Make it board 2");
    walker.wait_for(numbered);
    Players::at(&daemon, 1, &simulator.tables[2]);
    assert_eq!([walker.errors(), other.errors()].concat(), [""; 0]);
}
