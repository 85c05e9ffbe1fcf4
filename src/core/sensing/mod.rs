//! What the sensors have shown lately, and when they could not be trusted. No chess is known here.

mod board;
mod clock;
mod limits;

use std::collections::VecDeque;

use shakmaty::{Board, Piece, Square};

pub use board::{BoardHistory, SquareChange};
pub use clock::{ClockChange, ClockHistory, ClockReading, Press};
pub use limits::SourceLimits;

use crate::settings::{Costs, Model, Thresholds};
use crate::time::{Millis, Moment};

/// The board's and the clock's recent past, with the model by which it is read.
#[derive(Default)]
pub struct SensorHistory {
    pub now: Moment,
    /// The model as it was given, for a board that reports unasked.
    given: Model,
    limits: Option<SourceLimits>,
    /// The model in force: the given one, widened to suit the source.
    model: Model,
    /// Counts the changes to the squares and to the model, so that what follows from them can be
    /// cached.
    revision: u64,
    pub board: BoardHistory,
    pub clock: ClockHistory,
    /// When the host or the source stalled. What happened is known, and in what order, but not when.
    pub stalls: TimeSpans,
    /// When the board was away, in disorder, or being handled with the clock paused. Nobody is
    /// blamed for anything in such a span.
    pub unwatched: TimeSpans,
    /// What the board logged while it was away, until its squares are next read.
    pub missed: Vec<(Square, Option<Piece>)>,
    /// The board reports too seldom for a lift to be timed.
    pub is_slow: bool,
    /// A piece that the board does not know reads as an empty square.
    pub has_unknown_piece: bool,
    /// The board lies a quarter turn wrong. Its squares are named as the players see them.
    pub is_sideways: bool,
}

impl SensorHistory {
    /// A history in which nothing has been seen yet.
    pub fn new(now: Moment, model: Model) -> Self {
        Self {
            now,
            given: model,
            model,
            ..Self::default()
        }
    }

    /// Forgets all that has been seen, and where it came from.
    pub fn forget(&mut self) {
        *self = Self::new(self.now, self.given);
    }

    /// What the source can know, if it has said.
    pub fn limits(&self) -> Option<SourceLimits> {
        self.limits
    }

    pub fn set_limits(&mut self, limits: Option<SourceLimits>) {
        self.limits = limits;
        self.model = limits.map_or(self.given, |it| it.widen(self.given));
        self.revision += 1;
    }

    /// The time between samples, if the source is polled so seldom that a ply can go unseen.
    pub fn sample_ms(&self) -> Option<Millis> {
        self.limits?.sample_ms(&self.given)
    }

    pub fn model(&self) -> &Model {
        &self.model
    }

    pub fn thresholds(&self) -> &Thresholds {
        &self.model.thresholds
    }

    pub fn costs(&self) -> &Costs {
        &self.model.costs
    }

    pub fn revision(&self) -> u64 {
        self.revision
    }

    pub fn set_thresholds(&mut self, thresholds: Thresholds) {
        self.given.thresholds = thresholds;
        self.set_limits(self.limits);
    }

    /// Takes in a scan of the board, and returns the squares that it changed.
    pub fn read_board(&mut self, board: Board) -> Vec<SquareChange> {
        let is_back = !self.board.is_present();
        let changes = self.board.update(self.now, board);
        if is_back || !changes.is_empty() {
            self.revision += 1;
            if self.board.is_backlog(&self.model.sensing) {
                self.stalls.add(self.now, self.now);
            }
        }
        changes
    }

    /// Whether `change` shows, for the first time, that its square flickers.
    pub fn reveals_flicker(&mut self, change: &SquareChange) -> bool {
        self.board.reveals_flicker(change, &self.model.sensing)
    }

    /// Takes in a reading of the clock, and returns what a player did to it, if anything.
    pub fn read_clock(&mut self, reading: ClockReading) -> Option<ClockChange> {
        let change = self.clock.update(self.now, reading, &self.model.sensing);
        if let Some((from, to)) = self.clock.stall(&self.model.sensing) {
            self.stalls.add(from, to);
        }
        change
    }

    /// Whether the sensors' times can be trusted throughout this span.
    pub fn can_time(&self, from: Moment, to: Moment) -> bool {
        !self.stalls.overlap(from, to) && !self.unwatched.overlap(from, to)
    }

    /// Whether what was seen `at` this moment may have happened after what was seen at `other`. A
    /// source that is polled shows no order within one poll.
    pub fn may_be_after(&self, at: Moment, other: Moment) -> bool {
        at > other - self.limits.map_or(0, SourceLimits::poll_ms) / 2
    }

    /// Whether the board has been still for long enough that no piece is in the air.
    pub fn is_settled(&self) -> bool {
        self.is_still_for(self.model.tracking.settled_ms)
    }

    /// Whether no square has changed for this long.
    pub fn is_still_for(&self, length: Millis) -> bool {
        self.now - self.board.changed_at() >= length
    }
}

/// The latest few stretches of time of some kind.
#[derive(Default)]
pub struct TimeSpans(VecDeque<(Moment, Moment)>);

impl TimeSpans {
    const KEPT: usize = 16;

    pub fn add(&mut self, from: Moment, to: Moment) {
        let joined = self
            .0
            .pop_back_if(|latest| latest.0 <= to && from <= latest.1);
        let span = joined.map_or((from, to), |it| (it.0.min(from), it.1.max(to)));
        self.0.push_back(span);
        // Merging the oldest two errs on the side of blaming nobody.
        if self.0.len() > Self::KEPT
            && let (Some(oldest), Some(next)) = (self.0.pop_front(), self.0.front_mut())
        {
            *next = (oldest.0.min(next.0), oldest.1.max(next.1));
        }
    }

    /// When the latest span ended.
    pub fn end(&self) -> Moment {
        self.0.back().map_or(Moment::LONG_AGO, |latest| latest.1)
    }

    pub fn overlap(&self, from: Moment, to: Moment) -> bool {
        self.0.iter().any(|span| span.0 <= to && from <= span.1)
    }
}

/// Adds to a log that keeps only its latest entries.
fn push_bounded<T>(log: &mut VecDeque<T>, entry: T, kept: usize) {
    if log.len() >= kept {
        log.pop_front();
    }
    log.push_back(entry);
}
