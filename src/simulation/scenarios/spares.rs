//! A spare Pi that takes over, and the replaced one, which may be switched on again and send its backlog.

use std::mem;

use boardwatch_core::Input;

use super::*;

impl Hall {
    /// Returns the broken Pi, which will be heard if it is ever switched on.
    async fn replace_pi(&mut self) -> Pi {
        self.first_table().pi.stop(Stop::PowerCut).await;
        self.cut_off(false);
        let spare = self.new_pi(BOARD);
        let broken = mem::replace(&mut self.first_table().pi, spare);
        self.start_pi(0);
        broken
    }

    async fn hear_backlog_of(&mut self, mut broken: Pi) {
        broken.start(&self.network, &self.book);
        broken.sense(Input::BoardLost);
        self.settle().await;
        broken.stop(Stop::Clean).await;
        self.settle().await;
    }
}

#[test]
fn a_backlog_that_begins_with_the_last_rounds_names_is_not_taken_for_this_rounds_game() {
    tell(async |hall| {
        hall.open_round(1, ["Ash", "Birch"]).await;
        // The Pi is told of the swap, and its answer is still in its journal when it breaks.
        hall.order(json!({"do": "swap_colours", "pairing": 1, "game": 1}))
            .await;
        let white = |pi: &Pi| json!(pi.live().unwrap().view.details)["white"]["name"].take();
        for _ in 0..2_000 {
            if white(&hall.tables[0].pi) == "Ash" {
                sleep(Duration::from_millis(1)).await;
            }
        }
        assert_eq!(white(&hall.tables[0].pi), "Birch");
        hall.cut_off(true);
        hall.play(FOOLS_MATE).await;
        hall.set_up().await;
        let broken = hall.replace_pi().await;
        hall.settle().await;
        hall.close_round(1).await;
        hall.open_round(2, ["Cedar", "Elm"]).await;
        hall.hear_backlog_of(broken).await;
        hall.play(OPENING).await;
        hall.settle().await;
        assert_eq!(hall.leg(2)["plies"], 6, "{}", hall.story);
    });
}

#[test]
fn a_game_from_a_backlog_does_not_take_the_names_that_the_spare_holds_for_its_next_game() {
    tell(async |hall| {
        hall.cut_off(true);
        hall.play(FOOLS_MATE).await;
        hall.set_up().await;
        let broken = hall.replace_pi().await;
        hall.play(OPENING).await;
        hall.settle().await;
        let next = json!({"do": "details", "next": true, "details": {"white": {"name": "Elm"}}});
        assert_eq!(hall.act("a", next).await, "taken");
        hall.hear_backlog_of(broken).await;
        let games = hall.hub.get("/games").await.unwrap().json();
        let mate = find(&games, |it| it["result"] == "0-1");
        assert_eq!(mate["plies"], 4);
        assert_eq!(mate["details"]["white"]["name"], Value::Null);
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
fn an_edit_that_a_replaced_pis_backlog_overwrites_comes_back_unless_they_agree() {
    for (typed, comes_back) in [("a3 a6", false), ("a3 a6 b3", true)] {
        tell(async |hall| {
            hall.open_round(1, ["Ash", "Birch"]).await;
            hall.play(OPENING).await;
            hall.settle().await;
            hall.cut_off(true);
            hall.play("a2a3 a7a6").await;
            hall.set_up().await;
            let broken = hall.replace_pi().await;
            hall.settle().await;
            let edit = json!({"do": "edit_moves", "after_ply": 6, "moves": typed});
            assert_eq!(hall.act_on_round(1, "a", edit).await, "taken");
            hall.hear_backlog_of(broken).await;
            assert_eq!(hall.moves(1).await.len(), 8);
            let item = find(&hall.console.queue, |it| it["command"]["id"] == "a");
            let says = item["alert"]["text"].as_str().unwrap_or_default();
            assert_eq!(says.contains(typed), comes_back, "{}", hall.story);
            assert_eq!(item["urgency"] == "now", comes_back);
        });
    }
}

#[test]
fn a_game_that_went_with_a_pi_stays_doubted_though_its_round_was_closed_early_in_the_outage() {
    tell(async |hall| {
        hall.cut_off(true);
        hall.open_round(1, ["Ash", "Birch"]).await;
        hall.play(FOOLS_MATE).await;
        hall.close_round(1).await;
        hall.set_up().await;
        sleep(2 * GRACE).await;
        hall.replace_pi().await;
        hall.settle().await;
        assert_eq!(hall.doubts(), ["unwatched"], "{}", hall.story);
    });
}

#[test]
fn a_no_shows_forfeit_that_only_the_replaced_pi_hears_does_not_decide_the_next_pairs_game() {
    tell(async |hall| {
        hall.pair(1, ["Ash", "Birch"]).await;
        let mut broken = hall.replace_pi().await;
        hall.settle().await;
        hall.order(json!({"do": "start_round", "round": 1})).await;
        hall.settle().await;
        hall.first_table().set_running(Some(Side::White));
        hall.settle().await;
        broken.start(&hall.network, &hall.book);
        broken.sense(Input::BoardLost);
        hall.settle().await;
        hall.cut_off(true);
        hall.confirm(Some("0F-1F")).await;
        hall.settle().await;
        broken.stop(Stop::Clean).await;
        hall.set_up().await;
        hall.close_round(1).await;
        hall.cut_off(false);
        hall.settle().await;
        hall.open_round(2, ["Cedar", "Elm"]).await;
        hall.play("a2a3 a7a6 b2b3 b7b6").await;
        hall.signal_with_kings([Square::E4, Square::D5]).await;
        hall.set_up().await;
        hall.settle().await;
        assert_eq!(hall.leg(1)["result"], "0F-1F");
        assert_eq!(hall.record(2).await["result"], "1-0", "{}", hall.story);
    });
}

#[test]
fn a_no_shows_game_that_is_sent_again_while_the_replaced_pi_is_on_does_not_decide_the_next_round() {
    tell(async |hall| {
        let mut broken = hall.replace_pi().await;
        hall.settle().await;
        hall.open_round(1, ["Ash", "Birch"]).await;
        hall.first_table().set_running(Some(Side::White));
        hall.settle().await;
        hall.confirm(Some("0F-1F")).await;
        hall.settle().await;
        hall.close_round(1).await;
        hall.cut_off(true);
        broken.start(&hall.network, &hall.book);
        broken.sense(Input::BoardLost);
        hall.lose_hubs_journal().await;
        hall.settle().await;
        hall.pair(2, ["Cedar", "Elm"]).await;
        hall.order(json!({"do": "start_round", "round": 2})).await;
        hall.settle().await;
        hall.cut_off(false);
        hall.settle().await;
        hall.set_up().await;
        hall.play(OPENING).await;
        hall.settle().await;
        assert_eq!(hall.leg(2)["plies"], 6, "{}", hall.story);
    });
}

#[test]
fn a_replaced_pi_that_is_heard_does_not_end_the_wait_for_the_spares_backlog() {
    tell(async |hall| {
        let broken = hall.replace_pi().await;
        hall.settle().await;
        hall.open_round(1, ["Ash", "Birch"]).await;
        hall.cut_off(true);
        hall.play(FOOLS_MATE).await;
        hall.settle().await;
        hall.close_round(1).await;
        hall.hear_backlog_of(broken).await;
        hall.cut_off(false);
        hall.settle().await;
        assert_eq!(hall.leg(1)["plies"], 4, "{}", hall.story);
    });
}
