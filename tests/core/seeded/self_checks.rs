//! Checks of the model itself, which need no referee.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use boardwatch_core::chess::{Outcome, Side};
use boardwatch_core::time::{Millis, Moment};
use boardwatch_core::{
    Alert, AlertKind, AlertLevel, Event, EventKind, FinalRecord, GameNumber, Input, MoveMade,
};
use shakmaty::uci::UciMove;
use shakmaty::{Board, Chess, Move, Position, Square};

use crate::hands::case::{Case, Expected};
use crate::hands::dice::Dice;
use crate::hands::fiddling::TOUCH;
use crate::hands::habits::{self, Habit, Habits};
use crate::hands::plants::Plant;
use crate::hands::scoring::{FailureKind, failures, noise};
use crate::hands::sensors::{DeviceState, SensorModel, TimedInput};
use crate::hands::table::TableHistory;

static CASES: LazyLock<Vec<Case>> = LazyLock::new(|| (0..80).map(Case::new).collect());

fn clean_cases() -> impl Iterator<Item = &'static Case> {
    CASES.iter().filter(|case| case.plant.is_none())
}

/// Each move with the position after it, as far as the moves are legal.
fn play_out(moves: &[String]) -> Vec<(Move, Chess)> {
    let plies = moves.iter().scan(Chess::new(), |position, uci| {
        let legal = uci.parse::<UciMove>().unwrap().to_move(position).ok()?;
        position.play_unchecked(legal);
        Some((legal, position.clone()))
    });
    plies.collect()
}

/// Every board that the trace shows.
fn boards(trace: &[TimedInput]) -> impl Iterator<Item = (Millis, Board)> {
    trace
        .iter()
        .scan(DeviceState::default(), |seen, (at, input)| {
            seen.take(input);
            Some((*at, seen.board.clone()))
        })
}

/// How long the sensors show a lift of this true length, if they show it at all.
fn seen_length(sensors: SensorModel, length: Millis, dice: &Dice) -> Option<Millis> {
    let mut table = TableHistory::new(0, Board::new());
    let start = dice.ms(1_000..=2_000);
    assert!(table.insert_lift(Square::G1, start..start + length, 0));
    let trace = sensors.sense(&table, dice);
    let (lifted, _) = boards(&trace).find(|(_, board)| *board != Board::new())?;
    Some(trace.last()?.0 - lifted)
}

#[test]
fn a_seed_gives_the_same_case_twice() {
    assert_eq!(Case::new(7).to_json(), CASES[7].to_json());
    assert_ne!(Case::new(9).to_json(), CASES[7].to_json());
}

#[test]
fn time_runs_forward_in_the_traces_of_80_seeds() {
    for case in CASES.iter() {
        assert!(case.trace.is_sorted_by_key(|it| it.0), "{}", case.name());
    }
}

#[test]
fn clean_games_are_legal_and_end_on_their_recorded_positions() {
    for case in clean_cases() {
        for record in &case.answers.games {
            let plies = play_out(record.moves.known());
            assert_eq!(plies.len(), record.moves.known().len(), "{}", case.name());
            let end = plies.last().unwrap().1.board();
            assert_eq!(Some(end.to_string()), record.position, "{}", case.name());
            let mut boards = boards(&case.trace);
            assert!(boards.any(|(_, it)| it == *end), "{}", case.name());
        }
    }
}

#[test]
fn the_hard_moves_are_common() {
    let records = clean_cases().flat_map(|case| &case.answers.games);
    let games: Vec<_> = records.map(|it| play_out(it.moves.known())).collect();
    let assert_common = |what: &str, happens: &dyn Fn(&(Move, Chess)) -> bool| {
        let count = games.iter().filter(|it| it.iter().any(happens)).count();
        assert!(
            count * 8 >= games.len(),
            "{what}: {count} of {}",
            games.len()
        );
    };
    assert_common("castling", &|(it, _)| it.is_castle());
    assert_common("en passant", &|(it, _)| it.is_en_passant());
    assert_common("promotion", &|(it, _)| it.is_promotion());
    assert_common("mate", &|(_, it)| it.is_checkmate());
}

#[test]
fn every_move_is_seen_to_land_unless_the_board_fails() {
    let hiding = Habits::from([Habit::BoardAway, Habit::Misread]);
    for case in clean_cases().filter(|case| case.habits.is_disjoint(&hiding)) {
        let boards: Vec<_> = boards(&case.trace).collect();
        let mut from = 0;
        for record in &case.answers.games {
            let moves = record.moves.known();
            for (uci, (_, position)) in moves.iter().zip(play_out(moves)) {
                let to: Square = uci[2..4].parse().unwrap();
                let piece = position.board().piece_at(to);
                let found = boards[from..]
                    .iter()
                    .position(|it| it.1.piece_at(to) == piece);
                from += found.unwrap_or_else(|| panic!("{}: {uci} is unseen", case.name()));
            }
        }
    }
}

#[test]
fn each_habit_can_be_shown_alone() {
    for &habit in Habit::ALL {
        let alone = Habits::from([habit]);
        let mut shown = (0..60).map(|half| Case::with_habits(2 * half, &alone).habits);
        assert_eq!(shown.find(|it| !it.is_empty()), Some(alone.clone()));
        assert_eq!(habits::named(habit.name()), Some(Habits::from([habit])));
    }
}

#[test]
fn every_sensor_keeps_adjustments_and_touches_on_their_sides_of_the_threshold() {
    let dice = Dice::new(1);
    let mut unseen = 0;
    for _ in 0..1_000 {
        let sensors = SensorModel::choose(&dice);
        let seen = |length| seen_length(sensors, length, &dice);
        assert!(seen(sensors.seen_under(TOUCH)) < Some(TOUCH), "{sensors:?}");
        assert!(seen(sensors.seen_over(TOUCH)) >= Some(TOUCH), "{sensors:?}");
        unseen += usize::from(seen(100).is_none());
    }
    assert!(
        (300..700).contains(&unseen),
        "{unseen} short lifts are missed"
    );
}

#[test]
fn half_of_the_cases_have_a_violation_and_every_kind_is_planted() {
    let planted: Vec<_> = CASES.iter().filter_map(|it| it.answers.violation).collect();
    assert_eq!(planted.len() * 2, CASES.len());
    let kinds: BTreeSet<_> = planted.iter().map(|it| format!("{:?}", it.kind)).collect();
    assert_eq!(kinds.len(), 5, "{kinds:?}");
}

#[test]
fn an_illegal_move_that_stands_is_the_first_illegal_one_on_record() {
    let stands = |case: &&Case| matches!(case.plant, Some(Plant::IllegalStands(_)));
    let cases: Vec<_> = CASES.iter().filter(stands).collect();
    assert!(!cases.is_empty());
    for case in cases {
        let moves = case.answers.games.iter().map(|game| game.moves.known());
        let illegal = moves.filter_map(|moves| {
            let legal = play_out(moves).len();
            (legal < moves.len()).then_some(legal + 1)
        });
        let ply = case.answers.violation.unwrap().ply as usize;
        assert_eq!(illegal.collect::<Vec<_>>(), [ply], "{}", case.name());
    }
}

#[test]
fn no_flag_falls_unless_it_is_planted() {
    for case in CASES.iter() {
        let out_of_time = case.trace.iter().any(
            |(_, input)| matches!(input, Input::Clock(it) if it.left.white.min(it.left.black) <= 0),
        );
        let planted = case.plant == Some(Plant::Flag);
        assert_eq!(out_of_time, planted, "{}", case.name());
    }
}

fn event(kind: EventKind, at: Millis) -> Event {
    Event {
        kind,
        ms: Moment(at),
        game_number: GameNumber(1),
        undoable: None,
    }
}

fn alert(kind: AlertKind, level: AlertLevel, side: Side, ply: u32) -> EventKind {
    EventKind::Alert(Box::new(Alert {
        level,
        side: Some(side),
        ..Alert::notice(kind, ply, String::new())
    }))
}

/// What a faultless referee says of one game with a violation: the alert first, the record last.
fn faultless(answers: &Expected) -> Vec<Event> {
    let (due, record) = (answers.violation.unwrap(), &answers.games[0]);
    let violation = alert(due.kind, AlertLevel::Violation, due.side, due.ply);
    let moves = record.moves.known().iter().zip(1..).map(|(uci, ply)| {
        EventKind::Move(MoveMade {
            ply,
            side: Side::White,
            uci: uci.clone(),
            san: String::new(),
            fen: String::new(),
            legal: true,
            recovered: false,
            entered: false,
            by_edit: false,
            number_unknown: false,
            clock_ms: None,
            lifted_ms: None,
            landed_ms: None,
            margin: None,
        })
    });
    let game = EventKind::Game(FinalRecord {
        start: String::new(),
        moves: record.moves.known().to_vec(),
        position: record.position.clone().unwrap(),
        result: record.result.unwrap_or(Outcome::Unknown),
        reason: None,
    });
    let kinds = [violation].into_iter().chain(moves).chain([game]);
    kinds.map(|it| event(it, due.by_ms.unwrap())).collect()
}

#[test]
fn scoring_passes_the_right_events_and_names_each_kind_of_fault() {
    let Case { answers, .. } = (1..)
        .map(|seed| Case::with_habits(seed, &Habits::new()))
        .find(|case| case.plant == Some(Plant::TouchOwn) && case.sensors.poll.is_some())
        .unwrap();
    let found = |spoil: fn(&mut Vec<Event>)| -> Vec<FailureKind> {
        let mut events = faultless(&answers);
        spoil(&mut events);
        failures(&answers, &events).iter().map(|it| it.0).collect()
    };
    assert_eq!(found(|_| {}), []);
    assert_eq!(found(|it| it.push(it[0].clone())), [FailureKind::False]);
    assert_eq!(found(|it| drop(it.remove(0))), [FailureKind::Missed]);
    assert_eq!(found(|it| it[0].ms.0 += 1), [FailureKind::Late]);
    assert_eq!(found(|it| it.truncate(1)), [FailureKind::Record]);
    assert_eq!(found(|it| drop(it.remove(2))), [FailureKind::Feed]);

    let notice = alert(AlertKind::NoMove, AlertLevel::Notice, Side::White, 1);
    let noise = noise(&answers, &[event(notice, 5)]);
    assert_eq!(noise, [(5, AlertKind::NoMove)]);
}
