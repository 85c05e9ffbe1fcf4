//! A table of players.

use std::collections::HashMap;

use super::columns::{self, ColumnKind, HeaderRow, PlayerColumns};
use super::games;
use super::grid::{Grid, TableRow, no_header};
use crate::tournament::pairings::cells::{self, count};
use crate::tournament::pairings::text::{quoted, words};
use crate::tournament::pairings::{PairingsError, RosterFile, RosterRow};

const YES: [&str; 10] = [
    "yes", "y", "true", "x", "1", "1 0", "beginner", "ja", "oui", "si",
];
const NO: [&str; 8] = ["no", "n", "false", "0", "0 0", "nein", "non", ""];

/// Reads a roster. `None` if the tables are pairings.
pub fn roster(grids: &[Grid]) -> Result<Option<RosterFile>, PairingsError> {
    let is_pairings = |grid: &&Grid| grid.lines.iter().any(games::is_header);
    let lists = grids.iter().filter(|grid| !is_pairings(grid));
    let mut tables: Vec<_> = lists.filter_map(RosterTable::find).collect();
    if tables.is_empty() && grids.iter().any(|grid| is_pairings(&grid)) {
        return Ok(None);
    }
    if tables.is_empty() {
        return Err(no_header(
            grids,
            "a column named Name, or Last name and First name",
        ));
    }
    let mut roster = RosterFile::default();
    let mut seen = HashMap::new();
    for table in &mut tables {
        if table.player.span(table.header, table.body) {
            roster.notes.push(columns::JOINED_NAMES.to_owned());
        }
        if !table.player.has_rating() {
            let note = format!("No column on {} is named Rating.", table.header.location);
            roster.notes.push(note);
        }
        for line in table.body.iter().filter(|line| table.is_player(line)) {
            line.check_width(table.header, table.body)?;
            let row = table
                .row(line)
                .map_err(|cause| line.location.error(cause))?;
            match seen.insert(row.player.name.key(), (&line.location, row.clone())) {
                None => roster.players.push(row),
                Some((_, first)) if first == row => {}
                Some((first, _)) => {
                    let name = &row.player.name;
                    let cause =
                        format!("{name} is also on {first}; two players' names must differ");
                    return Err(line.location.error(cause));
                }
            }
        }
    }
    Ok(Some(roster))
}

struct RosterTable<'a> {
    header: &'a TableRow,
    body: &'a [TableRow],
    player: PlayerColumns,
    games: Option<usize>,
    beginner: Option<usize>,
}

impl<'a> RosterTable<'a> {
    /// Finds a grid's roster. A title can be "Players", so the header is the first row with the
    /// most known columns.
    fn find(grid: &'a Grid) -> Option<Self> {
        let top = grid.lines.iter().enumerate().take(60);
        let tables = top.filter_map(|(index, line)| {
            let header = HeaderRow::of(&line.cells);
            Some(Self {
                header: line,
                body: &grid.lines[index + 1..],
                player: PlayerColumns::find(&header, None)?,
                games: header.first(None, ColumnKind::Games),
                beginner: header.first(None, ColumnKind::Beginner),
            })
        });
        tables.rev().max_by_key(|table| {
            let cells = table.header.filled();
            cells.filter(|cell| columns::is_known(cell)).count()
        })
    }

    /// Whether a row is a player, and not the header again, a total or a remark.
    fn is_player(&self, line: &TableRow) -> bool {
        let name = self.player.name_in(line);
        let is_total = matches!(words(&name).concat().as_str(), "total" | "average");
        let is_remark = match name.as_str() {
            "" => !line.filled().any(|cell| count(cell).is_some()) || line.filled().count() == 1,
            _ => name.contains(':') && line.filled().count() == 1,
        };
        line.cells != self.header.cells
            && !self.player.is_subheading(line)
            && !is_total
            && !is_remark
    }

    fn row(&self, line: &TableRow) -> Result<RosterRow, String> {
        let games = match line.cell(self.games) {
            "" | "-" => None,
            text => Some(
                count(text.trim_end_matches('+'))
                    .ok_or(format!("{} is not a number of games", quoted(text)))?,
            ),
        };
        let mut player = cells::player(&self.player.name_in(line), self.player.rating_in(line))?;
        player.tags = self.player.tags_in(line);
        Ok(RosterRow {
            player,
            games,
            beginner: self
                .beginner
                .map(|at| yes_or_no(line.cell(Some(at))))
                .transpose()?,
        })
    }
}

fn yes_or_no(text: &str) -> Result<bool, String> {
    match words(text).join(" ").as_str() {
        word if YES.contains(&word) || text.contains(['✓', '✔', '✅', '☑', '*']) => Ok(true),
        word if NO.contains(&word) => Ok(false),
        _ => Err(format!("{} is not yes or no, for a beginner", quoted(text))),
    }
}
