//! A trace with its answers, made from a seed.

use boardwatch_core::chess::{Outcome, Side, Variant};
use boardwatch_core::time::Millis;
use boardwatch_core::{AlertKind, Input};
use serde::Serialize;
use serde_json::{Value, json};
use serde_with::skip_serializing_none;
use shakmaty::Piece;

use super::dice::Dice;
use super::habits::{Habit, Habits};
use super::plants::Plant;
use super::play::{ModelPlayers, Tempo};
use super::sensors::{SensorModel, TimedInput};

/// How long after its press is seen a violation is due.
pub const PRESS_DEADLINE: Millis = 1_500;
const FLAG_DEADLINE: Millis = 100;

pub struct Case {
    pub seed: u64,
    pub sensors: SensorModel,
    pub plant: Option<Plant>,
    /// The habits that showed.
    pub habits: Habits,
    pub trace: Vec<TimedInput>,
    pub answers: Expected,
}

#[derive(Clone, Debug, Default)]
pub struct Expected {
    pub violation: Option<ExpectedViolation>,
    /// The illegal moves of children who overlook a check.
    pub oversights: Vec<ExpectedViolation>,
    /// Notices that must be raised.
    pub notices: Vec<AlertKind>,
    /// Notices that something in the trace justifies.
    pub excused: Vec<AlertKind>,
    pub games: Vec<ExpectedRecord>,
}

#[skip_serializing_none]
#[derive(Clone, Copy, Debug, Serialize)]
pub struct ExpectedViolation {
    pub kind: AlertKind,
    pub side: Side,
    pub ply: u32,
    /// For a flag, what a claim yields, where every book agrees.
    pub result: Option<Outcome>,
    pub by_ms: Option<Millis>,
    /// The true time of the press or flag that sets the deadline.
    #[serde(skip)]
    pub completed: Option<Millis>,
    /// The true time at which the ply landed.
    #[serde(skip)]
    pub landed: Millis,
}

/// What a `game` event must say. What is `None` is left to the referee.
#[skip_serializing_none]
#[derive(Clone, Debug, Serialize)]
pub struct ExpectedRecord {
    #[serde(flatten)]
    pub moves: ExpectedMoves,
    pub position: Option<String>,
    pub result: Option<Outcome>,
}

#[derive(Clone, Debug, Serialize)]
pub enum ExpectedMoves {
    #[serde(rename = "moves")]
    Exactly(Vec<String>),
    #[serde(rename = "moves_start")]
    StartWith(Vec<String>),
}

impl Expected {
    pub fn violations(&self) -> Vec<ExpectedViolation> {
        self.violation
            .iter()
            .chain(&self.oversights)
            .copied()
            .collect()
    }
}

impl ExpectedMoves {
    pub fn known(&self) -> &[String] {
        let (Self::Exactly(moves) | Self::StartWith(moves)) = self;
        moves
    }
}

impl Case {
    /// Even seeds are clean and odd ones have a violation. The seed picks the habits.
    pub fn new(seed: u64) -> Self {
        Self::with_habits(seed, &Self::habits_of(seed))
    }

    /// A share of the adults' habits.
    pub fn habits_of(seed: u64) -> Habits {
        let dice = Dice::new(!seed);
        let share = dice.one_of([20, 40, 60]);
        let habits = Habit::ALL
            .iter()
            .copied()
            .filter(|it| !Habit::CHILDREN.contains(it) && dice.percent(share));
        habits.collect()
    }

    pub fn with_habits(seed: u64, habits: &Habits) -> Self {
        Self::in_variant(Variant::Standard, seed, habits)
    }

    /// In Chess960 each game has a start of its own, which the referee is not told.
    pub fn in_variant(variant: Variant, seed: u64, habits: &Habits) -> Self {
        Self::at_tempo(Tempo::Blitz, variant, seed, habits)
    }

    pub fn at_tempo(tempo: Tempo, variant: Variant, seed: u64, habits: &Habits) -> Self {
        let dice = Dice::new(seed);
        let sensors = SensorModel::choose(&dice);
        let plant = (seed % 2 == 1).then(|| {
            Plant::choose(
                &dice,
                sensors.poll.is_some() && !habits.contains(&Habit::Unhurried),
            )
        });
        // A game can end before it gives the plant a chance.
        let play = std::iter::repeat_with(|| {
            ModelPlayers::act(dice.fork(), sensors, habits, plant, variant, tempo)
        })
        .find(|play| play.answers.violation.is_some() == plant.is_some())
        .expect("the search has no end");
        let trace = sensors.sense(&play.table, &dice);
        let mut answers = play.answers;
        for violation in answers.violation.iter_mut().chain(&mut answers.oversights) {
            violation.by_ms = deadline(violation, &trace);
        }
        Self {
            seed,
            sensors,
            plant,
            habits: play.shown,
            trace,
            answers,
        }
    }

    pub fn name(&self) -> String {
        let plant = self.plant.map_or("clean".into(), Plant::name);
        format!("{:05}-{plant}-{}", self.seed, self.sensors.name)
    }

    /// The trace as `replay` reads it, with the arguments to give and the answers to expect.
    pub fn to_json(&self) -> Value {
        let Expected { notices, games, .. } = &self.answers;
        let alerts: Vec<_> = notices.iter().map(|kind| json!({"kind": kind})).collect();
        json!({
            "name": self.name(),
            "args": ["--rules", "palace-blitz"],
            "habits": self.habits.iter().map(|habit| habit.name()).collect::<Vec<_>>(),
            "trace": self.trace.iter().map(line_to_json).collect::<Vec<_>>(),
            "expect": {
                "violations": self.answers.violations(),
                "alerts": alerts,
                "game": games[0],
                "later_games": games[1..],
            },
        })
    }
}

fn deadline(violation: &ExpectedViolation, trace: &[TimedInput]) -> Option<Millis> {
    let completed = violation.completed?;
    let mut later = trace.iter().filter(|(at, _)| *at >= completed);
    let due = later.find_map(|(at, input)| match input {
        Input::Clock(clock) if clock.flags[violation.side] => Some(at + FLAG_DEADLINE),
        Input::Clock(clock) if clock.running == Some(!violation.side) => Some(at + PRESS_DEADLINE),
        _ => None,
    });
    Some(due.expect("a planted press or flag is seen"))
}

pub fn line_to_json((ms, input): &TimedInput) -> Value {
    match input {
        Input::Position(board) => json!({"ms": ms, "type": "position", "board": board.to_string()}),
        Input::Square(square, piece) => json!({
            "ms": ms,
            "type": "square",
            "square": square.to_string(),
            "piece": piece.map(Piece::char),
        }),
        Input::Clock(clock) => json!({
            "ms": ms,
            "type": "clock",
            "white_ms": clock.left.white,
            "black_ms": clock.left.black,
            "running": clock.running,
            "flags": Side::BOTH.into_iter().filter(|&side| clock.flags[side]).collect::<Vec<_>>(),
        }),
        Input::BoardLost => json!({"ms": ms, "type": "board_lost"}),
        Input::ClockLost => json!({"ms": ms, "type": "clock_lost"}),
        other => unreachable!("no sensor says {other:?}"),
    }
}
