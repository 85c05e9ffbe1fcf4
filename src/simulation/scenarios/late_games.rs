//! Games that come in late, whose pairing can only be guessed.

use std::time::SystemTime;

use super::*;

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
fn a_warm_up_is_not_surely_the_pairs_game_if_the_round_started_as_its_wifi_went() {
    tell(async |hall| {
        hall.pair(1, ["Ash", "Birch"]).await;
        hall.cut_off(true);
        hall.play("f2f3 e7e5").await;
        hall.order(json!({"do": "start_round", "round": 1})).await;
        hall.play("g2g4 d8h4").await;
        hall.settle().await;
        hall.cut_off(false);
        hall.settle().await;
        let is_placed = !hall.leg(1)["game_id"].is_null();
        assert!(!is_placed || hall.doubts() == ["guessed"], "{}", hall.story);
    });
}

#[test]
fn a_game_that_is_worked_out_after_the_first_was_decided_unseen_is_not_surely_the_return_game() {
    for was_clock_seen in [false, true] {
        tell(async |hall| {
            hall.open_double_round(["Ash", "Birch"]).await;
            hall.settle().await;
            if was_clock_seen {
                hall.first_table().set_running(Some(Side::White));
                hall.settle().await;
            }
            hall.plug(false);
            hall.play("c2c4 h7h5 g1h3 a7a6").await;
            hall.confirm(Some("1-0")).await;
            hall.settle().await;
            hall.plug(true);
            hall.settle().await;
            assert!(hall.doubts().contains(&"guessed"), "{}", hall.story);
        });
    }
}

#[test]
fn a_game_seen_to_begin_after_two_guessed_ones_is_the_return_game() {
    tell(async |hall| {
        hall.cut_off(true);
        hall.settle().await;
        hall.open_double_round(["Ash", "Birch"]).await;
        hall.play(OPENING).await;
        hall.set_up().await;
        hall.play(FOOLS_MATE).await;
        hall.set_up().await;
        hall.cut_off(false);
        hall.settle().await;
        hall.settle().await;
        hall.play("h2h4 h7h5 a2a3").await;
        hall.settle().await;
        let games = &hall.console.round(1)["pairings"][0]["games"];
        assert_eq!(games[1]["plies"], 3, "{}", hall.story);
    });
}

#[test]
fn a_warm_up_that_a_pi_works_out_just_after_the_round_starts_is_not_surely_the_pairs_game() {
    tell(async |hall| {
        hall.pair(1, ["Ash", "Birch"]).await;
        hall.first_table().pi.stop(Stop::Clean).await;
        hall.play("e2e4 e7e5 g1f3").await;
        hall.start_pi(0);
        sleep(Duration::from_secs(1)).await;
        hall.order(json!({"do": "start_round", "round": 1})).await;
        hall.settle().await;
        let is_placed = !hall.leg(1)["game_id"].is_null();
        assert!(!is_placed || hall.doubts() == ["guessed"], "{}", hall.story);
    });
}

#[test]
fn a_guess_keeps_its_place_though_the_hubs_clock_stood_for_longer_than_its_round_had_run() {
    tell(async |hall| {
        hall.cut_off(true);
        hall.settle().await;
        hall.open_double_round(["Ash", "Birch"]).await;
        hall.play("f2f3 e7e5").await;
        hall.cut_off(false);
        hall.settle().await;
        hall.hub.stop(Stop::Clean).await;
        hall.hub.calendar.set(std::time::UNIX_EPOCH);
        sleep(Duration::from_secs(300)).await;
        hall.play("g2g4 d8h4").await;
        hall.start_hub();
        hall.settle().await;
        assert_eq!(hall.leg(1)["result"], "0-1", "{}", hall.story);
        assert!(hall.doubts().contains(&"guessed"), "{}", hall.story);
    });
}
