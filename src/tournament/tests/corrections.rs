//! Putting a round right: by a corrected file, and by hand.

use serde_json::{Value, json};

use super::hall::*;
use crate::tournament::export::{ExportFilter, results_csv};

/// Each pairing's board and first game.
fn boards(hall: &mut TestHall, round: u16) -> Vec<String> {
    let round = hall.round(round);
    let pairings = round["pairings"].as_array().unwrap().iter().map(|it| {
        let [white, black] = ["white", "black"].map(|side| it["games"][0][side]["name"].as_str());
        format!("{} {}-{}", it["board"], white.unwrap(), black.unwrap())
    });
    pairings.collect()
}

fn results(hall: &TestHall) -> Vec<String> {
    rows(&results_csv(&hall.tournament, &ExportFilter::default()))
}

fn double_round(boards: u16, pairs: &str) -> TestHall {
    let mut hall = open_round(boards, pairs);
    hall.command(json!({"do": "set_double", "round": 1, "double": true}));
    hall
}

fn assign(hall: &mut TestHall, board: u16, game: &str, to: Value) {
    hall.command(json!({"do": "assign_game", "game_id": game, "board": board, "to": to}));
}

#[test]
fn a_double_round_stays_double() {
    let mut hall = double_round(2, "A-B C-D");
    hall.play(1, "e4 e5");
    hall.pair(1, "A-B C-E F-G");
    assert_eq!(hall.round(1)["games"], 6);
    let expected = [
        "Board 2, C v E: new.",
        "Board 3, F v G: new.",
        "Board 2, C v D: removed.",
    ];
    assert_eq!(hall.changes, expected);
}

#[test]
fn a_moved_pair_and_swapped_colours_are_kept_and_named() {
    let mut hall = open_round(0, "A-B C-D E-F");
    let [first, third] = [1, 3].map(|board| hall.id(1, board));
    hall.command(json!({"do": "move_pairing", "pairing": first, "board": 4}));
    hall.command(json!({"do": "swap_colours", "pairing": third, "game": 1}));
    hall.pair(1, "A-B C-D E-F G-H");
    assert_eq!(boards(&mut hall, 1), ["1 G-H", "2 C-D", "3 F-E", "4 A-B"]);
    let expected = [
        "Board 1, G v H: new.",
        "Board 3, F v E: keeps its swapped colours.",
        "Board 4, A v B: keeps its move from board 1.",
    ];
    assert_eq!(hall.changes, expected);

    hall.pair(1, "C-D F-E");
    assert_eq!(boards(&mut hall, 1), ["1 C-D", "2 F-E"]);
    assert_eq!(
        hall.changes[3],
        "Board 4, A v B: removed, which undoes its move from board 1."
    );
}

#[test]
fn a_renumbered_section_stays_where_the_td_put_it() {
    let mut hall = TestHall::of(0);
    hall.pair(1, "A-B C-D");
    hall.command(json!({"do": "number_from", "round": 1, "section": "", "board": 21}));
    hall.pair(1, "A-B C-E F-G");
    assert_eq!(boards(&mut hall, 1), ["21 A-B", "22 C-E", "23 F-G"]);
}

#[test]
fn a_file_with_no_section_or_round_is_placed_by_its_players() {
    let mut hall = TestHall::of(0);
    let import = |hall: &mut TestHall, pairs: &str, options| {
        hall.try_to_import(&format!("White,Black\n{pairs}"), options)
            .unwrap()
    };
    import(&mut hall, "A,B\nC,D", json!({"section": "Open"}));
    import(&mut hall, "E,F\nG,H", json!({"section": "Club"}));
    hall.start(1);
    let notes = import(&mut hall, "E,F\nG,X\nY,Z", json!({}));
    assert!(notes[1].contains("corrects that round"), "{notes:?}");
    assert_eq!(
        boards(&mut hall, 1),
        ["1 A-B", "2 C-D", "3 E-F", "4 G-X", "5 Y-Z"]
    );
    assert_eq!(hall.pairing(1, 5)["section"], "Club");

    let notes = import(&mut hall, "A,C\nD,B", json!({}));
    assert!(notes[1].contains("taken for round 2"), "{notes:?}");
    assert_eq!(hall.pairing(2, 1)["section"], "Open");
}

#[test]
fn a_section_that_is_named_only_the_second_time_is_not_paired_twice() {
    let mut hall = open_round(1, "A-B C-D");
    hall.play(1, "e4 e5");
    hall.try_to_import(
        "White,Black\nA,B\nC,D",
        json!({"round": 1, "section": "Open"}),
    )
    .unwrap();
    assert_eq!(boards(&mut hall, 1), ["1 A-B", "2 C-D"]);
    assert_eq!(hall.games(1, 1), ["playing"]);
    assert_eq!(
        hall.changes[0],
        "Board 1, A v B: goes into section \"Open\"."
    );
}

#[test]
fn a_file_mends_the_spelling_and_colours_of_a_pair_that_has_begun() {
    let mut hall = TestHall::of(1);
    let import = |hall: &mut TestHall, pairs: &str| {
        hall.try_to_import(&format!("White,Black\n{pairs}"), json!({"round": 1}))
    };
    import(
        &mut hall,
        "Frist Player,Second Player\nThird One,Fourth One",
    )
    .unwrap();
    hall.start(1);
    hall.play(1, MATE_BY_BLACK);
    hall.confirm(1, 2, 1, "1-0");
    import(
        &mut hall,
        "Second Player,First Player\nFourth One,Third One",
    )
    .unwrap();
    assert_eq!(hall.seated(1), "Second Player v First Player G/5");
    assert_eq!(
        [hall.games(1, 1), hall.games(1, 2)],
        [["proposed 0-1"], ["confirmed 0-1"]]
    );
    let expected = [
        "Board 1, Second Player v First Player: the colours are swapped; Frist Player becomes \
         First Player; game 1 now goes to First Player (0-1).",
        "Board 2, Fourth One v Third One: the colours are swapped; game 1 now goes to Third One (0-1).",
    ];
    assert_eq!(hall.changes, expected);
    let stranger = import(
        &mut hall,
        "Second Player,Somebody Else\nFourth One,Third One",
    );
    assert!(stranger.unwrap_err().contains("is not in this file"));
}

#[test]
fn two_pairs_at_each_others_boards_are_put_right_after_their_first_games() {
    for has_return_begun in [false, true] {
        let mut hall = double_round(2, "A-B C-D");
        hall.play(1, MATE_BY_BLACK);
        hall.play(2, MATE_BY_WHITE);
        hall.confirm(1, 1, 1, "0-1");
        (1..=2).for_each(|board| hall.set_up(board));
        if has_return_begun {
            hall.play(2, "d4 d5");
        }
        let to = json!({"pairing": hall.id(1, 1), "game": 1});
        assign(&mut hall, 2, "1", to);
        assert_eq!([hall.seated(1), hall.seated(2)], ["D v C G/5", "B v A G/5"]);
        hall.play(2, "c4 e5");
        assert_eq!(hall.games(1, 1), ["confirmed 0-1", "not_started"]);
        assert_eq!(hall.games(1, 2), ["proposed 1-0", "playing"]);
    }
}

#[test]
fn a_swap_that_gives_one_player_white_twice_is_warned_of() {
    let mut hall = double_round(1, "A-B");
    hall.play(1, MATE_BY_BLACK);
    hall.set_up(1);
    hall.play(1, "e4 e5");
    let pairing = hall.id(1, 1);
    hall.command(json!({"do": "swap_colours", "pairing": pairing, "game": 1}));
    assert_eq!(
        hall.pairing(1, 1)["warnings"],
        json!(["B has White in both games."])
    );
    hall.command(json!({"do": "swap_colours", "pairing": pairing, "game": 2}));
    assert_eq!(hall.pairing(1, 1)["warnings"], json!([]));
}

#[test]
fn a_warm_up_that_is_made_casual_takes_its_confirmed_result_with_it() {
    for (moves, result) in [(MATE_BY_BLACK, "0-1"), ("d4 d5 c4 e6 Nc3 Nf6", "1-0")] {
        let mut hall = open_round(1, "A-B");
        hall.play(1, moves);
        hall.confirm(1, 1, 1, result);
        assign(&mut hall, 1, "1", json!(null));
        assert_eq!(hall.games(1, 1), ["not_started"]);
        hall.set_up(1);
        hall.play(1, MATE_BY_WHITE);
        assert_eq!(hall.games(1, 1), ["proposed 1-0"]);
    }
}

#[test]
fn a_result_that_was_entered_before_a_late_game_came_in_stays_when_that_is_made_casual() {
    let mut hall = open_round(1, "A-B");
    hall.connect(1, false);
    hall.play(1, MATE_BY_BLACK);
    hall.confirm(1, 1, 1, "1-0");
    hall.connect(1, true);
    hall.answer(1, "It was casual");
    assert_eq!(hall.games(1, 1), ["confirmed 1-0"]);
}

#[test]
fn the_handicap_is_only_for_games_of_the_length_that_its_table_is_for() {
    let mut hall = TestHall::of(1);
    hall.enrol("A,1200,30,\nB,1500,30,");
    hall.pair(1, "A-B");
    hall.start(1);
    for (control, seated, has_handicap) in [("G/25", "G/25", false), ("G/5", "G/5 v G/4", true)] {
        hall.command(json!({"do": "set_section", "section": "", "time_control": control}));
        assert_eq!(hall.seated(1), format!("A v B {seated}"));
        assert_eq!(hall.pairing(1, 1)["has_handicap"], has_handicap);
    }
}

#[test]
fn a_new_time_control_leaves_closed_rounds_and_finished_games_alone() {
    let mut hall = TestHall::of(1);
    let set = |hall: &mut TestHall, control| {
        hall.command(
            json!({"do": "set_section", "section": "", "book": "fide", "time_control": control}),
        );
    };
    hall.pair(1, "A-B");
    set(&mut hall, "G/25");
    hall.run(1, "A-B", &["1-0"]);
    hall.pair(2, "B-A C-D");
    hall.start(2);
    hall.play(1, MATE_BY_BLACK);
    let before = hall.pgn();
    set(&mut hall, "G/60");
    let control = |(round, board)| hall.pairing(round, board)["games"][0]["time_control"].take();
    assert_eq!(
        [(1, 1), (2, 1), (2, 2)].map(control),
        ["G/25;d0", "G/25;d0", "G/60;d0"]
    );
    assert_eq!(before.matches("\"1500\"").count(), 3, "{before}");
    assert_eq!(hall.pgn().matches("\"1500\"").count(), 2);
}

#[test]
fn a_section_and_a_round_can_be_removed_until_they_have_a_game() {
    let mut hall = TestHall::of(1);
    let file = "Section,White,Black\nOpen,A,B\nClub,E,F\nClub,G,BYE";
    hall.try_to_import(file, json!({})).unwrap();
    hall.start(1);
    hall.play(1, "e4 e5");
    let begun = hall.try_to(json!({"do": "remove_section", "round": 1, "section": "Open"}));
    assert!(begun.unwrap_err().contains("A v B"));
    hall.command(json!({"do": "remove_section", "round": 1, "section": "Club"}));
    assert_eq!(results(&hall), ["1,Open,1,1,A,NEW,B,NEW,,,,playing,"]);
    hall.pair(2, "B-A");
    hall.command(json!({"do": "remove_round", "round": 2}));
    assert_eq!(hall.tournament.rounds.iter().count(), 1);
}

#[test]
fn an_expulsion_says_who_gets_what_marks_the_player_and_lets_the_round_close() {
    let mut hall = TestHall::of(0);
    hall.run(1, "X-Lost", &["1-0"]);
    hall.pair(2, "Last-X");
    hall.start(2);
    hall.command(json!({"do": "expel", "name": "X", "expelled": true}));
    let expected = [
        "Round 1: Lost gets a half-point bye (28I2a).",
        "Round 2: Last gets a win by forfeit (28I1).",
    ];
    assert_eq!(hall.overview()["adjustments"], json!(expected));
    let game = hall.pairing(2, 1)["games"][0].take();
    assert_eq!(
        [&game["white"]["expelled"], &game["black"]["expelled"]],
        [false, true]
    );
    assert_eq!(hall.round(2)["confirmed"], 1);
    hall.command(json!({"do": "close_round", "round": 2}));
    assert!(results(&hall)[1].contains("1F-0F,1,0,confirmed"));
}
