use boardwatch_core::rules::TieBreak::{self, *};

use super::*;

/// Each player's value, by start number.
fn values(table: &Crosstable, tie_break: TieBreak) -> Vec<f64> {
    let mut standings = standings(table, &[tie_break]);
    standings.sort_by_key(|standing| standing.entry);
    let values = standings.iter().flat_map(|it| it.tie_breaks());
    values.map(Points::as_f64).collect()
}

/// The start numbers, best first, with `=` on those who are level.
fn order(table: &Crosstable, tie_breaks: &[TieBreak]) -> String {
    let standings = standings(table, tie_breaks).into_iter();
    let names = standings.map(|it| format!("{}{}", it.entry + 1, ["", "="][it.is_level as usize]));
    Vec::from_iter(names).join(" ")
}

/// Player 2 takes a half-point bye, 4 forfeits and leaves, and 5 has the odd player's bye.
/// The points are 2½, 2, 1½, ½ and 1½.
fn five_players() -> Crosstable {
    let players = [
        "3w1 4b+ 2w=",
        "4w1 H 1b=",
        "1b0 5w= 5b1",
        "2b0 1w- H",
        "U 3b= 3w0",
    ];
    table(SWISS, &players)
}

#[test]
fn us_tie_breaks_count_an_unplayed_round_as_a_draw_for_opponents_and_as_nothing_for_oneself() {
    // The adjusted scores are 2, 2, 1½, 1 and 1.
    let table = five_players();
    assert_eq!(values(&table, Solkoff), [3.5, 3.0, 4.0, 2.0, 3.0]);
    assert_eq!(values(&table, ModifiedMedian), [3.5, 3.0, 1.0, 0.0, 1.5]);
    assert_eq!(values(&table, Cumulative), [4.5, 4.0, 2.0, 0.0, 3.0]);
    assert_eq!(
        values(&table, OppositionCumulative),
        [6.0, 4.5, 10.5, 4.0, 4.0]
    );
}

#[test]
fn from_nine_rounds_the_median_drops_two_scores_at_an_end() {
    let median_of = |rounds, results: [&str; 2]| {
        let players = results.map(|result| vec![result; rounds].join(" "));
        values(&table(SWISS, &[&players[0], &players[1]]), ModifiedMedian)
    };
    assert_eq!(median_of(8, ["2w=", "1b="]), [6.0 * 4.0; 2]);
    assert_eq!(median_of(9, ["2w=", "1b="]), [5.0 * 4.5; 2]);
    assert_eq!(median_of(9, ["2w1", "1b0"]), [0.0, 7.0 * 9.0]);
}

#[test]
fn fide_tie_breaks_cap_an_unplayed_round_and_cut_a_voluntary_one_first() {
    let table = five_players();
    assert_eq!(values(&table, Buchholz), [4.0, 4.5, 5.5, 3.0, 4.5]);
    assert_eq!(values(&table, BuchholzCut1), [3.5, 3.0, 4.0, 2.5, 3.0]);
    assert_eq!(
        values(&table, SonnebornBerger),
        [3.0, 2.5, 2.25, 0.25, 2.25]
    );
    assert_eq!(values(&table, Wins), [2.0, 1.0, 1.0, 0.0, 1.0]);
}

#[test]
fn under_fide_a_missed_round_is_a_draw_only_for_a_player_who_never_came_back() {
    let left = table(SWISS, &["2w1 U U", "1b0 Z Z", "Z Z 4w1", "Z Z 3b0"]);
    let first_term = |player: usize| {
        let standing = standings(&left, &[Buchholz])
            .into_iter()
            .find(|it| it.entry == player);
        let terms = standing.unwrap().terms.remove(0).into_iter();
        let mut played = terms.filter(|term| term.what.starts_with("opponent"));
        played.next().unwrap().value
    };
    assert_eq!((first_term(0), first_term(2)), (Points::ONE, Points::ZERO));
}

#[test]
fn a_round_robin_counts_a_forfeit_as_a_game_and_its_free_round_as_nothing() {
    let players = ["Z 2w+ 3b0", "3w1 1b- Z", "2b0 Z 1w1"];
    for header in [
        "092 Individual: Round-Robin",
        "192 BERGER_ROUNDROBIN",
        "012 Unsaid",
    ] {
        let table = table(header, &players);
        assert_eq!(values(&table, Buchholz), [2.0; 3], "{header}");
    }
    assert_eq!(values(&table(SWISS, &players), Buchholz), [3.0, 3.0, 3.5]);
}

#[test]
fn direct_encounter_starts_again_among_those_it_leaves_level() {
    // All have 3 points. Among them 3 and 4 have 2, and 1 and 2 have 1.
    let players = [
        "2w0 3w0 4w1 F F",
        "1b1 4w0 3w0 F F",
        "4w0 1b1 2b1 F Z",
        "3b1 2b1 1b0 F Z",
        "Z Z Z 6w0 6w0",
        "Z Z Z 5b1 5b1",
    ];
    let table = table(SWISS, &players);
    assert_eq!(order(&table, &[DirectEncounter]), "4 3 2 1 6 5");
    assert_eq!(
        values(&table, DirectEncounter),
        [1.0, 1.0, 2.0, 2.0, 0.0, 0.0]
    );
}

#[test]
fn direct_encounter_puts_first_only_a_player_whom_no_missing_game_could_catch() {
    let beat_both = table(SWISS, &["F 3w0 F", "F F 3w0", "Z 1b1 2b1"]);
    assert_eq!(order(&beat_both, &[DirectEncounter]), "3 1= 2=");
    let beat_one = table(SWISS, &["F 3w0", "F Z", "Z 1b1"]);
    assert_eq!(order(&beat_one, &[DirectEncounter]), "1= 2= 3=");
    assert_eq!(values(&beat_one, DirectEncounter), [0.0; 3]);
}

#[test]
fn a_game_in_play_is_neither_played_nor_unplayed() {
    let before = table(SWISS, &["2w1", "1b0", "4w=", "3b="]);
    let during = table(SWISS, &["2w1 3b", "1b0 4b", "4w= 1w", "3b= 2w"]);
    for tie_break in [
        ModifiedMedian,
        Solkoff,
        Cumulative,
        Buchholz,
        SonnebornBerger,
    ] {
        assert_eq!(values(&during, tie_break), values(&before, tie_break));
    }
}

#[test]
fn a_bye_for_a_round_that_is_not_paired_yet_is_left_out() {
    assert_eq!(order(&table(SWISS, &["2w=", "1b= H"]), &[]), "1= 2=");
}

#[test]
fn a_report_that_contradicts_itself_is_refused_or_noted() {
    let read = |text: &str| {
        let mut notes = Vec::new();
        let table = Crosstable::from_trf(text.as_bytes(), &mut notes);
        table.map_or_else(|error| error.to_string(), |_| notes.concat())
    };
    assert!(read(&trf(SWISS, &["2w1", "3b0", "2w1"])).contains("line 3 gives another pairing"));
    assert!(read(&trf(SWISS, &["2w1", "1b1"])).contains("more than one point"));
    assert!(read("White,Black\nA,B").contains("no TRF"));
    let mut three_for_a_win = trf("012 Event", &["2w1", "1b0"]);
    let at = three_for_a_win.find("001").unwrap() + 81;
    three_for_a_win.replace_range(at..at + 3, "3.0");
    assert!(read(&three_for_a_win).contains("given as 3, but"));
}
