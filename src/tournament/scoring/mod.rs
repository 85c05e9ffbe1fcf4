//! Standings, tie-breaks and prizes: pure functions of a [`Crosstable`].

mod crosstable;
mod direct_encounter;
mod points;
mod standings;
#[cfg(test)]
mod tests;
mod tie_breaks;
mod trf;

pub use crosstable::Crosstable;
pub use points::Points;
pub use standings::standings;
pub use tie_breaks::TieBreak;
