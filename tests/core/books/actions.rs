//! The TD's own actions: each once, none that is stale, and most can be undone.

use boardwatch_core::rules::{OffenceKind, Penalty};
use boardwatch_core::{
    Action, ActionRefusal, Admission, AlertId, Claim, DismissalReason, EventKind, RulingId,
};

use super::cast::*;

/// White has played an illegal third ply. That is alert 1, and pending ruling 1 upholds the claim.
fn disputed(book: &str) -> Scene {
    let mut scene = Scene::under(book).start();
    scene
        .play("e4 e5 g1g3")
        .claim_pending(Black, ClaimKind::IllegalMove);
    scene
}

fn set_position(fen: &str) -> ActionKind {
    ActionKind::SetPosition {
        fen: fen.parse().unwrap(),
    }
}

fn overrule(ruling: RulingId, upheld: Option<bool>) -> ActionKind {
    ActionKind::Overrule { ruling, upheld }
}

/// One of each.
fn action_kinds() -> [ActionKind; 11] {
    let claim = Claim {
        by: Black,
        kind: ClaimKind::Banging,
        verdict: Some(Correct),
        written: None,
        stepped_in: false,
        pending: false,
    };
    [
        ActionKind::Claim(claim),
        ActionKind::Accept {
            ruling: RulingId(1),
        },
        overrule(RulingId(1), Some(false)),
        ActionKind::Penalty {
            side: White,
            offence: None,
            penalty: None,
        },
        ActionKind::Result { result: Draw },
        ActionKind::Annul,
        set_position(ROOKS_AND_PAWNS),
        ActionKind::Dismiss {
            alert: AlertId(1),
            reason: DismissalReason::Misread,
        },
        ActionKind::Note {
            text: "Seen".into(),
        },
        ActionKind::Take { alert: AlertId(1) },
        ActionKind::Details {
            details: Box::default(),
            next: true,
            was: None,
        },
    ]
}

fn is_done_already(scene: &mut Scene, kind: ActionKind) -> bool {
    let action = scene.action(kind);
    scene.referee.admit(&action) == Ok(Admission::AlreadyTaken)
}

fn is_stale(scene: &mut Scene, kind: ActionKind) -> bool {
    let action = scene.action(kind);
    matches!(scene.referee.admit(&action), Err(ActionRefusal::Stale(_)))
}

#[test]
fn an_action_that_is_sent_again_is_carried_out_once_even_after_a_restart() {
    for kind in action_kinds() {
        let mut scene = disputed(CLUB);
        let action = scene.act(kind);
        let rulings = scene.rulings().len();
        scene.send(&action).restart().send(&action);
        assert_eq!(scene.referee.admit(&action), Ok(Admission::AlreadyTaken));
        assert_eq!(
            (scene.actions_taken().len(), scene.rulings().len()),
            (1, rulings)
        );
    }
}

#[test]
fn a_move_that_the_td_has_not_seen_stops_only_the_setting_of_a_position() {
    for kind in action_kinds() {
        let depends_on_ply = matches!(kind, ActionKind::SetPosition { .. });
        let mut scene = disputed(CLUB);
        let action = scene.action(kind);
        let admission = scene.play("Nc6").referee.admit(&action);
        assert_eq!(
            matches!(admission, Err(ActionRefusal::Stale(_))),
            depends_on_ply,
            "{action:?}"
        );
        assert_eq!(
            scene.send(&action).actions_taken().is_empty(),
            depends_on_ply
        );
    }
}

#[test]
fn with_no_record_only_a_result_an_annulment_or_a_note_reaches_a_game_that_has_left() {
    for kind in action_kinds() {
        let outlasts = matches!(
            kind,
            ActionKind::Result { .. } | ActionKind::Annul | ActionKind::Note { .. }
        );
        let mut scene = disputed(CLUB);
        let action = scene.action(kind);
        let payloads = scene.set_up_again().events.len();
        let news = &scene.send(&action).events[payloads..];
        assert_eq!(!news.is_empty(), outlasts, "{action:?}");
        assert!(news.iter().all(|event| event.game_number.0 == 1));
        assert_eq!(scene.referee.view().result, Unknown);
    }
}

#[test]
fn an_action_that_names_nothing_real_is_invalid() {
    let mut scene = disputed(CLUB);
    let unknown_book = Box::new(GameDetails {
        book: Some("house".into()),
        ..GameDetails::default()
    });
    for kind in [
        ActionKind::Accept {
            ruling: RulingId(9),
        },
        overrule(RulingId(9), None),
        ActionKind::Take { alert: AlertId(9) },
        ActionKind::Note { text: " ".into() },
        set_position("8/8/8/8/8/8/8/4K3 w - -"),
        ActionKind::Details {
            details: unknown_book,
            next: false,
            was: None,
        },
    ] {
        let action = scene.action(kind);
        assert!(
            matches!(scene.referee.admit(&action), Err(ActionRefusal::Invalid(_))),
            "{action:?}"
        );
    }
    let nameless = Action {
        td: String::new(),
        ..scene.action(ActionKind::Annul)
    };
    assert!(scene.referee.admit(&nameless).is_err());
}

#[test]
fn a_pending_ruling_has_no_effect_until_it_is_accepted_and_that_can_be_undone() {
    let mut scene = disputed(CLUB);
    let state = |scene: &Scene| (scene.result(), scene.status(AlertKind::IllegalMove));
    assert_eq!(state(&scene), (Unknown, AlertStatus::Open));
    let accepted = scene.act(ActionKind::Accept {
        ruling: RulingId(1),
    });
    assert_eq!(state(&scene), (BlackWins, AlertStatus::Resolved));
    assert!(is_done_already(
        &mut scene,
        ActionKind::Accept {
            ruling: RulingId(1)
        }
    ));
    scene.undo(&accepted);
    assert_eq!(state(&scene), (Unknown, AlertStatus::Open));
    assert!(is_stale(
        &mut scene,
        ActionKind::Undo {
            action: accepted.id
        }
    ));
    scene.act(ActionKind::Accept {
        ruling: RulingId(1),
    });
    assert_eq!(scene.result(), BlackWins);
}

#[test]
fn one_offence_that_two_tds_enter_counts_once() {
    let mut scene = disputed("fide");
    let second = scene.claim_pending(Black, ClaimKind::IllegalMove).id;
    scene.act(ActionKind::Accept { ruling: second });
    assert!(is_stale(
        &mut scene,
        ActionKind::Accept {
            ruling: RulingId(1)
        }
    ));
}

#[test]
fn a_pending_ruling_outweighs_the_players_signal_but_not_a_later_decision() {
    let flag_claimed = || {
        let mut scene = Scene::under("uschess").start();
        scene
            .play("a3 a6")
            .flag(White)
            .claim_pending(Black, ClaimKind::FlagFall);
        scene
    };
    let mut scene = flag_claimed();
    scene.signal(Draw).act(ActionKind::Accept {
        ruling: RulingId(1),
    });
    assert_eq!(scene.result(), BlackWins);

    let mut scene = flag_claimed();
    scene.act(ActionKind::Result { result: Draw });
    assert!(is_stale(
        &mut scene,
        ActionKind::Accept {
            ruling: RulingId(1)
        }
    ));
}

#[test]
fn a_ruling_that_needs_a_finding_is_decided_by_overruling_it() {
    let mut scene = Scene::under(CLUB).start();
    let ruling = scene.claim(White, ClaimKind::Banging).id;
    let accept = scene.action(ActionKind::Accept { ruling });
    assert!(matches!(
        scene.referee.admit(&accept),
        Err(ActionRefusal::Invalid(_))
    ));
    scene.act(overrule(ruling, Some(true)));
    assert_eq!(
        gist(scene.rulings().pop().unwrap()),
        UpheldAdding(White, MINUTE)
    );
    assert!(is_done_already(&mut scene, overrule(ruling, Some(true))));
    assert!(is_stale(&mut scene, overrule(ruling, Some(false))));
}

#[test]
fn overruling_a_loss_lets_play_go_on_and_undoing_that_restores_it() {
    let mut scene = Scene::under(CLUB).start();
    scene
        .play("e4 e5 g1g3")
        .claim(Black, ClaimKind::IllegalMove);
    let overruled = scene.act(overrule(RulingId(1), Some(false)));
    assert_eq!(
        (scene.result(), scene.status(AlertKind::IllegalMove)),
        (Unknown, AlertStatus::Dismissed)
    );
    assert_eq!(scene.play("Nc6 d3").moves(), "e4 e5 Ng1-g3 Nc6 d3");
    scene.undo(&overruled);
    assert_eq!(scene.result(), BlackWins);
}

#[test]
fn an_offence_that_is_set_aside_is_not_counted_and_its_time_comes_off() {
    let mut scene = Scene::under("fide").start();
    scene.claim_found(White, ClaimKind::Banging, Correct);
    let second = scene.claim_found(White, ClaimKind::Banging, Correct).id;
    scene.act(overrule(second, None));
    assert_says(
        &scene.actions_taken()[0].text,
        "If White was given 2 minutes, take that off",
    );
    scene.act(overrule(RulingId(1), None));
    assert_eq!(scene.ask_found(White, ClaimKind::Banging, Correct), Upheld);
}

#[test]
fn upholding_a_claim_after_the_end_does_not_reopen_the_game_for_a_time_penalty() {
    let mut scene = Scene::under(CLUB).start();
    let ruling = scene
        .play("f3 e5 g4 Qh4#")
        .claim(White, ClaimKind::Banging)
        .id;
    scene.act(overrule(ruling, Some(true)));
    assert_eq!(scene.result(), BlackWins);
}

#[test]
fn a_dismissal_can_be_undone_but_cannot_follow_a_ruling() {
    let dismiss = ActionKind::Dismiss {
        alert: AlertId(1),
        reason: DismissalReason::Misread,
    };
    let mut scene = disputed(CLUB);
    let dismissed = scene.act(dismiss.clone());
    assert!(is_stale(
        &mut scene,
        ActionKind::Accept {
            ruling: RulingId(1)
        }
    ));
    scene.undo(&dismissed);
    assert_eq!(scene.status(AlertKind::IllegalMove), AlertStatus::Open);
    scene.act(ActionKind::Accept {
        ruling: RulingId(1),
    });
    assert!(is_stale(&mut scene, dismiss));
}

#[test]
fn a_penalty_for_an_alerted_offence_settles_it_and_counts() {
    let mut scene = Scene::under("fide").start();
    let offence = Some(OffenceKind::IllegalMove);
    scene.play("g1g3").act(ActionKind::Penalty {
        side: White,
        offence,
        penalty: None,
    });
    assert_eq!(scene.actions_taken()[0].add_time.black, Some(2 * MINUTE));
    assert_eq!(scene.ask(Black, ClaimKind::IllegalMove), Denied);
    assert_eq!(
        scene.play("e5 b1b3").ask(Black, ClaimKind::IllegalMove),
        won_by(Black)
    );
}

#[test]
fn a_result_a_forfeit_and_an_annulment_can_each_be_undone() {
    let forfeit = ActionKind::Penalty {
        side: White,
        offence: None,
        penalty: Some(Penalty::Loss),
    };
    for kind in [
        ActionKind::Result { result: Draw },
        forfeit,
        ActionKind::Annul,
    ] {
        let mut scene = Scene::under(CLUB).start();
        let action = scene.play("e4 e5").act(kind);
        assert!(
            scene
                .events
                .iter()
                .any(|it| matches!(it.kind, EventKind::Result { .. }))
        );
        scene.undo(&action);
        let record = scene.play("Nf3 Nc6").record();
        assert_eq!(
            (record.result, record.reason, record.moves.len()),
            (Unknown, None, 4)
        );
    }
}

#[test]
fn the_tds_result_outweighs_the_board_and_the_kings() {
    let mut scene = Scene::under(CLUB).start();
    scene
        .play("f3 e5 g4 Qh4#")
        .act(ActionKind::Result { result: WhiteWins });
    assert_eq!(
        scene.signal(BlackWins).notices(),
        [AlertKind::ResultConflict]
    );
    assert_eq!(scene.record().result, WhiteWins);
}

#[test]
fn setting_an_earlier_position_takes_the_moves_back() {
    let mut scene = Scene::under("fide").start();
    let earlier = scene.play("e4 e5").referee.view().fen.unwrap();
    scene
        .play("Nf3 Nc6 Bb5")
        .pause()
        .act(set_position(&earlier));
    scene.arrange(&earlier).resume(White).play("d4 d5");
    assert_eq!(
        (scene.moves(), scene.violations()),
        ("e4 e5 d4 d5".into(), vec![])
    );
}

#[test]
fn setting_a_position_can_be_undone_only_until_play_goes_on_from_it() {
    let black_to_move = "rnbqkbnr/pppp1ppp/8/4p3/4P3/8/PPPP1PPP/RNBQKBNR b KQkq - 0 2";
    let mut scene = Scene::under("fide").start();
    let action = scene.play("e4 e5").pause().act(set_position(black_to_move));
    scene.undo(&action);
    assert_says(&scene.referee.view().fen.unwrap(), " w ");
    let action = scene.act(set_position(black_to_move));
    assert_eq!(scene.resume(Black).play("Nc6 Nf3").moves(), "e4 e5 Nc6 Nf3");
    assert!(is_stale(&mut scene, ActionKind::Undo { action: action.id }));
}

#[test]
fn a_mate_that_was_set_by_mistake_goes_with_the_position() {
    let mut scene = Scene::under("fide").start();
    let action = scene
        .play("e4 e5")
        .act(set_position("R5k1/5ppp/8/8/8/8/8/6K1 b - -"));
    assert_eq!(scene.result(), WhiteWins);
    scene.undo(&action);
    assert_eq!(scene.play("Nf3").record().result, Unknown);
}

#[test]
fn details_choose_the_book_for_one_game() {
    let mut scene = Scene::under(CLUB).start();
    let details = Box::new(GameDetails {
        book: Some("fide".into()),
        ..GameDetails::default()
    });
    scene.play("e4 e5 Nf3").act(ActionKind::Details {
        details,
        next: true,
        was: None,
    });
    let mut next_game = || {
        scene
            .pause()
            .set_up_again()
            .resume(White)
            .play("e4 e5 g1g3")
            .alert(AlertKind::IllegalMove)
            .action
    };
    assert_eq!([next_game(), next_game()], [Intervene, AwaitClaim]);
}
