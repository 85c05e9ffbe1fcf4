//! Takes a file of pairings, or a roster, into the tournament.

mod colours;
mod merge;

pub use colours::warnings_in;
pub use merge::{ImportOptions, import_pairings, import_roster};
