//! Reads a trace as a stream, in bounded memory, however an editor has saved it.

use std::io::{self, BufRead, Read};

use boardwatch_core::time::Moment;

use super::TraceLine;

/// The longest line, in bytes. The longest real one, a checkpoint, is far shorter.
const LONGEST_LINE: usize = 4 << 20;

/// Why a trace cannot be read on. The caller adds the file's name.
#[derive(Debug, thiserror::Error)]
#[error("line {line}: {cause}")]
pub struct TraceError {
    pub line: u64,
    pub cause: String,
}

/// The lines of a trace, in order. It ends at the first error.
pub struct TraceReader<R> {
    source: R,
    /// Known once the first bytes have been seen.
    encoding: Option<Encoding>,
    text: Vec<u8>,
    number: u64,
    latest: Moment,
    failed: bool,
}

#[derive(Clone, Copy)]
enum Encoding {
    Utf8,
    /// What Windows calls Unicode, and PowerShell's `>` writes.
    Utf16(fn([u8; 2]) -> u16),
}

impl Encoding {
    /// A trace begins with a byte order mark or with ASCII.
    fn of(start: &[u8]) -> Self {
        match start {
            [0xff, 0xfe, ..] | [1..0x80, 0, ..] => Self::Utf16(u16::from_le_bytes),
            [0xfe, 0xff, ..] | [0, 1..0x80, ..] => Self::Utf16(u16::from_be_bytes),
            _ => Self::Utf8,
        }
    }
}

impl<R: BufRead> TraceReader<R> {
    pub fn new(source: R) -> Self {
        Self {
            source,
            encoding: None,
            text: Vec::new(),
            number: 0,
            latest: Moment::LONG_AGO,
            failed: false,
        }
    }

    fn next_line(&mut self) -> Result<Option<TraceLine>, String> {
        loop {
            self.number += 1;
            self.read_text()
                .map_err(|error| format!("cannot be read: {error}"))?;
            match self.text.len() {
                0 => return Ok(None),
                length if length > LONGEST_LINE => {
                    return Err(format!(
                        "longer than the limit of {} MiB",
                        LONGEST_LINE >> 20
                    ));
                }
                _ => {}
            }
            // Only a note that an editor has added can be other than ASCII.
            let text = str::from_utf8(&self.text)
                .map_or_else(|_| String::from_utf8_lossy(&self.text), Into::into);
            let text = text.trim_start_matches('\u{feff}').trim_ascii_end();
            if !text.is_empty() {
                let line = TraceLine::parse(text)?;
                return self.in_order(line).map(Some);
            }
        }
    }

    fn in_order(&mut self, line: TraceLine) -> Result<TraceLine, String> {
        if line.ms < self.latest {
            return Err(format!(
                "`ms` goes back from {} to {}, and must never decrease",
                self.latest.0, line.ms.0
            ));
        }
        self.latest = line.ms;
        Ok(line)
    }

    /// Reads a line into `text`, as UTF-8, or a little more than the longest one allowed.
    fn read_text(&mut self) -> io::Result<()> {
        self.text.clear();
        let encoding = match self.encoding {
            Some(encoding) => encoding,
            None => *self.encoding.insert(Encoding::of(self.source.fill_buf()?)),
        };
        match encoding {
            Encoding::Utf8 => {
                let mut limited = self.source.by_ref().take(LONGEST_LINE as u64 + 1);
                limited.read_until(b'\n', &mut self.text)?;
            }
            Encoding::Utf16(unit) => {
                let mut units = Vec::new();
                while units.last() != Some(&b'\n'.into())
                    && units.len() <= LONGEST_LINE
                    && !self.source.fill_buf()?.is_empty()
                {
                    let mut pair = [0; 2];
                    self.source.read_exact(&mut pair)?;
                    units.push(unit(pair));
                }
                self.text = String::from_utf16_lossy(&units).into_bytes();
            }
        }
        Ok(())
    }
}

impl<R: BufRead> Iterator for TraceReader<R> {
    type Item = Result<TraceLine, TraceError>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.failed {
            return None;
        }
        let next = self.next_line().map_err(|cause| TraceError {
            line: self.number,
            cause,
        });
        self.failed = next.is_err();
        next.transpose()
    }
}
