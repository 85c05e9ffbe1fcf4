//! How long the README's first command takes in a clean clone, against the first release's.

use std::fs;
use std::io::{BufRead, BufReader};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, ensure};
use rustix::process::{Pid, Signal, kill_process_group};
use tempfile::TempDir;

use crate::process::{Process, output_of};
use crate::report::Report;

const FIRST_RELEASE: &str = "450f94f";
/// The command has done its job when the demo prints its link to the console.
const LINK: &str = "/#/sign-in/";
/// Each of these could make a build in a clean clone less than clean, or unlike a newcomer's.
const BUILD_VARIABLES: [&str; 4] = [
    "CARGO_TARGET_DIR",
    "CARGO_BUILD_BUILD_DIR",
    "RUSTC_WRAPPER",
    "RUSTFLAGS",
];

pub fn measure(report: &mut Report) -> anyhow::Result<()> {
    let first = seconds_at(FIRST_RELEASE)?;
    let ratio = seconds_at("HEAD")? / first;
    let words = format!(
        "the README's first command takes {ratio:.2} times the first release's, within 0.5"
    );
    report.target(ratio <= 0.5, &words);
    Ok(())
}

fn seconds_at(commit: &str) -> anyhow::Result<f64> {
    // Not beside this program, where Cargo would take the clone for a part of this workspace.
    let clone = TempDir::new()?;
    let (source, clone) = (Path::new(env!("CARGO_MANIFEST_DIR")), clone.path());
    output_of(Command::new("git").arg("clone").args([source, clone]))?;
    output_of(
        Command::new("git")
            .args(["checkout", commit])
            .current_dir(clone),
    )?;
    // The network's speed is no part of the measure.
    output_of(Command::new("cargo").arg("fetch").current_dir(clone))?;

    let readme = fs::read_to_string(clone.join("README.md"))?;
    let mut from_first_block = readme.lines().skip_while(|line| !line.starts_with("```"));
    let first_command = from_first_block
        .nth(1)
        .context("the README has no command")?;
    let mut shell = Command::new("sh");
    shell.args(["-c", &format!("exec 2>&1\n{first_command}")]);
    for variable in BUILD_VARIABLES {
        shell.env_remove(variable);
    }
    shell
        .current_dir(clone)
        .stdout(Stdio::piped())
        .process_group(0);

    let began = Instant::now();
    let mut shell = Process(shell.spawn()?);
    let mut output = BufReader::new(shell.0.stdout.take().context("no output")?);
    let mut printed = String::new();
    while !printed.contains(LINK) {
        ensure!(
            output.read_line(&mut printed)? > 0,
            "it printed no link:\n{printed}"
        );
    }
    let seconds = began.elapsed().as_secs_f64();
    kill_process_group(Pid::from_child(&shell.0), Signal::TERM)?;
    println!("at {commit}, {seconds:.0} s for: {first_command}");
    Ok(seconds)
}
