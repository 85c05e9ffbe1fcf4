//! A pairing's moves and terms, once the TD has put them right.

use serde_json::{Value, json};

use super::hall::*;
use crate::games::python_chess::read_pgn;

fn enter(hall: &mut TestHall, moves: &str, seen: &str) -> Result<(), String> {
    let pairing = hall.id(1, 1);
    hall.try_to(
        json!({"do": "enter_moves", "pairing": pairing, "game": 1, "moves": moves, "seen": seen}),
    )
}

/// How many plies python-chess finds in each game of the export, and of the broadcast.
fn plies(hall: &TestHall) -> [Vec<usize>; 2] {
    let count = |game: &Value| game["moves"].as_array().unwrap().len();
    let broadcast = hall.broadcast(hall.last_offset()).remove(0).1;
    [hall.pgn(), broadcast].map(|pgn| read_pgn(&pgn).iter().map(count).collect())
}

#[test]
fn a_game_with_no_sensor_board_is_entered_from_its_scoresheet_and_broadcast_once_it_is_over() {
    let mut hall = open_round(0, "A-B");
    assert!(
        enter(&mut hall, "1. f3 e5 2. g5", "")
            .unwrap_err()
            .contains("move 2, \"g5\"")
    );
    for _ in 0..2 {
        enter(&mut hall, "1.f3 e5 2.g4?? ♛h4# 0-1", "").unwrap();
    }
    assert_eq!(hall.pairing(1, 1)["games"][0]["scoresheet"]["td"], "TD");
    assert!(
        enter(&mut hall, "e4", "")
            .unwrap_err()
            .contains("TD has just entered other moves")
    );
    assert!(
        hall.pgn()
            .replace('\n', " ")
            .contains("4 half-moves that the TD entered")
    );
    assert_eq!(plies(&hall), [[4], [0]]);
    hall.pair(1, "A-B");
    hall.confirm(1, 1, 1, "0-1");
    assert_eq!(plies(&hall), [[4], [4]]);
    enter(&mut hall, "", MATE_BY_BLACK).unwrap();
    assert_eq!(plies(&hall), [[0], [0]]);
}

#[test]
fn a_chess960_scoresheet_starts_from_its_fen_tag() {
    let mut hall = open_round(0, "A-B");
    hall.command(json!({"do": "set_section", "section": "", "variant": "chess960"}));
    let text = "[FEN \"bqnbrkrn/pppppppp/8/8/8/8/PPPPPPPP/BQNBRKRN w KQkq - 0 1\"] 1. 0-0 Nb6";
    enter(&mut hall, text, "").unwrap();
    assert_eq!(read_pgn(&hall.pgn())[0]["moves"], json!(["f1g1", "c8b6"]));
}

#[test]
fn a_game_that_a_board_has_takes_no_scoresheet() {
    let mut hall = open_round(1, "A-B");
    hall.play(1, "e4 e5");
    assert!(
        enter(&mut hall, "d4", "")
            .unwrap_err()
            .contains("Edit its moves")
    );
}

#[test]
fn moves_that_were_made_between_two_pis_are_entered_at_the_second_and_join_the_two() {
    let mut hall = open_round(1, "A-B");
    hall.play(1, "e4 e5 Nf3 Nc6");
    hall.connect(1, false);
    hall.play(1, "Bb5 a6");
    hall.replace_pi(1);
    hall.play(1, "Ba4 Nf6 d3 Be7");
    assert_eq!(plies(&hall), [vec![4, 4], vec![4]]);
    let edit = json!({"do": "edit_moves", "after_ply": 0, "moves": "e4 e5 Nf3 Nc6 Bb5 a6",
                      "from": crate::games::due_start(Default::default())});
    hall.act(1, "TD", serde_json::from_value(edit).unwrap());
    assert_eq!(plies(&hall), [[10], [10]]);
}

#[test]
fn times_go_with_the_players_when_a_past_games_colours_are_swapped_and_outlast_a_new_name() {
    let mut hall = TestHall::of(1);
    hall.try_to_import("White,Rating,Black,Rating\nA,1200,B,1900", json!({}))
        .unwrap();
    hall.start(1);
    hall.play(1, MATE_BY_BLACK);
    hall.set_up(1);
    let times = |hall: &TestHall| {
        let tags = &read_pgn(&hall.pgn())[0]["tags"];
        ["White", "WhiteTimeControl", "BlackTimeControl"]
            .map(|it| tags[it].as_str().unwrap().to_owned())
    };
    assert_eq!(times(&hall), ["A", "420", "180"]);
    let pairing = hall.id(1, 1);
    hall.command(json!({"do": "swap_colours", "pairing": pairing, "game": 1}));
    hall.command(json!({"do": "set_player", "was": "B", "name": "C", "rating": 1900}));
    hall.command(json!({"do": "set_section", "section": "", "time_control": "G/25"}));
    assert_eq!(times(&hall), ["C", "180", "420"]);
}

#[test]
fn an_import_says_what_it_takes_each_bye_to_be_worth() {
    let file = "White,Black\nA,B\nC,BYE\nD,half-point bye\nE,not paired";
    let notes = TestHall::of(0)
        .try_to_import(file, json!({}))
        .unwrap()
        .join(" ");
    for said in [
        "C has no opponent (\"BYE\"), which is taken to be worth 1 point.",
        "D has no opponent (\"half-point bye\"), which is taken to be worth half a point.",
        "E has no opponent (\"not paired\"), which is taken to be worth no point.",
    ] {
        assert!(notes.contains(said), "{notes}");
    }
}
