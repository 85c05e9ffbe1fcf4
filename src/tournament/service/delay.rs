//! How far through the events the broadcast may go.
//!
//! It goes by when events arrived here, on a clock that stands still while the program is
//! down. So no restart, and no jump in the time of day, can let a move out early.

use std::collections::VecDeque;

use boardwatch_core::time::{Millis, Moment};
use serde::{Deserialize, Serialize};

use crate::games::Offset;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct BroadcastDelay {
    /// By each of these moments, the events up to that offset had arrived.
    held: VecDeque<(Moment, Offset)>,
    released: Offset,
}

impl BroadcastDelay {
    pub fn hold(&mut self, offset: Offset, now: Moment) {
        // The time is rounded up to the second, to keep the list short.
        let arrived = now + (1_000 - now.0.rem_euclid(1_000)) % 1_000;
        match self.held.back_mut() {
            Some((last, held)) if *last >= arrived => *held = offset,
            _ => self.held.push_back((arrived, offset)),
        }
    }

    /// Takes all that is held to have arrived now.
    pub fn hold_afresh(&mut self, offset: Offset, now: Moment) {
        self.held.clear();
        self.hold(offset, now);
    }

    /// Releases what arrived at least `delay` ago.
    pub fn release(&mut self, delay: Millis, now: Moment) {
        while let Some((_, offset)) = self
            .held
            .pop_front_if(|(arrived, _)| *arrived + delay <= now)
        {
            self.released = offset;
        }
    }

    pub fn released(&self) -> Offset {
        self.released
    }

    pub fn is_holding(&self) -> bool {
        !self.held.is_empty()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_delay_that_was_stored_and_read_back_releases_nothing_early() {
        let mut delay = BroadcastDelay::default();
        delay.hold(Offset(5), Moment(10_400));
        delay.hold(Offset(9), Moment(70_000));
        let mut delay: BroadcastDelay = serde_json::from_value(serde_json::json!(delay)).unwrap();
        let released = [910_399, 911_000, 969_999, 970_000].map(|now| {
            delay.release(900_000, Moment(now));
            delay.released().0
        });
        assert_eq!(released, [0, 5, 5, 9]);
    }
}
