//! `boardwatch replay`: referees traces as fast as it can, and holds each bundle to its answers.

mod printer;

use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, SyncSender};
use std::thread;

use anyhow::{Context, anyhow};
use boardwatch_core::Referee;
use walkdir::WalkDir;

use super::options::{OutputArgs, RulesArgs};
use super::{Failure, OrBadInput};
use crate::config::{Config, RefereeOptions};
use crate::devices::trace::{Playback, TraceReader};
use crate::review::{BundleHeading, Replay};
use crate::search::Searcher;
use printer::{Output, Printer, Totals};

/// Past this many events the referee waits, so that memory does not grow with a slow reader.
const MAX_UNPRINTED: usize = 256;
const STANDARD_INPUT: &str = "-";

/// Referee traces, such as those from `run --record` and `bundle`
#[derive(clap::Args)]
pub struct Args {
    /// A trace, a folder for every .jsonl file below it, or - for standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,

    /// Replay only the bundles among them, and fail if one is not judged as its TD says
    #[arg(long)]
    check: bool,

    /// A config file, for its rules and thresholds. Flags win over it, and it over the trace
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,

    #[command(flatten)]
    rules: RulesArgs,

    #[command(flatten)]
    output: OutputArgs,
}

struct Replayer {
    chosen: RefereeOptions,
    searcher: Searcher,
    printer: SyncSender<Output>,
}

pub fn run(args: Args) -> Result<(), Failure> {
    let config = Config::load(args.config.as_deref()).or_bad_input()?;
    let chosen = args.rules.over(config.referee)?;
    let searcher = Searcher::new(chosen.syzygy.as_deref()).or_bad_input()?;
    let mut files = traces_among(&args.files).or_bad_input()?;
    if args.check {
        // A file that cannot be read stays, so that it is reported.
        files.retain(|file| !file.is_file() || !matches!(heading_of(file), Ok(None)));
        if files.is_empty() {
            return Err(anyhow!("there is no bundle to check")).or_bad_input();
        }
    }
    let is_batch = args.check || args.files != files || files.len() > 1;
    let printer = Printer::new(args.output.format(), is_batch.then_some(files.len()));
    let (sender, outputs) = mpsc::sync_channel(MAX_UNPRINTED);
    let printing = thread::spawn(move || printer.print(outputs));
    let replayer = Replayer {
        chosen,
        searcher,
        printer: sender,
    };
    let replayed = match is_batch {
        true => replayer.replay_each(&files),
        false => files.iter().try_for_each(|file| replayer.replay(file)),
    };
    drop(replayer);
    let Totals {
        unreadable,
        bundles_unmet,
        ..
    } = printing.join().expect("printing does not panic")?;
    match replayed.or_bad_input()? {
        () if unreadable > 0 => {
            Err(anyhow!("traces that cannot be read: {unreadable}")).or_bad_input()
        }
        () if args.check && bundles_unmet > 0 => {
            Err(anyhow!("bundles that are not judged as their TDs say: {bundles_unmet}").into())
        }
        () => Ok(()),
    }
}

impl Replayer {
    /// A trace that cannot be read costs none of the others.
    fn replay_each(&self, files: &[PathBuf]) -> anyhow::Result<()> {
        for file in files {
            if !self.send(Output::Trace(name_of(file))) {
                break;
            }
            if let Err(error) = self.replay(file) {
                self.send(Output::Unreadable(format!("{error:#}")));
            }
        }
        Ok(())
    }

    /// Ends early, with no error of its own, if the events can no longer be printed.
    fn replay(&self, file: &Path) -> anyhow::Result<()> {
        let source = open(file)?;
        // A pipe can be read only once.
        let heading = if file.is_file() {
            heading_of(file)?
        } else {
            None
        };
        let mut judgement = heading.as_ref().map(BundleHeading::judgement);
        let mut send = |referee: &mut Referee| {
            referee.drain().all(|event| {
                judgement.iter_mut().for_each(|it| it.apply(&event));
                self.send(Output::Event(event))
            })
        };
        let choose = |traced| self.chosen.over(traced);
        let mut replay = Replay::new(&choose, Some(&self.searcher));
        for line in Playback::new(source) {
            let (now, input) = line.map_err(|error| anyhow!("{}, {error}", name_of(file)))?;
            replay.give(now, input);
            if !send(&mut replay.referee) {
                return Ok(());
            }
        }
        replay.referee.finish();
        send(&mut replay.referee);
        if let Some((heading, judgement)) = heading.zip(judgement) {
            self.send(Output::Unmet(heading.unmet(&judgement)));
        }
        Ok(())
    }

    fn send(&self, output: Output) -> bool {
        self.printer.send(output).is_ok()
    }
}

fn traces_among(paths: &[PathBuf]) -> anyhow::Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for path in paths {
        if !path.is_dir() {
            files.push(path.clone());
            continue;
        }
        let before = files.len();
        for entry in WalkDir::new(path).sort_by_file_name() {
            let file = entry?.into_path();
            let is_trace = file
                .extension()
                .is_some_and(|it| it.eq_ignore_ascii_case("jsonl"));
            files.extend((is_trace && file.is_file()).then_some(file));
        }
        anyhow::ensure!(
            files.len() > before,
            "{} has no .jsonl file",
            path.display()
        );
    }
    Ok(files)
}

/// `None` if the file is no bundle.
fn heading_of(file: &Path) -> anyhow::Result<Option<BundleHeading>> {
    let first = TraceReader::new(open(file)?).next().and_then(Result::ok);
    let heading = first.and_then(BundleHeading::of).transpose();
    heading.with_context(|| format!("{}, line 1", name_of(file)))
}

fn name_of(path: &Path) -> String {
    match path.to_str() {
        Some(STANDARD_INPUT) => "standard input".to_owned(),
        _ => path.display().to_string(),
    }
}

fn open(path: &Path) -> anyhow::Result<Box<dyn BufRead>> {
    if path == Path::new(STANDARD_INPUT) {
        return Ok(Box::new(io::stdin().lock()));
    }
    let file = File::open(path);
    let file = file.with_context(|| format!("cannot read the trace {}", path.display()))?;
    Ok(Box::new(BufReader::with_capacity(64 << 10, file)))
}
