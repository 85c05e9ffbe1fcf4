//! Touch-move and changed moves, from book to book.

use super::cast::*;

const FEDERATIONS: [&str; 6] = [US[0], US[1], US_BLITZ, FIDE[0], FIDE[1], FIDE[2]];

/// The books under which `scenario` breaks touch-move, for either colour.
fn books_objecting(fen: &str, scenario: impl Fn(&mut Scene) -> &mut Scene) -> Vec<&'static str> {
    let objects = |book: &&str| {
        let [white, black] = Side::BOTH.map(|me| {
            let mut scene = Scene::under(book).at(fen).with_lead(me).start();
            scenario(&mut scene)
                .violations()
                .iter()
                .any(|it| it.0 == AlertKind::TouchMove)
        });
        assert_eq!(white, black, "{book}");
        white
    };
    ALL.into_iter().filter(objects).collect()
}

const CAN_TAKE_ON_D5: &str = "rnbqkbnr/1pp1pppp/p7/3p4/4P3/2N5/PPPP1PPP/R1BQKBNR w KQkq - 0 3";

#[test]
fn the_first_piece_touched_must_move_or_be_taken() {
    assert_eq!(
        books_objecting(START, |it| it.touch("g1").touch("b1").play("Nc3")),
        ALL
    );
    assert_eq!(
        books_objecting(CAN_TAKE_ON_D5, |it| it.touch("d5").play("Nf3")),
        ALL
    );
}

#[test]
fn a_piece_that_cannot_move_or_be_taken_leaves_a_free_choice() {
    assert!(books_objecting(START, |it| it.touch("a1").touch("e7").play("Nc3")).is_empty());
}

#[test]
fn touching_both_pieces_fixes_the_capture_except_at_the_club() {
    assert_eq!(
        books_objecting(CAN_TAKE_ON_D5, |it| it.touch("e4").touch("d5").play("e5")),
        FEDERATIONS
    );
}

#[test]
fn only_the_club_and_the_1999_book_let_the_rook_go_first_in_castling() {
    let rook_first = books_objecting(READY_TO_CASTLE, |it| {
        it.lift("h1")
            .wait(SECOND)
            .place("f1", 'R')
            .shift("e1g1")
            .press()
    });
    assert_eq!(rook_first, FEDERATIONS[1..]);
}

#[test]
fn only_fide_makes_king_then_rook_oblige_that_castling() {
    for played in ["Kf1", "O-O-O"] {
        assert_eq!(
            books_objecting(READY_TO_CASTLE, |it| it
                .touch("e1")
                .touch("h1")
                .play(played)),
            FIDE
        );
    }
    assert_eq!(
        books_objecting(READY_TO_CASTLE, |it| it.touch("e1").touch("h1").play("Rg1")),
        ALL
    );
}

#[test]
fn only_a_fide_arbiter_enforces_touch_move_unasked() {
    for (books, action) in [(&ALL[..4], AwaitClaim), (&FIDE, Intervene)] {
        under(books, |scene, _| {
            assert_eq!(
                scene
                    .shift("g1f3")
                    .wait(SECOND)
                    .shift("f3g1")
                    .play("Nc3")
                    .alert(AlertKind::TouchMove)
                    .action,
                action
            );
        });
    }
}

#[test]
fn the_federations_put_a_touch_or_a_changed_move_right_with_no_penalty() {
    under(&FEDERATIONS, |scene, me| {
        assert_eq!(
            scene
                .touch("g1")
                .play("Nc3")
                .pause()
                .ask(!me, ClaimKind::TouchMove),
            Upheld
        );
    });
    under(&FEDERATIONS, |scene, me| {
        scene.play("e4").shift("e4e3").wait(4 * SECOND).pause();
        assert_eq!(scene.ask(!me, ClaimKind::MoveChanged), Upheld);
    });
}

#[test]
fn a_federation_claim_lapses_when_the_claimant_touches_a_piece() {
    under(&FEDERATIONS, |scene, me| {
        scene.touch("g1").play("Nc3").hold("b8", 300);
        assert_eq!(scene.status(AlertKind::TouchMove), AlertStatus::Open);
        assert_eq!(
            scene.touch("b8").status(AlertKind::TouchMove),
            AlertStatus::Lapsed
        );
        assert_eq!(scene.pause().ask(!me, ClaimKind::TouchMove), Denied);
    });
}

#[test]
fn showing_the_td_a_piece_with_the_clock_paused_does_not_forfeit_the_claim() {
    under(&FEDERATIONS, |scene, me| {
        scene.touch("g1").play("Nc3").pause().touch("g1");
        assert_eq!(scene.ask(!me, ClaimKind::TouchMove), Upheld);
    });
}

#[test]
fn a_touch_that_left_no_trace_needs_the_tds_finding() {
    under(&ALL, |scene, me| {
        scene.play("Nc3").pause();
        assert_eq!(scene.ask(!me, ClaimKind::TouchMove), ForTheTd);
        assert_eq!(scene.ask_found(!me, ClaimKind::TouchMove, Unclear), Denied);
        let ruling = scene.claim_found(!me, ClaimKind::TouchMove, Correct);
        assert_eq!(
            (ruling.upheld, ruling.restore.unwrap().after_ply),
            (Some(true), 0)
        );
    });
}

#[test]
fn a_claim_before_the_move_names_what_must_be_played() {
    let mut scene = Scene::under(CLUB).start();
    let ruling = scene
        .play("e3 e6")
        .touch("b1")
        .pause()
        .claim(Black, ClaimKind::TouchMove);
    assert_says(&ruling.text, "must play Na3 or Nc3");
    assert_eq!(gist(ruling), Upheld);
}

#[test]
fn a_mate_does_not_cure_the_touch_that_it_breaks() {
    at(&ALL, "6k1/5ppp/8/8/8/8/7P/R5K1 w - -", |scene, me| {
        assert_eq!(
            Some(scene.touch("h2").play("Ra8#").pause().result()),
            win(me)
        );
        assert_eq!(scene.claim(!me, ClaimKind::TouchMove).upheld, Some(true));
        assert_eq!(scene.result(), Unknown);
        scene.shift("a8a1").resume(me).play("h3 h6");
        assert_eq!(scene.violations().len(), 1);
        assert_eq!(scene.record().moves.len(), 2);
    });
}
