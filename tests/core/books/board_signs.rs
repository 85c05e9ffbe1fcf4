//! Result pieces, and a board that lies a quarter turn wrong.

use AlertKind::{ResultConflict, WrongSetup};
use boardwatch_core::Input::{ResultPiece, Sideways};

use super::cast::*;

#[test]
fn a_result_piece_ends_the_game_once_it_has_stood_and_keeps_the_last_move() {
    for result in [WhiteWins, BlackWins, Draw] {
        under(&ALL, |scene, _| {
            scene
                .play("e4 e5")
                .make("Nf3")
                .tell(ResultPiece(Some(result)));
            assert_eq!(scene.wait(2 * SECOND).result(), Unknown);
            assert_eq!(scene.restart().wait(SECOND).result(), result);
        });
    }
    let mut scene = Scene::under("fide").with_no_clock().set_up();
    scene
        .play("e4 e5")
        .make("Nf3")
        .tell(ResultPiece(Some(Draw)));
    let record = scene.record();
    assert_eq!((record.moves.len(), record.result), (3, Draw));
}

#[test]
fn a_result_piece_that_is_taken_off_at_once_signals_nothing_and_a_wrong_one_can_be_changed() {
    let mut scene = Scene::under("uschess").start();
    scene
        .play("d4 d5")
        .tell(ResultPiece(Some(Draw)))
        .wait(SECOND);
    assert_eq!(scene.tell(ResultPiece(None)).wait(MINUTE).result(), Unknown);
    for result in [WhiteWins, BlackWins] {
        scene.tell(ResultPiece(Some(result))).wait(4 * SECOND);
        assert_eq!(scene.result(), result);
    }
}

#[test]
fn a_result_piece_loses_to_a_mate_and_is_put_to_the_td_against_a_flag() {
    let mut mated = Scene::under("fide").start();
    mated
        .play("f3 e5 g4 Qh4#")
        .tell(ResultPiece(Some(WhiteWins)));
    assert_eq!(mated.wait(4 * SECOND).result(), BlackWins);
    assert_says(
        &mated.alert(ResultConflict).text,
        "A result piece signals 1-0",
    );
    let mut flagged = Scene::under("fide").start();
    flagged
        .play("d4 d5")
        .flag(White)
        .tell(ResultPiece(Some(WhiteWins)));
    assert_eq!(flagged.wait(4 * SECOND).result(), Unknown);
    assert_eq!(flagged.alert(ResultConflict).action, Intervene);
}

#[test]
fn a_result_piece_that_is_left_on_the_board_ends_no_later_game() {
    let mut scene = Scene::under("fide").set_up();
    scene
        .tell(ResultPiece(Some(Draw)))
        .wait(MINUTE)
        .resume(White);
    assert_eq!(scene.play("d4 d5").restart().wait(MINUTE).result(), Unknown);
}

fn sideways(book: &str) -> Scene {
    let mut scene = Scene::under(book).set_up();
    assert_eq!(scene.tell(Sideways(true)).notices(), []);
    scene.resume(White);
    scene
}

#[test]
fn a_sideways_board_is_named_once_under_the_books_rule_until_it_is_turned() {
    for (book, rule, action) in [
        ("fide", "7.2.2", Intervene),
        ("fide-blitz", "A.5.1.2", Intervene),
        ("uschess", "11G", Intervene),
        (CLUB, "4", AwaitClaim),
    ] {
        let mut scene = sideways(book);
        assert_eq!(scene.play("e4").restart().notices(), [WrongSetup]);
        let alert = scene.alert(WrongSetup);
        assert_eq!((alert.rule.as_deref(), alert.action), (Some(rule), action));
        assert_eq!(scene.status(WrongSetup), AlertStatus::Open);
        scene.tell(Sideways(false));
        assert_eq!(scene.status(WrongSetup), AlertStatus::Resolved);
    }
}

#[test]
fn a_claim_on_a_sideways_board_moves_the_position_and_restarts_nothing() {
    for (book, is_in_time) in [
        ("fide", true),
        ("uschess", true),
        ("fide-rapid", false),
        (CLUB, false),
    ] {
        let mut scene = sideways(book);
        scene.play("e4").play(&TEN_MOVES.join(" ")).pause();
        let ruling = scene.claim(Black, ClaimKind::WrongSetup);
        assert_eq!((ruling.upheld, &ruling.restore), (Some(is_in_time), &None));
        assert_says(
            &ruling.text,
            if is_in_time {
                "same position"
            } else {
                "too late"
            },
        );
    }
}
