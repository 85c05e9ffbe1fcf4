//! The visible sheets of an xlsx workbook.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::io::{self, Cursor, Read};

use calamine::{Data, Reader, SheetType, SheetVisible, Xlsx};
use zip::ZipArchive;

use super::grid::{Grid, MAX_CELLS, MAX_COLUMNS, MAX_ROWS, TableRow, too_large};
use crate::tournament::pairings::text::tidy;
use crate::tournament::pairings::{Location, PairingsError};

const MAX_UNPACKED_BYTES: u64 = 16 << 20;
const MAX_PARTS: usize = 1_000;
const MAX_SHEETS: usize = 100;
/// The most of a cell that is kept. More is never needed, and one shared string can stand in every
/// cell.
const MAX_CELL_CHARS: usize = 200;
const MAX_TEXT_BYTES: usize = 8 << 20;

pub fn workbook(bytes: &[u8]) -> Result<Vec<Grid>, PairingsError> {
    check_archive(bytes)?;
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(damaged)?;
    let mut sheets = workbook.sheets_metadata().to_vec();
    sheets.retain(|sheet| {
        sheet.visible == SheetVisible::Visible && sheet.typ == SheetType::WorkSheet
    });
    if sheets.len() > MAX_SHEETS {
        let cause = format!("the workbook has over {MAX_SHEETS} sheets");
        return Err(PairingsError(cause));
    }
    let mut used = WorkbookUsage::default();
    let grids = sheets
        .iter()
        .map(|sheet| grid(&mut workbook, &sheet.name, &mut used));
    grids.collect()
}

fn damaged(error: impl Display) -> PairingsError {
    PairingsError(format!("the workbook is damaged ({error}); save it again"))
}

/// Checks an archive's size by unpacking it, since the sizes that it declares may be false.
fn check_archive(bytes: &[u8]) -> Result<(), PairingsError> {
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    if archive.len() > MAX_PARTS {
        let cause = format!("the workbook has over {MAX_PARTS} parts");
        return Err(PairingsError(cause));
    }
    let mut left = MAX_UNPACKED_BYTES;
    for index in 0..archive.len() {
        let part = archive.by_index(index).map_err(damaged)?;
        left -= io::copy(&mut part.take(left), &mut io::sink()).map_err(damaged)?;
        if left == 0 {
            let megabytes = MAX_UNPACKED_BYTES >> 20;
            let cause = format!("the workbook unpacks to over {megabytes} MB");
            return Err(PairingsError(cause));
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
struct WorkbookUsage {
    cells: usize,
    text: usize,
}

/// Reads a sheet cell by cell, because a whole range is as large as its two farthest cells make it.
fn grid(
    workbook: &mut Xlsx<Cursor<&[u8]>>,
    name: &str,
    used: &mut WorkbookUsage,
) -> Result<Grid, PairingsError> {
    let mut reader = workbook.worksheet_cells_reader(name).map_err(damaged)?;
    let mut rows: BTreeMap<u32, Vec<String>> = BTreeMap::new();
    while let Some(cell) = reader.next_cell().map_err(damaged)? {
        let (row, column) = cell.get_position();
        let value = Data::from(cell.get_value().clone()).to_string();
        let text = tidy(&value.chars().take(MAX_CELL_CHARS).collect::<String>());
        used.text += value.len();
        if used.text > MAX_TEXT_BYTES {
            return Err(too_large());
        }
        if text.is_empty() {
            continue;
        }
        let (column, row_count) = (column as usize, rows.len());
        let cells = rows.entry(row).or_default();
        used.cells += column.saturating_add(1).saturating_sub(cells.len());
        if row_count > MAX_ROWS || column >= MAX_COLUMNS || used.cells > MAX_CELLS {
            return Err(too_large());
        }
        cells.resize(cells.len().max(column + 1), String::new());
        cells[column] = text;
    }
    let name: String = tidy(name).chars().take(40).collect();
    let lines = rows.into_iter().map(|(row, cells)| TableRow {
        location: Location::SheetRow(name.clone(), (row as usize).saturating_add(1)),
        cells,
        can_misalign: false,
    });
    Ok(Grid {
        lines: lines.collect(),
        name: Some(name),
    })
}
