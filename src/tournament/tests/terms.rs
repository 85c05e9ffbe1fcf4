//! A section's terms: Chess960, no clock, a default time, draw odds and no early draws.

use boardwatch_core::chess::{Outcome, Side};
use boardwatch_core::{ActionKind, Input};
use serde_json::{Value, json};
use shakmaty::fen::Fen;
use shakmaty::{Board, CastlingMode, Chess, Position, Square};

use super::hall::*;
use super::setting_up::problems;
use crate::tournament::export::{ExportFilter, results_csv};

/// Position 103, where either side can castle at once.
const START: &str = "qnbrnkrb/pppppppp/8/8/8/8/PPPPPPPP/QNBRNKRB w KQkq - 0 1";

fn set_section(hall: &mut TestHall, mut terms: Value) {
    (terms["do"], terms["section"]) = ("set_section".into(), "".into());
    hall.command(terms);
}

fn start() -> Chess {
    let fen: Fen = START.parse().unwrap();
    fen.into_position(CastlingMode::Chess960).unwrap()
}

fn pgn_with(tags: &str) -> String {
    format!("[White \"A\"]\n[Black \"B\"]\n{tags}\n\n*\n")
}

#[test]
fn a_files_position_is_checked_at_the_board_and_played_into_the_pgn_and_the_broadcast() {
    let mut hall = TestHall::of(1);
    let tags = format!("[Variant \"Fischerandom\"]\n[SetUp \"1\"]\n[FEN \"{START}\"]");
    hall.try_to_import(&pgn_with(&tags), json!({})).unwrap();
    let problem = hall.pairing(1, 1)["problems"][0]["text"].take();
    assert_eq!(problem, "The pieces are not set up. The start is QNBRNKRB.");
    hall.start(1);
    hall.arrange(1, start());
    assert_eq!(problems(&mut hall, 1), [""; 0]);
    hall.play(1, "O-O O-O e4 e5");
    assert_eq!(hall.alerts(), [""; 0]);
    for pgn in [hall.pgn(), hall.broadcast(hall.last_offset()).remove(0).1] {
        assert!(
            pgn.contains(&tags.replace("Fischerandom", "Chess960")),
            "{pgn}"
        );
        assert_eq!(moves_in(&pgn), "O-O O-O e4 e5 *");
    }
}

#[test]
fn a_file_gives_a_position_by_tag_or_by_column_and_a_wrong_one_is_refused() {
    let read = |file: &str| {
        let mut hall = TestHall::of(0);
        hall.try_to_import(file, json!({}))?;
        Ok::<_, String>(hall.pairing(1, 1)["games"][0]["terms"].take())
    };
    let at_103 = Ok(json!({"variant": "chess960", "start_position": 103}));
    for cell in ["103", "qnbrnkrb", START] {
        assert_eq!(
            read(&format!("White,Black,Start position\nA,B,{cell}")),
            at_103
        );
    }
    assert_eq!(read(&pgn_with(&format!("[FEN \"{START}\"]"))), at_103);
    assert_eq!(
        read(&pgn_with("[Variant \"Chess 960\"]")),
        Ok(json!({"variant": "chess960"}))
    );
    let usual = format!(
        "[Variant \"From Position\"]\n[FEN \"{} w KQkq - 0 1\"]",
        Board::new()
    );
    assert_eq!(read(&pgn_with(&usual)), Ok(json!({})));

    let unmirrored = START.replacen("qn", "nq", 1);
    for (file, why) in [
        ("White,Black,Start position\nA,B,960".to_owned(), "0 to 959"),
        (
            pgn_with(&format!("[Variant \"Chess960\"]\n[FEN \"{unmirrored}\"]")),
            "no Chess960 start",
        ),
    ] {
        let refusal = crate::tournament::pairings::Pairings::read(file.as_bytes()).unwrap_err();
        assert!(refusal.to_string().contains(why), "{refusal}");
    }
}

#[test]
fn a_chess960_game_keeps_its_rights_to_castle_at_another_board() {
    let mut hall = TestHall::of(2);
    hall.pair(1, "A-B");
    set_section(&mut hall, json!({"start_position": 103}));
    hall.start(1);
    hall.arrange(1, start());
    hall.play(1, "e4 e5");
    let pairing = hall.id(1, 1);
    hall.command(json!({"do": "move_pairing", "pairing": pairing, "board": 2, "resume": true}));
    let position = hall.position(1);
    hall.arrange(2, position);
    hall.play(2, "O-O O-O");
    assert_eq!(moves_in(&hall.pgn()), "e4 e5 O-O O-O *");
}

#[test]
fn a_section_or_a_board_with_no_clock_is_ready_without_one() {
    let mut hall = TestHall::of(2);
    hall.pair(1, "A-B C-D");
    (1..=2).for_each(|board| hall.input(board, Input::ClockLost));
    let details = serde_json::from_value(json!({"board_has_no_clock": true})).unwrap();
    hall.act(
        1,
        "Chief",
        ActionKind::Details {
            details,
            next: false,
            was: None,
        },
    );
    hall.start(1);
    assert_eq!(
        [1, 2].map(|board| problems(&mut hall, board)),
        [vec![], vec!["no_clock"]]
    );
    set_section(&mut hall, json!({"no_clock": true}));
    assert_eq!(problems(&mut hall, 2), [""; 0]);
    assert_eq!(hall.view(2).troubles, []);
}

#[test]
fn with_a_default_time_each_watched_board_says_who_has_not_moved() {
    let mut hall = open_round(4, "A-B C-D E-F G-H I-J");
    let not_moved =
        |hall: &mut TestHall, board| hall.pairing(1, board)["games"][0]["not_moved"].take();
    assert_eq!(not_moved(&mut hall, 1), Value::Null);
    set_section(&mut hall, json!({"default_minutes": 10}));
    hall.play(2, "e4");
    hall.play(3, "e4 e5");
    hall.connect(4, false);
    let sides = [1, 2, 3, 4, 5].map(|board| not_moved(&mut hall, board)["side"].take());
    assert_eq!(json!(sides), json!(["white", "black", null, null, null]));
    let left = |hall: &mut TestHall| not_moved(hall, 2)["default_in_s"].as_i64().unwrap();
    assert!((500..600).contains(&left(&mut hall)));
    hall.wait(600_000);
    assert!(left(&mut hall) < 0);
    hall.confirm(1, 2, 1, "1F-0F");
    assert_eq!(not_moved(&mut hall, 2), Value::Null);
}

#[test]
fn draw_odds_give_black_the_armageddons_draws_and_leave_the_earlier_rounds_alone() {
    let mut hall = open_round(1, "A-B");
    let draw = |hall: &mut TestHall| {
        hall.play(1, "e4 e5");
        hall.act(
            1,
            "Chief",
            ActionKind::Result {
                result: Outcome::Draw,
            },
        );
    };
    draw(&mut hall);
    hall.confirm(1, 1, 1, "1/2-1/2");
    set_section(&mut hall, json!({"draw_odds": true}));
    assert_eq!(hall.view(1).result, Outcome::Draw);
    hall.close(1);
    hall.set_up(1);
    hall.pair(2, "A-B C-D");
    hall.start(2);
    draw(&mut hall);
    hall.confirm(2, 2, 1, "1/2-1/2");
    assert_eq!(
        rows(&results_csv(&hall.tournament, &ExportFilter::default())),
        [
            "1,,1,1,A,NEW,B,NEW,1/2-1/2,0.5,0.5,confirmed,",
            "2,,1,1,A,NEW,B,NEW,0-1,0,1,UNCONFIRMED,Black had draw odds",
            "2,,2,1,C,NEW,D,NEW,0-1,0,1,confirmed,Black had draw odds"
        ]
    );
    let pgn = hall.pgn();
    assert_eq!(moves_in(&pgn), "e4 e5 1/2-1/2 e4 e5 0-1 0-1");
    assert_eq!(pgn.matches("[DrawOdds \"Black\"]").count(), 2);
}

#[test]
fn a_sections_bar_on_early_draws_holds_at_its_boards() {
    let mut hall = open_round(1, "A-B");
    set_section(&mut hall, json!({"agreed_draw_after": 30}));
    hall.play(1, "a3 a6");
    let mut board = hall.position(1).board().clone();
    for (side, to) in [(Side::White, Square::E4), (Side::Black, Square::E5)] {
        let king = board.remove_piece_at(board.king_of(side.color()).unwrap());
        board.set_piece_at(to, king.unwrap());
        hall.input(1, Input::Position(board.clone()));
        hall.wait(500);
    }
    hall.wait(5_000);
    hall.input(1, Input::Position(board));
    hall.wait(0);
    assert_eq!(hall.view(1).result, Outcome::Unknown);
    assert!(json!(hall.alerts()).to_string().contains("result_conflict"));
}
