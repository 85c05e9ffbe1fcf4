//! `boardwatch time-control`: reads a time control back.

use std::io::{self, Write};

use boardwatch_core::rules::TimeControl;

use super::{Failure, OrBadInput};

/// Read a time control back in words, to check it before a round
#[derive(clap::Args)]
pub struct Args {
    /// As a TD writes it: "G/60;d5", "40/90,SD/30;+30", "3+2" or "G/7 v G/3"
    #[arg(required = true)]
    text: Vec<String>,

    /// Print one line of JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<(), Failure> {
    let (control, assumed) = TimeControl::read(&args.text.join(" ")).or_bad_input()?;
    let mut stdout = io::stdout().lock();
    if args.json {
        writeln!(stdout, "{}", control.to_json())?;
        assumed.iter().for_each(|note| tracing::warn!("{note}"));
    } else {
        writeln!(stdout, "{control}\n{}", control.in_words())?;
        assumed
            .iter()
            .try_for_each(|note| writeln!(stdout, "{note}"))?;
    }
    Ok(())
}
