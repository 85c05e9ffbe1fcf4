//! The command line: one file for each command.

mod failure;
mod handicap;
mod logging;
mod rules;
mod search;
mod time_control;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use failure::{Failure, OrBadInput};

/// Watches a chess sensor board and clock, and tells the tournament director what happened.
#[derive(Parser)]
#[command(name = "boardwatch", version)]
struct Cli {
    /// Log more detail to standard error
    #[arg(long, short, global = true)]
    verbose: bool,

    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Rules(rules::Args),
    TimeControl(time_control::Args),
    Handicap(handicap::Args),
    #[command(hide = true)]
    Search(search::Args),
}

impl Command {
    fn run(self) -> Result<(), Failure> {
        match self {
            Self::Rules(args) => rules::run(args),
            Self::TimeControl(args) => time_control::run(args),
            Self::Handicap(args) => handicap::run(args),
            Self::Search(args) => search::run(args),
        }
    }
}

/// Runs the command that this process was given.
pub fn main() -> ExitCode {
    let cli = Cli::parse();
    logging::start(cli.verbose);
    match cli.command.run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => failure.report(),
    }
}
