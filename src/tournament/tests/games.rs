//! Which game belongs to which pairing.

use boardwatch_core::ActionKind;
use boardwatch_core::chess::Outcome;
use serde_json::json;

use super::club::*;

fn open_round(boards: u16, pairs: &str) -> Club {
    let mut club = Club::of(boards);
    club.pair(1, pairs);
    club.start(1);
    club
}

#[test]
fn with_no_round_no_game_is_casual_and_no_board_is_told_anything() {
    let mut club = Club::of(1);
    club.play(1, MATE_BY_BLACK);
    assert!(club.tournament.casual_games().is_empty());
    assert_eq!(club.seated(1), "? v ?");
}

#[test]
fn a_warm_up_and_a_post_mortem_are_casual_and_only_the_game_is_exported() {
    let mut club = Club::of(1);
    club.pair(1, "A-B");
    let warm_up = club.game_at(1);
    club.play(1, "d4 d5 c4");
    club.start(1);
    club.play(1, "e6 Nc3 Nf6");
    assert_eq!(club.seated(1), "? v ?");
    assert_eq!(club.games(1, 1), ["not_started"]);

    club.set_up(1);
    assert_eq!(club.seated(1), "A v B G/5");
    let game = club.game_at(1);
    club.play(1, MATE_BY_BLACK);
    club.set_up(1);
    let post_mortem = club.game_at(1);
    club.play(1, "f3 e5 e4");
    assert_eq!(
        [warm_up, game, post_mortem].map(|id| club.is_casual(&id)),
        [true, false, true]
    );
    assert_eq!(club.games(1, 1), ["proposed 0-1"]);
    assert_eq!(moves_in(&club.pgn()), "f3 e5 g4 Qh4# 0-1");
}

#[test]
fn a_round_that_is_started_late_can_count_the_games_under_way() {
    let mut club = Club::of(1);
    club.play(1, "f3 e5");
    club.pair(1, "A-B");
    club.obey(json!({"do": "start_round", "round": 1, "count_games_under_way": true}));
    club.play(1, "g4 Qh4#");
    assert_eq!(club.seated(1), "A v B G/5");
    assert_eq!(moves_in(&club.pgn()), "f3 e5 g4 Qh4# 0-1");
}

#[test]
fn a_move_tried_before_the_round_does_not_make_its_game_casual() {
    let mut club = Club::of(1);
    club.pair(1, "A-B");
    club.play(1, "e4");
    club.set_up(1);
    club.start(1);
    club.play(1, MATE_BY_BLACK);
    assert_eq!(club.games(1, 1), ["proposed 0-1"]);
}

#[test]
fn a_false_start_or_an_annulled_game_leaves_the_pairing_to_be_played() {
    let mut club = open_round(1, "A-B");
    club.play(1, "e4 e5 Nf3");
    club.set_up(1);
    club.play(1, "d4 d5 c4 e6 Nc3 Nf6");
    assert_eq!(club.games(1, 1), ["playing"]);
    club.act(1, "TD", ActionKind::Annul);
    club.set_up(1);
    assert_eq!(club.games(1, 1), ["not_started"]);
    club.play(1, "d4 d5 c4 e6 Nc3 Nf6");
    club.set_up(1);
    assert_eq!(club.games(1, 1), ["no_result"]);
}

#[test]
fn in_a_double_round_names_and_handicap_follow_the_player() {
    let mut club = Club::of(1);
    club.enrol("A,1200,30,\nB,1900,30,");
    club.try_to_import("White,Black\nA,B", json!({"double": true}))
        .unwrap();
    club.start(1);
    assert_eq!(club.seated(1), "A v B G/7 v G/3");
    club.play(1, MATE_BY_BLACK);
    club.set_up(1);
    assert_eq!(club.seated(1), "B v A G/3 v G/7");
    club.play(1, MATE_BY_WHITE);
    assert_eq!(club.games(1, 1), ["proposed 0-1", "proposed 1-0"]);
}

#[test]
fn a_board_that_is_cut_off_still_has_the_names_for_the_return_game() {
    let mut club = open_round(1, "A-B");
    club.obey(json!({"do": "set_double", "round": 1, "double": true}));
    club.connect(1, false);
    club.play(1, MATE_BY_BLACK);
    club.set_up(1);
    assert_eq!(club.seated(1), "B v A G/5");
    club.play(1, MATE_BY_WHITE);
    club.connect(1, true);
    assert_eq!(club.games(1, 1), ["proposed 0-1", "proposed 1-0"]);
}

#[test]
fn games_that_come_in_late_go_to_the_round_that_they_were_played_in() {
    let mut club = Club::of(1);
    club.pair(1, "A-B");
    club.connect(1, false);
    club.play(1, "d4 d5 c4 e6 Nc3 Nf6");
    club.set_up(1);
    club.start(1);
    club.play(1, MATE_BY_BLACK);
    club.set_up(1);
    club.confirm(1, 1, 1, "0-1");
    club.obey(json!({"do": "close_round", "round": 1}));
    club.pair(2, "C-D");
    club.start(2);
    club.connect(1, true);
    assert_eq!(moves_in(&club.pgn()), "f3 e5 g4 Qh4# 0-1 *");
    assert_eq!(club.seated(1), "C v D G/5");
}

#[test]
fn colours_can_be_swapped_and_the_return_game_follows() {
    let mut club = open_round(1, "A-B");
    club.obey(json!({"do": "set_double", "round": 1, "double": true}));
    club.play(1, "f3 e5");
    let pairing = club.id(1, 1);
    club.obey(json!({"do": "swap_colours", "pairing": pairing, "game": 1}));
    assert_eq!(club.seated(1), "B v A G/5");
    club.play(1, "g4 Qh4#");
    club.set_up(1);
    assert_eq!(club.seated(1), "A v B G/5");
}

#[test]
fn colours_that_are_swapped_on_the_boards_own_page_are_swapped_in_the_round() {
    let mut club = open_round(1, "A-B");
    let mut details = Box::new(club.view(1).details);
    std::mem::swap(&mut details.players.white, &mut details.players.black);
    club.act(
        1,
        "TD",
        ActionKind::Details {
            details,
            next: false,
        },
    );
    assert_eq!(club.pairing(1, 1)["games"][0]["white"]["name"], "B");
    assert_eq!(club.seated(1), "B v A G/5");
}

#[test]
fn a_game_at_the_wrong_board_can_be_given_to_its_players() {
    let mut club = open_round(2, "A-B C-D");
    club.play(2, "f3 e5");
    let to = json!({"pairing": club.id(1, 1), "game": 1});
    club.obey(json!({"do": "assign_game", "game_id": club.game_at(2), "to": to}));
    assert_eq!([club.seated(1), club.seated(2)], ["C v D G/5", "A v B G/5"]);
    club.obey(json!({"do": "assign_game", "game_id": club.game_at(2), "to": null}));
    assert!(club.is_casual(&club.game_at(2)));
    assert_eq!(club.seated(2), "? v ?");
}

#[test]
fn a_game_goes_on_at_another_board_and_is_exported_as_one() {
    let mut club = open_round(2, "A-B");
    club.play(1, "e4 e5 Qh5");
    let (pairing, left) = (club.id(1, 1), club.game_at(1));
    club.obey(json!({"do": "move_pairing", "pairing": pairing, "board": 2, "resume": true}));
    let position = club.position(1);
    club.arrange(2, position);
    assert!(club.is_casual(&left));
    club.play(1, "a6");
    assert_eq!(club.seated(2), "A v B G/5");
    club.play(2, "Nc6 Bc4 Nf6 Qxf7#");
    assert_eq!(club.games(1, 2), ["proposed 1-0"]);
    assert_eq!(moves_in(&club.pgn()), format!("{MATE_BY_WHITE} 1-0"));
}

#[test]
fn a_pairing_with_no_sensor_board_waits_until_the_td_enters_a_forfeit() {
    let mut club = open_round(1, "A-B C-D");
    club.wait(90_000);
    let pairing = club.pairing(1, 2);
    assert_eq!(
        (&pairing["has_sensors"], &pairing["games"][0]["waiting_s"]),
        (&json!(false), &json!(90))
    );
    club.confirm(1, 2, 1, "1F-0F");
    assert_eq!(club.games(1, 2), ["confirmed 1F-0F"]);
    let early = club.try_to(json!({"do": "close_round", "round": 1}));
    assert!(early.unwrap_err().contains("for 1 of its games"));
}

#[test]
fn the_board_is_told_a_result_that_the_td_enters_and_takes_back() {
    let mut club = open_round(1, "A-B");
    club.play(1, "e4 e5");
    club.confirm(1, 1, 1, "1/2-1/2");
    assert_eq!(club.view(1).result, Outcome::Draw);
    club.confirm(1, 1, 1, json!(null));
    assert_eq!(club.games(1, 1), ["playing"]);
}

#[test]
fn a_confirmed_result_stands_when_the_board_later_says_otherwise() {
    let mut club = open_round(1, "A-B");
    club.play(1, MATE_BY_BLACK);
    club.confirm(1, 1, 1, "0-1");
    club.act(
        1,
        "Other TD",
        ActionKind::Result {
            result: Outcome::Draw,
        },
    );
    assert_eq!(club.games(1, 1), ["confirmed 0-1"]);
    assert_eq!(club.pairing(1, 1)["games"][0]["board_says"], "1/2-1/2");
}

#[test]
fn a_closed_round_takes_its_names_off_the_boards_and_frees_them_for_the_next() {
    let mut club = open_round(1, "A-B");
    club.pair(2, "B-A");
    let early = club.try_to(json!({"do": "start_round", "round": 2}));
    assert!(early.unwrap_err().contains("both have board 1"));
    club.obey(json!({"do": "close_round", "round": 1, "leave_unconfirmed": true}));
    assert_eq!(club.seated(1), "? v ?");
    club.start(2);
    assert_eq!(club.seated(1), "B v A G/5");
}
