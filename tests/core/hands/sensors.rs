//! Turns what happened at the table into what the referee is told.

use std::collections::BTreeMap;
use std::ops::Range;

use boardwatch_core::time::Millis;
use boardwatch_core::{ClockReading, Input};
use shakmaty::{Board, Square};

use super::clock::ModelClock;
use super::dice::Dice;
use super::table::{Outage, TableHistory};

/// An input and its time of arrival.
pub type TimedInput = (Millis, Input);

/// The most that a report is held up on the wire.
const JITTER: Millis = 8;

#[derive(Clone, Copy, Debug)]
pub struct SensorModel {
    pub name: &'static str,
    /// How often each square is read.
    pub period: Millis,
    /// Whether squares are read and reported one by one, rather than as a snapshot.
    scans: bool,
    /// How often the clock is read, if there is one.
    pub poll: Option<Millis>,
    pub increment: Millis,
}

impl SensorModel {
    pub fn choose(dice: &Dice) -> Self {
        let (name, period, scans, poll) = dice.one_of([
            ("scan", 200..=250, true, Some(300..=600)),
            ("scan", 200..=250, true, Some(100..=600)),
            ("scan-slow-clock", 200..=250, true, Some(800..=1_000)),
            ("fast-scan", 20..=60, dice.percent(50), Some(100..=1_000)),
            ("snapshots", 200..=200, false, Some(100..=1_000)),
            ("slow-snapshots", 250..=500, false, Some(100..=1_000)),
            ("no-clock", 200..=250, dice.percent(70), None),
        ]);
        Self {
            name,
            period: dice.ms(period),
            scans,
            poll: poll.map(|poll| dice.ms(poll)),
            increment: dice.one_of([0, 0, 0, 2_000, 3_000]),
        }
    }

    /// By this long after a change, it has been seen.
    pub fn board_lag(self) -> Millis {
        self.period + 2 * JITTER
    }

    /// By this long after a press, it has been seen.
    pub fn clock_lag(self) -> Millis {
        self.poll.map_or(0, |poll| poll + JITTER)
    }

    /// The longest lift that is always seen as shorter than `limit`.
    pub fn seen_under(self, limit: Millis) -> Millis {
        (limit - 1 - JITTER) / self.period * self.period
    }

    /// The shortest lift that is always seen as `limit` or longer.
    pub fn seen_over(self, limit: Millis) -> Millis {
        ((limit + JITTER) / self.period + 1) * self.period
    }

    pub fn sense(self, table: &TableHistory, dice: &Dice) -> Vec<TimedInput> {
        let mut trace = vec![(0, Input::Position(table.start.clone()))];
        trace.extend(self.read_board(table, dice));
        trace.extend(self.read_clock(table, dice));
        trace.sort_by_key(|&(at, _)| at);
        for (outage, span) in &table.outages {
            interrupt(&mut trace, *outage, span);
        }
        trace
    }

    fn read_board(self, table: &TableHistory, dice: &Dice) -> Vec<TimedInput> {
        let phase = dice.ms(0..=self.period - 1);
        let turned = dice.percent(50);
        let next_read = |square: Square, at: Millis| {
            let place = if turned { square.rotate_180() } else { square };
            let offset = Millis::from(self.scans) * Millis::from(place) * self.period / 64;
            at + (phase + offset - at).rem_euclid(self.period)
        };
        let mut changes = table.changes.clone();
        changes.sort_by_key(|change| change.at);
        // A square that changes twice between reads shows only the later state.
        let mut reads: BTreeMap<Millis, BTreeMap<Square, _>> = BTreeMap::new();
        for change in changes {
            let read = reads.entry(next_read(change.square, change.at));
            read.or_default().insert(change.square, change.piece);
        }

        let mut seen = DeviceState::default();
        seen.take(&Input::Position(table.start.clone()));
        let mut lines = Vec::new();
        for (at, mut squares) in reads {
            squares.retain(|&square, piece| seen.board.piece_at(square) != *piece);
            let news = squares.iter().map(|(&on, &piece)| Input::Square(on, piece));
            news.clone().for_each(|input| seen.take(&input));
            if self.scans {
                lines.extend(news.map(|input| (at, input)));
            } else if !squares.is_empty() {
                let snapshot = Input::Position(seen.board.clone());
                lines.push((at + dice.ms(0..=JITTER), snapshot));
            }
        }
        lines
    }

    /// The clock reports only when its display has changed.
    fn read_clock(self, table: &TableHistory, dice: &Dice) -> Vec<TimedInput> {
        let Some(poll) = self.poll else {
            return Vec::new();
        };
        let mut clock = ModelClock::new(self.increment);
        let mut clock_actions = table.clock_actions.iter().peekable();
        let mut shown = None;
        let mut lines = Vec::new();
        let mut at = dice.ms(0..=poll - 1);
        while at <= table.now {
            while let Some(&(when, lever)) = clock_actions.next_if(|(when, _)| *when <= at) {
                clock.work(when, lever);
            }
            clock.run_to(at);
            let reading = clock.display();
            if shown.replace(reading) != Some(reading) {
                lines.push((at, Input::Clock(reading)));
            }
            at += poll;
        }
        lines
    }
}

fn interrupt(trace: &mut Vec<TimedInput>, outage: Outage, span: &Range<Millis>) {
    let first = trace.partition_point(|(at, _)| *at < span.start);
    let last = trace.partition_point(|(at, _)| *at < span.end);
    let seen = DeviceState::after(&trace[..last]);
    let (lost, back) = match (outage, seen.clock) {
        (Outage::Board, _) => (Input::BoardLost, Input::Position(seen.board)),
        (Outage::Clock, Some(reading)) => (Input::ClockLost, Input::Clock(reading)),
        (Outage::Clock, None) => panic!("a clock is read before it is lost"),
        (Outage::Host, _) => {
            let held = &mut trace[first..last];
            return held.iter_mut().for_each(|(at, _)| *at = span.end);
        }
    };
    let heard = trace[first..last]
        .iter()
        .filter(|(_, input)| matches!(input, Input::Clock(_)) == (outage == Outage::Board));
    let mut lines = vec![(span.start, lost)];
    lines.extend(heard.cloned());
    lines.push((span.end, back));
    trace.splice(first..last, lines);
}

/// What a trace has said of the devices so far.
#[derive(Default)]
pub struct DeviceState {
    pub board: Board,
    pub board_lost: bool,
    pub clock: Option<ClockReading>,
}

impl DeviceState {
    pub fn after(lines: &[TimedInput]) -> Self {
        let mut seen = Self::default();
        lines.iter().for_each(|(_, input)| seen.take(input));
        seen
    }

    pub fn take(&mut self, input: &Input) {
        match *input {
            Input::Position(ref board) => (self.board, self.board_lost) = (board.clone(), false),
            Input::Square(square, Some(piece)) => self.board.set_piece_at(square, piece),
            Input::Square(square, None) => self.board.discard_piece_at(square),
            Input::Clock(reading) => self.clock = Some(reading),
            Input::BoardLost => self.board_lost = true,
            Input::ClockLost => self.clock = None,
            _ => {}
        }
    }
}
