//! Finds the rule book that a flag or a config names.

use std::io::ErrorKind;

use anyhow::anyhow;
use boardwatch_core::rules::Book;

use crate::text_file;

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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_unknown_book_is_refused_with_the_list() {
        let message = load_book("no-such-book").unwrap_err().to_string();
        assert!(message.contains("uschess-blitz, fide"), "{message}");
    }
}
