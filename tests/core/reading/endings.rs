//! The last move is kept, and nothing after it is play.

use super::*;

const FOOLS_MATE: &str = "f3 e5 g4";

#[test]
fn a_mate_needs_no_press_and_survives_the_pieces_being_cleared() {
    let mut scene = game();
    scene.play(FOOLS_MATE).make("Qh4#").wait(SECOND);
    scene.set_up_again();
    let record = scene.games().pop().unwrap();
    assert_eq!((record.moves.len(), record.result), (4, BlackWins));
    assert_eq!(scene.violations(), []);
}

#[test]
fn a_kings_step_toward_the_signal_is_not_a_move() {
    let mut scene = Scene::under(CLUB).at("8/p7/3k4/8/8/4K3/P7/8 w - - 0 50");
    scene = scene.start();
    scene.play("a3 a6").signal(WhiteWins);
    assert_eq!(scene.result(), WhiteWins);
    scene.assert_innocent("a3 a6", &[]);
}

#[test]
fn a_signal_loses_to_a_mate() {
    let mut scene = game();
    scene.play(FOOLS_MATE).make("Qh4#").wait(4 * SECOND);
    scene.signal(WhiteWins);
    assert_eq!(scene.result(), BlackWins);
    assert_eq!(scene.notices(), [AlertKind::ResultConflict]);
}

#[test]
fn a_post_mortem_is_not_play() {
    let mut scene = game();
    scene.play("e4 e5 Nf3 Nc6").pause();
    scene.shift("c6b8").shift("d7d5").shift("f3f5");
    scene.wait(MINUTE).set_up_again();
    assert_eq!(scene.violations(), []);
    assert_eq!(scene.games()[0].moves, ["e2e4", "e7e5", "g1f3", "b8c6"]);
}

#[test]
fn setting_up_again_begins_a_new_game_while_the_clock_runs() {
    let mut scene = game();
    scene.play("e4 e5 Nf3 Nc6").set_up_again().play("d4 d5");
    scene.finish();
    assert_eq!(scene.violations(), []);
    let lengths: Vec<_> = scene.games().iter().map(|it| it.moves.len()).collect();
    assert_eq!(lengths, [4, 2]);
}

#[test]
fn a_game_of_one_move_and_a_flag_is_closed_by_setting_up_again() {
    let mut scene = game();
    scene.play("e4").flag(Black).wait(3 * SECOND).set_up_again();
    assert_eq!(scene.games()[0].moves, ["e2e4"]);
    assert_eq!(scene.violations(), [(AlertKind::FlagFall, Black, 2)]);
}

#[test]
fn the_starting_position_reached_by_pressed_moves_is_still_play() {
    let mut scene = game();
    scene.play(SHUFFLE).play("e4");
    scene.assert_innocent("Nf3 Nf6 Ng1 Ng8 e4", &[]);
    assert_eq!(scene.games().len(), 1);
}

#[test]
fn a_kings_move_that_came_before_the_clock_was_stopped_is_no_part_of_the_signal() {
    let mut scene = game();
    scene.play("d4 d5").make("Kd2").wait(2 * SECOND).pause();
    scene.signal(Outcome::Draw);
    assert_eq!(scene.record().moves, ["d2d4", "d7d5", "e1d2"]);
}

#[test]
fn setting_up_again_is_no_move_whichever_piece_goes_home_first() {
    let steps = [
        "f4c1", "e3e2", "f6g8", "c3b1", "d5d7", "d4d2", "f5c8", "e6e7",
    ];
    for (first, pause) in (0..steps.len()).zip([0, 1, 2].into_iter().cycle()) {
        for mut scene in [game(), game_with_no_clock()] {
            scene.play_slowly("d4 d5 Bf4 Bf5 Nc3 Nf6 e3 e6");
            for step in (0..steps.len()).map(|index| (first + 3 * index) % steps.len()) {
                scene.shift(steps[step]).wait(pause * SECOND);
            }
            assert_eq!(scene.wait(5 * SECOND).violations(), []);
            assert_eq!(scene.games()[0].moves.len(), 8, "from step {first}");
        }
    }
}

#[test]
fn an_opening_goes_on_if_every_piece_that_has_moved_is_in_a_hand() {
    let mut scene = game();
    scene.play("c4 b6 c5 h6").lift("h6").lift("b6").lift("c5");
    scene.wait(4 * SECOND).place("b6", 'P').place("h6", 'p');
    scene.press().play("c7b6 g1f3");
    assert!(scene.games().is_empty());
    assert_eq!(scene.violations(), []);
    assert_eq!(scene.moves(), "c4 b6 c5 h6 cxb6 cxb6 Nf3");
}
