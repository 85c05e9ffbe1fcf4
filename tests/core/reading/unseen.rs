//! Moves and pieces that no scan showed.

use super::AlertKind::PieceMissing;
use super::*;

const ABOUT_TO_QUEEN: &str = "8/2P2pk1/6p1/8/8/r7/5PPP/6K1 w - - 0 40";

#[test]
fn a_pawn_that_is_taken_before_any_scan_shows_it_has_still_moved() {
    let mut scene = game();
    scene.play("e4 e5 Nf3 Nc6").lift("d2").press_quickly();
    scene.shift("e5d4").press().play("Nxd4 Nf6");
    scene.assert_innocent("e4 e5 Nf3 Nc6 d4 exd4 Nxd4 Nf6", &[]);
}

#[test]
fn a_pawn_that_lands_nowhere_is_a_queen_with_a_clock_or_without() {
    let mut scene = Scene::under("fide").at(ABOUT_TO_QUEEN).start();
    scene.lift("c7").press().restart().play("a3a4 h2h3");
    scene.assert_innocent("c8=Q Ra4 h3", &[PieceMissing]);

    let mut scene = Scene::under("fide")
        .at(ABOUT_TO_QUEEN)
        .with_no_clock()
        .set_up();
    scene.lift("c7").wait(3 * SECOND).make_slowly("a3a4 h2h3");
    scene.assert_innocent("c8=Q Ra4 h3", &[PieceMissing]);
}

#[test]
fn nobody_is_blamed_for_what_an_unseen_queen_may_have_done() {
    let mut scene = Scene::under("fide").at(ABOUT_TO_QUEEN).start();
    scene.lift("c7").press().play("a3a1");
    // The queen goes to c1 to block the check, and so no longer guards g8.
    scene.wait(3 * SECOND).press().play("a1a2 h2h3 g7g8 g2g3");
    scene.finish();
    assert_eq!(scene.violations(), []);
    assert_eq!(scene.moves(), "c8=Q Ra1+ Ra2 h3 Kg7-g8 g3+");
}

#[test]
fn an_unseen_piece_is_what_the_board_later_sees_in_its_place() {
    let mut scene = Scene::under("fide").at(ABOUT_TO_QUEEN).start();
    scene
        .lift("c7")
        .press()
        .play("a3a4")
        .place("c8", 'R')
        .play("h2h3 a4a5");
    scene.assert_innocent("c8=R Ra4 h3 Ra5", &[PieceMissing]);
}

#[test]
fn a_queen_that_the_board_saw_is_no_knight_though_its_check_is_ignored() {
    let mut scene = Scene::under(CLUB)
        .at("6k1/2P2p2/8/8/8/r7/5PPP/6K1 w - - 0 40")
        .with_no_clock()
        .set_up();
    scene
        .shift("c7c8")
        .wait(SECOND)
        .lift("c8")
        .place("c8", 'Q')
        .wait(4 * SECOND);
    scene.make_slowly("a3a4 h2h3 a4a5 g2g3 g8g7");
    assert_eq!(scene.record().moves[0], "c7c8q");
    assert_eq!(
        scene.violations(),
        [2, 4].map(|ply| (AlertKind::IllegalMove, Black, ply))
    );
}

#[test]
fn a_game_that_is_joined_in_the_middle_gets_no_made_up_opening() {
    let mut scene = Scene::under(CLUB)
        .with_pieces("r1bqkb1r/pppp1ppp/2n2n2/4p3/2B1P3/5N2/PPPP1PPP/RNBQK2R")
        .start();
    assert_eq!(scene.wait(10 * SECOND).moves(), "");
    assert_eq!(scene.play("d3 Bc5 c3").moves(), "d3 Bc5 c3");
}

#[test]
fn a_piece_that_is_taken_before_any_scan_shows_it_has_moved_at_every_table() {
    for (opening, from, taker, then) in [
        ("e4 c5 Nf3 d6", "d2", "c5d4", "f3d4 g8f6 b1c3"),
        ("d4 d5 Nf3 Nf6", "c2", "d5c4", "e2e3 e7e6 f1c4"),
        ("e4 e5 Nc3 Nc6", "f2", "e5f4", "g1f3 g7g5 h2h4"),
    ] {
        at_every_table(START, |scene, _| {
            scene.play_slowly(opening).lift(from);
            if scene.referee.view().clock.is_some() {
                scene.press_quickly();
            }
            scene.shift(taker).end_turn().play_slowly(then);
            assert_eq!((scene.violations(), scene.notices()), (vec![], vec![]));
            assert_eq!(scene.plies(), 9);
        });
    }
}

#[test]
fn an_unseen_queen_that_takes_moves_and_is_taken_gets_nobody_blamed_at_every_table() {
    at_every_table("1n6/2P2pk1/p5p1/8/8/r7/5PPP/6K1 w - - 0 40", |scene, _| {
        scene.play_slowly("h3 Ra4").lift("b8").lift("c7").end_turn();
        // The queen goes to b6, takes on a6, and is taken there.
        scene.play_slowly("a4a3").end_turn().play_slowly("a3a2");
        scene
            .lift("a6")
            .end_turn()
            .play_slowly("a2a6 g2g3 a6a5 h3h4 a5a4");
        scene.wait(MINUTE).finish();
        assert_eq!(scene.violations(), []);
        assert!(scene.moves().contains("=Q"));
        assert_eq!(scene.plies(), 10);
    });
}

#[test]
fn a_queen_that_replaced_its_pawn_stays_a_queen_though_it_moves_like_a_knight() {
    at_every_table(ABOUT_TO_QUEEN, |scene, me| {
        scene
            .play_slowly("h3 Ra4")
            .shift("c7c8")
            .lift("c8")
            .place("c8", 'Q');
        scene.end_turn().play_slowly("a4a5 c8d6 a5a4 g2g3");
        assert!(scene.moves().contains("=Q"));
        assert_eq!(scene.violations(), [(AlertKind::IllegalMove, me, 5)]);
    });
}

#[test]
fn a_game_with_no_clock_is_joined_with_either_side_to_move() {
    for moves in ["Bg5 Be7 e3 O-O Nf3 h6", "Be7 Bg5 O-O e3 h6 Bh4"] {
        let mut scene = Scene::under(CLUB)
            .at(&format!(
                "rnbqkb1r/ppp2ppp/4pn2/3p4/2PP4/2N5/PP2PPPP/R1BQKBNR {} KQkq - 0 1",
                if moves.starts_with("Bg5") { 'w' } else { 'b' }
            ))
            .untold()
            .with_no_clock()
            .set_up();
        scene.make_slowly(moves);
        assert_eq!(
            (scene.moves().as_str(), scene.violations()),
            (moves, vec![])
        );
    }
}
