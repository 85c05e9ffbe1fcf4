//! Random inputs give no panic, and take bounded memory.

use boardwatch_core::chess::{BySide, Side};
use boardwatch_core::time::Millis;
use boardwatch_core::{
    Claim, ClaimKind, ClockReading, EquipmentFault, Event, Input, Referee, Settings,
};
use shakmaty::fen::Fen;
use shakmaty::{Board, Color, Piece, Role, Square};

use crate::hands::case::Case;
use crate::hands::dice::Dice;
use crate::hands::habits::Habits;
use crate::hands::scoring::{feed, replay};
use crate::hands::sensors::{DeviceState, TimedInput};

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
            written: None,
            stepped_in: false,
            pending: dice.percent(50),
        }),
        _ => dice.one_of([
            Input::BoardLost,
            Input::ClockLost,
            Input::ClockTurned,
            Input::Restart,
            Input::Fault(EquipmentFault::SlowBoard, String::new()),
            Input::Mended(EquipmentFault::SlowBoard),
        ]),
    }
}

fn nonsense(dice: &Dice, from: Millis) -> impl Iterator<Item = TimedInput> {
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
fn nonsense_from_zero_and_from_the_ends_of_time_gives_no_panic_and_events_in_order() {
    for seed in 0..6 {
        let dice = Dice::new(seed);
        let origin = [0, Millis::MIN, Millis::MAX - 200_000][seed as usize % 3];
        let lines: Vec<TimedInput> = nonsense(&dice, origin).take(120).collect();
        assert_in_order(&replay(&lines), seed);
    }
}

#[test]
fn nonsense_in_the_midst_of_a_game_gives_no_panic_and_events_in_order() {
    for seed in 400..404 {
        let dice = Dice::new(seed);
        let mut trace = Case::new(seed).trace;
        for (_, input) in trace.iter_mut().skip(1).filter(|_| dice.percent(3)) {
            *input = any_input(&dice);
        }
        assert_in_order(&replay(&trace), seed);
    }
}

/// The largest checkpoint seen in each half of the lines.
fn checkpoint_sizes(lines: &[TimedInput]) -> [usize; 2] {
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

/// A game's opening, and then nonsense with nothing in it that would make the referee start afresh.
fn endless_game(dice: &Dice) -> impl Iterator<Item = TimedInput> {
    let mut opening = Case::with_habits(0, &Habits::new()).trace;
    opening.truncate(60);
    let rest = nonsense(dice, opening[59].0)
        .filter(|(_, input)| matches!(input, Input::Square(..) | Input::Clock(_)));
    opening.into_iter().chain(rest)
}

#[test]
fn the_checkpoint_stops_growing_under_long_nonsense() {
    let lines: Vec<TimedInput> = endless_game(&Dice::new(1)).take(6_000).collect();
    let [early, late] = checkpoint_sizes(&lines);
    assert!(late <= early + early / 2, "{early} bytes grew to {late}");
}

#[cfg(target_os = "linux")]
fn resident_kib() -> usize {
    let memory = std::fs::read_to_string("/proc/self/smaps_rollup").unwrap();
    let line = memory.lines().find_map(|it| it.strip_prefix("Anonymous:"));
    line.unwrap().trim_end_matches("kB").trim().parse().unwrap()
}

/// A checkpoint leaves out the referee's working memory, so this measures the whole process.
#[cfg(target_os = "linux")]
#[test]
fn memory_stops_growing_under_long_nonsense() {
    const ALONE: &str = "HANDS_ALONE";
    if std::env::var_os(ALONE).is_none() {
        let name = "seeded::nonsense::memory_stops_growing_under_long_nonsense";
        let alone = std::process::Command::new(std::env::current_exe().unwrap())
            .args(["--exact", name])
            .env(ALONE, "1")
            .output()
            .unwrap();
        let report = String::from_utf8_lossy(&alone.stdout);
        return assert!(report.contains("ok. 1 passed"), "{report}");
    }
    let dice = Dice::new(2);
    let mut lines = endless_game(&dice);
    let mut referee = Referee::new(Settings::default());
    let [early, late] = [4_000, 12_000].map(|count| {
        for line in lines.by_ref().take(count) {
            feed(&mut referee, &[line]);
        }
        resident_kib()
    });
    // Keeping as little as a timestamp for each line would take more.
    assert!(late < early + 80, "{early} KiB grew to {late}");
}

#[test]
fn the_checkpoint_does_not_grow_from_game_to_game() {
    let Case { trace, .. } = (1..)
        .step_by(2)
        .map(Case::new)
        .find(|case| DeviceState::after(&case.trace).board == Board::new())
        .expect("some games are set up again");
    let length = trace[trace.len() - 1].0 + 10_000;
    let shifted = |round| (trace.iter()).map(move |(at, it)| (at + round * length, it.clone()));
    let day: Vec<TimedInput> = (0..8).flat_map(shifted).collect();
    let [early, late] = checkpoint_sizes(&day);
    assert!(late <= early + early / 5, "{early} bytes grew to {late}");
}
