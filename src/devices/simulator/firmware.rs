//! A simulated device's side of its protocol.

use std::time::{Duration, Instant};

use super::table::Table;

pub trait Firmware: Send {
    /// The speed that the host must set, or neither understands the other.
    fn baud(&self) -> Option<u32>;
    /// Takes a byte from the host.
    fn hear(&mut self, byte: u8, table: &Table, wire: &mut Wire);
    /// Sends what is due. It is called after each change, and at each tick.
    fn scan(&mut self, table: &Table, wire: &mut Wire);
}

/// What a firmware has to say.
#[derive(Default)]
pub struct Wire {
    pub to_host: Vec<u8>,
    pub forbidden: Vec<u8>,
    pub misheard: Vec<u8>,
    /// The host has done all that it must, for changes to reach it.
    pub watched: bool,
}

/// Says when something that repeats is due.
#[derive(Default)]
pub struct Timer(Option<Instant>);

impl Timer {
    pub fn is_due(&mut self, every: Duration) -> bool {
        let is_due = self.0.is_none_or(|last| last.elapsed() >= every);
        if is_due {
            self.0 = Some(Instant::now());
        }
        is_due
    }
}
