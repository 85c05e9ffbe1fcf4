//! Turns the clock's readings into presses, pauses and signs of a stall.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use super::push_bounded;
use crate::chess::{BySide, Side};
use crate::settings::SensingModel;
use crate::time::{Millis, Moment};

/// What the clock's display shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct ClockReading {
    /// The time that each side has left.
    pub left: BySide<Millis>,
    /// Whose time is being counted. `None` when the clock is stopped.
    pub running: Option<Side>,
    /// Whose flag has fallen.
    pub flags: BySide<bool>,
}

const PRESSES_KEPT: usize = 64;

/// A player ending their turn on the clock.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Press {
    pub side: Side,
    /// When it was seen, which is up to the clock's lag after it was made.
    pub at: Moment,
    /// The presser's time after it.
    pub left: Millis,
}

/// What a reading shows to have been done to the clock.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ClockChange {
    Pressed(Press),
    Stopped,
    /// Set going from a stop, as if the side that is not running had pressed.
    Started(Press),
    /// Running when first seen, or when it came back.
    FoundRunning,
}

/// The clock's latest reading, and its recent presses.
#[derive(Default)]
pub struct ClockHistory {
    reading: Option<(Moment, ClockReading)>,
    /// When the latest run of readings that arrived together began, and how far the time fell.
    burst: (Moment, Millis),
    presses: VecDeque<Press>,
    last_running: Option<Side>,
}

impl ClockHistory {
    /// The latest reading, or `None` if there is no clock.
    pub fn reading(&self) -> Option<ClockReading> {
        self.reading.map(|(_, reading)| reading)
    }

    pub fn running(&self) -> Option<Side> {
        self.reading()?.running
    }

    /// Whose time is running, or was when the clock was stopped.
    pub fn last_running(&self) -> Option<Side> {
        self.last_running
    }

    pub fn shows_flag(&self) -> bool {
        self.reading()
            .is_some_and(|reading| reading.flags.white || reading.flags.black)
    }

    pub fn presses_from(&self, from: Moment) -> impl Iterator<Item = &Press> {
        self.presses
            .range(self.presses.partition_point(|press| press.at < from)..)
    }

    pub fn disconnect(&mut self) {
        (self.reading, self.last_running) = (None, None);
    }

    pub(super) fn update(
        &mut self,
        at: Moment,
        reading: ClockReading,
        model: &SensingModel,
    ) -> Option<ClockChange> {
        let earlier = self.reading.replace((at, reading));
        self.last_running = reading.running.or(self.last_running);
        self.burst = match earlier {
            Some((then, was)) if at - then <= model.burst_gap_ms => {
                let fall = |side| was.left[side].saturating_sub(reading.left[side]).max(0);
                let pressed = if was.running == reading.running {
                    0
                } else {
                    model.press_in_burst_ms
                };
                let fallen = fall(Side::White)
                    .saturating_add(fall(Side::Black))
                    .max(pressed);
                (self.burst.0, self.burst.1.saturating_add(fallen))
            }
            // The first reading of a backlog is stale, so only the silence before it shows the wait.
            Some((then, was)) if was.running.is_some() && at - then > model.stall_ms => {
                (at, model.stall_ms / 2)
            }
            _ => (at, 0),
        };
        let press = |side| Press {
            side,
            at,
            left: reading.left[side],
        };
        match (earlier.map(|(_, was)| was.running), reading.running) {
            (Some(was), is) if was == is => None,
            (Some(Some(side)), Some(_)) => {
                push_bounded(&mut self.presses, press(side), PRESSES_KEPT);
                Some(ClockChange::Pressed(press(side)))
            }
            (Some(None), Some(side)) => Some(ClockChange::Started(press(!side))),
            (None, Some(_)) => Some(ClockChange::FoundRunning),
            (_, None) => Some(ClockChange::Stopped),
        }
    }

    /// When the backlog of a stalled host arrived, if the latest reading was part of one.
    pub(super) fn stall(&self, model: &SensingModel) -> Option<(Moment, Moment)> {
        let (at, _) = self.reading?;
        (self.burst.1 >= model.stall_ms)
            .then(|| (self.burst.0 - model.burst_gap_ms, at + model.burst_gap_ms))
    }
}
