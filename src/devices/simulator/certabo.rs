//! A Certabo board with the noise of its RFID readers, or its sibling that has none to read.

use std::time::Duration;

use super::firmware::{Firmware, Timer, Wire};
use super::table::{Man, Table};

pub struct Certabo {
    has_rfid: bool,
    frame: Timer,
    random: fastrand::Rng,
    /// The square whose piece dropped out of the last frame.
    dropped: Option<usize>,
}

impl Certabo {
    pub fn new(has_rfid: bool) -> Self {
        Self {
            has_rfid,
            frame: Timer::default(),
            random: fastrand::Rng::with_seed(1),
            dropped: None,
        }
    }

    fn tags(&mut self, squares: [Option<Man>; 64]) -> Vec<u8> {
        let drops = self.dropped.is_none() && self.random.u8(..4) == 0;
        self.dropped = drops.then(|| self.random.usize(..64));
        let mut numbers = Vec::new();
        for (index, man) in squares.into_iter().enumerate() {
            numbers.extend(match man.filter(|_| self.dropped != Some(index)) {
                Some(man) => {
                    let [high, low] = man.serial.wrapping_mul(40_503).to_be_bytes();
                    [3, 0, 84, high, low]
                }
                None if self.random.u8(..4) == 0 => std::array::from_fn(|_| self.random.u8(..)),
                None => [0; 5],
            });
        }
        numbers
    }
}

fn occupancy(squares: [Option<Man>; 64]) -> Vec<u8> {
    let bits = |rank: &[Option<Man>]| {
        rank.iter()
            .fold(0, |bits, man| bits << 1 | u8::from(man.is_some()))
    };
    squares.chunks(8).map(bits).collect()
}

impl Firmware for Certabo {
    fn baud(&self) -> Option<u32> {
        Some(38_400)
    }

    /// All that it takes is patterns for its LEDs.
    fn hear(&mut self, byte: u8, _: &Table, wire: &mut Wire) {
        wire.forbidden.push(byte);
    }

    fn scan(&mut self, table: &Table, wire: &mut Wire) {
        wire.watched = true;
        if self.frame.is_due(Duration::from_millis(200)) {
            let numbers = match self.has_rfid {
                true => self.tags(table.sensed()),
                false => occupancy(table.sensed()),
            };
            let numbers: Vec<_> = numbers.iter().map(u8::to_string).collect();
            wire.to_host
                .extend(format!(":{} \r\n", numbers.join(" ")).bytes());
        }
    }
}
