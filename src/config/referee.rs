//! What a flag or a config tells the referee to go by: book, time control, terms, tables and thresholds.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::anyhow;
use boardwatch_core::rules::{Book, EventTerms, TimeControl};
use boardwatch_core::{BookChoice, Settings, Thresholds};

use crate::text_file;

/// The user's choices for the referee. What is `None` is left to a trace, or to the default.
#[derive(Clone, Debug, Default)]
pub struct RefereeOptions {
    pub book: Option<Book>,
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
}

/// The built-in book of this name, or else the club's file at this path.
pub fn load_book(name_or_path: &str) -> anyhow::Result<Book> {
    if let Some(book) = Book::named(name_or_path) {
        return Ok(book);
    }
    let text = text_file::read(name_or_path.as_ref()).map_err(|cause| match cause.kind() {
        ErrorKind::NotFound => anyhow!(
            "{name_or_path:?} is neither a file nor a rule book; the books are {}",
            Book::names().join(", ")
        ),
        _ => anyhow!("cannot read the rule book {name_or_path}: {cause}"),
    })?;
    Ok(Book::parse(&text, name_or_path)?)
}

pub fn book_from(directory: &Path, name: &str) -> anyhow::Result<Book> {
    let file = directory.join(name);
    let is_file = Book::named(name).is_none() && file.is_file();
    load_book(file.to_str().filter(|_| is_file).unwrap_or(name))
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
