//! Each violation is raised once, and the game goes on.

use super::AlertKind::{DisplacedPieces, IllegalMove, MoveChanged, TouchMove};
use super::*;

#[test]
fn a_lift_at_the_threshold_binds_and_the_move_stays_on_record() {
    let mut scene = game();
    scene.hold("g1", 900).play("Nc3 e5");
    assert_eq!(scene.violations(), [(TouchMove, White, 1)]);
    assert_eq!(scene.moves(), "Nc3 e5");
}

#[test]
fn an_illegal_move_that_is_answered_stands() {
    let mut scene = game();
    scene.play("e4 e5 g1g3 Nc6 Nf5 d6");
    assert_eq!(scene.violations(), [(IllegalMove, White, 3)]);
    assert_eq!(scene.moves(), "e4 e5 Ng1-g3 Nc6 Nf5 d6");
}

#[test]
fn an_illegal_move_that_is_taken_back_leaves_the_record_and_is_not_raised_again() {
    let mut scene = game();
    scene.play("e4 e5 g1g3").pause().shift("g3g1");
    scene.wait(3 * SECOND).resume(White).play("Nf3 Nc6");
    assert_eq!(scene.violations(), [(IllegalMove, White, 3)]);
    assert_eq!(scene.moves(), "e4 e5 Nf3 Nc6");
}

#[test]
fn legal_moves_may_be_taken_back_in_a_pause() {
    let mut scene = game();
    scene.play("e4 e5 Nf3 Nc6").pause();
    scene.shift("c6b8").shift("f3g1").wait(3 * SECOND);
    scene.resume(White).play("Bc4 Nf6");
    scene.assert_innocent(
        "e4 e5 Bc4 Nf6",
        &[AlertKind::ClockStopped, AlertKind::TakenBack],
    );
}

#[test]
fn a_piece_left_on_a_wrong_square_is_one_violation_and_plays_on_from_there() {
    let mut scene = game();
    scene.play("e4 e5").make("Nf3").shift("a2b3").press();
    scene.play("Nc6 b3b4 Bxb4");
    assert_eq!(scene.violations(), [(DisplacedPieces, White, 3)]);
    assert_eq!(scene.moves(), "e4 e5 Nf3 Nc6 b4 Bxb4");
}

#[test]
fn a_piece_left_lying_is_reported_once_and_taken_to_stand_where_it_was() {
    let mut scene = game();
    scene.play("e4 e5").make("Nf3").lift("h1").press();
    scene.play("Nc6 Bb5 a6").place("h1", 'R').play("Rg1");
    assert_eq!(scene.violations(), [(DisplacedPieces, White, 3)]);
    assert_eq!(scene.notices(), []);
    assert_eq!(scene.moves(), "e4 e5 Nf3 Nc6 Bb5 a6 Rg1");
}

#[test]
fn a_piece_that_moves_on_after_the_press_is_a_changed_move() {
    let mut scene = game();
    scene.play("e4 e5 Nf3").shift("f3h3").wait(4 * SECOND);
    scene.play("Nc6");
    assert_eq!(scene.violations(), [(MoveChanged, White, 3)]);
    assert_eq!(scene.moves(), "e4 e5 Nh3 Nc6");
}

#[test]
fn the_first_move_of_a_given_position_can_break_touch_move() {
    let mut scene = Scene::under(CLUB).at(ROOKS_AND_PAWNS).start();
    scene.touch("g1").play("Rb2");
    assert_eq!(scene.violations(), [(TouchMove, White, 1)]);
}

#[test]
fn illegal_castling_is_raised_in_time_though_the_king_is_centred_after_the_press() {
    let mut scene = Scene::under(CLUB)
        .at("4k3/p7/8/8/8/8/P7/4K2R w - - 0 1")
        .start();
    scene.make("e1g1").press_quickly().hold("g1", 300);
    scene.wait(900);
    assert_eq!(scene.violations(), [(AlertKind::IllegalMove, White, 1)]);
}

#[test]
fn a_move_is_changed_though_its_player_forgot_the_press_before() {
    let mut scene = game();
    scene.play("d4 d5").make("c4 e6").wait(3 * SECOND);
    scene.play("Nc3").shift("c3a3").wait(4 * SECOND);
    assert_eq!(scene.violations(), [(MoveChanged, White, 5)]);
}
