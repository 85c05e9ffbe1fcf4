//! Moves and results that are taken back.

use super::AlertKind::{IllegalMove, TakenBack, TouchMove};
use super::*;

impl Scene {
    pub(super) fn shift_slowly(&mut self, steps: &str) -> &mut Self {
        for squares in steps.split(' ') {
            self.shift(squares).wait(SECOND);
        }
        self
    }
}

#[test]
fn moves_undone_in_reverse_order_leave_the_record_and_bind_no_one() {
    let mut scene = game_with_no_clock();
    scene.make_slowly("d4 d5 c4 e6").shift_slowly("e6e7 c4c2");
    assert_eq!(scene.wait(5 * SECOND).notices(), []);
    scene.make_slowly("Nf3 Nf6 g3");
    scene.assert_innocent("d4 d5 Nf3 Nf6 g3", &[TakenBack]);
}

#[test]
fn a_take_back_whose_steps_are_legal_moves_is_still_a_take_back() {
    let mut scene = game_with_no_clock();
    scene.make_slowly("d4 d5 Nf3 Nc6").shift_slowly("c6b8 f3g1");
    scene.wait(5 * SECOND).make_slowly("c4 e6");
    scene.assert_innocent("d4 d5 c4 e6", &[TakenBack]);
}

#[test]
fn a_take_back_is_followed_through_a_position_that_one_legal_move_would_explain() {
    let mut scene = game();
    scene
        .play("d4 d5 c4 Nf6 Nc3 Ng8")
        .shift_slowly("g8f6 c3b1 f6g8");
    scene.wait(5 * SECOND).press().play("e7e6 g1f3");
    scene.assert_innocent("d4 d5 c4 e6 Nf3", &[TakenBack]);
}

#[test]
fn a_victim_that_is_dragged_over_the_square_it_came_from_is_no_take_back() {
    let mut scene = game();
    scene.play("e4 e5 Nc3 Bb4 Nb1 Bc3").lift("b1").shift("c3b4");
    scene.place("c3", 'N').lift("b4").press().play("a6");
    scene.assert_innocent("e4 e5 Nc3 Bb4 Nb1 Bc3 Nxc3 a6", &[]);
}

#[test]
fn pieces_that_go_back_in_turn_have_made_moves() {
    let mut scene = game_with_no_clock();
    scene.make_slowly("d4 d5 Nf3 Nc6 Ng1 Nb8 c4");
    scene.assert_innocent("d4 d5 Nf3 Nc6 Ng1 Nb8 c4", &[]);
}

#[test]
fn moves_may_be_taken_back_while_the_clock_runs() {
    let mut scene = game();
    scene.play("d4 d5 c4 dxc4").shift("c4d5").place("c4", 'P');
    scene.shift_slowly("c4c2").play("Nf3 Nf6");
    scene.assert_innocent("d4 d5 Nf3 Nf6", &[TakenBack]);
}

#[test]
fn the_piece_of_an_illegal_move_must_move_in_its_place_even_after_a_restart() {
    for (instead, touch_moves) in [("Nc3", 0), ("h3", 1)] {
        let mut scene = Scene::under("fide").start();
        scene
            .play("d4 d5 b1b3")
            .pause()
            .shift("b3b1")
            .wait(3 * SECOND);
        scene.restart().resume(White).play(instead);
        let violations = scene.violations();
        assert_eq!(violations[0], (IllegalMove, White, 3));
        assert_eq!(violations[1..], vec![(TouchMove, White, 3); touch_moves]);
    }
}

#[test]
fn the_first_move_after_a_result_is_undone_is_refereed() {
    let mut scene = game();
    scene.play("d4 d5").lift("e8");
    let result = scene.act(ActionKind::Result {
        result: Outcome::WhiteWins,
    });
    scene.place("e8", 'k').play("c4 e6").undo(&result);
    scene.play("b1b3");
    assert_eq!(scene.moves(), "d4 d5 c4 e6 Nb1-b3");
    assert_eq!(scene.violations(), [(IllegalMove, White, 5)]);
}

#[test]
fn play_after_a_no_show_is_a_new_game() {
    let mut scene = game();
    scene.act(ActionKind::Result {
        result: Outcome::BlackWins,
    });
    scene.wait(60 * SECOND).play("d4 d5 b1b3");
    assert_eq!(scene.games().len(), 1);
    assert_eq!(scene.moves(), "d4 d5 Nb1-b3");
    assert_eq!(scene.violations(), [(IllegalMove, White, 3)]);
}

#[test]
fn a_take_back_of_eight_plies_is_followed_step_by_step() {
    at_every_table(START, |scene, _| {
        scene.play_slowly("c4 e5 Nc3 Nf6 g3 d5 Bg2 Be6 e3 Nc6");
        scene.shift_slowly("c6b8 e3e2 e6c8 g2f1 d5d7 g3g2 f6g8 c3b1");
        scene.play_slowly("b2b3 b7b6");
        assert_eq!(scene.violations(), []);
        assert_eq!((scene.plies(), scene.notices()), (4, vec![TakenBack]));
    });
}

#[test]
fn a_promotion_is_taken_back_by_putting_the_pawn_down_first() {
    at_every_table("8/1P3pk1/6p1/8/8/r7/5PPP/6K1 w - - 0 40", |scene, _| {
        scene.play_slowly("h3 Ra2 b8=Q Ra3").shift_slowly("a3a2");
        scene.place("b7", 'P').lift("b8").wait(SECOND);
        scene.play_slowly("g2g3 a2b2");
        assert_eq!(scene.violations(), []);
        assert_eq!((scene.plies(), scene.notices()), (4, vec![TakenBack]));
    });
}

#[test]
fn a_capture_is_taken_back_by_moving_the_taker_home_first() {
    at_every_table(START, |scene, _| {
        scene.play_slowly("e4 c5 Nf3 Nc6 Bb5 Nd4 Nxd4 Qb6");
        scene.shift_slowly("b6d8 d4f3").place("d4", 'n');
        scene.wait(SECOND).play_slowly("b5c4 e7e6");
        assert_eq!(scene.violations(), []);
        assert_eq!((scene.plies(), scene.notices()), (8, vec![TakenBack]));
    });
}

#[test]
fn castling_and_en_passant_are_taken_back() {
    at_every_table(
        "r3k2r/ppp2ppp/8/4P3/8/8/PPP2PPP/R3K2R w KQkq - 0 12",
        |scene, _| {
            scene
                .play_slowly("a3 f5 exf6 O-O")
                .shift_slowly("f8h8 g8e8 f6e5");
            scene.place("f5", 'p').wait(SECOND).play_slowly("e1g1 e8g8");
            assert_eq!(scene.violations(), []);
            assert_eq!((scene.plies(), scene.notices()), (4, vec![TakenBack]));
        },
    );
}

#[test]
fn a_reply_that_is_undone_before_it_is_on_record_is_part_of_the_take_back() {
    let mut scene = game_with_no_clock();
    scene
        .make_slowly("e4 c6 Qh5 Nf6 a3")
        .make("Nxh5")
        .wait(SECOND);
    scene.shift("h5f6").place("h5", 'Q').shift_slowly("a3a2");
    scene.make_slowly("h5e2 d5");
    scene.assert_innocent("e4 c6 Qh5 Nf6 Qe2 d5", &[TakenBack]);
}

#[test]
fn moves_that_are_undone_in_any_order_bind_no_one_once_play_goes_on() {
    at_every_table(START, |scene, _| {
        scene.play_slowly("d4 f5 g3 e6").shift_slowly("g3g2 e6e7");
        scene.wait(SECOND).play_slowly("c2c4 d7d6 b1c3");
        assert_eq!(scene.violations(), []);
        assert_eq!((scene.plies(), scene.notices()), (5, vec![TakenBack]));
    });
}

#[test]
fn play_that_repeats_a_position_after_a_take_back_is_no_further_take_back() {
    at_every_table(START, |scene, _| {
        scene
            .play_slowly("d4 d5 Bf4 Bf5 a3 a6")
            .shift_slowly("a6a7 a3a2");
        scene.play_slowly("f4c1 f5c8 c2c4");
        assert_eq!(scene.violations(), []);
        assert_eq!((scene.plies(), scene.notices()), (7, vec![TakenBack]));
    });
}

#[test]
fn moves_that_overlook_a_check_and_repeat_a_position_are_no_take_back() {
    let mut scene = game_with_no_clock();
    scene.make_slowly("c4 d5 Qa4+ g8f6 b1c3 c8g4 a1b1 h8g8 b1a1 g8h8 h2h3 c7c6");
    assert_eq!(scene.record().moves.len(), 12);
    assert_eq!(
        scene.violations(),
        [4, 6, 8, 10].map(|ply| (IllegalMove, Black, ply))
    );
}

#[test]
fn an_illegal_move_is_taken_back_with_the_move_before_it() {
    let mut scene = game();
    scene
        .play("e4 f5 Qh5+ a7a6")
        .shift_slowly("a6a7")
        .wait(SECOND);
    scene.shift_slowly("h5d1").play("e4f5 g8f6");
    assert_eq!(scene.violations(), [(IllegalMove, Black, 4)]);
    assert_eq!(scene.moves(), "e4 f5 exf5 Nf6");
}

#[test]
fn an_illegal_move_is_raised_after_a_result_is_undone_at_every_table() {
    at_every_table(START, |scene, me| {
        scene.play_slowly("b3 g6");
        let result = scene.act(ActionKind::Result { result: Draw });
        scene.wait(10 * SECOND).undo(&result);
        scene.play_slowly("c1c3 d7d6");
        assert_eq!(scene.violations(), [(IllegalMove, me, 3)]);
    });
}

#[test]
fn a_take_back_to_a_repeated_position_goes_no_further_than_its_latest_time() {
    at_every_table(START, |scene, _| {
        scene.play_slowly("e3 e6 Be2 Be7 Bd3 Bd6 Be2 Be7 Bd3 Bd6 a3");
        for step in ["a3a2", "d6e7", "d3e2"] {
            scene.shift(step).wait(3 * SECOND);
        }
        scene.play_slowly("h2h3 h7h6");
        assert_eq!((scene.plies(), scene.notices()), (10, vec![TakenBack]));
    });
}

#[test]
fn nobody_is_blamed_for_a_piece_that_is_astray_in_the_turn_of_a_take_back() {
    let mut scene = game();
    scene.play("d4 d5 c4 e6").shift_slowly("e6e7 c4c2");
    scene.make("g1f3").shift("a2b3").press().play("g8f6");
    assert_eq!(scene.violations(), []);
    assert_eq!(scene.notices(), [TakenBack, AlertKind::MisreadSquare]);
}

#[test]
fn a_piece_that_is_picked_up_after_a_take_back_was_not_left_so_by_the_move_before_it() {
    let mut scene = game_with_no_clock();
    scene.play_slowly("d4 Nf6 a3 Ng4").lift("c2").lift("g4");
    scene.place("c3", 'P').place("e3", 'n').shift("g2g3");
    scene.lift("e3").shift("g3g2").place("g4", 'n');
    scene.lift("g2").make("g4h2 h1h2 e7e6").wait(2 * SECOND);
    assert_eq!(scene.place("g2", 'P').wait(MINUTE).violations(), []);
}

#[test]
fn a_take_back_is_no_repetition_because_the_first_piece_to_go_back_is_centred() {
    let mut scene = game();
    scene.play("e4 e5 Nf3 Nc6 Ng5 Na5").wait(4 * SECOND);
    scene.shift("a5c6").wait(SECOND).lift("g5").lift("c6");
    scene.place("c6", 'n').place("f3", 'N').wait(4 * SECOND);
    scene.play("d2d3 d7d6 c2c3");
    scene.assert_innocent("e4 e5 Nf3 Nc6 d3 d6 c3", &[AlertKind::TakenBack]);
}

#[test]
fn moves_that_are_taken_back_in_a_pause_leave_no_touch_behind() {
    let mut scene = game();
    scene.play("e4 e5").lift("g1").wait(2 * SECOND);
    scene.place("f3", 'N').press().play("Nc6").wait(5 * SECOND);
    scene.pause().wait(2 * SECOND).shift("c6b8").shift("f3g1");
    scene.wait(5 * SECOND).resume(White).play("d4 d5");
    assert_eq!(scene.finish().violations(), []);
}
