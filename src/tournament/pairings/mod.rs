//! Reads what pairing programs and spreadsheets write: pairings and rosters, as bytes.
//!
//! A file's kind is told from its content, never its name. What cannot be read for certain is an
//! [`PairingsError`] that names the line; what had to be assumed is a note.

mod bye;
mod cells;
mod error;
mod model;
mod name;
mod pgn;
mod rounds;
mod score;
mod table;
mod tags;
#[cfg(test)]
mod tests;
mod text;
mod trf;

pub use bye::ByeKind;
pub use cells::HIGHEST_RATING;
pub use error::PairingsError;
pub use model::{
    GameOrBye, ListedPlayer, PairingRow, Pairings, RosterFile, RosterRow, RoundNumber,
};
pub use name::{Name, NameKey};
pub use rounds::RoundSheet;
pub use score::Score;
pub use tags::{PlayerTag, PlayerTags};
pub use trf::{TrfPlayer, TrfReport};

use error::Location;
use table::Grid;

/// The limit on a file's bytes. A report on 1,000 players and 11 rounds is a twentieth of it.
pub const MAX_FILE_BYTES: usize = 4 << 20;

enum FileContent {
    Workbook(Vec<Grid>),
    Pgn(String),
    Trf(String),
    Delimited(String),
}

impl FileContent {
    fn of(bytes: &[u8], notes: &mut Vec<String>) -> Result<Self, PairingsError> {
        if bytes.len() > MAX_FILE_BYTES {
            let megabytes = MAX_FILE_BYTES >> 20;
            return Err(PairingsError(format!("the file is over {megabytes} MB")));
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

    fn pairings(&self) -> Result<Pairings, PairingsError> {
        match self {
            Self::Workbook(sheets) => table::pairings(sheets),
            Self::Pgn(text) => pgn::pairings(text),
            Self::Trf(text) => trf::TrfReport::read(text)?.pairings(),
            Self::Delimited(text) => table::pairings(&[table::delimited(text)?]),
        }
    }

    /// The file's list of players. `None` if it has none, though it may hold pairings.
    fn roster(&self) -> Result<Option<RosterFile>, PairingsError> {
        match self {
            Self::Workbook(sheets) => table::roster(sheets),
            Self::Pgn(_) => Ok(None),
            Self::Trf(text) => Ok(Some(trf::TrfReport::read(text)?.roster())),
            Self::Delimited(text) => table::roster(&[table::delimited(text)?]),
        }
    }
}

impl Pairings {
    pub fn read(bytes: &[u8]) -> Result<Self, PairingsError> {
        let mut notes = Vec::new();
        let mut pairings = FileContent::of(bytes, &mut notes)?.pairings()?;
        pairings.notes.append(&mut notes);
        Ok(pairings)
    }
}

impl TrfReport {
    pub fn from_bytes(bytes: &[u8], notes: &mut Vec<String>) -> Result<Self, PairingsError> {
        match FileContent::of(bytes, notes)? {
            FileContent::Trf(text) => Self::read(&text),
            _ => Err("the file is no TRF: it has no player's line, which begins with 001".into()),
        }
    }
}

impl RosterFile {
    /// Reads a list of players, or else takes the players from pairings.
    pub fn read(bytes: &[u8]) -> Result<Self, PairingsError> {
        let mut notes = Vec::new();
        let content = FileContent::of(bytes, &mut notes)?;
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
