//! Runs the referee's searches with endgame tables, in this process or in a child.

mod child;
mod tables;

use std::path::Path;

use boardwatch_core::rules::{SearchAnswer, SearchGoal, SearchQuestion};

pub use child::ChildSearcher;
use tables::EndgameTables;
pub use tables::TablesError;

/// Searches in this process, for replays. A hard position can take seconds and over 100 MB, so the
/// daemon uses a [`ChildSearcher`].
#[derive(Default)]
pub struct Searcher {
    tables: Option<EndgameTables>,
}

impl Searcher {
    /// Opens the directory of endgame tables, if there is one.
    pub fn new(syzygy: Option<&Path>) -> Result<Self, TablesError> {
        let tables = syzygy.map(EndgameTables::open).transpose()?;
        Ok(Self { tables })
    }

    pub fn answer(&self, question: &SearchQuestion) -> SearchAnswer {
        let from_tables = || {
            let tables = self
                .tables
                .as_ref()
                .filter(|_| question.asks == SearchGoal::ForcedWin)?;
            tables.probe(&question.position()?, question.side.color())
        };
        from_tables().unwrap_or_else(|| boardwatch_core::search::answer(question))
    }
}
