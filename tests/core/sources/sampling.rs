//! What becomes of a DGT board's own reports on their way through a source that polls it.

use boardwatch_core::time::Millis;
use boardwatch_core::{ClockReading, Input, SourceLimits};

use crate::hands::dice::Dice;
use crate::hands::sensors::{DeviceState, TimedInput};

/// How often a chain reads a clock that has logged no press.
const CHAIN_CLOCK_EVERY: Millis = 1_000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Source {
    /// The board on a port of its own.
    Direct,
    /// A chain that comes round this often. Old firmware overwrites a square's latest record.
    Chain {
        cycle: Millis,
        overwrites: bool,
    },
    LiveChess,
}

impl Source {
    /// What the source's driver tells the referee.
    pub fn limits(self) -> SourceLimits {
        SourceLimits {
            scan_ms: 250,
            poll_ms: match self {
                Self::Direct => 0,
                Self::Chain { cycle, .. } => (cycle + 199) / 100 * 100,
                Self::LiveChess => 1_000,
            },
            presses: true,
            flags: self != Self::LiveChess,
        }
    }

    pub fn sample(self, trace: &[TimedInput], dice: &Dice) -> Vec<TimedInput> {
        let period = match self {
            Self::Direct => return trace.to_vec(),
            Self::Chain { cycle, .. } => cycle,
            Self::LiveChess => 1_000,
        };
        let mut host = PollingHost::default();
        let (mut rest, mut tick) = (trace, dice.ms(0..=period - 1));
        while !rest.is_empty() {
            // LiveChess's one recording is within 40 ms of its grid.
            let at = tick + dice.ms(0..=40);
            let news;
            (news, rest) = rest.split_at(rest.partition_point(|(when, _)| *when <= at));
            host.poll(self, at, news);
            tick += period;
        }
        host.trace
    }
}

#[derive(Default)]
struct PollingHost {
    board: DeviceState,
    told: DeviceState,
    has_told: bool,
    clock_read: Millis,
    /// When the board last reported anything.
    heard: Millis,
    trace: Vec<TimedInput>,
}

impl PollingHost {
    fn poll(&mut self, source: Source, at: Millis, news: &[TimedInput]) {
        let was_running = self.board.clock.map(|it| it.running);
        news.iter().for_each(|(_, input)| self.board.take(input));
        self.tell_of_stall(at, news);
        if self.board.board_lost {
            // The clock is read through the board.
            if !self.told.board_lost {
                self.tell(at, Input::BoardLost);
            }
            return self.tell_clock(at, None);
        }
        if let (Source::Chain { overwrites, .. }, true) = (source, self.has_told)
            && !self.told.board_lost
        {
            self.tell_log(at, news, overwrites);
        }
        if !self.has_told || self.told.board != self.board.board || self.told.board_lost {
            self.tell(at, Input::Position(self.board.board.clone()));
            self.has_told = true;
        }
        let is_pressed = was_running != self.board.clock.map(|it| it.running);
        if source == Source::LiveChess || is_pressed || at - self.clock_read >= CHAIN_CLOCK_EVERY {
            self.clock_read = at;
            self.tell_clock(at, self.board.clock);
        }
    }

    /// The model shows a stalled host as readings that arrive together. A driver knows of it.
    fn tell_of_stall(&mut self, at: Millis, news: &[TimedInput]) {
        let readings = news.iter().filter(|it| matches!(it.1, Input::Clock(_)));
        let times: Vec<_> = readings.map(|it| it.0).collect();
        if times.windows(2).any(|pair| pair[0] == pair[1]) {
            self.tell(at, Input::Late(at - self.heard));
        }
        self.heard = news.last().map_or(self.heard, |it| it.0);
    }

    fn tell_log(&mut self, at: Millis, news: &[TimedInput], overwrites: bool) {
        let mut log = Vec::new();
        for (_, input) in news {
            if let Input::Square(square, piece) = *input {
                log.pop_if(|&mut (latest, _)| overwrites && latest == square);
                log.push((square, piece));
            }
        }
        for (square, piece) in log {
            if self.told.board.piece_at(square) != piece {
                self.tell(at, Input::Square(square, piece));
            }
        }
    }

    fn tell_clock(&mut self, at: Millis, reading: Option<ClockReading>) {
        if self.told.clock != reading {
            self.tell(at, reading.map_or(Input::ClockLost, Input::Clock));
        }
    }

    fn tell(&mut self, at: Millis, input: Input) {
        self.told.take(&input);
        self.trace.push((at, input));
    }
}
