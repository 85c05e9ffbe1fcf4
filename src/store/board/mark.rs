//! Tells, at a start, whether the database is as this board left it. A database cannot say that of
//! itself, so two small files are kept beside it.
//!
//! `journal.mark` names the last event that was stored, which a database that has gone back lacks.
//! If the whole directory is copied or restored, the mark goes with it. So it also describes
//! `journal.seal`, an empty file that is never written, and that no copy can match.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::os::unix::fs::{FileExt, MetadataExt};
use std::path::Path;

use crate::games::Offset;
use crate::store::history::History;

const MARK: &str = "journal.mark";
const SEAL: &str = "journal.seal";
/// In place of a cursor.
const NO_EVENT: &str = "none";
/// The mark is padded to this, so that one write replaces it.
const MARK_BYTES: usize = 160;

/// Where the database that a board starts with has come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// It is as this board left it.
    Own,
    /// There is no mark to go by, as after an upgrade.
    Unmarked,
    /// The original may have gone on, or may yet.
    Copied,
    /// It lacks events that this board had stored.
    RolledBack,
}

pub fn origin(directory: &Path, history: &History) -> Origin {
    let text = fs::read_to_string(directory.join(MARK)).unwrap_or_default();
    let Some((seal, cursor)) = text.trim_end().split_once(' ') else {
        return Origin::Unmarked;
    };
    match history.offset_of(cursor) {
        Err(_) => Origin::Unmarked,
        Ok(Offset::START) if cursor != NO_EVENT => Origin::RolledBack,
        Ok(_) if describe_seal(directory).is_ok_and(|it| it == seal) => Origin::Own,
        Ok(_) => Origin::Copied,
    }
}

/// Notes the cursor of the last stored event. It is not synced: after a power cut it may name an
/// earlier event, which the database has too.
pub fn write(directory: &Path, cursor: Option<&str>) -> io::Result<()> {
    let seal = match describe_seal(directory) {
        Err(error) if error.kind() == ErrorKind::NotFound => {
            File::create(directory.join(SEAL))?.sync_all()?;
            describe_seal(directory)?
        }
        seal => seal?,
    };
    let text = format!("{seal} {}", cursor.unwrap_or(NO_EVENT));
    let mut options = File::options();
    let options = options.write(true).create(true).truncate(false);
    let mark = options.open(directory.join(MARK))?;
    mark.write_all_at(format!("{text:MARK_BYTES$}\n").as_bytes(), 0)
}

/// The kernel sets a file's change time whenever the file is made or written over. No program can.
fn describe_seal(directory: &Path) -> io::Result<String> {
    let seal = fs::metadata(directory.join(SEAL))?;
    Ok(format!("{}.{:09}", seal.ctime(), seal.ctime_nsec()))
}
