//! Boards and clocks through the binary. Their unit tests are in `src/devices/tests`.

mod doctor;
mod gaps;
mod livechess;
pub mod many;
pub mod noise;
mod numbering;
