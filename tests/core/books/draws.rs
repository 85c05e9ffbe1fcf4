//! Draws under the federations' books.

use super::cast::*;

const FEDERATIONS: [&str; 6] = [US[0], US[1], US_BLITZ, FIDE[0], FIDE[1], FIDE[2]];

fn rooks_after(halfmoves: u32) -> String {
    format!("7k/8/6K1/8/8/r7/1R6/8 w - - {halfmoves} 90")
}

#[test]
fn a_wrong_claim_costs_each_books_price_and_a_right_one_draws() {
    let prices = [
        (&US[..], 2),
        (&[US_BLITZ], 1),
        (&FIDE[..1], 2),
        (&FIDE_FAST, 1),
    ];
    for (books, minutes) in prices {
        under(books, |scene, me| {
            assert_eq!(
                scene.play(SHUFFLE).ask(me, ClaimKind::Threefold),
                DeniedAdding(!me, minutes * MINUTE)
            );
            assert_eq!(
                scene.play(SHUFFLE).ask(me, ClaimKind::Threefold),
                UpheldWith(Draw)
            );
        });
        at(books, &rooks_after(98), |scene, me| {
            assert_eq!(
                scene.ask(me, ClaimKind::FiftyMoves),
                DeniedAdding(!me, minutes * MINUTE)
            );
            assert_eq!(
                scene.play("Rc2 Rb3").ask(me, ClaimKind::FiftyMoves),
                UpheldWith(Draw)
            );
        });
    }
}

#[test]
fn positions_with_other_castling_or_en_passant_rights_are_not_the_same() {
    let rook_shuffle = "Rg1 Rg8 Rh1 Rh8";
    let can_take_in_passing = "4k1n1/8/8/3pP3/8/8/8/4K1N1 w - d6 0 9";
    let cannot = "4k1n1/8/8/3p4/8/8/4P3/4K1N1 w - d6 0 9";
    for (fen, shuffle, rounds) in [
        (READY_TO_CASTLE, rook_shuffle, 3),
        (can_take_in_passing, SHUFFLE, 3),
        (cannot, SHUFFLE, 2),
    ] {
        at(&[US[1], FIDE[0]], fen, |scene, me| {
            for round in 1..=rounds {
                let ruling = scene.play(shuffle).claim(me, ClaimKind::Threefold);
                assert_eq!(ruling.upheld == Some(true), round == rounds);
            }
        });
    }
}

#[test]
fn only_the_player_on_move_may_claim() {
    under(&FEDERATIONS, |scene, me| {
        let ruling = scene
            .play(SHUFFLE)
            .play(SHUFFLE)
            .claim(!me, ClaimKind::Threefold);
        assert_eq!(ruling.upheld, Some(false));
    });
}

#[test]
fn a_move_that_would_make_the_count_must_have_been_declared() {
    under(&FEDERATIONS, |scene, me| {
        scene.play(SHUFFLE).play("Nf3 Nf6 Ng1").pause();
        assert_eq!(scene.ask(!me, ClaimKind::Threefold), ForTheTd);
        assert_eq!(
            scene.ask_found(!me, ClaimKind::Threefold, Correct),
            UpheldWith(Draw)
        );
    });
}

#[test]
fn a_us_claim_is_open_until_the_press_but_a_fide_one_is_lost_with_a_touch() {
    for (books, upheld) in [(&ALL[1..4], true), (&FIDE, false)] {
        under(books, |scene, me| {
            scene.play(SHUFFLE).play("Nf3 Nf6 Ng1").make("Ng8").pause();
            assert_eq!(scene.claim(!me, ClaimKind::Threefold).upheld, Some(upheld));
        });
        under(books, |scene, me| {
            scene.play(SHUFFLE).play(SHUFFLE).touch("e2").pause();
            assert_eq!(scene.claim(me, ClaimKind::Threefold).upheld, Some(upheld));
        });
    }
}

#[test]
fn a_count_with_moves_unseen_goes_to_the_td() {
    let mut scene = Scene::under("fide").start();
    scene
        .play("Nf3 Nf6")
        .lose_board()
        .play("Ng1 Ng8 Nf3 Nf6 Nc3 Nc6")
        .find_board()
        .play("Nb1 Nb8");
    assert_eq!(scene.ask(White, ClaimKind::Threefold), ForTheTd);
}

/// The result, and whether the TD was told that they may declare a draw.
fn unclaimed(book: &str, fen: &str, moves: &str) -> (Outcome, bool) {
    let mut scene = Scene::under(book).at(fen).start();
    (
        scene.play(moves).result(),
        scene.notices().contains(&AlertKind::DrawDue),
    )
}

#[test]
fn fivefold_and_75_moves_end_a_fide_game_and_let_a_us_td_end_one() {
    for (fen, moves) in [
        (START.to_owned(), [SHUFFLE; 4].join(" ")),
        (rooks_after(149), "Rc2".to_owned()),
    ] {
        let (never, by_td, at_once) = ((Unknown, false), (Unknown, true), (Draw, false));
        let expected = [never, by_td, by_td, by_td, at_once, at_once, at_once];
        assert_eq!(ALL.map(|book| unclaimed(book, &fen, &moves)), expected);
    }
}

#[test]
fn a_due_draw_in_a_first_release_checkpoint_is_not_raised_again_and_ends_with_a_capture() {
    let mut scene = Scene::under("uschess").at(&rooks_after(149)).start();
    scene.play("Rc2").restart_with(|arbiter| {
        let alert = arbiter["docket"][0].as_object_mut().unwrap();
        alert.remove("draw").unwrap();
    });
    assert_eq!(scene.play("Rc3").notices(), [AlertKind::DrawDue]);
    assert_eq!(scene.status(AlertKind::DrawDue), AlertStatus::Open);
    assert_eq!(
        scene.play("Rxc3").status(AlertKind::DrawDue),
        AlertStatus::Resolved
    );
}

#[test]
fn only_the_us_five_must_be_consecutive() {
    let moves = [SHUFFLE, SHUFFLE, "Nf3 Nf6 Ng5 Ng4 Nh3 Nh6 Ng1 Ng8", SHUFFLE].join(" ");
    assert_eq!(unclaimed("fide", START, &moves), (Draw, false));
    assert_eq!(unclaimed("uschess", START, &moves), (Unknown, false));
}

#[test]
fn mate_on_the_75th_move_wins() {
    for book in ALL {
        assert_eq!(
            unclaimed(book, &rooks_after(149), "Rb8#"),
            (WhiteWins, false)
        );
    }
}

#[test]
fn a_dead_position_ends_any_game_but_the_clubs() {
    for (fen, played) in [
        ("7k/8/8/8/8/8/5r2/6KN w - -", "Kxf2"),
        ("4k3/8/8/p2p2p1/P2P4/6P1/8/4K3 w - -", "g4"),
    ] {
        let results = ALL.map(|book| unclaimed(book, fen, played).0);
        assert_eq!(results, [Unknown, Draw, Draw, Draw, Draw, Draw, Draw]);
    }
}

#[test]
fn only_under_fide_is_resigning_to_a_bare_king_a_draw() {
    let result = |book| {
        let mut scene = Scene::under(book).at("7k/8/8/8/8/8/P7/6K1 w - -").start();
        scene.play("a3 Kg8").signal(BlackWins).result()
    };
    assert_eq!(["uschess", "fide"].map(result), [BlackWins, Draw]);
}

#[test]
fn a_draw_that_the_book_does_not_have_is_denied_and_only_the_club_charges_for_it() {
    use ClaimKind::{BishopCorner, Blockade, FiftyMoves, IdenticalPiece, LosingChances};
    at(&ALL[2..], &rooks_after(0), |scene, me| {
        scene.set_time(me, MINUTE);
        for kind in [IdenticalPiece, Blockade, BishopCorner, LosingChances] {
            assert_eq!(scene.ask_found(me, kind, Correct), Denied);
        }
    });
    at(&[CLUB], &rooks_after(120), |scene, me| {
        assert_eq!(scene.ask(me, FiftyMoves), DeniedAdding(!me, MINUTE));
    });
}

#[test]
fn an_announced_variation_allows_losing_chances_with_two_minutes_or_less() {
    for (left, expected) in [(2 * MINUTE, UpheldWith(Draw)), (121 * SECOND, Denied)] {
        let book = Scene::under_amended("uschess", "draws.losing-chances.allowed = true");
        let mut scene = book.at(ROOKS_AND_PAWNS).start();
        scene.pause().set_time(White, left);
        assert_eq!(
            scene.ask_found(White, ClaimKind::LosingChances, Correct),
            expected
        );
    }
}

#[test]
fn moves_made_while_the_board_was_away_are_marked_as_recovered() {
    use boardwatch_core::EventKind::Move;
    let mut scene = Scene::under("fide").start();
    scene
        .play("e4 e5")
        .lose_board()
        .play("Nc3 Nc6")
        .find_board()
        .play("Nf3");
    let is_recovered =
        |it: &&boardwatch_core::Event| matches!(&it.kind, Move(made) if made.recovered);
    assert_eq!(scene.events.iter().filter(is_recovered).count(), 2);
}
