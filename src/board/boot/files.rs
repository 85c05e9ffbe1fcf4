//! Atomic file writes, which leave an unchanged file alone.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;

use anyhow::Context;

pub const WORLD_READABLE: u32 = 0o644;
pub const GROUP_READABLE: u32 = 0o640;

/// Writes a file, and says whether it had to change.
pub fn write(path: &Path, bytes: &[u8], mode: u32) -> anyhow::Result<bool> {
    if fs::read(path).is_ok_and(|old| old == bytes) {
        return Ok(false);
    }
    replace(path, bytes, mode).with_context(|| format!("cannot write {}", path.display()))?;
    Ok(true)
}

/// Writes text for any laptop's editor.
pub fn write_note(path: &Path, text: &str) -> anyhow::Result<()> {
    write(path, text.replace('\n', "\r\n").as_bytes(), WORLD_READABLE).map(drop)
}

pub fn remove(path: &Path) -> anyhow::Result<()> {
    // A read-only partition refuses even to remove what is not there.
    if !path.exists() {
        return Ok(());
    }
    (fs::remove_file(path).and_then(|()| sync_parent(path)))
        .with_context(|| format!("cannot remove {}", path.display()))
}

/// A file's bytes, or `None` if it does not exist.
pub fn read(path: &Path) -> anyhow::Result<Option<Vec<u8>>> {
    match fs::read(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        read => (read.map(Some)).with_context(|| format!("cannot read {}", path.display())),
    }
}

pub fn sync_parent(path: &Path) -> io::Result<()> {
    File::open(path.parent().unwrap_or(path))?.sync_all()
}

fn replace(path: &Path, bytes: &[u8], mode: u32) -> io::Result<()> {
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    // The draft's name is fixed, so that power cuts leave at most one behind.
    let draft = path.with_added_extension("new");
    let mut options = File::options();
    options.write(true).create(true).truncate(true).mode(mode);
    let mut file = options.open(&draft)?;
    file.write_all(bytes)?;
    file.sync_all()?;
    fs::rename(draft, path)?;
    sync_parent(path)
}
