//! `boardwatch rules`: lists the books, or shows one.

use std::io::{self, Write};

use boardwatch_core::rules::Book;
use serde_json::json;

use super::{Failure, OrBadInput};
use crate::config::load_book;

/// List the rule books, or show one in words fit to post on the wall
#[derive(clap::Args)]
pub struct Args {
    /// A book's name, or a club's file
    book: Option<String>,

    /// The same, as the other commands spell it
    #[arg(long, value_name = "BOOK", conflicts_with = "book")]
    rules: Option<String>,

    /// Print JSON: a line for each book, or every value of one
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<(), Failure> {
    let mut stdout = io::stdout().lock();
    let Some(wanted) = args.book.or(args.rules) else {
        return Ok(list(&mut stdout, args.json)?);
    };
    let book = load_book(&wanted).or_bad_input()?;
    if args.json {
        writeln!(stdout, "{}", serde_json::to_string(&book)?)?;
    } else {
        write!(stdout, "{}", book.in_words())?;
    }
    Ok(())
}

fn list(to: &mut impl Write, as_json: bool) -> io::Result<()> {
    let default_name = Book::default().name;
    for Book { name, title, .. } in Book::built_in() {
        let default = name == default_name;
        if as_json {
            writeln!(
                to,
                "{}",
                json!({"name": name, "title": title, "default": default})
            )?;
        } else {
            let mark = if default { " (the default)" } else { "" };
            writeln!(to, "{name:15}{title}{mark}")?;
        }
    }
    Ok(())
}
