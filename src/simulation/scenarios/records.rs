//! Games of which a board sees only a part, or that come in late.

use std::time::SystemTime;

use shakmaty::Square;

use super::*;

#[test]
fn a_game_that_ends_in_a_brief_gap_is_doubted_however_short_it_is() {
    for (seen, doubt) in [(OPENING, "unfinished"), ("e2e4", "unwatched")] {
        tell(async |hall| {
            hall.open_round(1, ["Ash", "Birch"]).await;
            hall.play(seen).await;
            hall.first_table().pi.stop(Stop::PowerCut).await;
            hall.set_up().await;
            hall.start_pi(0);
            hall.settle().await;
            assert_eq!(hall.doubts(), [doubt], "{}", hall.story);
        });
    }
}

#[test]
fn a_game_that_is_picked_up_after_a_gap_and_then_cleared_away_is_not_doubted() {
    tell(async |hall| {
        hall.open_round(1, ["Ash", "Birch"]).await;
        hall.play(OPENING).await;
        hall.plug(false);
        hall.play("a2a3").await;
        hall.plug(true);
        hall.play("a7a6 b2b3 b7b6 h2h3").await;
        hall.set_up().await;
        hall.settle().await;
        assert_eq!((&hall.leg(1)["plies"], hall.doubts()), (&json!(11), vec![]));
    });
}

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
fn a_short_record_that_began_in_the_middle_of_a_game_is_no_false_start() {
    tell(async |hall| {
        hall.open_round(1, ["Ash", "Birch"]).await;
        hall.first_table().pi.stop(Stop::PowerCut).await;
        hall.play("e2e4 e7e5").await;
        hall.start_pi(0);
        hall.play("g1f3 b8c6").await;
        hall.set_up().await;
        hall.settle().await;
        assert_eq!(hall.doubts(), ["unwatched"], "{}", hall.story);
    });
}

#[test]
fn a_late_game_is_not_given_to_a_round_that_began_after_it_came_in_though_the_date_is_put_back() {
    tell(async |hall| {
        hall.cut_off(true);
        hall.settle().await;
        hall.open_round(1, ["Ash", "Birch"]).await;
        hall.play(FOOLS_MATE).await;
        hall.set_up().await;
        hall.cut_off(false);
        hall.settle().await;
        hall.close_round(1).await;
        hall.hub
            .calendar
            .set(hall.date() - Duration::from_secs(3_600));
        hall.open_round(2, ["Cedar", "Elm"]).await;
        assert_eq!([&hall.leg(1)["plies"], &hall.leg(2)["plies"]], [4, 0]);
    });
}

#[test]
fn a_board_that_is_first_heard_after_its_game_is_doubted() {
    tell(async |hall| {
        hall.first_table().pi.stop(Stop::Clean).await;
        hall.lose_hubs_journal().await;
        hall.open_round(1, ["Ash", "Birch"]).await;
        assert_eq!(
            (hall.console.why_unwatched(BOARD), hall.doubts()),
            (Some("never_heard"), vec![])
        );
        hall.play(FOOLS_MATE).await;
        hall.set_up().await;
        hall.settle().await;
        hall.start_pi(0);
        hall.settle().await;
        assert_eq!(hall.doubts(), ["unwatched"]);
    });
}

#[test]
fn a_game_that_a_spare_works_out_from_the_start_is_not_taken_for_the_return_game() {
    tell(async |hall| {
        hall.open_double_round(["Ash", "Birch"]).await;
        hall.play("e2e4 e7e5").await;
        hall.put_in_a_spare_pi().await;
        hall.settle().await;
        hall.play("g1f3 b8c6").await;
        hall.settle().await;
        let games = &hall.console.round(1)["pairings"][0]["games"];
        assert_eq!(
            games[0]["game_id"],
            hall.console.board(BOARD)["game_id"],
            "{}",
            hall.story
        );
        assert_eq!(games[1]["state"], "not_started");
    });
}

#[test]
fn the_td_is_asked_which_game_of_two_it_is_if_the_first_may_have_been_missed() {
    tell(async |hall| {
        hall.open_double_round(["Ash", "Birch"]).await;
        hall.plug(false);
        hall.play(OPENING).await;
        hall.set_up().await;
        sleep(2 * GRACE).await;
        hall.plug(true);
        hall.settle().await;
        hall.play(FOOLS_MATE).await;
        hall.settle().await;
        let doubt = hall.console.doubts()[0].clone();
        assert_eq!(doubt["kind"], "guessed");
        assert_eq!(
            doubt["answers"][1]["label"],
            "Birch v Ash (round 1, game 2)"
        );
        hall.order(doubt["answers"][0]["command"].clone()).await;
        hall.settle().await;
        assert_eq!(hall.doubts(), NONE);
    });
}

#[test]
fn a_game_is_not_surely_the_return_game_while_the_first_is_a_guess() {
    tell(async |hall| {
        hall.cut_off(true);
        hall.settle().await;
        hall.open_double_round(["Ash", "Birch"]).await;
        hall.play(OPENING).await;
        hall.set_up().await;
        hall.cut_off(false);
        hall.settle().await;
        let warm_up = hall.leg(1)["game_id"].clone();
        hall.play(FOOLS_MATE).await;
        hall.settle().await;
        assert_eq!(hall.doubts(), ["guessed"; 2]);
        hall.order(json!({"do": "assign_game", "game_id": warm_up, "to": null}))
            .await;
        hall.settle().await;
        assert_eq!(hall.leg(1)["result"], "0-1");
    });
}

#[test]
fn a_record_that_goes_on_with_another_pairs_game_after_a_gap_is_doubted() {
    tell(async |hall| {
        hall.open_round(1, ["Ash", "Birch"]).await;
        hall.play("d2d4").await;
        hall.plug(false);
        hall.set_up().await;
        hall.play(OPENING).await;
        hall.plug(true);
        hall.play("h2h3 h7h6 b2b3 b7b6").await;
        hall.set_up().await;
        hall.settle().await;
        assert_eq!(hall.doubts(), ["unfinished"], "{}", hall.story);
    });
}

#[test]
fn a_late_game_is_not_made_casual_because_the_hubs_clock_stood_while_it_was_off() {
    tell(async |hall| {
        hall.hub.calendar.set(SystemTime::UNIX_EPOCH);
        hall.cut_off(true);
        hall.settle().await;
        hall.open_round(1, ["Ash", "Birch"]).await;
        hall.play(FOOLS_MATE).await;
        hall.set_up().await;
        hall.hub.stop(Stop::Clean).await;
        sleep(Duration::from_secs(120)).await;
        hall.start_hub();
        hall.cut_off(false);
        hall.settle().await;
        let is_asked = |it: &&str| matches!(*it, "guessed" | "unplaced");
        assert!(hall.doubts().iter().any(is_asked), "{}", hall.story);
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
fn a_no_show_that_comes_in_late_leaves_the_return_game_its_place() {
    tell(async |hall| {
        hall.cut_off(true);
        hall.settle().await;
        hall.open_double_round(["Ash", "Birch"]).await;
        hall.first_table().set_running(Some(Side::White));
        hall.cut_off(false);
        hall.settle().await;
        hall.act("a", json!({"do": "result", "result": "0-1"}))
            .await;
        hall.confirm(Some("0F-1F")).await;
        hall.set_up().await;
        hall.play(OPENING).await;
        hall.settle().await;
        assert_eq!(
            hall.console.round(1)["pairings"][0]["games"][1]["plies"],
            6,
            "{}",
            hall.story
        );
    });
}

#[test]
fn a_game_is_not_casual_while_its_pairs_place_is_taken_by_a_guess() {
    tell(async |hall| {
        hall.cut_off(true);
        hall.settle().await;
        hall.open_round(1, ["Ash", "Birch"]).await;
        hall.play(FOOLS_MATE).await;
        hall.set_up().await;
        hall.cut_off(false);
        hall.settle().await;
        hall.play("e2e4 e7e5 g1g4").await;
        hall.settle().await;
        assert_eq!(hall.alerts(), ["illegal_move"]);
        assert!(hall.doubts().contains(&"unplaced"));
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
fn moves_after_a_long_gap_that_followed_the_start_of_the_clock_may_be_the_return_games() {
    tell(async |hall| {
        hall.open_double_round(["Ash", "Birch"]).await;
        hall.first_table().set_running(Some(Side::White));
        hall.settle().await;
        hall.plug(false);
        sleep(4 * GRACE).await;
        hall.plug(true);
        hall.play(OPENING).await;
        hall.settle().await;
        assert!(hall.doubts().contains(&"guessed"), "{}", hall.story);
    });
}

#[test]
fn a_result_that_is_entered_while_the_board_is_unplugged_leaves_a_doubt_until_the_moves_are_entered()
 {
    tell(async |hall| {
        hall.open_round(1, ["Ash", "Birch"]).await;
        hall.play(OPENING).await;
        hall.plug(false);
        hall.play("a2a3 a7a6").await;
        hall.settle().await;
        hall.confirm(Some("1-0")).await;
        hall.settle().await;
        assert_eq!(hall.doubts(), ["unfinished"]);
        let edit = json!({"do": "edit_moves", "after_ply": 6, "moves": "a3 a6"});
        assert_eq!(hall.act("a", edit).await, "taken");
        hall.settle().await;
        assert_eq!((&hall.leg(1)["plies"], hall.doubts()), (&json!(8), vec![]));
    });
}

#[test]
fn a_guess_does_not_hold_back_a_corrected_file() {
    tell(async |hall| {
        hall.cut_off(true);
        hall.settle().await;
        hall.open_round(1, ["Ash", "Birch"]).await;
        hall.play(FOOLS_MATE).await;
        hall.cut_off(false);
        hall.settle().await;
        hall.pair(1, ["Cedar", "Elm"]).await;
        hall.settle().await;
        assert_eq!(hall.record(1).await["details"]["white"]["name"], "Cedar");
        assert_eq!(hall.doubts(), ["guessed"]);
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
fn a_finished_game_that_a_spare_works_out_again_is_not_surely_the_return_game() {
    tell(async |hall| {
        hall.open_double_round(["Ash", "Birch"]).await;
        hall.play("e2e4 e7e5").await;
        hall.first_table().pi.stop(Stop::PowerCut).await;
        hall.settle().await;
        hall.confirm(Some("1-0")).await;
        hall.first_table().pi = hall.new_pi(BOARD);
        hall.start_pi(0);
        hall.settle().await;
        assert!(hall.doubts().contains(&"guessed"), "{}", hall.story);
    });
}

#[test]
fn a_game_that_is_worked_out_from_pieces_left_standing_is_not_surely_the_pairs() {
    tell(async |hall| {
        hall.first_table().pi.stop(Stop::PowerCut).await;
        hall.play("a2a4 c7c5 g2g4 b7b5 h2h3").await;
        hall.first_table().set_running(None);
        hall.start_pi(0);
        sleep(Duration::from_secs(1)).await;
        hall.open_round(1, ["Ash", "Birch"]).await;
        hall.set_up().await;
        hall.play(OPENING).await;
        hall.settle().await;
        let moves = hall.record(1).await["moves"].take();
        assert_eq!(moves[0]["uci"], "e2e4", "{}", hall.story);
    });
}

#[test]
fn an_opening_that_is_guessed_with_the_wrong_side_to_move_is_put_right_by_the_next_move() {
    tell(async |hall| {
        hall.open_round(1, ["Ash", "Birch"]).await;
        hall.plug(false);
        hall.play("g2g3 b7b5 g3g4").await;
        hall.plug(true);
        hall.settle().await;
        hall.play("g7g5 b2b3 h7h6").await;
        hall.settle().await;
        let moves = hall.moves(1).await;
        assert_eq!(moves, ["g2g3", "b7b5", "g3g4", "g7g5", "b2b3", "h7h6"]);
    });
}

#[test]
fn a_board_that_comes_back_to_pieces_that_it_cannot_follow_may_have_missed_the_game() {
    tell(async |hall| {
        hall.open_round(1, ["Ash", "Birch"]).await;
        hall.first_table().pi.stop(Stop::PowerCut).await;
        hall.first_table().pi = hall.new_pi(BOARD);
        hall.play(OPENING).await;
        hall.first_table().set_running(None);
        hall.start_pi(0);
        hall.settle().await;
        hall.set_up().await;
        hall.settle().await;
        assert_eq!(hall.doubts(), ["unwatched"], "{}", hall.story);
    });
}

#[test]
fn a_game_whose_result_was_entered_as_its_wifi_went_is_not_taken_for_the_return_game() {
    tell(async |hall| {
        hall.open_double_round(["Ash", "Birch"]).await;
        hall.cut_off(true);
        hall.confirm(Some("0-1")).await;
        hall.play(FOOLS_MATE).await;
        hall.settle().await;
        hall.cut_off(false);
        hall.settle().await;
        assert_eq!(hall.leg(1)["plies"], 4, "{}", hall.story);
        assert_eq!(hall.doubts(), ["guessed"]);
    });
}

#[test]
fn a_warm_ups_record_that_goes_on_with_the_pairs_game_leaves_a_doubt_when_the_round_closes() {
    tell(async |hall| {
        hall.pair(1, ["Ash", "Birch"]).await;
        hall.play("g2g4 c7c5").await;
        hall.first_table().pi.stop(Stop::PowerCut).await;
        hall.set_up().await;
        hall.settle().await;
        hall.order(json!({"do": "start_round", "round": 1})).await;
        hall.play("e2e3 g7g6").await;
        hall.start_pi(0);
        hall.settle().await;
        hall.play("f2f4 f7f5 c2c3").await;
        hall.close_round(1).await;
        hall.settle().await;
        assert!(hall.doubts().contains(&"unwatched"), "{}", hall.story);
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
fn a_result_that_was_typed_while_a_guess_was_in_play_does_not_leave_with_that_game() {
    tell(async |hall| {
        hall.cut_off(true);
        hall.settle().await;
        hall.open_double_round(["Ash", "Birch"]).await;
        hall.play("f2f3 e7e5").await;
        hall.cut_off(false);
        hall.settle().await;
        hall.confirm(Some("0-1")).await;
        hall.play("g2g4 d8h4").await;
        hall.settle().await;
        let (guess, to) = (&hall.leg(1)["game_id"], json!({"pairing": 1, "game": 2}));
        hall.order(json!({"do": "assign_game", "game_id": guess, "to": to}))
            .await;
        hall.settle().await;
        assert_eq!(hall.leg(1)["state"], "confirmed");
    });
}

#[test]
fn a_game_of_which_only_the_clocks_start_was_seen_before_a_long_gap_is_doubted() {
    tell(async |hall| {
        hall.open_round(1, ["Ash", "Birch"]).await;
        hall.first_table().set_running(Some(Side::White));
        hall.settle().await;
        hall.plug(false);
        hall.play(OPENING).await;
        hall.set_up().await;
        sleep(2 * GRACE).await;
        hall.plug(true);
        hall.settle().await;
        assert_eq!(hall.doubts(), ["unwatched"], "{}", hall.story);
    });
}
