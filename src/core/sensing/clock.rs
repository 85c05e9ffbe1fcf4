//! Turns the clock's readings into presses, pauses and signs of a stall.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use super::remember;
use crate::chess::{BySide, Side};
use crate::time::{Millis, Moment};

/// What the clock's display shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ClockReading {
    pub left: BySide<Millis>,
    /// Whose time is being counted. `None` when the clock is stopped.
    pub running: Option<Side>,
    pub flags: BySide<bool>,
}

const PRESSES_KEPT: usize = 64;

/// Readings that arrive within `TOGETHER` of each other, while the display falls by `STALL` or
/// more, were waiting for the host.
const TOGETHER: Millis = 90;
const STALL: Millis = 2_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Press {
    pub side: Side,
    /// When it was seen, which is up to the clock's lag after it was made.
    pub at: Moment,
    /// The presser's time after it.
    pub left: Millis,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ClockChange {
    Pressed(Press),
    Stopped,
    /// Set going from a stop, as if the side that is not running had pressed.
    Started(Press),
    /// Running when first seen, or when it came back.
    FoundRunning,
}

#[derive(Default)]
pub struct ClockWatch {
    reading: Option<(Moment, ClockReading)>,
    /// When the latest run of readings that arrived together began, and how far the time fell.
    burst: (Moment, Millis),
    presses: VecDeque<Press>,
}

impl ClockWatch {
    /// The latest reading, or `None` if there is no clock.
    pub fn reading(&self) -> Option<ClockReading> {
        self.reading.map(|(_, reading)| reading)
    }

    pub fn running(&self) -> Option<Side> {
        self.reading()?.running
    }

    pub fn shows_flag(&self) -> bool {
        self.reading()
            .is_some_and(|reading| reading.flags.white || reading.flags.black)
    }

    pub fn presses_from(&self, from: Moment) -> impl Iterator<Item = &Press> {
        self.presses.iter().filter(move |press| press.at >= from)
    }

    pub fn lose(&mut self) {
        self.reading = None;
    }

    pub fn see(&mut self, at: Moment, reading: ClockReading) -> Option<ClockChange> {
        let earlier = self.reading.replace((at, reading));
        self.burst = match earlier {
            Some((then, was)) if at - then <= TOGETHER => {
                let fall = |side| was.left[side].saturating_sub(reading.left[side]).max(0);
                let pressed = if was.running == reading.running {
                    0
                } else {
                    STALL / 2
                };
                // An increment can hide the fall, but nobody presses twice in an instant.
                let fallen = fall(Side::White)
                    .saturating_add(fall(Side::Black))
                    .max(pressed);
                (self.burst.0, self.burst.1.saturating_add(fallen))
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
                remember(&mut self.presses, press(side), PRESSES_KEPT);
                Some(ClockChange::Pressed(press(side)))
            }
            (Some(None), Some(side)) => Some(ClockChange::Started(press(!side))),
            (None, Some(_)) => Some(ClockChange::FoundRunning),
            (_, None) => Some(ClockChange::Stopped),
        }
    }

    /// When the backlog of a stalled host arrived, if the latest reading was part of one.
    pub fn stall(&self) -> Option<(Moment, Moment)> {
        let (at, _) = self.reading?;
        (self.burst.1 >= STALL).then(|| (self.burst.0 - TOGETHER, at + TOGETHER))
    }
}
