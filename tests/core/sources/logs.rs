//! After a gap, a board's own log gives the moves that would otherwise be guessed.

use boardwatch_core::{EventKind, Input};
use shakmaty::{Board, Piece, Square};

use crate::hands::case::{Case, ExpectedMoves};
use crate::hands::habits;
use crate::hands::scoring::{FailureKind, failures, replay};
use crate::hands::sensors::{DeviceState, TimedInput};

/// `e2=.` is a lift, and `e4=P` a placing.
fn changes(text: &str) -> Vec<(Square, Option<Piece>)> {
    let change = |word: &str| {
        let piece = Piece::from_char(word.chars().nth(3).unwrap());
        (word[..2].parse().unwrap(), piece)
    };
    text.split_whitespace().map(change).collect()
}

/// The moves on record, each guessed one with a question mark, after 1.e4 and a gap in which
/// `made` was done and `logged` was logged.
fn after_gap(made: &str, logged: &str) -> String {
    let squares = |text| {
        changes(text)
            .into_iter()
            .map(|(on, it)| Input::Square(on, it))
    };
    let mut inputs = vec![Input::Position(Board::new())];
    inputs.extend(squares("e2=. e4=P"));
    let mut now = DeviceState::default();
    (inputs.iter().cloned().chain(squares(made))).for_each(|input| now.take(&input));
    inputs.extend([
        Input::BoardLost,
        Input::Log(changes(logged)),
        Input::Position(now.board),
    ]);
    let events = replay(&Vec::from_iter((0..).step_by(4_000).zip(inputs)));
    let moves = events.iter().filter_map(|event| match &event.kind {
        EventKind::Move(made) => Some(made.san.clone() + if made.recovered { "?" } else { "" }),
        _ => None,
    });
    Vec::from_iter(moves).join(" ")
}

#[test]
fn logged_moves_are_known_in_their_order_and_detours_with_them() {
    let log = "b8=. c6=n f1=. e2=B e2=. d3=B d3=. c4=B e7=. e6=p c4=. b5=B e6=. e5=p";
    assert_eq!(after_gap(log, log), "e4 Nc6 Bc4 e6 Bb5 e5");
    assert!(after_gap(log, "").contains('?'));
}

#[test]
fn a_reply_that_began_early_and_a_landing_that_was_overwritten_lose_no_move() {
    let early = "d7=. g1=. d5=p f3=N";
    assert_eq!(after_gap(early, early), "e4 d5 Nf3");
    let overwritten = "d7=. d5=p e4=. d5=. d8=. d5=q";
    assert_eq!(after_gap(overwritten, overwritten), "e4 d5 exd5 Qxd5");
}

#[test]
fn a_square_that_was_passed_is_no_move_whatever_happens_on_it_later() {
    let back = "a7=. a6=p f1=. e2=B e2=. c4=B e7=. e6=p c4=. e2=B";
    assert_eq!(after_gap(back, back), "e4 a6 Bc4 e6 Be2");
    let in_passing = "a7=. a6=p e4=. e5=P d7=. d6=p d6=. d5=p e5=. d6=P d5=.";
    assert_eq!(after_gap(in_passing, in_passing), "e4 a6 e5 d5 exd6");
}

#[test]
fn a_log_that_does_not_end_at_the_board_is_not_believed() {
    let log = "e7=. e5=p g1=. f3=N";
    for more in ["f3=. g1=N d2=. d4=P", "b8=. c6=n f1=. c4=B"] {
        let made = format!("{log} {more}");
        assert_eq!(after_gap(&made, log), after_gap(&made, ""));
    }
}

/// `trace` with the board away for its second quarter, and its log of that.
fn with_logged_gap(trace: &[TimedInput], overwrites: bool) -> Vec<TimedInput> {
    let (from, to) = (trace.len() / 4, trace.len() / 2);
    let mut log = Vec::new();
    for (_, input) in &trace[from..to] {
        if let Input::Square(square, piece) = *input {
            log.pop_if(|&mut (latest, _)| overwrites && latest == square);
            log.push((square, piece));
        }
    }
    let (back, left, came) = (DeviceState::after(&trace[..to]), trace[from].0, trace[to].0);
    let gap = [(left, Input::BoardLost), (left, Input::ClockLost)];
    let found = [Input::Log(log), Input::Position(back.board)];
    let found = found.into_iter().chain(back.clock.map(Input::Clock));
    let found = Vec::from_iter(found.map(|input| (came, input)));
    [&trace[..from], &gap, &found, &trace[to..]].concat()
}

#[test]
fn many_modelled_games_come_whole_through_a_long_gap_and_no_known_move_is_wrong() {
    let habits = habits::named("everyday").unwrap();
    let cases = (0..400)
        .step_by(2)
        .map(|seed| Case::with_habits(seed, &habits));
    let cases: Vec<_> = cases
        .filter(|it| it.sensors.name.starts_with("scan"))
        .collect();
    for overwrites in [false, true] {
        let mut whole = 0;
        for case in &cases {
            let events = replay(&with_logged_gap(&case.trace, overwrites));
            let ExpectedMoves::Exactly(played) = &case.answers.games[0].moves else {
                continue;
            };
            let is_guessed = events.iter().any(|event| match &event.kind {
                EventKind::Move(made) => made.recovered,
                kind => matches!(kind, EventKind::Position { .. }),
            });
            let is_right =
                |kind: &EventKind| matches!(kind, EventKind::Game(it) if it.moves == *played);
            let is_right = events.iter().any(|event| is_right(&event.kind));
            let failures = failures(&case.answers, &events);
            assert!(is_right || is_guessed, "{}: {failures:?}", case.name());
            let accuses = failures.iter().any(|it| it.0 == FailureKind::False);
            assert!(is_guessed || !accuses, "{}: {failures:?}", case.name());
            whole += usize::from(!is_guessed);
        }
        println!(
            "overwrites {overwrites}: {whole} of {} known throughout",
            cases.len()
        );
        assert!(whole * 3 >= cases.len(), "{whole} of {}", cases.len());
    }
}
