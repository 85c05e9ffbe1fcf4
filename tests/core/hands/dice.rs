//! Seeded chance.

use std::cell::RefCell;
use std::ops::RangeInclusive;

use boardwatch_core::time::Millis;

/// Seeded random choices. They roll through a shared reference, so that a roll can be an argument
/// to its owner's methods.
pub struct Dice(RefCell<fastrand::Rng>);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(RefCell::new(fastrand::Rng::with_seed(seed)))
    }

    /// Dice of their own, whose rolls do not disturb these.
    pub fn fork(&self) -> Self {
        Self(RefCell::new(self.0.borrow_mut().fork()))
    }

    pub fn ms(&self, range: RangeInclusive<Millis>) -> Millis {
        self.0.borrow_mut().i64(range)
    }

    pub fn count(&self, range: RangeInclusive<usize>) -> usize {
        self.0.borrow_mut().usize(range)
    }

    pub fn percent(&self, chance: u32) -> bool {
        self.0.borrow_mut().u32(..100) < chance
    }

    pub fn pick<T>(&self, items: impl IntoIterator<Item = T>) -> Option<T> {
        let items: Vec<T> = items.into_iter().collect();
        self.0.borrow_mut().choice(items)
    }

    pub fn one_of<T, const N: usize>(&self, items: [T; N]) -> T {
        self.pick(items).expect("there is something to choose")
    }

    pub fn shuffled<T>(&self, items: impl IntoIterator<Item = T>) -> Vec<T> {
        let mut items: Vec<T> = items.into_iter().collect();
        self.0.borrow_mut().shuffle(&mut items);
        items
    }

    /// `None` if nothing has any weight.
    pub fn weighted<T>(&self, items: impl IntoIterator<Item = (T, usize)>) -> Option<T> {
        let items: Vec<_> = items.into_iter().collect();
        let total: usize = items.iter().map(|(_, weight)| weight).sum();
        let roll = self.count(0..=total.checked_sub(1)?);
        let mut passed = 0;
        items.into_iter().find_map(|(item, weight)| {
            passed += weight;
            (roll < passed).then_some(item)
        })
    }
}
