//! The built binary, at a simulated board on a pseudo-terminal.

mod actions;
mod bad_input;
mod feed;
mod requests;
mod service;
pub mod watching;

use boardwatch::unstable::demo::DemoStep::{self, *};
use shakmaty::Square::*;

/// The shortest way to some events.
pub const FIRST_MOVES: &[DemoStep] = &[StartClock(300_000), Play(E2, E4), Play(E7, E5)];
