//! A table of pairings. A sheet may hold several, each under its own heading.

use std::collections::HashMap;

use boardwatch_core::chess::{BySide, Side};
use boardwatch_core::rules::EventTerms;

use super::columns::{self, ColumnKind, HeaderRow, PlayerColumns};
use super::grid::{Grid, TableRow, no_header};
use super::heading;
use crate::tournament::pairings::cells::{self, ordinal};
use crate::tournament::pairings::text::quoted;
use crate::tournament::pairings::{
    ByeKind, GameOrBye, PairingRow, Pairings, PairingsError, PlayerTag, RoundNumber, Score,
};

pub fn pairings(grids: &[Grid]) -> Result<Pairings, PairingsError> {
    let mut reader = PairingsReader::default();
    for grid in grids {
        reader.read(grid)?;
    }
    if !reader.has_header {
        return Err(no_header(grids, "columns named White and Black"));
    }
    reader.name_sections();
    Ok(reader.pairings)
}

/// Whether a row heads a table of pairings. Beside one column of names, W and B are wins and byes.
pub fn is_header(line: &TableRow) -> bool {
    PairingsLayout::of(line, None).is_some()
        && HeaderRow::of(&line.cells).all(None, ColumnKind::Name).len() != 1
}

/// Whether a row may be a second header. Players can be called White or "Player 2", so it must be
/// more than names.
fn may_follow(header: &TableRow, line: &TableRow) -> bool {
    let is_plain_name =
        |cell: &str| cell.eq_ignore_ascii_case("name") || cell.eq_ignore_ascii_case("player");
    let is_other_column = |cell: &str| columns::is_known(cell) && !columns::is_name(cell);
    line.text().eq_ignore_ascii_case(&header.text())
        || line.filled().any(is_other_column)
        || line.filled().filter(|cell| is_plain_name(cell)).count() == 2
}

#[derive(Default)]
struct PairingsReader {
    pairings: Pairings,
    /// For each row, the name of its sheet and the heading above it.
    headings: Vec<[Option<String>; 2]>,
    has_header: bool,
}

impl PairingsReader {
    fn read(&mut self, grid: &Grid) -> Result<(), PairingsError> {
        let sheet = grid.name.as_deref().unwrap_or_default();
        let (mut round, mut section) = (heading::round(sheet), None);
        let mut table: Option<(&TableRow, PairingsLayout)> = None;
        for (index, line) in grid.lines.iter().enumerate() {
            let above = index.checked_sub(1).map(|index| &grid.lines[index]);
            let is_due = table
                .as_ref()
                .is_none_or(|(header, _)| may_follow(header, line));
            if is_due && columns::is_side_by_side(line) {
                let cause = "two tables stand side by side; put one under the other, or each on a sheet of its own";
                return Err(line.location.error(cause));
            }
            if let Some(mut layout) = is_due.then(|| PairingsLayout::of(line, above)).flatten() {
                let body = &grid.lines[index + 1..];
                if Side::BOTH
                    .map(|side| layout.players[side].span(line, body))
                    .contains(&true)
                {
                    layout.assumptions.push(columns::JOINED_NAMES);
                }
                if !self.has_header && !layout.players.white.has_rating() {
                    self.pairings
                        .notes
                        .extend(columns::note_on_ratings(line, body));
                }
                self.has_header = true;
                table = Some((line, layout));
                continue;
            }
            if table
                .as_ref()
                .is_some_and(|(_, it)| it.players.white.is_subheading(line))
            {
                continue;
            }
            let Some((header, layout)) = table.as_ref().filter(|(_, it)| !it.is_heading(line))
            else {
                round = heading::round(&line.text()).or(round);
                section = heading::section(&line.text()).or(section);
                continue;
            };
            line.check_width(header, &grid.lines)?;
            let row = layout.row(line, round, &mut self.pairings.notes);
            if let Some(row) = row.map_err(|cause| line.location.error(cause))? {
                self.note(layout.assumptions.iter().copied());
                self.pairings.rows.push(row);
                self.headings
                    .push([heading::section(sheet), section.clone()]);
            }
        }
        Ok(())
    }

    fn note(&mut self, assumptions: impl Iterator<Item = &'static str>) {
        for assumption in assumptions {
            if !self
                .pairings
                .notes
                .iter()
                .take(4)
                .any(|note| note == assumption)
            {
                self.pairings.notes.insert(0, assumption.to_owned());
            }
        }
    }

    /// Names sections after sheets or headings, but only where one round's games stand under
    /// several.
    fn name_sections(&mut self) {
        let rows = &mut self.pairings.rows;
        let differs = |&kind: &usize| {
            let mut first_of_round = HashMap::new();
            let mut games = rows
                .iter()
                .zip(&self.headings)
                .filter(|(row, _)| row.is_game());
            games.any(|(row, over)| {
                *first_of_round.entry(row.round).or_insert(&over[kind]) != &over[kind]
            })
        };
        if let Some(kind) = (0..2).find(differs) {
            for (row, over) in rows.iter_mut().zip(&self.headings) {
                row.section = row.section.take().or_else(|| over[kind].clone());
            }
        }
    }
}

/// Which column holds what.
struct PairingsLayout {
    players: BySide<PlayerColumns>,
    board: Option<usize>,
    round: Option<usize>,
    section: Option<usize>,
    start: Option<usize>,
    /// The result columns: one for the game, or White's and then Black's.
    results: Vec<usize>,
    assumptions: Vec<&'static str>,
}

impl PairingsLayout {
    /// The layout that a header gives, or `None` for any other row. The row above may give its
    /// columns' sides.
    fn of(line: &TableRow, above: Option<&TableRow>) -> Option<Self> {
        let header = HeaderRow::of(&line.cells);
        let mut assumptions = Vec::new();
        let mut players = sided(&header).or_else(|| unsided(&header, above, &mut assumptions))?;
        let left = if players.white.name < players.black.name {
            Side::White
        } else {
            Side::Black
        };

        // Whether ratings come before or after the names, the first half are the left player's.
        let ratings = header.ratings(None);
        if ratings.len().is_multiple_of(2) {
            let (first, second) = ratings.split_at(ratings.len() / 2);
            players[left].add_ratings(first);
            players[!left].add_ratings(second);
        }
        if !ratings.len().is_multiple_of(2) && !players.white.has_rating() {
            assumptions
                .push("A column of ratings was left out, since it does not say whose they are.");
        }

        for tag in PlayerTag::ALL {
            if let [first, second] = header.all(None, ColumnKind::Tag(tag))[..] {
                players[left].tags.insert(tag, first);
                players[!left].tags.insert(tag, second);
            }
        }

        let mut results = header.all(None, ColumnKind::Result);
        if left == Side::Black {
            results.reverse();
        }
        results.extend(
            Side::BOTH
                .iter()
                .filter_map(|&side| header.first(Some(side), ColumnKind::Result)),
        );
        let lone_number = match header.all(None, ColumnKind::Number)[..] {
            [only] => Some(only),
            _ => None,
        };
        let find = |field| {
            let over = || HeaderRow::of(&above?.cells).first(None, field);
            header
                .first(None, field)
                .or_else(|| over().filter(|&at| line.cell(Some(at)).is_empty()))
        };
        Some(Self {
            players,
            board: find(ColumnKind::Board).or(lone_number),
            round: find(ColumnKind::Round),
            section: find(ColumnKind::Section),
            start: find(ColumnKind::Start),
            results,
            assumptions,
        })
    }

    /// Whether a row is a title, a footer or a remark, which names no player.
    fn is_heading(&self, line: &TableRow) -> bool {
        let columns = Side::BOTH.map(|side| &self.players[side]);
        let names = columns.iter().filter(|it| !it.name_in(line).is_empty());
        let board = line.cell(self.board);
        let has_board = ordinal(board).is_some() && heading::round(board).is_none();
        match names.count() {
            0 => !has_board,
            // A remark's comma can put its end in White's column.
            1 if !board.is_empty() => {
                !has_board && columns.iter().any(|it| it.name >= line.cells.len())
            }
            1 => line.filled().count() == 1 && heading::round(&line.text()).is_some(),
            _ => false,
        }
    }

    fn row(
        &self,
        line: &TableRow,
        round: Option<RoundNumber>,
        notes: &mut Vec<String>,
    ) -> Result<Option<PairingRow>, String> {
        let names = BySide::from_fn(|side| self.players[side].name_in(line));
        let ratings = BySide::from_fn(|side| self.players[side].rating_in(line));
        let results: Vec<_> = self.results.iter().map(|&at| line.cell(Some(at))).collect();
        let score = match results[..] {
            [white, black] => Score::of_cells(white, black),
            _ => results.first().and_then(|result| Score::read(result)),
        };
        let names = BySide::from_fn(|side| names[side].as_str());
        let tags = |side| self.players[side].tags_in(line);
        let Some(mut fixture) = cells::fixture(names, ratings, tags, score)? else {
            return Ok(None);
        };
        let is_game = matches!(fixture, GameOrBye::Game { .. });
        let result = results.join(" ");
        if let (GameOrBye::Bye { why, .. }, Some(paid)) = (&mut fixture, ByeKind::paying(&result))
            && paid.half_points() != ByeKind::named(why).half_points()
        {
            paid.in_words().clone_into(why);
        }
        if is_game && score.is_none() && result.contains(|c: char| c.is_numeric()) {
            notes.push(format!(
                "On {}, the result {} was left out.",
                line.location,
                quoted(result.trim())
            ));
        }
        if matches!(&fixture, GameOrBye::Bye { why, .. } if names.black.is_empty() && why == "no opponent")
        {
            notes.push(format!(
                "On {}, {} has no opponent.",
                line.location, names.white
            ));
        }
        let number = |column, what| match line.cell(column) {
            "" => Ok(None),
            text if is_game => ordinal(text)
                .map(Some)
                .ok_or(format!("{} is not the number of a {what}", quoted(text))),
            text => Ok(ordinal(text)),
        };
        let section = line.cell(self.section);
        let start = Some(line.cell(self.start)).filter(|text| is_game && !text.is_empty());
        let read = |text: &str| {
            text.parse()
                .map_err(|why| format!("{}: {why}", quoted(text)))
        };
        Ok(Some(PairingRow {
            location: line.location.clone(),
            round: number(self.round, "round")?.or(round),
            section: (!section.is_empty()).then(|| section.chars().take(60).collect()),
            board: number(self.board, "board")?.map(Into::into),
            fixture,
            terms: EventTerms {
                start_position: start.map(read).transpose()?,
                ..EventTerms::default()
            },
        }))
    }
}

fn sided(header: &HeaderRow) -> Option<BySide<PlayerColumns>> {
    Some(BySide {
        white: PlayerColumns::find(header, Some(Side::White))?,
        black: PlayerColumns::find(header, Some(Side::Black))?,
    })
}

/// Finds the players in two columns that are both called "Name" or "Player".
fn unsided(
    header: &HeaderRow,
    above: Option<&TableRow>,
    assumptions: &mut Vec<&'static str>,
) -> Option<BySide<PlayerColumns>> {
    let [mut white, mut black] = header.all(None, ColumnKind::Name)[..] else {
        return None;
    };
    match above.and_then(|line| sided(&HeaderRow::of(&line.cells))) {
        Some(sides) if sides.black.name < sides.white.name => (white, black) = (black, white),
        Some(_) => {}
        None => assumptions
            .push("The header names no colours, so the first player is taken to have White."),
    }
    Some(BySide {
        white: PlayerColumns::at(white),
        black: PlayerColumns::at(black),
    })
}
