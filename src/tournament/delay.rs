//! How far through the events the broadcast may go.
//!
//! It goes by when events were heard here, on a clock that stands still while the program is
//! down. So no restart, and no jump in the time of day, can let a move out early.

use std::collections::VecDeque;

use boardwatch_core::time::{Millis, Moment};
use serde::{Deserialize, Serialize};

use crate::games::Offset;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Delay {
    /// By each of these moments, the events up to that position had been heard.
    held: VecDeque<(Moment, Offset)>,
    released: Offset,
}

impl Delay {
    pub fn hold(&mut self, position: Offset, now: Moment) {
        // Rounded up to the second, to keep the list short.
        let heard = now + (1_000 - now.0.rem_euclid(1_000)) % 1_000;
        match self.held.back_mut() {
            Some((last, held)) if *last >= heard => *held = position,
            _ => self.held.push_back((heard, position)),
        }
    }

    /// Takes all that is held to have been heard now.
    pub fn hold_afresh(&mut self, position: Offset, now: Moment) {
        self.held.clear();
        self.hold(position, now);
    }

    /// Lets out what was heard at least `delay` ago.
    pub fn release(&mut self, delay: Millis, now: Moment) {
        while let Some((_, position)) = self.held.pop_front_if(|(heard, _)| *heard + delay <= now) {
            self.released = position;
        }
    }

    pub fn released(&self) -> Offset {
        self.released
    }

    pub fn is_holding(&self) -> bool {
        !self.held.is_empty()
    }
}
