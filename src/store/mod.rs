//! The databases. A journal is one SQLite file, written by a [`BoardJournal`] or a [`HubJournal`] and
//! read through its [`History`].
//!
//! An event is committed before anyone can read it. If the disk fails it is shown all the same, and
//! stored when the disk is back.

mod board;
mod current_event;
pub mod database;
mod error;
mod files;
mod history;
mod hub;
mod index;
mod journal;
mod numbering;
mod off_thread;
mod reader;
mod recent;
mod schema;
#[cfg(test)]
mod tests;
pub mod time_of_day;

pub use board::{BoardJournal, Origin, RunStart};
pub use current_event::current_event;
pub use error::Error;
pub use files::{StateDir, database_in, move_boards_journal};
pub use history::{GameFilter, History};
pub use hub::{
    HeldEvents, HighWaterMarks, HubJournal, KeptTrace, SavedBoards, is_hubs_alert, is_hubs_cursor,
    is_hubs_offset,
};
pub use journal::StoreReport;
pub use off_thread::off_thread;
pub use reader::{JournalReader, StoredTrace};
