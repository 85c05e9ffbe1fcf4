//! The games of a state directory, for the commands that look back at them.

use std::path::{Path, PathBuf};

use anyhow::Context;

use super::options::{StateArgs, cannot_read};
use super::{Failure, OrBadInput};
use crate::board::board_directory;
use crate::games::GameKey;
use crate::review::{Evening, ReviewedGame};
use crate::store::{self, JournalReader};

pub struct StoredGames {
    pub evening: Evening,
    /// The journal's.
    pub path: PathBuf,
}

impl StoredGames {
    pub fn open(place: StateArgs) -> Result<Self, Failure> {
        let (journal, path) = place.journal()?;
        let directory = path.parent().unwrap_or(&path);
        let evening = Evening::open(journal, directory).with_context(|| {
            format!(
                "cannot read the journal or the marks in {}",
                directory.display()
            )
        });
        let evening = evening.or_bad_input()?;
        Ok(Self { evening, path })
    }

    /// A game, and its trace if that is kept here.
    pub fn read(&self, game: &GameKey) -> Result<(ReviewedGame, Option<String>), Failure> {
        let trace_in = |directory: &Path| {
            let journal = JournalReader::open(directory)?;
            let trace = journal.map_or(Ok(None), |it| it.trace(&game.game_id))?;
            trace.map(Iterator::collect).transpose()
        };
        // Where one process watches many boards, each has the evidence in a journal of its own.
        let directory = self.path.parent().unwrap_or(&self.path);
        let trace = match self.readable(trace_in(&board_directory(directory, game.board)))? {
            None => self.readable(trace_in(directory))?,
            own => own,
        };
        Ok((self.readable(self.evening.read(game))?, trace))
    }

    pub fn readable<T>(&self, read: Result<T, store::Error>) -> Result<T, Failure> {
        read.with_context(|| cannot_read(&self.path)).or_bad_input()
    }
}
