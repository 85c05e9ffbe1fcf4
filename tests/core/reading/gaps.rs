//! Nobody is blamed for what was not seen, and the game is picked up again.

use super::AlertKind::{BoardLost, ClockLost, IllegalMove, PositionLost, TouchMove};
use super::*;

#[test]
fn moves_made_while_the_board_was_away_are_recovered() {
    let mut scene = game();
    scene.play("e4 e5").lose_board().play("Nf3 Nc6 Bb5");
    scene.find_board().play("a6 Ba4").finish();
    assert_eq!(scene.violations(), []);
    assert_eq!(scene.notices(), [BoardLost]);
    let mut moves = scene.record().moves;
    moves[2..5].sort();
    assert_eq!(
        moves,
        ["e2e4", "e7e5", "b8c6", "f1b5", "g1f3", "a7a6", "b5a4"]
    );
}

#[test]
fn a_gap_in_the_middle_of_a_move_binds_nobody() {
    let mut scene = game();
    scene.play("e4 e5").lift("g1").lose_board().place("g1", 'N');
    scene.lift("b1").find_board().place("c3", 'N').press();
    scene.play("Nc6");
    scene.assert_innocent("e4 e5 Nc3 Nc6", &[BoardLost]);
}

#[test]
fn a_restart_with_a_piece_in_the_air_blames_nobody() {
    let mut scene = game();
    scene.play("e4 d5").lift("d5").lift("e4").restart();
    scene.place("d5", 'P').press().play("Qxd5");
    scene.assert_innocent("e4 d5 exd5 Qxd5", &[]);
}

#[test]
fn a_violation_is_not_raised_again_after_a_restart() {
    let mut scene = game();
    scene.play("e4 e5 g1g3").restart().play("Nc6 Nf5");
    assert_eq!(scene.violations(), [(IllegalMove, White, 3)]);
    assert_eq!(scene.moves(), "e4 e5 Ng1-g3 Nc6 Nf5");
}

#[test]
fn play_goes_on_while_the_clock_is_away() {
    let mut scene = game();
    scene.play("e4").lose_clock().play("e5 Nf3 Nc6");
    scene.find_clock().play("Bb5");
    scene.assert_innocent("e4 e5 Nf3 Nc6 Bb5", &[ClockLost]);
}

#[test]
fn a_position_that_no_moves_lead_to_is_said_once_and_then_refereed() {
    let mut scene = game();
    scene.play("e4 e5").lose_board();
    scene.arrange("r1bqk2r/ppp2ppp/2n2n2/2b1p3/2B1P3/2N2N2/PPP2PPP/R3K2R");
    scene.shift("c4c3").place("h4", 'B').place("a4", 'N');
    scene.find_board().play("a3 a6 h3 h6 b3 b6");
    assert_eq!(scene.violations(), []);
    assert_eq!(scene.notices(), [BoardLost, PositionLost]);
    // The position was a guess, so six more plies must bear it out.
    scene.touch("f3").play("g3 g6 Kf1 Kf8 Kg2 Kg7");
    assert_eq!(scene.violations(), []);
    scene.touch("f3").play("Kh2");
    assert_eq!(scene.alert(TouchMove).side, Some(White));
}

#[test]
fn castling_is_no_violation_if_only_a_guessed_move_took_the_right_away() {
    let mut scene = game();
    scene.play("e4 e5 Nf3 Nc6 Bc4 Bc5").lose_board();
    scene.play("Kf1 a6").find_board();
    scene.play("a3 a5 b3 b6 c3 d6").lose_board().play("Ke1 h6");
    scene.find_board().play("d3 h5 g3 g6 h3 f6 e1g1");
    assert_eq!(scene.violations(), []);
    assert!(scene.notices().contains(&IllegalMove));
}

#[test]
fn a_move_is_no_violation_if_its_piece_came_unseen_and_may_stand_on_the_next_square() {
    let mut scene = game();
    scene.play("e4 e5").lose_board().play("Qf3 a6 Qg4 h6");
    scene.find_board().play("h3 b6 h4 b5 g4b3 c6");
    assert_eq!(scene.violations(), []);
    assert!(scene.notices().contains(&IllegalMove));
}

#[test]
fn a_move_that_is_illegal_from_every_square_nearby_is_a_violation_after_a_gap_too() {
    let mut scene = game();
    scene.play("e4 e5").lose_board().play("Qf3 a6 Qg4 h6");
    scene.find_board().play("h3 b6 h4 b5 g4b6 c6");
    assert_eq!(scene.violations(), [(IllegalMove, White, 11)]);
}

#[test]
fn after_a_gap_any_piece_may_be_the_last_set_down_and_drop_out() {
    for square in ["c3", "f3", "d1"] {
        let mut scene = game();
        scene.play("e4 e5").lose_board();
        scene.play("Qe2 Qe7 Qd1 Qd8 Nf3 Nc6 Nc3");
        scene.find_board().wait(5_000).lift(square).play("a6 a3");
        assert_eq!(scene.violations(), [], "{square}");
    }
}

#[test]
fn a_piece_that_moved_and_dropped_out_in_a_gap_may_come_back_anywhere() {
    let mut scene = game();
    scene.play("e4 e5").lose_board().play("Bb5").lift("b5");
    scene
        .find_board()
        .wait(5_000)
        .play("Nc6 a3 a6 h3 h6 g3 g6 b3 b6");
    scene.place("a4", 'B').press().play("h5");
    assert_eq!(scene.violations(), []);
}

#[test]
fn doubt_lasts_longer_when_play_contradicts_the_guess() {
    let mut scene = game();
    scene.play("e4 e5").lose_board();
    scene.arrange("r1bqk2r/ppp2ppp/2n2n2/2b1p3/N3P2B/2B2N2/PPP2PPP/R3K2R");
    scene.find_board().play("a3 a6 h3 h6 b3 b6 f3f5 g6");
    scene.play("g3 Kf8").touch("c3").play("Kf1");
    assert_eq!(scene.violations(), []);
    scene.play("Kg8 Kg2 Kh7").touch("c3").play("Kg1");
    assert_eq!(scene.alert(TouchMove).side, Some(White));
}

#[test]
fn castling_is_no_violation_if_its_rook_was_only_unseen_when_the_game_was_found() {
    let mut scene = game();
    scene.play("e4 e5").lose_board();
    scene.arrange("r1bqk2r/ppp2ppp/2n2n2/2b1p3/N3P2B/2B2N2/PPP2PPP/R3K3");
    scene.find_board().play("a3 a6 h3 h6").place("h1", 'R');
    scene.play("b3 b6 g3 g6 b4 b5 g4 g5 a4b2 h5 b2d3");
    scene.play("h8g8 e1g1");
    assert_eq!(scene.violations(), []);
    assert_eq!(scene.notices().last(), Some(&IllegalMove));
}

#[test]
fn setting_up_the_tds_position_is_not_play_though_legal_moves_lead_there() {
    let mut scene = Scene::under(CLUB).set_up();
    let fen = "rnbqkbnr/pppp1ppp/8/4p3/8/5P2/PPPPP1PP/RNBQKBNR w KQkq - 0 2";
    scene.act(ActionKind::SetPosition {
        fen: fen.parse().unwrap(),
    });
    scene
        .make("f3 e5")
        .wait(3_000)
        .resume(Side::White)
        .play("g4 Qh4#");
    assert_eq!(scene.record().moves, ["g2g4", "d8h4"]);
    assert_eq!(scene.violations(), []);
}

#[test]
fn a_gap_is_not_filled_with_a_detour_that_leaves_the_wrong_side_to_move() {
    let mut scene = game();
    scene.play("c3").lose_board().lose_clock().play("b5 c4");
    scene.restart().find_clock().find_board();
    scene.wait(15_000).play("f6 a3").wait(5_000);
    assert_eq!(scene.moves(), "c3 b5 c4 f6 a3");
}
