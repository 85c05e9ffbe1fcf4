//! Exports and the broadcast.

use boardwatch_core::time::Moment;
use serde_json::json;

use super::club::*;
use crate::games::Offset;
use crate::tournament::pairings::{Pairings, RosterFile};
use crate::tournament::{Delay, Selection};

#[test]
fn exports_mark_a_result_until_it_is_confirmed() {
    let mut club = Club::of(1);
    club.try_to_import("White,Black\nA,B\nC,BYE", json!({}))
        .unwrap();
    club.start(1);
    club.play(1, MATE_BY_BLACK);
    let results = |club: &Club| rows(&club.tournament.results_csv(&Selection::default()));
    assert_eq!(
        results(&club),
        [
            "1,,1,1,A,NEW,B,NEW,0-1,0,1,UNCONFIRMED,",
            "1,,,,C,,BYE,,,,,bye,BYE"
        ]
    );
    assert!(club.pgn().contains("[ResultStatus \"unconfirmed\"]"));
    club.confirm(1, 1, 1, "0-1");
    assert_eq!(results(&club)[0], "1,,1,1,A,NEW,B,NEW,0-1,0,1,confirmed,");
    assert!(club.pgn().contains("[ResultStatus \"confirmed\"]"));
}

#[test]
fn names_stay_text_in_a_spreadsheet_and_read_back_as_they_were() {
    let mut club = Club::of(0);
    club.try_to_import("White\tBlack\n=SUM(A1;A2)\t@Öne, \"Two\"", json!({}))
        .unwrap();
    let results = club.tournament.results_csv(&Selection::default());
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
    let roster = RosterFile::read(club.tournament.roster_csv().as_bytes()).unwrap();
    assert_eq!(club.tournament.import_roster(&roster.players), Ok(0));
}

#[test]
fn no_result_reaches_the_broadcast_before_its_moves() {
    let mut club = Club::of(1);
    club.pair(1, "A-B");
    club.start(1);
    club.play(1, "e4 e5");
    let early = club.position_now();
    club.play(1, "Nf3 Nc6");
    club.confirm(1, 1, 1, "1-0");
    assert_eq!(moves_in(&club.broadcast(early)[0].1), "e4 e5 *");
    assert_eq!(
        moves_in(&club.broadcast(club.position_now())[0].1),
        "e4 e5 Nf3 Nc6 1-0"
    );
}

#[test]
fn the_broadcast_has_a_folder_for_each_section_and_hundred_games_in_lichess_terms() {
    let mut club = Club::of(0);
    let games: String = (0..101).map(|n| format!("../Open,W{n},B{n}\n")).collect();
    club.try_to_import(&format!("Section,White,Black\n{games}U12,A,B"), json!({}))
        .unwrap();
    club.obey(
        json!({"do": "set_section", "section": "U12", "book": "fide-blitz", "time_control": "3+2"}),
    );
    let files = club.broadcast(0);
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
fn the_delay_lets_nothing_out_early_even_across_a_restart() {
    let mut delay = Delay::default();
    delay.hold(Offset(5), Moment(10_400));
    delay.hold(Offset(9), Moment(70_000));
    let mut delay: Delay = serde_json::from_value(json!(delay)).unwrap();
    let released = [910_399, 911_000, 969_999, 970_000].map(|now| {
        delay.release(900_000, Moment(now));
        delay.released().0
    });
    assert_eq!(released, [0, 5, 5, 9]);
}
