//! The plies that are on record, and how far they have been judged. It survives a restart.

use serde::{Deserialize, Serialize};

use crate::chess::{Outcome, Position};
use crate::decoding::{Line, Ply};
use crate::time::Moment;
use crate::violations::ClockStart;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Scoresheet {
    pub line: Line,
    pub origin: Origin,
    pub begun: bool,
    pub clock_start: ClockStart,
    /// When the clock was paused, if it still is.
    pub paused: Option<Moment>,
    /// When the game got its result. Nothing after that is play.
    pub ended: Option<Moment>,
    /// This many plies have been judged.
    pub(super) judged: u32,
    /// Nobody is blamed until this many plies are on record.
    #[serde(default)]
    pub(super) doubted: u32,
    /// The latest ply that drew an alert, and so may be put right without being a changed move.
    pub(super) faulted: Option<u32>,
    /// The latest ply that was reported as out of turn.
    pub(super) out_of_turn: Option<u32>,
    /// The squares that have been reported as sensed wrongly, as a bitboard.
    pub(super) missing: u64,
    /// The result that the kings were last seen to signal.
    pub(super) signalled: Option<Outcome>,
}

/// Where the starting position came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Origin {
    /// The pieces were set up.
    SetUp,
    /// They were set up wrongly, and the TD has been told.
    SetUpWrongly,
    /// It was given, or the game was joined in the middle.
    Given,
}

impl Scoresheet {
    pub(super) fn new(start: Position) -> Self {
        Self {
            line: Line::start(start),
            origin: Origin::SetUp,
            begun: false,
            clock_start: ClockStart::NotYet,
            paused: None,
            ended: None,
            judged: 0,
            doubted: 0,
            faulted: None,
            out_of_turn: None,
            missing: 0,
            signalled: None,
        }
    }

    pub fn has_begun(&self) -> bool {
        self.begun
    }

    pub fn paused_at(&self) -> Option<Moment> {
        self.paused
    }

    pub fn clock_start(&self) -> ClockStart {
        self.clock_start
    }

    pub fn is_given(&self) -> bool {
        self.origin == Origin::Given
    }

    /// Whether the players have been pressing the clock.
    pub(super) fn has_presses(&self) -> bool {
        self.line.plies_back().take(6).any(Ply::is_pressed)
    }

    /// Whether a ply was on the board before the clock was paused, if it is.
    pub(super) fn is_in_play(&self, ply: &Ply) -> bool {
        self.paused.is_none_or(|at| ply.made.landed <= at)
    }

    /// Replaces the line, and returns the old one. What had been judged is not judged again, even
    /// if it is now read differently, because the evidence for it has passed.
    pub(super) fn write(&mut self, line: Line) -> Line {
        let until = self.line.ply(self.judged).map(|ply| ply.made.landed);
        let judged = line
            .up_to(self.judged)
            .plies_back()
            .find(|ply| Some(ply.made.landed) <= until);
        self.judged = judged.map_or(0, Ply::number);
        self.faulted = self.faulted.filter(|&ply| ply <= self.judged);
        std::mem::replace(&mut self.line, line)
    }
}
