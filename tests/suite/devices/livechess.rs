//! LiveChess goes away, or has a serial number that another source has too.

use boardwatch::unstable::simulator::LiveChessSimulator;
use boardwatch_core::chess::Side;
use serde_json::json;
use shakmaty::Square::*;
use tempfile::TempDir;

use super::many::{Players, livechess, run};
use crate::harness::{Daemon, each, eventually, violations};

#[test]
fn a_connection_that_drops_is_reported_and_made_again_and_the_game_goes_on() {
    let (state, simulator) = (
        TempDir::new().unwrap(),
        LiveChessSimulator::start(1).unwrap(),
    );
    let daemon = Daemon::spawn(&mut run(state.path(), &[livechess(&simulator)]));
    let (table, mut feed) = (&simulator.tables[0], daemon.feed());
    let mut players = Players::at(&daemon, 1, table);
    players.start_clock().play(E2, E4);
    feed.until_move("e2e4");
    simulator.set_reachable(false);
    let lost = feed.until_alert("board_lost");
    daemon.wait_for_log("LiveChess cannot be reached");
    table.place(E5, table.lift(E7).unwrap());
    table.press(Side::Black);
    simulator.set_reachable(true);
    feed.until(|event| event["id"] == lost["id"] && event["status"] == "resolved");
    feed.until_move("e7e5");
    players.play(G1, F3).play(B8, C6);
    feed.until_move("b8c6");
    assert_eq!(each(&feed.seen, "move", "san"), ["e4", "e5", "Nf3", "Nc6"]);
    assert_eq!(violations(&feed.seen), [""; 0]);
    assert_eq!(simulator.forbidden(), [""; 0]);
}

#[test]
fn one_serial_number_on_two_sources_is_two_boards_that_never_take_each_others_place() {
    let state = TempDir::new().unwrap();
    let simulators = [(); 2].map(|()| LiveChessSimulator::start(1).unwrap());
    let (sources, tables) = (
        simulators.each_ref().map(livechess),
        simulators.each_ref().map(|it| &it.tables[0]),
    );
    tables[0].lift(A2);
    tables[1].lift(H2);
    let mut daemon = Daemon::spawn(&mut run(state.path(), &sources));
    Players::at(&daemon, 1, tables[0]);
    Players::at(&daemon, 2, tables[1]);
    let numbers = daemon.get("/api/numbers").json();
    daemon.stop();
    for (first, late, square) in [(0, 1, B2), (1, 0, G2)] {
        simulators[late].set_reachable(false);
        tables.iter().for_each(|table| _ = table.lift(square));
        let mut daemon = Daemon::spawn(&mut run(state.path(), &sources));
        Players::at(&daemon, first + 1, tables[first]);
        // The one comes while the other is lost, as if it had been moved.
        simulators[first].set_reachable(false);
        daemon.until_live(first as u16 + 1, |live| live["view"]["board"].is_null());
        simulators[late].set_reachable(true);
        Players::at(&daemon, late + 1, tables[late]);
        simulators[first].set_reachable(true);
        Players::at(&daemon, first + 1, tables[first]);
        assert_eq!(daemon.get("/api/numbers").json(), numbers);
        daemon.stop();
    }
}

#[test]
fn a_board_that_one_source_loses_and_another_finds_keeps_its_number() {
    let state = TempDir::new().unwrap();
    let [from, to] = [(); 2].map(|()| LiveChessSimulator::start(1).unwrap());
    to.set_reachable(false);
    let daemon = Daemon::spawn(&mut run(state.path(), &[&from, &to].map(livechess)));
    Players::at(&daemon, 1, &from.tables[0]);
    from.tables[0].freeze(true);
    daemon.until_live(1, |live| live["view"]["board"].is_null());
    to.tables[0].lift(H2);
    to.set_reachable(true);
    Players::at(&daemon, 1, &to.tables[0]);
    let numbers = || daemon.get("/api/numbers").json();
    assert_eq!(numbers(), json!([{"board": 1, "id": "serial 23946"}]));
    from.tables[0].freeze(false);
    eventually("its namesake", || numbers().get(1).cloned());
    Players::at(&daemon, 2, &from.tables[0]);
    Players::at(&daemon, 1, &to.tables[0]);
}
