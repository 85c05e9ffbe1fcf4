//! The command line: one file for each command.

mod boot_setup;
mod bundle;
mod demo;
mod doctor;
mod events;
mod export;
mod failure;
mod handicap;
mod hub;
mod input_file;
mod link;
mod logging;
mod manuals;
mod options;
mod pairings;
mod replay;
mod report;
mod rules;
mod run;
mod search;
mod standings;
mod stored_games;
mod time_control;
mod trace;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use failure::{Failure, OrBadInput};

/// Watches a chess sensor board and clock, and tells the tournament director what happened.
#[derive(Parser)]
#[command(name = "boardwatch", version)]
struct Cli {
    /// Log more detail to standard error
    #[arg(long, short, global = true)]
    verbose: bool,

    #[command(subcommand)]
    command: CliCommand,
}

#[derive(Subcommand)]
enum CliCommand {
    Demo(demo::Args),
    Run(run::Args),
    Link(link::Args),
    Hub(hub::Args),
    Doctor(doctor::Args),
    Events(events::Args),
    Export(export::Args),
    Trace(trace::Args),
    Bundle(bundle::Args),
    Report(report::Args),
    Replay(replay::Args),
    Rules(rules::Args),
    TimeControl(time_control::Args),
    Handicap(handicap::Args),
    BootSetup(boot_setup::Args),
    Pairings(pairings::Args),
    Standings(standings::Args),
    #[command(hide = true)]
    Search(search::Args),
    #[command(hide = true)]
    Manuals(manuals::Args),
}

impl CliCommand {
    fn run(self) -> Result<(), Failure> {
        match self {
            Self::Demo(args) => demo::run(args),
            Self::Run(args) => run::run(args),
            Self::Link(args) => link::run(args),
            Self::Hub(args) => hub::run(args),
            Self::Doctor(args) => doctor::run(args),
            Self::Events(args) => events::run(args),
            Self::Export(args) => export::run(args),
            Self::Trace(args) => trace::run(args),
            Self::Bundle(args) => bundle::run(args),
            Self::Report(args) => report::run(args),
            Self::Replay(args) => replay::run(args),
            Self::Rules(args) => rules::run(args),
            Self::TimeControl(args) => time_control::run(args),
            Self::Handicap(args) => handicap::run(args),
            Self::BootSetup(args) => boot_setup::run(args),
            Self::Pairings(args) => pairings::run(args),
            Self::Standings(args) => standings::run(args),
            Self::Search(args) => search::run(args),
            Self::Manuals(args) => manuals::run(args, Cli::command()),
        }
    }
}

/// Runs the command that this process was given.
pub fn main() -> ExitCode {
    let cli = Cli::parse();
    logging::start(match cli.command {
        _ if cli.verbose => tracing::Level::DEBUG,
        // The doctor's findings already say what the drivers would log.
        CliCommand::Doctor(_) => tracing::Level::ERROR,
        _ => tracing::Level::INFO,
    });
    match cli.command.run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => failure.report(),
    }
}
