//! The text of a pairing file, and of the values in it.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::{Location, PairingsError};
use crate::text_file;

/// A file's text, with every line end made `\n`.
pub fn read(bytes: &[u8], notes: &mut Vec<String>) -> Result<String, PairingsError> {
    refuse_other_formats(bytes)?;
    let (text, note) = text_file::decode(bytes);
    notes.extend(note);
    let text = text
        .trim_end_matches('\0')
        .replace("\r\r\n", "\n")
        .replace("\r\n", "\n")
        .replace('\r', "\n")
        .replace(['\u{feff}', '\u{1a}'], "");
    if text.trim().is_empty() {
        return Err("the file is empty".into());
    }
    let is_binary = |c: &char| c.is_control() && !c.is_whitespace();
    if text.chars().filter(is_binary).count() * 20 > text.len() {
        let cause = "the file is not text, or is UTF-16 with no byte order mark; \
                     export the pairings as xlsx, or as PGN, CSV or TRF in UTF-8";
        return Err(cause.into());
    }
    if let Some(index) = text.lines().position(|line| line.contains('\u{fffd}')) {
        let cause = "a character is damaged, or in another encoding than the rest; \
                     type it again, and save the file as UTF-8";
        return Err(Location::Line(index + 1).error(cause));
    }
    Ok(text)
}

fn refuse_other_formats(bytes: &[u8]) -> Result<(), PairingsError> {
    let opening = String::from_utf8_lossy(&bytes[..bytes.len().min(64)]).to_lowercase();
    let opening = opening.trim_start_matches(['\u{feff}', ' ', '\r', '\n']);
    let opens_with = |marks: &[&str]| marks.iter().any(|mark| opening.starts_with(mark));
    let kind = if bytes.starts_with(b"\xd0\xcf\x11\xe0") {
        "an old Excel workbook (.xls), or one with a password"
    } else if opens_with(&["%pdf"]) {
        "a PDF"
    } else if opens_with(&["{\\rtf"]) {
        "rich text"
    } else if opens_with(&["<!doctype", "<html", "<table", "<?xml", "<meta"]) {
        "a web page or XML"
    } else {
        return Ok(());
    };
    Err(PairingsError(format!(
        "the file is {kind}; save it as CSV or xlsx"
    )))
}

/// Makes a value one line, with single spaces and composed accents.
pub fn tidy(text: &str) -> String {
    let is_unseen = |c: &char| {
        matches!(
            c,
            '\u{200b}' | '\u{ad}' | '\u{feff}' | '\u{202a}'..='\u{202e}'
        )
    };
    let text: String = text.nfc().filter(|c| !is_unseen(c)).collect();
    let parts = text.split(|c: char| c.is_whitespace() || c.is_control());
    let parts: Vec<_> = parts.filter(|part| !part.is_empty()).collect();
    parts.join(" ")
}

/// A value's words in lower case, without punctuation or the accents of Latin letters.
pub fn words(text: &str) -> Vec<String> {
    let is_accent = |c: &char| ('\u{300}'..='\u{36f}').contains(c);
    let plain: String = text.nfkd().filter(|c| !is_accent(c)).collect();
    let plain = plain.to_lowercase();
    let parts = plain.split(|c: char| !c.is_alphanumeric() && !is_combining_mark(c));
    let parts = parts.filter(|part| !part.is_empty());
    parts.map(str::to_owned).collect()
}

/// Quotes a value for a message, which must stay short whatever the file holds.
pub fn quoted(text: &str) -> String {
    let start: String = text.chars().take(40).collect();
    let cut = if start.len() < text.len() { "…" } else { "" };
    format!("\"{start}{cut}\"")
}
