//! The state directory, and the database's files in it.

use std::ffi::OsString;
use std::fs::{self, DirBuilder, File, TryLockError};
use std::io::{self, ErrorKind};
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};

/// A state directory that no other daemon has. The kernel frees it however we end.
pub struct StateDir {
    path: PathBuf,
    _lock: Option<File>,
}

impl StateDir {
    /// Makes the directory if need be. A full or read-only disk is no reason not to watch a
    /// board, so then there may be neither directory nor lock.
    pub fn claim(path: &Path) -> anyhow::Result<Self> {
        let lock = match create(path).and_then(|()| File::open(path)) {
            Err(error) if is_disk_fault(&error) => None,
            opened => Some(opened.with_context(|| {
                format!(
                    "cannot use {} as the state directory; name another with --state-dir",
                    path.display()
                )
            })?),
        };
        match lock.as_ref().map(File::try_lock) {
            Some(Err(TryLockError::WouldBlock)) => bail!(
                "another boardwatch is already using {}; stop it, or give this one its own \
                 --state-dir",
                path.display()
            ),
            Some(Err(TryLockError::Error(error))) => {
                Err(error).with_context(|| format!("cannot lock {}", path.display()))
            }
            _ => Ok(Self {
                path: path.to_owned(),
                _lock: lock,
            }),
        }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }
}

/// Moves, names and alerts are private to the daemon's user.
pub fn create(directory: &Path) -> io::Result<()> {
    DirBuilder::new()
        .recursive(true)
        .mode(0o700)
        .create(directory)
}

fn is_disk_fault(error: &io::Error) -> bool {
    matches!(
        error.kind(),
        ErrorKind::ReadOnlyFilesystem | ErrorKind::StorageFull | ErrorKind::QuotaExceeded
    )
}

pub fn database_in(directory: &Path) -> PathBuf {
    directory.join("journal.db")
}

/// Whether commits may be waiting in the write-ahead log.
pub fn has_log(database: &Path) -> bool {
    fs::metadata(with_suffix(database, "-wal")).is_ok_and(|log| log.len() > 0)
}

/// Renames the database and its log to a name that is free, and returns that name.
pub fn set_aside(database: &Path) -> io::Result<PathBuf> {
    let aside = (1..u32::MAX)
        .map(|n| database.with_file_name(format!("damaged-{n}.db")))
        .find(|name| !name.exists())
        .ok_or(ErrorKind::AlreadyExists)?;
    // The log goes first: left behind by a power cut, it would be taken for the new database's.
    for suffix in ["-wal", "-shm", ""] {
        match fs::rename(with_suffix(database, suffix), with_suffix(&aside, suffix)) {
            Err(error) if error.kind() != ErrorKind::NotFound => return Err(error),
            _ => {}
        }
    }
    Ok(aside)
}

/// Moves a board's journal from one directory to another. A hub's, or none, is left as it is.
pub fn move_boards_journal(from: &StateDir, to: &Path) -> anyhow::Result<()> {
    let (old, new) = (database_in(from.path()), database_in(to));
    if !old.exists() {
        return Ok(());
    }
    let database = rusqlite::Connection::open(&old)?;
    let has_state = database.prepare("SELECT 1 FROM state");
    // One that cannot be read is the hub's to set aside.
    if !has_state.and_then(|mut it| it.exists([])).unwrap_or(false) {
        return Ok(());
    }
    super::database::close(database)?;
    anyhow::ensure!(!new.exists(), "{} is in the way", new.display());
    create(to)?;
    Ok(fs::rename(old, new)?)
}

fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut name = OsString::from(path);
    name.push(suffix);
    name.into()
}

/// Tells a file from another that has taken its name. `None` if there is no such file.
pub fn inode(path: &Path) -> Option<u64> {
    fs::metadata(path).ok().map(|file| file.ino())
}
