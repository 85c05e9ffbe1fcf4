//! Writing that a power cut cannot leave half done, and that leaves an unchanged file alone.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;

use anyhow::Context;

pub const FOR_ALL: u32 = 0o644;
/// The daemon's group may read it.
pub const FOR_THE_DAEMON: u32 = 0o640;

/// Says whether the file had to change.
pub fn write(path: &Path, bytes: &[u8], mode: u32) -> anyhow::Result<bool> {
    if fs::read(path).is_ok_and(|old| old == bytes) {
        return Ok(false);
    }
    replace(path, bytes, mode).with_context(|| format!("cannot write {}", path.display()))?;
    Ok(true)
}

/// Writes text for any laptop's editor.
pub fn note(path: &Path, text: &str) -> anyhow::Result<()> {
    write(path, text.replace('\n', "\r\n").as_bytes(), FOR_ALL).map(drop)
}

pub fn remove(path: &Path) -> anyhow::Result<()> {
    // A read-only partition refuses even to remove what is not there.
    if !path.exists() {
        return Ok(());
    }
    (fs::remove_file(path).and_then(|()| sync_parent(path)))
        .with_context(|| format!("cannot remove {}", path.display()))
}

/// `None` if there is no such file.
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
    // Always the same name, so that power cuts leave no growing litter.
    let draft = path.with_added_extension("new");
    let mut options = File::options();
    options.write(true).create(true).truncate(true).mode(mode);
    let mut file = options.open(&draft)?;
    file.write_all(bytes)?;
    file.sync_all()?;
    fs::rename(draft, path)?;
    sync_parent(path)
}
