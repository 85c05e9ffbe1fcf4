//! `boardwatch replay`: referees a trace as fast as it can.

use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::thread;

use anyhow::{Context, anyhow};
use boardwatch_core::{Event, Input, Referee, Settings};

use super::options::{OutputArgs, RulesArgs};
use super::{Failure, OrBadInput};
use crate::config::{Config, RefereeOptions};
use crate::devices::trace::Playback;
use crate::search::Searcher;
use crate::server::terminal::OutputFormat;

/// Past this many events the referee waits, so that memory does not grow with a slow reader.
const MAX_UNPRINTED: usize = 256;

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
    let (sender, events) = mpsc::sync_channel(MAX_UNPRINTED);
    let printer = thread::spawn(move || print(events, format));
    let refereed = referee(&name, source, &chosen, &searcher, sender);
    printer.join().expect("printing does not panic")?;
    refereed
}

/// Ends early, with no error of its own, if the events can no longer be printed.
fn referee(
    name: &str,
    source: impl BufRead,
    chosen: &RefereeOptions,
    searcher: &Searcher,
    printer: SyncSender<Event>,
) -> Result<(), Failure> {
    let send = |referee: &mut Referee| referee.drain().all(|event| printer.send(event).is_ok());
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
        if !send(&mut referee) {
            return Ok(());
        }
    }
    referee.finish();
    send(&mut referee);
    Ok(())
}

fn open(path: &Path) -> anyhow::Result<(String, Box<dyn BufRead>)> {
    if path == Path::new("-") {
        return Ok(("standard input".to_owned(), Box::new(io::stdin().lock())));
    }
    let name = path.display().to_string();
    let file = File::open(path).with_context(|| format!("cannot read the trace {name}"))?;
    Ok((name, Box::new(BufReader::with_capacity(64 << 10, file))))
}

/// It has a thread to itself, since each line is a write of its own.
fn print(events: Receiver<Event>, format: OutputFormat) -> io::Result<()> {
    let mut stdout = BufWriter::new(io::stdout().lock());
    for event in events {
        format.write(&mut stdout, &event)?;
        stdout.flush()?;
    }
    Ok(())
}
