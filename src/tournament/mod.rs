//! A tournament: its roster, its rounds, which game belongs to which pairing, and the results.
//!
//! Each layer uses only those before it, and only the last three do I/O:
//!
//! - `pairings` reads the files that pairing programs write.
//! - `scoring` makes standings and prizes from a crosstable.
//! - `model` is the state, and how events and the TD's commands change it.
//! - `importing` merges a file's pairings into the model.
//! - `views` and `export` show the model, as the API's replies and as CSV, PGN and TRF.
//! - `swiss` has a pairing engine pair a round.
//! - `lichess` pushes the broadcast.
//! - `service` stores the model and connects it to the boards.

pub mod export;
pub mod importing;
pub mod lichess;
pub mod model;
pub mod pairings;
pub mod scoring;
pub mod service;
pub mod swiss;
#[cfg(test)]
mod tests;
pub mod views;

pub use model::warnings_in;
