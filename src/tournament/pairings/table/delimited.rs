//! CSV and its kin, with the separator found from the header.

use super::columns;
use super::grid::{Grid, MAX_CELLS, MAX_COLUMNS, MAX_ROWS, TableRow, too_large};
use crate::tournament::pairings::text::tidy;
use crate::tournament::pairings::{Location, PairingsError};

const SEPARATORS: [char; 4] = [',', '\t', ';', '|'];
/// The header is looked for this far down.
const TOP_LINES: usize = 60;

pub fn delimited(text: &str) -> Result<Grid, PairingsError> {
    let separator = separator(text);
    let text = align_quotes(text, separator)?;
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(separator as u8)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
    let (mut lines, mut cell_count) = (Vec::new(), 0);
    for record in reader.records() {
        let record = record.map_err(|error| PairingsError(error.to_string()))?;
        cell_count += record.len();
        if lines.len() >= MAX_ROWS || record.len() > MAX_COLUMNS || cell_count > MAX_CELLS {
            return Err(too_large());
        }
        // The reader's position is from before the blank lines that it skipped.
        let number = record.position().map_or(0, |at| {
            let skipped = text
                .bytes()
                .skip(at.byte() as usize)
                .take_while(|&b| b == b'\n');
            at.line() as usize + skipped.count()
        });
        let line = TableRow {
            location: Location::Line(number),
            cells: record.iter().map(cell).collect(),
            can_misalign: separator != '\t',
        };
        if !line.filled().all(is_divider) {
            lines.push(line);
        }
    }
    Ok(Grid { name: None, lines })
}

/// A cell's text, without the marks that keep a spreadsheet from taking it for a formula or a
/// number.
fn cell(raw: &str) -> String {
    let text = tidy(raw);
    let formula = text
        .strip_prefix("=\"")
        .and_then(|rest| rest.strip_suffix('"'));
    let is_guarded =
        |rest: &&str| rest.starts_with(|c: char| "=+-@".contains(c) || c.is_ascii_digit());
    let bare = formula.or(text.strip_prefix('\'').filter(is_guarded));
    bare.unwrap_or(&text).to_owned()
}

fn is_divider(cell: &str) -> bool {
    cell.starts_with("```") || cell.chars().all(|c| "-=_:+ ".contains(c))
}

/// The separator that splits some line into the most names of columns, or failing that the
/// commonest.
fn separator(text: &str) -> char {
    let top = || {
        text.lines()
            .filter(|line| !line.trim().is_empty())
            .take(TOP_LINES)
    };
    let fitness = |&separator: &char| {
        let known = top().map(|line| {
            let cells = line.split(separator).take(MAX_COLUMNS);
            let known = cells.filter(|cell| columns::is_known(cell)).count();
            if known > 1 || !line.contains(SEPARATORS) {
                known
            } else {
                0
            }
        });
        let uses: usize = top().map(|line| line.matches(separator).count()).sum();
        (known.max(), uses)
    };
    let is_one_column = top().next().is_some_and(|header| {
        !header.contains(SEPARATORS) && columns::is_name(header) && !text.contains(['\t', ';'])
    });
    let best = SEPARATORS.into_iter().max_by_key(fitness).unwrap_or(',');
    // Under a lone "Name", the comma in "Doe, Jane" separates nothing.
    if is_one_column && fitness(&best).0 <= Some(1) {
        '\t'
    } else {
        best
    }
}

/// Takes out the spaces before an opening quote, which the CSV reader would take for text, and
/// finds a quote that is never closed, which it would let swallow the rest of the file.
fn align_quotes(text: &str, separator: char) -> Result<String, PairingsError> {
    let mut aligned = String::with_capacity(text.len());
    let (mut line, mut opened, mut at_start) = (1, None, true);
    let mut characters = text.chars().peekable();
    while let Some(c) = characters.next() {
        match (c, opened) {
            ('"', None) if at_start => {
                aligned.truncate(aligned.trim_end_matches(' ').len());
                opened = Some(line);
            }
            ('"', Some(_)) if characters.next_if_eq(&'"').is_some() => aligned.push('"'),
            ('"', Some(first)) => {
                let ends_value = |&next: &char| [separator, '\n', ' '].contains(&next);
                if first < line && !characters.peek().is_none_or(ends_value) {
                    break;
                }
                opened = None;
            }
            _ => {}
        }
        line += usize::from(c == '\n');
        at_start = opened.is_none() && (c == separator || c == '\n' || at_start && c == ' ');
        aligned.push(c);
    }
    match opened {
        Some(line) => Err(Location::Line(line).error("a quote is opened and never closed")),
        None => Ok(aligned),
    }
}
