//! What was done to a game's clock, apart from the presses, which its moves carry.

use boardwatch_core::chess::Side;
use boardwatch_core::time::Moment;
use boardwatch_core::{ClockReading, Input};
use serde::Serialize;

/// Bounds memory under a clock that babbles. It is far more than any game needs.
const MAX_ENTRIES: usize = 300;

#[derive(Debug, Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ClockLog {
    pub entries: Vec<ClockEntry>,
    /// There were more, and the earliest are left out.
    pub is_cut: bool,
    #[serde(skip)]
    last: Option<ClockReading>,
}

#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ClockEntry {
    pub ms: Moment,
    pub what: ClockStep,
    /// What the clock then showed or, if it was lost, last showed.
    #[serde(flatten)]
    pub reading: ClockReading,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum ClockStep {
    Found,
    Started,
    Stopped,
    /// A time changed while the clock was stopped, or rose with no press.
    Set,
    Flag,
    Lost,
}

impl ClockLog {
    /// Takes the next input of the game's trace.
    pub fn add(&mut self, ms: Moment, input: &Input) {
        let step = match *input {
            Input::Clock(is) => step(self.last.replace(is), is).zip(Some(is)),
            Input::ClockLost | Input::Restart | Input::Resume(_) => {
                Some(ClockStep::Lost).zip(self.last.take())
            }
            _ => None,
        };
        let Some((what, reading)) = step else { return };
        // A time is set one digit after another.
        (self.entries).pop_if(|last| {
            (last.what, what) == (ClockStep::Set, ClockStep::Set)
                && last.reading.running.or(reading.running).is_none()
        });
        if self.entries.len() == MAX_ENTRIES {
            self.entries.remove(0);
            self.is_cut = true;
        }
        self.entries.push(ClockEntry { ms, what, reading });
    }
}

fn step(was: Option<ClockReading>, is: ClockReading) -> Option<ClockStep> {
    let Some(was) = was else {
        return Some(ClockStep::Found);
    };
    let either = |holds: &dyn Fn(Side) -> bool| Side::BOTH.into_iter().any(holds);
    match (was.running, is.running) {
        _ if either(&|side| is.flags[side] && !was.flags[side]) => Some(ClockStep::Flag),
        (None, Some(_)) => Some(ClockStep::Started),
        (Some(_), None) => Some(ClockStep::Stopped),
        (None, None) => (was.left != is.left).then_some(ClockStep::Set),
        (ran, runs) => (ran == runs && either(&|side| is.left[side] > was.left[side]))
            .then_some(ClockStep::Set),
    }
}
