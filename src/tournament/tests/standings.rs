//! Sections that are paired here, their standings and their TRF.

use jiff::tz::TimeZone;
use serde_json::{Value, json};

use super::hall::*;
use crate::tournament::export::{ExportFilter, report_trf, results_csv};
use crate::tournament::model::{DefaultSettings, SectionResults};
use crate::tournament::scoring::Crosstable;
use crate::tournament::swiss::SwissRequest;
use crate::tournament::views::StandingsView;

fn view(hall: &TestHall) -> Value {
    json!(StandingsView::of(
        &hall.tournament,
        "",
        None,
        &DefaultSettings::default()
    ))
}

/// Each player's name and points, best first, with any status.
fn points(hall: &TestHall) -> String {
    let players = view(hall)["players"].take();
    let players = players.as_array().unwrap().iter().map(|it| {
        let status = it["status"].as_str().unwrap().replace("playing", "");
        format!("{} {} {status}", it["name"].as_str().unwrap(), it["points"])
            .trim()
            .to_owned()
    });
    Vec::from_iter(players).join(", ")
}

/// The pairings of a round, as `board White-Black`, and its byes.
fn pairs(hall: &mut TestHall, round: u16) -> String {
    let round = hall.round(round);
    let games = round["pairings"].as_array().unwrap().iter().map(|it| {
        let game = &it["games"][0];
        format!(
            "{} {}-{}",
            it["board"], game["white"]["name"], game["black"]["name"]
        )
    });
    let byes = round["byes"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| format!("{} {}", it["name"], it["why"]));
    Vec::from_iter(games.chain(byes))
        .join(", ")
        .replace('"', "")
}

fn pair(section: &str, round: u16, white: &str, black: &str) -> Value {
    json!({"do": "pair", "section": section, "round": round, "games": [{"white": white, "black": black}]})
}

fn bye(round: u16, name: &str, bye: &str) -> Value {
    json!({"do": "give_bye", "round": round, "name": name, "bye": bye})
}

fn trf(hall: &TestHall) -> String {
    report_trf(
        &hall.tournament,
        "",
        &DefaultSettings::default(),
        &TimeZone::UTC,
    )
    .unwrap()
}

#[test]
fn two_names_make_a_pairing_with_its_handicap_on_the_next_free_board() {
    let mut hall = TestHall::of(1);
    hall.enrol("A,1200,,\nB,1900,,");
    hall.command(pair("", 1, "a", "B"));
    hall.command(pair("", 1, "A", "B"));
    hall.command(pair("Juniors", 1, "C", "D"));
    hall.command(pair("", 1, "E", "F"));
    assert_eq!(pairs(&mut hall, 1), "1 A-B, 2 C-D, 3 E-F");
    assert_eq!(
        hall.try_to(pair("", 1, "G", "C")).unwrap_err(),
        "C already has a game in round 1."
    );
    assert!(hall.try_to(pair("", 1, "G", "G")).is_err());
    hall.command(json!({"do": "unpair", "round": 1, "names": ["F"]}));
    assert_eq!(pairs(&mut hall, 1), "1 A-B, 2 C-D");
    hall.start(1);
    assert_eq!(hall.seated(1), "A v B G/7 v G/3");
    hall.play(1, "e4 e5");
    let refusal = hall.try_to(json!({"do": "unpair", "round": 1, "names": ["A"]}));
    assert!(refusal.unwrap_err().contains("has a game or a result"));
}

#[test]
fn a_bye_can_be_asked_for_ahead_or_given_to_a_late_entry_for_a_round_that_is_closed() {
    let mut hall = TestHall::of(0);
    hall.command(bye(2, "A", "half_point"));
    assert!(!hall.tournament.is_in_use());
    hall.run(1, "A-B", &["1-0"]);
    hall.command(bye(1, "Late", "half_point"));
    assert!(hall.try_to(bye(1, "B", "full_point")).is_err());
    hall.run(2, "B-Late", &["1/2-1/2"]);
    assert_eq!(pairs(&mut hall, 2), "1 B-Late, A half-point bye");
    assert_eq!(points(&hall), "A 1.5, Late 1, B 0.5");
    let results = rows(&results_csv(&hall.tournament, &ExportFilter::default()));
    assert_eq!(results[1], "1,,,,Late,,BYE,,,0.5,,bye,half-point bye");
}

#[test]
fn a_bye_in_a_file_is_worth_what_its_words_or_its_result_say() {
    let mut hall = TestHall::of(0);
    let file = "White,Result,Black\nA,,B\nC,,BYE\nD,,half-point bye\nE,,not paired\nF,½,BYE\nG,0,bye\nH,,1/2 bye";
    hall.try_to_import(file, json!({})).unwrap();
    hall.start(1);
    assert_eq!(
        points(&hall),
        "C 1, D 0.5, F 0.5, H 0.5, A 0, B 0, E 0, G 0"
    );
}

#[test]
fn a_round_robin_gives_each_a_free_round_and_proposes_a_withdrawn_players_games_as_forfeits() {
    let mut hall = TestHall::of(0);
    hall.command(json!({"do": "pair_round_robin", "players": ["C", "A", "B"]}));
    let all = [1, 2, 3].map(|round| pairs(&mut hall, round));
    assert_eq!(
        all,
        ["1 A-B, C no game", "1 C-A, B no game", "1 B-C, A no game"]
    );
    assert_eq!(view(&hall)["tie_breaks"][0], "sonneborn_berger");
    for (withdrawn, games) in [(true, "proposed 0F-1F"), (false, "not_started")] {
        hall.command(json!({"do": "withdraw", "name": "C", "withdrawn": withdrawn}));
        assert_eq!(hall.games(2, 1), [games]);
    }
    hall.command(json!({"do": "pair_round_robin", "players": []}));
    assert!(!hall.tournament.is_in_use());
    assert_eq!(view(&hall)["tie_breaks"][0], "modified_median");
}

#[test]
fn a_result_counts_at_once_but_is_marked_and_kept_out_of_the_trf_until_it_is_confirmed() {
    let mut hall = TestHall::of(1);
    hall.pair(1, "A-B C-D");
    hall.start(1);
    hall.play(1, MATE_BY_BLACK);
    let standings = view(&hall);
    assert_eq!(
        (&standings["unconfirmed"], &standings["pending"]),
        (&json!(1), &json!(1))
    );
    assert_eq!(
        standings["players"][0]["results"],
        json!([{"opponent": 1, "colour": "black", "result": "win", "confirmed": false}])
    );
    assert!(trf(&hall).contains("   1 b  \r\n"), "{}", trf(&hall));
    hall.confirm(1, 1, 1, "0-1");
    assert!(trf(&hall).contains("   1 b 1\r\n"));
}

#[test]
fn rule_28s5_carries_the_better_entry_and_the_later_of_equals_with_its_opponents() {
    let after = |result: &str, latest_entry_counts: bool| {
        let mut hall = TestHall::of(0);
        hall.run(1, "A-B", &[result]);
        hall.command(
            json!({"do": "set_scoring", "latest_entry_counts": latest_entry_counts, "rounds": 3}),
        );
        hall.command(json!({"do": "re_enter", "name": "A", "round": 2, "bye": "half_point", "played_as": null, "entered": true}));
        let asked = SwissRequest::new(&hall.tournament, "").unwrap().trf;
        (points(&hall), asked.contains("XXP 1 2"))
    };
    assert_eq!(
        after("1-0", false),
        ("A 1, B 0, A (3) 0.5 abandoned".into(), false)
    );
    assert_eq!(
        after("1/2-1/2", false),
        ("B 0.5, A 0.5, A (3) 0.5 abandoned".into(), true)
    );
    assert_eq!(
        after("1-0", true),
        ("A 0.5, B 0, A (3) 1 abandoned".into(), true)
    );
}

#[test]
fn a_re_entry_that_played_under_another_name_becomes_the_players_line() {
    let mut hall = TestHall::of(0);
    hall.run(1, "A-B A2-C", &["0-1", "1-0"]);
    hall.command(json!({"do": "re_enter", "name": "A", "round": 2, "bye": "zero_point", "played_as": "A2", "entered": true}));
    hall.run(2, "B-A2", &["0-1"]);
    assert_eq!(points(&hall), "A 2, B 1, C 0, A2 0 abandoned");
}

#[test]
fn an_expelled_player_has_no_place_and_no_prize() {
    let mut hall = TestHall::of(0);
    hall.run(1, "X-A B-C", &["1-0", "1/2-1/2"]);
    hall.run(2, "B-X A-C", &["0-1", "1-0"]);
    hall.command(json!({"do": "expel", "name": "X", "expelled": true}));
    hall.command(json!({"do": "set_scoring", "prizes": [{"name": "First", "cents": 1001, "open_to": {"who": "everyone"}}]}));
    assert_eq!(points(&hall), "A 1.5, B 1.5, C 0.5, X 0 expelled");
    let shares = &view(&hall)["prizes"]["pools"][0]["shares"];
    assert_eq!([&shares[0]["cents"], &shares[1]["cents"]], [501, 500]);
}

#[test]
fn a_trf_comes_back_with_its_start_numbers_tags_and_results() {
    let lines = [
        "001    1 wWIM Öne, Player                       1500 NOR   990000001 2001/02/03  1.0    2     2 w 0  0000 - U",
        "001    2      Two, Player                       2100                             1.5    1     1 b 1     3 w =",
        "001    3      Three, Player                                                      1.0    3  0000 - H     2 b =",
    ];
    let mut hall = TestHall::of(0);
    for (round, result) in [(1, "0-1"), (2, "1/2-1/2")] {
        let so_far = lines
            .each_ref()
            .map(|line| String::from_iter(line.chars().take(89 + 10 * round)));
        hall.try_to_import(&so_far.join("\n"), json!({})).unwrap();
        hall.start(round as u16);
        hall.confirm(round as u16, 1, 1, result);
        hall.command(json!({"do": "close_round", "round": round}));
    }
    let written = trf(&hall);
    let read = |text: &str| {
        Crosstable::from_trf(text.as_bytes(), &mut Vec::new())
            .unwrap()
            .entries
    };
    assert_eq!(read(&written), read(&lines.join("\n")), "{written}");
    assert!(written.contains("wWIM Öne, Player"), "{written}");
    assert_eq!(SectionResults::of(&hall.tournament, "").notes, [""; 0]);
}

#[test]
fn an_engine_is_asked_only_once_results_are_confirmed_and_must_pair_everyone_once() {
    let mut hall = TestHall::of(0);
    hall.pair(1, "A-B C-D");
    hall.start(1);
    let ask =
        |hall: &TestHall| SwissRequest::new(&hall.tournament, "").map_err(|it| it.to_string());
    assert_eq!(
        ask(&hall).err().unwrap(),
        "Say how many rounds the section has."
    );
    hall.command(json!({"do": "set_scoring", "rounds": 2}));
    assert_eq!(
        ask(&hall).err().unwrap(),
        "Confirm the results of round 1 first."
    );
    hall.confirm(1, 1, 1, "1-0");
    hall.confirm(1, 2, 1, "1-0");
    hall.command(json!({"do": "withdraw", "name": "B", "withdrawn": true}));
    let request = ask(&hall).unwrap();
    assert!(
        request.trf.contains("   1 b 0  0000 - Z\n"),
        "{}",
        request.trf
    );
    let paired = json!(request.read("2\r\n3 1\r\n4 0\r\n").unwrap());
    assert_eq!(
        paired,
        json!({"games": [{"white": "C", "black": "A"}], "bye": "D"})
    );
    for (answer, cause) in [
        ("1\n3 1", "leaves out D"),
        ("2\n3 1\n4 2", "player 2"),
        ("2\n3 1\n3 0", "player 3"),
        ("1\nno", "not two"),
    ] {
        assert!(
            request.read(answer).unwrap_err().contains(cause),
            "{answer}"
        );
    }
}

#[test]
fn a_renamed_player_keeps_their_byes_and_their_entry() {
    let mut hall = TestHall::of(0);
    hall.run(1, "B-C", &["0-1"]);
    hall.command(bye(1, "A", "full_point"));
    hall.command(json!({"do": "withdraw", "name": "A", "withdrawn": true}));
    hall.command(json!({"do": "set_player", "was": "A", "name": "Z"}));
    assert_eq!(points(&hall), "C 1, Z 1 withdrawn, B 0");
}

#[test]
fn the_1999_certification_warns_a_club_td_of_a_field_over_60() {
    let mut hall = TestHall::of(0);
    hall.command(json!({"do": "set_chief", "level": "club"}));
    for (players, is_warned) in [(60, false), (61, true)] {
        let names = Vec::from_iter((1..=players).map(|it| format!("Player {it}")));
        hall.command(json!({"do": "enter", "names": names}));
        assert_eq!(hall.tournament.field_warning().is_some(), is_warned);
    }
}
