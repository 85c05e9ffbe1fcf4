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

pub mod demo;
mod drivers;
mod kind;
mod protocols;
mod sensors;
mod signal;
pub mod simulator;
mod spec;
#[cfg(test)]
mod tests;
pub mod trace;

pub use drivers::{Drivers, PortError, PortStatus, StampedSignal, UsbDevice, usb_devices, watch};
pub use kind::{BoardKind, ClockKind, Device, Port};
pub use protocols::{ClockLine, rounded_ms};
pub use sensors::{Calibration, Sensors};
pub use signal::DeviceSignal;
pub use spec::{BoardSpec, ClockSpec};
