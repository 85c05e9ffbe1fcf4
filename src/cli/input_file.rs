//! Reads the file of pairings, players or results that a command names.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use anyhow::Context;

use crate::cli::{Failure, OrBadInput};
use crate::tournament::pairings::MAX_FILE_BYTES;

/// Reads a file, up to one byte more than is allowed, so that the parser can refuse a larger one.
pub fn read(path: &Path) -> Result<Vec<u8>, Failure> {
    let mut bytes = Vec::new();
    let mut fill = |source: &mut dyn Read| {
        source
            .take(MAX_FILE_BYTES as u64 + 1)
            .read_to_end(&mut bytes)
    };
    let outcome = match path.to_str() {
        Some("-") => fill(&mut io::stdin()),
        _ => File::open(path).and_then(|mut file| fill(&mut file)),
    };
    outcome
        .with_context(|| format!("cannot read {}", path.display()))
        .or_bad_input()?;
    Ok(bytes)
}
