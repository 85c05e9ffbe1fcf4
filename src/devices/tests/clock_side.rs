//! The clock's halves get their colours from the play.

use boardwatch_core::Input;
use boardwatch_core::chess::Side::{Black, White};
use shakmaty::Board;

use super::sensor_rig::{Bench, LEFT_RUNS, RIGHT_RUNS, STOPPED};
use super::{AFTER_E4, board, square};
use crate::devices::{ClockKind, Device, DeviceSignal};

/// Plays moves, each with a press, starting with the half that runs now.
fn play_on(bench: &mut Bench, mut running: u8, moves: &str) {
    for squares in moves.split(' ') {
        bench.play(squares);
        running ^= LEFT_RUNS ^ RIGHT_RUNS;
        bench.clock(running);
    }
}

#[test]
fn the_half_that_is_started_is_whites_in_each_game() {
    let mut bench = Bench::new();
    for first in [RIGHT_RUNS, LEFT_RUNS, RIGHT_RUNS] {
        bench.clock(first);
        assert_eq!(bench.told.running(), Some(White));
        assert_eq!(bench.white_is_left(), first == LEFT_RUNS);
        play_on(&mut bench, first, "e2e4 e7e5 g1f3 b8c6 f1b5");
        assert_eq!(
            std::mem::take(&mut bench.told.presses),
            [White, Black, White, Black, White]
        );
        bench.clock(STOPPED);
        bench.set_up(Board::new());
    }
}

#[test]
fn black_may_start_the_game_by_pressing() {
    let mut bench = Bench::new();
    bench.clock(LEFT_RUNS);
    bench.clock(RIGHT_RUNS);
    assert_eq!(bench.told.running(), Some(White));
    play_on(&mut bench, RIGHT_RUNS, "e2e4");
    assert_eq!(bench.told.presses, [Black, White]);
}

#[test]
fn a_clock_left_running_on_blacks_side_is_put_right_at_blacks_press() {
    let mut bench = Bench::new();
    bench.clock(LEFT_RUNS);
    bench.play("e2e4");
    play_on(&mut bench, LEFT_RUNS, "e7e5");
    assert_eq!(bench.told.presses, [Black]);
    assert!(!bench.white_is_left());
}

#[test]
fn white_may_move_before_either_half_is_started() {
    let mut bench = Bench::new();
    bench.play("e2e4");
    bench.wait(2000);
    bench.clock(LEFT_RUNS);
    assert_eq!(bench.told.running(), Some(Black));
    play_on(&mut bench, LEFT_RUNS, "e7e5");
    assert_eq!(bench.told.presses, [Black]);

    let mut bench = Bench::new();
    bench.play("e2e4");
    bench.wait(2000);
    bench.clock(LEFT_RUNS);
    bench.clock(RIGHT_RUNS);
    assert_eq!(bench.told.presses, [White]);
    assert!(bench.white_is_left());
}

#[test]
fn a_press_seen_after_the_reply_or_before_its_move_turns_nothing() {
    let mut late = Bench::new();
    late.clock(LEFT_RUNS);
    late.play("e2e4");
    late.play_at_once("e7e5");
    late.clock(RIGHT_RUNS);

    let mut early = Bench::new();
    early.clock(LEFT_RUNS);
    early.set(square("e2"), None);
    early.clock(RIGHT_RUNS);
    early.set(square("e4"), Some(White.color().pawn()));
    early.wait(5000);
    early.set(square("e7"), None);
    early.clock(LEFT_RUNS);

    assert_eq!(late.told.presses, [White]);
    assert_eq!(early.told.presses, [White, Black]);
    assert!(late.told.news.is_empty() && early.told.news.is_empty());
}

#[test]
fn the_starting_position_reached_in_play_turns_nothing() {
    let mut bench = Bench::new();
    bench.clock(LEFT_RUNS);
    play_on(&mut bench, LEFT_RUNS, "g1f3 g8f6 f3g1");
    bench.play("f6g8");
    bench.times[1] -= 1;
    bench.clock(RIGHT_RUNS);
    bench.clock(LEFT_RUNS);
    assert_eq!(bench.told.presses, [White, Black, White, Black]);
    assert!(bench.told.news.is_empty());
}

#[test]
fn in_a_game_joined_late_the_clock_is_kept_back_until_a_press_shows_its_sides() {
    let mut bench = Bench::empty();
    bench.dump(board(AFTER_E4));
    bench.clock(LEFT_RUNS);
    assert_eq!(bench.told.clock, None);
    play_on(&mut bench, LEFT_RUNS, "e7e5");
    assert_eq!(bench.told.presses, [Black]);

    bench.restart();
    bench.clock(RIGHT_RUNS);
    assert_eq!(bench.told.running(), Some(White));
}

#[test]
fn a_given_position_says_who_is_started() {
    let mut bench = Bench::empty();
    bench.dump(board(AFTER_E4));
    let fen = format!("{AFTER_E4} b KQkq - 0 1").parse().unwrap();
    bench.relay(Input::Game(Box::new(fen)));
    bench.clock(LEFT_RUNS);
    assert_eq!(bench.told.running(), Some(Black));
}

#[test]
fn one_odd_press_is_outvoted_but_a_moved_clock_is_not() {
    let mut bench = Bench::new();
    bench.clock(LEFT_RUNS);
    play_on(&mut bench, LEFT_RUNS, "e2e4 e7e5 g1f3 b8c6");
    bench.play("f1b5");
    play_on(&mut bench, LEFT_RUNS, "a7a6");
    assert!(bench.white_is_left());
    play_on(&mut bench, RIGHT_RUNS, "b5a4 g8f6 d2d3");
    assert!(!bench.white_is_left());
}

#[test]
fn a_clock_with_its_own_port_silences_the_boards() {
    let mut bench = Bench::empty();
    bench.signal(&DeviceSignal::Wiring { clock_port: true });
    bench.dump(Board::new());
    bench.clock(LEFT_RUNS);
    assert_eq!(bench.told.clock, None);
    bench.read(
        Device::Clock(ClockKind::Dgt),
        bench.clock_message(RIGHT_RUNS),
    );
    bench.clock(0x20);
    bench.relay(Input::BoardLost);
    assert_eq!(bench.told.running(), Some(White));
}

#[test]
fn a_lever_that_moves_while_the_clock_is_away_is_no_press() {
    let mut bench = Bench::new();
    bench.clock(LEFT_RUNS);
    play_on(&mut bench, LEFT_RUNS, "e2e4");
    bench.clock(0x20);
    bench.clock(0x20);
    bench.clock(LEFT_RUNS);
    assert_eq!(bench.told.news, ["ClockLost"]);
    assert_eq!(bench.told.presses, [White]);
}
