//! White is at the bottom, however the board lies.

use boardwatch_core::Input;
use boardwatch_core::chess::kings_signal;
use shakmaty::Board;

use super::sensor_rig::SensorRig;
use super::{AFTER_E4, board, square, turned};
use crate::devices::{Calibration, DeviceSignal, Port};

/// An ending in which each side's pieces have crossed, so that a guess would have it backwards.
const CROSSED: &str = "8/1K1P4/8/8/8/8/4p1k1/8";

fn game(position: &str) -> Input {
    Input::Game(Box::new(format!("{position} w - - 0 1").parse().unwrap()))
}

#[test]
fn the_board_can_be_turned_between_games() {
    let mut rig = SensorRig::new();
    rig.play("e2e4");
    rig.set_up(turned(Board::new()));
    rig.play("d7d5");
    assert_eq!(rig.inputs.board, Some(board(AFTER_E4)));
    rig.set_up(Board::new());
    assert_eq!(rig.inputs.board, Some(Board::new()));
}

/// A position as a board senses it after so many quarter turns.
fn quartered(mut board: Board, turns: u8) -> Board {
    (0..turns).for_each(|_| board.rotate_90());
    board
}

#[test]
fn the_board_can_lie_any_of_four_ways_after_any_other() {
    for (first, second) in (0..16).map(|pair| (pair / 4, pair % 4)) {
        let mut rig = SensorRig::empty();
        rig.dump(quartered(board(AFTER_E4), first));
        assert_eq!(rig.inputs.board, Some(board(AFTER_E4)));
        rig.set_up(quartered(Board::new(), second));
        assert_eq!(rig.inputs.board, Some(Board::new()));
        rig.restart();
        rig.dump(quartered(board(CROSSED), second));
        assert_eq!(rig.inputs.board, Some(board(CROSSED)));
    }
}

#[test]
fn armies_on_opposite_wings_are_no_quarter_turn() {
    let wings = board("6k1/6pp/PP4pp/RP4rq/QP4nb/NB4p1/PP6/1K6");
    let mut rig = SensorRig::new();
    rig.restart();
    rig.dump(wings.clone());
    assert_eq!(rig.inputs.board, Some(wings));
}

#[test]
fn a_given_position_shows_a_quarter_turn() {
    let ending = "8/1K1P4/8/8/8/2R5/4p1k1/8";
    for turns in [1, 3] {
        let mut rig = SensorRig::new();
        rig.relay(game(ending));
        rig.set_up(quartered(board(ending), turns));
        assert_eq!(rig.inputs.board, Some(board(ending)));
    }
}

#[test]
fn the_kings_signal_by_the_colours_that_they_really_stand_on() {
    for turns in 0..4 {
        for kings in ["3k4/4K3", "4k3/3K4", "4k3/4K3"] {
            let sensed = board(&format!("8/8/8/{kings}/8/8/8"));
            let mut rig = SensorRig::empty();
            rig.dump(quartered(Board::new(), turns));
            rig.set_up(sensed.clone());
            let signal = kings_signal(&rig.inputs.board.unwrap());
            assert_eq!(signal, Some(kings_signal(&sensed).unwrap()));
        }
    }
}

#[test]
fn a_wrong_set_up_is_shown_as_it_is() {
    let swapped = board("rnbkqbnr/pppppppp/8/8/8/8/PPPPPPP1/RNBKQBNR");
    let mut rig = SensorRig::new();
    rig.set_up(turned(swapped.clone()));
    assert_eq!(rig.inputs.board, Some(swapped));
}

#[test]
fn a_game_joined_in_the_middle_is_turned_by_where_the_armies_stand() {
    let middle = board("8/5k2/2r2p2/p5p1/P5P1/1R3PK1/8/8");
    for sensed in [middle.clone(), turned(middle.clone())] {
        let mut rig = SensorRig::empty();
        rig.dump(sensed);
        assert_eq!(rig.inputs.board.as_ref(), Some(&middle));
    }
}

#[test]
fn an_ending_keeps_its_orientation_through_a_pulled_cable_and_a_restart() {
    let mut rig = SensorRig::empty();
    rig.dump(turned(Board::new()));
    rig.signal(&DeviceSignal::Lost(Port::Board));
    rig.dump(turned(board(CROSSED)));
    assert_eq!(rig.inputs.board, Some(board(CROSSED)));
    rig.restart();
    rig.dump(turned(board(CROSSED)));
    assert_eq!(rig.inputs.board, Some(board(CROSSED)));
}

#[test]
fn a_given_position_settles_it_whether_it_comes_before_or_after_the_pieces() {
    for sensed in [board(CROSSED), turned(board(CROSSED))] {
        let mut after = SensorRig::empty();
        after.dump(sensed.clone());
        after.relay(game(CROSSED));
        assert_eq!(after.inputs.board, Some(board(CROSSED)));

        let mut before = SensorRig::new();
        before.relay(game(CROSSED));
        before.set_up(sensed);
        assert_eq!(before.inputs.board, Some(board(CROSSED)));
    }
}

#[test]
fn a_board_that_has_not_changed_is_told_only_after_a_gap() {
    let mut rig = SensorRig::new();
    rig.dump(Board::new());
    assert_eq!(rig.inputs.changes, 1);
    rig.relay(Input::BoardLost);
    rig.set(square("e2"), None);
    assert_eq!(rig.inputs.board, None);
    rig.dump(Board::new());
    assert_eq!(rig.inputs.board, Some(Board::new()));
}

#[test]
fn a_piece_that_came_back_unreported_marks_a_gap() {
    let mut rig = SensorRig::new();
    rig.set(square("g1"), None);
    rig.wait(2000);
    rig.dump(Board::new());
    assert_eq!(rig.inputs.others, ["BoardLost"]);
    assert_eq!(rig.inputs.board, Some(Board::new()));
}

#[test]
fn what_version_1_stored_is_read_and_a_later_version_is_refused() {
    let stored = r#"{"version":1,"turned":true,"white_half":"right","pieces":{"tags":{"030054fc99":"r"},"trust":2},"faults":["clock_battery"]}"#;
    let learnt: Calibration = serde_json::from_str(stored).unwrap();
    assert_eq!(serde_json::to_string(&learnt).unwrap(), stored);
    let error = serde_json::from_str::<Calibration>(r#"{"version":2}"#).unwrap_err();
    assert!(error.to_string().contains("version 2"), "{error}");
}

#[test]
fn a_chess960_start_is_read_the_same_however_the_board_lies() {
    let start = board("bbqnnrkr/pppppppp/8/8/8/8/PPPPPPPP/BBQNNRKR");
    for turns in 0..4 {
        let mut rig = SensorRig::new();
        rig.set_up(quartered(start.clone(), turns));
        assert_eq!(rig.inputs.board.as_ref(), Some(&start));
    }
}

#[test]
fn a_sideways_board_is_named_and_is_followed_when_it_is_turned_under_the_same_position() {
    let middle = board("8/5k2/2r2p2/p5p1/P5P1/1R3PK1/8/8");
    for (wrong, right) in [(1, 0), (1, 2), (3, 0), (3, 2)] {
        let mut rig = SensorRig::empty();
        rig.dump(quartered(Board::new(), wrong));
        rig.set_up(quartered(middle.clone(), wrong));
        assert_eq!(rig.inputs.others, ["Sideways(true)"]);
        rig.set_up(quartered(middle.clone(), right));
        assert_eq!(rig.inputs.others, ["Sideways(true)", "Sideways(false)"]);
        assert_eq!(rig.inputs.board.as_ref(), Some(&middle));
    }
}
