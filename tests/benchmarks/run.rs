//! The benchmarks. `docs/benchmarks.md` has their method and the latest figures.
//!
//!     cargo run --release --example benchmarks

mod board;
mod hall;
#[allow(dead_code, reason = "only its games are wanted, not their answers")]
#[path = "../core/hands/mod.rs"]
mod hands;
mod process;
mod replay;
mod report;

use std::env;
use std::process::ExitCode;

use clap::{Parser, ValueEnum};

use report::Report;

#[derive(Parser)]
struct Args {
    /// Which to run, if not all
    parts: Vec<Part>,

    /// How many games to replay, and to play to the daemon
    #[arg(long, default_value_t = 1000, value_parser = clap::value_parser!(u32).range(10..))]
    games: u32,

    /// How many boards the hall has
    #[arg(long, default_value_t = 500, value_parser = clap::value_parser!(u16).range(3..=2000))]
    boards: u16,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Part {
    Replay,
    Board,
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
    let is_chosen = |part| args.parts.is_empty() || args.parts.contains(&part);
    let mut report = Report::begin()?;
    if is_chosen(Part::Replay) {
        replay::measure(args.games, &mut report)?;
    }
    if is_chosen(Part::Board) {
        board::measure(args.games, &mut report)?;
    }
    if is_chosen(Part::Hall) {
        hall::measure(args.boards, &mut report)?;
    }
    Ok(report.status())
}
