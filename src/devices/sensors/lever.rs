//! Checks the clock's lever against which time is falling.

use crate::devices::protocols::{ClockFace, ClockHalf};

/// Disagreements in a row that show a faulty lever. Two presses between readings cause one.
const DISAGREEMENTS_FOR_FAULT: u8 = 3;

#[derive(Default)]
pub struct LeverCheck {
    last: Option<ClockFace>,
    /// Seconds in a row that fell on the half which the lever has stopped.
    wrong: u8,
    distrust: Option<LeverFault>,
}

struct LeverFault {
    falling: ClockHalf,
    /// The half that the lever was last right on. A stuck one is right half the time, so it must be
    /// right on both.
    right_on: Option<ClockHalf>,
}

impl LeverCheck {
    /// The face, with `running` taken from the times while the lever cannot be believed.
    pub fn confirm(&mut self, face: ClockFace) -> ClockFace {
        if let Some(last) = self.last.replace(face)
            && let Some(lever) = face.running.filter(|_| last.running == face.running)
        {
            let fell = |half| face.dial(half).time < last.dial(half).time;
            match (fell(lever), fell(!lever)) {
                (true, false) => self.agree(lever),
                (false, true) => self.disagree(!lever),
                _ => {}
            }
        }
        let falling = self.distrust.as_ref().map(|distrust| distrust.falling);
        ClockFace {
            running: face.running.map(|lever| falling.unwrap_or(lever)),
            ..face
        }
    }

    /// The latest face, as the clock sent it.
    pub fn last(&self) -> Option<ClockFace> {
        self.last
    }

    fn agree(&mut self, falling: ClockHalf) {
        self.wrong = 0;
        self.distrust
            .take_if(|distrust| distrust.right_on == Some(!falling));
        if let Some(distrust) = &mut self.distrust {
            (distrust.falling, distrust.right_on) = (falling, Some(falling));
        }
    }

    fn disagree(&mut self, falling: ClockHalf) {
        self.wrong = self.wrong.saturating_add(1);
        if self.wrong >= DISAGREEMENTS_FOR_FAULT || self.distrust.is_some() {
            self.distrust = Some(LeverFault {
                falling,
                right_on: None,
            });
        }
    }

    pub fn fault(&self) -> Option<String> {
        self.distrust.as_ref().map(|_| {
            "The clock's lever says that one player's time is running while the other's falls. \
             Presses are now read from the times, up to a second later. Check or replace the clock."
                .into()
        })
    }
}
