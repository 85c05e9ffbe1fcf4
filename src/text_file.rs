//! Reads a small file that a person has written, such as a config or a rule book.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

/// Twenty times the largest rule book. Once parsed, TOML can take 500 times its size in memory.
const LARGEST: u64 = 128 << 10;

/// In each encoding that Notepad marks.
pub fn read(path: &Path) -> io::Result<String> {
    let mut bytes = Vec::new();
    File::open(path)?
        .take(LARGEST + 1)
        .read_to_end(&mut bytes)?;
    if bytes.len() as u64 > LARGEST {
        let cause = format!("it is over {} KB, so it cannot be one", LARGEST >> 10);
        return Err(io::Error::other(cause));
    }
    let utf16 = |bytes: &[u8], unit: fn([u8; 2]) -> u16| {
        let units: Vec<_> = bytes.as_chunks().0.iter().copied().map(unit).collect();
        String::from_utf16_lossy(&units)
    };
    let text = match &bytes[..] {
        [0xff, 0xfe, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => utf16(rest, u16::from_be_bytes),
        [0xef, 0xbb, 0xbf, rest @ ..] | rest => String::from_utf8_lossy(rest).into_owned(),
    };
    // An accent in some other encoding does no harm in a comment, but would change a path or a name.
    let is_garbled = |line: &str| {
        line.contains(char::REPLACEMENT_CHARACTER) && !line.trim_start().starts_with('#')
    };
    if let Some(index) = text.lines().position(is_garbled) {
        let cause = format!("line {} is not UTF-8; save the file as UTF-8", index + 1);
        return Err(io::Error::other(cause));
    }
    Ok(text)
}
