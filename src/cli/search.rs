//! `boardwatch search`: the child process of a `ChildSearcher`. It is no promised interface.

use std::io::{self, Write};
use std::path::PathBuf;

use super::{Failure, OrBadInput};
use crate::search::Searcher;

#[derive(clap::Args)]
pub struct Args {
    /// The question, as JSON
    question: String,

    /// A directory of Syzygy endgame tables
    #[arg(long, value_name = "DIR")]
    syzygy: Option<PathBuf>,
}

pub fn run(args: Args) -> Result<(), Failure> {
    // If memory runs out, Linux should kill the search and not the daemon.
    let _ = std::fs::write("/proc/self/oom_score_adj", "1000");
    let question = serde_json::from_str(&args.question).or_bad_input()?;
    let searcher = Searcher::new(args.syzygy.as_deref()).or_bad_input()?;
    let answer = serde_json::to_string(&searcher.answer(&question))?;
    Ok(writeln!(io::stdout(), "{answer}")?)
}
