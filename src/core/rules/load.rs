//! Where books come from: those that are built in, and a club's file that extends one.

use std::path::Path;
use std::sync::LazyLock;

use serde::Deserialize;
use toml::Spanned;
use toml::de::{DeTable, DeValue, Deserializer};

use super::Book;

macro_rules! book_texts {
    ($($name:literal),*) => {
        [$(($name, include_str!(concat!("books/", $name, ".toml")))),*]
    };
}

/// Names and texts. The first is the default.
const BUILT_IN: [(&str, &str); 8] = book_texts![
    "palace-blitz",
    "uscf-1999",
    "uschess",
    "uschess-blitz",
    "fide",
    "fide-rapid",
    "fide-blitz",
    "scholastic"
];

/// What is wrong with a club's book, and where.
#[derive(Debug, thiserror::Error)]
#[error("{file}, line {line}: {cause}")]
pub struct BookError {
    file: String,
    line: usize,
    cause: String,
}

impl Default for Book {
    fn default() -> Self {
        static DEFAULT: LazyLock<Book> = LazyLock::new(|| parse_built_in(BUILT_IN[0]));
        DEFAULT.clone()
    }
}

impl Book {
    /// Whether it is US Chess's or extends that, and so cites its rules.
    pub fn is_us_chess(&self) -> bool {
        const ADJUSTING_RULE: &str = "10A";
        self.moves.adjusting_rule == ADJUSTING_RULE
    }

    /// A built-in book.
    pub fn named(name: &str) -> Option<Self> {
        built_in_text(name).map(parse_built_in)
    }

    /// Every built-in book, the default first.
    pub fn built_in() -> impl Iterator<Item = Self> {
        BUILT_IN.into_iter().map(parse_built_in)
    }

    /// The names of the built-in books, the default first.
    pub fn names() -> [&'static str; BUILT_IN.len()] {
        BUILT_IN.map(|(name, _)| name)
    }

    /// Reads a club's book. `file` is for messages, and names a book that gives no name.
    pub fn parse(text: &str, file: &str) -> Result<Self, BookError> {
        let text = text.trim_start_matches('\u{feff}');
        resolve(text, file).map_err(|fault| fault.locate(text, file))
    }
}

fn names() -> String {
    Book::names().join(", ")
}

fn built_in_text(wanted: &str) -> Option<(&'static str, &'static str)> {
    let wanted = wanted.trim();
    BUILT_IN
        .into_iter()
        .find(|(name, _)| name.eq_ignore_ascii_case(wanted))
}

fn parse_built_in((name, text): (&str, &str)) -> Book {
    Book::parse(text, name).expect("the tests load every built-in book")
}

/// What is wrong with a text, and at which byte.
struct TextError {
    at: usize,
    cause: String,
}

impl TextError {
    fn locate(self, text: &str, file: &str) -> BookError {
        let Self { at, mut cause } = self;
        let index = text.bytes().take(at).filter(|&b| b == b'\n').count();
        let line = text.lines().nth(index).unwrap_or_default();
        // What word processors and web pages put in, and the eye does not catch.
        if line.contains('\u{a0}') {
            cause += "; the line has a no-break space, so type it again";
        }
        if line.contains(['“', '”']) {
            cause += "; the line has curly quotes, where TOML needs straight ones";
        }
        BookError {
            file: file.to_owned(),
            line: index + 1,
            cause,
        }
    }
}

impl From<toml::de::Error> for TextError {
    fn from(error: toml::de::Error) -> Self {
        Self {
            at: error.span().map_or(0, |span| span.start),
            cause: error.message().replacen(" field `", " key `", 1),
        }
    }
}

/// Tables are merged with their spans. What is inherited is sound, so a fault's span is always in
/// `text`.
fn resolve(text: &str, file: &str) -> Result<Book, TextError> {
    let own = DeTable::parse(text)?.into_inner();
    let has = |key: &str| own.contains_key(key);
    let (named, titled) = (has("name"), has("title"));
    let stands_alone = has("director") && has("offences") && has("draws");
    if !has("extends") && !stands_alone {
        let cause = format!(
            "the file must begin by naming the book that it changes, as in \
             extends = \"palace-blitz\"; the books are {}",
            names()
        );
        return Err(TextError { at: 0, cause });
    }
    let whole = Spanned::new(0..0, inherit(own)?);
    let mut book = Book::deserialize(Deserializer::from(whole))?;
    if !titled {
        book.title += ", with local changes";
    }
    if !named {
        let stem = Path::new(file).file_stem().unwrap_or_default();
        book.name = stem.to_string_lossy().into_owned();
    }
    Ok(book)
}

fn inherit(mut own: DeTable<'_>) -> Result<DeTable<'_>, TextError> {
    let Some(extends) = own.remove("extends") else {
        return Ok(own);
    };
    let (_, text) = extends
        .get_ref()
        .as_str()
        .and_then(built_in_text)
        .ok_or_else(|| TextError {
            at: extends.span().start,
            cause: format!("`extends` must be one of {}, in quotes", names()),
        })?;
    let mut whole = inherit(DeTable::parse(text)?.into_inner())?;
    merge(&mut whole, own);
    Ok(whole)
}

/// Tables merge key by key. Anything else, a list included, is replaced whole.
fn merge<'a>(base: &mut DeTable<'a>, changes: DeTable<'a>) {
    for (key, mut value) in changes {
        let inherited = base.remove(&key).map(Spanned::into_inner);
        if let (Some(DeValue::Table(mut table)), DeValue::Table(own)) = (inherited, value.get_mut())
        {
            merge(&mut table, std::mem::take(own));
            *own = table;
        }
        base.insert(key, value);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::Penalty;

    fn refusal(text: &str) -> String {
        Book::parse(text, "club.toml").unwrap_err().to_string()
    }

    #[test]
    fn every_built_in_book_has_its_name_and_survives_a_trace() {
        for (book, (name, _)) in Book::built_in().zip(BUILT_IN) {
            assert_eq!(book.name, name);
            let stored = serde_json::to_string(&book).unwrap();
            assert_eq!(serde_json::from_str::<Book>(&stored).unwrap(), book);
        }
        assert_eq!(Book::default().name, "palace-blitz");
    }

    #[test]
    fn a_file_from_notepad_changes_only_what_it_names() {
        let text =
            "\u{feff}extends = 'fide-blitz'\r\n[offences.banging]\r\npenalties = ['30 s']\r\n";
        let mut expected = Book::named("fide-blitz").unwrap();
        expected.name = "tuesday".into();
        expected.title += ", with local changes";
        expected.offences.banging.penalties = vec![Penalty::Time(30_000)];
        assert_eq!(Book::parse(text, "books/tuesday.toml").unwrap(), expected);
    }

    #[test]
    fn a_mistake_is_refused_by_name_and_line() {
        for (line, cause) in [
            ("flag.act = 'inform'", "unknown key `act`"),
            ("[flags]", "unknown key `flags`"),
            ("flag.acts = 'shout'", "`shout`"),
            ("flag = 3", "invalid type"),
            ("offences.banging.penalties = ['1 hour']", "not a penalty"),
            ("offences.banging.window = '0 moves'", "not a claim window"),
            ("time-pressure.under = '5'", "not a length of time"),
            ("handicap.even-minutes = 5", "missing key"),
            ("detectors-off = ['touch']", "not a kind of alert"),
            ("detectors-off = ['board-lost']", "cannot be switched off"),
            ("title = unquoted", "quoted"),
            ("title = “Ours”", "curly quotes"),
            ("title =\u{a0}'Ours'", "no-break space"),
        ] {
            let message = refusal(&format!("extends = 'fide-blitz'\n\n{line}\n"));
            assert!(message.starts_with("club.toml, line 3: "), "{message}");
            assert!(message.contains(cause), "{message}");
        }
    }

    #[test]
    fn a_missing_or_unknown_book_is_refused_with_the_list() {
        for message in [refusal(""), refusal("extends = 'club.toml'")] {
            assert!(message.contains("uschess-blitz, fide"), "{message}");
        }
    }
}
