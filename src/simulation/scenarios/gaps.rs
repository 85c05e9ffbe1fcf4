//! Games of which a board sees only a part.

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

#[test]
fn kings_that_end_a_game_which_was_played_unseen_do_not_change_the_result_of_the_one_before() {
    tell(async |hall| {
        hall.open_round(1, ["Ash", "Birch"]).await;
        hall.play("a2a3 a7a6 b2b3 b7b6 c2c3 c7c6").await;
        hall.signal_with_kings([Square::E4, Square::D5]).await;
        hall.first_table().pi.stop(Stop::Clean).await;
        hall.set_up().await;
        hall.play("g2g3 g7g6 h2h3 h7h6 f2f3 f7f6").await;
        hall.signal_with_kings([Square::E4, Square::E5]).await;
        hall.start_pi(0);
        hall.settle().await;
        assert_eq!(hall.leg(1)["result"], "1-0", "{}", hall.story);
    });
}

#[test]
fn kings_that_are_moved_to_other_squares_in_a_gap_still_correct_their_own_games_result() {
    tell(async |hall| {
        hall.open_round(1, ["Ash", "Birch"]).await;
        hall.play("a2a3 a7a6 b2b3 b7b6 c2c3 c7c6").await;
        hall.signal_with_kings([Square::E4, Square::D5]).await;
        hall.first_table().pi.stop(Stop::Clean).await;
        hall.first_table().carry(Square::D5, Square::E5).await;
        hall.start_pi(0);
        hall.settle().await;
        assert_eq!(hall.leg(1)["result"], "1/2-1/2", "{}", hall.story);
    });
}

#[test]
fn a_finished_game_whose_last_moves_are_guesses_is_doubted_until_they_are_confirmed() {
    tell(async |hall| {
        hall.open_round(1, ["Ash", "Birch"]).await;
        hall.play(OPENING).await;
        hall.plug(false);
        hall.play("a2a3 a7a6").await;
        hall.plug(true);
        hall.settle().await;
        assert_eq!((&hall.leg(1)["plies"], hall.doubts()), (&json!(8), vec![]));
        hall.confirm(Some("1-0")).await;
        hall.settle().await;
        assert_eq!(hall.doubts(), ["unfinished"]);
        let edit = json!({"do": "edit_moves", "after_ply": 6, "moves": "a3 a6"});
        assert_eq!(hall.act("a", edit).await, "taken");
        hall.settle().await;
        assert_eq!(hall.doubts(), NONE);
    });
}

#[test]
fn a_flag_reaches_the_queue_if_a_warm_ups_record_may_have_run_on_into_the_pairs_game() {
    tell(async |hall| {
        hall.pair(1, ["Ash", "Birch"]).await;
        hall.play("a2a4 c7c6").await;
        hall.plug(false);
        hall.set_up().await;
        hall.settle().await;
        hall.order(json!({"do": "start_round", "round": 1})).await;
        hall.play("e2e3 g7g6 h2h4 c7c5 a2a3 a7a5").await;
        sleep(2 * GRACE).await;
        hall.plug(true);
        hall.settle().await;
        hall.first_table().drop_flag(Side::White);
        hall.settle().await;
        assert!(hall.alerts().contains(&"flag_fall"), "{}", hall.story);
    });
}

#[test]
fn a_game_that_its_board_first_sees_in_the_middle_is_said_to_lack_moves() {
    tell(async |hall| {
        hall.open_round(1, ["Ash", "Birch"]).await;
        hall.plug(false);
        hall.play(OPENING).await;
        hall.plug(true);
        hall.put_in_a_spare_pi().await;
        hall.settle().await;
        hall.play("a2a3 a7a6").await;
        hall.settle().await;
        assert_eq!(hall.moves(1).await, ["a2a3", "a7a6"]);
        assert_eq!(hall.doubts(), ["unfinished"], "{}", hall.story);
    });
}

#[test]
fn a_first_game_whose_end_was_not_seen_does_not_vouch_for_the_return_game() {
    tell(async |hall| {
        hall.open_double_round(["Ash", "Birch"]).await;
        hall.play(OPENING).await;
        hall.settle().await;
        hall.first_table().pi.stop(Stop::PowerCut).await;
        hall.settle().await;
        hall.confirm(Some("0-1")).await;
        hall.set_up().await;
        hall.play("b2b3 d7d6 g1h4").await;
        sleep(2 * GRACE).await;
        hall.start_pi(0);
        hall.settle().await;
        hall.set_up().await;
        hall.settle().await;
        assert!(hall.doubts().contains(&"unwatched"), "{}", hall.story);
    });
}

#[test]
fn a_record_whose_guesses_give_way_to_a_position_is_said_to_lack_moves() {
    tell(async |hall| {
        hall.open_round(1, ["Ash", "Birch"]).await;
        hall.first_table().pi.stop(Stop::PowerCut).await;
        hall.play("f2f3 e7e6 d2d3 c7c5").await;
        hall.first_table().pi = hall.new_pi(BOARD);
        hall.start_pi(0);
        sleep(Duration::from_millis(100)).await;
        hall.play("f3f4 a7a5").await;
        hall.settle().await;
        assert_eq!(hall.doubts(), ["unfinished"], "{}", hall.story);
    });
}

#[test]
fn a_game_of_which_only_the_start_was_seen_stays_doubted_when_the_next_pair_take_its_id() {
    tell(async |hall| {
        hall.open_round(1, ["Ash", "Birch"]).await;
        hall.first_table().set_running(Some(Side::White));
        hall.settle().await;
        hall.first_table().pi.stop(Stop::PowerCut).await;
        hall.play(FOOLS_MATE).await;
        hall.set_up().await;
        sleep(4 * GRACE).await;
        hall.close_round(1).await;
        hall.open_round(2, ["Cedar", "Elm"]).await;
        hall.cut_off(true);
        hall.start_pi(0);
        hall.play(OPENING).await;
        hall.cut_off(false);
        hall.settle().await;
        assert_eq!(hall.doubts(), ["guessed", "unwatched"], "{}", hall.story);
    });
}
