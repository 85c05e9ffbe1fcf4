//! Illegal moves, displaced pieces, a wrong start and conduct, under the federations' books.

use boardwatch_core::rules::OffenceKind;

use super::cast::*;

const KNIGHT_AND_BISHOP_SWAPPED: &str = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RBNQKBNR";

#[test]
fn a_us_td_corrects_an_illegal_move_with_two_minutes_each_time_and_no_time_returned() {
    under(&US, |scene, me| {
        scene.play("e4 e5");
        for _ in 0..3 {
            assert_eq!(
                scene.play("g1g3").alert(AlertKind::IllegalMove).action,
                Intervene
            );
            let ruling = scene.pause().claim(!me, ClaimKind::IllegalMove);
            assert!(!ruling.restore.as_ref().unwrap().clocks_go_back);
            assert_eq!(gist(ruling), UpheldAdding(!me, 2 * MINUTE));
            scene.shift("g3g1").wait(2 * SECOND).resume(me);
        }
    });
}

#[test]
fn a_us_illegal_move_stands_after_ten_moves_each() {
    under(&US, |scene, me| {
        scene
            .play("g1g3")
            .play(&TEN_MOVES[..9].join(" "))
            .play("h5");
        assert_eq!(scene.status(AlertKind::IllegalMove), AlertStatus::Open);
        assert_eq!(
            scene.play("h4").status(AlertKind::IllegalMove),
            AlertStatus::Lapsed
        );
        assert_eq!(scene.ask(!me, ClaimKind::IllegalMove), Denied);
    });
}

#[test]
fn in_us_time_pressure_the_td_waits_for_a_claim_within_two_moves() {
    under(&US, |scene, me| {
        scene.set_time(!me, 299 * SECOND).play("g1g3 a6 a3 b6");
        let alert = scene.alert(AlertKind::IllegalMove);
        assert_says(&alert.text, "time pressure (rule 11D1)");
        assert_eq!(
            (alert.action, scene.status(alert.kind)),
            (AwaitClaim, AlertStatus::Open)
        );
        assert_eq!(scene.play("b3").status(alert.kind), AlertStatus::Lapsed);
    });
}

#[test]
fn thirty_seconds_a_move_is_never_time_pressure() {
    for (control, action) in [
        ("G/4+29", AwaitClaim),
        ("G/4+30", Intervene),
        ("G/4 d30", Intervene),
    ] {
        let mut scene = Scene::under("uschess").timed(control).start();
        assert_eq!(
            scene.play("g1g3").alert(AlertKind::IllegalMove).action,
            action
        );
    }
}

#[test]
fn a_king_left_in_check_keeps_the_window_open() {
    under(&US, |scene, me| {
        scene
            .set_time(me, MINUTE)
            .play("d4 e6 a4 Bb4+ h2h3 h7h6 g2g3 g7g6 f2f3");
        assert_eq!(
            scene.ask(!me, ClaimKind::IllegalMove),
            UpheldAdding(!me, 2 * MINUTE)
        );
    });
}

#[test]
fn in_us_blitz_an_illegal_move_loses_if_claimed_before_the_reply() {
    under(&[US_BLITZ], |scene, me| {
        assert_eq!(
            scene.play("g1g3").alert(AlertKind::IllegalMove).action,
            AwaitClaim
        );
        assert_eq!(
            scene.touch("b8").ask(!me, ClaimKind::IllegalMove),
            won_by(!me)
        );
    });
    under(&[US_BLITZ, FIDE_FAST[0], FIDE_FAST[1]], |scene, me| {
        assert_eq!(
            scene
                .play("g1g3")
                .make("e5")
                .pause()
                .ask(!me, ClaimKind::IllegalMove),
            Denied
        );
        assert_eq!(scene.status(AlertKind::IllegalMove), AlertStatus::Lapsed);
    });
}

#[test]
fn the_claimants_material_is_what_it_was_before_the_illegal_move() {
    at(&[US_BLITZ], "7k/8/8/8/8/8/R7/6K1 w - -", |scene, me| {
        assert_eq!(
            scene.play("a2b3").ask(!me, ClaimKind::IllegalMove),
            UpheldWith(Draw)
        );
    });
    at(&[US_BLITZ], "7k/8/8/8/8/1p6/R7/6K1 w - -", |scene, me| {
        assert_eq!(
            scene.play("a2b3").ask(!me, ClaimKind::IllegalMove),
            won_by(!me)
        );
    });
}

#[test]
fn taking_the_king_is_a_claim_only_in_us_blitz() {
    let scenario = "e4 d5 Bb5+ g8f6 b5e8";
    under(&[US_BLITZ], |scene, me| {
        assert_eq!(
            scene.play(scenario).violations(),
            [(AlertKind::IllegalMove, !me, 4)]
        );
        assert_eq!(Some(scene.result()), win(me));
    });
    under(&[CLUB, US[1], FIDE[0]], |scene, me| {
        assert_eq!(
            scene.play(scenario).violations()[1],
            (AlertKind::IllegalMove, me, 5)
        );
        assert_eq!(scene.result(), Unknown);
    });
}

#[test]
fn in_us_blitz_stepping_beside_the_king_and_then_claiming_loses() {
    at(&[US_BLITZ], "8/p7/7k/8/7K/8/P7/8 w - -", |scene, me| {
        let gist = scene.play("h4h5 a7a6").ask(me, ClaimKind::IllegalMove);
        assert_eq!(gist, DeniedWith(Outcome::win_for(!me)));
    });
}

#[test]
fn under_fide_a_players_second_illegal_move_loses() {
    for (books, added) in [(&FIDE[..1], 2 * MINUTE), (&FIDE_FAST, MINUTE)] {
        under(books, |scene, me| {
            scene.play("e4 e5 g1g3").pause();
            assert_eq!(
                scene.ask(!me, ClaimKind::IllegalMove),
                UpheldAdding(!me, added)
            );
            assert_eq!(scene.ask(!me, ClaimKind::IllegalMove), Denied);
            scene
                .shift("g3g1")
                .wait(2 * SECOND)
                .resume(me)
                .play("Nf3 g8g6")
                .pause();
            assert_eq!(
                scene.ask(me, ClaimKind::IllegalMove),
                UpheldAdding(me, added)
            );
            scene
                .shift("g6g8")
                .wait(2 * SECOND)
                .resume(!me)
                .play("Nf6")
                .restart();
            assert_eq!(
                scene.play("b1b3").ask(!me, ClaimKind::IllegalMove),
                won_by(!me)
            );
        });
    }
}

#[test]
fn under_fide_the_second_only_draws_if_the_opponent_could_never_mate() {
    at(&FIDE, "7k/8/8/8/8/8/R7/6K1 w - -", |scene, me| {
        scene.act(ActionKind::Penalty {
            side: me,
            offence: Some(OffenceKind::IllegalMove),
            penalty: None,
        });
        assert_eq!(
            scene.play("a2b3").ask(!me, ClaimKind::IllegalMove),
            UpheldWith(Draw)
        );
    });
}

#[test]
fn standard_fide_goes_back_to_an_old_illegal_move_with_the_clocks() {
    let mut scene = Scene::under("fide").timed("G/90").start();
    let white = scene.play("e4").time_left(White);
    let black = scene.play("e5").time_left(Black);
    let position = scene.referee.view().fen.unwrap();
    scene
        .play("g1g3")
        .play(&TEN_MOVES.join(" "))
        .play("g6 b1b3")
        .pause();
    let restore = scene.claim(Black, ClaimKind::IllegalMove).restore.unwrap();
    assert_eq!((restore.after_ply, &restore.fen), (2, &position));
    assert_eq!(
        (restore.white_ms, restore.black_ms, restore.clocks_go_back),
        (Some(white), Some(black), true)
    );
    // The later one goes with the moves that are taken back.
    assert_eq!(scene.ask(Black, ClaimKind::IllegalMove), Denied);
    scene.arrange(&position).resume(White).play("Nf3 Nc6");
    assert_eq!(scene.moves(), "e4 e5 Nf3 Nc6");
}

#[test]
fn a_press_with_no_move_is_an_illegal_move_only_under_fide() {
    under(&FIDE, |scene, me| {
        assert_eq!(
            scene.play("e4 e5").press().violations(),
            [(AlertKind::IllegalMove, me, 3)]
        );
        let ruling = scene.pause().claim(!me, ClaimKind::IllegalMove);
        assert_eq!(
            (ruling.upheld, &*ruling.rule, ruling.restore),
            (Some(true), "7.5.3", None)
        );
        scene.resume(me).play("g1g3");
        assert_eq!(scene.ask(!me, ClaimKind::IllegalMove), won_by(!me));
    });
    under(&ALL[..4], |scene, me| {
        assert_eq!(
            scene.play("e4 e5").press().alert(AlertKind::NoMove).action,
            Inform
        );
        assert_eq!(scene.ask(!me, ClaimKind::IllegalMove), Denied);
    });
}

#[test]
fn under_fide_a_pawn_left_on_the_last_rank_is_an_illegal_move_and_becomes_a_queen() {
    let mut scene = Scene::under("fide").at(PAWN_ON_THE_SEVENTH).start();
    let ruling = scene
        .play("e7e8")
        .pause()
        .claim(Black, ClaimKind::IllegalMove);
    assert_eq!(
        ruling.restore.as_ref().unwrap().fen,
        "4Q3/8/8/8/7p/1k6/8/6K1 b - - 0 1"
    );
    assert_eq!(gist(ruling), UpheldAdding(Black, 2 * MINUTE));
}

#[test]
fn us_books_allow_a_pawn_or_an_upside_down_rook_for_a_queen_and_fide_does_not() {
    for (moves, ply) in [("e7e8", 1), ("e7e8r Kb2 e8b5", 3)] {
        at(&ALL[1..4], PAWN_ON_THE_SEVENTH, |scene, _| {
            assert_eq!(scene.play(moves).violations(), [])
        });
        at(&FIDE, PAWN_ON_THE_SEVENTH, |scene, me| {
            assert_eq!(
                scene.play(moves).violations(),
                [(AlertKind::IllegalMove, me, ply)]
            );
        });
    }
}

#[test]
fn in_fide_rapid_and_blitz_an_illegal_position_that_lasts_a_move_is_a_draw() {
    at(&FIDE_FAST, PAWN_ON_THE_SEVENTH, |scene, _| {
        assert_eq!(scene.play("e7e8").notices(), []);
        assert_eq!(
            scene.play("b3b2").alert(AlertKind::DrawDue).rule.unwrap(),
            "A.5.4"
        );
    });
    at(&FIDE_FAST, "1r2k3/p7/8/8/8/8/P7/R6K b - -", |scene, _| {
        assert_eq!(scene.play("Rb6 a3 Rh6+ a1e1").notices(), []);
        assert_eq!(scene.play("a7a6").notices(), [AlertKind::DrawDue]);
    });
    at(&["fide"], PAWN_ON_THE_SEVENTH, |scene, _| {
        assert_eq!(scene.play("e7e8 b3b2").notices(), [])
    });
}

#[test]
fn displaced_pieces_are_put_right_at_each_books_price() {
    for (books, action, added) in [
        (&US[..], Intervene, 2 * MINUTE),
        (&[US_BLITZ], AwaitClaim, MINUTE),
        (&FIDE, Intervene, 0),
    ] {
        under(books, |scene, me| {
            scene.make("Nf3").shift("h1h3").press().pause();
            assert_eq!(scene.alert(AlertKind::DisplacedPieces).action, action);
            let ruling = scene.claim(!me, ClaimKind::DisplacedPieces);
            assert_eq!(ruling.restore.as_ref().unwrap().after_ply, 1);
            assert_eq!(
                gist(ruling),
                if added > 0 {
                    UpheldAdding(!me, added)
                } else {
                    Upheld
                }
            );
            scene.shift("h3h1").resume(!me).play("e5 e4");
            assert_eq!((scene.violations().len(), scene.referee.view().ply), (1, 3));
        });
    }
}

/// After how many plies the notice lapses, if it does within eleven moves each.
fn lapses_after(mut scene: Scene, kind: AlertKind) -> Option<usize> {
    let moves = format!("e3 {} e6 g3 g6", TEN_MOVES.join(" "));
    let lapsed = |played| scene.play(played).status(kind) == AlertStatus::Lapsed;
    moves.split(' ').position(lapsed).map(|index| index + 1)
}

#[test]
fn a_wrong_set_up_stands_after_each_books_count_of_moves() {
    let wrongly = |book| {
        Scene::under(book)
            .with_pieces(KNIGHT_AND_BISHOP_SWAPPED)
            .start()
    };
    let lapses = ALL.map(|book| lapses_after(wrongly(book), AlertKind::WrongSetup));
    assert_eq!(
        lapses,
        [
            Some(2),
            Some(20),
            Some(20),
            Some(2),
            None,
            Some(20),
            Some(20)
        ]
    );
}

#[test]
fn a_wrong_clock_setting_stands_after_each_books_count_of_moves() {
    let wrongly = |book| {
        Scene::under(book)
            .timed("G/10")
            .with_times(10 * MINUTE, 9 * MINUTE)
            .start()
    };
    let lapses = ALL.map(|book| lapses_after(wrongly(book), AlertKind::ClockSetting));
    assert_eq!(
        lapses,
        [Some(2), None, None, Some(2), None, Some(20), Some(20)]
    );
}

#[test]
fn a_right_start_disproves_a_claim_and_an_unseen_one_leaves_it_to_the_td() {
    for kind in [ClaimKind::WrongSetup, ClaimKind::ClockSetting] {
        let scene = || Scene::under(CLUB).timed("G/5");
        assert_eq!(scene().start().play("e4").ask(Black, kind), Denied);
        assert_eq!(
            scene().at(ROOKS_AND_PAWNS).start().ask(Black, kind),
            ForTheTd
        );
    }
}

#[test]
fn a_set_up_that_the_players_mend_before_moving_is_resolved() {
    let mut scene = Scene::under("fide")
        .with_pieces(KNIGHT_AND_BISHOP_SWAPPED)
        .start();
    scene.pause().set_up_again().resume(White).play("Nc3 Nc6");
    assert_eq!(scene.status(AlertKind::WrongSetup), AlertStatus::Resolved);
    assert_eq!(scene.violations(), []);
}

#[test]
fn a_swapped_king_may_castle_only_in_club_and_us_blitz() {
    let castles = |book: &&str| {
        let mut scene = Scene::under(book)
            .with_pieces("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBKQBNR")
            .start();
        scene
            .play("Nc3 Nf6 d4 d5 Bf4 Bf5 d1b1")
            .violations()
            .is_empty()
    };
    assert_eq!(
        Vec::from_iter(ALL.into_iter().filter(castles)),
        [CLUB, US_BLITZ]
    );
}

#[test]
fn conduct_needs_a_finding_and_then_costs_each_books_standard_penalty() {
    use ClaimKind::{Annoyance, Banging, BlockedPress, ClockKnocked};
    for (books, warns, added) in [
        (&US[..], false, 2 * MINUTE),
        (&[US_BLITZ], false, MINUTE),
        (&FIDE[..1], true, 2 * MINUTE),
        (&FIDE_FAST, true, MINUTE),
    ] {
        under(books, |scene, me| {
            for kind in [ClockKnocked, BlockedPress, Banging, Annoyance] {
                assert_eq!(scene.ask(me, kind), ForTheTd);
                if warns {
                    assert_eq!(scene.ask_found(me, kind, Correct), Upheld);
                }
                assert_eq!(scene.ask_found(me, kind, Correct), UpheldAdding(me, added));
            }
        });
    }
}

#[test]
fn what_was_played_unseen_needs_the_tds_finding() {
    let mut scene = Scene::under(CLUB).start();
    scene.play("e4 e5").lose_board().play("g1g3").pause();
    assert_eq!(scene.ask(Black, ClaimKind::IllegalMove), ForTheTd);
    assert_eq!(
        scene.ask_found(Black, ClaimKind::IllegalMove, Correct),
        won_by(Black)
    );
}

#[test]
fn the_record_outweighs_an_unclear_verdict_but_not_a_finding_against_it() {
    let claim = |verdict| {
        Scene::under(CLUB)
            .start()
            .play("g1g3")
            .ask_found(Black, ClaimKind::IllegalMove, verdict)
    };
    assert_eq!([Unclear, Incorrect].map(claim), [won_by(Black), Denied]);
}

#[test]
fn a_clubs_own_ladder_is_climbed_step_by_step() {
    let ladder = r#"offences.banging.penalties = ["warning", "30 s", "loss"]"#;
    let mut scene = Scene::under_amended(CLUB, ladder).start();
    let rulings = [(); 3].map(|()| scene.ask_found(White, ClaimKind::Banging, Correct));
    assert_eq!(
        rulings,
        [Upheld, UpheldAdding(White, 30 * SECOND), won_by(White)]
    );
}
