//! A chess clock, in true time.

use boardwatch_core::ClockReading;
use boardwatch_core::chess::{BySide, Side};
use boardwatch_core::time::Millis;

/// Something that happens to the clock.
#[derive(Clone, Copy, Debug)]
pub enum ClockAction {
    /// Stopped, with this much time for each side.
    Set(Millis),
    /// Started or resumed.
    Run(Side),
    /// Pressed by the side whose time is running.
    Press(Side),
    Stop,
    Flag(Side),
}

#[derive(Clone, Copy, Debug, Default)]
pub struct ModelClock {
    pub left: BySide<Millis>,
    pub running: Option<Side>,
    /// The least that either side has had left since it was set.
    pub lowest: Millis,
    flags: BySide<bool>,
    increment: Millis,
    counted_to: Millis,
}

impl ModelClock {
    pub fn new(increment: Millis) -> Self {
        Self {
            increment,
            ..Self::default()
        }
    }

    pub fn run_to(&mut self, now: Millis) {
        assert!(now >= self.counted_to, "the clock is worked in order");
        if let Some(side) = self.running {
            self.left[side] -= now - self.counted_to;
            self.lowest = self.lowest.min(self.left[side]);
        }
        self.counted_to = now;
    }

    pub fn work(&mut self, now: Millis, lever: ClockAction) {
        self.run_to(now);
        self.running = None;
        match lever {
            ClockAction::Set(time) => {
                self.left = BySide::from_fn(|_| time);
                self.lowest = time;
                self.flags = BySide::default();
            }
            ClockAction::Run(side) => self.running = Some(side),
            ClockAction::Press(side) => {
                self.left[side] += self.increment;
                self.running = Some(!side);
            }
            ClockAction::Stop => {}
            ClockAction::Flag(side) => self.flags[side] = true,
        }
    }

    /// Whole seconds, rounded up, so that zero shows only with the flag.
    pub fn display(&self) -> ClockReading {
        ClockReading {
            left: BySide::from_fn(|side| (self.left[side] + 999) / 1_000 * 1_000),
            running: self.running,
            flags: self.flags,
        }
    }
}
