//! The amendments to the US Chess 4th edition, by their numbers.

use boardwatch_core::rules::Book;
use boardwatch_core::{DismissalReason, NewClock};

use super::cast::*;
use crate::scene::Bonus;

const BOOK: &str = "uscf-1999";

fn short_of_time(control: &str, left: Millis) -> Scene {
    let mut scene = Scene::under(BOOK)
        .timed(control)
        .at(ROOKS_AND_PAWNS)
        .start();
    scene
        .pause()
        .set_time(White, left)
        .set_time(Black, 400 * SECOND);
    scene
}

#[test]
fn rule_5fa_the_base_time_may_be_shortened_for_the_delay() {
    let switched_off = || Scene::under_amended(BOOK, "clock.delay-may-shorten = false");
    let notices = |scene: Scene, minutes, may_shorten| {
        let mut scene = scene
            .timed("G/60 d5")
            .with_times(minutes * MINUTE, minutes * MINUTE)
            .set_up();
        scene.enter(GameDetails {
            may_shorten,
            ..GameDetails::default()
        });
        scene.resume(White).play("e4").notices()
    };
    assert_eq!(notices(Scene::under(BOOK), 60, None), []);
    assert_eq!(notices(Scene::under(BOOK), 55, None), []);
    assert_eq!(
        notices(Scene::under(BOOK), 54, None),
        [AlertKind::ClockSetting]
    );
    assert_eq!(notices(switched_off(), 55, None), [AlertKind::ClockSetting]);
    assert_eq!(notices(switched_off(), 55, Some(true)), []);
    assert_eq!(
        notices(Scene::under("uschess"), 55, None),
        [AlertKind::ClockSetting]
    );
}

#[test]
fn rule_5fb_in_a_mixed_control_the_delay_runs_from_move_one() {
    let notices = |delay| {
        let mut scene = Scene::under(BOOK)
            .timed("50/120, SD/30 d5")
            .with_bonus(Bonus::Delay(delay))
            .start();
        scene.play("e4 e5 Nf3 Nc6 Bb5 a6 Ba4 Nf6 d3 d6").notices()
    };
    assert_eq!(notices(5 * SECOND), []);
    assert_eq!(notices(0), [AlertKind::IncrementSetting]);
}

#[test]
fn rules_5e_and_42f_sudden_death_with_no_delay_deserves_a_warning() {
    let warns = |book, control: &str| {
        let clock = Book::named(book).unwrap().clock;
        clock
            .readiness_warning(Some(&control.parse().unwrap()))
            .is_some()
    };
    assert!(warns(BOOK, "G/30") && warns(BOOK, "40/120, SD/60"));
    assert!(!warns(BOOK, "G/30 d5") && !warns(BOOK, "40/120, 20/60") && !warns(CLUB, "G/5"));
}

#[test]
fn rule_9b_touching_both_pieces_fixes_the_capture() {
    for (played, is_wrong) in [("exd5", false), ("e5", true), ("Nxd5", true)] {
        under(&[BOOK], |scene, _| {
            scene
                .play("e4 d5 Nc3 a6")
                .touch("d5")
                .touch("e4")
                .play(played);
            let rules: Vec<_> = scene.alerts().map(|it| it.rule.as_deref()).collect();
            assert_eq!(rules, Vec::from_iter(is_wrong.then_some(Some("9B"))));
        });
    }
}

#[test]
fn rule_10a_the_td_can_dismiss_a_touch_as_an_adjustment() {
    under(&[BOOK], |scene, me| {
        let alert = scene.touch("g1").play("Nc3").alert(AlertKind::TouchMove).id;
        scene.act(ActionKind::Dismiss {
            alert,
            reason: DismissalReason::Adjustment,
        });
        assert_says(&scene.actions_taken()[0].text, "rule 10A");
        assert_eq!(scene.status(AlertKind::TouchMove), AlertStatus::Dismissed);
        assert_eq!(scene.ask(!me, ClaimKind::TouchMove), ForTheTd);
    });
}

#[test]
fn rule_12e_no_move_may_put_ones_own_king_in_check() {
    for played in ["e1d1", "e2c3"] {
        at(&[BOOK], "3rk3/4r3/8/8/8/8/4N3/4K3 w - -", |scene, me| {
            assert_eq!(
                scene.play(played).violations(),
                [(AlertKind::IllegalMove, me, 1)]
            );
            assert_eq!(scene.claim(!me, ClaimKind::IllegalMove).rule, "12E");
        });
    }
}

#[test]
fn rule_14h1_needs_sudden_death_no_delay_and_under_five_minutes() {
    for (control, left, expected) in [
        ("G/30", 299 * SECOND, UpheldWith(Draw)),
        ("G/30", 5 * MINUTE, Denied),
        ("G/30 d5", MINUTE, Denied),
        ("G/30+2", MINUTE, Denied),
        ("40/90, SD/30", MINUTE, Denied),
        ("39/90, SD/30", MINUTE, UpheldWith(Draw)),
    ] {
        let gist = short_of_time(control, left).ask_found(White, ClaimKind::LosingChances, Correct);
        assert_eq!(gist, expected, "{control}");
    }
}

#[test]
fn rule_14h1_the_td_can_say_that_the_delay_was_not_set() {
    let mut scene = short_of_time("G/30 d5", MINUTE);
    scene.enter(GameDetails {
        delay_not_set: true,
        ..GameDetails::default()
    });
    assert_eq!(
        scene.ask_found(White, ClaimKind::LosingChances, Correct),
        UpheldWith(Draw)
    );
}

#[test]
fn rule_14h4_goes_by_the_tds_verdict() {
    let mut scene = short_of_time("G/30", MINUTE);
    assert_eq!(scene.ask(White, ClaimKind::LosingChances), ForTheTd);
    assert_eq!(
        scene.ask_found(White, ClaimKind::LosingChances, Incorrect),
        Denied
    );
    assert_eq!(
        scene.ask_found(White, ClaimKind::LosingChances, Correct),
        UpheldWith(Draw)
    );
}

#[test]
fn rule_14h4e_an_unclear_claim_brings_a_delay_clock_and_bars_another() {
    for (left, kept) in [(100 * SECOND, 50 * SECOND), (240 * SECOND, MINUTE)] {
        at(&[BOOK], ROOKS_AND_PAWNS, |scene, me| {
            scene.pause().set_time(me, left).set_time(!me, 400 * SECOND);
            let ruling = scene.claim_found(me, ClaimKind::LosingChances, Unclear);
            let [white_ms, black_ms] =
                Side::BOTH.map(|it| if it == me { kept } else { 400 * SECOND });
            assert_eq!(
                ruling.clock,
                Some(NewClock {
                    white_ms,
                    black_ms,
                    delay_ms: 5 * SECOND
                })
            );
            assert_says(&ruling.text, "draw offer");
            assert_eq!(gist(ruling), Denied);
            assert_eq!(
                scene.ask_found(me, ClaimKind::LosingChances, Correct),
                Denied
            );
        });
    }
}

#[test]
fn rule_14h4e_the_td_is_shown_a_count_toward_50_moves() {
    let mut scene = short_of_time("G/30", 100 * SECOND).with_bonus(Bonus::Delay(5 * SECOND));
    assert_eq!(scene.referee.view().fifty_move_count, None);
    scene.claim_found(White, ClaimKind::LosingChances, Unclear);
    scene.resume(White).play("Rb2 Ra7 h3 Ra8 Rb1").restart();
    assert_eq!(scene.referee.view().fifty_move_count, Some(2));
    for _ in 0..16 {
        scene.play("Ra7 Rb2 Ra6 Rb3 Ra8 Rb1");
    }
    assert!(!scene.play("Ra7").notices().contains(&AlertKind::DrawDue));
    assert_eq!(
        scene.play("Rb2").alert(AlertKind::DrawDue).rule.unwrap(),
        "14H4e"
    );
    assert_eq!(
        scene.play("h6").status(AlertKind::DrawDue),
        AlertStatus::Resolved
    );
}

#[test]
fn rule_15b_the_third_occurrence_draws() {
    under(&[BOOK], |scene, me| {
        assert_eq!(
            scene.play(SHUFFLE).ask(me, ClaimKind::Threefold),
            DeniedAdding(!me, 2 * MINUTE)
        );
        assert_eq!(
            scene.play(SHUFFLE).ask(me, ClaimKind::Threefold),
            UpheldWith(Draw)
        );
    });
}

#[test]
fn rule_16j_white_moves_before_starting_an_absent_blacks_clock() {
    assert_eq!(
        Scene::under(BOOK).start().play("e4").wait(MINUTE).notices(),
        []
    );
    let alert = Scene::under(BOOK)
        .set_up()
        .resume(Black)
        .alert(AlertKind::NoMove);
    assert_eq!(
        (alert.side, alert.rule.as_deref()),
        (Some(White), Some("16J"))
    );
}

#[test]
fn rule_42b_moves_are_counted_from_the_board_and_only_scoresheets_decide() {
    let mut scene = Scene::under(BOOK).timed("3/10, SD/30").start();
    scene.play("e4 e5 Nf3 Nc6").flag(White);
    assert_says(
        &scene.alert(AlertKind::FlagFall).text,
        "move 3, by the board's count. Only the scoresheets decide that (rule 42B)",
    );
    assert_eq!(scene.ask(Black, ClaimKind::FlagFall), ForTheTd);
    assert_eq!(
        scene.ask_found(Black, ClaimKind::FlagFall, Correct),
        won_by(Black)
    );
}
