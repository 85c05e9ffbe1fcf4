//! Reads what pairing programs and spreadsheets write: pairings and rosters, as bytes.
//!
//! A file's kind is told from its content, never its name. What cannot be read for certain is an
//! [`Unreadable`] that names the line; what had to be assumed is a note.

mod cells;
mod name;
mod pgn;
mod rounds;
mod score;
mod table;
#[cfg(test)]
mod tests;
mod text;
mod trf;

use std::fmt;

use boardwatch_core::chess::BySide;
use serde::{Deserialize, Serialize};

pub use cells::HIGHEST_RATING;
pub use name::{Name, NameKey};
pub use rounds::RoundSheet;
pub use score::Score;

use crate::store::BoardNumber;
use table::Grid;

/// A report on 1,000 players and 11 rounds is a twentieth of this.
pub const LARGEST_FILE: usize = 4 << 20;

pub type RoundNumber = std::num::NonZeroU16;

/// All that one file says about pairings, which may be several rounds.
#[derive(Debug, Default)]
pub struct Pairings {
    pub event: Option<String>,
    pub rows: Vec<Row>,
    pub notes: Vec<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    pub place: Place,
    pub round: Option<RoundNumber>,
    pub section: Option<String>,
    pub board: Option<BoardNumber>,
    pub fixture: Fixture,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Fixture {
    Game {
        players: BySide<Listed>,
        score: Option<Score>,
    },
    /// A player with no game. `why` is in the file's words where it has any.
    Bye { player: Listed, why: String },
}

/// A player, as a file lists them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Listed {
    pub name: Name,
    pub rating: Option<u32>,
}

#[derive(Debug, Default)]
pub struct RosterFile {
    pub players: Vec<RosterRow>,
    pub notes: Vec<String>,
}

/// What is `None` the file does not say.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct RosterRow {
    #[serde(flatten)]
    pub player: Listed,
    pub games: Option<u32>,
    pub beginner: Option<bool>,
}

/// Where in a file something stands.
#[derive(Clone, Debug, PartialEq)]
pub enum Place {
    Line(usize),
    SheetRow(String, usize),
}

impl Place {
    fn fault(&self, cause: impl fmt::Display) -> Unreadable {
        Unreadable(format!("{self}: {cause}"))
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Line(line) => write!(f, "line {line}"),
            Self::SheetRow(sheet, row) => write!(f, "sheet {sheet:?}, row {row}"),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Unreadable(String);

impl From<&str> for Unreadable {
    fn from(cause: &str) -> Self {
        Self(cause.to_owned())
    }
}

enum Content {
    Workbook(Vec<Grid>),
    Pgn(String),
    Trf(String),
    Delimited(String),
}

impl Content {
    fn of(bytes: &[u8], notes: &mut Vec<String>) -> Result<Self, Unreadable> {
        if bytes.len() > LARGEST_FILE {
            let megabytes = LARGEST_FILE >> 20;
            return Err(Unreadable(format!("the file is over {megabytes} MB")));
        }
        if bytes.starts_with(b"PK\x03\x04") {
            return table::workbook(bytes).map(Self::Workbook);
        }
        let text = text::read(bytes, notes)?;
        Ok(if pgn::is_pgn(&text) {
            Self::Pgn(text)
        } else if trf::is_trf(&text) {
            Self::Trf(text)
        } else {
            Self::Delimited(text)
        })
    }

    fn pairings(&self) -> Result<Pairings, Unreadable> {
        match self {
            Self::Workbook(sheets) => table::pairings(sheets),
            Self::Pgn(text) => pgn::pairings(text),
            Self::Trf(text) => trf::Report::read(text)?.pairings(),
            Self::Delimited(text) => table::pairings(&[table::delimited(text)?]),
        }
    }

    /// `None` if it is no list of players, though it may be pairings.
    fn roster(&self) -> Result<Option<RosterFile>, Unreadable> {
        match self {
            Self::Workbook(sheets) => table::roster(sheets),
            Self::Pgn(_) => Ok(None),
            Self::Trf(text) => Ok(Some(trf::Report::read(text)?.roster())),
            Self::Delimited(text) => table::roster(&[table::delimited(text)?]),
        }
    }
}

impl Pairings {
    pub fn read(bytes: &[u8]) -> Result<Self, Unreadable> {
        let mut notes = Vec::new();
        let mut pairings = Content::of(bytes, &mut notes)?.pairings()?;
        pairings.notes.append(&mut notes);
        Ok(pairings)
    }
}

impl RosterFile {
    /// Reads a list of players, or else takes the players from pairings.
    pub fn read(bytes: &[u8]) -> Result<Self, Unreadable> {
        let mut notes = Vec::new();
        let content = Content::of(bytes, &mut notes)?;
        let mut roster = match content.roster()? {
            Some(roster) => roster,
            None => content.pairings()?.players(),
        };
        if roster.players.is_empty() {
            return Err("the file lists no players".into());
        }
        roster.notes.append(&mut notes);
        Ok(roster)
    }
}

impl Fixture {
    pub fn players(&self) -> Vec<&Listed> {
        match self {
            Self::Game { players, .. } => vec![&players.white, &players.black],
            Self::Bye { player, .. } => vec![player],
        }
    }
}

impl From<Listed> for RosterRow {
    fn from(player: Listed) -> Self {
        Self {
            player,
            games: None,
            beginner: None,
        }
    }
}
