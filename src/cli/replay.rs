//! `boardwatch replay`: referees a trace as fast as it can.

use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow};
use boardwatch_core::{Input, Referee, Settings};

use super::options::{OutputArgs, RulesArgs};
use super::{Failure, OrBadInput};
use crate::config::Config;
use crate::devices::trace::Playback;
use crate::search::Searcher;
use crate::server::terminal::OutputFormat;

/// Referee a trace, such as one from `run --record`
#[derive(clap::Args)]
pub struct Args {
    /// The trace, or - for standard input
    file: PathBuf,

    /// A config file, for its rules and thresholds. Flags win over it, and it over the trace
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,

    #[command(flatten)]
    rules: RulesArgs,

    #[command(flatten)]
    output: OutputArgs,
}

pub fn run(args: Args) -> Result<(), Failure> {
    let config = Config::load(args.config.as_deref()).or_bad_input()?;
    let chosen = args.rules.over(config.referee)?;
    let searcher = Searcher::new(chosen.syzygy.as_deref()).or_bad_input()?;
    let (name, source) = open(&args.file).or_bad_input()?;
    let format = args.output.format();
    let mut stdout = BufWriter::new(io::stdout().lock());
    let mut referee = Referee::new(chosen.over(Settings::default()));
    for line in Playback::new(source) {
        let (now, input) = line
            .map_err(|error| anyhow!("{name}, {error}"))
            .or_bad_input()?;
        let input = match input {
            Input::Settings(traced) => Input::Settings(Box::new(chosen.over(*traced))),
            other => other,
        };
        referee.handle(now, input);
        // One answer can let a waiting claim go on to ask another question.
        while let Some(question) = referee.next_question() {
            let answer = searcher.answer(&question);
            referee.handle(now, Input::Answer(question, answer));
        }
        print(&mut referee, format, &mut stdout)?;
    }
    referee.finish();
    print(&mut referee, format, &mut stdout)
}

fn open(path: &Path) -> anyhow::Result<(String, Box<dyn BufRead>)> {
    if path == Path::new("-") {
        return Ok(("standard input".to_owned(), Box::new(io::stdin().lock())));
    }
    let name = path.display().to_string();
    let file = File::open(path).with_context(|| format!("cannot read the trace {name}"))?;
    Ok((name, Box::new(BufReader::with_capacity(64 << 10, file))))
}

fn print(referee: &mut Referee, format: OutputFormat, out: &mut impl Write) -> Result<(), Failure> {
    for event in referee.drain() {
        format.write(out, &event)?;
        out.flush()?;
    }
    Ok(())
}
