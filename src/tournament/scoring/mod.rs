//! Standings, tie-breaks and prizes: pure functions of a [`Crosstable`].

mod crosstable;
mod direct_encounter;
mod from_trf;
mod points;
pub mod prizes;
mod standings;
#[cfg(test)]
mod tests;
mod tie_breaks;
mod to_trf;

pub use crosstable::{Crosstable, Entry, EntryStatus, GameResult, RoundResult};
pub use points::Points;
pub use standings::{Standing, standings};
pub use tie_breaks::TieBreakTerm;
