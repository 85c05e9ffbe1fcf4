//! What players do that is no violation.

use super::*;

#[test]
fn a_lift_under_the_threshold_binds_nobody() {
    for length in [100, 499, 700, 899] {
        game()
            .hold("g1", length)
            .play("Nc3")
            .assert_innocent("Nc3", &[]);
    }
}

#[test]
fn pieces_handled_before_the_clock_starts_bind_nobody() {
    let mut scene = Scene::under(CLUB).set_up();
    scene.touch("g1").touch("a2").resume(White).play("e4");
    scene.assert_innocent("e4", &[]);
}

#[test]
fn a_piece_handled_after_the_move_binds_nobody() {
    let mut scene = game();
    scene.make("e4").touch("g1").press().play("e5 Nc3");
    scene.assert_innocent("e4 e5 Nc3", &[]);
}

#[test]
fn a_slide_is_one_move_however_many_legal_squares_it_crosses() {
    let mut scene = Scene::under(CLUB).at(ROOKS_AND_PAWNS).start();
    scene.shift("b1c1").shift("c1d1").shift("d1e1").press();
    scene.play("h6").assert_innocent("Re1 h6", &[]);
}

#[test]
fn a_piece_may_be_tried_on_an_illegal_square_before_the_press() {
    let mut scene = game();
    scene.shift("g1g3").wait(2 * SECOND).shift("g3f3").press();
    scene.play("e5").assert_innocent("Nf3 e5", &[]);
}

#[test]
fn a_captured_piece_may_be_dragged_off_over_other_squares() {
    let mut scene = game();
    scene.play("e4 d5").lift("e4").lift("d5").place("d5", 'P');
    scene.place("c5", 'p').shift("c5b5").lift("b5").press();
    scene.play("Qxd5").assert_innocent("e4 d5 exd5 Qxd5", &[]);
}

#[test]
fn the_victim_may_be_removed_long_before_the_capture() {
    let mut scene = game();
    scene.play("e4 d5").lift("d5").wait(20 * SECOND);
    scene.shift("e4d5").press().play("Nf6");
    scene.assert_innocent("e4 d5 exd5 Nf6", &[]);
}

#[test]
fn a_reply_may_be_complete_before_the_press_is_seen() {
    let mut scene = game();
    scene.make("e4 e5").press_quickly().wait(300).press();
    scene.play("Nf3").assert_innocent("e4 e5 Nf3", &[]);
}

#[test]
fn a_forgotten_press_loses_no_move_and_raises_nothing() {
    let mut scene = game();
    scene.play("e4 e5").make("Nf3").wait(5 * SECOND);
    scene.play("Nc6 Bb5 a6");
    scene.assert_innocent("e4 e5 Nf3 Nc6 Bb5 a6", &[]);
}

#[test]
fn a_piece_that_is_stood_up_before_the_press_was_not_displaced() {
    let mut scene = game();
    scene.make("e4").lift("f2").wait(SECOND).place("f2", 'P');
    scene.press().play("e5").assert_innocent("e4 e5", &[]);
}

#[test]
fn a_pawn_may_be_exchanged_on_the_last_rank() {
    let mut scene = Scene::under(CLUB).at(PAWN_ON_THE_SEVENTH).start();
    scene.make("e7e8").wait(5 * SECOND).lift("e8");
    scene.place("e8", 'R').press().play("h3");
    scene.assert_innocent("e8=R h3", &[]);
}

#[test]
fn a_game_with_no_clock_is_followed() {
    let mut scene = game_with_no_clock();
    scene.make("e4 e5 Nf3 Nc6 Bc4 Bc5 O-O").wait(4 * SECOND);
    assert_eq!(scene.moves(), "e4 e5 Nf3 Nc6 Bc4 Bc5 O-O");
    scene.assert_innocent("e4 e5 Nf3 Nc6 Bc4 Bc5 O-O", &[]);
}

#[test]
fn a_press_with_no_move_is_one_notice_and_pressing_back_is_none() {
    let mut scene = game();
    scene.play("e4 e5").wait(3 * SECOND).press().press();
    scene.play("Nf3");
    scene.assert_innocent("e4 e5 Nf3", &[AlertKind::NoMove]);
}

#[test]
fn a_reply_that_is_made_first_goes_on_record_in_the_right_order() {
    let mut scene = game();
    scene.play("e4 e5").shift("b8c6").wait(4 * SECOND);
    scene.shift("g1f3").press().press().play("f1b5");
    scene.assert_innocent("e4 e5 Nf3 Nc6 Bb5", &[AlertKind::OutOfTurn]);
}

#[test]
fn a_new_queen_may_be_taken_before_its_pawn_is_off_the_board() {
    let mut scene = Scene::under(CLUB)
        .at("1r2k2r/6P1/8/8/8/8/P7/4K3 w - - 0 1")
        .start();
    scene.place("g8", 'Q').lift("g8").lift("g7").shift("h8g8");
    scene.press().press().play("a3");
    scene.assert_innocent("g8=Q+ Rxg8 a3", &[]);
}

#[test]
fn a_pawn_that_is_carried_off_over_the_square_it_crossed_was_taken_en_passant() {
    let mut scene = game();
    scene.play("e4 a6 e5 d5").shift("d5d6").lift("d6");
    scene.place("d6", 'P').lift("e5").press().play("a5");
    scene.assert_innocent("e4 a6 e5 d5 exd6 a5", &[]);
}

#[test]
fn with_no_press_a_turn_begins_when_the_last_piece_comes_to_rest() {
    let mut scene = game_with_no_clock();
    scene.make("e4 e5 Nf3").shift("f3g5").wait(2 * SECOND);
    scene.shift("g5f3").touch("a7").make("Nc6 Bb5 Nf6 d3 d6");
    scene.wait(4 * SECOND);
    scene.assert_innocent("e4 e5 Nf3 Nc6 Bb5 Nf6 d3 d6", &[]);
}

#[test]
fn a_piece_that_the_opponent_sets_down_after_the_press_is_not_displaced_by_the_mover() {
    let mut scene = game();
    scene.play("a3 e5 d3 e4").lift("e4").wait(2 * SECOND);
    scene.make("f2f4").press_quickly().wait(300).shift("f4g4");
    scene.place("e5", 'p').lift("g4").wait(3 * SECOND);
    scene.shift("e5f3").press().play("g1f3");
    assert_eq!(scene.violations(), []);
    assert_eq!(scene.moves(), "a3 e5 d3 e4 f4 exf3 Nxf3");
}
