//! Which board has which number. It is kept in the state directory.

use std::collections::BTreeMap;
use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use anyhow::Context;
use serde::{Deserialize, Serialize};

use crate::devices::{BoardId, SourceSpec};
use crate::games::BoardNumber;
use crate::secret_file;

const FILE: &str = "numbers.json";

#[derive(Clone, Serialize, Deserialize)]
pub struct BoardNumbers {
    #[serde(skip)]
    directory: PathBuf,
    /// The lowest number that a new board is given.
    first: BoardNumber,
    boards: BTreeMap<BoardId, BoardNumber>,
}

impl BoardNumbers {
    pub fn are_in(directory: &Path) -> bool {
        directory.join(FILE).exists()
    }

    /// With another `first` than last time, the boards are numbered afresh.
    pub fn open(
        directory: &Path,
        first: BoardNumber,
        sources: &[SourceSpec],
    ) -> anyhow::Result<Self> {
        let path = directory.join(FILE);
        let stored: io::Result<Option<Self>> = match fs::read(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            read => read.and_then(|json| Ok(serde_json::from_slice(&json)?)),
        };
        // A guess would put one table's moves into another's game.
        let stored = stored.with_context(|| {
            format!(
                "cannot read {}; delete it to number the boards afresh",
                path.display()
            )
        })?;
        let mut boards =
            (stored.filter(|it| it.first == first)).map_or_else(BTreeMap::new, |it| it.boards);
        boards.retain(|id, _| id.may_come_from(sources));
        Ok(Self {
            directory: directory.to_owned(),
            first,
            boards,
        })
    }

    pub fn of(&self, board: &BoardId) -> Option<BoardNumber> {
        self.boards.get(board).copied()
    }

    pub fn holder_of(&self, number: BoardNumber) -> Option<&BoardId> {
        self.boards.iter().find(|it| *it.1 == number).map(|it| it.0)
    }

    /// Gives a board the lowest number that no other has, whether or not that one is here.
    pub fn add(&mut self, board: &BoardId) -> Option<BoardNumber> {
        let mut numbers = (self.first.get()..=u16::MAX).filter_map(BoardNumber::new);
        let number = numbers.find(|&it| self.holder_of(it).is_none())?;
        self.set(board, number);
        Some(number)
    }

    /// Gives a board a number. Any that had it is left with none.
    pub fn set(&mut self, board: &BoardId, number: BoardNumber) {
        self.boards.retain(|_, held| *held != number);
        self.boards.insert(board.clone(), number);
    }

    pub fn save(&self) -> io::Result<()> {
        secret_file::write(&self.directory, FILE, &serde_json::to_string_pretty(self)?)
    }
}
