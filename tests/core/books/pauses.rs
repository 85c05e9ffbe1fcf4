//! A stopped clock summons the TD only if there is something to claim, or it stays stopped.

use AlertKind::ClockStopped;
use boardwatch_core::DismissalReason;

use super::cast::*;

fn summons(scene: &Scene) -> usize {
    let updates = scene.updates(ClockStopped);
    let later = updates.iter().filter(|it| it.action == Some(Intervene));
    later.count() + usize::from(scene.alert(ClockStopped).summons_td())
}

#[test]
fn a_stop_with_nothing_to_claim_is_quiet_until_it_has_stayed_even_across_a_restart() {
    under(&ALL, |scene, _| {
        scene.play("e4 e5").pause().wait(10 * SECOND).restart();
        assert_says(&scene.alert(ClockStopped).text, "Result, or a call?");
        assert_eq!(summons(scene), 0);
        assert_eq!(summons(scene.wait(10 * SECOND)), 1);
        assert_eq!(summons(scene.wait(MINUTE).restart()), 1);
    });
}

#[test]
fn the_summons_needs_no_further_reading_of_the_clock() {
    let mut scene = Scene::under("fide").start();
    assert_eq!(summons(scene.play("e4 e5").pause().finish()), 1);
}

#[test]
fn a_handshake_and_a_signal_summon_nobody() {
    let mut scene = Scene::under("uschess").start();
    scene.play("d4 d5").pause().wait(8 * SECOND).signal(Draw);
    assert_eq!(summons(scene.wait(MINUTE)), 0);
    assert_eq!(scene.status(ClockStopped), AlertStatus::Resolved);
}

#[test]
fn a_stop_with_something_to_claim_summons_at_once_and_a_lapsed_offence_does_not() {
    under(&ALL, |scene, _| {
        assert!(scene.play("g1g3").pause().alert(ClockStopped).summons_td());
    });
    under(&[CLUB], |scene, _| {
        assert_eq!(summons(scene.play("g1g3 e5 e4").pause()), 0);
    });
}

#[test]
fn a_td_who_has_come_or_has_dismissed_it_is_not_summoned_until_the_next_stop() {
    let visits: [fn(&mut Scene); 3] = [
        |scene| drop(scene.claim_pending(White, ClaimKind::Banging)),
        |scene| {
            let alert = scene.alert(ClockStopped).id;
            scene.act(ActionKind::Take { alert });
        },
        |scene| {
            let (alert, reason) = (scene.alert(ClockStopped).id, DismissalReason::Other);
            scene.act(ActionKind::Dismiss { alert, reason });
        },
    ];
    for visit in visits {
        let mut scene = Scene::under("fide").start();
        visit(scene.play("e4 e5").pause());
        assert_eq!(summons(scene.wait(MINUTE)), 0);
        scene.resume(White).play("d4").pause();
        assert_eq!(summons(scene.wait(MINUTE)), 1);
    }
}
