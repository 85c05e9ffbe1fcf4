//! Flags: who calls one, mating material, both flags, and what else ends the game near one.

use boardwatch_core::DismissalReason;

use super::cast::*;

const BACK_RANK_MATE: &str = "6k1/5ppp/8/8/8/8/7P/R5K1 w - -";

#[test]
fn only_a_fide_arbiter_calls_a_flag_and_no_flag_ends_a_game_by_itself() {
    for (books, action) in [(&ALL[..4], AwaitClaim), (&FIDE, Intervene)] {
        under(books, |scene, me| {
            let alert = scene.play("e4 e5").flag(me).alert(AlertKind::FlagFall);
            assert_eq!(
                (alert.side, alert.ply, alert.action, alert.result),
                (Some(me), 3, action, win(!me))
            );
            assert_eq!(scene.wait(MINUTE).result(), Unknown);
            assert_eq!(scene.ask(me, ClaimKind::FlagFall), Denied);
            assert_eq!(scene.ask(!me, ClaimKind::FlagFall), won_by(!me));
            assert_eq!(scene.status(AlertKind::FlagFall), AlertStatus::Resolved);
        });
    }
}

#[test]
fn each_book_has_its_own_mating_material() {
    // White has flagged. The letters are a win or a draw for each book in turn.
    for (board, expected) in [
        ("4k3/8/8/8/8/8/P7/4K3", "======="),
        ("1n2k3/8/8/8/8/8/P7/4K3", "====WWW"),
        ("2b1k3/8/8/8/8/8/8/1N2K3", "====WWW"),
        ("1n2k3/8/8/8/8/8/8/3QK3", "======="),
        ("1n2k1n1/8/8/8/8/8/8/4K3", "===WWWW"),
        ("1n2k1n1/8/8/8/8/8/P7/4K3", "WWWWWWW"),
        ("5n1K/5k2/7P/8/8/8/8/8", "=WW=WWW"),
        ("4k3/8/8/p2p2p1/P2P2P1/8/8/4K3", "W==W==="),
    ] {
        let letter = |book| {
            let mut scene = Scene::under(book).at(&format!("{board} w - -")).start();
            let result = scene.flag(White).claim(Black, ClaimKind::FlagFall).result;
            assert_eq!(scene.alert(AlertKind::FlagFall).result, result);
            if result == Some(BlackWins) {
                'W'
            } else if result == Some(Draw) {
                '='
            } else {
                '?'
            }
        };
        assert_eq!(String::from_iter(ALL.map(letter)), expected, "{board}");
    }
}

#[test]
fn the_td_is_told_when_play_changes_what_a_flag_would_yield() {
    at(&[CLUB], "4k3/8/8/8/8/p7/8/R3K3 w - -", |scene, me| {
        assert_eq!(scene.flag(me).alert(AlertKind::FlagFall).result, win(!me));
        assert_eq!(
            scene.play("Rxa3").updates(AlertKind::FlagFall)[0].result,
            Some(Draw)
        );
        assert_eq!(scene.ask(!me, ClaimKind::FlagFall), UpheldWith(Draw));
    });
}

#[test]
fn both_flags_draw_in_us_sudden_death_and_only_regular_play_lets_the_td_say_so() {
    for (books, action) in [(&US[..], Intervene), (&[US_BLITZ], AwaitClaim)] {
        under(books, |scene, me| {
            let second = scene
                .flag(me)
                .play("e4")
                .flag(!me)
                .alert(AlertKind::FlagFall);
            assert_eq!((second.action, second.result), (action, Some(Draw)));
            assert_eq!(scene.ask(!me, ClaimKind::FlagFall), UpheldWith(Draw));
        });
    }
}

#[test]
fn under_fide_the_first_flag_to_fall_loses_whoever_claims() {
    for own_claim in [false, true] {
        under(&FIDE, |scene, me| {
            scene.flag(me).play("e4").flag(!me);
            assert_eq!(scene.alert(AlertKind::FlagFall).result, win(!me));
            let ruling = scene.claim(if own_claim { me } else { !me }, ClaimKind::FlagFall);
            assert_eq!((ruling.upheld, ruling.result), (Some(!own_claim), win(!me)));
        });
    }
}

#[test]
fn under_fide_two_flags_in_no_known_order_draw() {
    let mut scene = Scene::under("fide-rapid").start();
    scene
        .play("e4")
        .lose_clock()
        .flag(Black)
        .flag(White)
        .find_clock();
    let flags = scene.alerts().filter(|it| it.kind == AlertKind::FlagFall);
    assert_eq!(Vec::from_iter(flags.map(|it| it.result)), [Some(Draw); 2]);
    assert_eq!(scene.ask(White, ClaimKind::FlagFall), UpheldWith(Draw));
}

#[test]
fn us_flags_that_are_both_down_do_not_draw_before_sudden_death_or_with_a_long_increment() {
    for control in ["40/90, SD/30", "40/90, SD/30 +30", "G/90+30"] {
        let mut scene = Scene::under("uschess").timed(control).start();
        scene.play("d4 d5").flag(White).play("e4").flag(Black);
        assert_eq!(scene.alert(AlertKind::FlagFall).action, AwaitClaim);
        let ruling = scene.claim(White, ClaimKind::FlagFall);
        assert_eq!((ruling.rule.clone(), gist(ruling)), ("16T".into(), Denied));
    }
}

#[test]
fn after_two_us_flags_with_a_long_increment_each_has_that_time_and_can_still_lose_on_it() {
    let mut scene = Scene::under("uschess").timed("G/90+30").start();
    scene
        .play("d4 d5")
        .flag(White)
        .play("e4")
        .flag(Black)
        .pause();
    let clock = scene.claim(White, ClaimKind::FlagFall).clock.unwrap();
    assert_eq!((clock.white_ms, clock.black_ms), (30 * SECOND, 30 * SECOND));
    scene
        .set_time(White, 30 * SECOND)
        .set_time(Black, 30 * SECOND);
    scene.resume(Black).play("dxe4").wait(31 * SECOND);
    assert!(!scene.notices().contains(&AlertKind::ClockJump));
    assert_eq!(scene.ask(Black, ClaimKind::FlagFall), won_by(Black));
}

#[test]
fn a_mate_before_the_flag_is_called_stands() {
    at(&ALL, BACK_RANK_MATE, |scene, me| {
        scene.flag(me).wait(2 * SECOND).make("Ra8#");
        assert_eq!(scene.ask(!me, ClaimKind::FlagFall), Denied);
        assert_eq!(Some(scene.result()), win(me));
        assert_eq!(scene.status(AlertKind::FlagFall), AlertStatus::Lapsed);
    });
}

#[test]
fn a_mate_after_the_flag_is_called_is_too_late() {
    at(&ALL, BACK_RANK_MATE, |scene, me| {
        scene.flag(me).claim(!me, ClaimKind::FlagFall);
        assert_eq!(Some(scene.make("Ra8#").record().result), win(!me));
    });
}

#[test]
fn a_club_can_make_a_flag_outweigh_a_later_mate() {
    let book = Scene::under_amended("fide", "flag.late-mate-stands = false");
    let mut scene = book.at(BACK_RANK_MATE).start();
    scene.flag(White).wait(2 * SECOND).make("Ra8#");
    assert_eq!(scene.ask(Black, ClaimKind::FlagFall), won_by(Black));
    assert_eq!(scene.result(), BlackWins);
}

#[test]
fn a_flag_after_a_mate_is_no_violation_but_a_close_one_is_told() {
    for (gap, notices) in [(0, vec![AlertKind::CloseFinish]), (2 * SECOND, vec![])] {
        at(&ALL, BACK_RANK_MATE, |scene, me| {
            scene.make("Ra8#").wait(gap).flag(me);
            assert_eq!((scene.violations(), &scene.notices()), (vec![], &notices));
            assert_eq!(Some(scene.result()), win(me));
        });
    }
}

#[test]
fn the_federations_let_a_draw_agreed_before_the_flag_is_called_stand() {
    for book in &ALL[1..] {
        let mut scene = Scene::under(book).start();
        assert_eq!(scene.play("a3 a6").flag(White).signal(Draw).result(), Draw);
        assert_eq!(scene.notices(), []);
    }
}

#[test]
fn a_dismissed_flag_counts_for_nothing_and_can_fall_again() {
    let mut scene = Scene::under(CLUB).start();
    let alert = scene.flag(White).alert(AlertKind::FlagFall).id;
    scene.act(ActionKind::Dismiss {
        alert,
        reason: DismissalReason::Other,
    });
    scene.set_time(White, MINUTE).flag(Black);
    assert_eq!(scene.alert(AlertKind::FlagFall).result, Some(WhiteWins));
    assert_eq!(scene.flag(White).violations().len(), 3);
}

#[test]
fn a_flag_that_is_put_up_again_lapses_as_play_goes_on() {
    let mut scene = Scene::under(CLUB).start();
    scene.flag(White).set_time(White, MINUTE).play("e4 e5");
    assert_eq!(scene.status(AlertKind::FlagFall), AlertStatus::Lapsed);
    assert_eq!(scene.ask(Black, ClaimKind::FlagFall), Denied);
}

#[test]
fn with_no_clock_a_flag_needs_the_tds_finding() {
    let mut scene = Scene::under(CLUB)
        .with_no_clock()
        .at(ROOKS_AND_PAWNS)
        .start();
    assert_eq!(scene.ask(Black, ClaimKind::FlagFall), ForTheTd);
    assert_eq!(
        scene.ask_found(Black, ClaimKind::FlagFall, Correct),
        won_by(Black)
    );
}

#[test]
fn a_flag_is_told_once_across_a_restart() {
    let mut scene = Scene::under(CLUB).start();
    scene.play("e4").flag(Black).restart().wait(5 * SECOND);
    assert_eq!(scene.violations(), [(AlertKind::FlagFall, Black, 2)]);
    assert_eq!(scene.ask(White, ClaimKind::FlagFall), won_by(White));
}
