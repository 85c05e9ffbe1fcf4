//! The one place where bytes from outside become text.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::UTF_8;
use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

/// The limit on a config or book: twenty times the largest book. Parsed TOML can take 500 times its
/// size.
const MAX_FILE_BYTES: u64 = 128 << 10;

/// As large as a caller's own buffer, so that reads pass through that without a copy.
const STREAM_BUFFER_BYTES: usize = 64 << 10;

pub type Utf8Stream<R> = DecodeReaderBytes<R, Vec<u8>>;

/// Decodes a stream as it arrives: as UTF-8, unless a byte order mark says UTF-16.
pub fn stream<R: Read>(source: R) -> Utf8Stream<R> {
    DecodeReaderBytesBuilder::new()
        .encoding(Some(UTF_8))
        .bom_override(true)
        .build_with_buffer(source, vec![0; STREAM_BUFFER_BYTES])
        .expect("the buffer holds more than one character")
}

/// Decodes a whole file. One that is not Unicode comes with a note for the user, since its
/// encoding is a guess.
pub fn decode(bytes: &[u8]) -> (Cow<'_, str>, Option<String>) {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    let (text, encoding, _) = detector.guess(None, Utf8Detection::Allow).decode(bytes);
    let note = (encoding.output_encoding() != UTF_8).then(|| {
        format!(
            "The file is not Unicode, and was read as {}. If a name looks wrong, save it as UTF-8.",
            encoding.name()
        )
    });
    (text, note)
}

/// Reads a small file that a person has written, such as a config or a rule book.
pub fn read(path: &Path) -> io::Result<String> {
    let mut bytes = Vec::new();
    File::open(path)?
        .take(MAX_FILE_BYTES + 1)
        .read_to_end(&mut bytes)?;
    if bytes.len() as u64 > MAX_FILE_BYTES {
        let cause = format!(
            "it is over {} KB, so it cannot be one",
            MAX_FILE_BYTES >> 10
        );
        return Err(io::Error::other(cause));
    }
    let (text, note) = decode_written(&bytes)?;
    if let Some(note) = note {
        tracing::warn!("{}: {note}", path.display());
    }
    Ok(text)
}

/// As [`decode`], for a file in which no character may be lost.
pub fn decode_written(bytes: &[u8]) -> io::Result<(String, Option<String>)> {
    let (text, note) = decode(bytes);
    // A damaged character does no harm in a comment, but would change a path or a name.
    let is_damaged = |line: &str| {
        line.contains(char::REPLACEMENT_CHARACTER) && !line.trim_start().starts_with('#')
    };
    if let Some(index) = text.lines().position(is_damaged) {
        let cause = format!("line {} has a damaged character; type it again", index + 1);
        return Err(io::Error::other(cause));
    }
    Ok((text.into_owned(), note))
}
