//! What drivers report.

use super::{Device, Port};

/// One thing that happened on a port. Each has a line in a trace.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum DeviceSignal {
    /// The first signal. If the clock has a port of its own, any clock on the board's is ignored.
    Wiring { clock_port: bool },
    /// The device has said something that its protocol allows.
    Connected(Device),
    /// What one read returned.
    Bytes(Device, Vec<u8>),
    /// A device that had connected is unplugged or silent.
    Lost(Port),
}
