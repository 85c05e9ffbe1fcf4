//! What a line of a trace holds.

use boardwatch_core::Input;

use crate::devices::{Calibration, DeviceSignal};

#[derive(Clone, Debug)]
pub enum TraceEntry {
    Input(Input),
    /// `Lost`, `Limits` and `Late` are written as the inputs that they become, and read back so.
    Signal(DeviceSignal),
    /// What the sensors knew before the trace began.
    Learnt(Box<Calibration>),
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
