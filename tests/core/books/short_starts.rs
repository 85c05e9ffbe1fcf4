//! A clock may lawfully start short: in a game that is started again, or for two late players.

use AlertKind::ClockSetting;

use super::cast::*;

const SWAPPED: &str = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBKQBNR";

/// Twelve minutes and three into a game, with the clock stopped.
fn under_way(book: &str, pieces: Option<&str>) -> Scene {
    let scene = Scene::under(book).timed("G/60;d0");
    let mut scene = pieces.into_iter().fold(scene, Scene::with_pieces).start();
    scene
        .wait(12 * MINUTE)
        .play("a3")
        .wait(3 * MINUTE)
        .play("a6 h3")
        .pause();
    scene
}

fn is_wrong_once_started(scene: &mut Scene) -> bool {
    scene.resume(White).play("e4 e5 d4");
    let notices = scene.notices();
    assert!(!notices.contains(&AlertKind::ClockJump));
    notices.contains(&ClockSetting)
}

#[test]
fn a_us_game_that_is_started_again_keeps_its_used_time_with_or_without_a_ruling() {
    for book in US {
        for is_claimed in [true, false] {
            let mut scene = under_way(book, Some(SWAPPED));
            if is_claimed {
                assert_says(
                    &scene.claim(Black, ClaimKind::WrongSetup).text,
                    "keeps the time",
                );
            }
            assert!(!is_wrong_once_started(scene.set_up_again().restart()));
        }
    }
}

#[test]
fn after_reversed_colours_each_time_goes_with_its_player_and_no_other_will_do() {
    for (cut, is_wrong) in [(0, false), (10 * MINUTE, true)] {
        let mut scene = under_way("uschess", None);
        scene.claim_found(Black, ClaimKind::WrongSetup, Correct);
        let (white, black) = (scene.time_left(White), scene.time_left(Black));
        scene.set_up_again().set_times(black, white - cut);
        assert_eq!(is_wrong_once_started(&mut scene), is_wrong);
    }
}

#[test]
fn a_clock_that_is_not_reset_is_wrong_after_any_other_game_and_under_fides_book() {
    assert!(is_wrong_once_started(
        under_way("uschess", None).set_up_again()
    ));
    let mut fide = under_way("fide", Some(SWAPPED));
    fide.claim(Black, ClaimKind::WrongSetup);
    assert!(is_wrong_once_started(fide.set_up_again()));
}

/// The board waits with the clock at `first`, which is then set to these minutes and started.
fn started_late(book: &str, first: Millis, waited: Millis, [white, black]: [Millis; 2]) -> Scene {
    let scene = Scene::under(book).timed("G/90;d0");
    let mut scene = scene.with_times(first * MINUTE, first * MINUTE).set_up();
    scene
        .wait(waited * MINUTE)
        .set_times(white * MINUTE, black * MINUTE);
    scene.resume(White).play("e4 e5");
    scene
}

#[test]
fn a_rightly_set_clock_that_is_cut_by_half_the_wait_is_a_split_under_16k() {
    for book in US {
        let mut scene = started_late(book, 90, 20, [80, 80]);
        assert_eq!(scene.notices(), []);
        assert_eq!(scene.ask(Black, ClaimKind::ClockSetting), ForTheTd);
    }
}

#[test]
fn a_split_that_is_only_possible_is_a_quiet_notice() {
    let mut scene = started_late("uschess", 5, 20, [80, 80]);
    let alert = scene.alert(ClockSetting);
    assert_eq!((alert.action, alert.rule.as_deref()), (Inform, Some("16K")));
    assert_eq!(scene.ask(Black, ClaimKind::ClockSetting), ForTheTd);
}

#[test]
fn a_cut_that_is_uneven_too_large_for_the_wait_or_under_fides_book_is_no_split() {
    for (book, waited, minutes) in [
        ("uschess", 20, [90, 70]),
        ("uschess", 5, [80, 80]),
        ("fide", 20, [80, 80]),
    ] {
        let scene = started_late(book, 90, waited, minutes);
        assert_eq!(scene.alert(ClockSetting).action, Intervene);
    }
}
