//! How fast `replay` referees modelled hands, against Python merely parsing the same lines.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::Path;
use std::process::Command;
use std::thread::sleep;
use std::time::{Duration, Instant};

use anyhow::ensure;

use crate::hands::case::{Case, line_to_json};
use crate::process::{self, Process};
use crate::report::Report;

const RUNS: usize = 3;
/// Between one case and the next.
const INTERVAL_MS: i64 = 60_000;
/// How far a figure may rise and still be called the same.
const NOISE: f64 = 1.15;
/// It times itself, so that Python's own start is left out.
const PARSE: &str = "
import json, sys, time
began = time.perf_counter()
for line in open(sys.argv[1]): json.loads(line)
print(time.perf_counter() - began)";

struct Run {
    seconds: f64,
    megabytes: f64,
}

/// `given` is a trace to time as well.
pub fn measure(games: u32, given: Option<&Path>, report: &mut Report) -> anyhow::Result<()> {
    let directory = process::directory_on_disk()?;
    let [once, tenfold, events] = ["1", "10", "events"].map(|name| directory.path().join(name));
    if let Some(trace) = given {
        compare_with_python(&trace.display().to_string(), trace, &events, report)?;
    }
    let cases = cases(games);
    write_trace(&once, &cases, 1)?;
    write_trace(&tenfold, &cases, 10)?;
    let megabytes = compare_with_python("modelled hands", &once, &events, report)?;

    // Ten short runs around the long one meet the same noise, which the best of a few would not.
    let nowhere = Path::new("/dev/null");
    let five_runs = || {
        (0..5)
            .map(|_| Ok(replay(&once, nowhere)?.seconds))
            .sum::<anyhow::Result<f64>>()
    };
    let (before, long, after) = (five_runs()?, replay(&tenfold, nowhere)?, five_runs()?);
    let (time, memory) = (long.seconds / (before + after), long.megabytes / megabytes);
    let words = format!(
        "ten times the games take {time:.2} times as long a line, and {memory:.2} times the memory ({:.1} MB)",
        long.megabytes
    );
    report.target(time <= NOISE && memory <= NOISE, &words);
    Ok(())
}

/// Returns the most memory that `replay` took, in megabytes.
fn compare_with_python(
    name: &str,
    trace: &Path,
    events: &Path,
    report: &mut Report,
) -> anyhow::Result<f64> {
    let (mut ours, mut python, mut megabytes) = (f64::MAX, f64::MAX, 0.0);
    for _ in 0..RUNS {
        let run = replay(trace, events)?;
        (ours, megabytes) = (ours.min(run.seconds), run.megabytes.max(megabytes));
        python = python.min(parse_in_python(trace)?);
    }
    let games = fs::read_to_string(events)?
        .matches(r#"{"type":"game","#)
        .count();
    ensure!(games > 0, "replay found no game in {name}");
    let lines = fs::read_to_string(trace)?.lines().count();
    println!(
        "{name}: {games} games in {lines} lines; replay {ours:.2} s, json.loads {python:.2} s"
    );
    let ratio = python / ours;
    let words = format!("replay runs at {ratio:.2} times the rate of json.loads, 1.0 at least");
    report.target(ratio >= 1.0, &words);
    Ok(megabytes)
}

/// Cases of modelled hands, with at least so many games in all.
pub fn cases(games: u32) -> Vec<Case> {
    let (mut cases, mut played) = (Vec::new(), 0);
    while played < games as usize {
        let case = Case::new(cases.len() as u64);
        played += case.answers.games.len();
        cases.push(case);
    }
    cases
}

pub fn write_trace(path: &Path, cases: &[Case], times: usize) -> anyhow::Result<()> {
    let mut file = BufWriter::new(File::create(path)?);
    let mut origin = 0;
    for case in std::iter::repeat_n(cases, times).flatten() {
        let mut ms = origin;
        for (at, input) in &case.trace {
            ms = origin + at;
            let line = line_to_json(&(ms, input.clone()));
            writeln!(file, "{line}")?;
        }
        origin = ms + INTERVAL_MS;
    }
    file.into_inner()?.sync_all()?;
    Ok(())
}

fn replay(trace: &Path, events: &Path) -> anyhow::Result<Run> {
    let mut command = process::boardwatch()?;
    command.args(["replay", "--json"]).arg(trace);
    command.stdout(File::create(events)?);
    let (began, mut megabytes) = (Instant::now(), 0.0);
    let mut replay = Process(command.spawn()?);
    loop {
        if let Some(status) = replay.0.try_wait()? {
            ensure!(status.success(), "replay failed");
            let seconds = began.elapsed().as_secs_f64();
            return Ok(Run { seconds, megabytes });
        }
        // A process that has ended no longer says.
        megabytes = replay.peak_megabytes().unwrap_or(megabytes);
        sleep(Duration::from_millis(5));
    }
}

fn parse_in_python(trace: &Path) -> anyhow::Result<f64> {
    let mut python = Command::new("python3");
    let seconds = process::output_of(python.args(["-c", PARSE]).arg(trace))?;
    Ok(seconds.trim().parse()?)
}
