//! Rulings that wait for a search.

use boardwatch_core::rules::{SearchAnswer, SearchSource};
use boardwatch_core::{Input, RulingId};

use super::cast::*;

/// White has flagged. Whether the knight can mate, or force it, takes a search.
fn knight_against_pawn(book: &str) -> Scene {
    let fen = "1n2k3/8/8/8/8/8/P7/4K3 w - -";
    let mut scene = Scene::under(book).at(fen).with_slow_searches().start();
    scene.flag(White);
    scene
}

fn answer(scene: &mut Scene, answer: SearchAnswer) -> Gist {
    let question = scene.questions.pop().unwrap();
    gist(
        scene
            .tell(Input::Answer(question, answer))
            .rulings()
            .pop()
            .unwrap(),
    )
}

#[test]
fn a_flags_alert_does_not_wait_and_its_result_follows() {
    let mut scene = knight_against_pawn("fide");
    assert_eq!(scene.alert(AlertKind::FlagFall).result, None);
    let updates = scene
        .wait(3 * SECOND)
        .answer_searches()
        .updates(AlertKind::FlagFall);
    assert_eq!(
        (updates[0].status, updates[0].result),
        (AlertStatus::Open, Some(BlackWins))
    );
}

#[test]
fn claims_are_ruled_in_order_once_the_answer_comes_even_after_a_restart() {
    let mut scene = knight_against_pawn("fide");
    scene
        .enter_claim(Black, ClaimKind::FlagFall)
        .enter_claim(White, ClaimKind::Threefold)
        .restart();
    assert_eq!((scene.rulings().len(), scene.questions.len()), (0, 1));
    let rulings = scene.answer_searches().rulings().into_iter().map(gist);
    assert_eq!(Vec::from_iter(rulings), [won_by(Black), Denied]);
    assert_eq!(scene.result(), BlackWins);
}

#[test]
fn a_claim_is_ruled_on_the_position_in_which_it_was_made() {
    let fen = "4k3/8/8/8/8/1n6/P7/4K3 w - -";
    let mut scene = Scene::under("fide").at(fen).with_slow_searches().start();
    scene
        .flag(White)
        .enter_claim(Black, ClaimKind::FlagFall)
        .play("axb3");
    assert_eq!(scene.answer_searches().result(), BlackWins);
}

#[test]
fn a_claim_whose_game_leaves_the_board_first_still_gets_a_ruling() {
    let mut scene = knight_against_pawn("uschess");
    scene
        .enter_claim(Black, ClaimKind::FlagFall)
        .set_up_again()
        .answer_searches();
    assert_eq!(
        Vec::from_iter(scene.rulings().into_iter().map(gist)),
        [ForTheTd]
    );
    assert_eq!(scene.games()[0].result, Unknown);
}

#[test]
fn a_search_that_cannot_decide_never_guesses() {
    for (book, source, expected) in [
        ("fide", SearchSource::HelpmateSearch, ForTheTd),
        ("uschess", SearchSource::Failure, ForTheTd),
        ("uschess", SearchSource::ShortSearch, UpheldWith(Draw)),
    ] {
        let mut scene = knight_against_pawn(book);
        scene.enter_claim(Black, ClaimKind::FlagFall);
        assert_eq!(
            answer(&mut scene, SearchAnswer::undecided(source)),
            expected
        );
    }
}

#[test]
fn the_td_can_uphold_a_flag_that_no_search_could_decide() {
    let mut scene = knight_against_pawn("fide");
    scene.enter_claim(Black, ClaimKind::FlagFall);
    answer(
        &mut scene,
        SearchAnswer::undecided(SearchSource::HelpmateSearch),
    );
    scene.act(ActionKind::Overrule {
        ruling: RulingId(1),
        upheld: Some(true),
    });
    assert_eq!(scene.result(), BlackWins);
}

#[test]
fn the_tables_advise_on_the_clubs_endgames() {
    for (kind, board, drawn) in [
        (
            ClaimKind::IdenticalPiece,
            "6r1/2R5/8/1k6/8/8/2K5/8",
            UpheldWith(Draw),
        ),
        (
            ClaimKind::Blockade,
            "4k3/4p3/8/8/4K3/8/8/8",
            UpheldWith(Draw),
        ),
        (
            ClaimKind::BishopCorner,
            "r3k3/8/8/8/8/8/8/6BK",
            UpheldWith(Draw),
        ),
        (ClaimKind::BishopCorner, "r3k3/8/8/8/3K4/8/8/6B1", ForTheTd),
    ] {
        for (is_won, expected) in [(false, drawn), (true, DeniedAdding(Black, MINUTE))] {
            let mut scene = Scene::under(CLUB)
                .at(&format!("{board} w - -"))
                .with_slow_searches()
                .start();
            scene.enter_claim(White, kind);
            assert_eq!(
                answer(
                    &mut scene,
                    SearchAnswer::decided(is_won, SearchSource::Tables)
                ),
                expected
            );
        }
    }
}

#[test]
fn no_claim_is_dropped_when_more_wait_than_the_queue_holds() {
    let mut scene = knight_against_pawn("fide");
    for _ in 0..40 {
        scene.enter_claim(Black, ClaimKind::FlagFall);
    }
    assert_eq!(scene.answer_searches().rulings().len(), 40);
}
