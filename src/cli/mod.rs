//! The command line: one file for each command.

mod failure;
mod logging;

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
enum Command {}

impl Command {
    fn run(self) -> Result<(), Failure> {
        match self {}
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
