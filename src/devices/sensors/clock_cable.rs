//! Keeps back what a DGT board says of its clock as the clock goes and comes.
//!
//! The lever can change falsely just before or after "no clock", and the first times after it can
//! be stale.

use boardwatch_core::time::{Millis, Moment};

use crate::devices::protocols::ClockFace;

/// How long "no clock" can trail a false lever. The board asks its clock about every 560 ms.
const DOUBT: Millis = 600;

#[derive(Default)]
pub enum CableFilter {
    #[default]
    Steady,
    /// A lever change that no move explains, until it is plain that the clock is still there.
    Doubting(Moment, ClockFace),
    /// The clock was away. This is the latest face since, if there is one.
    Returning(Option<ClockFace>),
}

impl CableFilter {
    /// Notes "no clock", which shows a doubted face to have been false.
    pub fn lose(&mut self) {
        *self = Self::Returning(None);
    }

    pub fn doubt(&mut self, now: Moment, face: ClockFace) {
        *self = Self::Doubting(now, face);
    }

    /// Whether a face is to be read. One that repeats a doubted face proves nothing, and a clock
    /// that comes back running must be seen to count.
    pub fn admits(&mut self, face: ClockFace) -> bool {
        let last = match self {
            Self::Steady => return true,
            Self::Doubting(_, doubted) => return *doubted != face,
            Self::Returning(last) => last.replace(face),
        };
        let has_counted = |last: ClockFace| {
            let fell = face.left.time < last.left.time || face.right.time < last.right.time;
            last.running == face.running && fell
        };
        let cannot_count = face.running.is_none_or(|half| face.dial(half).time == 0);
        let is_back = cannot_count || last.is_some_and(has_counted);
        if is_back {
            *self = Self::Steady;
        }
        is_back
    }

    pub fn is_overdue(&self, now: Moment) -> bool {
        matches!(*self, Self::Doubting(since, _) if now - since >= DOUBT)
    }

    /// Gives up the doubted face, with when it came.
    pub fn release(&mut self) -> Option<(Moment, ClockFace)> {
        let Self::Doubting(since, face) = *self else {
            return None;
        };
        *self = Self::Steady;
        Some((since, face))
    }
}
