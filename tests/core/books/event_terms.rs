//! What an event announces on top of its book: draw odds, no early draws, and no clock.

use boardwatch_core::rules::EventTerms;
use boardwatch_core::{EquipmentFault, EventKind, Input};

use super::cast::*;

fn armageddon() -> Scene {
    Scene::under_amended("fide-blitz", "event.draw-odds = true")
}

fn tell(scene: &mut Scene, details: GameDetails) {
    let details = Box::new(details);
    scene.act(ActionKind::Details {
        details,
        next: false,
        was: None,
    });
}

fn set(scene: &mut Scene, terms: EventTerms) {
    tell(
        scene,
        GameDetails {
            terms,
            ..GameDetails::default()
        },
    );
}

fn declare_no_clock(scene: &mut Scene, has_none: bool) {
    let board_has_no_clock = Some(has_none);
    tell(
        scene,
        GameDetails {
            board_has_no_clock,
            ..GameDetails::default()
        },
    );
}

#[test]
fn under_draw_odds_stalemate_is_blacks_win_and_either_signal_agrees_with_it() {
    for signal in [Draw, BlackWins] {
        let mut scene = armageddon().at("7k/5K2/8/6Q1/8/8/8/8 w - - 0 50").start();
        scene.play("Qg6").wait(4 * SECOND);
        assert_eq!(
            (scene.result(), scene.referee.view().result),
            (BlackWins, BlackWins)
        );
        let says_why = |kind: &EventKind| matches!(kind, EventKind::Result { text, .. } if text.ends_with("counts as 0-1."));
        assert!(scene.events.iter().any(|it| says_why(&it.kind)));
        scene.signal(signal);
        assert_eq!(scene.record().result, BlackWins);
        assert_eq!(scene.notices(), []);
    }
}

#[test]
fn under_draw_odds_a_repetition_and_a_flag_against_a_bare_king_are_ruled_for_black() {
    let mut scene = armageddon().start();
    let ruling = scene
        .play(SHUFFLE)
        .play(SHUFFLE)
        .claim(White, ClaimKind::Threefold);
    assert_eq!(
        (ruling.upheld, ruling.result),
        (Some(true), Some(BlackWins))
    );
    assert!(ruling.text.contains("draw odds"), "{}", ruling.text);

    let mut scene = armageddon().at("7k/8/8/q7/8/8/8/6K1 b - - 0 50").start();
    scene.wait(2 * SECOND).flag(Black);
    assert_eq!(scene.alert(AlertKind::FlagFall).result, Some(BlackWins));
    assert_eq!(
        scene.claim(White, ClaimKind::FlagFall).result,
        Some(BlackWins)
    );
}

#[test]
fn under_draw_odds_white_still_wins_a_won_game() {
    let mut scene = armageddon().start();
    scene.play("e4 e5").signal(WhiteWins);
    assert_eq!(scene.record().result, WhiteWins);
}

#[test]
fn draw_odds_that_are_entered_late_score_the_draw_again_and_end_with_the_game() {
    let mut scene = Scene::under("fide-blitz").start();
    scene.play("e4 e5").signal(Draw);
    assert_eq!(scene.result(), Draw);
    set(
        &mut scene,
        EventTerms {
            draw_odds: Some(true),
            ..EventTerms::default()
        },
    );
    assert_eq!(scene.result(), BlackWins);
    scene
        .restart()
        .set_up_again()
        .play("d4 d5")
        .signal(Draw)
        .finish();
    assert_eq!(
        Vec::from_iter(scene.games().iter().map(|it| it.result)),
        [BlackWins, Draw]
    );
}

#[test]
fn a_draw_that_is_agreed_before_the_events_move_is_put_to_the_td() {
    for (moves, result) in [("e4 e5 a3", Unknown), ("e4 e5 a3 a6", Draw)] {
        let mut scene = Scene::under("uschess").start();
        set(
            &mut scene,
            EventTerms {
                agreed_draw_after: Some(2),
                ..EventTerms::default()
            },
        );
        assert_eq!(scene.play(moves).signal(Draw).result(), result);
    }
}

#[test]
fn a_table_with_no_clock_has_no_clock_troubles_and_no_flag() {
    let mut scene = Scene::under_amended(CLUB, "event.no-clock = true").start();
    scene.play("e4 e5").flag(White).lose_clock();
    scene.tell(Input::Fault(EquipmentFault::ClockBattery, "Low.".into()));
    scene.tell(Input::Fault(EquipmentFault::BoardBattery, "Low.".into()));
    assert_eq!(scene.violations(), []);
    assert_eq!(scene.notices(), [AlertKind::LowBattery]);
    assert_eq!(scene.record().moves, ["e2e4", "e7e5"]);
}

#[test]
fn declaring_no_clock_ends_its_trouble_and_outlasts_the_game_other_details_and_a_restart() {
    let mut scene = Scene::under(CLUB).start();
    scene.play("e4 e5 d4 d5").lose_clock();
    declare_no_clock(&mut scene, true);
    assert_eq!(scene.status(AlertKind::ClockLost), AlertStatus::Resolved);
    scene.set_up_again().restart();
    tell(&mut scene, GameDetails::default());
    scene.find_clock().pause();
    assert_eq!(scene.games().len(), 1);
    assert_eq!(scene.referee.view().clock, None);
    declare_no_clock(&mut scene, false);
    assert!(scene.referee.view().clock.is_some());
}
