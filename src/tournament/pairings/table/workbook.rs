//! The visible sheets of an xlsx workbook.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::io::{self, Cursor, Read};

use calamine::{Data, Reader, SheetType, SheetVisible, Xlsx};
use zip::ZipArchive;

use super::grid::{Grid, Line, MOST_CELLS, MOST_COLUMNS, MOST_ROWS, too_large};
use crate::tournament::pairings::text::tidy;
use crate::tournament::pairings::{Place, Unreadable};

const LARGEST_UNPACKED: u64 = 16 << 20;
const MOST_PARTS: usize = 1_000;
const MOST_SHEETS: usize = 100;
/// More of a cell is never needed, and one shared string can stand in every cell.
const LONGEST_CELL: usize = 200;
const MOST_TEXT: usize = 8 << 20;

pub fn workbook(bytes: &[u8]) -> Result<Vec<Grid>, Unreadable> {
    check_archive(bytes)?;
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(damaged)?;
    let mut sheets = workbook.sheets_metadata().to_vec();
    sheets.retain(|sheet| {
        sheet.visible == SheetVisible::Visible && sheet.typ == SheetType::WorkSheet
    });
    if sheets.len() > MOST_SHEETS {
        return Err(Unreadable(format!(
            "the workbook has over {MOST_SHEETS} sheets"
        )));
    }
    let mut used = Used::default();
    let grids = sheets
        .iter()
        .map(|sheet| grid(&mut workbook, &sheet.name, &mut used));
    grids.collect()
}

fn damaged(error: impl Display) -> Unreadable {
    Unreadable(format!("the workbook is damaged ({error}); save it again"))
}

/// Unpacks it to nowhere, since the sizes that an archive declares may be lies.
fn check_archive(bytes: &[u8]) -> Result<(), Unreadable> {
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    if archive.len() > MOST_PARTS {
        return Err(Unreadable(format!(
            "the workbook has over {MOST_PARTS} parts"
        )));
    }
    let mut left = LARGEST_UNPACKED;
    for index in 0..archive.len() {
        let part = archive.by_index(index).map_err(damaged)?;
        left -= io::copy(&mut part.take(left), &mut io::sink()).map_err(damaged)?;
        if left == 0 {
            let megabytes = LARGEST_UNPACKED >> 20;
            return Err(Unreadable(format!(
                "the workbook unpacks to over {megabytes} MB"
            )));
        }
    }
    match archive.index_for_name("xl/workbook.xml") {
        Some(_) => Ok(()),
        None => {
            Err("the file is an archive, but not an xlsx workbook; save it as CSV or xlsx".into())
        }
    }
}

#[derive(Default)]
struct Used {
    cells: usize,
    text: usize,
}

/// Cell by cell, because a whole range is as large as its two farthest cells make it.
fn grid(
    workbook: &mut Xlsx<Cursor<&[u8]>>,
    name: &str,
    used: &mut Used,
) -> Result<Grid, Unreadable> {
    let mut reader = workbook.worksheet_cells_reader(name).map_err(damaged)?;
    let mut rows: BTreeMap<u32, Vec<String>> = BTreeMap::new();
    while let Some(cell) = reader.next_cell().map_err(damaged)? {
        let (row, column) = cell.get_position();
        let value = Data::from(cell.get_value().clone()).to_string();
        let text = tidy(&value.chars().take(LONGEST_CELL).collect::<String>());
        used.text += value.len();
        if used.text > MOST_TEXT {
            return Err(too_large());
        }
        if text.is_empty() {
            continue;
        }
        let (column, row_count) = (column as usize, rows.len());
        let cells = rows.entry(row).or_default();
        used.cells += column.saturating_add(1).saturating_sub(cells.len());
        if row_count > MOST_ROWS || column >= MOST_COLUMNS || used.cells > MOST_CELLS {
            return Err(too_large());
        }
        cells.resize(cells.len().max(column + 1), String::new());
        cells[column] = text;
    }
    let name: String = tidy(name).chars().take(40).collect();
    let lines = rows.into_iter().map(|(row, cells)| Line {
        place: Place::SheetRow(name.clone(), (row as usize).saturating_add(1)),
        cells,
        can_slip: false,
    });
    Ok(Grid {
        lines: lines.collect(),
        name: Some(name),
    })
}
