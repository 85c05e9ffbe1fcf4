//! The clock's halves get their colours from the play.

use boardwatch_core::Input;
use boardwatch_core::chess::Side::{Black, White};
use shakmaty::Board;

use super::sensor_rig::{LEFT_RUNS, NO_CLOCK, RIGHT_RUNS, STOPPED, SensorRig};
use super::{AFTER_E4, board, square};
use crate::devices::{ClockKind, Device, DeviceSignal};

/// Plays moves, each with a press, starting with the half that runs now.
fn play_on(rig: &mut SensorRig, mut running: u8, moves: &str) {
    for squares in moves.split(' ') {
        rig.play(squares);
        running ^= LEFT_RUNS ^ RIGHT_RUNS;
        rig.clock(running);
    }
}

#[test]
fn the_half_that_is_started_is_whites_in_each_game() {
    let mut rig = SensorRig::new();
    for first in [RIGHT_RUNS, LEFT_RUNS, RIGHT_RUNS] {
        rig.clock(first);
        assert_eq!(rig.inputs.running(), Some(White));
        assert_eq!(rig.white_is_left(), first == LEFT_RUNS);
        play_on(&mut rig, first, "e2e4 e7e5 g1f3 b8c6 f1b5");
        assert_eq!(
            std::mem::take(&mut rig.inputs.presses),
            [White, Black, White, Black, White]
        );
        rig.clock(STOPPED);
        rig.set_up(Board::new());
    }
}

#[test]
fn black_may_start_the_game_by_pressing() {
    let mut rig = SensorRig::new();
    rig.clock(LEFT_RUNS);
    rig.clock(RIGHT_RUNS);
    assert_eq!(rig.inputs.running(), Some(White));
    play_on(&mut rig, RIGHT_RUNS, "e2e4");
    assert_eq!(rig.inputs.presses, [Black, White]);
}

#[test]
fn a_clock_left_running_on_blacks_side_is_put_right_at_blacks_press() {
    let mut rig = SensorRig::new();
    rig.clock(LEFT_RUNS);
    rig.play("e2e4");
    play_on(&mut rig, LEFT_RUNS, "e7e5");
    assert_eq!(rig.inputs.presses, [Black]);
    assert!(!rig.white_is_left());
}

#[test]
fn white_may_move_before_either_half_is_started() {
    let mut rig = SensorRig::new();
    rig.play("e2e4");
    rig.wait(2000);
    rig.clock(LEFT_RUNS);
    assert_eq!(rig.inputs.running(), Some(Black));
    play_on(&mut rig, LEFT_RUNS, "e7e5");
    assert_eq!(rig.inputs.presses, [Black]);

    let mut rig = SensorRig::new();
    rig.play("e2e4");
    rig.wait(2000);
    rig.clock(LEFT_RUNS);
    rig.clock(RIGHT_RUNS);
    assert_eq!(rig.inputs.presses, [White]);
    assert!(rig.white_is_left());
}

#[test]
fn a_press_seen_after_the_reply_or_before_its_move_turns_nothing() {
    let mut late = SensorRig::new();
    late.clock(LEFT_RUNS);
    late.play("e2e4");
    late.play_at_once("e7e5");
    late.clock(RIGHT_RUNS);

    let mut early = SensorRig::new();
    early.clock(LEFT_RUNS);
    early.set(square("e2"), None);
    early.clock(RIGHT_RUNS);
    early.set(square("e4"), Some(White.color().pawn()));
    early.wait(5000);
    early.set(square("e7"), None);
    early.clock(LEFT_RUNS);
    early.set(square("e5"), Some(Black.color().pawn()));

    assert_eq!(late.inputs.presses, [White]);
    assert_eq!(early.inputs.presses, [White, Black]);
    assert!(late.inputs.others.is_empty() && early.inputs.others.is_empty());
}

#[test]
fn the_starting_position_reached_in_play_turns_nothing() {
    let mut rig = SensorRig::new();
    rig.clock(LEFT_RUNS);
    play_on(&mut rig, LEFT_RUNS, "g1f3 g8f6 f3g1");
    rig.play("f6g8");
    rig.times[1] -= 1;
    rig.clock(RIGHT_RUNS);
    rig.clock(LEFT_RUNS);
    assert_eq!(rig.inputs.presses, [White, Black, White, Black]);
    assert!(rig.inputs.others.is_empty());
}

#[test]
fn in_a_game_joined_late_the_clock_is_kept_back_until_a_press_shows_its_sides() {
    let mut rig = SensorRig::empty();
    rig.dump(board(AFTER_E4));
    rig.clock(LEFT_RUNS);
    assert_eq!(rig.inputs.clock, None);
    play_on(&mut rig, LEFT_RUNS, "e7e5");
    assert_eq!(rig.inputs.presses, [Black]);

    rig.restart();
    rig.clock(RIGHT_RUNS);
    assert_eq!(rig.inputs.running(), Some(White));
}

#[test]
fn a_given_position_says_who_is_started() {
    let mut rig = SensorRig::empty();
    rig.dump(board(AFTER_E4));
    let fen = format!("{AFTER_E4} b KQkq - 0 1").parse().unwrap();
    rig.relay(Input::Game(Box::new(fen)));
    rig.clock(LEFT_RUNS);
    assert_eq!(rig.inputs.running(), Some(Black));
}

#[test]
fn one_odd_press_is_outvoted_but_a_moved_clock_is_not() {
    let mut rig = SensorRig::new();
    rig.clock(LEFT_RUNS);
    play_on(&mut rig, LEFT_RUNS, "e2e4 e7e5 g1f3 b8c6");
    rig.play("f1b5");
    play_on(&mut rig, LEFT_RUNS, "a7a6");
    assert!(rig.white_is_left());
    play_on(&mut rig, RIGHT_RUNS, "b5a4 g8f6 d2d3");
    assert!(!rig.white_is_left());
}

#[test]
fn a_clock_with_its_own_port_silences_the_boards() {
    let mut rig = SensorRig::empty();
    rig.signal(&DeviceSignal::Wiring { clock_port: true });
    rig.dump(Board::new());
    rig.clock(LEFT_RUNS);
    assert_eq!(rig.inputs.clock, None);
    rig.read(Device::Clock(ClockKind::Dgt), rig.clock_message(RIGHT_RUNS));
    rig.clock(NO_CLOCK);
    rig.relay(Input::BoardLost);
    assert_eq!(rig.inputs.running(), Some(White));
}

#[test]
fn a_lever_that_moves_while_the_clock_is_away_is_no_press() {
    let mut rig = SensorRig::new();
    rig.clock(LEFT_RUNS);
    play_on(&mut rig, LEFT_RUNS, "e2e4");
    rig.clock(NO_CLOCK);
    rig.clock(NO_CLOCK);
    rig.clock(LEFT_RUNS);
    rig.times[0] -= 1;
    rig.clock(LEFT_RUNS);
    assert_eq!(rig.inputs.running(), Some(White));
    assert_eq!(rig.inputs.others, ["ClockLost"]);
    assert_eq!(rig.inputs.presses, [White]);
}

#[test]
fn castling_as_chess960s_first_move_turns_nothing() {
    let mut rig = SensorRig::new();
    rig.set_up(board("qnbrnkrb/pppppppp/8/8/8/8/PPPPPPPP/QNBRNKRB"));
    rig.clock(LEFT_RUNS);
    for squares in ["f1f3", "g1f1", "f3g1"] {
        rig.play(squares);
    }
    rig.clock(RIGHT_RUNS);
    assert_eq!(rig.inputs.presses, [White]);
    assert!(rig.white_is_left());
}
