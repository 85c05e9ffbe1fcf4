//! A chess clock that counts in real time.

use std::time::{Duration, Instant};

use boardwatch_core::chess::{BySide, Side};
use boardwatch_core::time::Millis;

pub struct SimulatedClock {
    left: BySide<Duration>,
    /// Whose side of the lever is up.
    pub turn: Side,
    /// The instant up to which a running clock has counted.
    counted: Option<Instant>,
    /// Whose time the left half shows.
    pub on_left: Side,
    /// Whose time has run out, with no period to follow.
    flagged: BySide<bool>,
    /// The time that both sides gain when one runs out.
    pub next_period: Option<Duration>,
    /// Who ran out first in the last period.
    pub period_flag: Option<Side>,
    pub is_plugged_in: bool,
}

impl SimulatedClock {
    pub fn new() -> Self {
        Self {
            left: BySide::from_fn(|_| Duration::from_secs(300)),
            turn: Side::White,
            counted: None,
            on_left: Side::White,
            flagged: BySide::default(),
            next_period: None,
            period_flag: None,
            is_plugged_in: true,
        }
    }

    pub fn set(&mut self, white: Millis, black: Millis) {
        let length = |time: Millis| Duration::from_millis(time.try_into().unwrap_or(0));
        (self.left.white, self.left.black) = (length(white), length(black));
        (self.turn, self.counted) = (Side::White, None);
        (self.flagged, self.period_flag) = (BySide::default(), None);
    }

    pub fn count(&mut self) {
        if let Some(counted) = self.counted {
            let now = Instant::now();
            self.spend(now - counted);
            self.counted = (!self.has_flagged(self.turn)).then_some(now);
        }
    }

    pub fn spend(&mut self, length: Duration) {
        self.left[self.turn] = self.left[self.turn].saturating_sub(length);
        if !self.left[self.turn].is_zero() {
            return;
        }
        if let Some(period) = self.next_period.take() {
            self.left = BySide::from_fn(|side| self.left[side] + period);
            self.period_flag = Some(self.turn);
        } else {
            self.flagged[self.turn] = true;
        }
    }

    pub fn run(&mut self, running: bool) {
        self.count();
        self.counted = running.then(Instant::now);
    }

    pub fn press(&mut self, side: Side) {
        self.count();
        self.turn = !side;
    }

    pub fn flag(&mut self, side: Side) {
        self.run(false);
        (self.left[side], self.flagged[side]) = (Duration::ZERO, true);
    }

    pub fn is_running(&self) -> bool {
        self.counted.is_some()
    }

    pub fn has_flagged(&self, side: Side) -> bool {
        self.flagged[side]
    }

    /// What the display shows: zero only when the time is all gone.
    pub fn seconds(&self, side: Side) -> u64 {
        self.left[side].as_secs() + u64::from(self.left[side].subsec_nanos() > 0)
    }
}
