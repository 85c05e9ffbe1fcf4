//! A decision belongs to its game or alert: a second tap, a second TD and an unseen move change nothing.

use boardwatch_core::RulingStatus::{self, Binding, Pending, SetAside};
use boardwatch_core::rules::{OffenceKind, Penalty};
use boardwatch_core::{
    Action, ActionRefusal, Admission, AlertId, Claim, DismissalReason, RulingId,
};

use super::cast::*;

const FIRST: RulingId = RulingId(1);
const ACCEPT: ActionKind = ActionKind::Accept { ruling: FIRST };

fn claim(by: Side, kind: ClaimKind) -> ActionKind {
    ActionKind::Claim(Claim {
        pending: true,
        ..Claim::new(by, kind)
    })
}

fn penalty(offence: OffenceKind, penalty: Option<Penalty>) -> ActionKind {
    ActionKind::Penalty {
        side: White,
        offence: Some(offence),
        penalty,
    }
}

fn overrule(upheld: bool) -> ActionKind {
    ActionKind::Overrule {
        ruling: FIRST,
        upheld: Some(upheld),
    }
}

fn illegal_move_under_fide() -> Scene {
    let mut scene = Scene::under("fide").start();
    scene.play("e4 e5 g1g3");
    scene
}

fn statuses(scene: &Scene) -> Vec<RulingStatus> {
    super::event_fields::statuses(scene).into_values().collect()
}

/// Sends an action under a new id, and returns what became of it.
fn attempt(scene: &mut Scene, kind: ActionKind) -> Result<Admission, ActionRefusal> {
    let action = scene.action(kind);
    let admission = scene.referee.admit(&action);
    scene.send(&action);
    admission
}

/// An action by a TD who has seen every earlier one.
fn further(scene: &mut Scene, kind: ActionKind) -> Action {
    let again_after = scene.events.last().map(|it| it.ms);
    Action {
        again_after,
        ..scene.wait(SECOND).action(kind)
    }
}

#[test]
fn a_penalty_that_is_given_again_does_not_forfeit_the_game_for_one_illegal_move() {
    let mut scene = illegal_move_under_fide();
    let give = || penalty(OffenceKind::IllegalMove, None);
    assert_eq!(attempt(&mut scene, give()), Ok(Admission::New));
    assert_eq!(attempt(&mut scene, give()), Ok(Admission::AlreadyTaken));
    let written_out = penalty(OffenceKind::IllegalMove, Some(Penalty::Time(2 * MINUTE)));
    assert_eq!(
        attempt(scene.restart(), written_out),
        Ok(Admission::AlreadyTaken)
    );
    let another = penalty(OffenceKind::IllegalMove, Some(Penalty::Loss));
    assert!(attempt(&mut scene, another).is_err());
    let claimed = claim(Black, ClaimKind::IllegalMove);
    assert_eq!(attempt(&mut scene, claimed), Ok(Admission::AlreadyTaken));
    assert!(attempt(scene.play("Nc6 d3 d6"), give()).is_err());
    assert_eq!((scene.actions_taken().len(), scene.result()), (1, Unknown));

    assert_eq!(attempt(scene.play("b1b3"), give()), Ok(Admission::New));
    assert_eq!(scene.result(), BlackWins);
}

#[test]
fn a_repeated_penalty_that_comes_late_is_not_taken_for_a_later_offence() {
    let mut scene = illegal_move_under_fide();
    let [first, second] = [(); 2].map(|()| scene.action(penalty(OffenceKind::IllegalMove, None)));
    scene.send(&first).play("Nc6 d3 d6 b1b3").send(&second);
    assert_eq!((scene.actions_taken().len(), scene.result()), (1, Unknown));
    assert_eq!(scene.status(AlertKind::IllegalMove), AlertStatus::Open);
}

#[test]
fn a_further_offence_in_one_turn_counts_once_the_td_says_so_and_only_once() {
    let mut scene = Scene::under("fide").start();
    let give = || penalty(OffenceKind::Annoyance, None);
    scene.play("e4").act(give());
    let [second, tapped_twice] = [(); 2].map(|()| further(&mut scene, give()));
    scene.send(&second).send(&tapped_twice);
    assert_eq!(scene.actions_taken().len(), 2);
    assert_eq!(attempt(scene.play("e5 Nf3"), give()), Ok(Admission::New));
}

#[test]
fn one_claim_that_two_tds_enter_gets_one_ruling_before_and_after_it_is_accepted() {
    let claimed = || claim(Black, ClaimKind::IllegalMove);
    let mut scene = illegal_move_under_fide();
    scene.act(claimed());
    for repeat in [claimed(), claim(Black, ClaimKind::DisplacedPieces)] {
        assert_eq!(attempt(&mut scene, repeat), Ok(Admission::AlreadyTaken));
    }
    scene.restart().act(ACCEPT);
    for repeat in [claimed(), ACCEPT, penalty(OffenceKind::IllegalMove, None)] {
        assert_eq!(attempt(&mut scene, repeat), Ok(Admission::AlreadyTaken));
    }
    assert_eq!(statuses(&scene), [Binding]);
}

#[test]
fn a_claim_that_has_lapsed_since_its_ruling_is_not_denied_as_well() {
    let mut scene = Scene::under(CLUB).start();
    scene
        .play("e4 e5 g1g3")
        .act(claim(Black, ClaimKind::IllegalMove));
    let second = attempt(scene.play("Nc6 d3"), claim(Black, ClaimKind::IllegalMove));
    assert_eq!(
        (second, statuses(&scene)),
        (Ok(Admission::AlreadyTaken), vec![Pending])
    );
}

#[test]
fn a_claim_that_waits_for_a_search_is_not_entered_twice() {
    let scene = Scene::under("fide").at("6k1/8/5n2/8/8/8/P7/6K1 w - - 0 60");
    let mut scene = scene.with_slow_searches().start();
    scene.flag(White).act(claim(Black, ClaimKind::FlagFall));
    let second = attempt(&mut scene, claim(Black, ClaimKind::FlagFall));
    assert_eq!(second, Ok(Admission::AlreadyTaken));
    assert_eq!(statuses(scene.answer_searches()), [Pending]);
}

#[test]
fn a_wrong_claim_of_a_draw_is_penalised_once_and_can_be_made_again_later() {
    let mut scene = Scene::under("fide").start();
    let claimed = || claim(White, ClaimKind::Threefold);
    scene.play(SHUFFLE).act(claimed());
    scene.act(ACCEPT);
    assert_eq!(attempt(&mut scene, claimed()), Ok(Admission::AlreadyTaken));
    scene.play(SHUFFLE).act(claimed());
    assert_eq!(gist(scene.rulings().remove(1)), UpheldWith(Draw));
}

#[test]
fn a_waiting_denial_gives_way_when_the_flag_then_falls() {
    let mut scene = Scene::under("fide").start();
    scene.play("e4 e5").act(claim(Black, ClaimKind::FlagFall));
    scene.flag(White).act(claim(Black, ClaimKind::FlagFall));
    assert_eq!(statuses(&scene), [SetAside, Pending]);
}

#[test]
fn a_waiting_ruling_is_set_aside_when_its_matter_is_decided_otherwise_and_comes_back_on_undo() {
    let dismiss = ActionKind::Dismiss {
        alert: AlertId(1),
        reason: DismissalReason::Misread,
    };
    let result = ActionKind::Result { result: Draw };
    for other in [dismiss, result, penalty(OffenceKind::IllegalMove, None)] {
        let mut scene = illegal_move_under_fide();
        scene.act(claim(Black, ClaimKind::IllegalMove));
        let decided = scene.act(other.clone());
        assert_eq!(statuses(&scene), [SetAside], "{other:?}");
        assert_eq!(attempt(&mut scene, other), Ok(Admission::AlreadyTaken));
        assert!(attempt(&mut scene, overrule(true)).is_err());
        scene.undo(&decided);
        assert_eq!(statuses(&scene), [Pending]);
    }
}

#[test]
fn a_finding_that_ends_the_game_sets_the_other_waiting_rulings_aside() {
    let mut scene = Scene::under("fide").with_no_clock().start();
    scene.play("e4 e5").act(claim(Black, ClaimKind::FlagFall));
    scene.act(claim(White, ClaimKind::Banging));
    scene.act(overrule(true));
    assert_eq!(statuses(&scene), [SetAside, SetAside, Binding]);
}

#[test]
fn a_claim_is_heard_after_unseen_moves_only_if_its_alert_is_still_open() {
    for (book, kind, is_heard) in [
        ("fide", ClaimKind::IllegalMove, true),
        (CLUB, ClaimKind::IllegalMove, false),
        ("fide", ClaimKind::Threefold, false),
    ] {
        let mut scene = Scene::under(book).start();
        let action = scene.play("e4 e5 g1g3").action(claim(Black, kind));
        scene.play("Nc6 d3").send(&action);
        assert_eq!(scene.rulings().len(), usize::from(is_heard), "{kind:?}");
    }
}

#[test]
fn details_that_someone_else_has_changed_meanwhile_are_not_overwritten() {
    let change = |book: &str, next| ActionKind::Details {
        details: Box::new(GameDetails {
            book: Some(book.into()),
            ..GameDetails::default()
        }),
        next,
        was: Some(Box::default()),
    };
    for next in [false, true] {
        let mut scene = Scene::under(CLUB).start();
        scene.act(change("fide", next));
        assert_eq!(
            attempt(&mut scene, change("fide", next)),
            Ok(Admission::AlreadyTaken)
        );
        assert!(attempt(&mut scene, change("uschess", next)).is_err());
        assert_eq!(scene.actions_taken().len(), 1);
    }
}

#[test]
fn a_flag_that_the_td_denies_does_not_stay_open() {
    for book in ALL {
        let mut scene = Scene::under(book).start();
        scene
            .play("e4 e5")
            .flag(White)
            .act(claim(Black, ClaimKind::FlagFall));
        scene.act(overrule(false));
        scene.wait(5 * SECOND);
        assert_eq!(scene.status(AlertKind::FlagFall), AlertStatus::Dismissed);
    }
}

#[test]
fn a_flag_that_the_record_denies_does_not_stay_open() {
    let mut scene = Scene::under("fide").start();
    scene
        .play("e4 e5")
        .set_time(White, MINUTE)
        .show_time(White, MINUTE, true);
    assert_eq!(scene.ask_found(Black, ClaimKind::FlagFall, Unclear), Denied);
    assert_eq!(scene.status(AlertKind::FlagFall), AlertStatus::Dismissed);
}

#[test]
fn a_penalty_for_an_illegal_move_gives_the_position_that_a_ruling_would() {
    let mut claimed = illegal_move_under_fide();
    let ruling = claimed.play("Nc6").claim(Black, ClaimKind::IllegalMove);
    let mut scene = illegal_move_under_fide();
    scene
        .play("Nc6")
        .act(penalty(OffenceKind::IllegalMove, None));
    let given = scene.actions_taken().remove(0);
    assert_eq!(given.restore.as_ref().map(|it| it.after_ply), Some(2));
    assert_eq!(given.restore, ruling.restore);
    assert_says(&given.text, "Go back to before 2.");
}

#[test]
fn a_claim_that_is_repeated_after_a_result_has_set_its_ruling_aside_gets_no_second_ruling() {
    let mut scene = illegal_move_under_fide();
    let enter = || claim(Black, ClaimKind::IllegalMove);
    assert_eq!(attempt(&mut scene, enter()), Ok(Admission::New));
    let result = boardwatch_core::chess::Outcome::BlackWins;
    attempt(&mut scene, ActionKind::Result { result }).unwrap();
    assert_eq!(attempt(&mut scene, enter()), Ok(Admission::AlreadyTaken));
    assert_eq!(statuses(&scene), [SetAside]);
}

#[test]
fn a_penalty_settles_an_alert_that_a_pulled_cable_held_back() {
    let mut scene = Scene::under("fide").start();
    scene.play("e4 e5").touch("g1").make("d4");
    scene.lose_board().lose_clock();
    let give = || penalty(OffenceKind::TouchMove, None);
    let first = scene.act(give());
    assert_eq!(scene.violations(), []);
    scene.find_clock().find_board().press().wait(10 * SECOND);
    assert_eq!(scene.status(AlertKind::TouchMove), AlertStatus::Resolved);
    assert_eq!(attempt(&mut scene, give()), Ok(Admission::AlreadyTaken));
    scene.undo(&first);
    assert_eq!(scene.status(AlertKind::TouchMove), AlertStatus::Open);
}

#[test]
fn a_penalty_does_not_settle_the_alert_for_a_move_that_is_made_after_it() {
    let mut scene = Scene::under("fide").start();
    scene
        .play("e4 e5")
        .act(penalty(OffenceKind::TouchMove, None));
    scene.touch("g1").play("d4").wait(2 * SECOND);
    assert_eq!(scene.status(AlertKind::TouchMove), AlertStatus::Open);
}
