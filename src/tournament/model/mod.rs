//! A tournament's state, and how it changes. It does no I/O, and is told the time.
//!
//! Give each event to [`Tournament::apply`], and each of the TD's commands to
//! [`TournamentCommand::execute`]. After either, and when a board begins a new game, send the boards
//! what [`Tournament::seat_players`] returns. When no event is waiting, call
//! [`Rounds::note_caught_up`].

mod berger;
mod board_commands;
mod broadcast;
mod colours;
mod command;
mod corrections;
mod edits;
mod entries;
mod expulsion;
mod first_events;
mod games;
mod hall;
pub mod late;
mod matching;
mod names;
mod no_show;
mod pairing_up;
mod refusal;
pub mod results;
mod roster;
mod round;
mod rounds;
mod scoresheet;
mod seating;
mod section_results;
mod setup;
mod state;
mod terms;
mod watching;

pub use board_commands::AddressedCommand;
pub use broadcast::LichessRound;
pub use colours::{ColourHistory, warnings_in};
pub use command::TournamentCommand;
pub use entries::{ChiefLevel, RatingList, ReEntry, Scoring};
pub use expulsion::{AdjustedScore, Expulsions};
pub use games::{Sight, TrackedGame, TrackedGames};
pub use hall::{BoardSnapshot, HallSnapshot, HallTime};
pub use refusal::{Refused, optional_name, refuse};
pub use roster::{Member, Roster};
pub use round::{Bye, GameSegment, Leg, LegId, Pairing, PairingId, Round, RoundStage, renumber};
pub use rounds::Rounds;
pub use scoresheet::Scoresheet;
pub use section_results::{ResultColumn, SectionResults};
pub use setup::{BroadcastSettings, Section, TournamentSetup};
pub use state::{MAX_SECTIONS, Tournament};
pub use terms::DefaultSettings;
pub use watching::DoubtKind;
