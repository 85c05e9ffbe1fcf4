//! Tells a flag that has fallen from a display that only looks so.

use boardwatch_core::time::{Millis, Moment};

use crate::devices::protocols::{ClockFace, ClockHalf, Dial};

/// How much more time than has passed a clock can lose between two readings, by lag and rounding.
const SLACK: Millis = 3_000;

/// Judges each face by the one before. It outlasts a gap, since a flag can fall in one.
#[derive(Default)]
pub struct FlagCheck {
    last: Option<(Moment, ClockFace)>,
    /// The halves of the last face whose flag was believed.
    fallen: [bool; 2],
}

const HALVES: [ClockHalf; 2] = [ClockHalf::Left, ClockHalf::Right];

impl FlagCheck {
    /// The face, with `flag` set on each half that ran out of time and still shows it.
    pub fn confirm(&mut self, now: Moment, mut face: ClockFace, after_gap: bool) -> ClockFace {
        self.fallen = HALVES.map(|half| self.has_fallen(now, &face, half, after_gap));
        self.last = Some((now, face));
        [face.left.flag, face.right.flag] = self.fallen;
        face
    }

    fn has_fallen(&self, now: Moment, face: &ClockFace, half: ClockHalf, after_gap: bool) -> bool {
        let dial = face.dial(half);
        if dial.time == 0 && face.running == Some(half) {
            return true;
        }
        // A period's flag that is on show at first sight may be minutes old, and long since passed.
        let Some((then, last)) = self.last else {
            return dial.flag;
        };
        let (was, stands) = (last.dial(half), self.fallen[half as usize]);
        let ran = last.running.is_some() || face.running.is_some();
        let was_short = was.time > 0 && was.time <= now - then + SLACK;
        match dial {
            Dial { flag: true, .. } => (stands && was.time == 0) || after_gap || (ran && !was.flag),
            Dial { time: 0, .. } => (stands && was.time == 0) || (was_short && ran && !after_gap),
            Dial { period_flag, .. } if was.period_flag => period_flag && stands,
            Dial { period_flag, .. } => {
                period_flag && (stands || (was_short && (ran || after_gap)))
            }
        }
    }
}
