//! A sensor's fault is never a player's.

use boardwatch_core::{EquipmentFault, Input};

use super::AlertKind::{FlickeringSquare, MisreadSquare, PieceMissing, SlowBoard, UnknownPiece};
use super::*;

#[test]
fn a_piece_that_drops_out_after_its_move_is_a_notice() {
    let mut scene = game();
    scene.play("e4 e5 Nf3").lift("f3").play("Nc6 Bb5 a6");
    scene.place("f3", 'N').play("Ba4");
    scene.assert_innocent("e4 e5 Nf3 Nc6 Bb5 a6 Ba4", &[PieceMissing]);
}

#[test]
fn a_piece_that_has_dropped_out_is_not_knocked_off_by_one_that_slides_over_its_square() {
    let mut scene = game();
    scene.play("e4 e5 Nf3").lift("f3").play("Nc6 a3 a6");
    scene.shift("d1f3").shift("f3e2").press().play("h6");
    assert_eq!(scene.violations(), []);
    assert_eq!(scene.moves(), "e4 e5 Nf3 Nc6 a3 a6 Qe2 h6");
}

#[test]
fn a_pawn_that_was_read_one_square_short_is_corrected_when_it_moves() {
    let mut scene = game();
    scene.play("e3 a6 e3e5 a5");
    scene.assert_innocent("e4 a6 e5 a5", &[MisreadSquare]);
}

#[test]
fn a_victim_that_was_read_one_square_short_is_corrected_when_it_is_taken() {
    let mut scene = game();
    scene.play("e4 d6").lift("d6").shift("e4d5").press();
    scene.play("d8d5");
    scene.assert_innocent("e4 d5 exd5 Qxd5", &[MisreadSquare]);
}

#[test]
fn a_square_that_flickers_binds_nobody() {
    let mut scene = game();
    for _ in 0..8 {
        scene.hold("g1", 100);
    }
    scene.touch("g1").play("e4");
    scene.assert_innocent("e4", &[FlickeringSquare]);
}

#[test]
fn a_board_too_slow_to_time_a_lift_raises_no_touch_move() {
    let mut scene = game();
    scene.tell(Input::Fault(
        EquipmentFault::SlowBoard,
        "It is slow.".into(),
    ));
    scene.touch("g1").play("e4");
    scene.assert_innocent("e4", &[SlowBoard]);
}

#[test]
fn with_an_unknown_piece_about_an_empty_square_is_nobodys_doing() {
    let mut scene = game();
    scene.tell(Input::Fault(
        EquipmentFault::UnknownPiece,
        "A stranger.".into(),
    ));
    scene.play("e4 e5").make("Nf3").lift("h1").press();
    scene.assert_innocent("e4 e5 Nf3", &[UnknownPiece, PieceMissing]);
}

#[test]
fn a_move_is_no_violation_if_a_misread_square_and_a_missing_piece_together_make_it_legal() {
    let mut scene = Scene::under(CLUB)
        .at("8/4k2p/8/8/8/3P4/6PP/6K1 w - - 0 1")
        .start();
    scene.play("h3 h6 d4").lift("d4").wait(2 * SECOND);
    // The king stands on d6, and goes on to a square that only the missing pawn attacks.
    scene.play("h6h5 g2g3 e7e6 g1g2 e6c5").finish();
    assert_eq!(scene.violations(), []);
    assert!(scene.notices().contains(&AlertKind::IllegalMove));
}

#[test]
fn a_piece_that_stood_on_another_square_when_it_was_answered_may_have_moved_twice() {
    let mut scene = game();
    scene.play("Nf3 d5 d4 a6 Nbd2 b6 Nb3 g6 Bf4 h6 Qd2");
    // The rook stands on c1, and nobody presses.
    scene.make("h5").wait(500).lift("a1").lift("c8");
    scene.place("d1", 'R').place("e6", 'b').make("d1c3 f3e5");
    scene.wait(2 * SECOND).make("h5h4").wait(MINUTE);
    assert_eq!(scene.violations(), []);
}
