//! The plies that are on record, and how far they have been judged.

use serde::{Deserialize, Serialize};

use super::Phase;
use crate::chess::{Move, Position, SetUpRule};
use crate::decoding::{Line, Ply};
use crate::sensing::SensorHistory;
use crate::time::Moment;
use crate::violations::{ClockStart, Turn};

/// What is on record of one game.
pub struct Scoresheet {
    pub line: Line,
    pub phase: Phase,
    pub(super) origin: Origin,
    /// How the pieces should stand at the start. The terms give it, so it is not stored.
    pub set_up: SetUpRule,
    pub(super) clock_start: ClockStart,
    /// When the clock was paused, if it still is. A clock can be paused in any phase.
    pub(super) paused: Option<Moment>,
    /// This many plies have been judged.
    pub(super) judged: u32,
    /// The latest ply that drew an alert, and so may be put right without being a changed move.
    pub(super) faulted: Option<u32>,
    /// The number and move of an illegal ply that was taken back, which binds the one in its place.
    pub(super) attempt: Option<(u32, Move)>,
    /// The board was first seen with this game on it, and has not shown its start.
    pub(super) joined: bool,
}

/// Where the starting position came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Origin {
    /// The pieces were set up.
    SetUp,
    /// The pieces were set up wrongly, and the TD has been told.
    SetUpWrongly,
    /// The position was given, or the game was joined in the middle.
    Given,
}

impl Scoresheet {
    pub(super) fn new(start: Position, origin: Origin, now: Moment) -> Self {
        Self {
            line: Line::start(start),
            phase: Phase::unseen(false, None, now),
            origin,
            set_up: SetUpRule::default(),
            clock_start: ClockStart::NotYet,
            paused: None,
            judged: 0,
            faulted: None,
            attempt: None,
            joined: false,
        }
    }

    pub fn has_begun(&self) -> bool {
        self.phase.has_begun()
    }

    pub fn is_over(&self) -> bool {
        self.phase.ended_at().is_some()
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
    pub(super) fn has_presses(&self, sensors: &SensorHistory) -> bool {
        let recent = sensors.model().tracking.clock_use_plies;
        self.line.plies_back().take(recent).any(Ply::is_pressed)
    }

    /// Whether a working clock shows that the ply's player has yet to press it.
    pub(super) fn awaits_press(&self, ply: &Ply, sensors: &SensorHistory) -> bool {
        !ply.is_pressed()
            && self.clock_start != ClockStart::NotYet
            && sensors.clock.last_running() == Some(ply.side())
    }

    /// Whether a ply was on the board before the clock was paused, if it is.
    pub(super) fn is_in_play(&self, ply: &Ply) -> bool {
        self.paused.is_none_or(|at| ply.made.landed <= at)
    }

    /// Whether `line` has all the plies on record, and only legal ones after them.
    pub(super) fn is_extended_by(&self, line: &Line) -> bool {
        let kept = self.line.len();
        line.shared_with(&self.line) == kept && line.is_legal_beyond(kept)
    }

    /// Whether `line` goes on from the last ply on record, but from another position.
    pub(super) fn is_jumped_by(&self, line: &Line) -> bool {
        let kept = self.line.len();
        line.shared_with(&self.line) == kept && !line.up_to(kept).ends_like(&self.line)
    }

    /// The turn that follows `line`, up to the present.
    pub(super) fn turn_after<'a>(&self, line: &'a Line, sensors: &'a SensorHistory) -> Turn<'a> {
        Turn {
            line,
            until: sensors.now,
            clock_start: self.clock_start,
            attempt: (self.attempt)
                .and_then(|(number, mv)| (number == line.len() + 1).then_some(mv)),
            sensors,
        }
    }

    /// The turn that `ply` ended.
    pub(super) fn turn_of<'a>(&self, ply: &'a Ply, sensors: &'a SensorHistory) -> Turn<'a> {
        Turn {
            until: ply.made.landed,
            ..self.turn_after(&ply.before, sensors)
        }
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
