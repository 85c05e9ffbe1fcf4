//! `boardwatch standings`: a TRF's players in order, with their tie-breaks.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::Context;
use boardwatch_core::rules::TieBreak;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use serde::Serialize;

use super::{Failure, OrBadInput, input_file};
use crate::tournament::pairings::Name;
use crate::tournament::scoring::{Crosstable, Points, standings};

const MAX_NOTES: usize = 20;

/// Rank the players of a TRF, by points and then by tie-breaks
#[derive(clap::Args)]
pub struct Args {
    /// The TRF, or - for standard input
    file: PathBuf,

    /// The tie-breaks in their order, with commas [default: none]
    #[arg(long, value_name = "LIST", value_delimiter = ',', value_parser = tie_break())]
    tie_breaks: Vec<TieBreak>,

    /// Print one line of JSON for each player
    #[arg(long)]
    json: bool,
}

#[serde_with::serde_as]
#[derive(Serialize)]
struct StandingJson<'a> {
    rank: usize,
    start: u32,
    name: &'a Name,
    rating: Option<u32>,
    points: Points,
    #[serde_as(as = "serde_with::Map<_, _>")]
    tie_breaks: Vec<(TieBreak, Points)>,
    level: bool,
}

pub fn run(args: Args) -> Result<(), Failure> {
    let mut order = Vec::new();
    for tie_break in args.tie_breaks {
        if order.contains(&tie_break) {
            let cause = anyhow::anyhow!("--tie-breaks names {} twice", tie_break.name());
            return Err(Failure::BadInput(cause));
        }
        order.push(tie_break);
    }
    let mut notes = Vec::new();
    let table = Crosstable::from_trf(&input_file::read(&args.file)?, &mut notes)
        .with_context(|| args.file.display().to_string())
        .or_bad_input()?;
    let mut stdout = io::stdout().lock();
    if !args.json {
        let names = String::from_iter(order.iter().map(|&it| format!("  {}", it.name())));
        writeln!(stdout, "Rank    No.  {:<33}  Rating  Points{names}", "Name")?;
    }
    for standing in standings(&table, &order) {
        let entry = &table.entries[standing.entry];
        let line = StandingJson {
            rank: standing.rank,
            start: entry.start,
            name: &entry.player.name,
            rating: entry.player.rating,
            points: standing.points,
            tie_breaks: order.iter().copied().zip(standing.tie_breaks()).collect(),
            level: standing.is_level,
        };
        match args.json {
            true => writeln!(stdout, "{}", serde_json::to_string(&line)?)?,
            false => writeln!(stdout, "{}", in_columns(&line))?,
        }
    }
    for note in notes.iter().take(MAX_NOTES) {
        tracing::warn!("{note}");
    }
    Ok(())
}

fn tie_break() -> impl TypedValueParser<Value = TieBreak> {
    PossibleValuesParser::new(TieBreak::ALL.map(TieBreak::name))
        .try_map(|name| name.parse::<TieBreak>())
}

fn in_columns(line: &StandingJson) -> String {
    let values = line.tie_breaks.iter().map(|&(tie_break, value)| {
        let width = tie_break.name().len();
        format!("  {value:>width$}")
    });
    format!(
        "{:>4}{}  {:>4}  {:<33}  {:>6}  {:>6}{}",
        line.rank,
        if line.level { '=' } else { ' ' },
        line.start,
        line.name,
        line.rating.map_or("NEW".to_owned(), |it| it.to_string()),
        line.points,
        String::from_iter(values)
    )
}
