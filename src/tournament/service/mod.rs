//! Runs a tournament over a backend: events come in, and commands go out to the boards.
//!
//! Until pairings come in it has no file, reads no event and does no work. Its work is done on
//! threads that may block, so a slow disk holds up no alert.

mod broadcast;
mod copies;
mod delay;
mod delivery;
mod download;
mod handle;
mod in_play;
mod recovery;
mod state;
mod storage;
mod store;

pub use handle::TournamentHandle;
pub use in_play::RoundsInPlay;
pub use state::{TournamentConfig, TournamentError, TournamentReply};
pub use store::LogEntry;
