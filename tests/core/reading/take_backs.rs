//! Moves and results that are taken back.

use super::AlertKind::{IllegalMove, TakenBack, TouchMove};
use super::*;

impl Scene {
    fn shift_slowly(&mut self, steps: &str) -> &mut Self {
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
