//! What drivers report.

use boardwatch_core::SourceLimits;
use boardwatch_core::time::Millis;

use super::protocols::dgt_bus;
use super::{Device, Port};

/// One thing that happened on a port. Each has a line in a trace.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum DeviceSignal {
    /// The first signal. If the clock has a port of its own, any clock on the board's is ignored.
    Wiring { clock_port: bool },
    /// The device has said something that its protocol allows.
    Connected(Device),
    /// What the board can know, from here on.
    Limits(SourceLimits),
    /// The board could not be read for this long, so its next bytes have no known time.
    Late(Millis),
    /// What one read returned.
    Bytes(Device, Vec<u8>),
    /// A device that had connected is unplugged or silent.
    Lost(Port),
}

/// What a reader that takes a board over must be told, to know all that the last one did.
#[derive(Default)]
pub struct SignalSummary {
    limits: Option<DeviceSignal>,
    /// A chain gives a board's squares too seldom to wait for, so its replies since then are kept.
    since_dump: Vec<DeviceSignal>,
    is_lost: bool,
}

impl SignalSummary {
    const MAX_REPLIES: usize = 256;

    pub fn add(&mut self, signal: &DeviceSignal) {
        match signal {
            DeviceSignal::Connected(_) => self.is_lost = false,
            DeviceSignal::Lost(_) => (self.is_lost, self.since_dump) = (true, Vec::new()),
            DeviceSignal::Limits(_) => self.limits = Some(signal.clone()),
            DeviceSignal::Bytes(Device::Chain, reply) => {
                if dgt_bus::is_dump(reply) || self.since_dump.len() >= Self::MAX_REPLIES {
                    self.since_dump.clear();
                }
                self.since_dump.push(signal.clone());
            }
            // A board on its own port gives a chain's reply only for its log, which is then spent.
            DeviceSignal::Bytes(..) => self.since_dump.clear(),
            _ => {}
        }
    }

    pub fn is_lost(&self) -> bool {
        self.is_lost
    }

    pub fn signals(&self) -> impl Iterator<Item = DeviceSignal> {
        let lost = self.is_lost.then_some(DeviceSignal::Lost(Port::Board));
        (self.limits.iter().chain(&self.since_dump).cloned()).chain(lost)
    }
}
