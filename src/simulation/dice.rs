//! The seed's choices. They are apart from the program's own random numbers, so that a change to
//! the program leaves a seed's story much as it was.

use std::ops::Range;
use std::time::Duration;

pub struct Dice(fastrand::Rng);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(fastrand::Rng::with_seed(!seed))
    }

    pub fn fork(&mut self) -> Self {
        Self(self.0.fork())
    }

    pub fn one_in(&mut self, chances: usize) -> bool {
        self.0.usize(..chances) == 0
    }

    pub fn number(&mut self, range: Range<usize>) -> usize {
        self.0.usize(range)
    }

    pub fn millis(&mut self, range: Range<u64>) -> Duration {
        Duration::from_millis(self.0.u64(range))
    }

    pub fn pick<T>(&mut self, choices: impl IntoIterator<Item = T>) -> Option<T> {
        self.0.choice(Vec::from_iter(choices))
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        self.0.shuffle(items);
    }
}
