//! What the arbiter can see of a game, and cannot change.

use crate::decoding::Line;
use crate::rules::Book;
use crate::sensing::{ClockReading, SensorHistory};
use crate::terms::GameTerms;
use crate::tracking::{GameTracker, Scoresheet};

#[derive(Clone, Copy)]
pub struct GameContext<'a> {
    pub terms: &'a GameTerms,
    pub tracker: &'a GameTracker,
    pub sensors: &'a SensorHistory,
}

impl<'a> GameContext<'a> {
    pub(super) fn book(self) -> &'a Book {
        &self.terms.book
    }

    pub(super) fn sheet(self) -> &'a Scoresheet {
        self.tracker.sheet()
    }

    /// The plies on record.
    pub(super) fn line(self) -> &'a Line {
        &self.sheet().line
    }

    /// The plies on record, and any move that the board shows and the record does not have yet.
    pub(super) fn line_on_board(self) -> &'a Line {
        self.tracker.on_the_board(self.sensors)
    }

    pub(super) fn clock(self) -> Option<ClockReading> {
        self.sensors.clock.reading()
    }
}
