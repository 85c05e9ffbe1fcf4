//! What must hold of the referee for every game, and for any inputs at all.

use boardwatch::unstable::{
    AlertKind, BySide, Checkpoint, Claim, ClaimKind, ClockReading, Event, Fault, Input, Level,
    Millis, Referee, Settings, Side,
};
use shakmaty::fen::Fen;
use shakmaty::{Board, Color, Piece, Role, Square};

use super::case::Case;
use super::dice::Dice;
use super::habits::Habits;
use super::scoring::{alerts, failures, feed, feed_failure, feed_to_the_end, replay};
use super::sensors::{Line, Seen};

fn assert_right(cases: impl Iterator<Item = Case>) {
    let wrong: Vec<String> = cases
        .flat_map(|case| {
            let failures = failures(&case.answers, &replay(&case.trace)).into_iter();
            failures.map(move |(failing, text)| format!("{}: {failing:?}: {text}", case.name()))
        })
        .collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
#[ignore = "needs the referee"]
fn games_with_every_habit_are_read_and_judged_rightly() {
    assert_right((0..60).map(Case::new));
}

#[test]
#[ignore = "needs the referee"]
fn a_legal_game_played_cleanly_gives_its_own_moves_and_no_violation() {
    assert_right((0..20).map(|half| Case::with_habits(2 * half, &Habits::new())));
}

#[test]
#[ignore = "needs the referee"]
fn following_moves_and_take_backs_ends_with_the_record_even_when_lines_are_lost() {
    for seed in 100..120 {
        let dice = Dice::new(seed);
        let mut trace = Case::new(seed).trace;
        trace.retain(|(at, _)| *at == 0 || !dice.percent(2));
        assert_eq!(feed_failure(&replay(&trace)), None, "seed {seed}");
    }
}

#[derive(Clone, Copy, Debug)]
enum Restart {
    InPlace,
    /// A new referee gets the checkpoint through JSON, having missed this long.
    FromStorage(Millis),
}

impl Restart {
    fn replay(self, trace: &[Line], cut: usize) -> Vec<Event> {
        let mut referee = Referee::new(Settings::default());
        let mut events = feed(&mut referee, &trace[..cut]);
        let mut at = trace[cut - 1].0;
        let restart = match self {
            Self::InPlace => Input::Restart,
            Self::FromStorage(downtime) => {
                let stored = serde_json::to_string(&referee.checkpoint()).unwrap();
                let checkpoint: Checkpoint = serde_json::from_str(&stored).unwrap();
                assert_eq!(checkpoint, referee.checkpoint());
                referee = Referee::new(Settings::default());
                at += downtime;
                Input::Resume(Box::new(checkpoint))
            }
        };
        let resumed = cut.max(trace.partition_point(|(when, _)| *when < at));
        let seen = Seen::after(&trace[..resumed]);
        let mut lines = vec![(at, restart)];
        lines.extend((!seen.board_lost).then_some((at, Input::Position(seen.board))));
        lines.extend(seen.clock.map(|reading| (at, Input::Clock(reading))));
        lines.extend_from_slice(&trace[resumed..]);
        events.extend(feed_to_the_end(referee, &lines));
        events
    }
}

/// Without plies, which shift if moves made during a restart cannot be recovered.
fn charges(events: &[Event]) -> Vec<(AlertKind, Option<Side>)> {
    let violations = alerts(events, Level::Violation);
    violations.map(|(_, it)| (it.kind, it.side)).collect()
}

fn assert_restarts_add_no_violation(seeds: std::ops::Range<u64>, how: impl Fn(&Dice) -> Restart) {
    let mut wrong = Vec::new();
    for seed in seeds {
        let dice = Dice::new(seed);
        let Case { trace, answers, .. } = Case::new(seed);
        let unbroken = charges(&replay(&trace));
        // One restart falls among the lines of the violation, if there is one.
        let due = answers.violation.and_then(|violation| violation.by_ms);
        let near = due.map(|due| due - dice.ms(-2_000..=5_000));
        let near = near.map(|near| trace.partition_point(|(at, _)| *at < near).max(1));
        let anywhere = || dice.count(1..=trace.len());
        for cut in [anywhere(), near.unwrap_or_else(anywhere)] {
            let restart = how(&dice);
            let mut added = charges(&restart.replay(&trace, cut));
            for charge in &unbroken {
                if let Some(index) = added.iter().position(|it| it == charge) {
                    added.remove(index);
                }
            }
            if !added.is_empty() {
                let at = trace[cut - 1].0;
                wrong.push(format!("seed {seed}, {restart:?} at {at} ms: {added:?}"));
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
#[ignore = "needs the referee"]
fn a_restart_at_any_point_adds_no_violation() {
    assert_restarts_add_no_violation(200..212, |_| Restart::InPlace);
}

#[test]
#[ignore = "needs the referee"]
fn a_restart_from_a_stored_checkpoint_adds_no_violation() {
    assert_restarts_add_no_violation(300..312, |dice| {
        Restart::FromStorage(dice.one_of([0, 0, 700, 4_000, 20_000]))
    });
}

fn any_square(dice: &Dice) -> Square {
    Square::ALL[dice.count(0..=63)]
}

fn any_piece(dice: &Dice) -> Piece {
    dice.one_of(Role::ALL).of(dice.one_of(Color::ALL))
}

fn any_board(dice: &Dice) -> Board {
    let mut board = dice.one_of([Board::new(), Board::new(), Board::empty()]);
    for _ in 0..dice.one_of([0, 1, 3, 10, 200]) {
        board.set_piece_at(any_square(dice), any_piece(dice));
    }
    board
}

fn any_reading(dice: &Dice) -> ClockReading {
    let time = || dice.one_of([0, -1, Millis::MIN, Millis::MAX, dice.ms(0..=300) * 1_000]);
    ClockReading {
        left: BySide::from_fn(|_| time()),
        running: dice.one_of([Some(Side::White), Some(Side::Black), None]),
        flags: BySide::from_fn(|_| dice.percent(3)),
    }
}

fn any_input(dice: &Dice) -> Input {
    match dice.count(0..=99) {
        0..35 => Input::Square(any_square(dice), None),
        35..65 => Input::Square(any_square(dice), Some(any_piece(dice))),
        65..85 => Input::Clock(any_reading(dice)),
        85..91 => Input::Position(any_board(dice)),
        91..93 => {
            let rest = dice.one_of(["w KQkq - 0 1", "b - e3 99 4294967295", "w AHah d6 0 1"]);
            let fen: Fen = format!("{} {rest}", any_board(dice)).parse().unwrap();
            Input::Game(Box::new(fen))
        }
        93..95 => Input::Claim(Claim {
            by: dice.one_of(Side::BOTH),
            kind: dice.one_of([
                ClaimKind::TouchMove,
                ClaimKind::IllegalMove,
                ClaimKind::FlagFall,
                ClaimKind::Threefold,
            ]),
            verdict: None,
            pending: dice.percent(50),
        }),
        _ => dice.one_of([
            Input::BoardLost,
            Input::ClockLost,
            Input::ClockTurned,
            Input::Restart,
            Input::Fault(Fault::SlowBoard, String::new()),
            Input::Mended(Fault::SlowBoard),
        ]),
    }
}

fn nonsense(dice: &Dice, from: Millis) -> impl Iterator<Item = Line> {
    (0..).scan(from, |at, _| {
        let longest = dice.one_of([0, 50, 500, 500, 5_000, 60_000]);
        *at = at.saturating_add(dice.ms(0..=longest));
        Some((*at, any_input(dice)))
    })
}

fn assert_in_order(events: &[Event], seed: u64) {
    assert!(events.is_sorted_by_key(|event| event.ms), "seed {seed}");
}

#[test]
#[ignore = "needs the referee"]
fn nonsense_from_any_origin_of_time_gives_no_panic_and_events_in_order() {
    for seed in 0..12 {
        let dice = Dice::new(seed);
        let origin = [0, Millis::MIN, Millis::MAX - 500_000][seed as usize % 3];
        let lines: Vec<Line> = nonsense(&dice, origin).take(400).collect();
        assert_in_order(&replay(&lines), seed);
    }
}

#[test]
#[ignore = "needs the referee"]
fn nonsense_in_the_midst_of_a_game_gives_no_panic_and_events_in_order() {
    for seed in 400..412 {
        let dice = Dice::new(seed);
        let mut trace = Case::new(seed).trace;
        for (_, input) in trace.iter_mut().skip(1).filter(|_| dice.percent(3)) {
            *input = any_input(&dice);
        }
        assert_in_order(&replay(&trace), seed);
    }
}

/// The largest checkpoint seen in each half of the lines.
fn checkpoint_sizes(lines: &[Line]) -> [usize; 2] {
    let mut referee = Referee::new(Settings::default());
    let (early, late) = lines.split_at(lines.len() / 2);
    [early, late].map(|half| {
        let sizes = half.chunks(50).map(|lines| {
            feed(&mut referee, lines);
            serde_json::to_vec(&referee.checkpoint()).unwrap().len()
        });
        sizes.max().expect("there are lines")
    })
}

#[test]
#[ignore = "needs the referee"]
fn the_checkpoint_stops_growing_under_endless_nonsense() {
    let dice = Dice::new(1);
    // Nothing here ends the game, which would clear the referee's mind.
    let ends_game = |input: &Input| matches!(input, Input::Game(_) | Input::Position(_));
    let mut lines = Case::with_habits(0, &Habits::new()).trace;
    lines.truncate(60);
    let stream = nonsense(&dice, lines[59].0).filter(|(_, input)| !ends_game(input));
    let stream = stream.filter(|(_, input)| !matches!(input, Input::BoardLost | Input::Restart));
    lines.extend(stream.take(6_000));
    let [early, late] = checkpoint_sizes(&lines);
    assert!(late <= early + early / 2, "{early} bytes grew to {late}");
}

#[test]
#[ignore = "needs the referee"]
fn the_checkpoint_does_not_grow_from_game_to_game() {
    let Case { trace, .. } = (1..)
        .step_by(2)
        .map(Case::new)
        .find(|case| Seen::after(&case.trace).board == Board::new())
        .expect("some games are set up again");
    let length = trace[trace.len() - 1].0 + 10_000;
    let shifted = |round| (trace.iter()).map(move |(at, it)| (at + round * length, it.clone()));
    let day: Vec<Line> = (0..8).flat_map(shifted).collect();
    let [early, late] = checkpoint_sizes(&day);
    assert!(late <= early + early / 5, "{early} bytes grew to {late}");
}
