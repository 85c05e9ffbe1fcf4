//! A simulated device's side of its protocol.

use std::time::{Duration, Instant};

use super::equipment::Equipment;

pub trait Firmware: Send {
    /// The speed that the host must set, or neither understands the other.
    fn baud(&self) -> Option<u32>;
    /// Takes a byte from the host.
    fn receive(&mut self, byte: u8, equipment: &Equipment, output: &mut FirmwareOutput);
    /// Sends what is due. It is called after each change, and at each tick.
    fn scan(&mut self, equipment: &Equipment, output: &mut FirmwareOutput);
}

/// What a firmware sends, and what it has noticed about the host.
#[derive(Default)]
pub struct FirmwareOutput {
    pub to_host: Vec<u8>,
    pub forbidden: Vec<u8>,
    pub misheard: Vec<u8>,
    /// Whether the host has done all that it must for changes to reach it.
    pub watched: bool,
    /// How often the host has asked a DGT board for its log, and how many of the next answers are
    /// to be damaged.
    pub logs_asked: u32,
    pub logs_to_damage: u32,
}

/// Says when something that repeats is due.
#[derive(Default)]
pub struct RepeatTimer(Option<Instant>);

impl RepeatTimer {
    pub fn is_due(&mut self, every: Duration) -> bool {
        let is_due = self.0.is_none_or(|last| last.elapsed() >= every);
        if is_due {
            self.0 = Some(Instant::now());
        }
        is_due
    }
}
