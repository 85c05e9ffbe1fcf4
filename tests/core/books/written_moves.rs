//! Claims of a draw that rest on a move which is written down and not played.

use AlertKind::TouchMove;
use ClaimKind::{FiftyMoves, Threefold};

use super::cast::*;

/// A claim by `me` on the written move `Nc3` has been denied, and play goes on.
fn deny(scene: &mut Scene, me: Side) {
    let written = if me == White { "Nc3" } else { "Nc6" };
    scene.play(SHUFFLE).pause();
    let ruling = scene.claim_writing(me, Threefold, written);
    assert_eq!(gist(ruling), DeniedAdding(!me, 2 * MINUTE));
    scene.add_time(!me, 2 * MINUTE).resume(me);
}

#[test]
fn another_move_than_the_written_one_is_an_offence_and_the_ruling_has_it_played() {
    for (book, rule) in [("fide", "9.5.3"), ("uschess", "14C2")] {
        under(&[book], |scene, me| {
            deny(scene, me);
            scene.restart().play("e4");
            assert_eq!(scene.violations(), [(TouchMove, me, 5)]);
            assert_eq!(scene.alert(TouchMove).rule.as_deref(), Some(rule));
            let ruling = scene.pause().claim(!me, ClaimKind::TouchMove);
            assert_says(&ruling.text, &format!("have {me} play 3."));
            assert_eq!(gist(ruling), Upheld);
            scene.shift("e4e2").resume(me).play("Nc3 e5");
            assert_eq!(scene.violations().len(), 1);
        });
    }
}

#[test]
fn the_written_move_is_right_whatever_is_touched_and_binds_no_later_one() {
    under(&["fide", "uschess"], |scene, me| {
        deny(scene, me);
        scene.touch("e2").play("Nc3 e5 e4");
        assert_eq!(scene.violations(), []);
    });
}

#[test]
fn a_ruling_that_is_set_aside_binds_no_move() {
    under(&["fide"], |scene, me| {
        deny(scene, me);
        let ruling = scene.rulings()[0].id;
        scene.act(ActionKind::Overrule {
            ruling,
            upheld: None,
        });
        assert_eq!(scene.play("e4 e5").violations(), []);
    });
}

#[test]
fn a_repetition_comes_with_each_position_and_says_which_move_is_only_written() {
    let mut scene = Scene::under("uschess").start();
    scene.play(SHUFFLE).play("Nc3 Nc6 Nb1").pause();
    let stood = scene.claim_writing(Black, Threefold, "Nb8").occurrences;
    let moves = Vec::from_iter(stood.iter().map(|it| (it.after.as_deref(), it.is_written)));
    assert_eq!(
        moves,
        [
            (None, false),
            (Some("2...Ng8"), false),
            (Some("4...Nb8"), true)
        ]
    );
    assert!(stood.iter().all(|it| it.fen.starts_with(&START[..45])));
}

#[test]
fn fifty_moves_rest_on_a_written_move_under_fides_book_and_on_a_played_one_under_the_us() {
    let fen = "r5k1/5ppp/8/8/8/8/5PPP/1R4K1 w - - 99 90";
    let scene = |book| Scene::under(book).at(fen).start();
    let claim = |book| gist(scene(book).claim_writing(White, FiftyMoves, "Rc1"));
    assert_eq!(claim("fide"), UpheldWith(Draw));
    assert_eq!(claim("uschess"), DeniedAdding(Black, 2 * MINUTE));
    assert_eq!(
        scene("uschess").make("Rc1").ask(White, FiftyMoves),
        UpheldWith(Draw)
    );
}
