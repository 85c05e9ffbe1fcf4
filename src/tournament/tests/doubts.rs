//! Games that come in late, or not at all, and what the TD is told of them.

use boardwatch_core::chess::{Outcome, Side};
use boardwatch_core::time::Moment;
use boardwatch_core::{EndReason, Event, EventKind, GameNumber, Input};
use serde_json::{Value, json};

use super::hall::*;
use crate::games::{EventId, JournalId, Offset, StoredEvent};
use crate::tournament::model::{HallSnapshot, HallTime};
use crate::tournament::views::Doubt;

const HOUR: i64 = 3_600_000;
const WARM_UP: &str = "d4 d5 c4 e6 Nc3 Nf6";
const NONE: [&str; 0] = [];

fn offline_before_the_round() -> TestHall {
    let mut hall = TestHall::of(1);
    hall.pair(1, "A-B");
    hall.connect(1, false);
    hall
}

#[test]
fn a_game_at_a_board_that_was_offline_at_the_start_counts_whatever_the_hubs_date() {
    for ahead in [HOUR, 0, -HOUR] {
        let mut hall = offline_before_the_round();
        hall.date_ahead = ahead;
        hall.play(1, WARM_UP);
        hall.set_up(1);
        hall.start(1);
        hall.play(1, MATE_BY_BLACK);
        hall.wait(HOUR);
        hall.connect(1, true);
        assert_eq!(moves_in(&hall.pgn()), format!("{MATE_BY_BLACK} 0-1"));
        assert_eq!(hall.doubts(1), ["guessed"]);
        hall.answer(1, "That is right");
        assert_eq!(hall.doubts(1), NONE);
        assert_eq!(hall.games(1, 1), ["proposed 0-1"]);
    }
}

#[test]
fn a_warm_up_that_comes_in_late_leaves_the_pairing_to_be_played() {
    let mut hall = offline_before_the_round();
    hall.play(1, MATE_BY_WHITE);
    hall.set_up(1);
    hall.start(1);
    hall.wait(HOUR);
    hall.connect(1, true);
    assert_eq!(hall.seated(1), "A v B G/5");
    hall.play(1, MATE_BY_BLACK);
    assert_eq!(hall.games(1, 1), ["proposed 0-1"]);
    assert_eq!(hall.doubts(1), NONE);
}

#[test]
fn a_short_game_that_comes_in_long_after_the_next_round_began_is_still_its_own_rounds() {
    let mut hall = open_round(1, "A-B");
    hall.connect(1, false);
    hall.play(1, MATE_BY_BLACK);
    hall.set_up(1);
    hall.close(1);
    hall.pair(2, "C-D");
    hall.start(2);
    hall.wait(HOUR);
    hall.connect(1, true);
    assert_eq!(
        [hall.games(1, 1), hall.games(2, 1)],
        [["proposed 0-1"], ["not_started"]]
    );

    hall.answer(1, "C v D (round 2)");
    assert_eq!(
        [hall.games(1, 1), hall.games(2, 1)],
        [["not_started"], ["proposed 0-1"]]
    );
}

#[test]
fn a_result_that_is_entered_in_an_outage_does_not_push_its_game_into_the_return_game() {
    let mut hall = open_round(1, "A-B");
    hall.command(json!({"do": "set_double", "round": 1, "double": true}));
    hall.connect(1, false);
    hall.play(1, MATE_BY_BLACK);
    hall.confirm(1, 1, 1, "0-1");
    assert_eq!(hall.doubts(1), ["unrecorded", "unwatched"]);
    hall.set_up(1);
    hall.play(1, MATE_BY_WHITE);
    hall.connect(1, true);
    assert_eq!(
        moves_in(&hall.pgn()),
        format!("{MATE_BY_BLACK} 0-1 {MATE_BY_WHITE} 1-0")
    );
    assert_eq!(hall.doubts(1), ["guessed"; 2]);
}

#[test]
fn a_late_game_with_no_pairing_keeps_its_alerts_until_the_td_calls_it_casual() {
    let mut hall = open_round(1, "A-B");
    hall.connect(1, false);
    hall.confirm(1, 1, 1, "1F-0F");
    hall.play(1, WARM_UP);
    hall.connect(1, true);
    assert_eq!(hall.doubts(1), ["unplaced"]);
    assert!(!hall.is_casual(&hall.game_at(1)));
    hall.answer(1, "It was casual");
    assert_eq!(hall.doubts(1), NONE);
    assert!(hall.is_casual(&hall.game_at(1)));
}

#[test]
fn a_board_that_was_unwatched_for_as_long_as_a_game_stays_in_doubt_until_it_has_one() {
    let mut hall = open_round(2, "A-B C-D E-F");
    hall.input(1, Input::BoardLost);
    hall.connect(2, false);
    assert_eq!(hall.doubts(1), ["unwatched"; 2]);
    hall.connect(2, true);
    hall.wait(600_000);
    hall.set_up(1);
    assert_eq!(hall.doubts(1), ["unwatched"]);
    assert_eq!(hall.round(1)["doubts"][0]["board"], 1);
    hall.play(1, "e4 e5");
    assert_eq!(hall.doubts(1), NONE);
}

#[test]
fn an_outage_within_the_first_game_casts_no_doubt_on_the_second() {
    let mut hall = open_round(1, "A-B");
    hall.command(json!({"do": "set_double", "round": 1, "double": true}));
    hall.play(1, "e4 e5");
    hall.connect(1, false);
    hall.wait(60_000);
    hall.connect(1, true);
    assert_eq!(hall.doubts(1), NONE);
}

#[test]
fn a_result_with_no_game_is_a_doubt_only_at_a_sensor_board_and_never_for_a_forfeit() {
    let mut hall = TestHall::of(2);
    hall.run(1, "A-B C-D E-F", &["1-0", "1F-0F", "0-1"]);
    assert_eq!(hall.doubts(1), ["unrecorded"]);
    hall.answer(1, "Noted");
    assert_eq!(hall.doubts(1), NONE);
}

#[test]
fn the_game_of_a_replaced_pi_can_be_given_its_result() {
    let mut hall = open_round(1, "A-B");
    hall.play(1, WARM_UP);
    hall.replace_pi(1);
    assert_eq!(hall.games(1, 1), ["no_result"]);
    assert_eq!(hall.doubts(1), ["unfinished"]);
    hall.confirm(1, 1, 1, "1-0");
    assert_eq!(moves_in(&hall.pgn()), format!("{WARM_UP} 1-0"));
    assert_eq!(hall.view(1).result, Default::default());
}

#[test]
fn a_spare_pi_goes_on_with_the_game_and_not_with_the_return_game() {
    let mut hall = open_round(1, "A-B");
    hall.command(json!({"do": "set_double", "round": 1, "double": true}));
    hall.play(1, "e4 e5 d4 exd4 Bc4 Nc6");
    hall.replace_pi(1);
    hall.play(1, "Qh5 a6 a3 Nf6 Qxf7#");
    assert_eq!(hall.games(1, 1), ["proposed 1-0", "not_started"]);
    assert_eq!(hall.seated(1), "A v B G/5");
    assert_eq!(hall.doubts(1), ["unfinished"]);
}

#[test]
fn a_replaced_pis_backlog_is_never_taken_for_the_next_rounds_game_in_silence() {
    let mut hall = open_round(1, "A-B");
    hall.connect(1, false);
    hall.play(1, MATE_BY_WHITE);
    hall.set_up(1);
    let old = hall.replace_pi(1);
    hall.confirm(1, 1, 1, "1-0");
    hall.close(1);
    hall.pair(2, "C-D");
    hall.start(2);
    hall.wait(HOUR);
    hall.send_backlog(1, old);
    hall.play(1, MATE_BY_BLACK);
    assert_eq!(hall.games(2, 1), ["proposed 0-1"]);
    hall.answer(2, "A v B (round 1)");
    assert_eq!(
        moves_in(&hall.pgn()),
        format!("{MATE_BY_WHITE} 1-0 {MATE_BY_BLACK} 0-1")
    );
    assert_eq!([hall.doubts(1), hall.doubts(2)].concat(), NONE);
}

#[test]
fn a_refilled_journal_moves_no_game_and_the_td_is_told_of_one_that_did_not_come_back() {
    let mut hall = TestHall::of(3);
    hall.pair(1, "A-B C-D E-F");
    hall.play(3, WARM_UP);
    hall.set_up(3);
    hall.start(1);
    hall.play(1, MATE_BY_BLACK);
    hall.play(2, MATE_BY_WHITE);
    hall.refill_journal(&[1, 3]);
    let games = [1, 2, 3].map(|board| hall.games(1, board));
    assert_eq!(games, [["proposed 0-1"], ["proposed 1-0"], ["not_started"]]);
    assert_eq!(hall.doubts(1), ["lost"]);
    assert_eq!(hall.round(1)["doubts"][0]["board"], 2);
}

#[test]
fn a_game_that_was_due_while_the_hub_was_down_is_in_doubt_until_it_is_seen() {
    let mut hall = open_round(2, "A-B C-D E-F");
    hall.play(2, WARM_UP);
    hall.tournament.rounds.note_restart();
    assert_eq!(hall.doubts(1), ["unwatched"]);
    hall.play(1, MATE_BY_BLACK);
    assert_eq!(hall.doubts(1), NONE);
}

#[test]
fn a_board_that_the_hub_has_forgotten_is_not_taken_for_one_without_sensors() {
    let mut hall = open_round(1, "A-B C-D");
    hall.connect(1, false);
    hall.confirm(1, 1, 1, "1-0");
    hall.confirm(1, 2, 1, "1-0");
    let (ms, at) = (Moment(HOUR), None);
    let forgotten = HallSnapshot {
        now: HallTime { ms, at },
        boards: Default::default(),
    };
    let doubts = Doubt::list(&hall.tournament, &forgotten);
    let doubts = Value::from_iter(doubts.iter().map(|it| json!([it.kind, it.board])));
    assert_eq!(doubts, json!([["unrecorded", 1]]));
}

#[test]
fn a_game_whose_end_was_missed_is_not_taken_for_a_false_start_in_silence() {
    let mut hall = open_round(1, "A-B");
    hall.play(1, "e4 e5");
    hall.input(1, Input::BoardLost);
    hall.wait(0);
    hall.wait(HOUR);
    hall.set_up(1);
    assert_eq!(hall.games(1, 1), ["not_started"]);
    assert_eq!(hall.doubts(1), ["unwatched"]);
}

#[test]
fn a_game_that_is_worked_out_from_pieces_left_standing_gives_way_to_the_pairs_own() {
    let mut hall = TestHall::of(1);
    hall.pair(1, "A-B");
    hall.input(1, Input::BoardLost);
    hall.wait(HOUR);
    hall.start(1);
    let left = "rnbqkbnr/pp2ppp1/2pp4/7p/7P/5PP1/PPPPP3/RNBQKBNR";
    hall.input(1, Input::Position(left.parse().unwrap()));
    hall.wait(5_000);
    hall.set_up(1);
    assert_eq!(hall.doubts(1), ["guessed"]);
    hall.play(1, MATE_BY_BLACK);
    assert_eq!(hall.games(1, 1), ["proposed 0-1"]);
    assert_eq!(hall.doubts(1), ["unplaced"]);
}

#[test]
fn a_result_that_the_hub_gives_in_a_broken_pis_place_does_not_make_its_record_whole() {
    let mut hall = open_round(1, "A-B");
    hall.play(1, WARM_UP);
    let game = hall.game_at(1);
    hall.replace_pi(1);
    let (result, reason, text) = (Outcome::Draw, EndReason::Td, String::new());
    let (ms, journal) = (Moment(HOUR), JournalId::random_for_hub());
    let event = Event {
        kind: EventKind::Result {
            result,
            reason,
            text,
            forfeit: Default::default(),
        },
        ms,
        game_number: GameNumber(1),
        undoable: None,
    };
    let event = StoredEvent::new(
        Offset(1),
        EventId { journal, seq: 1 },
        game,
        None,
        event,
        true,
    );
    hall.tournament.apply(&event, HallTime { ms, at: None });
    assert_eq!(hall.doubts(1), ["unfinished"]);
}

#[test]
fn a_result_for_a_game_of_which_only_the_start_was_seen_is_doubted_unless_it_is_a_forfeit() {
    for (result, doubts) in [("0-1", &["unrecorded"][..]), ("0F-1F", &NONE)] {
        let mut hall = open_round(1, "A-B");
        hall.show_clock(1, Some(Side::White));
        hall.wait(60_000);
        hall.confirm(1, 1, 1, result);
        assert_eq!(hall.doubts(1), doubts, "{result}");
    }
}
