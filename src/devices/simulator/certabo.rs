//! A Certabo board with the noise of its RFID readers, or its sibling that has none to read.

use std::time::Duration;

use super::equipment::{Equipment, TaggedPiece};
use super::firmware::{Firmware, FirmwareOutput, RepeatTimer};

pub struct CertaboFirmware {
    has_rfid: bool,
    frame: RepeatTimer,
    random: fastrand::Rng,
    /// The square whose piece dropped out of the last frame.
    dropped: Option<usize>,
}

impl CertaboFirmware {
    pub fn new(has_rfid: bool) -> Self {
        Self {
            has_rfid,
            frame: RepeatTimer::default(),
            random: fastrand::Rng::with_seed(1),
            dropped: None,
        }
    }

    fn tags(&mut self, squares: [Option<TaggedPiece>; 64]) -> Vec<u8> {
        let drops = self.dropped.is_none() && self.random.u8(..4) == 0;
        self.dropped = drops.then(|| self.random.usize(..64));
        let mut numbers = Vec::new();
        for (index, tagged) in squares.into_iter().enumerate() {
            numbers.extend(match tagged.filter(|_| self.dropped != Some(index)) {
                Some(tagged) => {
                    let [high, low] = tagged.serial.wrapping_mul(40_503).to_be_bytes();
                    [3, 0, 84, high, low]
                }
                None if self.random.u8(..4) == 0 => std::array::from_fn(|_| self.random.u8(..)),
                None => [0; 5],
            });
        }
        numbers
    }
}

fn occupancy(squares: [Option<TaggedPiece>; 64]) -> Vec<u8> {
    let bits = |rank: &[Option<TaggedPiece>]| {
        rank.iter()
            .fold(0, |bits, tagged| bits << 1 | u8::from(tagged.is_some()))
    };
    squares.chunks(8).map(bits).collect()
}

impl Firmware for CertaboFirmware {
    fn baud(&self) -> Option<u32> {
        Some(38_400)
    }

    /// Every byte is forbidden, since the board takes only patterns for its LEDs.
    fn receive(&mut self, byte: u8, _: &Equipment, output: &mut FirmwareOutput) {
        output.forbidden.push(byte);
    }

    fn scan(&mut self, equipment: &Equipment, output: &mut FirmwareOutput) {
        output.watched = true;
        if self.frame.is_due(Duration::from_millis(200)) {
            let numbers = match self.has_rfid {
                true => self.tags(equipment.sensed()),
                false => occupancy(equipment.sensed()),
            };
            let numbers: Vec<_> = numbers.iter().map(u8::to_string).collect();
            output
                .to_host
                .extend(format!(":{} \r\n", numbers.join(" ")).bytes());
        }
    }
}
