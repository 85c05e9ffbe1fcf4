//! What a flag or a config tells the referee to go by: book, time control, terms, tables and thresholds.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::anyhow;
use boardwatch_core::rules::{Book, EventTerms, TimeControl};
use boardwatch_core::{BookChoice, RunningSettings, Settings, Thresholds, TimeControlChoice};

use crate::text_file;

/// The user's choices for the referee. What is `None` is left to a trace, or to the default.
#[derive(Clone, Debug, Default)]
pub struct RefereeOptions {
    pub book: Option<Book>,
    /// The club's file that `book` is from, for a hub to send to its boards.
    pub book_file: Option<BookChoice>,
    pub time_control: Option<TimeControl>,
    pub terms: EventTerms,
    pub syzygy: Option<PathBuf>,
    pub thresholds: Option<Thresholds>,
    pub record_raw: bool,
}

impl RefereeOptions {
    /// `settings`, with whatever the user has chosen in place of its own values.
    pub fn over(&self, settings: Settings) -> Settings {
        Settings {
            book: self.book.clone().unwrap_or(settings.book),
            book_choice: (self.book.as_ref().map(BookChoice::of)).or(settings.book_choice),
            time_control: self.time_control.clone().or(settings.time_control),
            terms: self.terms.or(settings.terms),
            thresholds: self.thresholds.unwrap_or(settings.thresholds),
            record_raw: self.record_raw || settings.record_raw,
            ..settings
        }
    }

    /// Those of the user's choices that a hub can send to its boards. It warns of any other.
    pub fn for_boards(&self) -> RunningSettings {
        let thresholds = self.thresholds.as_ref();
        let sent = RunningSettings {
            book: (self.book_file.clone()).or(self.book.as_ref().map(BookChoice::of)),
            time_control: (self.time_control.clone()).map(|it| TimeControlChoice(Some(it))),
            record_raw: self.record_raw.then_some(true),
            adjustment_ms: thresholds.map(|it| it.adjustment_ms),
            touch_ms: thresholds.map(|it| it.touch_ms),
            scan_ms: thresholds.map(|it| it.scan_ms),
            clock_lag_ms: thresholds.map(|it| it.clock_lag_ms),
            shadow: None,
        };
        if thresholds.is_some_and(|it| *it != sent.over(Settings::default()).thresholds) {
            tracing::warn!(
                "of the thresholds, a hub sends its boards only adjustment-ms, touch-ms, scan-ms and \
                 clock-lag-ms; put the others in each board's own config"
            );
        }
        if self.terms != EventTerms::default() {
            tracing::warn!(
                "a hub does not send its boards `variant`, `start-position` or `no-clock`; give them \
                 to a section under Tournament, or put them in each board's own config"
            );
        }
        sent
    }
}

/// The built-in book of this name, or else the club's file at this path.
pub fn load_book(name_or_path: &str) -> anyhow::Result<Book> {
    Ok(load_book_and_file(name_or_path)?.0)
}

/// As [`load_book`], with the club's file if it is one.
pub fn load_book_and_file(name_or_path: &str) -> anyhow::Result<(Book, Option<BookChoice>)> {
    if let Some(book) = Book::named(name_or_path) {
        return Ok((book, None));
    }
    let text = text_file::read(name_or_path.as_ref()).map_err(|cause| match cause.kind() {
        ErrorKind::NotFound => anyhow!(
            "{name_or_path:?} is neither a file nor a rule book; the books are {}",
            Book::names().join(", ")
        ),
        _ => anyhow!("cannot read the rule book {name_or_path}: {cause}"),
    })?;
    let name = Path::new(name_or_path).file_name().unwrap_or_default();
    let file = BookChoice::file(name.to_string_lossy().into_owned(), &text);
    Ok((Book::parse(&text, name_or_path)?, Some(file)))
}

/// Refuses a club's file that is too large for a hub to send to its boards.
pub fn check_sendable(file: Option<&BookChoice>) -> anyhow::Result<()> {
    let checked = file.map(BookChoice::book).transpose();
    checked
        .map(drop)
        .map_err(|cause| anyhow!("a hub sends its book to the boards, but {cause}"))
}

pub fn book_from(directory: &Path, name: &str) -> anyhow::Result<(Book, Option<BookChoice>)> {
    let file = directory.join(name);
    let is_file = Book::named(name).is_none() && file.is_file();
    load_book_and_file(file.to_str().filter(|_| is_file).unwrap_or(name))
}

/// Checks that a directory of endgame tables can be read.
pub fn find_tables(path: PathBuf) -> Result<PathBuf, String> {
    match path.read_dir() {
        Ok(_) => Ok(path),
        Err(error) => Err(format!(
            "cannot read the tables in {}: {error}",
            path.display()
        )),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_unknown_book_is_refused_with_the_list() {
        let message = load_book("no-such-book").unwrap_err().to_string();
        assert!(message.contains("uschess-blitz, fide"), "{message}");
    }
}
