//! Chess as it is played over a board, where an illegal position can stand.

mod outcome;
mod side;

pub use outcome::Outcome;
pub use side::{BySide, Side};
