//! Bytes to text, in whatever encoding and with whatever line ends they were saved.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, MACINTOSH, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use super::{Place, Unreadable};

const SAVE_AS: &str = "save it as CSV or xlsx";

/// Every line of the text ends in `\n`.
pub fn decode(bytes: &[u8], notes: &mut Vec<String>) -> Result<String, Unreadable> {
    refuse_other_formats(bytes)?;
    let (encoding, mark) = Encoding::for_bom(bytes).unwrap_or_else(|| (guess(bytes), 0));
    let (text, _) = encoding.decode_without_bom_handling(&bytes[mark..]);
    let text = text
        .replace("\r\r\n", "\n")
        .replace("\r\n", "\n")
        .replace('\r', "\n")
        .replace(['\u{feff}', '\u{1a}'], "");
    if text.trim().is_empty() {
        return Err("the file is empty".into());
    }
    let is_binary = |c: &char| c.is_control() && !c.is_whitespace() && *c != '\0';
    if text.chars().filter(is_binary).count() * 20 > text.len() {
        return Err("the file is not text; export the pairings as PGN, CSV, xlsx or TRF".into());
    }
    if let Some(index) = text.lines().position(|line| line.contains('\u{fffd}')) {
        let cause = "a character is damaged, or in another encoding than the rest; \
                     type it again, and save the file as UTF-8";
        return Err(Place::Line(index + 1).fault(cause));
    }
    if ![UTF_8, UTF_16LE, UTF_16BE].contains(&encoding) {
        notes.push(format!(
            "The file is not Unicode, and was read as {}. If a name looks wrong, save it as UTF-8.",
            encoding.name()
        ));
    }
    Ok(text)
}

fn refuse_other_formats(bytes: &[u8]) -> Result<(), Unreadable> {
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
    Err(Unreadable(format!("the file is {kind}; {SAVE_AS}")))
}

fn guess(bytes: &[u8]) -> &'static Encoding {
    let zeros = |from| bytes.iter().skip(from).step_by(2).filter(|&&b| b == 0);
    for (from, encoding) in [(1, UTF_16LE), (0, UTF_16BE)] {
        if zeros(from).count() * 5 > bytes.len() && zeros(1 - from).count() * 20 < bytes.len() {
            return encoding;
        }
    }
    if is_mostly_utf8(bytes) {
        return UTF_8;
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    let detected = detector.guess(None, Utf8Detection::Deny);
    // A few names are too little for the detector, which knows no Mac encoding either.
    let is_latin = |encoding: &&'static Encoding| reads_as_latin(bytes, encoding);
    let latin = [detected, WINDOWS_1252, MACINTOSH]
        .into_iter()
        .find(is_latin);
    latin.unwrap_or(detected)
}

/// A file with both kinds of accent was put together from two, and no one encoding reads it.
fn is_mostly_utf8(bytes: &[u8]) -> bool {
    let (mut good, mut bad) = (0, 0);
    for chunk in bytes.utf8_chunks() {
        good += chunk.valid().chars().filter(|c| !c.is_ascii()).count();
        bad += chunk.invalid().len();
    }
    good >= bad * 2
}

/// Whether the bytes come out as words of plain letters with an accent here and there.
fn reads_as_latin(bytes: &[u8], encoding: &'static Encoding) -> bool {
    let (text, _) = encoding.decode_without_bom_handling(bytes);
    let is_gap = |c: char| c.is_whitespace() || c.is_ascii_punctuation() || "½–—’“”".contains(c);
    let is_accented = |c: char| ('À'..='ž').contains(&c) && c.is_alphabetic();
    let mut words = text.split(is_gap).filter(|word| !word.is_ascii());
    words.all(|word| {
        let letters: Vec<char> = word.chars().collect();
        let is_capital = |c: &char| !c.is_ascii() && c.is_uppercase();
        let has_stray_capital =
            letters[1..].iter().any(is_capital) && letters.iter().any(char::is_ascii_lowercase);
        let accents = letters.iter().filter(|c| !c.is_ascii()).count();
        letters.iter().all(|&c| c.is_ascii() || is_accented(c))
            && (accents < letters.len() || accents == 1)
            && !has_stray_capital
    })
}
