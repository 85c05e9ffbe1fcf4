//! Traces: what the referee was told, as JSON Lines. `docs/traces.md` gives the format.
//!
//! - To write one, print a [`TraceLine`] and a newline. A recording holds everything that the sensors
//!   were given; the journal's evidence holds the inputs that came out of them.
//! - [`TraceLine::parse`] reads one line, and [`TraceReader`] a stream of them.
//! - [`Playback`] turns a stream into the referee's inputs, through the daemon's own decoders.
//!
//! A new kind of `Input` needs a variant and two match arms, all in `wire.rs`.

mod entry;
mod line;
mod playback;
mod reader;
mod wire;

pub use entry::{Remark, TraceEntry};
pub use line::TraceLine;
pub use playback::Playback;
pub use reader::{TraceError, TraceReader};
