//! Boards and clocks: from a port's bytes to the referee's inputs.
//!
//! ```text
//! drivers (threads, I/O)  --DeviceSignal-->  sensors (pure)  --Input-->  referee
//!               \_________ protocols (pure) _________/
//! ```
//!
//! A daemon starts [`watch`], and gives each [`DeviceSignal`] that reaches its sink to
//! [`Sensors::handle`]. Inputs from elsewhere, such as a `game` from the TD, go through
//! [`Sensors::relay`] on their way to the referee. It stores [`Sensors::calibration`] when that
//! changes, and gives it to [`Sensors::restore`] after a restart. A replay does the same with a
//! trace's lines, so a recording of what the sensors were given is judged as it was live.
//!
//! For many boards it starts [`watch_sources`] instead, which names each signal's board. A `chain`
//! and `livechess` hold conversations, so each has a pure state machine beside its decoder.

mod chain;
pub mod demo;
mod drivers;
mod kind;
mod livechess;
mod protocols;
mod sensors;
mod signal;
pub mod simulator;
mod spec;
#[cfg(test)]
mod tests;
pub mod trace;

pub use drivers::{
    BoardId, Drivers, PortError, PortStatus, SourceNews, StampedSignal, UsbDevice, usb_devices,
    watch, watch_sources,
};
pub use kind::{BoardKind, ClockKind, Device, Port};
pub use protocols::{ClockLine, rounded_ms};
pub use sensors::{Calibration, Sensors};
pub use signal::{DeviceSignal, SignalSummary};
pub use spec::{BoardSpec, ClockSpec, SourceSpec};

/// The most boards that one process reads.
pub const MAX_SOURCE_BOARDS: usize = 500;
