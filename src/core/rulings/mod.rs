//! What the rule book makes of one game: alerts and when they lapse, rulings on claims, the effect
//! of the TD's actions, and the result.
//!
//! The [`Arbiter`] owns the parts below and passes work between them. Each part keeps its own
//! state, and is lent what it needs of the others.

// Each module uses only those above it.
mod context;

mod check;

mod conclusion;

mod record;

mod move_list;

mod decisions;

mod searches;

mod fact;

mod draft;

mod observations;

mod windows;

mod offence_alerts;

mod alert_log;

mod written_move;

mod placement;

mod flags;

mod pause;

mod timekeeping;

mod start_allowances;

mod clock_setting;

mod clock_audit;

mod clock_due;

mod endings;

mod signal;

mod claims;

mod repeats;

mod admission;

mod actions;

mod arbiter;

pub use arbiter::Arbiter;
pub use check::KingsInCheck;
pub use clock_due::{ClockDue, SideDue};
pub use conclusion::Conclusion;
pub use context::GameContext;
pub use decisions::NewLine;
pub use move_list::{EditPreview, MoveChanges, MoveList};
pub use record::retold;
