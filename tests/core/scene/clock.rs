//! The clock. It reports each second and at each press, and runs on after a flag.

use boardwatch_core::chess::{BySide, Side};
use boardwatch_core::rules::TimeControl;
use boardwatch_core::time::{Millis, Moment};
use boardwatch_core::{ClockReading, Input};

use super::{MINUTE, SECOND, Scene};

/// Long enough for a press to be judged, or a pause noticed.
const SETTLE: Millis = 1_500;

/// What the clock gives for each move.
#[derive(Clone, Copy, Debug)]
pub enum Bonus {
    Increment(Millis),
    /// The clock waits this long before it counts down.
    Delay(Millis),
    /// It counts down at once, and gives back up to this much at the press.
    Bronstein(Millis),
}

pub(super) struct Clock {
    reading: ClockReading,
    bonus: Bonus,
    /// How long the running side has been thinking.
    thought: Millis,
    plugged: bool,
    /// It shows whole seconds, and is read only at its ticks, which come this often.
    polled: Option<Millis>,
    pub next_tick: Moment,
}

impl Default for Clock {
    fn default() -> Self {
        Self {
            reading: ClockReading {
                left: BySide::from_fn(|_| 5 * MINUTE),
                running: None,
                flags: BySide::default(),
            },
            bonus: Bonus::Increment(0),
            thought: 0,
            plugged: true,
            polled: None,
            next_tick: Moment(SECOND),
        }
    }
}

impl Clock {
    pub fn set_to(&mut self, control: &TimeControl) {
        self.reading.left = BySide::from_fn(|side| control[side].base());
        self.bonus = match control[Side::White].delay() {
            0 => Bonus::Increment(control[Side::White].increment()),
            delay => Bonus::Delay(delay),
        };
    }

    fn run(&mut self, length: Millis) {
        let Some(side) = self.reading.running else {
            return;
        };
        let free = match self.bonus {
            Bonus::Delay(delay) => (delay - self.thought).clamp(0, length),
            _ => 0,
        };
        self.thought += length;
        let left = &mut self.reading.left[side];
        *left = left.saturating_sub(length - free).max(0);
        self.reading.flags[side] |= *left == 0;
    }

    fn press(&mut self, side: Side) {
        if self.reading.running != Some(side) {
            return;
        }
        let left = &mut self.reading.left[side];
        *left = left.saturating_add(match self.bonus {
            _ if *left == 0 => 0,
            Bonus::Increment(increment) => increment,
            Bonus::Bronstein(delay) => delay.min(self.thought),
            Bonus::Delay(_) => 0,
        });
        (self.reading.running, self.thought) = (Some(!side), 0);
    }
}

/// Setting up a scenario. These go after `timed`, which sets the clock rightly.
impl Scene {
    pub fn with_times(mut self, white: Millis, black: Millis) -> Self {
        self.clock.reading.left = BySide { white, black };
        self
    }

    pub fn with_bonus(mut self, bonus: Bonus) -> Self {
        self.clock.bonus = bonus;
        self
    }

    /// The clock shows whole seconds and is read only this often, so presses are seen late.
    pub fn with_clock_read_every(mut self, period: Millis) -> Self {
        self.clock.polled = Some(period);
        self
    }

    pub fn with_no_clock(mut self) -> Self {
        self.clock.plugged = false;
        self
    }
}

impl Scene {
    /// The running side presses, and time passes until that has been judged.
    pub fn press(&mut self) -> &mut Self {
        self.press_quickly().wait(SETTLE)
    }

    pub fn press_quickly(&mut self) -> &mut Self {
        let side = self.clock.reading.running.expect("the clock is stopped");
        self.turn = !side;
        self.press_for(side)
    }

    pub fn pause(&mut self) -> &mut Self {
        self.clock.reading.running = None;
        self.show_change().wait(SETTLE)
    }

    /// Sets `side`'s clock going, with `side` to move.
    pub fn resume(&mut self, side: Side) -> &mut Self {
        (self.clock.reading.running, self.turn) = (Some(side), side);
        self.show_change().wait(SETTLE)
    }

    /// Puts the flag up, too.
    pub fn set_time(&mut self, side: Side, left: Millis) -> &mut Self {
        self.show_time(side, left, false)
    }

    /// `side`'s time runs out, now.
    pub fn flag(&mut self, side: Side) -> &mut Self {
        self.show_time(side, 0, true)
    }

    pub fn show_time(&mut self, side: Side, left: Millis, flag: bool) -> &mut Self {
        (
            self.clock.reading.left[side],
            self.clock.reading.flags[side],
        ) = (left, flag);
        self.show_clock().wait(100)
    }

    /// Changes both times at once, as a period or a new clock does.
    pub fn set_times(&mut self, white: Millis, black: Millis) -> &mut Self {
        self.clock.reading.left = BySide { white, black };
        self.show_clock().wait(100)
    }

    pub fn add_time(&mut self, side: Side, time: Millis) -> &mut Self {
        self.set_time(side, self.time_left(side) + time)
    }

    /// `side` presses, and the same reading first shows their flag with this much time.
    pub fn press_under_flag(&mut self, side: Side, left: Millis) -> &mut Self {
        (
            self.clock.reading.left[side],
            self.clock.reading.flags[side],
        ) = (left, true);
        self.press()
    }

    pub fn time_left(&self, side: Side) -> Millis {
        self.clock.reading.left[side]
    }

    pub fn lose_clock(&mut self) -> &mut Self {
        self.clock.plugged = false;
        self.tell(Input::ClockLost)
    }

    pub fn find_clock(&mut self) -> &mut Self {
        self.clock.plugged = true;
        self.show_clock()
    }

    /// As `press`, but nothing happens unless `side`'s clock is running.
    pub(super) fn press_after_move(&mut self, side: Side) -> &mut Self {
        self.press_for(side).wait(SETTLE)
    }

    fn press_for(&mut self, side: Side) -> &mut Self {
        self.clock.press(side);
        self.show_change()
    }

    pub(super) fn run_clock(&mut self, length: Millis) {
        self.clock.run(length);
        if self.now >= self.clock.next_tick {
            self.clock.next_tick = self.now + self.clock.polled.unwrap_or(SECOND);
            self.show_clock();
        }
    }

    fn show_change(&mut self) -> &mut Self {
        if self.clock.polled.is_none() {
            self.show_clock();
        }
        self
    }

    pub(super) fn show_clock(&mut self) -> &mut Self {
        let mut reading = self.clock.reading;
        if self.clock.polled.is_some() {
            reading.left = BySide::from_fn(|side| reading.left[side] / SECOND * SECOND);
        }
        if self.clock.plugged {
            self.tell(Input::Clock(reading));
        }
        self
    }
}
