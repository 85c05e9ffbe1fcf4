//! `boardwatch handicap`: time odds from two ratings.

use std::io::{self, Write};

use anyhow::anyhow;
use boardwatch_core::chess::{BySide, Side};
use boardwatch_core::rules::{Entrant, RatingStatus, TimeControl};
use serde_json::json;

use super::{Failure, OrBadInput};
use crate::config::load_book;

const HIGHEST_RATING: u32 = 4_000;

/// Work out each player's time from the book's handicap table
#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub struct Args {
    /// White's rating, or NEW
    #[arg(value_parser = rating)]
    white: RatingArg,

    /// Black's rating, or NEW
    #[arg(value_parser = rating)]
    black: RatingArg,

    /// This player has too few club games for an established rating; may be given for both
    #[arg(long, value_name = "SIDE", value_parser = side)]
    provisional: Vec<Side>,

    /// This player is a beginner, and so provisional too
    #[arg(long, value_name = "SIDE", value_parser = side)]
    beginner: Option<Side>,

    /// The lower rated player prefers even times
    #[arg(long)]
    declined: bool,

    /// The book whose table to use: a name, or a club's file [default: palace-blitz]
    #[arg(long, value_name = "BOOK")]
    rules: Option<String>,

    /// Print one line of JSON
    #[arg(long)]
    json: bool,
}

/// A rating, or `None` for an unrated player. The alias keeps clap from making the argument
/// optional.
type RatingArg = Option<u32>;

pub fn run(args: Args) -> Result<(), Failure> {
    let book = args.rules.as_deref().map(load_book).transpose();
    let book = book.or_bad_input()?.unwrap_or_default();
    let none = || anyhow!("the rule book {} has no handicap table", book.name);
    let table = book.handicap().ok_or_else(none).or_bad_input()?;
    let players = BySide::from_fn(|side| args.entrant(side));
    let minutes = table.minutes(players, args.declined).or_bad_input()?;

    let mut stdout = io::stdout().lock();
    if args.json {
        let line = json!({"white_minutes": minutes.white, "black_minutes": minutes.black});
        writeln!(stdout, "{line}")?;
    } else {
        let control = TimeControl::from_handicap(minutes, None);
        writeln!(stdout, "{control}\n{}", control.in_words())?;
    }
    Ok(())
}

impl Args {
    fn entrant(&self, side: Side) -> Entrant {
        let standing = if self.beginner == Some(side) {
            RatingStatus::Beginner
        } else if self.provisional.contains(&side) {
            RatingStatus::Provisional
        } else {
            RatingStatus::Established
        };
        let rating = side.color().fold_wb(self.white, self.black);
        Entrant { rating, standing }
    }
}

fn rating(text: &str) -> Result<RatingArg, String> {
    match (text.trim().parse(), text.trim().to_lowercase().as_str()) {
        (Ok(rating @ ..=HIGHEST_RATING), _) => Ok(Some(rating)),
        (_, "new" | "unr" | "unrated") => Ok(None),
        _ => Err(format!(
            "a rating is a whole number from 0 to {HIGHEST_RATING}, or NEW"
        )),
    }
}

fn side(text: &str) -> Result<Side, &'static str> {
    let named = |side: &Side| side.to_string().eq_ignore_ascii_case(text);
    Side::BOTH
        .into_iter()
        .find(named)
        .ok_or("a side is white or black")
}
