//! Pairings and rosters as tables: delimited text, or the sheets of a workbook.

mod columns;
mod delimited;
mod games;
mod grid;
mod heading;
mod players;
mod workbook;

pub use delimited::delimited;
pub use games::pairings;
pub use grid::Grid;
pub use players::roster;
pub use workbook::workbook;
