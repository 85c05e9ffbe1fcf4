//! What stored events add up to: each game's record, the TD's queue, and PGN. It does no I/O.

mod amendment;
mod clock_log;
mod command;
mod current_event;
mod event;
mod first_release;
mod ids;
mod lifts;
mod moves;
mod open;
mod pgn;
#[cfg(test)]
#[path = "../../tests/suite/harness/pgn.rs"]
pub(crate) mod python_chess;
mod queue;
mod record;
mod recorded;
mod summary;
#[cfg(test)]
mod tests;

pub use clock_log::ClockLog;
pub use command::{BoardCommand, ById, NO_SHOW_PLIES};
pub use current_event::CurrentEvent;
pub use event::{EventBody, StoredEvent};
pub(crate) use ids::random_id_type;
pub use ids::{BoardNumber, EventId, GameId, GameKey, JournalId, Offset, random_id};
pub use lifts::{HandMovements, Lifts};
pub use moves::{RecordedMoves, due_start};
pub use open::{OpenGames, Records};
pub use pgn::Pgn;
pub use queue::{QueueItem, QueueSubject, UnfinishedDecision, Urgency};
pub use record::{GameRecord, changes_moves};
pub use summary::{GameSummary, ListedGame};
