//! Exports and the broadcast.

use serde_json::json;

use super::hall::*;
use crate::tournament::export::{ExportFilter, results_csv, roster_csv};
use crate::tournament::importing::import_roster;
use crate::tournament::pairings::{Pairings, RosterFile};

#[test]
fn exports_mark_a_result_until_it_is_confirmed() {
    let mut hall = TestHall::of(1);
    hall.try_to_import("White,Black\nA,B\nC,BYE", json!({}))
        .unwrap();
    hall.start(1);
    hall.play(1, MATE_BY_BLACK);
    let results = |hall: &TestHall| rows(&results_csv(&hall.tournament, &ExportFilter::default()));
    assert_eq!(
        results(&hall),
        [
            "1,,1,1,A,NEW,B,NEW,0-1,0,1,UNCONFIRMED,",
            "1,,,,C,,BYE,,,1,,bye,BYE"
        ]
    );
    assert!(hall.pgn().contains("[ResultStatus \"unconfirmed\"]"));
    hall.confirm(1, 1, 1, "0-1");
    assert_eq!(results(&hall)[0], "1,,1,1,A,NEW,B,NEW,0-1,0,1,confirmed,");
    assert!(hall.pgn().contains("[ResultStatus \"confirmed\"]"));
}

#[test]
fn names_stay_text_in_a_spreadsheet_and_read_back_as_they_were() {
    let mut hall = TestHall::of(0);
    hall.try_to_import("White\tBlack\n=SUM(A1;A2)\t@Öne, \"Two\"", json!({}))
        .unwrap();
    let results = results_csv(&hall.tournament, &ExportFilter::default());
    assert!(
        results.contains(r#""'=SUM(A1;A2)","NEW","'@Öne, ""Two""""#),
        "{results}"
    );
    let sheet = Pairings::read(results.as_bytes())
        .unwrap()
        .round(None)
        .unwrap();
    let names: Vec<_> = sheet.rows[0]
        .fixture
        .players()
        .iter()
        .map(|it| it.name.to_string())
        .collect();
    assert_eq!(names, ["=SUM(A1;A2)", "@Öne, \"Two\""]);
    let roster = RosterFile::read(roster_csv(&hall.tournament.roster).as_bytes()).unwrap();
    assert_eq!(import_roster(&mut hall.tournament, &roster.players), Ok(0));
}

#[test]
fn a_confirmed_result_waits_for_its_moves_to_be_broadcast() {
    let mut hall = TestHall::of(1);
    hall.pair(1, "A-B");
    hall.start(1);
    hall.play(1, "e4 e5");
    let early = hall.last_offset();
    hall.play(1, "Nf3 Nc6");
    hall.confirm(1, 1, 1, "1-0");
    assert_eq!(moves_in(&hall.broadcast(early)[0].1), "e4 e5 *");
    assert_eq!(
        moves_in(&hall.broadcast(hall.last_offset())[0].1),
        "e4 e5 Nf3 Nc6 1-0"
    );
}

#[test]
fn the_broadcast_has_a_folder_for_each_section_and_hundred_games_in_lichess_terms() {
    let mut hall = TestHall::of(0);
    let games: String = (0..101).map(|n| format!("../Open,W{n},B{n}\n")).collect();
    hall.try_to_import(&format!("Section,White,Black\n{games}U12,A,B"), json!({}))
        .unwrap();
    hall.command(
        json!({"do": "set_section", "section": "U12", "book": "fide-blitz", "time_control": "3+2"}),
    );
    let files = hall.broadcast(0);
    let paths: Vec<_> = files
        .iter()
        .map(|(path, _)| path.to_str().unwrap())
        .collect();
    assert_eq!(
        paths,
        [
            "open/round-1/games.pgn",
            "open/round-1-part-2/games.pgn",
            "u12/round-1/games.pgn"
        ]
    );
    for tag in ["[TimeControl \"3+2\"]", "[Round \"1.102\"]", "[GameId \""] {
        assert!(files[2].1.contains(tag), "{}", files[2].1);
    }
}

#[test]
fn a_players_tags_pass_from_any_file_to_the_export_and_the_broadcast() {
    let pgn = "[White \"A\"]\n[Black \"B\"]\n[WhiteFideId \"990000001\"]\n[WhiteTitle \"WIM\"]\n\
               [BlackFed \"NOR\"]\n[BlackFideId \"0\"]\n";
    let table = "FIDE ID,Title,White,Fed,FIDE ID,Title,Black,Fed\n990000001,wim,A,,0,,B,NOR";
    let line = |start, title, name, fed, id, round| {
        format!(
            "001 {start:>4} f{title:>3} {name:<38} {fed:3} {id:>11} 2001/02/03{:12}{round}\n",
            ""
        )
    };
    let trf =
        line(1, "wm", "A", "", "990000001", "   2 w") + &line(2, "", "B", "NOR", "", "   1 b");
    for file in [pgn, table, &trf] {
        let mut hall = TestHall::of(0);
        hall.try_to_import(file, json!({})).unwrap();
        hall.command(json!({"do": "set_player", "was": "A", "name": "A", "rating": 1900}));
        for pgn in [hall.pgn(), hall.broadcast(0).remove(0).1] {
            let is_tag = |line: &&str| {
                ["Fide", "Title", "Country", "2001"]
                    .iter()
                    .any(|it| line.contains(it))
            };
            let tags = Vec::from_iter(pgn.lines().filter(is_tag)).concat();
            let expected = r#"[WhiteFideId "990000001"][WhiteTitle "WIM"][BlackCountry "NOR"]"#;
            assert_eq!(tags, expected, "{file}");
        }
    }
}
