//! The referee says no more than its source can know.

use boardwatch_core::chess::Side::{Black, White};
use boardwatch_core::time::Millis;
use boardwatch_core::{AlertKind, ClaimKind, Input};

use super::sampling::Source;
use crate::scene::Scene;

fn through(source: Source) -> Scene {
    let mut scene = Scene::under("palace-blitz").start();
    scene.tell(Input::Source(source.limits()));
    scene
}

/// White holds one knight for this long, and plays the other.
fn is_a_touch(scene: &mut Scene, length: Millis) -> bool {
    scene.play("e4 e5").wait(3_000).hold("g1", length);
    scene.wait(2_000).play("Nc3").finish();
    scene.violations() == [(AlertKind::TouchMove, White, 3)]
}

#[test]
fn a_piece_that_is_missing_from_one_sample_is_no_touch_and_from_two_is() {
    assert!(is_a_touch(&mut through(Source::Direct), 1_040));
    assert!(!is_a_touch(&mut through(Source::LiveChess), 1_040));
    assert!(is_a_touch(&mut through(Source::LiveChess), 1_960));
}

#[test]
fn the_doubt_outlasts_a_restart_and_does_not_grow_with_it() {
    let restarted = |length| is_a_touch(through(Source::LiveChess).restart().restart(), length);
    assert_eq!([1_040, 1_960].map(restarted), [false, true]);
}

#[test]
fn a_lift_whose_end_was_reported_late_binds_no_one() {
    let mut scene = through(Source::Direct);
    scene.play("e4 e5").wait(3_000).lift("g1").wait(2_000);
    scene.tell(Input::Late(1_900)).place("g1", 'N');
    scene.wait(2_000).play("Nc3").finish();
    assert_eq!(scene.violations(), []);
}

#[test]
fn two_moves_of_one_piece_around_a_reply_in_the_same_sample_are_no_illegal_move() {
    let violations = |source| {
        let mut scene = through(source);
        scene.play("e4 e5").lift("h2").wait(1_000);
        scene.lift("a7").place("a6", 'p').wait(1_000);
        scene.place("h5", 'P').press().wait(5_000);
        scene.violations().len()
    };
    assert_eq!([Source::Direct, Source::LiveChess].map(violations), [1, 0]);
}

#[test]
fn a_flag_claim_is_denied_only_by_a_source_that_shows_every_flag() {
    let upheld = |source| {
        let mut scene = through(source);
        scene.play("e4 e5").claim(Black, ClaimKind::FlagFall).upheld
    };
    assert_eq!(upheld(Source::Direct), Some(false));
    assert_eq!(upheld(Source::LiveChess), None);
}
