//! Which game belongs to which pairing.

use boardwatch_core::ActionKind;
use boardwatch_core::chess::Outcome;
use serde_json::json;

use super::hall::*;

#[test]
fn with_no_round_no_game_is_casual_and_no_board_is_told_anything() {
    let mut hall = TestHall::of(1);
    hall.play(1, MATE_BY_BLACK);
    assert!(hall.tournament.casual_games().is_empty());
    assert_eq!(hall.seated(1), "? v ?");
}

#[test]
fn a_warm_up_and_a_post_mortem_are_casual_and_only_the_game_is_exported() {
    let mut hall = TestHall::of(1);
    hall.pair(1, "A-B");
    let warm_up = hall.game_at(1);
    hall.play(1, "d4 d5 c4");
    hall.start(1);
    hall.play(1, "e6 Nc3 Nf6");
    assert_eq!(hall.seated(1), "? v ?");
    assert_eq!(hall.games(1, 1), ["not_started"]);

    hall.set_up(1);
    assert_eq!(hall.seated(1), "A v B G/5");
    let game = hall.game_at(1);
    hall.play(1, MATE_BY_BLACK);
    hall.set_up(1);
    let post_mortem = hall.game_at(1);
    hall.play(1, "f3 e5 e4");
    assert_eq!(
        [warm_up, game, post_mortem].map(|id| hall.is_casual(&id)),
        [true, false, true]
    );
    assert_eq!(hall.games(1, 1), ["proposed 0-1"]);
    assert_eq!(moves_in(&hall.pgn()), "f3 e5 g4 Qh4# 0-1");
}

#[test]
fn a_round_that_is_started_late_can_count_the_games_under_way() {
    let mut hall = TestHall::of(1);
    hall.play(1, "f3 e5");
    hall.pair(1, "A-B");
    hall.command(json!({"do": "start_round", "round": 1, "count_games_under_way": true}));
    hall.play(1, "g4 Qh4#");
    assert_eq!(hall.seated(1), "A v B G/5");
    assert_eq!(moves_in(&hall.pgn()), "f3 e5 g4 Qh4# 0-1");
}

#[test]
fn a_move_tried_before_the_round_does_not_make_its_game_casual() {
    let mut hall = TestHall::of(1);
    hall.pair(1, "A-B");
    hall.play(1, "e4");
    hall.set_up(1);
    hall.start(1);
    hall.play(1, MATE_BY_BLACK);
    assert_eq!(hall.games(1, 1), ["proposed 0-1"]);
}

#[test]
fn a_false_start_or_an_annulled_game_leaves_the_pairing_to_be_played() {
    let mut hall = open_round(1, "A-B");
    hall.play(1, "e4 e5 Nf3");
    hall.set_up(1);
    hall.play(1, "d4 d5 c4 e6 Nc3 Nf6");
    assert_eq!(hall.games(1, 1), ["playing"]);
    hall.act(1, "TD", ActionKind::Annul);
    hall.set_up(1);
    assert_eq!(hall.games(1, 1), ["not_started"]);
    hall.play(1, "d4 d5 c4 e6 Nc3 Nf6");
    hall.set_up(1);
    assert_eq!(hall.games(1, 1), ["no_result"]);
}

#[test]
fn in_a_double_round_names_and_handicap_follow_the_player() {
    let mut hall = TestHall::of(1);
    hall.enrol("A,1200,30,\nB,1900,30,");
    hall.try_to_import("White,Black\nA,B", json!({"double": true}))
        .unwrap();
    hall.start(1);
    assert_eq!(hall.seated(1), "A v B G/7 v G/3");
    hall.play(1, MATE_BY_BLACK);
    hall.set_up(1);
    assert_eq!(hall.seated(1), "B v A G/3 v G/7");
    hall.play(1, MATE_BY_WHITE);
    assert_eq!(hall.games(1, 1), ["proposed 0-1", "proposed 1-0"]);
}

#[test]
fn a_board_that_is_cut_off_still_has_the_names_for_the_return_game() {
    let mut hall = open_round(1, "A-B");
    hall.command(json!({"do": "set_double", "round": 1, "double": true}));
    hall.connect(1, false);
    hall.play(1, MATE_BY_BLACK);
    hall.set_up(1);
    assert_eq!(hall.seated(1), "B v A G/5");
    hall.play(1, MATE_BY_WHITE);
    hall.connect(1, true);
    assert_eq!(hall.games(1, 1), ["proposed 0-1", "proposed 1-0"]);
}

#[test]
fn games_that_come_in_late_go_to_the_round_that_they_were_played_in() {
    let mut hall = TestHall::of(1);
    hall.pair(1, "A-B");
    hall.connect(1, false);
    hall.play(1, "d4 d5 c4 e6 Nc3 Nf6");
    hall.set_up(1);
    hall.start(1);
    hall.play(1, MATE_BY_BLACK);
    hall.set_up(1);
    hall.confirm(1, 1, 1, "0-1");
    hall.command(json!({"do": "close_round", "round": 1}));
    hall.pair(2, "C-D");
    hall.start(2);
    hall.connect(1, true);
    assert_eq!(moves_in(&hall.pgn()), "f3 e5 g4 Qh4# 0-1 *");
    assert_eq!(hall.seated(1), "C v D G/5");
}

#[test]
fn colours_can_be_swapped_and_the_return_game_follows() {
    let mut hall = open_round(1, "A-B");
    hall.command(json!({"do": "set_double", "round": 1, "double": true}));
    hall.play(1, "f3 e5");
    let pairing = hall.id(1, 1);
    hall.command(json!({"do": "swap_colours", "pairing": pairing, "game": 1}));
    assert_eq!(hall.seated(1), "B v A G/5");
    hall.play(1, "g4 Qh4#");
    hall.set_up(1);
    assert_eq!(hall.seated(1), "A v B G/5");
}

#[test]
fn colours_that_are_swapped_on_the_boards_own_page_are_swapped_in_the_round() {
    let mut hall = open_round(1, "A-B");
    let mut details = Box::new(hall.view(1).details);
    std::mem::swap(&mut details.players.white, &mut details.players.black);
    hall.act(
        1,
        "Pairings", // The name that the round's own commands go under.
        ActionKind::Details {
            details,
            next: false,
            was: None,
        },
    );
    assert_eq!(hall.pairing(1, 1)["games"][0]["white"]["name"], "B");
    assert_eq!(hall.seated(1), "B v A G/5");
}

#[test]
fn a_game_at_the_wrong_board_can_be_given_to_its_players() {
    let mut hall = open_round(2, "A-B C-D");
    hall.play(2, "f3 e5");
    let game_id = hall.game_at(2).game_id;
    let to = json!({"pairing": hall.id(1, 1), "game": 1});
    hall.command(json!({"do": "assign_game", "game_id": game_id, "board": 2, "to": to}));
    assert_eq!([hall.seated(1), hall.seated(2)], ["C v D G/5", "A v B G/5"]);
    hall.command(json!({"do": "assign_game", "game_id": game_id, "board": 2, "to": null}));
    assert!(hall.is_casual(&hall.game_at(2)));
    assert_eq!(hall.seated(2), "? v ?");
}

#[test]
fn a_game_goes_on_at_another_board_and_is_exported_as_one() {
    let mut hall = open_round(2, "A-B");
    hall.play(1, "e4 e5 Qh5");
    let (pairing, left) = (hall.id(1, 1), hall.game_at(1));
    hall.command(json!({"do": "move_pairing", "pairing": pairing, "board": 2, "resume": true}));
    let position = hall.position(1);
    hall.arrange(2, position);
    assert!(hall.is_casual(&left));
    hall.play(1, "a6");
    assert_eq!(hall.seated(2), "A v B G/5");
    hall.play(2, "Nc6 Bc4 Nf6 Qxf7#");
    assert_eq!(hall.games(1, 2), ["proposed 1-0"]);
    assert_eq!(moves_in(&hall.pgn()), format!("{MATE_BY_WHITE} 1-0"));
}

#[test]
fn a_pairing_with_no_sensor_board_waits_until_the_td_enters_a_forfeit() {
    let mut hall = open_round(1, "A-B C-D");
    hall.wait(90_000);
    let pairing = hall.pairing(1, 2);
    assert_eq!(
        (&pairing["has_sensors"], &pairing["games"][0]["waiting_s"]),
        (&json!(false), &json!(90))
    );
    hall.confirm(1, 2, 1, "1F-0F");
    assert_eq!(hall.games(1, 2), ["confirmed 1F-0F"]);
    let early = hall.try_to(json!({"do": "close_round", "round": 1}));
    assert!(early.unwrap_err().contains("for 1 of its games"));
}

#[test]
fn the_board_is_told_a_result_that_the_td_enters_and_takes_back() {
    let mut hall = open_round(1, "A-B");
    hall.play(1, "e4 e5");
    hall.confirm(1, 1, 1, "1/2-1/2");
    assert_eq!(hall.view(1).result, Outcome::Draw);
    hall.confirm(1, 1, 1, json!(null));
    assert_eq!(hall.games(1, 1), ["playing"]);
}

#[test]
fn a_confirmed_result_stands_when_the_board_later_says_otherwise() {
    let mut hall = open_round(1, "A-B");
    hall.play(1, MATE_BY_BLACK);
    hall.confirm(1, 1, 1, "0-1");
    hall.act(
        1,
        "Other TD",
        ActionKind::Result {
            result: Outcome::Draw,
        },
    );
    assert_eq!(hall.games(1, 1), ["confirmed 0-1"]);
    assert_eq!(hall.pairing(1, 1)["games"][0]["board_says"], "1/2-1/2");
}

#[test]
fn a_closed_round_takes_its_names_off_the_boards_and_frees_them_for_the_next() {
    let mut hall = open_round(1, "A-B");
    hall.pair(2, "B-A");
    let early = hall.try_to(json!({"do": "start_round", "round": 2}));
    assert!(early.unwrap_err().contains("both have board 1"));
    hall.command(json!({"do": "close_round", "round": 1, "leave_unconfirmed": true}));
    assert_eq!(hall.seated(1), "? v ?");
    hall.start(2);
    assert_eq!(hall.seated(1), "B v A G/5");
}

#[test]
fn two_boards_whose_games_share_an_id_keep_their_own_moves_and_results() {
    let mut hall = open_round(3, "A-B C-D");
    hall.play(1, MATE_BY_BLACK);
    hall.play(2, MATE_BY_WHITE);
    hall.play(3, "d4 d5");
    let games = [1, 2, 3].map(|board| hall.game_at(board));
    assert!(games.iter().all(|it| it.game_id == games[0].game_id));
    assert_eq!(
        games.each_ref().map(|it| hall.is_casual(it)),
        [false, false, true]
    );
    assert_eq!(
        moves_in(&hall.pgn()),
        format!("{MATE_BY_BLACK} 0-1 {MATE_BY_WHITE} 1-0")
    );

    let unclear =
        hall.try_to(json!({"do": "assign_game", "game_id": games[0].game_id, "to": null}));
    assert!(unclear.unwrap_err().contains("Say which in `board`"));
}

#[test]
fn a_game_whose_id_no_other_board_has_is_assigned_without_its_board() {
    let mut hall = open_round(1, "A-B");
    hall.play(1, "e4 e5");
    let game = hall.game_at(1);
    hall.command(json!({"do": "assign_game", "game_id": game.game_id, "to": null}));
    assert!(hall.is_casual(&game));
}
