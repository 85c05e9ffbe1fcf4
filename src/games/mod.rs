//! What stored events add up to: each game's record, the TD's queue, and PGN. It does no I/O.

mod amendment;
mod command;
mod event;
mod first_release;
mod ids;
mod lifts;
mod open;
mod pgn;
mod queue;
mod record;
mod recorded;
mod summary;
#[cfg(test)]
mod tests;

pub use command::{BoardCommand, ById, NO_SHOW_PLIES};
pub use event::{EventBody, StoredEvent};
pub(crate) use ids::random_id_type;
pub use ids::{BoardNumber, EventId, GameId, GameKey, JournalId, Offset, random_id};
pub use lifts::{HandMovements, Lifts};
pub use open::{OpenGames, Records};
pub use pgn::Pgn;
pub use queue::{QueueItem, QueueSubject, UnfinishedDecision, Urgency};
pub use record::GameRecord;
pub use summary::{GameSummary, ListedGame};
