//! The benchmarks. `docs/benchmarks.md` has their method and the latest figures.
//!
//!     cargo run --release --example benchmarks

mod board;
mod first_command;
mod hall;
#[allow(dead_code, reason = "only its games are wanted, not their answers")]
#[path = "../core/hands/mod.rs"]
mod hands;
mod process;
mod replay;
mod report;
mod season;
mod server;
mod sources;
mod standings;

use std::env;
use std::fs::File;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Context;
use clap::{Parser, ValueEnum, value_parser};

use report::Report;

#[derive(Parser)]
struct Args {
    /// Which to run, if not all but `first-command`
    parts: Vec<Part>,

    /// Measure this build of boardwatch, such as a package's, and not the one built in
    #[arg(long, value_name = "FILE")]
    program: Option<PathBuf>,

    /// replay: a trace to time as well
    #[arg(long, value_name = "FILE")]
    trace: Option<PathBuf>,

    /// replay: how many games
    #[arg(long, default_value_t = 1000, value_parser = value_parser!(u32).range(10..))]
    games: u32,

    /// start: how many events the hub has stored
    #[arg(long, default_value_t = 2_500_000)]
    events: u32,

    /// start: how many games the lone board has stored
    #[arg(long, default_value_t = 2000, value_parser = value_parser!(u32).range(1..))]
    stored_games: u32,

    /// export: how many games the tournament has
    #[arg(long, default_value_t = 1800, value_parser = value_parser!(u16).range(1..=5000))]
    exported_games: u16,

    /// what-if: how many games the evening has
    #[arg(long, default_value_t = 200, value_parser = value_parser!(u16).range(1..=4000))]
    evening_games: u16,

    /// flag: how many are timed in each run. what-if times a sixth as many
    #[arg(long, default_value_t = 600, value_parser = value_parser!(u32).range(1..))]
    flags: u32,

    /// board: how many games are played to each daemon
    #[arg(long, default_value_t = 150, value_parser = value_parser!(u32).range(1..))]
    played_games: u32,

    /// start and hall: how many boards the hall has
    #[arg(long, default_value_t = 500, value_parser = value_parser!(u16).range(3..=2000))]
    boards: u16,
}

/// In the order that they run. The hall is last, since its players go on until the program ends.
#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Part {
    Replay,
    Ply,
    Flag,
    Board,
    Sources,
    Export,
    Standings,
    WhatIf,
    Start,
    FirstCommand,
    Hall,
}

fn main() -> anyhow::Result<ExitCode> {
    // The programs under test are this one again, so that one command builds everything.
    match env::var(process::ROLE).as_deref() {
        Ok(process::BOARDWATCH) => return Ok(boardwatch::main()),
        Ok(board::BARE) => return board::be_bare(),
        _ => {}
    }
    let args = Args::parse();
    let program = match &args.program {
        Some(path) => process::PROGRAM.get_or_init(|| path.clone()).clone(),
        None => env::current_exe()?,
    };
    // Until a newly built program is on the disk, its mapped code counts as private memory.
    let synced = File::open(&program).and_then(|file| file.sync_all());
    synced.with_context(|| format!("cannot read {}", program.display()))?;

    let is_chosen = |part: &&Part| match args.parts.is_empty() {
        true => **part != Part::FirstCommand,
        false => args.parts.contains(part),
    };
    let report = &mut Report::begin()?;
    for part in Part::value_variants().iter().filter(is_chosen) {
        match part {
            Part::Replay => replay::measure(args.games, args.trace.as_deref(), report),
            Part::Ply => board::plies::measure(report),
            Part::Flag => board::flags::measure(args.flags, report),
            Part::Board => board::measure(args.played_games, report),
            Part::Sources => sources::measure(report),
            Part::Export => season::export::measure(args.exported_games, report),
            Part::Standings => standings::measure(report),
            Part::WhatIf => {
                season::what_if::measure(args.evening_games, args.flags / 6 + 1, report)
            }
            Part::Start => {
                season::start::measure(args.events, args.boards, args.stored_games, report)
            }
            Part::FirstCommand => first_command::measure(report),
            Part::Hall => hall::measure(args.boards, report),
        }
        // One part's failure does not cost the figures of the rest.
        .unwrap_or_else(|error| report.target(false, &format!("not measured: {error:#}")));
    }
    Ok(report.status())
}
