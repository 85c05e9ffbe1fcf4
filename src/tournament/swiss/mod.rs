//! Has another program pair a Swiss round: `request` is what it is told and what it answers, and
//! `engine` runs it.

mod engine;
mod request;

pub use engine::{EngineKind, PairingEngine};
pub use request::{SwissPairings, SwissRequest};
