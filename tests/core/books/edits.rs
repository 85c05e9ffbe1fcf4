//! The TD puts the moves right, and no guess passes for a fact.

use boardwatch_core::{Action, ActionRefusal, Admission, EventKind, GamePhase, MoveMade};
use serde_json::json;

use super::cast::*;

const OPENING: &str = "e4 e5";
/// Ten moves each, which is more than can be worked out.
const UNSEEN: &str = "Nf3 Nc6 Bb5 a6 Ba4 Nf6 d3 Be7 c3 b5 Bb3 d6 h3 Na5 Bc2 c5 Nbd2 Qc7 Nf1 Bd7";
const SEEN_AGAIN: &str = "Ng3 g6 Be3 h5";

fn edit(after_ply: u32, moves: &str) -> ActionKind {
    serde_json::from_value(json!({"do": "edit_moves", "after_ply": after_ply, "moves": moves}))
        .unwrap()
}

fn ending_with(after_ply: u32, moves: &str) -> ActionKind {
    let mut kind = json!(edit(after_ply, moves));
    kind["drop_rest"] = true.into();
    serde_json::from_value(kind).unwrap()
}

fn game() -> Scene {
    Scene::under("fide")
        .with_times(60 * MINUTE, 60 * MINUTE)
        .start()
}

fn game_with_a_gap() -> Scene {
    let mut scene = game();
    scene.play(OPENING).lose_board().play(UNSEEN);
    scene.find_board().play(SEEN_AGAIN);
    assert_eq!(scene.moves(), format!("{OPENING} {SEEN_AGAIN}"));
    scene
}

impl Scene {
    /// The moves that someone who has followed the events would have.
    fn made(&self) -> Vec<&MoveMade> {
        let mut moves = Vec::new();
        for event in &self.events {
            match &event.kind {
                EventKind::Move(made) => moves.push(made),
                EventKind::TakeBack { ply, .. } => moves.truncate(*ply as usize - 1),
                _ => {}
            }
        }
        moves
    }

    /// A letter for each ply: seen, guessed or entered.
    fn how_known(&self) -> String {
        let letter = |it: &&MoveMade| match (it.recovered, it.entered) {
            (false, false) => 's',
            (true, _) => 'g',
            (_, true) => 'e',
        };
        self.made().iter().map(letter).collect()
    }

    fn move_number(&self) -> Option<u32> {
        let fen = self.referee.view().fen?;
        let is_known = !self.made().last()?.number_unknown;
        fen.rsplit(' ').next()?.parse().ok().filter(|_| is_known)
    }

    fn answer_to(&mut self, kind: ActionKind) -> Result<Admission, ActionRefusal> {
        let action = self.action(kind);
        self.referee.admit(&action)
    }

    /// Sets the position on record, with this move number.
    fn give_number(&mut self, number: u32) -> Action {
        let fen = self.referee.view().fen.unwrap();
        let fen = format!("{} {number}", fen.rsplit_once(' ').unwrap().0);
        let fen = fen.parse().unwrap();
        self.act(ActionKind::SetPosition { fen })
    }
}

#[test]
fn a_gap_is_mended_in_play_by_its_moves_alone_or_by_the_whole_game() {
    let whole = format!("{OPENING} {UNSEEN} {SEEN_AGAIN}");
    for (after_ply, moves) in [(2, UNSEEN), (0, &whole)] {
        let mut scene = game_with_a_gap();
        assert_eq!(scene.move_number(), None);
        scene.act(edit(after_ply, moves));
        assert_eq!(scene.referee.view().phase, GamePhase::Playing);
        assert_eq!(scene.how_known(), format!("ss{}ssss", "e".repeat(20)));
        assert!(scene.made()[22].clock_ms.is_some() && scene.made()[21].landed_ms.is_none());
        assert_eq!(
            scene.answer_to(edit(after_ply, moves)),
            Ok(Admission::AlreadyTaken)
        );
        scene.restart().play("a3 h4");
        assert_eq!(scene.moves(), format!("{whole} a3 h4"));
        assert_eq!(
            (scene.move_number(), scene.violations()),
            (Some(15), vec![])
        );
        assert_eq!(scene.record().moves.len(), 28);
    }
}

#[test]
fn an_edit_is_undone_after_play_has_gone_on_but_not_under_a_later_one() {
    let mut scene = game_with_a_gap();
    let first = scene.act(edit(2, UNSEEN));
    let second = scene.play("a3 h4").act(edit(8, "c3 Be7 d3"));
    let undo_first = ActionKind::Undo {
        action: first.id.clone(),
    };
    assert!(scene.answer_to(undo_first).is_err());
    scene.undo(&second);
    scene.undo(&first);
    scene.play("Nf1");
    assert_eq!(scene.moves(), format!("{OPENING} {SEEN_AGAIN} a3 h4 Nf1"));
    assert_eq!(scene.move_number(), None);
}

#[test]
fn a_violation_that_can_be_claimed_still_can_after_an_earlier_gap_is_mended() {
    let mut scene = game_with_a_gap();
    scene
        .play("a3 Rb8 Rb1 Rc8 Ra1 Rd8 Rc1 Ra8")
        .touch("f3")
        .play("b3");
    scene.act(edit(2, UNSEEN));
    assert_eq!(scene.status(AlertKind::TouchMove), AlertStatus::Open);
    let ruling = scene.claim(Black, ClaimKind::TouchMove);
    assert_eq!(
        (ruling.upheld, ruling.restore.unwrap().after_ply),
        (Some(true), 34)
    );
    assert_eq!(scene.violations().len(), 1);
}

#[test]
fn repetition_and_the_fifty_moves_are_counted_through_entered_moves() {
    let mut scene = game();
    scene
        .play(OPENING)
        .lose_board()
        .play(SHUFFLE)
        .find_board()
        .play(SHUFFLE);
    assert_eq!(
        scene.claim_pending(White, ClaimKind::Threefold).upheld,
        None
    );
    scene.act(edit(2, &[SHUFFLE; 2].join(" ")));
    let ruling = scene.claim(White, ClaimKind::Threefold);
    assert_eq!(ruling.upheld, Some(true), "{}", ruling.text);

    let mut scene = Scene::under("uschess").start();
    scene.play(OPENING).lose_board().find_board().play(SHUFFLE);
    scene.act(edit(2, &[SHUFFLE; 25].join(" ")));
    assert_eq!(scene.claim(White, ClaimKind::FiftyMoves).upheld, Some(true));
}

#[test]
fn guesses_are_confirmed_or_put_in_their_true_order() {
    for moves in ["Nf3 Nc6 Bc4", "Bc4 Nc6 Nf3"] {
        let mut scene = game();
        scene
            .play(OPENING)
            .lose_board()
            .play(moves)
            .find_board()
            .play("a6");
        assert_eq!(scene.how_known(), "ssgggs");
        scene.act(edit(2, moves));
        assert_eq!(scene.how_known(), "sseees");
        assert_eq!(scene.moves(), format!("{OPENING} {moves} a6"));
    }
}

#[test]
fn moves_entered_while_the_board_is_away_or_behind_it_are_played_on_from() {
    let mut scene = game();
    scene
        .play(OPENING)
        .lose_board()
        .play(UNSEEN)
        .act(edit(2, UNSEEN));
    scene.play("Ng3").find_board().play("g6 Be3 h5");
    assert_eq!(scene.moves(), format!("{OPENING} {UNSEEN} {SEEN_AGAIN}"));
    assert_eq!(&scene.how_known()[21..], "egsss");
    assert_eq!(scene.violations(), []);
}

#[test]
fn a_game_that_was_first_seen_in_the_middle_gets_its_beginning() {
    let fen = "r3k2r/2qbbppp/p2p1n2/npp1p3/4P3/2PP1N1P/PPB2PP1/R1BQKN1R w KQkq - 0 1";
    let mut scene = Scene::under("fide").at(fen).untold().start();
    scene.play(SEEN_AGAIN);
    let mut kind = json!(edit(0, &format!("{OPENING} {UNSEEN}")));
    kind["from"] = START.into();
    scene.act(serde_json::from_value(kind).unwrap());
    assert_eq!(scene.move_number(), Some(14));
    let record = scene.record();
    assert_eq!((record.start.as_str(), record.moves.len()), (START, 26));
}

#[test]
fn no_seen_move_is_dropped_unless_the_td_says_so_at_the_ply_they_saw() {
    let mut scene = game();
    scene.play("f3 e5 g4 Qh4#");
    let refusal = scene.answer_to(edit(2, "g3")).unwrap_err().to_string();
    assert!(
        refusal.contains("no position that the board had"),
        "{refusal}"
    );
    let mut behind = scene.action(ending_with(2, "g3"));
    behind.ply = 3;
    assert!(matches!(
        scene.referee.admit(&behind),
        Err(ActionRefusal::Stale(_))
    ));
    let done = scene.act(ending_with(2, "g3"));
    assert_eq!(
        (scene.moves().as_str(), scene.result()),
        ("f3 e5 g3", Unknown)
    );
    assert_eq!(
        scene.actions_taken()[0].text.split_once(". ").unwrap().1,
        "2.g3 goes on record. Taken off the record: 2.g4, 2...Qh4#."
    );
    scene.undo(&done);
    assert_eq!(
        (scene.how_known().as_str(), scene.result()),
        ("ssss", BlackWins)
    );
}

#[test]
fn the_last_moves_are_added_to_a_game_that_is_over_and_its_result_stays() {
    let mut scene = game();
    scene.play("e4 e5 Nf3").signal(WhiteWins);
    let done = scene.act(edit(3, "Nc6 Bb5"));
    assert_eq!(
        (scene.moves().as_str(), scene.result()),
        ("e4 e5 Nf3 Nc6 Bb5", WhiteWins)
    );
    scene.undo(&done);
    assert_eq!(
        (scene.moves().as_str(), scene.result()),
        ("e4 e5 Nf3", WhiteWins)
    );
}

#[test]
fn moves_read_the_same_however_they_are_typed() {
    let plain = "e4 d5 exd5 Nf6 Bb5+ c6 dxc6 e5 cxb7+ Ke7 bxa8=Q Qc7 Nf3 e4 d4 exd3 O-O";
    for text in [
        "1.e4 d5 2.ed Nf6 3.Bb5 c6 4.dc e5 5.cb Ke7 6.ba(Q) Qc7 7.Nf3 e4 8.d4 ed e.p. 9.0-0 1-0",
        "\u{feff}[White \"A (b) {c\"]\r\n\r\n1. e4 {[%clk 1:00:00] (best} 1... d5 $2 (1... e5 (1... c5) 2. f4) \
         2. e×d5!? ♞f6 3. ♗b5+ c6 4. d:c6 e5 5. cxb7+ ♚e7 6. bxa8=♕ Qc7 7. Nf3 e4 8. d4 exd3ep 9. O - O ½–½",
        "1) E4, D5; 2) EXD5, nf6; 3) bb5+, c6\n4\tdxc6\te5\n5 cxb7 ke7 6… bxa8q qc7 Ngf3 e4 d4 exd3 o-o *",
        "e2-e4 d7d5 e4xd5 Ng8-f6 f1b5 c7c6 d5c6 e7e5 c6b7 e8e7 b7a8q d8c7 g1f3 e5e4 d2d4 e4d3 e1g1",
    ] {
        let mut scene = game();
        scene.lose_board().act(edit(0, text));
        assert_eq!(
            (scene.moves().as_str(), scene.result()),
            (plain, Unknown),
            "{text}"
        );
    }
}

#[test]
fn a_text_that_cannot_be_read_is_refused_by_its_bad_move() {
    let mut scene = game();
    scene.play(OPENING);
    for (text, cause) in [
        (
            "2. Nf3 Nc6 3. Bb6",
            "White's move 3, \"Bb6\", is not a legal move there",
        ),
        (
            "Nc3 Sf6",
            "Black's move 2, \"Sf6\", is not a legal move there",
        ),
        (
            "Nc3 a6 Ne2",
            "White's move 3, \"Ne2\", could be Nge2 or Nce2",
        ),
        (
            "2. Nf3 Nc6 4. Bb5",
            "the text has move 4 where White's move 3 is due",
        ),
        (
            "1. e4 e5",
            "the text has move 1 where White's move 2 is due",
        ),
        ("Nf3 {good Nc6", "a \"{\" is never closed"),
        ("Nf3 (Nc3 Nc6", "a \"(\" is never closed"),
        (
            "Nf3 1-0 Nc6",
            "\"Nc6\" comes after the result; enter one game at a time",
        ),
        (
            &[SHUFFLE; 300].join(" "),
            "a game has at most 1200 half-moves",
        ),
        (&" ".repeat(16_001), "`moves` has at most 16000 characters"),
    ] {
        assert_eq!(
            scene.answer_to(edit(2, text)),
            Err(ActionRefusal::Invalid(cause.into()))
        );
    }
    assert!(matches!(
        scene.answer_to(edit(3, "Nc6")),
        Err(ActionRefusal::Stale(_))
    ));
}

#[test]
fn the_clock_tells_whose_turn_it_is_after_a_gap() {
    let mut scene = game();
    scene.play(OPENING).lose_board().play("Be2 Nc6 Bc4");
    scene.find_board().wait(10 * SECOND).play("Be7 Nf3 a6");
    assert_eq!(scene.how_known(), "ssgggsss");
    assert_eq!(
        (scene.move_number(), scene.notices()),
        (Some(5), vec![AlertKind::BoardLost])
    );
}

#[test]
fn a_clock_that_has_yet_to_be_pressed_adds_no_guess() {
    let mut scene = game();
    scene.play(OPENING).lose_board().play("Bc4").make("Nc6");
    scene.find_board().wait(10 * SECOND).press().play("Nf3 a6");
    assert_eq!(scene.moves(), "e4 e5 Bc4 Nc6 Nf3 a6");
}

#[test]
fn with_no_clock_the_next_move_tells_whose_turn_it_was() {
    let mut scene = game();
    scene
        .play(OPENING)
        .lose_clock()
        .lose_board()
        .make("Be2 Nc6 Bc4");
    scene.find_board().wait(30 * SECOND);
    assert_eq!(scene.how_known(), "ssgg");
    for played in ["Be7", "Nf3", "a6", "a3"] {
        scene.make(played).wait(5 * SECOND);
    }
    assert!(scene.moves().ends_with("Bc4 Be7 Nf3 a6 a3"));
    assert_eq!(scene.how_known(), "ssgggssss");
}

#[test]
fn the_td_is_told_of_the_gap_when_the_clock_or_play_contradicts_a_guess() {
    for has_clock in [true, false] {
        let mut scene = game();
        scene.play(OPENING).lose_board();
        if !has_clock {
            scene.lose_clock();
        }
        // Two plies lead to the same pieces as these seven, and three do not.
        scene
            .play("Nf3 Nc6 Be2 Nb8 Bd3 Nc6 Bf1")
            .find_board()
            .wait(10 * SECOND);
        if !has_clock {
            assert_eq!(scene.find_clock().how_known(), "ssgg");
        }
        scene.play("Be7 a3 a6 h3 h6 b3");
        assert_eq!(scene.moves(), "e4 e5 Be7 a3 a6 h3 h6 b3");
        assert_eq!((scene.move_number(), scene.violations()), (None, vec![]));
        assert_eq!(scene.notices().last(), Some(&AlertKind::PositionLost));
    }
}

#[test]
fn guesses_leave_the_record_when_the_td_sets_another_position() {
    let mut scene = game();
    scene
        .play(OPENING)
        .lose_board()
        .play("Nf3 Nc6")
        .find_board()
        .wait(30 * SECOND);
    assert_eq!(scene.how_known(), "ssgg");
    let fen = "r1bqkbnr/pppp1ppp/2n5/4p3/4P3/7N/PPPP1PPP/RNBQKB1R w KQkq - 0 1";
    scene.act(ActionKind::SetPosition {
        fen: fen.parse().unwrap(),
    });
    scene.arrange(fen).play("a3");
    assert_eq!(
        (scene.moves().as_str(), scene.move_number()),
        ("e4 e5 a3", None)
    );
}

#[test]
fn a_move_number_is_taken_though_the_pieces_match_and_counts_from_the_gap() {
    let mut scene = game_with_a_gap();
    let is_sure = |scene: &mut Scene| {
        scene
            .pause()
            .referee
            .view()
            .clock_due
            .unwrap()
            .is_count_sure
    };
    scene.give_number(1);
    assert_eq!((scene.move_number(), is_sure(&mut scene)), (None, false));
    let given = scene.give_number(14);
    assert_eq!((scene.move_number(), is_sure(&mut scene)), (Some(14), true));
    assert!(scene.made()[2].fen.ends_with(" 12"));
    scene.undo(&given);
    assert_eq!(scene.move_number(), None);
}

#[test]
fn the_handicap_shares_out_only_a_game_of_its_own_length() {
    for (announced, due) in [("G/25", "G/25"), ("G/5", "G/7 v G/3")] {
        let mut scene = Scene::under(CLUB).timed(announced).set_up();
        let details = json!({"white": {"rating": 1200}, "black": {"rating": 1900}});
        scene.act(serde_json::from_value(json!({"do": "details", "details": details})).unwrap());
        assert_eq!(scene.referee.view().time_control, due.parse().ok());
    }
}
