//! Takes a file of pairings, or a roster, into the tournament.

mod changes;
mod merge;
mod pairs;
mod placing;

pub use merge::{ImportOptions, import_pairings, import_roster};
