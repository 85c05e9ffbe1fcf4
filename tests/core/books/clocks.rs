//! Time controls: periods, and whether the clock was set as announced.

use super::cast::*;
use crate::scene::Bonus;

const TWO_MOVES: &str = "e4 e5 Nf3 Nc6";
const NEXT_PERIOD: Millis = 30 * MINUTE;

/// The ways in which clocks show that a period's time has run out.
const PERIOD_ENDS: [fn(&mut Scene, Side); 3] = [
    |scene, side| {
        scene.show_time(side, NEXT_PERIOD, true);
    },
    |scene, side| {
        scene.flag(side).set_time(side, NEXT_PERIOD);
    },
    |scene, side| {
        scene.set_time(side, SECOND).set_time(side, NEXT_PERIOD);
    },
];

fn two_moves_then_sudden_death() -> Scene {
    Scene::under("uschess").timed("2/10, SD/30").start()
}

#[test]
fn a_period_that_ends_with_its_moves_made_is_no_flag_but_the_next_end_is() {
    for end in PERIOD_ENDS {
        let mut scene = two_moves_then_sudden_death();
        end(scene.play(TWO_MOVES), White);
        assert_eq!(scene.play("Bb5 a6").restart().violations(), []);
        assert_eq!(
            scene.flag(White).violations(),
            [(AlertKind::FlagFall, White, 7)]
        );
        assert!(
            !scene
                .alert(AlertKind::FlagFall)
                .text
                .contains("scoresheets")
        );
    }
}

#[test]
fn a_period_that_ends_with_moves_short_is_a_flag() {
    for end in PERIOD_ENDS {
        let mut scene = two_moves_then_sudden_death();
        end(scene.play("e4 e5 Nf3"), Black);
        assert_eq!(scene.violations(), [(AlertKind::FlagFall, Black, 4)]);
        assert_eq!(
            scene.ask_found(White, ClaimKind::FlagFall, Correct),
            won_by(White)
        );
    }
}

#[test]
fn the_last_move_of_a_period_must_be_pressed_in_time() {
    let mut scene = two_moves_then_sudden_death();
    scene.play("e4 e5").make("Nf3").flag(White);
    assert_eq!(scene.violations(), [(AlertKind::FlagFall, White, 3)]);
}

#[test]
fn a_clock_that_adds_the_time_by_its_move_counter_raises_no_flag() {
    let mut scene = two_moves_then_sudden_death();
    scene
        .play("e4 e5")
        .make("Nf3")
        .set_time(White, 2 * SECOND)
        .press_quickly();
    scene.set_time(White, NEXT_PERIOD).play("Nc6");
    assert_eq!(scene.violations(), []);
    assert_eq!(scene.flag(White).violations().len(), 1);
}

#[test]
fn time_added_to_both_clocks_when_one_runs_out_flags_only_that_one() {
    let mut scene = two_moves_then_sudden_death();
    scene
        .play("e4 e5")
        .set_time(Black, SECOND)
        .show_time(White, NEXT_PERIOD, true);
    assert_eq!(
        scene.set_time(Black, NEXT_PERIOD).violations(),
        [(AlertKind::FlagFall, White, 3)]
    );
}

#[test]
fn each_repeat_of_a_period_has_its_own_count() {
    let mut scene = Scene::under("fide").timed("2/30").start();
    scene
        .play(TWO_MOVES)
        .show_time(White, NEXT_PERIOD, true)
        .play("Bb5 a6")
        .flag(White);
    assert_says(&scene.alert(AlertKind::FlagFall).text, "move 4");
}

#[test]
fn a_periods_flag_that_nobody_claimed_does_not_hide_the_last() {
    let mut scene = two_moves_then_sudden_death();
    scene
        .play("e4 e5")
        .show_time(White, NEXT_PERIOD, true)
        .play("Nf3 Nc6");
    scene.set_time(Black, NEXT_PERIOD).play("Bb5").flag(Black);
    assert_eq!(scene.ask(White, ClaimKind::FlagFall), won_by(White));
}

#[test]
fn a_game_joined_after_the_control_is_in_sudden_death() {
    let joined = || {
        Scene::under("uschess")
            .timed("30/90, SD/30")
            .at(ROOKS_AND_PAWNS)
            .start()
    };
    assert_eq!(joined().flag(White).violations().len(), 1);

    let mut scene = joined();
    scene
        .set_time(White, SECOND)
        .show_time(White, NEXT_PERIOD, true);
    assert_eq!(scene.violations(), []);
    assert_eq!(scene.flag(White).violations().len(), 1);
}

/// The notices after six moves each, at an uneven pace, on a coarse clock that is seen late.
fn opening_notices(control: &str, bonus: Bonus, seed: u64) -> Vec<AlertKind> {
    let mut dice = fastrand::Rng::with_seed(seed);
    let scene = Scene::under("uschess").timed(control).with_bonus(bonus);
    let mut scene = scene.with_clock_read_every(dice.i64(400..=1_000)).start();
    for played in "e4 e5 Nf3 Nc6 Bb5 a6 Ba4 Nf6 d3 d6 c3 g6".split(' ') {
        scene.wait(dice.i64(0..7 * SECOND)).play(played);
    }
    scene.notices()
}

#[test]
fn a_rightly_set_clock_that_is_coarse_and_late_draws_no_notice() {
    for (control, bonus) in [
        ("G/5", Bonus::Increment(0)),
        ("G/3+2", Bonus::Increment(2 * SECOND)),
        ("G/90+30", Bonus::Increment(30 * SECOND)),
        ("G/30 d5", Bonus::Delay(5 * SECOND)),
        ("G/30 d5", Bonus::Bronstein(5 * SECOND)),
        ("G/7;d2 v G/3;d2", Bonus::Delay(2 * SECOND)),
    ] {
        for seed in 0..12 {
            assert_eq!(
                opening_notices(control, bonus, seed),
                [],
                "{control} {seed}"
            );
        }
    }
}

#[test]
fn a_clock_with_another_increment_draws_one_notice() {
    for (control, bonus) in [
        ("G/5", Bonus::Increment(2 * SECOND)),
        ("G/3+2", Bonus::Increment(0)),
        ("G/3+2", Bonus::Increment(3 * SECOND)),
        ("G/90+30", Bonus::Delay(30 * SECOND)),
        ("G/30 d5", Bonus::Increment(0)),
    ] {
        for seed in 0..4 {
            let notices = opening_notices(control, bonus, seed);
            assert_eq!(notices, [AlertKind::IncrementSetting], "{control} {seed}");
        }
    }
}

#[test]
fn a_pause_with_time_added_is_not_taken_for_an_increment() {
    for restarts in [false, true] {
        let mut scene = Scene::under("uschess").timed("G/30").start();
        scene
            .play(TWO_MOVES)
            .pause()
            .wait(MINUTE)
            .set_time(White, 32 * MINUTE)
            .resume(White);
        if restarts {
            scene.restart();
        }
        assert_eq!(
            scene.play("Bb5 a6 Ba4 Nf6 d3 d6").notices(),
            [AlertKind::ClockStopped, AlertKind::ClockJump]
        );
    }
}

#[test]
fn a_clock_that_is_set_right_before_the_first_move_resolves_its_notice() {
    let mut scene = Scene::under(CLUB)
        .timed("G/5")
        .with_times(3 * MINUTE, 5 * MINUTE)
        .start();
    assert_eq!(scene.status(AlertKind::ClockSetting), AlertStatus::Open);
    scene
        .pause()
        .set_time(White, 5 * MINUTE)
        .resume(White)
        .play(TWO_MOVES);
    assert_eq!(scene.status(AlertKind::ClockSetting), AlertStatus::Resolved);
}

#[test]
fn a_clock_that_is_started_by_the_first_press_is_checked_too() {
    for (white, notices) in [(5, vec![]), (3, vec![AlertKind::ClockSetting])] {
        let mut scene = Scene::under(CLUB)
            .timed("G/5")
            .with_times(white * MINUTE, 5 * MINUTE)
            .set_up();
        assert_eq!(scene.make("e4").resume(Black).notices(), notices);
    }
}

#[test]
fn a_wrong_start_in_a_first_release_checkpoint_is_not_raised_again_and_can_be_put_right() {
    let scene = Scene::under("fide")
        .timed("G/5")
        .with_times(3 * MINUTE, 3 * MINUTE);
    let mut scene = scene.start();
    scene.play("e4").restart_with(|arbiter| {
        let setting = arbiter["setting"].as_object_mut().unwrap();
        setting.remove("reported").unwrap();
        setting["told"] = "The clock started wrongly.".into();
    });
    assert_eq!(scene.play("e5").notices(), [AlertKind::ClockSetting]);
    assert_eq!(scene.status(AlertKind::ClockSetting), AlertStatus::Open);
    scene.enter(GameDetails {
        time_control: "G/3".parse().ok(),
        ..GameDetails::default()
    });
    assert_eq!(scene.status(AlertKind::ClockSetting), AlertStatus::Resolved);
}
