//! The roster, the handicap, imports and the readiness check.

use boardwatch_core::{ActionKind, EquipmentFault, Input};
use serde_json::json;
use shakmaty::Square;

use super::hall::*;
use crate::tournament::export::roster_csv;

fn minutes(hall: &mut TestHall, round: u16, board: u16) -> [i64; 2] {
    let game = &hall.pairing(round, board)["games"][0];
    ["white", "black"].map(|side| game[side]["seconds"].as_i64().unwrap() / 60)
}

pub fn problems(hall: &mut TestHall, board: u16) -> Vec<String> {
    let pairing = hall.pairing(1, board);
    let problems = pairing["problems"].as_array().unwrap().iter();
    problems
        .map(|problem| problem["kind"].as_str().unwrap().to_owned())
        .collect()
}

#[test]
fn the_roster_gives_established_provisional_and_new_players_their_handicaps() {
    let mut hall = TestHall::of(0);
    hall.enrol("A,1200,30,\nB,1900,30,\nC,1200,9,\nD,2050,30,\nE,,0,yes\nF,2050,30,\nG,1500,30,\nI,900,10,yes\nJ,2050,30,");
    hall.pair(1, "a-B C-D F-E G-H I-J");
    let expected = [[7, 3], [6, 4], [2, 5], [5, 5], [7, 3]];
    assert_eq!(
        [1, 2, 3, 4, 5].map(|board| minutes(&mut hall, 1, board)),
        expected
    );
}

#[test]
fn the_handicap_can_be_declined_in_the_round_or_at_the_board() {
    let mut hall = TestHall::of(1);
    hall.enrol("A,1200,30,\nB,1900,30,");
    hall.pair(1, "A-B");
    hall.start(1);
    let pairing = hall.id(1, 1);
    hall.command(json!({"do": "decline_handicap", "pairing": pairing, "declined": true}));
    assert_eq!(hall.seated(1), "A v B G/5");
    let mut details = Box::new(hall.view(1).details);
    details.handicap_declined = false;
    hall.act(
        1,
        "TD",
        ActionKind::Details {
            details,
            next: false,
            was: None,
        },
    );
    assert_eq!(minutes(&mut hall, 1, 1), [7, 3]);
}

#[test]
fn a_change_to_the_roster_reaches_only_games_that_have_not_begun() {
    let mut hall = TestHall::of(2);
    hall.enrol("A,1200,30,\nB,1200,30,\nC,1200,30,\nD,1200,30,");
    hall.pair(1, "A-B C-D");
    hall.start(1);
    hall.play(1, "e4 e5");
    for (was, name) in [("B", "Bee"), ("D", "D")] {
        hall.command(
            json!({"do": "set_player", "was": was, "name": name, "rating": 1900, "games": 30}),
        );
    }
    assert_eq!(
        [hall.seated(1), hall.seated(2)],
        ["A v Bee G/5", "C v D G/7 v G/3"]
    );
    let twice = hall.try_to(json!({"do": "set_player", "name": "a"}));
    assert_eq!(twice.unwrap_err(), "A is already on the roster.");
}

#[test]
fn games_played_count_toward_an_established_rating_once_and_into_the_next_tournament() {
    let mut hall = TestHall::of(0);
    hall.enrol("A,1200,9,\nB,1900,30,\nC,1200,9,");
    hall.run(1, "A-B C-D", &["1-0", "1F-0F"]);
    hall.start(1);
    hall.command(json!({"do": "close_round", "round": 1}));
    hall.command(json!({"do": "finish"}));
    let roster = ["A,1200,10,no", "B,1900,31,no", "C,1200,9,no", "D,NEW,0,no"];
    assert_eq!(rows(&roster_csv(&hall.tournament.roster)), roster);
    hall.pair(1, "A-B");
    assert_eq!(minutes(&mut hall, 1, 1), [7, 3]);
}

#[test]
fn the_rosters_own_rating_counts_and_one_from_pairings_follows_them() {
    let mut hall = TestHall::of(0);
    hall.enrol("A,1200,30,");
    let file = |rating| format!("White,Rtg,Black,Rtg\nA,1900,B,{rating}");
    hall.try_to_import(&file(1200), json!({})).unwrap();
    let notes = hall.try_to_import(&file(1900), json!({})).unwrap();
    assert!(
        notes.iter().any(|note| note.contains("A (1200)")),
        "{notes:?}"
    );
    assert_eq!(minutes(&mut hall, 1, 1), [7, 3]);
}

#[test]
fn each_section_has_its_boards_its_book_and_its_time_control() {
    let mut hall = TestHall::of(2);
    hall.try_to_import(
        "Section,Board,White,Black\nOpen,1,A,B\nClub,1,C,D",
        json!({}),
    )
    .unwrap();
    hall.command(
        json!({"do": "set_section", "section": "Open", "book": "fide", "time_control": "90+30"}),
    );
    hall.start(1);
    assert_eq!(
        [hall.seated(1), hall.seated(2)],
        ["A v B G/90;+30", "C v D G/5"]
    );
    assert_eq!(
        [hall.view(1).book, hall.view(2).book],
        ["fide", "palace-blitz"]
    );
    let path = hall.try_to(json!({"do": "set_section", "section": "Open", "book": "book.toml"}));
    assert!(path.unwrap_err().contains("not a built-in book"));
}

#[test]
fn pairing_again_keeps_a_game_that_has_begun_and_refuses_a_file_without_it() {
    let mut hall = TestHall::of(2);
    hall.pair(1, "A-B C-D");
    hall.start(1);
    hall.play(1, "e4 e5");
    hall.pair(1, "A-B C-E");
    assert_eq!(
        (hall.games(1, 1), hall.seated(2)),
        (vec!["playing".into()], "C v E G/5".into())
    );
    let dropped = hall.try_to_import("White,Black\nA,C", json!({"round": 1}));
    assert!(dropped.unwrap_err().contains("A v B on board 1"));
}

#[test]
fn a_file_with_both_games_of_each_pair_is_a_double_round() {
    let mut hall = TestHall::of(0);
    hall.try_to_import("Board,White,Black,Result\n1,A,B,1-0\n1,B,A,", json!({}))
        .unwrap();
    assert_eq!(hall.games(1, 1), ["proposed 1-0", "not_started"]);
}

#[test]
fn the_readiness_check_names_six_kinds_of_problem_at_their_boards() {
    let mut hall = TestHall::of(7);
    hall.enrol("G,1200,30,\nH,1900,30,");
    hall.pair(1, "A-B C-D E-F G-H I-J K-L M-N O-P");
    hall.connect(2, false);
    hall.input(3, Input::Square(Square::E2, None));
    hall.input(5, Input::Fault(EquipmentFault::ClockBattery, "Low.".into()));
    hall.play(6, "e4 e5");
    hall.input(7, Input::ClockLost);
    let found: Vec<_> = (1..=8)
        .map(|board| problems(&mut hall, board).join(" "))
        .collect();
    let expected = [
        "",
        "offline",
        "wrong_setup",
        "wrong_clock",
        "low_battery",
        "game_under_way",
        "no_clock",
        "",
    ];
    assert_eq!(found, expected);
    hall.set_clock(4, [7, 3]);
    assert_eq!(problems(&mut hall, 4), [""; 0]);
}
