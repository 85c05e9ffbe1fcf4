//! A ruling says no more than is known: each fact is proved, disproved or put to the TD.

use ClaimKind::{FiftyMoves, FlagFall, IllegalMove, MoveChanged, Threefold, WrongSetup};

use super::cast::*;

#[track_caller]
fn assert_asks(ruling: Ruling, words: &str) {
    let question = ruling.question.clone().expect("no question");
    assert_says(&question, words);
    assert!(ruling.text.ends_with(&question));
    assert_eq!(gist(ruling), ForTheTd);
}

#[test]
fn with_no_clock_the_td_is_asked_whether_an_illegal_move_was_pressed() {
    for (rest, answer, expected) in [(2, true, won_by(Black)), (70, false, Denied)] {
        let mut scene = Scene::under(CLUB).with_no_clock().set_up();
        scene.play("d4 d5 c1c3").wait(rest * SECOND);
        let asked = scene.claim(Black, IllegalMove);
        assert_asks(asked.clone(), "Had White pressed the clock");
        scene.act(ActionKind::Overrule {
            ruling: asked.id,
            upheld: Some(answer),
        });
        let ruling = scene.rulings().pop().unwrap();
        assert_eq!(ruling.text.contains("put right at no cost"), !answer);
        assert_eq!(gist(ruling), expected);
    }
}

#[test]
fn an_illegal_move_that_the_clock_shows_unpressed_is_denied_at_no_cost() {
    under(&ALL, |scene, me| {
        scene.play("d4 d5").make("c1c3").wait(50 * SECOND).pause();
        let ruling = scene.claim(!me, IllegalMove);
        assert_says(&ruling.text, "has not pressed");
        assert_eq!(gist(ruling), Denied);
    });
}

#[test]
fn the_ruling_on_an_illegal_move_names_the_moves_that_are_left() {
    let mut scene = Scene::under("fide").start();
    let text = scene.play("g1g3").pause().claim(Black, IllegalMove).text;
    assert_says(&text, "Touch-move leaves White Nf3 or Nh3");
    let mut scene = Scene::under("uschess").start();
    let text = scene.play("a1a3").pause().claim(Black, IllegalMove).text;
    assert_says(&text, "does not bind White. Rule 11D gives the penalty.");
}

#[test]
fn a_verdict_prevails_over_the_record_and_the_ruling_says_so() {
    under(&["fide"], |scene, me| {
        let ruling = scene.play("e4").claim_found(!me, IllegalMove, Correct);
        assert_says(&ruling.text, "The record disagrees");
        assert_eq!(gist(ruling), UpheldAdding(!me, 2 * MINUTE));
    });
    under(&["fide"], |scene, me| {
        let ruling = scene
            .play("e4")
            .flag(!me)
            .claim_found(me, FlagFall, Incorrect);
        assert_says(&ruling.text, "The record disagrees");
        assert_eq!(gist(ruling), Denied);
    });
}

#[test]
fn no_verdict_cures_a_late_claim() {
    under(&[CLUB, "fide-blitz"], |scene, me| {
        let ruling = scene
            .play("e4 e5 Nf3 Nc6")
            .claim_found(!me, IllegalMove, Correct);
        assert_says(&ruling.text, "too late");
    });
}

#[test]
fn reversed_colours_restart_a_fide_game_only_in_its_first_ten_moves() {
    let mut scene = Scene::under("fide").start();
    let ruling = scene.play("e4").claim_found(Black, WrongSetup, Correct);
    assert_eq!((ruling.rule.as_str(), ruling.upheld), ("7.3", Some(true)));
    scene.play(&TEN_MOVES.join(" "));
    assert_eq!(scene.ask_found(Black, WrongSetup, Correct), Denied);
}

#[test]
fn a_player_may_report_their_own_illegal_move_where_the_td_corrects_them() {
    under(&["uschess", "fide"], |scene, me| {
        assert_eq!(
            scene.play("g1g3").ask(me, IllegalMove),
            UpheldAdding(!me, 2 * MINUTE)
        );
    });
    under(&[CLUB], |scene, me| {
        assert_eq!(scene.play("g1g3").ask(me, IllegalMove), Denied)
    });
}

#[test]
fn a_piece_that_rested_on_a_square_before_the_press_is_mentioned() {
    let mut scene = Scene::under("fide").start();
    scene.shift("g1f3").wait(20 * SECOND).shift("f3h3").press();
    let ruling = scene.claim(Black, MoveChanged);
    assert_says(
        &ruling.text,
        "A knight stood on f3 for 20.4 s before it moved on.",
    );
    assert_asks(ruling, "let go");
}

#[test]
fn a_lift_that_only_went_back_awaits_a_claim_and_one_tried_elsewhere_does_not() {
    under(&FIDE, |scene, _| {
        scene.play("e4 e5").touch("b1").play("d3");
        assert_eq!(scene.alert(AlertKind::TouchMove).action, AwaitClaim);
        scene.shift("b8c6").wait(SECOND).shift("c6b8").play("d6");
        assert_eq!(scene.alert(AlertKind::TouchMove).action, Intervene);
    });
}

#[test]
fn a_repetition_is_judged_after_the_written_move_and_gives_its_three_positions() {
    let almost = |book| {
        let mut scene = Scene::under(book).start();
        scene
            .play("e4 e5")
            .play(SHUFFLE)
            .play("Nf3 Nf6 Ng1")
            .pause();
        scene
    };
    for book in ["fide", "uschess"] {
        for written in ["Ng8", "6...ng8", "Nf6-g8", "f6g8"] {
            let ruling = almost(book).claim_writing(Black, Threefold, written);
            assert_says(
                &ruling.text,
                "after 1...e5, after 3...Ng8 and after 5...Ng8",
            );
            assert_eq!(gist(ruling), UpheldWith(Draw));
        }
        let wrong = almost(book).claim_writing(Black, Threefold, "d6");
        assert_says(&wrong.text, "must now play the written move, 5...d6");
        assert_says(&wrong.text, "also an offer");
        assert_eq!(gist(wrong), DeniedAdding(White, 2 * MINUTE));
        assert_asks(almost(book).claim(Black, Threefold), "declared Ng8?");
        assert_asks(almost(book).claim_writing(Black, Threefold, "Qa1"), "Ng8?");
    }
}

#[test]
fn a_count_across_a_corrected_position_is_put_to_the_td_whichever_way_it_comes_out() {
    for count in [0, 120] {
        let mut scene = Scene::under("fide").at(ROOKS_AND_PAWNS).start();
        let fen = format!("r5k1/5ppp/8/8/8/8/5PPP/2R3K1 w - - {count} 90");
        scene.play("Rd1 Rb8").pause().act(ActionKind::SetPosition {
            fen: fen.parse().unwrap(),
        });
        scene.arrange(&fen).resume(White).play("Rd1 Rb8");
        assert_asks(scene.claim(White, FiftyMoves), "scoresheets");
    }
}

#[test]
fn a_periods_flag_is_put_to_the_td_if_the_move_number_spans_a_corrected_position() {
    let mut scene = Scene::under("fide").timed("40/90, SD/30").start();
    scene.play("e4 e5").pause();
    let fen = "r5k1/5ppp/8/8/8/8/5PPP/1R4K1 w - - 0 2";
    scene.act(ActionKind::SetPosition {
        fen: fen.parse().unwrap(),
    });
    scene.arrange(fen).resume(White).play("Rd1 Rb8").flag(White);
    assert_asks(scene.claim(Black, FlagFall), "move 40");
}

#[test]
fn a_us_periods_flag_needs_the_scoresheet_and_a_denied_claim_bars_another() {
    let mut scene = Scene::under("uschess").timed("40/90, SD/30").start();
    scene.play("e4 e5").flag(White);
    assert_asks(scene.claim(Black, FlagFall), "Black's scoresheet");
    assert_eq!(
        scene.ask_found(Black, FlagFall, Incorrect),
        DeniedAdding(White, 2 * MINUTE)
    );
    let again = scene.claim_found(Black, FlagFall, Correct);
    assert_eq!((again.rule.clone(), gist(again)), ("13C11".into(), Denied));
}

#[test]
fn a_periods_flag_that_comes_with_the_press_goes_by_the_moves_made() {
    let claim = |control: Option<&str>| {
        let scene = Scene::under("fide");
        let mut scene = control.into_iter().fold(scene, Scene::timed).start();
        scene
            .play("e4 e5 Nf3 Nc6")
            .set_time(White, 2 * SECOND)
            .make("Bb5");
        scene.press_under_flag(White, 30 * MINUTE + SECOND);
        scene.ask(Black, FlagFall)
    };
    assert_eq!(claim(Some("4/5, SD/30")), won_by(Black));
    assert_eq!(claim(Some("3/5, SD/30")), ForTheTd);
    assert_eq!(claim(Some("2/5, SD/30")), Denied);
    assert_eq!(claim(None), ForTheTd);
}

#[test]
fn at_the_club_a_flag_claim_waits_on_the_claimants_own_illegal_move() {
    under(&[CLUB], |scene, me| {
        scene.play("g1g3").flag(!me);
        assert_asks(scene.claim(me, FlagFall), "making no claim");
        assert_eq!(scene.ask(!me, IllegalMove), won_by(!me));
    });
}

#[test]
fn kings_that_contradict_an_unclaimed_flag_leave_the_result_to_the_td() {
    for book in ALL {
        let mut scene = Scene::under(book).start();
        scene.play("d4 d5 c4 dxc4").flag(White).signal(WhiteWins);
        assert_eq!(scene.alert(AlertKind::ResultConflict).action, Intervene);
        assert_eq!(scene.result(), Unknown);
        assert_eq!(scene.ask(Black, FlagFall), won_by(Black));
    }
}

#[test]
fn a_draw_agreed_sooner_than_the_book_allows_is_left_to_the_td() {
    for (moves, result) in [(2, Draw), (3, Unknown)] {
        let early = format!("draws.agreement.after-moves = {moves}");
        let mut scene = Scene::under_amended("fide", &early).start();
        assert_eq!(scene.play("d4 d5 c4 dxc4").signal(Draw).result(), result);
    }
}

fn is_forfeit(scene: &Scene) -> bool {
    let latest = scene
        .events
        .iter()
        .rev()
        .find_map(|event| match event.kind {
            boardwatch_core::EventKind::Result { forfeit, .. } => Some(forfeit),
            _ => None,
        });
    latest.expect("no result")
}

#[test]
fn a_flag_on_a_player_who_has_not_moved_is_a_forfeit() {
    for book in ALL {
        for (moves, absent, expected) in [
            ("", White, true),
            ("d4", Black, true),
            ("d4 d5", White, false),
        ] {
            let mut scene = Scene::under(book).start();
            let ruling = scene.play(moves).flag(absent).claim(!absent, FlagFall);
            assert_eq!(ruling.text.contains("only taken to be"), moves.is_empty());
            assert_eq!(
                (gist(ruling), is_forfeit(&scene)),
                (won_by(!absent), expected)
            );
        }
    }
    let mut joined = Scene::under("fide").at(ROOKS_AND_PAWNS).start();
    assert_eq!(joined.flag(White).ask(Black, FlagFall), won_by(Black));
    assert!(!is_forfeit(&joined));
}

#[test]
fn with_no_move_made_the_td_is_asked_if_the_flag_is_the_other_sides() {
    let mut scene = Scene::under("uschess").start();
    assert_asks(
        scene.flag(White).claim(White, FlagFall),
        "Is it Black's flag?",
    );
    assert_eq!(scene.ask_found(White, FlagFall, Correct), won_by(White));
    assert!(is_forfeit(&scene));
    assert_eq!(scene.status(AlertKind::FlagFall), AlertStatus::Resolved);
}

#[test]
fn a_flag_that_falls_while_the_board_is_away_gets_no_result_from_the_stale_record() {
    under(&ALL, |scene, me| {
        scene.play("e4 e5").lose_board().play("d4 exd4").flag(me);
        assert_eq!(scene.ask(!me, FlagFall), ForTheTd);
        assert_eq!(scene.ask_found(!me, FlagFall, Correct), won_by(!me));
    });
    let mut unseen = Scene::under("fide").start();
    unseen
        .lose_board()
        .play("e4 e5")
        .flag(White)
        .claim_found(Black, FlagFall, Correct);
    assert!(!is_forfeit(&unseen));
}

#[test]
fn with_no_clock_the_question_on_a_flag_names_the_periods_move() {
    let mut scene = Scene::under("uschess")
        .timed("40/90, SD/30")
        .with_no_clock()
        .set_up();
    let ruling = scene.play("d4 d5 c4").claim(Black, FlagFall);
    assert_says(&ruling.text, "If both flags are down");
    assert_asks(
        ruling,
        "before move 40 was completed, by Black's scoresheet?",
    );
}

#[test]
fn an_illegal_rook_move_leaves_castling_only_where_the_rook_may_be_touched_first() {
    for (book, may_castle) in [("uscf-1999", true), ("uschess", false), ("fide", false)] {
        at(&[book], READY_TO_CASTLE, |scene, me| {
            let text = scene.play("h1h3").pause().claim(!me, IllegalMove).text;
            assert_says(&text, "Touch-move leaves");
            assert_eq!(text.contains("O-O"), may_castle, "{text}");
            assert!(!text.contains("O-O-O"), "{text}");
        });
    }
}

#[test]
fn an_illegal_capture_leaves_the_pieces_other_moves_or_else_another_capture() {
    let text = |fen, played| {
        let mut scene = Scene::under("fide").at(fen).start();
        scene.play(played).pause().claim(Black, IllegalMove).text
    };
    let free_pawn = text("4k3/8/8/8/3n4/8/3P4/R2RK3 w - - 0 9", "d2d4");
    assert_says(&free_pawn, "leaves White d3,");
    let pinned_knight = text("4r1k1/8/8/8/3p4/8/4N3/3RK3 w - - 0 9", "e2d4");
    assert_says(&pinned_knight, "leaves White Rxd4,");
}

#[test]
fn time_pressure_turns_an_open_step_in_off() {
    let mut scene = Scene::under("uschess")
        .with_times(MINUTE * 60, 5 * MINUTE + 10 * SECOND)
        .start();
    assert_eq!(
        scene.play("g1g3").alert(AlertKind::IllegalMove).action,
        Intervene
    );
    let updates = scene.wait(20 * SECOND).updates(AlertKind::IllegalMove);
    assert_eq!(
        Vec::from_iter(updates.iter().map(|it| it.action)),
        [Some(AwaitClaim)]
    );
}

#[test]
fn losing_chances_cannot_be_claimed_off_the_move_or_with_the_flag_down() {
    let scene = Scene::under("uscf-1999").with_times(MINUTE, MINUTE);
    let mut scene = scene.at(ROOKS_AND_PAWNS).start();
    assert_eq!(
        scene.ask_found(Black, ClaimKind::LosingChances, Correct),
        Denied
    );
    assert_eq!(
        scene
            .flag(White)
            .ask_found(White, ClaimKind::LosingChances, Correct),
        Denied
    );
}
