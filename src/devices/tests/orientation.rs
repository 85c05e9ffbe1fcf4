//! White is at the bottom, however the board lies.

use boardwatch_core::Input;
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
