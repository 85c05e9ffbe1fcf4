//! The book for children, and switching detectors off in any book.

use super::cast::*;

#[test]
fn a_child_may_touch_one_piece_and_move_another_or_change_a_move() {
    under(&["scholastic"], |scene, me| {
        scene.touch("g1").play("e4").shift("e4e3").wait(10 * SECOND);
        assert_eq!(scene.alerts().count(), 0);
        assert_eq!(scene.ask_found(!me, ClaimKind::TouchMove, Correct), Denied);
    });
}

#[test]
fn each_players_illegal_moves_are_counted_whether_or_not_they_are_claimed() {
    under(&["scholastic"], |scene, me| {
        scene.play("g1g3 b8b6");
        assert!(
            !scene
                .alert(AlertKind::IllegalMove)
                .text
                .contains("That makes")
        );
        let text = scene.play("a1a3").alert(AlertKind::IllegalMove).text;
        assert_says(&text, &format!("That makes 2 illegal moves by {me}"));
    });
}

#[test]
fn a_detector_that_is_off_is_silent_and_its_silence_denies_no_claim() {
    let off = "detectors-off = ['illegal-move', 'clock-stopped', 'flag-fall']";
    let mut scene = Scene::under_amended("fide", off).start();
    scene.play("e4 e5 g1g3").pause();
    assert_eq!(scene.ask(Black, ClaimKind::IllegalMove), ForTheTd);
    scene.resume(Black).flag(Black);
    assert_eq!(scene.alerts().count(), 0);
    assert_eq!(scene.ask(White, ClaimKind::FlagFall), won_by(White));
}

/// Who is in check, and whether there is no move, on the board as it is.
fn check(scene: &Scene) -> Option<(Vec<Side>, bool)> {
    let check = scene.referee.view().check?;
    let checked = Side::BOTH.into_iter().filter(|&side| check.in_check[side]);
    Some((checked.collect(), check.has_no_move))
}

#[test]
fn mate_is_told_from_check_and_from_stalemate() {
    for (fen, moves, is_check, has_no_move) in [
        (START, "e4", false, false),
        (START, "e4 f6 Qh5+", true, false),
        (START, "e4 f6 d4 g5 Qh5#", true, true),
        ("7k/8/5K2/8/8/8/8/6Q1 w - - 0 60", "Qg6", false, true),
        // Only taking en passant gets out of it.
        (
            "8/8/2ppp3/2pkp3/3pp3/8/2P5/K4B2 w - - 0 1",
            "c4+",
            true,
            false,
        ),
    ] {
        at(&["scholastic"], fen, |scene, me| {
            let checked = Vec::from_iter(is_check.then_some(!me));
            assert_eq!(check(scene.play(moves)), Some((checked, has_no_move)));
        });
    }
}

#[test]
fn mate_is_told_from_the_pieces_when_the_record_has_lost_the_game() {
    let mut scene = Scene::under("scholastic").with_no_clock().set_up();
    scene.play("e4 e5").arrange("R5k1/5ppp/8/8/8/8/8/6K1");
    assert_eq!(check(&scene), Some((vec![Black], true)));
    assert_eq!(
        check(scene.place("e1", 'r')),
        Some((vec![White, Black], false))
    );
    assert_eq!(check(scene.lift("g8")), None);
    assert_eq!(check(scene.place("g8", 'k').lose_board()), None);
}
