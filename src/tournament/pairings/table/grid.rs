//! A table's cells, and the limits on its size.

use crate::tournament::pairings::text::quoted;
use crate::tournament::pairings::{Location, PairingsError};

pub const MAX_ROWS: usize = 50_000;
pub const MAX_COLUMNS: usize = 256;
pub const MAX_CELLS: usize = 1_000_000;

/// A table's rows that have anything in them.
pub struct Grid {
    /// A sheet's name.
    pub name: Option<String>,
    pub lines: Vec<TableRow>,
}

pub struct TableRow {
    pub location: Location,
    pub cells: Vec<String>,
    /// Whether a comma too many would move every later value into the wrong column, as in CSV.
    pub can_misalign: bool,
}

impl TableRow {
    pub fn cell(&self, column: Option<usize>) -> &str {
        let cell = column.and_then(|column| self.cells.get(column));
        cell.map_or("", String::as_str)
    }

    pub fn filled(&self) -> impl Iterator<Item = &str> {
        let cells = self.cells.iter().map(String::as_str);
        cells.filter(|cell| !cell.is_empty())
    }

    pub fn text(&self) -> String {
        self.filled().collect::<Vec<_>>().join(" ")
    }

    /// Refuses a row that is wider than the header, as one with a name split at its comma is.
    pub fn check_width(&self, header: &Self, body: &[Self]) -> Result<(), PairingsError> {
        let (width, expected) = (self.cells.len(), header.cells.len());
        if !self.can_misalign || width <= expected {
            return Ok(());
        }
        let spills = self.cells[expected..].iter().any(|cell| !cell.is_empty());
        let mut sample = body.iter().take(50);
        if spills || sample.any(|line| line.cells.len() == expected) {
            return Err(self.location.error(format!(
                "there are {width} values, but {} names {expected} columns; \
                 put quotes around a name or number that has a comma in it",
                header.location
            )));
        }
        Ok(())
    }
}

pub fn too_large() -> PairingsError {
    PairingsError(format!(
        "the table has over {MAX_ROWS} rows, {MAX_COLUMNS} columns or {MAX_CELLS} cells"
    ))
}

/// Says that no row names these columns, and shows the row that looks most like a header.
pub fn no_header(grids: &[Grid], wanted: &str) -> PairingsError {
    let lines = grids.iter().flat_map(|grid| grid.lines.iter().take(20));
    let widest = lines.rev().max_by_key(|line| line.filled().count());
    let Some(line) = widest else {
        return "the file is empty".into();
    };
    line.location.error(format!(
        "no header row was found: this one is {}, and a table needs {wanted}",
        quoted(&line.filled().collect::<Vec<_>>().join(", "))
    ))
}
