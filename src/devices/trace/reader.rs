//! Reads a trace as a stream, in bounded memory.

use std::io::{BufRead, BufReader, Read};

use boardwatch_core::time::Moment;

use super::TraceLine;
use crate::text_file::{self, Utf8Stream};

/// The longest line, in bytes. The longest real one, a checkpoint, is far shorter.
const MAX_LINE_BYTES: usize = 4 << 20;

/// Why a trace cannot be read on. The caller adds the file's name.
#[derive(Debug, thiserror::Error)]
#[error("line {line}: {cause}")]
pub struct TraceError {
    pub line: u64,
    pub cause: String,
}

/// The lines of a trace, in order. It ends at the first error.
pub struct TraceReader<R> {
    source: BufReader<Utf8Stream<R>>,
    text: String,
    number: u64,
    latest: Moment,
    failed: bool,
}

impl<R: Read> TraceReader<R> {
    pub fn new(source: R) -> Self {
        Self {
            source: BufReader::new(text_file::stream(source)),
            text: String::new(),
            number: 0,
            latest: Moment::LONG_AGO,
            failed: false,
        }
    }

    fn next_line(&mut self) -> Result<Option<TraceLine>, String> {
        loop {
            self.number += 1;
            self.text.clear();
            let mut limited = self.source.by_ref().take(MAX_LINE_BYTES as u64 + 1);
            let read = limited.read_line(&mut self.text);
            if limited.limit() == 0 {
                return Err(format!(
                    "longer than the limit of {} MiB",
                    MAX_LINE_BYTES >> 20
                ));
            }
            if read.map_err(|error| format!("cannot be read: {error}"))? == 0 {
                return Ok(None);
            }
            // Traces that were joined end to end have a byte order mark each.
            let text = self.text.strip_prefix("\u{feff}").unwrap_or(&self.text);
            let text = text.trim_ascii_end();
            if !text.is_empty() {
                let line = TraceLine::parse(text).map_err(|cause| match text.contains('\0') {
                    true => "holds zero bytes; if the file is UTF-16, save it as UTF-8".to_owned(),
                    false => cause,
                })?;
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
}

impl<R: Read> Iterator for TraceReader<R> {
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
