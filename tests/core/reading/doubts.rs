//! What looks like a violation, and may as well be a wrong reading, is at most a notice.

use super::AlertKind::{IllegalMove, MisreadSquare, PositionLost};
use super::*;

#[test]
fn a_victim_that_is_dragged_off_is_no_illegal_move_by_a_pawn_that_has_dropped_out() {
    let mut scene = game_with_no_clock();
    scene.make_slowly("c4 a5 c5 Ra6 a3 Rc6 g4").lift("g4");
    scene.shift("c5d5").shift("c6c5").lift("d5");
    scene.make("h2h4 b7b6 a3a4").wait(MINUTE);
    assert_eq!(scene.violations(), []);
}

#[test]
fn a_move_is_no_violation_if_the_piece_in_its_way_is_not_on_the_board() {
    let mut scene = game();
    scene.play("d4 d5 a3").lift("e7").wait(2 * SECOND);
    scene.play("f8d6 h2h3").finish();
    assert_eq!(scene.violations(), []);
    assert!(scene.notices().contains(&IllegalMove));
}

#[test]
fn a_turn_that_began_with_the_board_unlike_the_record_has_no_violation() {
    let mut scene = game();
    scene.play("d4").lift("d7").lift("a2").place("d5", 'p');
    scene.press().play("b1b3");
    assert_eq!(
        (scene.violations(), scene.notices()[0]),
        (vec![], PositionLost)
    );
}

#[test]
fn blame_waits_for_six_plies_after_a_piece_has_turned_up_from_nowhere() {
    let mut scene = game();
    scene.play("d4 d5").place("a5", 'N').wait(2 * SECOND);
    scene.play("h3 h6").touch("g1").play("g3 g6 e3 e6 f3 f6");
    assert_eq!(
        (scene.violations(), scene.notices()),
        (vec![], vec![MisreadSquare])
    );
    scene.touch("g1").play("b3");
    assert_eq!(scene.violations(), [(AlertKind::TouchMove, White, 11)]);
}

#[test]
fn a_reply_that_came_too_soon_and_is_picked_up_at_the_press_is_not_missing() {
    let mut scene = game();
    scene.play("d4 b6").shift("c8a6").wait(2 * SECOND);
    scene.make("h2h3").press_quickly().wait(SECOND).lift("a6");
    assert_eq!(scene.wait(SECOND).place("a6", 'b').violations(), []);
}

#[test]
fn pieces_that_are_stood_up_before_a_press_that_is_seen_late_bind_no_one() {
    let mut scene = game();
    scene.play("d4 d5").make("c4").wait(2 * SECOND).touch("a7");
    scene.make("Nf6").press_quickly().wait(5 * SECOND);
    assert_eq!(scene.play("a2a3 a7a6").violations(), []);
}

#[test]
fn a_piece_that_moves_on_after_it_was_answered_is_no_changed_move() {
    let mut scene = game();
    scene
        .play("e4 h6 Ke2")
        .make("h5")
        .shift("e2e1")
        .shift("e1d3");
    scene.wait(5 * SECOND).make("g1f3").wait(MINUTE);
    assert!(
        scene
            .violations()
            .iter()
            .all(|it| it.0 != AlertKind::MoveChanged)
    );
}

#[test]
fn an_illegal_move_with_no_press_in_a_scramble_is_a_notice() {
    let mut scene = game();
    scene.play("d4 d5").make("h3 h6 b1b3 a6 a3 g6").wait(MINUTE);
    assert_eq!(
        (scene.violations(), scene.notices()),
        (vec![], vec![PositionLost])
    );
}

#[test]
fn a_check_is_no_violation_if_only_a_rook_that_was_taken_for_a_queen_gives_it() {
    let mut scene = Scene::under(CLUB)
        .at("8/2P2p2/6pk/8/8/r7/5PPP/6K1 w - - 0 40")
        .start();
    scene
        .play("c8=R a3a4 c8d7 a4a5")
        .restart()
        .play("d7d2 a5a4");
    assert_eq!(
        (scene.violations(), scene.notices()),
        (vec![], vec![IllegalMove])
    );
}

#[test]
fn a_board_that_differs_from_the_record_is_reported_during_a_doubt_too() {
    let mut scene = game();
    scene.play("d4 d5").place("a5", 'N').wait(2 * SECOND);
    scene.play("h3 h6").place("h5", 'R').wait(20 * SECOND);
    assert_eq!(scene.notices(), [MisreadSquare, PositionLost]);
}

#[test]
fn an_illegal_move_that_follows_a_piece_from_nowhere_is_a_notice() {
    let mut scene = game();
    scene.play("d4 d5").place("a5", 'Q').play("b1b3");
    assert_eq!(scene.violations(), []);
    assert_eq!(scene.notices(), [PositionLost, MisreadSquare]);
}

#[test]
fn a_piece_that_is_missing_before_the_press_may_still_be_put_back() {
    let mut scene = game();
    scene.play("d4 d5").make("Nf3").lift("a2").wait(MINUTE);
    assert_eq!(scene.place("a2", 'P').press().violations(), []);
}

#[test]
fn a_touch_obliges_no_capture_by_a_piece_that_is_missing() {
    let mut scene = game();
    scene.play("e4 a6 Bc4").lift("c4").play("h7h6 h2h3 g7g6");
    scene.touch("f7").play("g2g3");
    scene.assert_innocent("e4 a6 Bc4 h6 h3 g6 g3", &[AlertKind::PieceMissing]);
}

#[test]
fn a_king_that_castled_illegally_and_is_picked_up_at_the_deadline_is_not_missing() {
    let mut scene = Scene::under(CLUB)
        .at("4k3/p7/8/8/8/8/P7/4K2R w - - 0 1")
        .start();
    scene.make("e1g1").wait(SECOND).press_quickly().wait(600);
    scene.hold("g1", SECOND).wait(5 * SECOND);
    assert!(scene.violations().iter().all(|it| it.0 == IllegalMove));
}

#[test]
fn doubt_after_an_unclear_illegal_move_ends_at_the_same_ply_with_a_clock_and_with_none() {
    for mut scene in [game(), game_with_no_clock()] {
        scene.play_slowly("d4 d5 a3").lift("e7").wait(2 * SECOND);
        scene.play_slowly("f8d6 h2h3").place("e7", 'p');
        scene.play_slowly("h7h6 g2g3 g7g6 b2b3 b7b6 b1b4 a7a6 c2c3");
        assert_eq!(scene.violations(), [(IllegalMove, White, 11)]);
    }
}

#[test]
fn a_pawn_that_goes_straight_back_may_be_a_take_back_but_not_one_that_goes_back_later() {
    let mut scene = game();
    scene.play("e4 e5").play("e4e2").play("Nc6").finish();
    assert_eq!(scene.violations(), []);

    let mut scene = game();
    scene.play("e4 e5 Nc3 Nc6").play("e4e2").play("Nf6");
    assert_eq!(scene.finish().violations(), [(IllegalMove, White, 5)]);
}

#[test]
fn a_piece_that_has_been_missing_since_before_its_players_last_move_makes_no_illegal_move() {
    let mut scene = game();
    scene.play("e4 e5 Nf3").lift("f3").wait(2 * SECOND);
    scene.play("a6 a3 h6").place("f5", 'N').press();
    assert_eq!(scene.play("h5").finish().violations(), []);
}
