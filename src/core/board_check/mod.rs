//! The board check: it walks one person through what players do, and finds what this board shows of
//! it. It takes the referee's place meanwhile, and like the referee it is told the time.
//!
//! Give [`BoardCheck::take`] every input, call [`BoardCheck::advance`] at [`BoardCheck::next_wake`],
//! and once it [is over](BoardCheck::is_over), give the referee what it has
//! [held back](BoardCheck::release).

mod findings;
mod steps;

use std::mem;

use serde::{Deserialize, Serialize};
use shakmaty::Bitboard;

pub use findings::{CheckFinding, CheckOutcome};

use crate::chess::differences;
use crate::events::{AlertKind, EvidenceStep};
use crate::movements::{Movements, PutBack, SensedChange};
use crate::referee::{BoardView, EquipmentFault, Input};
use crate::sensing::ClockReading;
use crate::time::{Millis, Moment};
use findings::{SourceFacts, SquareFaults, StepRecord};
use steps::{Goal, SCRIPT, Step};

/// A step ends once its goal has stood for this long.
const SETTLE_MS: Millis = 1_000;
/// A check that stays at one step for this long has been left, and a game must not go unwatched.
const ABANDONED_MS: Millis = 240_000;
const CHANGES_SHOWN: usize = 8;
const LAST_STEP: usize = SCRIPT.len() - 1;

/// What the person asks of a check. Each that moves names the step that they were looking at, so a
/// second tap, or a second phone's, skips nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(tag = "do", rename_all = "snake_case")]
pub enum CheckCommand {
    /// Begins a check, unless one is going on.
    Start,
    /// The step has been done or cannot be, whatever the sensors show.
    Next { step: usize },
    /// Does the step before this one again.
    Back { step: usize },
    /// Leaves out all but the last step.
    Stop,
}

/// A check as it stands, for a display.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(default)]
pub struct CheckView {
    /// The step in hand, from 1.
    pub step: usize,
    pub steps: usize,
    pub title: String,
    pub instruction: String,
    /// The squares as sensed, or `None` while the board is away.
    pub board: Option<String>,
    /// The squares that are not yet as this step wants them.
    pub awaited: Vec<String>,
    /// What the sensors have shown in this step, in a sentence.
    pub so_far: String,
    /// The latest changes.
    pub changes: Vec<EvidenceStep>,
    /// What the sensors showed in each earlier step.
    pub done: Vec<CheckFinding>,
    /// What has been found, from the last step on.
    pub outcome: Option<CheckOutcome>,
    /// The referee has the board again.
    pub is_over: bool,
}

/// The default begins at moment 0, having seen nothing.
#[derive(Default)]
pub struct BoardCheck {
    /// An index of the script.
    step: usize,
    began: Moment,
    changed: Moment,
    /// Its changes are this step's.
    hands: Movements,
    has_board: bool,
    clock: Option<ClockReading>,
    /// The clock has been seen to run, so that a stop is a pause.
    has_run: bool,
    source: SourceFacts,
    records: Vec<StepRecord>,
    /// What the referee must still be told of, besides the board and the clock as they stand.
    held: Vec<Input>,
    is_over: bool,
}

impl BoardCheck {
    /// A check of the board that a referee has been watching.
    pub fn new(now: Moment, view: &BoardView) -> Self {
        let mut check = Self::default();
        check.begin_step(now, 0);
        check.source.is_slow = view.troubles.contains(&AlertKind::SlowBoard);
        let board = view.board.as_ref().and_then(|board| board.parse().ok());
        let shown = [
            view.source.map(Input::Source),
            board.map(Input::Position),
            view.clock.map(Input::Clock),
        ];
        for input in shown.into_iter().flatten() {
            check.take(now, input);
        }
        check
    }

    /// Takes an input from the devices. Any other is handed back, as all are once it is over.
    pub fn take(&mut self, now: Moment, input: Input) -> Option<Input> {
        if self.is_over {
            return Some(input);
        }
        let (before, state) = (self.hands.changes.len(), self.clock_state());
        self.hands.add(now, &input);
        self.source.note(&input);
        match input {
            Input::Position(_) => self.has_board = true,
            Input::Square(..) => {}
            Input::Clock(reading) => {
                self.clock = Some(reading);
                self.has_run |= reading.running.is_some();
            }
            Input::BoardLost | Input::ClockLost => {
                self.has_board &= !matches!(input, Input::BoardLost);
                self.clock.take_if(|_| matches!(input, Input::ClockLost));
                self.hold_latest(input);
            }
            Input::ClockTurned | Input::Sideways(_) | Input::ResultPiece(_) => {
                self.hold_latest(input)
            }
            Input::Fault(fault, _) if fault != EquipmentFault::RecordAtRisk => {
                self.held.push(input)
            }
            Input::Mended(fault) => {
                let is_its = |it: &Input| matches!(it, Input::Fault(held, _) if *held == fault);
                match self.held.iter().position(is_its) {
                    Some(index) => drop(self.held.remove(index)),
                    None => return Some(input),
                }
            }
            other => return Some(other),
        }
        if self.hands.changes.len() != before || self.clock_state() != state {
            self.changed = now;
        }
        None
    }

    pub fn command(&mut self, now: Moment, command: CheckCommand) {
        match command {
            _ if self.is_over => {}
            CheckCommand::Next { step } if step == self.step + 1 => self.end_step(now),
            CheckCommand::Back { step } if step == self.step + 1 => {
                let again = self.records.pop().map_or(0, |record| record.index);
                self.begin_step(now, again);
            }
            CheckCommand::Stop => self.begin_step(now, LAST_STEP),
            _ => {}
        }
    }

    /// When to call [`Self::advance`] if no input comes first.
    pub fn next_wake(&self) -> Option<Moment> {
        (!self.is_over).then(|| match self.is_met() {
            true => self.changed + SETTLE_MS,
            false => self.began + ABANDONED_MS,
        })
    }

    pub fn advance(&mut self, now: Moment) {
        while let Some(due) = self.next_wake().filter(|&due| due <= now) {
            match self.is_met() {
                true => self.end_step(due),
                false => self.is_over = true,
            }
        }
    }

    pub fn is_over(&self) -> bool {
        self.is_over
    }

    /// What brings a referee that has seen none of the check up to date.
    pub fn release(&mut self) -> Vec<Input> {
        let mut inputs = mem::take(&mut self.held);
        inputs.retain(|input| match input {
            Input::BoardLost => !self.has_board,
            Input::ClockLost => self.clock.is_none(),
            _ => true,
        });
        inputs.extend(
            self.has_board
                .then(|| Input::Position(self.hands.board.clone())),
        );
        inputs.extend(self.clock.map(Input::Clock));
        inputs
    }

    pub fn view(&self) -> CheckView {
        let (script, changes) = (&SCRIPT[self.step], &self.hands.changes);
        let latest = &changes[changes.len().saturating_sub(CHANGES_SHOWN)..];
        let is_finished = self.is_over || self.step == LAST_STEP;
        CheckView {
            step: self.step + 1,
            steps: SCRIPT.len(),
            title: script.title.to_owned(),
            instruction: script.instruction.to_owned(),
            board: self.has_board.then(|| self.hands.board.to_string()),
            awaited: (self.awaited().into_iter())
                .map(|it| it.to_string())
                .collect(),
            so_far: self.record().in_words(),
            changes: latest.iter().flat_map(|(at, it)| it.step(*at)).collect(),
            done: self.records.iter().map(StepRecord::finding).collect(),
            outcome: is_finished.then(|| CheckOutcome::of(&self.records, self.source)),
            is_over: self.is_over,
        }
    }

    fn hold_latest(&mut self, input: Input) {
        (self.held).retain(|it| mem::discriminant(it) != mem::discriminant(&input));
        self.held.push(input);
    }

    /// Whether the clock runs, and whether a flag is down.
    fn clock_state(&self) -> Option<(bool, bool)> {
        (self.clock).map(|it| (it.running.is_some(), it.flags.white || it.flags.black))
    }

    fn awaited(&self) -> Bitboard {
        let Some(wanted) = SCRIPT[self.step].goal.board() else {
            return Bitboard::EMPTY;
        };
        let mut earlier = SCRIPT[..self.step].iter().rev();
        let before = earlier.find_map(|it| it.goal.board());
        let concerned = (before.filter(|_| self.step != LAST_STEP))
            .map_or(Bitboard::FULL, |before| differences(&before, &wanted));
        let faults = SquareFaults::of(&self.records).unwrap_or_default();
        differences(&self.hands.board, &wanted) & concerned & !(faults.dead | faults.unread)
    }

    fn is_met(&self) -> bool {
        let changes = &self.hands.changes;
        let is_arranged = || self.has_board && self.awaited().is_empty();
        match SCRIPT[self.step].goal {
            Goal::Position(_) => is_arranged(),
            Goal::PutBacks(count) => PutBack::among(changes).len() >= count,
            Goal::Presses(count) => {
                let is_press = |it: &&(_, _)| matches!(it.1, SensedChange::Press(_));
                changes.iter().filter(is_press).count() >= count
            }
            Goal::Pause => self.has_run && self.clock_state() == Some((false, false)),
            Goal::Flag => self.clock_state().is_some_and(|(_, is_down)| is_down),
            Goal::AtRest => is_arranged() && self.clock_state() != Some((true, false)),
        }
    }

    fn record(&self) -> StepRecord {
        StepRecord {
            index: self.step,
            is_met: self.is_met(),
            changes: self.hands.changes.clone(),
            board: self.hands.board.clone(),
            awaited: self.awaited(),
            clock: self.clock,
        }
    }

    fn end_step(&mut self, now: Moment) {
        if self.step == LAST_STEP {
            self.is_over = true;
            return;
        }
        self.records.push(self.record());
        let has_no_clock = SCRIPT[self.step].step == Step::Presses && self.clock.is_none();
        self.begin_step(
            now,
            if has_no_clock {
                LAST_STEP
            } else {
                self.step + 1
            },
        );
    }

    fn begin_step(&mut self, now: Moment, step: usize) {
        (self.step, self.began, self.changed) = (step, now, now);
        self.hands.changes.clear();
    }
}
