//! Events carry what a reader would otherwise work out again: the status of each ruling, what can
//! be undone, and the parts of an alert's text.

use std::collections::BTreeMap;

use boardwatch_core::RulingStatus::{Binding, Pending, SetAside};
use boardwatch_core::{
    Action, ActionId, Admission, AlertId, Claim, DismissalReason, EventKind, GameNumber, RulingId,
    RulingStatus,
};

use super::cast::*;
use crate::hands::dice::Dice;

/// Black's lone knight cannot be judged without a search, under FIDE's books.
const KNIGHT_AND_PAWN: &str = "6k1/8/5n2/8/8/8/P7/6K1 w - - 0 60";

fn claim(by: Side, kind: ClaimKind, pending: bool) -> ActionKind {
    ActionKind::Claim(Claim {
        by,
        kind,
        verdict: None,
        written: None,
        stepped_in: false,
        pending,
    })
}

fn set_position(fen: &str) -> ActionKind {
    ActionKind::SetPosition {
        fen: fen.parse().unwrap(),
    }
}

/// What the latest action says that it did to earlier rulings.
fn changes(scene: &Scene) -> Vec<(u64, RulingStatus)> {
    let rulings = scene.actions_taken().pop().unwrap().rulings.unwrap();
    rulings.iter().map(|it| (it.id.0, it.status)).collect()
}

/// The latest list among a game's events.
fn undoable_in(scene: &Scene, game: GameNumber) -> Vec<ActionId> {
    let of_game = scene.events.iter().filter(|it| it.game_number == game);
    of_game
        .rev()
        .find_map(|it| it.undoable.clone())
        .unwrap_or_default()
}

fn undoable(scene: &Scene) -> Vec<ActionId> {
    undoable_in(scene, GameNumber(1))
}

#[test]
fn an_action_lists_the_earlier_rulings_that_it_changes() {
    let mut scene = Scene::under("fide").start();
    let asked = scene
        .play("e4 e5 g1g3")
        .act(claim(Black, ClaimKind::IllegalMove, true));
    let first = scene.rulings().remove(0);
    assert_eq!(
        (first.status, first.asked_by),
        (Some(Pending), Some(asked.id))
    );
    assert_eq!(
        first.text,
        format!(
            "Upheld under rule {}. {}",
            first.rule,
            first.reasons.unwrap()
        )
    );
    assert_eq!(changes(&scene), []);

    let ruling = first.id;
    let accepted = scene.act(ActionKind::Accept { ruling });
    assert_eq!(changes(&scene), [(1, Binding)]);
    scene.undo(&accepted);
    assert_eq!(changes(&scene), [(1, Pending)]);

    let overruled = scene.act(ActionKind::Overrule {
        ruling,
        upheld: Some(false),
    });
    let second = scene.rulings().remove(1);
    assert_eq!(changes(&scene), [(1, SetAside)]);
    assert_eq!(
        (second.status, second.asked_by),
        (Some(Binding), Some(overruled.id.clone()))
    );
    scene.undo(&overruled);
    assert_eq!(changes(&scene), [(1, Pending), (2, SetAside)]);
}

#[test]
fn a_ruling_that_needs_a_finding_is_pending() {
    let ruling = Scene::under(CLUB)
        .start()
        .play("e4")
        .claim(Black, ClaimKind::Banging);
    assert_eq!(
        (ruling.upheld, ruling.status, ruling.asked_by),
        (None, Some(Pending), None)
    );
}

#[test]
fn a_move_ends_the_undo_of_a_corrected_position_even_after_a_restart() {
    let mut scene = Scene::under(CLUB).start();
    let corrected = scene.play("e4 e5").act(set_position(ROOKS_AND_PAWNS));
    assert_eq!(undoable(&scene), [corrected.id]);
    scene.arrange(ROOKS_AND_PAWNS.split(' ').next().unwrap());
    scene.restart().play("b1b2");
    assert_eq!(undoable(&scene), []);
}

#[test]
fn only_a_first_release_checkpoint_has_the_undoable_actions_listed_again() {
    let mut scene = Scene::under(CLUB).start();
    let penalty = ActionKind::Penalty {
        side: White,
        offence: None,
        penalty: None,
    };
    let given = scene.play("e4").act(penalty);
    // A trace replays a restart in place, and must give the same events as the live one.
    scene.events.clear();
    assert_eq!(undoable(scene.restart().play("e5")), []);

    scene.restart_with(|arbiter| {
        arbiter
            .as_object_mut()
            .unwrap()
            .remove("announced_undoable")
            .unwrap();
    });
    assert_eq!(undoable(scene.restart().play("Nf3")), [given.id]);
}

#[test]
fn a_claim_that_waits_for_a_search_can_be_undone_once_it_is_ruled_on() {
    let mut scene = Scene::under("fide")
        .at(KNIGHT_AND_PAWN)
        .with_slow_searches()
        .start();
    let asked = scene
        .flag(White)
        .act(claim(Black, ClaimKind::FlagFall, false));
    assert_eq!(undoable(&scene), []);
    assert_eq!(undoable(scene.answer_searches()), [asked.id]);
}

#[test]
fn nothing_can_be_undone_once_the_pieces_are_set_up_again() {
    let mut scene = Scene::under(CLUB).start();
    let entered = scene
        .play("e4 e5 Nf3 Nc6")
        .act(ActionKind::Result { result: Draw });
    assert_eq!(undoable(&scene), [entered.id]);
    assert_eq!(undoable(scene.set_up_again()), []);
}

fn any_action(dice: &Dice, scene: &Scene, taken: &[Action]) -> ActionKind {
    use ClaimKind::{Banging, FlagFall, IllegalMove, Threefold};
    let side = dice.one_of(Side::BOTH);
    let latest = |count: usize| count.saturating_sub(dice.count(0..=1)) as u64;
    let ruling = RulingId(latest(scene.rulings().len()));
    let recent = dice.pick(taken.iter().rev().take(4));
    match (dice.count(0..=11), recent) {
        (0..=2, Some(action)) => ActionKind::Undo {
            action: action.id.clone(),
        },
        (3 | 4, _) => ActionKind::Accept { ruling },
        (5, _) => ActionKind::Overrule {
            ruling,
            upheld: dice.one_of([None, Some(true), Some(false)]),
        },
        (6, _) => ActionKind::Dismiss {
            alert: AlertId(latest(scene.alerts().count())),
            reason: DismissalReason::Other,
        },
        (7, _) => ActionKind::Penalty {
            side,
            offence: None,
            penalty: None,
        },
        (8, _) => ActionKind::Result {
            result: dice.one_of([Draw, Unknown, Unknown]),
        },
        (9, _) => set_position(KNIGHT_AND_PAWN),
        _ => claim(
            side,
            dice.one_of([Banging, FlagFall, IllegalMove, Threefold]),
            dice.percent(60),
        ),
    }
}

/// Each ruling's status, as a reader of the events has it.
pub fn statuses(scene: &Scene) -> BTreeMap<RulingId, RulingStatus> {
    let mut statuses = BTreeMap::new();
    for event in &scene.events {
        match &event.kind {
            EventKind::Ruling(it) => {
                statuses.insert(it.id, it.status.unwrap());
                statuses.extend(it.sets_aside.iter().map(|&id| (id, SetAside)));
            }
            EventKind::Action(it) => {
                assert!(event.undoable.is_some());
                statuses.extend(it.rulings.iter().flatten().map(|it| (it.id, it.status)));
            }
            _ => {}
        }
    }
    statuses
}

#[test]
fn a_reader_of_the_events_agrees_with_what_the_referee_admits() {
    let (mut offered, mut set_aside) = (0, 0);
    for seed in 0..30 {
        let dice = Dice::new(seed);
        let scene = Scene::under(dice.one_of(ALL)).at(KNIGHT_AND_PAWN);
        let mut scene = scene.with_slow_searches().start();
        let mut taken: Vec<Action> = Vec::new();
        for _ in 0..40 {
            match dice.count(0..=19) {
                0 | 1 => _ = scene.play("g1g2 f6h5 g2g1 h5f6"),
                2 => _ = scene.play("g1g3").shift("g3g1"),
                3 => _ = scene.flag(White),
                4 => _ = scene.answer_searches(),
                5 => _ = scene.restart(),
                _ => {
                    let kind = any_action(&dice, &scene, &taken);
                    let action = scene.action(kind);
                    scene.send(&action);
                    taken.push(action);
                }
            }
            let listed = undoable(&scene);
            offered += listed.len();
            for Action { id, .. } in &taken {
                let undo = scene.action(ActionKind::Undo { action: id.clone() });
                let admitted = scene.referee.admit(&undo).is_ok();
                assert_eq!(listed.contains(id), admitted, "seed {seed}, {id:?}");
            }
            for (ruling, status) in statuses(&scene) {
                let overrule = scene.action(ActionKind::Overrule {
                    ruling,
                    upheld: None,
                });
                let accept = scene.action(ActionKind::Accept { ruling });
                let [overrule, accept] =
                    [overrule, accept].map(|it| scene.referee.admit(&it) == Ok(Admission::New));
                assert_eq!(overrule, status != SetAside, "seed {seed}, {ruling}");
                assert!(!accept || status == Pending, "seed {seed}, {ruling}");
                set_aside += usize::from(status == SetAside);
            }
        }
        assert_eq!(undoable(scene.finish()), [], "seed {seed}");
    }
    assert!(offered > 100 && set_aside > 100, "{offered}, {set_aside}");
}

#[test]
fn an_alert_has_what_happened_apart_from_what_to_do() {
    let mut scene = Scene::under("fide").start();
    scene.play("e4 e5 g1g3").pause().wait(5 * SECOND);
    let illegal = scene.alert(AlertKind::IllegalMove);
    assert_says(&illegal.account.unwrap(), "Ng1-g3");
    assert!(illegal.advice.unwrap().starts_with("Rule 7.5"));
    let stopped = scene.alert(AlertKind::ClockStopped);
    assert_eq!(
        stopped.account.unwrap(),
        "The clock has been stopped, and there is something to claim."
    );
    assert_says(&stopped.advice.unwrap(), "Someone may want the TD");
}

#[test]
fn a_search_gives_a_flags_alert_new_advice() {
    let mut scene = Scene::under("fide")
        .at(KNIGHT_AND_PAWN)
        .with_slow_searches()
        .start();
    let alert = scene.flag(White).alert(AlertKind::FlagFall);
    assert_says(&alert.advice.unwrap(), "being worked out");
    let update = scene
        .answer_searches()
        .updates(AlertKind::FlagFall)
        .remove(0);
    assert_eq!(update.account.unwrap(), "White's flag has fallen.");
    assert_says(&update.advice.unwrap(), "so White loses");
}
