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
