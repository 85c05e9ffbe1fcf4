//! What the sensors have shown lately, and when they could not be trusted. No chess is known here.

mod board;
mod clock;

use std::collections::VecDeque;

pub use board::{BoardWatch, Change};
pub use clock::{ClockChange, ClockReading, ClockWatch, Press};

use crate::settings::Thresholds;
use crate::time::{Millis, Moment};

#[derive(Default)]
pub struct SensorHistory {
    pub now: Moment,
    pub limits: Thresholds,
    pub board: BoardWatch,
    pub clock: ClockWatch,
    /// When the host stalled. What happened is known, and in what order, but not when.
    pub stalls: Spans,
    /// When the board was away, in disorder, or being handled with the clock paused. Nobody is
    /// blamed for anything in such a span.
    pub unwatched: Spans,
    /// The board reports too seldom for a lift to be timed.
    pub is_slow: bool,
    /// A piece that the board does not know reads as an empty square.
    pub has_unknown_piece: bool,
}

impl SensorHistory {
    pub fn can_time(&self, from: Moment, to: Moment) -> bool {
        !self.stalls.overlap(from, to) && !self.unwatched.overlap(from, to)
    }

    /// Whether no square has changed for this long.
    pub fn is_still_for(&self, length: Millis) -> bool {
        self.now - self.board.changed_at() >= length
    }
}

/// The latest few stretches of time of some kind.
#[derive(Default)]
pub struct Spans(VecDeque<(Moment, Moment)>);

impl Spans {
    const KEPT: usize = 16;

    pub fn add(&mut self, from: Moment, to: Moment) {
        self.0.push_back((from, to));
        // Merging the oldest two errs on the side of blaming nobody.
        if self.0.len() > Self::KEPT
            && let (Some(oldest), Some(next)) = (self.0.pop_front(), self.0.front_mut())
        {
            *next = (oldest.0.min(next.0), oldest.1.max(next.1));
        }
    }

    /// Makes the latest last until `to`.
    pub fn prolong(&mut self, to: Moment) {
        if let Some(latest) = self.0.back_mut() {
            latest.1 = to;
        }
    }

    pub fn overlap(&self, from: Moment, to: Moment) -> bool {
        self.0.iter().any(|span| span.0 <= to && from <= span.1)
    }
}

/// Adds to a log that keeps only its latest entries.
fn remember<T>(log: &mut VecDeque<T>, entry: T, kept: usize) {
    if log.len() >= kept {
        log.pop_front();
    }
    log.push_back(entry);
}
