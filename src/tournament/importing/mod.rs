//! Takes a file of pairings, or a roster, into the tournament.

mod changes;
mod colours;
mod merge;
mod pairs;
mod placing;

pub use colours::warnings_in;
pub use merge::{ImportOptions, import_pairings, import_roster};
