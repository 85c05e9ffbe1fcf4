//! The Chess Palace's blitz rules, by their numbers.

use boardwatch_core::rules::{Penalty, RatingStatus};
use boardwatch_core::{EndReason, Player, Players};

use super::cast::*;

const KING_AND_QUEEN_SWAPPED: &str = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBKQBNR";

fn rated(white: (u32, RatingStatus), black: (u32, RatingStatus)) -> GameDetails {
    let [white, black] = [white, black].map(|(rating, standing)| Player {
        name: None,
        rating: Some(rating),
        standing,
    });
    GameDetails {
        players: Players { white, black },
        ..GameDetails::default()
    }
}

/// Whether a clock started with these minutes draws no notice.
fn is_set_rightly(details: &GameDetails, white: Millis, black: Millis) -> bool {
    let mut scene = Scene::under(CLUB)
        .with_times(white * MINUTE, black * MINUTE)
        .set_up();
    scene.enter(details.clone()).resume(White).play("e4");
    scene.notices().is_empty()
}

#[test]
fn handicap_goes_by_rating_difference_the_right_way_round() {
    let player = |rating| (rating, RatingStatus::Established);
    for (gap, lower, higher) in [
        (199, 5, 5),
        (200, 5, 4),
        (399, 5, 4),
        (400, 6, 4),
        (600, 7, 3),
    ] {
        let white_lower = rated(player(1200), player(1200 + gap));
        let black_lower = rated(player(1200 + gap), player(1200));
        assert!(is_set_rightly(&white_lower, lower, higher), "{gap}");
        assert!(is_set_rightly(&black_lower, higher, lower), "{gap}");
        assert_eq!(is_set_rightly(&white_lower, higher, lower), gap < 200);
        assert_eq!(is_set_rightly(&black_lower, 5, 5), gap < 200);
    }
}

#[test]
fn handicap_1_a_provisional_player_limits_the_odds() {
    let details = rated(
        (1200, RatingStatus::Established),
        (2000, RatingStatus::Provisional),
    );
    assert!(is_set_rightly(&details, 6, 4) && !is_set_rightly(&details, 7, 3));
}

#[test]
fn handicap_2_a_beginner_goes_by_the_opponents_rating() {
    for (rating, theirs, beginners) in [(1399, 4, 6), (1400, 3, 6), (1800, 3, 5), (2000, 2, 5)] {
        let details = rated(
            (rating, RatingStatus::Established),
            (600, RatingStatus::Beginner),
        );
        assert!(is_set_rightly(&details, theirs, beginners), "{rating}");
        assert!(!is_set_rightly(&details, beginners, theirs), "{rating}");
    }
}

#[test]
fn handicap_may_be_declined() {
    let details = GameDetails {
        handicap_declined: true,
        ..rated(
            (1200, RatingStatus::Established),
            (1900, RatingStatus::Established),
        )
    };
    assert!(is_set_rightly(&details, 5, 5) && !is_set_rightly(&details, 7, 3));
}

#[test]
fn handicap_reversed_is_named_even_if_the_ratings_come_late() {
    let mut scene = Scene::under(CLUB)
        .with_times(3 * MINUTE, 7 * MINUTE)
        .start();
    scene.play("e4").enter(rated(
        (1200, RatingStatus::Established),
        (1900, RatingStatus::Established),
    ));
    assert_says(
        &scene.alert(AlertKind::ClockSetting).text,
        "wrong way round",
    );
    assert_eq!(scene.ask(White, ClaimKind::ClockSetting), Upheld);
}

#[test]
fn rule_2_a_flag_loses_only_to_mating_material() {
    for (board, loses) in [
        ("4k3/p7/8/8/8/8/8/4K3", true),
        ("r3k3/8/8/8/8/8/8/3QK3", true),
        ("1nb1k3/8/8/8/8/8/8/4K3", true),
        ("1n2k1n1/8/8/8/8/8/P7/4K3", true),
        ("1n2k1n1/8/8/8/8/8/8/R3K3", false),
        ("2b1k3/8/8/8/8/8/P7/4K3", false),
        ("4k3/8/8/8/8/8/P7/4K3", false),
    ] {
        at(&[CLUB], &format!("{board} w - -"), |scene, me| {
            let result = if loses { Outcome::win_for(!me) } else { Draw };
            assert_eq!(
                scene.flag(me).alert(AlertKind::FlagFall).result,
                Some(result)
            );
            assert_eq!(scene.ask(!me, ClaimKind::FlagFall), UpheldWith(result));
        });
    }
}

#[test]
fn rules_3_and_4_a_wrong_set_up_can_be_claimed_until_both_have_moved() {
    let wrongly = || {
        Scene::under(CLUB)
            .with_pieces(KING_AND_QUEEN_SWAPPED)
            .start()
    };
    let ruling = wrongly()
        .play("e4")
        .pause()
        .claim(Black, ClaimKind::WrongSetup);
    assert_eq!(ruling.restore.as_ref().unwrap().fen, START);
    assert_eq!(gist(ruling), Upheld);

    let mut scene = wrongly();
    scene.play("e4").make("e5").pause();
    assert_eq!(scene.ask(White, ClaimKind::WrongSetup), Denied);
    assert_eq!(scene.status(AlertKind::WrongSetup), AlertStatus::Lapsed);
}

#[test]
fn rules_3_and_4_a_wrong_clock_can_be_claimed_until_both_have_moved() {
    let wrongly = || {
        Scene::under(CLUB)
            .timed("G/5")
            .with_times(5 * MINUTE, 3 * MINUTE)
            .start()
    };
    assert_eq!(
        wrongly().play("e4").ask(Black, ClaimKind::ClockSetting),
        Upheld
    );
    let mut scene = wrongly();
    assert_eq!(
        scene.play("e4 e5").ask(Black, ClaimKind::ClockSetting),
        Denied
    );
    assert_eq!(scene.status(AlertKind::ClockSetting), AlertStatus::Lapsed);
}

#[test]
fn rule_3_a_swapped_king_castles_two_squares_toward_either_rook() {
    for moves in [
        "Nc3 Nf6 d4 d5 Bf4 Bf5 d1b1 e6",
        "Nf3 Nf6 e3 e6 Bd3 Be7 Qe2 d6 d1f1 c6",
    ] {
        let mut scene = Scene::under(CLUB)
            .with_pieces(KING_AND_QUEEN_SWAPPED)
            .start();
        assert_says(&scene.play(moves).moves(), "O-O");
        assert_eq!(scene.violations(), []);
    }
}

#[test]
fn rule_3_knocking_the_clock_over_gives_a_minute_and_blocking_the_press_forfeits() {
    under(&[CLUB], |scene, me| {
        assert_eq!(scene.ask(me, ClaimKind::ClockKnocked), ForTheTd);
        assert_eq!(
            scene.ask_found(me, ClaimKind::ClockKnocked, Correct),
            UpheldAdding(me, MINUTE)
        );
        assert_eq!(
            scene.ask_found(me, ClaimKind::BlockedPress, Incorrect),
            Denied
        );
        assert_eq!(
            scene.ask_found(me, ClaimKind::BlockedPress, Correct),
            won_by(me)
        );
    });
}

#[test]
fn rules_3_and_7_pieces_restored_before_the_press_cost_nothing() {
    under(&[CLUB], |scene, me| {
        scene.make("Nf3").shift("h1h3").shift("h3h1").press();
        assert_eq!(scene.violations(), []);
        assert_eq!(scene.ask(!me, ClaimKind::DisplacedPieces), Denied);
    });
}

#[test]
fn rules_3_and_7_a_wrong_position_at_the_press_loses_if_claimed_in_time() {
    for kind in [ClaimKind::DisplacedPieces, ClaimKind::IllegalMove] {
        under(&[CLUB], |scene, me| {
            scene.make("Nf3").shift("h1h3").press().pause();
            assert_eq!(scene.ask(!me, kind), won_by(!me));
        });
    }
    under(&[CLUB], |scene, me| {
        scene.make("Nf3").shift("h1h3").press().play("Nc6");
        assert_eq!(
            scene.status(AlertKind::DisplacedPieces),
            AlertStatus::Lapsed
        );
        assert_eq!(scene.ask(!me, ClaimKind::DisplacedPieces), Denied);
    });
}

#[test]
fn rule_5_an_upheld_touch_has_the_move_replayed_and_gives_a_minute() {
    under(&[CLUB], |scene, me| {
        scene
            .play("e4 e5")
            .touch("g1")
            .play("Nc3")
            .touch("b8")
            .pause();
        let ruling = scene.claim(!me, ClaimKind::TouchMove);
        assert_eq!(ruling.restore.as_ref().unwrap().after_ply, 2);
        assert_eq!(gist(ruling), UpheldAdding(!me, MINUTE));
        scene.shift("c3b1").resume(me).play("Nf3 Nc6");
        assert_eq!(scene.violations(), [(AlertKind::TouchMove, me, 3)]);
        assert_eq!(scene.record().moves.len(), 4);
    });
}

#[test]
fn rule_5_the_claimants_move_is_complete_on_release() {
    under(&[CLUB], |scene, me| {
        scene.touch("g1").play("Nc3").make("e5").pause();
        assert_eq!(scene.ask(!me, ClaimKind::TouchMove), Denied);
        assert_eq!(scene.status(AlertKind::TouchMove), AlertStatus::Lapsed);
    });
}

#[test]
fn rule_5_an_illegal_move_taken_back_before_the_press_only_binds_the_piece() {
    under(&[CLUB], |scene, _| {
        scene.make("g1g3").wait(2 * SECOND).shift("g3f3").press();
        assert_eq!(scene.violations(), []);
    });
    under(&[CLUB], |scene, me| {
        scene
            .make("g1g3")
            .wait(2 * SECOND)
            .shift("g3g1")
            .play("b1c3");
        assert_eq!(scene.violations(), [(AlertKind::TouchMove, me, 1)]);
    });
}

#[test]
fn rule_6_a_pawn_or_rook_on_the_last_rank_is_the_piece_that_its_moves_need() {
    for (moves, piece) in [
        ("e7e8 b3b2", 'q'),
        ("e7e8 b3b2 e8b5", 'q'),
        ("e7e8 b3b2 e8d6", 'n'),
        ("e7e8r Kb2 e8b5", 'q'),
        ("e7e8r Kb2 e8e5", 'r'),
    ] {
        at(&[CLUB], PAWN_ON_THE_SEVENTH, |scene, _| {
            assert!(
                scene.play(moves).record().moves[0].ends_with(piece),
                "{moves}"
            );
            assert_eq!(scene.violations(), []);
        });
    }
}

#[test]
fn rule_6_the_opponent_may_stop_the_clock_for_the_real_piece() {
    at(&[CLUB], PAWN_ON_THE_SEVENTH, |scene, me| {
        scene.play("e7e8").pause();
        assert_eq!(scene.status(AlertKind::Promotion), AlertStatus::Open);
        scene
            .lift("e8")
            .place("e8", 'Q')
            .resume(!me)
            .play("Kb2 Qb5+");
        assert_eq!(scene.violations(), []);
        assert_eq!(scene.status(AlertKind::Promotion), AlertStatus::Resolved);
    });
}

#[test]
fn rule_7_a_king_tilted_in_resignation_is_no_violation() {
    let mut scene = Scene::under(CLUB).start();
    scene
        .play("d4 d6 Nf3 Nf6")
        .lift("e1")
        .wait(5 * SECOND)
        .place("e1", 'K');
    scene.wait(40 * SECOND);
    assert_eq!(scene.result(), Unknown);
    scene.act(ActionKind::Result { result: BlackWins });
    assert_eq!(
        (scene.record().result, scene.violations()),
        (BlackWins, vec![])
    );
}

#[test]
fn rule_7_an_illegal_move_loses_if_claimed_before_the_claimant_moves() {
    under(&[CLUB], |scene, me| {
        scene.play("g1g3").touch("b8").pause();
        assert_eq!(scene.ask(!me, ClaimKind::IllegalMove), won_by(!me));
    });
    under(&[CLUB], |scene, me| {
        scene.play("g1g3").make("e5").pause();
        assert_eq!(scene.ask(!me, ClaimKind::IllegalMove), Denied);
        assert_eq!(scene.status(AlertKind::IllegalMove), AlertStatus::Lapsed);
    });
}

#[test]
fn rule_7_whoever_made_the_claimed_illegal_move_cannot_win_on_time() {
    under(&[CLUB, US_BLITZ], |scene, me| {
        scene.play("g1g3").flag(!me).pause();
        let ruling = scene.claim_pending(!me, ClaimKind::IllegalMove).id;
        assert_eq!(scene.ask(me, ClaimKind::FlagFall), Denied);
        scene.act(ActionKind::Accept { ruling });
        assert_eq!(Some(scene.result()), win(!me));
    });
}

#[test]
fn rules_7_and_8_with_both_flags_down_nobody_wins_on_time() {
    under(&[CLUB], |scene, me| {
        scene.flag(me).play("e4").flag(!me);
        assert_eq!(scene.result(), Unknown);
        assert_eq!(scene.ask(!me, ClaimKind::FlagFall), UpheldWith(Draw));
    });
}

#[test]
fn rule_8_stalemate_draws() {
    at(&ALL, "7k/8/5K2/8/8/8/8/6Q1 w - -", |scene, _| {
        assert_eq!(scene.make("Qg6").wait(4 * SECOND).result(), Draw);
    });
}

#[test]
fn rule_8_a_draw_is_agreed_only_while_both_flags_are_up() {
    let mut scene = Scene::under(CLUB).start();
    assert_eq!(scene.play("a3 a6").signal(Draw).result(), Draw);
    assert_eq!(scene.notices(), []);

    let mut scene = Scene::under(CLUB).start();
    assert_eq!(
        scene.play("a3 a6").flag(White).signal(Draw).result(),
        Unknown
    );
    assert_eq!(scene.ask(Black, ClaimKind::FlagFall), won_by(Black));
    assert_eq!(scene.notices(), [AlertKind::ResultConflict]);
}

#[test]
fn rule_8_a_repetition_must_have_been_called_aloud() {
    under(&[CLUB], |scene, me| {
        scene.play(SHUFFLE).play(SHUFFLE).pause();
        assert_eq!(scene.ask(!me, ClaimKind::Threefold), ForTheTd);
        assert_eq!(
            scene.ask_found(!me, ClaimKind::Threefold, Incorrect),
            DeniedAdding(me, MINUTE)
        );
        assert_eq!(
            scene.ask_found(!me, ClaimKind::Threefold, Correct),
            UpheldWith(Draw)
        );
    });
}

const ENDGAMES: [(ClaimKind, &str, &str); 3] = [
    (
        ClaimKind::IdenticalPiece,
        "6r1/2R5/8/1k6/8/8/2K5/8 w - -",
        "shows a forced mate",
    ),
    (
        ClaimKind::Blockade,
        "4k3/4p3/8/8/4K3/8/8/8 w - -",
        "must show that the king",
    ),
    (
        ClaimKind::BishopCorner,
        "r3k3/8/8/8/8/8/8/6BK w - -",
        "shows that the king can be driven",
    ),
];

#[test]
fn rule_8_with_no_table_an_endgame_claim_tells_the_td_who_must_show_what() {
    for (kind, fen, burden) in ENDGAMES {
        at(&[CLUB], fen, |scene, me| {
            let ruling = scene.claim(me, kind);
            assert_says(&ruling.text, burden);
            assert_eq!(gist(ruling), ForTheTd);
        });
    }
}

#[test]
fn rule_8_the_tds_verdict_on_an_endgame_prevails() {
    for (kind, fen, _) in ENDGAMES {
        at(&[CLUB], fen, |scene, me| {
            assert_eq!(
                scene.ask_found(me, kind, Incorrect),
                DeniedAdding(!me, MINUTE)
            );
            assert_eq!(scene.ask_found(me, kind, Correct), UpheldWith(Draw));
        });
    }
}

#[test]
fn rule_8_an_unclear_endgame_goes_against_whoever_had_to_show_something() {
    for (kind, fen, _) in ENDGAMES {
        let mut scene = Scene::under(CLUB).at(fen).start();
        let upheld = scene.claim_found(White, kind, Unclear).upheld;
        assert_eq!(upheld, Some(kind != ClaimKind::Blockade));
    }
}

#[test]
fn rule_8_a_forced_mate_or_the_wrong_material_denies_the_claim_at_a_minutes_cost() {
    at(&[CLUB], "r7/8/8/8/8/6k1/1R6/6K1 b - -", |scene, me| {
        assert_eq!(
            scene.ask(me, ClaimKind::IdenticalPiece),
            DeniedAdding(!me, MINUTE)
        );
    });
    at(&[CLUB], ROOKS_AND_PAWNS, |scene, me| {
        for (kind, ..) in ENDGAMES {
            assert_eq!(
                scene.ask_found(me, kind, Correct),
                DeniedAdding(!me, MINUTE)
            );
        }
    });
}

#[test]
fn rule_9_the_td_waits_for_a_player_to_claim() {
    under(&[CLUB], |scene, me| {
        scene
            .touch("g1")
            .play("Nc3 g8g6 e4")
            .shift("e4e3")
            .wait(4 * SECOND);
        scene.play("e5").make("d3").shift("h1h3").press().flag(!me);
        assert_eq!(scene.violations().len(), 5);
        assert!(scene.alerts().all(|alert| alert.action == AwaitClaim));
        assert_eq!(scene.record().result, Unknown);
    });
}

#[test]
fn rule_9_a_changed_move_is_put_back_and_gives_a_minute() {
    under(&[CLUB], |scene, me| {
        scene.play("e4").shift("e4e3").wait(4 * SECOND).pause();
        let ruling = scene.claim(!me, ClaimKind::MoveChanged);
        assert_eq!(ruling.restore.as_ref().unwrap().after_ply, 1);
        assert_eq!(gist(ruling), UpheldAdding(!me, MINUTE));
    });
}

#[test]
fn rule_9_banging_gives_a_minute_each_time_and_the_td_asks_for_the_clock() {
    under(&[CLUB], |scene, me| {
        for _ in 0..2 {
            let ruling = scene.claim_found(me, ClaimKind::Banging, Correct);
            assert_says(&ruling.text, "only if both players allow it");
            assert_eq!(gist(ruling), UpheldAdding(me, MINUTE));
        }
    });
}

#[test]
fn rule_9_the_td_may_penalise_unasked_take_notes_and_annul() {
    let mut scene = Scene::under(CLUB).start();
    scene.play("e4");
    for penalty in [None, Some(Penalty::Time(3 * MINUTE))] {
        scene.act(ActionKind::Penalty {
            side: White,
            offence: None,
            penalty,
        });
    }
    scene.act(ActionKind::Note {
        text: "An onlooker called out a move".into(),
    });
    scene.act(ActionKind::Annul);
    let added = scene
        .actions_taken()
        .into_iter()
        .map(|it| it.add_time.black);
    assert_eq!(
        Vec::from_iter(added),
        [Some(MINUTE), Some(3 * MINUTE), None, None]
    );
    let record = scene.record();
    assert_eq!(
        (record.result, record.reason),
        (Unknown, Some(EndReason::Annulled))
    );
}

#[test]
fn rule_10_each_player_is_warned_once_for_annoyance() {
    under(&[CLUB], |scene, me| {
        let mut complain = |by| scene.ask_found(by, ClaimKind::Annoyance, Correct);
        assert_eq!([me, !me].map(&mut complain), [Upheld; 2]);
        assert_eq!([me, me].map(complain), [UpheldAdding(me, MINUTE); 2]);
    });
}

#[test]
fn rule_10_a_stopped_clock_summons_the_td() {
    under(&ALL, |scene, me| {
        assert_eq!(
            scene.play("e4").pause().status(AlertKind::ClockStopped),
            AlertStatus::Open
        );
        assert_eq!(
            scene.resume(!me).status(AlertKind::ClockStopped),
            AlertStatus::Resolved
        );
    });
}

#[test]
fn rule_10_claims_count_only_while_the_game_is_in_progress() {
    use ClaimKind::{Banging, FlagFall, IllegalMove, Threefold};
    let mut scene = Scene::under(CLUB).start();
    scene
        .play("g1g3")
        .flag(White)
        .act(ActionKind::Result { result: Draw });
    for kind in [IllegalMove, FlagFall, Threefold, Banging] {
        let ruling = scene.claim_found(Black, kind, Correct);
        assert_eq!(ruling.rule, "10");
        assert_eq!(gist(ruling), Denied);
    }
}
