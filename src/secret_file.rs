//! Stores a token where only its owner can read it.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

use tempfile::NamedTempFile;

/// A temporary file is private from the start, and a power cut leaves no half of a token.
pub fn write(directory: &Path, name: &str, token: &str) -> io::Result<()> {
    let mut file = NamedTempFile::new_in(directory)?;
    writeln!(file, "{token}")?;
    file.as_file().sync_all()?;
    file.persist(directory.join(name))?;
    File::open(directory)?.sync_all()
}
