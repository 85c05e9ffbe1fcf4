//! Commands that reach a board later than they were meant to, or never.

use super::*;

#[test]
fn a_forfeit_that_waits_for_its_board_does_not_end_the_next_pairs_game() {
    for (result, whites_move) in [("0F-1F", None), ("0-1", None), ("1F-0F", Some("d2d4"))] {
        tell(async |hall| {
            hall.open_round(1, ["Ash", "Birch"]).await;
            hall.first_table().set_running(Some(Side::White));
            if let Some(uci) = whites_move {
                hall.play(uci).await;
            }
            hall.settle().await;
            hall.cut_off(true);
            hall.confirm(Some(result)).await;
            hall.set_up().await;
            hall.close_round(1).await;
            hall.open_round(2, ["Cedar", "Elm"]).await;
            hall.play(OPENING).await;
            hall.cut_off(false);
            hall.settle().await;
            assert_eq!(
                hall.console.board(BOARD)["view"]["phase"],
                "playing",
                "{result}"
            );
            assert_eq!(hall.leg(1)["result"], result);
            assert_eq!(
                (&hall.leg(2)["state"], &hall.leg(2)["plies"]),
                (&json!("playing"), &json!(6))
            );
            assert_eq!(hall.record(2).await["result"], "*");
            assert_eq!(hall.alerts(), NONE);
        });
    }
}

#[test]
fn a_result_does_not_end_a_game_that_is_only_guessed_to_be_its_own_and_stays_if_that_was_casual() {
    tell(async |hall| {
        hall.cut_off(true);
        hall.settle().await;
        hall.open_round(1, ["Ash", "Birch"]).await;
        hall.play(OPENING).await;
        hall.cut_off(false);
        hall.settle().await;
        assert_eq!(hall.doubts(), ["guessed"]);
        hall.confirm(Some("1-0")).await;
        hall.settle().await;
        assert_eq!(hall.console.board(BOARD)["view"]["phase"], "playing");
        let id = hall.leg(1)["game_id"].clone();
        hall.order(json!({"do": "assign_game", "game_id": id, "to": null}))
            .await;
        hall.settle().await;
        assert_eq!(hall.leg(1)["state"], "confirmed");
    });
}

#[test]
fn a_pairing_that_is_corrected_too_late_for_the_board_still_names_the_games_players() {
    tell(async |hall| {
        hall.open_round(1, ["Ash", "Birch"]).await;
        hall.cut_off(true);
        hall.pair(1, ["Cedar", "Elm"]).await;
        hall.play(FOOLS_MATE).await;
        hall.set_up().await;
        hall.cut_off(false);
        hall.settle().await;
        assert_eq!(hall.record(1).await["details"]["white"]["name"], "Cedar");
        assert_eq!(hall.alerts(), NONE);
    });
}

#[test]
fn a_past_game_takes_swapped_colours_and_loses_its_names_when_it_is_made_casual() {
    tell(async |hall| {
        hall.open_round(1, ["Ash", "Birch"]).await;
        hall.play(FOOLS_MATE).await;
        hall.set_up().await;
        hall.settle().await;
        let (before, id) = (hall.record(1).await, hall.leg(1)["game_id"].clone());
        hall.order(json!({"do": "swap_colours", "pairing": 1, "game": 1}))
            .await;
        hall.settle().await;
        let after = hall.record(1).await;
        assert_eq!(after["details"]["white"]["name"], "Birch");
        assert_eq!(after["time_control"], before["time_control"]);
        hall.order(json!({"do": "assign_game", "game_id": id, "to": null}))
            .await;
        hall.settle().await;
        let casual = hall
            .console
            .record(&hall.hub, BOARD, id.as_str().unwrap())
            .await;
        assert_eq!(casual["details"]["white"]["name"], Value::Null);
    });
}

#[test]
fn a_result_that_is_taken_back_gives_the_board_its_own_reason_again() {
    for (is_offline, leaves) in [(false, false), (false, true), (true, false), (true, true)] {
        tell(async |hall| {
            hall.open_round(1, ["Ash", "Birch"]).await;
            hall.play(FOOLS_MATE).await;
            hall.settle().await;
            hall.confirm(Some("1-0")).await;
            hall.settle().await;
            assert_eq!(hall.record(1).await["reason"], "td");
            hall.cut_off(is_offline);
            if leaves {
                hall.set_up().await;
            }
            hall.settle().await;
            hall.confirm(None).await;
            for _ in ["as the hub shows it at once", "as the board has it"] {
                hall.settle().await;
                let record = hall.record(1).await;
                let ending = json!([record["result"], record["reason"]]);
                assert_eq!(ending, json!(["0-1", "checkmate"]), "{}", hall.story);
                hall.cut_off(false);
            }
            assert_eq!(hall.alerts(), NONE);
        });
    }
}

#[test]
fn the_td_is_told_that_a_pending_decision_has_gone_with_the_hubs_journal() {
    tell(async |hall| {
        hall.open_round(1, ["Ash", "Birch"]).await;
        hall.play(OPENING).await;
        hall.cut_off(true);
        hall.settle().await;
        assert_eq!(
            hall.act("a", json!({"do": "penalty", "side": "white"}))
                .await,
            "pending"
        );
        hall.lose_hubs_journal().await;
        hall.cut_off(false);
        hall.settle().await;
        assert_eq!(hall.doubts(), ["recovered"]);
        let text = hall.console.doubts()[0]["text"].as_str().unwrap();
        assert!(text.contains("give it again"), "{text}");
    });
}

#[test]
fn an_unplugged_board_can_be_dismissed_once_no_game_is_in_play_there() {
    tell(async |hall| {
        hall.play(OPENING).await;
        hall.plug(false);
        hall.settle().await;
        assert_eq!(hall.alerts(), ["board_lost", "clock_lost"]);
        let alert = &hall.console.queue[0]["alert"]["id"];
        let dismiss = json!({"do": "dismiss", "alert": alert, "reason": "other"});
        assert_eq!(hall.act("a", dismiss.clone()).await, "stale");
        hall.act("b", json!({"do": "result", "result": "1-0"}))
            .await;
        assert_eq!(hall.act("c", dismiss.clone()).await, "taken");
        assert_eq!(hall.act("d", dismiss).await, "already_taken");
        hall.first_table().pi.stop(Stop::Clean).await;
        hall.start_pi(0);
        hall.settle().await;
        assert!(!hall.alerts().contains(&"board_lost"));
        assert_eq!(hall.console.why_unwatched(BOARD), Some("no_board"));
        hall.plug(true);
        hall.plug(false);
        hall.settle().await;
        assert!(hall.alerts().contains(&"board_lost"));
    });
}

#[test]
fn after_a_short_outage_a_command_is_pending_until_the_hub_has_what_it_led_to() {
    tell(async |hall| {
        hall.play(OPENING).await;
        hall.settle().await;
        let id = hall.console.board(BOARD)["game_id"].clone();
        let path = format!("/boards/1/games/{}", id.as_str().unwrap());
        // The hub and the board reconnect in either order.
        for notes in 1..=20 {
            hall.network.set_running(false);
            let note = json!({"do": "note", "text": notes.to_string()});
            assert_eq!(hall.act(&notes.to_string(), note).await, "pending");
            hall.network.set_running(true);
            for _ in 0..2_000 {
                let boards = hall.hub.get("/boards").await.unwrap().json();
                if boards[0]["link"]["pending"] == json!([]) {
                    break;
                }
                sleep(Duration::from_millis(10)).await;
            }
            let record = hall.hub.get(&path).await.unwrap().json();
            assert_eq!(list(&record["actions"]).len(), notes);
            hall.settle().await;
        }
    });
}

#[test]
fn a_ruling_is_accepted_once_though_its_board_has_forgotten_the_first_tap() {
    tell(async |hall| {
        hall.play(OPENING).await;
        hall.first_table().drop_flag(Side::White);
        hall.settle().await;
        let id = hall.console.board(BOARD)["game_id"].clone();
        let claim = json!({"do": "claim", "by": "black", "kind": "flag_fall", "pending": true});
        assert_eq!(hall.act("a", claim).await, "taken");
        hall.set_up().await;
        hall.settle().await;
        let backup = Snapshot::of(&hall.tables[0].pi.card);
        let accept = async |hall: &Hall, tap: &str| {
            let action =
                json!({"id": tap, "td": tap, "game_id": id, "ply": 6, "do": "accept", "ruling": 1});
            let reply = hall.hub.post("/boards/1/actions", action).await;
            reply.unwrap().json()["status"].take()
        };
        assert_eq!(accept(hall, "Chief").await, "taken");
        hall.first_table().pi.stop(Stop::PowerCut).await;
        backup.move_over(&hall.tables[0].pi.card);
        hall.settle().await;
        assert_eq!(accept(hall, "Deputy").await, "pending");
        hall.start_pi(0);
        hall.settle().await;
        let record = (hall.console.record(&hall.hub, BOARD, id.as_str().unwrap())).await;
        let actions = list(&record["actions"]).iter();
        let done = Vec::from_iter(actions.map(|it| &it["action"]["do"]));
        assert_eq!(done, ["claim", "accept"], "{}", hall.story);
        assert_eq!(hall.console.board(BOARD)["link"]["pending"], json!([]));
    });
}

#[test]
fn a_claim_that_is_left_to_the_td_gets_one_ruling_though_it_is_entered_twice() {
    tell(async |hall| {
        hall.open_round(1, ["Ash", "Birch"]).await;
        hall.play(OPENING).await;
        hall.settle().await;
        let claim = json!({"do": "claim", "by": "white", "kind": "touch_move", "pending": false});
        assert_eq!(hall.act("a", claim.clone()).await, "taken");
        assert_eq!(hall.act("b", claim).await, "already_taken");
        hall.settle().await;
        let record = hall.record(1).await;
        let statuses = list(&record["rulings"]).iter().map(|it| &it["status"]);
        assert_eq!(Vec::from_iter(statuses), ["pending"]);
    });
}

#[test]
fn a_result_is_entered_once_though_its_board_has_forgotten_the_first_tap() {
    tell(async |hall| {
        hall.open_round(1, ["Ash", "Birch"]).await;
        hall.play(OPENING).await;
        hall.set_up().await;
        hall.settle().await;
        let backup = Snapshot::of(&hall.tables[0].pi.card);
        let result = json!({"do": "result", "result": "1-0"});
        assert_eq!(hall.act_on_round(1, "a", result.clone()).await, "taken");
        hall.first_table().pi.stop(Stop::PowerCut).await;
        backup.move_over(&hall.tables[0].pi.card);
        hall.settle().await;
        assert_eq!(hall.act_on_round(1, "b", result).await, "pending");
        hall.start_pi(0);
        hall.settle().await;
        let record = hall.record(1).await;
        let results = list(&record["actions"]).iter();
        let results = results.filter(|it| it["action"]["do"] == "result");
        assert_eq!(results.count(), 1, "{}", hall.story);
        assert_eq!(hall.console.board(BOARD)["link"]["pending"], json!([]));
    });
}

#[test]
fn the_loss_of_a_hubs_journal_is_told_though_no_event_in_it_bore_on_the_round() {
    tell(async |hall| {
        hall.cut_off(true);
        hall.open_round(1, ["Ash", "Birch"]).await;
        let penalty = json!({"do": "penalty", "side": "white"});
        assert_eq!(hall.act("a", penalty).await, "pending");
        hall.lose_hubs_journal().await;
        hall.settle().await;
        assert!(hall.doubts().contains(&"recovered"), "{}", hall.story);
    });
}

#[test]
fn an_edit_of_a_past_game_is_made_or_comes_back_when_its_board_has_more_moves() {
    for (typed, comes_back) in [("Nf3 Nc6 Bc4 Bc5 a3", false), ("Nc3", true)] {
        tell(async |hall| {
            hall.open_round(1, ["Ash", "Birch"]).await;
            hall.play("e2e4 e7e5").await;
            hall.settle().await;
            hall.cut_off(true);
            hall.play("g1f3 b8c6 f1c4 f8c5").await;
            hall.set_up().await;
            hall.settle().await;
            let edit = json!({"do": "edit_moves", "after_ply": 2, "moves": typed});
            assert_eq!(hall.act("a", edit).await, "pending");
            hall.cut_off(false);
            hall.settle().await;
            let plies = hall.moves(1).await.len();
            assert_eq!(plies, if comes_back { 6 } else { 7 }, "{}", hall.story);
            assert_eq!(hall.alerts().contains(&"action_refused"), comes_back);
        });
    }
}

#[test]
fn a_board_is_told_its_players_again_if_older_ones_reach_it_after_the_hub_has_lost_power() {
    tell(async |hall| {
        hall.open_round(1, ["Ash", "Birch"]).await;
        hall.network.set_running(false);
        hall.pair(1, ["Cedar", "Elm"]).await;
        sleep(Duration::from_secs(1)).await;
        hall.hub.stop(Stop::PowerCut).await;
        hall.start_hub();
        hall.pair(1, ["Ash", "Birch"]).await;
        hall.play(OPENING).await;
        hall.settle().await;
        let named = hall.record(1).await["details"]["white"]["name"].take();
        assert_eq!(named, "Ash", "{}", hall.story);
    });
}

#[test]
fn names_that_the_hub_corrected_are_corrected_again_when_its_journal_is_refilled() {
    tell(async |hall| {
        hall.open_double_round(["Ash", "Birch"]).await;
        hall.play(FOOLS_MATE).await;
        hall.settle().await;
        hall.cut_off(true);
        hall.set_up().await;
        hall.play(OPENING).await;
        hall.set_up().await;
        hall.cut_off(false);
        hall.settle().await;
        let id = hall.console.round(1)["pairings"][0]["games"][1]["game_id"].clone();
        let backup = Snapshot::of(&hall.tables[0].pi.card);
        hall.order(json!({"do": "swap_colours", "pairing": 1, "game": 2}))
            .await;
        hall.settle().await;
        hall.first_table().pi.stop(Stop::PowerCut).await;
        backup.move_over(&hall.tables[0].pi.card);
        hall.lose_hubs_journal().await;
        hall.start_pi(0);
        hall.settle().await;
        let record = (hall.console.record(&hall.hub, BOARD, id.as_str().unwrap())).await;
        assert_eq!(record["details"]["white"]["name"], "Ash", "{}", hall.story);
    });
}

#[test]
fn the_loss_of_a_hubs_journal_is_still_told_after_the_tournament_is_put_back_from_a_copy() {
    tell(async |hall| {
        hall.open_round(1, ["Ash", "Birch"]).await;
        hall.play(OPENING).await;
        hall.lose_hubs_journal().await;
        hall.settle().await;
        hall.hub.stop(Stop::PowerCut).await;
        disk::delete(&hall.hub.state_dir.join("tournament.db"));
        hall.start_hub();
        hall.settle().await;
        let text = hall.console.doubts()[0]["text"].as_str().unwrap();
        assert!(text.contains("give it again"), "{text}");
    });
}

#[test]
fn an_edit_that_a_second_td_repeats_is_made_once_though_its_board_has_forgotten_it() {
    tell(async |hall| {
        hall.open_round(1, ["Ash", "Birch"]).await;
        hall.play(OPENING).await;
        hall.set_up().await;
        hall.settle().await;
        let backup = Snapshot::of(&hall.tables[0].pi.card);
        let [id, ply] = ["game_id", "plies"].map(|it| hall.leg(1)[it].clone());
        let edit = json!({"do": "edit_moves", "after_ply": 2, "moves": "d4", "drop_rest": true});
        assert_eq!(hall.act_on([&id, &ply], "a", edit.clone()).await, "taken");
        hall.settle().await;
        hall.first_table().pi.stop(Stop::PowerCut).await;
        backup.move_over(&hall.tables[0].pi.card);
        hall.start_pi(0);
        hall.settle().await;
        assert_eq!(hall.act_on([&id, &ply], "b", edit).await, "already_taken");
    });
}
