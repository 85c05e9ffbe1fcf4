//! What a line of a trace holds.

use boardwatch_core::Input;
use serde::{Deserialize, Serialize};

use super::TraceLine;
use crate::devices::{Calibration, DeviceSignal};

#[derive(Clone, Debug)]
pub enum TraceEntry {
    Input(Input),
    /// `Lost`, `Limits` and `Late` are written as the inputs that they become, and read back so.
    Signal(DeviceSignal),
    /// What the sensors knew before the trace began.
    Learnt(Box<Calibration>),
    Remark(Remark),
}

/// What a trace holds for people and tests. Neither the sensors nor the referee is told of it.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Remark {
    /// A line as `run --record` writes it, kept beside the inputs that it gave.
    Raw(Box<TraceLine>),
    /// Such lines are left out from here, for want of room.
    RawGap(bool),
    /// What a bundle says of its game.
    Bundle(serde_json::Value),
}

impl From<Input> for TraceEntry {
    fn from(input: Input) -> Self {
        Self::Input(input)
    }
}

impl From<DeviceSignal> for TraceEntry {
    fn from(signal: DeviceSignal) -> Self {
        Self::Signal(signal)
    }
}

impl From<Calibration> for TraceEntry {
    fn from(learnt: Calibration) -> Self {
        Self::Learnt(Box::new(learnt))
    }
}
