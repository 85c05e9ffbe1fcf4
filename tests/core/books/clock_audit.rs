//! The clock's times are checked all game.

use AlertKind::ClockJump;
use ClaimKind::{ClockSetting, IllegalMove};

use super::cast::*;
use crate::scene::Bonus;

fn opened(book: &str, control: &str) -> Scene {
    let mut scene = Scene::under(book).timed(control).start();
    scene.play("d4 Nf6 c4 e6");
    scene
}

fn jumps(scene: &Scene) -> usize {
    scene.alerts().filter(|it| it.kind == ClockJump).count()
}

#[test]
fn a_replacement_clock_that_is_set_wrongly_is_reported_until_it_is_put_right() {
    let mut scene = opened("fide", "G/90;+30");
    let (white, black) = (scene.time_left(White), scene.time_left(Black));
    scene.pause().lose_clock().wait(10 * MINUTE);
    scene.set_times(white - 5 * MINUTE, black).find_clock();
    assert_eq!(jumps(&scene), 0, "it may be half set");
    assert_eq!(scene.ask(White, ClockSetting), ForTheTd);
    scene.resume(White).play("Nc3 Bb4");
    assert_says(&scene.alert(ClockJump).text, "White's clock shows 1:25:");
    assert_says(&scene.alert(ClockJump).text, "too little");
    assert_eq!(gist(scene.claim_pending(White, ClockSetting)), Upheld);
    scene.pause().add_time(White, 5 * MINUTE).resume(White);
    assert_eq!(
        (jumps(&scene), scene.status(ClockJump)),
        (1, AlertStatus::Resolved)
    );
    assert_eq!(scene.ask(White, ClockSetting), Denied);
}

#[test]
fn a_replacement_within_seconds_a_clock_that_was_away_and_a_restart_are_no_jump() {
    let mut scene = opened("fide", "G/90;+30");
    scene
        .pause()
        .add_time(White, 9 * SECOND)
        .add_time(Black, -9 * SECOND)
        .resume(White);
    scene
        .lose_clock()
        .wait(3 * MINUTE)
        .play("Nc3")
        .wait(MINUTE)
        .play("Bb4 e3 b6");
    scene.find_clock().play("Bd3").restart().play("Bb7");
    assert_eq!(jumps(&scene), 0);
}

#[test]
fn a_jump_sends_the_td_only_where_the_book_has_a_clock_corrected_all_game() {
    for (book, action) in [
        ("fide", Intervene),
        ("uschess", Intervene),
        ("fide-rapid", Inform),
        (CLUB, Inform),
    ] {
        let mut scene = opened(book, "G/30");
        assert_eq!(
            scene.add_time(Black, -MINUTE).alert(ClockJump).action,
            action
        );
    }
}

#[test]
fn an_increment_that_nobody_announced_is_no_jump() {
    let mut scene = Scene::under("fide")
        .with_bonus(Bonus::Increment(30 * SECOND))
        .start();
    scene.play("d4 Nf6 c4 e6 Nc3 Bb4");
    assert_eq!(jumps(&scene), 0);
}

#[test]
fn a_penalty_must_reach_the_right_clock_before_play_resumes() {
    for (given_to, says) in [
        (Some(Black), None),
        (Some(White), Some("too much")),
        (None, Some("2 minutes too little")),
    ] {
        let mut scene = opened("uschess", "G/60;d5");
        scene.play("b1b3").pause();
        assert_eq!(
            scene.ask(Black, IllegalMove),
            UpheldAdding(Black, 2 * MINUTE)
        );
        scene.shift("b3b1");
        if let Some(side) = given_to {
            scene.add_time(side, 2 * MINUTE);
        }
        scene.wait(MINUTE).resume(White).play("Nc3 Bb4 e3");
        assert_eq!(jumps(&scene), usize::from(says.is_some()));
        if let Some(words) = says {
            assert_says(&scene.alert(ClockJump).text, words);
        }
    }
}

#[test]
fn the_td_may_add_time_before_accepting_and_may_put_the_clocks_back() {
    let mut scene = opened("fide", "G/90;d0");
    let white = scene.time_left(White);
    scene.wait(7 * MINUTE).play("b1b3").pause();
    let ruling = scene.claim_pending(Black, IllegalMove).id;
    scene
        .shift("b3b1")
        .set_time(White, white)
        .add_time(Black, 2 * MINUTE);
    scene.resume(White).act(ActionKind::Accept { ruling });
    scene.play("Nc3 Bb4");
    assert_eq!(jumps(&scene), 0);
}

#[test]
fn a_period_adds_its_own_time_and_adds_it_once() {
    for (added, expected) in [(&[30][..], 0), (&[60], 1), (&[15], 1), (&[30, 30], 1)] {
        let mut scene = opened("fide", "2/90, SD/30");
        for minutes in added {
            scene.add_time(Black, minutes * MINUTE).wait(SECOND);
        }
        assert_eq!(jumps(&scene), expected, "{added:?}");
    }
    let mut early = opened("fide", "40/90, SD/30");
    assert_eq!(jumps(early.add_time(Black, 30 * MINUTE)), 1);
}

#[test]
fn putting_a_wrong_start_right_is_no_jump() {
    let scene = Scene::under("fide").timed("G/90;d0");
    let mut scene = scene.with_times(90 * MINUTE, 60 * MINUTE).start();
    scene
        .play("d4 Nf6")
        .pause()
        .add_time(Black, 30 * MINUTE)
        .resume(White);
    assert_eq!(jumps(&scene), 0);
}

#[test]
fn a_clock_left_running_from_the_last_game_is_judged_only_if_it_is_not_reset() {
    for is_reset in [true, false] {
        let mut scene = Scene::under("fide").timed("G/5").start();
        scene
            .play("d4 d5 c4")
            .wait(MINUTE)
            .set_up_again()
            .wait(5 * SECOND)
            .press();
        if is_reset {
            scene
                .pause()
                .set_times(5 * MINUTE, 5 * MINUTE)
                .resume(White);
        }
        let notices = scene.play("e4 e5").notices();
        assert_eq!(notices.contains(&AlertKind::ClockSetting), !is_reset);
    }
}

#[test]
fn the_club_expects_five_minutes_or_a_row_of_the_handicap() {
    for (white, black, is_wrong) in [
        (5, 5, false),
        (3, 7, false),
        (5, 2, false),
        (5, 10, true),
        (3, 3, true),
    ] {
        let mut scene = Scene::under(CLUB)
            .with_times(white * MINUTE, black * MINUTE)
            .start();
        let notices = scene.play("e4").notices();
        assert_eq!(
            notices.contains(&AlertKind::ClockSetting),
            is_wrong,
            "{white} v {black}"
        );
    }
}

#[test]
fn an_increment_that_begins_later_is_not_looked_for_at_the_start() {
    let mut scene = opened("fide", "40/120, SD/30 +30 from move 41");
    assert_eq!(scene.play("Nc3 Bb4 e3 b6 Bd3 Bb7 Nf3").notices(), []);
}
