//! Sets of boards, which stay small however many numbers they cover.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use crate::games::BoardNumber;

/// The boards that a TD looks after. With neither end, it is the whole hall.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
pub struct BoardRange {
    pub first: Option<BoardNumber>,
    pub last: Option<BoardNumber>,
}

impl BoardRange {
    pub fn boards(self) -> RangeInclusive<BoardNumber> {
        self.first.unwrap_or(BoardNumber::MIN)..=self.last.unwrap_or(BoardNumber::MAX)
    }

    /// The boards that the range says there are: all of it, or the first if it has no end.
    pub(super) fn named(self) -> Option<RangeInclusive<BoardNumber>> {
        Some(self.first.unwrap_or(BoardNumber::MIN)..=self.last.or(self.first)?)
    }
}

/// Runs of consecutive boards in rising order, each as its first and its last.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct BoardSpans(Vec<(BoardNumber, BoardNumber)>);

impl BoardSpans {
    /// Adds boards that come after all those that it has.
    pub(super) fn push(&mut self, first: BoardNumber, last: BoardNumber) {
        match self.0.last_mut() {
            Some((_, end)) if end.get() == first.get() - 1 => *end = last,
            _ => self.0.push((first, last)),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}
