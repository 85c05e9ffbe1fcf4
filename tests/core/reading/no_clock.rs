//! A move with no press gets the same violations as one with a press, only later.

use super::AlertKind::{IllegalMove, PositionLost, TouchMove};
use super::*;

impl Scene {
    /// Makes each move with no press, and lets it rest.
    pub(super) fn make_slowly(&mut self, moves: &str) -> &mut Self {
        for text in moves.split_whitespace() {
            self.make(text).wait(4 * SECOND);
        }
        self
    }
}

#[test]
fn an_illegal_move_is_raised_once_its_answer_has_rested() {
    let mut scene = game_with_no_clock();
    scene.make_slowly("e4 e5 g1g3");
    assert_eq!(scene.violations(), []);
    scene.make_slowly("Nc6");
    assert_eq!(scene.violations(), [(IllegalMove, White, 3)]);
}

#[test]
fn an_illegal_move_is_raised_though_its_piece_was_centred_at_once() {
    let mut scene = game_with_no_clock();
    scene.make_slowly("d4 d5").make("b1b3").hold("b3", 300);
    scene.make_slowly("Nf6");
    assert_eq!(scene.violations(), [(IllegalMove, White, 3)]);
}

#[test]
fn each_move_that_leaves_a_king_in_check_is_raised_at_any_pace() {
    for pause in [0, 4 * SECOND] {
        let mut scene = game_with_no_clock();
        for text in "c4 d5 Qa4+ g8f6 g1f3 h7h6 h2h3 g7g6 g2g3 c7c6".split(' ') {
            scene.make(text).wait(pause);
        }
        assert_eq!(scene.record().moves.len(), 10);
        assert_eq!(
            scene.violations(),
            [4, 6, 8].map(|ply| (IllegalMove, Black, ply))
        );
    }
}

#[test]
fn taking_the_king_answers_the_move_that_left_it_in_check() {
    let mut scene = Scene::under("uschess").with_no_clock().set_up();
    scene.make_slowly("c4 d5 Qa4+ g8f6 a4e8");
    assert_eq!(scene.violations(), [(IllegalMove, Black, 4)]);
}

#[test]
fn an_answered_illegal_move_is_not_rewritten_when_its_piece_moves_on() {
    let mut scene = game_with_no_clock();
    scene.make_slowly("d4 d5 b1b3 Nf6 h3").shift("b3c3");
    scene.wait(5 * SECOND);
    assert_eq!(scene.moves(), "d4 d5 Nb1-b3 Nf6 h3");
}

#[test]
fn a_touch_move_is_raised_once_as_soon_as_the_move_has_rested() {
    let mut scene = game_with_no_clock();
    scene.make_slowly("d4 d5").touch("b1").make_slowly("h3");
    assert_eq!(scene.violations(), [(TouchMove, White, 3)]);
    scene.make_slowly("h6 a3 a6").finish();
    assert_eq!(scene.violations(), [(TouchMove, White, 3)]);
}

#[test]
fn a_claim_puts_an_illegal_move_on_record_first() {
    let mut scene = game_with_no_clock();
    scene.make_slowly("d4 d5").make("b1b3");
    scene.claim_pending(Black, ClaimKind::IllegalMove);
    assert_eq!(scene.moves(), "d4 d5 Nb1-b3");
    assert_eq!(scene.violations(), [(IllegalMove, White, 3)]);
}

#[test]
fn an_illegal_move_that_the_clock_shows_unpressed_is_only_a_notice_and_may_be_mended() {
    let mut scene = game();
    scene.play("d4 d5").make("b1b3").wait(90 * SECOND);
    scene.shift("b3c3").press().play("Nf6");
    scene.assert_innocent("d4 d5 Nc3 Nf6", &[IllegalMove]);
}

#[test]
fn an_unpressed_illegal_move_that_was_claimed_too_soon_is_raised_at_its_press() {
    let mut scene = game();
    scene.play("d4 d5").make("b1b3").wait(5 * SECOND);
    scene.claim_pending(Black, ClaimKind::IllegalMove);
    assert_eq!(scene.moves(), "d4 d5 Nb1-b3");
    assert_eq!(scene.wait(40 * SECOND).violations(), []);
    assert_eq!(scene.press().violations(), [(IllegalMove, White, 3)]);
}

#[test]
fn a_board_that_differs_from_the_record_for_20_seconds_is_reported_once() {
    let mut scene = game_with_no_clock();
    scene
        .make_slowly("d4 d5")
        .place("a5", 'Q')
        .wait(19 * SECOND);
    assert_eq!(scene.notices(), []);
    assert_eq!(scene.wait(SECOND).notices(), [PositionLost]);
    assert_eq!(
        scene.hold("a5", 200).wait(60 * SECOND).notices(),
        [PositionLost]
    );
}

#[test]
fn setting_up_slowly_changes_no_move() {
    let mut scene = game_with_no_clock();
    scene.make_slowly("e4 e5 Nf3 Nc6 Bb5 a6 h4 h5");
    for squares in [
        "h4h2", "b5f1", "e5e7", "f3g1", "a6a7", "e4e2", "h5h7", "c6b8",
    ] {
        scene.shift(squares).wait(2 * SECOND);
    }
    assert_eq!(scene.violations(), []);
    assert_eq!(scene.games()[0].moves.len(), 8);
}

#[test]
fn each_violation_is_the_same_at_every_table() {
    use AlertKind::DisplacedPieces;
    type Offence = fn(&mut Scene) -> &mut Scene;
    let offences: [(AlertKind, Offence); 8] = [
        (TouchMove, |it| it.touch("f1").make("Nf3")),
        (TouchMove, |it| it.touch("d5").make("Nf3")),
        (IllegalMove, |it| it.make("c1f4")),
        (IllegalMove, |it| it.make("e1g1")),
        (IllegalMove, |it| it.make("d1d5")),
        (IllegalMove, |it| it.make("e4e3")),
        (DisplacedPieces, |it| it.make("Nf3").lift("a2")),
        (DisplacedPieces, |it| it.make("Nf3").shift("a1b3")),
    ];
    for (index, (kind, offend)) in offences.into_iter().enumerate() {
        let fen = match index {
            3 => "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQK2R w Qkq - 0 1",
            _ => START,
        };
        at_every_table(fen, |scene, me| {
            offend(scene.play_slowly("e4 d5")).end_turn();
            scene.play_slowly("h7h6 h2h3 g7g6 g2g3");
            assert_eq!(scene.violations(), [(kind, me, 3)], "offence {index}");
            assert_eq!(scene.plies(), 7, "offence {index}");
        });
    }
}

#[test]
fn a_piece_that_is_sent_home_and_left_there_is_reported_after_20_seconds() {
    let mut scene = game_with_no_clock();
    scene.make_slowly("Nc3 e6 Ne4 b6").shift("e4b1");
    assert_eq!(scene.wait(19 * SECOND).notices(), []);
    assert_eq!(scene.wait(SECOND).notices(), [IllegalMove]);
}

#[test]
fn a_move_goes_on_record_after_its_rest_though_another_piece_is_adjusted() {
    let mut scene = game_with_no_clock();
    scene.make("c4").wait(1_500).hold("a8", 200).wait(600);
    assert_eq!(scene.moves(), "c4");
}

#[test]
fn a_piece_that_rested_while_the_opponent_moved_was_not_sliding() {
    let mut scene = game_with_no_clock();
    scene.make_slowly("e3 e6 Qh5 Nc6 Qxf7+ a7a6 f7f4 a6a5 h2h3");
    assert_eq!(scene.record().moves.len(), 9);
    assert_eq!(scene.violations(), [(IllegalMove, Black, 6)]);
}

#[test]
fn a_touch_move_is_raised_once_though_the_piece_then_slides_on() {
    let mut scene = game_with_no_clock();
    scene.make_slowly("d4 d5").touch("b1").make_slowly("Be3");
    scene.shift("e3f4").wait(4 * SECOND).make_slowly("h6 a3 a6");
    assert_eq!(scene.violations(), [(TouchMove, White, 3)]);
}
