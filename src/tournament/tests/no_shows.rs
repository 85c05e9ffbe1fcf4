//! The clock is started on an absent player, and the next round is played on the same pieces.

use boardwatch_core::ActionKind;
use boardwatch_core::chess::{Outcome, Side};
use serde_json::json;

use super::hall::*;
use super::setting_up::problems;

fn no_show() -> TestHall {
    let mut hall = open_round(1, "A-B");
    hall.show_clock(1, Some(Side::White));
    hall.wait(60_000);
    hall.show_clock(1, None);
    hall
}

fn play_round_2(hall: &mut TestHall) {
    hall.close(1);
    hall.pair(2, "C-D");
    hall.start(2);
    hall.set_clock(1, [5, 5]);
    hall.wait(5_000);
    hall.play(1, MATE_BY_BLACK);
}

#[track_caller]
fn assert_round_2_has_the_game(hall: &mut TestHall, first: &str, result: &str) {
    assert_eq!(
        [hall.games(1, 1), hall.games(2, 1)],
        [[first], ["proposed 0-1"]]
    );
    assert_eq!(
        moves_in(&hall.pgn()),
        format!("{result} {MATE_BY_BLACK} 0-1")
    );
    assert_eq!(hall.seated(1), "C v D G/5");
    assert!(!hall.is_casual(&hall.game_at(1)));
    assert_eq!(hall.alerts(), [""; 0]);
}

#[test]
fn after_a_forfeit_that_is_entered_in_the_round() {
    for (forfeit, result) in [("0F-1F", "0-1"), ("0F-0F", "*")] {
        let mut hall = no_show();
        hall.confirm(1, 1, 1, forfeit);
        play_round_2(&mut hall);
        assert_round_2_has_the_game(&mut hall, &format!("confirmed {forfeit}"), result);
        assert_eq!([hall.doubts(1), hall.doubts(2)].concat(), [""; 0]);
    }
}

#[test]
fn after_a_forfeit_that_is_ruled_at_the_board() {
    let mut hall = no_show();
    let result = Outcome::BlackWins;
    hall.act(1, "TD", ActionKind::Result { result });
    play_round_2(&mut hall);
    assert_round_2_has_the_game(&mut hall, "proposed 0-1", "0-1");
}

#[test]
fn after_a_round_that_is_closed_unconfirmed() {
    let mut hall = no_show();
    play_round_2(&mut hall);
    assert_round_2_has_the_game(&mut hall, "not_started", "*");
}

#[test]
fn after_white_has_moved_and_the_pawn_is_put_back_in_the_next_round() {
    let mut hall = open_round(1, "A-B");
    hall.play(1, "e4");
    hall.close(1);
    hall.set_up(1);
    play_round_2(&mut hall);
    assert_round_2_has_the_game(&mut hall, "not_started", "*");
}

#[test]
fn with_the_board_offline_from_the_forfeit_until_the_next_game_is_over() {
    let mut hall = no_show();
    hall.connect(1, false);
    hall.confirm(1, 1, 1, "1F-0F");
    play_round_2(&mut hall);
    hall.connect(1, true);
    assert_round_2_has_the_game(&mut hall, "confirmed 1F-0F", "1-0");
    assert_eq!(hall.doubts(2), ["guessed"]);
}

#[test]
fn the_return_game_of_a_double_forfeit_is_watched() {
    let mut hall = no_show();
    hall.command(json!({"do": "set_double", "round": 1, "double": true}));
    hall.confirm(1, 1, 1, "0F-0F");
    assert_eq!(problems(&mut hall, 1), [""; 0]);
    hall.play(1, MATE_BY_BLACK);
    assert_eq!(hall.games(1, 1), ["confirmed 0F-0F", "proposed 0-1"]);
    assert_eq!(hall.seated(1), "B v A G/5");
}
