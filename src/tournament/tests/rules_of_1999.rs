//! The 1999 amendments that bear on pairings, each by its number.

use serde_json::json;

use super::hall::*;
use super::setting_up::problems;
use crate::tournament::export::{ExportFilter, extra_rated_csv, results_csv};
use crate::tournament::pairings::Pairings;
use crate::tournament::warnings_in;

fn warnings(hall: &mut TestHall, round: u16) -> String {
    hall.pairing(round, 1)["warnings"].to_string()
}

fn under_1999(time_control: &str) -> TestHall {
    let mut hall = TestHall::of(1);
    hall.pair(1, "A-B");
    hall.command(json!({"do": "set_section", "section": "", "book": "uscf-1999", "time_control": time_control}));
    hall
}

#[test]
fn rules_5e_and_42d_to_f_warn_of_sudden_death_with_no_delay() {
    assert_eq!(problems(&mut under_1999("G/5 d0"), 1), ["no_delay"]);
    assert_eq!(problems(&mut under_1999("G/5 d3"), 1), [""; 0]);
    assert_eq!(problems(&mut under_1999("10/5"), 1), [""; 0]);
}

#[test]
fn rule_5fa_lets_a_clock_be_shortened_for_its_delay() {
    let mut hall = under_1999("G/60 d5");
    hall.set_clock(1, [55, 55]);
    assert_eq!(problems(&mut hall, 1), [""; 0]);
    hall.set_clock(1, [54, 54]);
    assert_eq!(problems(&mut hall, 1), ["wrong_clock"]);
}

#[test]
fn rules_28d6_and_28l2_show_a_player_with_no_rating_as_new() {
    let mut hall = TestHall::of(0);
    hall.try_to_import("White,Rtg,Black,Rtg\nA,unr.,B,1500", json!({}))
        .unwrap();
    let results = rows(&results_csv(&hall.tournament, &ExportFilter::default()));
    assert_eq!(results, ["1,,1,1,A,NEW,B,1500,,,,not started,"]);
}

#[test]
fn rule_28i_adjusts_an_expelled_players_results_and_lists_the_games_as_played() {
    let mut hall = TestHall::of(0);
    hall.run(1, "X-Lost", &["1-0"]);
    hall.run(2, "Drew-X", &["1/2-1/2"]);
    hall.run(3, "X-Won", &["0-1"]);
    hall.run(4, "Last-X", &["0-1"]);
    let all = ExportFilter::default();
    let as_played = results_csv(&hall.tournament, &all);
    hall.command(json!({"do": "expel", "name": "X", "expelled": true}));
    let adjusted = [
        "1,,1,1,X,NEW,Lost,NEW,,0,0.5,confirmed,expulsion: half-point bye (28I2a)",
        "2,,1,1,Drew,NEW,X,NEW,1F-0F,1,0,confirmed,expulsion: win by forfeit (28I2b)",
        "3,,1,1,X,NEW,Won,NEW,0-1,0,1,confirmed,",
        "4,,1,1,Last,NEW,X,NEW,1F-0F,1,0,confirmed,expulsion: win by forfeit (28I1)",
    ];
    assert_eq!(rows(&results_csv(&hall.tournament, &all)), adjusted);
    assert_eq!(extra_rated_csv(&hall.tournament, &all), as_played);

    hall.command(json!({"do": "expel", "name": "X", "expelled": false}));
    assert_eq!(results_csv(&hall.tournament, &all), as_played);
    assert_eq!(rows(&extra_rated_csv(&hall.tournament, &all)), [""; 0]);
}

#[test]
fn rule_29j2_warns_of_a_player_two_ahead_in_one_colour() {
    let mut hall = TestHall::of(0);
    hall.run(1, "A-B", &["1-0"]);
    hall.pair(2, "C-B");
    let warning = warnings(&mut hall, 2);
    assert!(
        warning.contains("B will have had Black 2 times more than White (29J2)"),
        "{warning}"
    );
    hall.pair(2, "B-A");
    assert_eq!(warnings(&mut hall, 2), "[]");
}

#[test]
fn rule_29j6_warns_of_one_colour_three_times_running_and_gives_the_exceptions() {
    let mut hall = TestHall::of(0);
    for (round, pair) in (1..).zip(["B-A", "C-A", "A-D", "A-E"]) {
        hall.run(round, pair, &["1-0"]);
    }
    hall.pair(5, "A-F");
    let warning = warnings(&mut hall, 5);
    for words in [
        "A gets White three times running",
        "no other way to pair",
        "equalise colours",
    ] {
        assert!(warning.contains(words), "{warning}");
    }
    assert!(!warning.contains("29J2"));
}

#[test]
fn rules_29j2_and_29j6_count_no_forfeit_and_take_earlier_rounds_from_the_file() {
    let warnings = |first: &str| {
        let file = format!("Round,White,Black,Result\n1,A,B,{first}\n2,A,C,");
        warnings_in(
            &Pairings::read(file.as_bytes())
                .unwrap()
                .round(None)
                .unwrap(),
        )
        .len()
    };
    assert_eq!(["1-0", "1F-0F"].map(warnings), [1, 0]);
}
