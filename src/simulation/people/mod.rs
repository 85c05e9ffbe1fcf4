//! The players, the organiser and the TDs. They go by the board and the console, as people do.

pub mod organiser;
mod players;
mod scripts;
mod table;
mod tds;

pub use organiser::Organiser;
pub use table::Table;
pub use tds::Tds;
