//! Cards and journals that are lost, restored or copied.

use super::*;

#[test]
fn a_game_that_goes_on_from_another_boards_card_is_never_casual() {
    for seen in [None, Some("a2a3 a7a6")] {
        tell(async |hall| {
            hall.tables.swap(0, 1);
            hall.play("d2d4 d7d5").await;
            hall.tables.swap(0, 1);
            hall.open_round(1, ["Ash", "Birch"]).await;
            if let Some(moves) = seen {
                hall.play(moves).await;
            }
            hall.first_table().pi.stop(Stop::PowerCut).await;
            Snapshot::of(&hall.tables[1].pi.card).move_over(&hall.tables[0].pi.card);
            hall.play(OPENING).await;
            hall.start_pi(0);
            hall.play("h2h3 h7h6 b2b3 b7b6").await;
            hall.first_table().drop_flag(Side::White);
            hall.settle().await;
            assert!(hall.alerts().contains(&"flag_fall"), "{}", hall.story);
            let shown = &hall.console.board(BOARD)["game_id"];
            assert_eq!(hall.leg(1)["game_id"], *shown, "{}", hall.story);
            assert!(hall.alerts().contains(&"position_lost"), "{}", hall.story);
            assert_eq!(hall.doubts(), [seen.map_or("guessed", |_| "unfinished")]);
        });
    }
}

#[test]
fn a_game_of_which_a_lost_card_saw_only_the_start_is_doubted() {
    tell(async |hall| {
        hall.open_round(1, ["Ash", "Birch"]).await;
        hall.first_table().set_running(Some(Side::White));
        hall.settle().await;
        hall.first_table().pi.stop(Stop::PowerCut).await;
        hall.first_table().pi = hall.new_pi(BOARD);
        hall.set_up().await;
        hall.start_pi(0);
        hall.settle().await;
        assert_eq!(hall.doubts(), ["unwatched"]);
    });
}

#[test]
fn lost_moves_are_not_taken_to_be_back_because_an_illegal_move_has_the_number_of_the_last() {
    tell(async |hall| {
        hall.open_round(1, ["Ash", "Birch"]).await;
        hall.play("e2e4 e7e5 d2d3 d7d6 g1g4").await;
        hall.settle().await;
        let backup = Snapshot::of(&hall.tables[0].pi.card);
        hall.first_table().set_running(None);
        hall.first_table().carry(Square::G4, Square::G1).await;
        hall.settle().await;
        hall.play("g1f3").await;
        hall.set_up().await;
        hall.settle().await;
        assert_eq!((&hall.leg(1)["plies"], hall.doubts()), (&json!(5), vec![]));
        hall.first_table().pi.stop(Stop::PowerCut).await;
        backup.move_over(&hall.tables[0].pi.card);
        hall.lose_hubs_journal().await;
        hall.start_pi(0);
        hall.settle().await;
        assert_eq!(hall.doubts(), ["recovered", "lost"]);
    });
}

#[test]
fn a_game_may_have_gone_with_a_card_however_briefly_its_board_was_offline() {
    tell(async |hall| {
        hall.open_round(1, ["Ash", "Birch"]).await;
        hall.cut_off(true);
        hall.play(FOOLS_MATE).await;
        hall.set_up().await;
        hall.put_in_a_spare_pi().await;
        hall.settle().await;
        assert_eq!(hall.doubts(), ["unwatched"]);
    });
}

#[test]
fn a_game_that_goes_on_from_a_restored_card_is_exported_with_each_move_once() {
    tell(async |hall| {
        hall.open_round(1, ["Ash", "Birch"]).await;
        hall.play("e2e4 e7e5").await;
        let backup = Snapshot::of(&hall.tables[0].pi.card);
        hall.play("g1f3 b8c6").await;
        hall.first_table().pi.stop(Stop::PowerCut).await;
        backup.move_over(&hall.tables[0].pi.card);
        hall.start_pi(0);
        hall.settle().await;
        hall.play("f1c4 f8c5").await;
        hall.settle().await;
        let pgn = hall
            .hub
            .get("/tournament/exports/games.pgn")
            .await
            .unwrap()
            .body;
        let pgn = String::from_utf8_lossy(&pgn);
        let words = || pgn.split_whitespace();
        let times = ["e4", "e5", "Nf3", "Nc6", "Bc4", "Bc5"]
            .map(|san| words().filter(|it| *it == san).count());
        assert_eq!(times, [1; 6], "{pgn}");
    });
}

#[test]
fn an_image_that_was_made_a_game_after_an_unheard_start_overwrites_no_finished_game() {
    tell(async |hall| {
        hall.cut_off(true);
        hall.first_table().pi.stop(Stop::Clean).await;
        hall.start_pi(0);
        hall.settle().await;
        hall.play(OPENING).await;
        hall.set_up().await;
        let image = Snapshot::of(&hall.tables[0].pi.card);
        hall.cut_off(false);
        hall.settle().await;
        hall.open_round(1, ["Ash", "Birch"]).await;
        hall.play(FOOLS_MATE).await;
        hall.set_up().await;
        hall.first_table().pi.stop(Stop::PowerCut).await;
        image.copy_over(&hall.tables[0].pi.card, &["journal.seal"]);
        hall.start_pi(0);
        hall.settle().await;
        hall.play("d2d4 d7d5").await;
        hall.settle().await;
        let moves = hall.moves(1).await;
        assert_eq!(moves, Vec::from_iter(FOOLS_MATE.split(' ')));
    });
}

#[test]
fn the_first_moves_of_a_game_that_went_on_under_a_new_id_can_be_entered_while_it_is_in_play() {
    for typed in ["e4 e5", "e4 e5 Nf3 Nc6 Bc4 Bc5"] {
        tell(async |hall| {
            hall.open_round(1, ["Ash", "Birch"]).await;
            hall.play("e2e4 e7e5").await;
            let backup = Snapshot::of(&hall.tables[0].pi.card);
            hall.first_table().pi.stop(Stop::PowerCut).await;
            backup.move_over(&hall.tables[0].pi.card);
            hall.play("g1f3 b8c6").await;
            hall.start_pi(0);
            hall.settle().await;
            hall.play("f1c4 f8c5").await;
            hall.settle().await;
            assert_eq!(hall.moves(1).await.len(), 4);
            let edit = json!({"do": "edit_moves", "after_ply": 0, "moves": typed});
            hall.act("a", edit).await;
            hall.settle().await;
            assert_eq!(hall.moves(1).await, Vec::from_iter(OPENING.split(' ')));
        });
    }
}

impl Hall {
    /// Takes both the board and the hub back to before the image was made, with nothing to show it.
    async fn put_back_unnoticed(&mut self, image: &Snapshot) {
        self.first_table().pi.stop(Stop::PowerCut).await;
        image.copy_over(&self.tables[0].pi.card, &["journal.seal"]);
        self.lose_hubs_journal().await;
    }
}

#[test]
fn a_first_game_that_an_image_puts_back_on_the_board_does_not_vouch_for_the_return_game() {
    tell(async |hall| {
        hall.open_double_round(["Ash", "Birch"]).await;
        let image = Snapshot::of(&hall.tables[0].pi.card);
        hall.play(FOOLS_MATE).await;
        hall.set_up().await;
        hall.settle().await;
        hall.put_back_unnoticed(&image).await;
        hall.play(OPENING).await;
        hall.start_pi(0);
        hall.settle().await;
        assert!(hall.doubts().contains(&"unwatched"), "{}", hall.story);
    });
}

#[test]
fn a_no_shows_result_that_both_journals_have_lost_is_not_the_next_pairs() {
    tell(async |hall| {
        hall.open_round(1, ["Ash", "Birch"]).await;
        hall.first_table().set_running(Some(Side::White));
        hall.settle().await;
        let image = Snapshot::of(&hall.tables[0].pi.card);
        hall.confirm(Some("0F-1F")).await;
        hall.settle().await;
        hall.close_round(1).await;
        hall.put_back_unnoticed(&image).await;
        hall.set_up().await;
        hall.start_pi(0);
        hall.settle().await;
        hall.open_round(2, ["Cedar", "Elm"]).await;
        hall.play(OPENING).await;
        hall.settle().await;
        let leg = hall.leg(2);
        assert_eq!(leg["plies"], 6, "{}", hall.story);
        assert_eq!(leg["result"], Value::Null, "{}", hall.story);
        assert_eq!(hall.leg(1)["result"], "0F-1F");
    });
}

#[test]
fn an_edit_from_the_start_of_a_game_that_went_on_from_a_copied_card_gives_it_that_start() {
    tell(async |hall| {
        hall.tables.swap(0, 1);
        hall.play("d2d4 d7d5").await;
        hall.tables.swap(0, 1);
        hall.open_round(1, ["Ash", "Birch"]).await;
        hall.first_table().pi.stop(Stop::PowerCut).await;
        Snapshot::of(&hall.tables[1].pi.card).move_over(&hall.tables[0].pi.card);
        hall.play(OPENING).await;
        hall.start_pi(0);
        hall.play("h2h3 h7h6 b2b3 b7b6").await;
        hall.settle().await;
        let moves = "e4 e5 Nf3 Nc6 Bc4 Bc5 h3 h6 b3 b6";
        let edit = json!({"do": "edit_moves", "after_ply": 0, "moves": moves});
        assert_eq!(hall.act("a", edit).await, "taken");
        hall.settle().await;
        let start = shakmaty::fen::Fen::default().to_string();
        assert_eq!(hall.record(1).await["start"], start, "{}", hall.story);
    });
}

#[test]
fn a_pair_whose_game_an_image_puts_under_the_last_rounds_id_are_doubted() {
    tell(async |hall| {
        hall.open_round(1, ["Ash", "Birch"]).await;
        let image = Snapshot::of(&hall.tables[0].pi.card);
        hall.play(FOOLS_MATE).await;
        hall.set_up().await;
        hall.settle().await;
        hall.close_round(1).await;
        hall.put_back_unnoticed(&image).await;
        hall.start_pi(0);
        hall.settle().await;
        hall.open_round(2, ["Cedar", "Elm"]).await;
        hall.play(OPENING).await;
        hall.settle().await;
        assert!(hall.doubts().contains(&"unwatched"), "{}", hall.story);
    });
}
