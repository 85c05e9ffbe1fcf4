//! A program under test, and what Linux says that it has used.

use std::path::PathBuf;
use std::process::{Child, Command};
use std::sync::OnceLock;
use std::time::Duration;
use std::{env, fs};

use anyhow::{Context, ensure};
use rustix::process::{Pid, Signal, kill_process};
use tempfile::TempDir;

/// The variable that tells this program to be another.
pub const ROLE: &str = "BENCHMARK_ROLE";
pub const BOARDWATCH: &str = "boardwatch";

/// Another build of boardwatch to measure.
pub static PROGRAM: OnceLock<PathBuf> = OnceLock::new();

pub fn boardwatch() -> anyhow::Result<Command> {
    match PROGRAM.get() {
        Some(program) => Ok(Command::new(program)),
        None => in_role(BOARDWATCH),
    }
}

/// Standard output of a command that must succeed.
pub fn output_of(command: &mut Command) -> anyhow::Result<String> {
    let output = command.output();
    let output = output.with_context(|| format!("cannot run {command:?}"))?;
    let log = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "{command:?} failed: {log}");
    Ok(String::from_utf8(output.stdout)?)
}

/// This program again, as another.
pub fn in_role(role: &str) -> anyhow::Result<Command> {
    let mut command = Command::new(env::current_exe()?);
    command.env(ROLE, role);
    Ok(command)
}

/// Beside the program, since `/tmp` may be in memory.
pub fn directory_on_disk() -> anyhow::Result<TempDir> {
    let program = env::current_exe()?;
    Ok(TempDir::new_in(program.parent().context("no directory")?)?)
}

/// It is killed when this is dropped.
pub struct Process(pub Child);

impl Process {
    pub fn resident_megabytes(&self) -> anyhow::Result<f64> {
        Ok(self.figure("status", "VmRSS:")? * 1024.0 / 1e6)
    }

    pub fn peak_megabytes(&self) -> anyhow::Result<f64> {
        Ok(self.figure("status", "VmHWM:")? * 1024.0 / 1e6)
    }

    /// Makes the peak what is resident now, and returns that.
    pub fn reset_peak(&self) -> anyhow::Result<f64> {
        fs::write(format!("/proc/{}/clear_refs", self.0.id()), "5")?;
        self.resident_megabytes()
    }

    /// The pages that it alone has changed, which the kernel cannot drop and read again.
    pub fn private_megabytes(&self) -> anyhow::Result<f64> {
        let kilobytes = |key| self.figure("smaps_rollup", key);
        Ok((kilobytes("Private_Dirty:")? + kilobytes("Swap:")?) * 1024.0 / 1e6)
    }

    /// SIGTERM, which must stop it cleanly.
    pub fn stop(mut self) -> anyhow::Result<()> {
        kill_process(Pid::from_child(&self.0), Signal::TERM)?;
        let status = self.0.wait()?;
        ensure!(status.success(), "it stopped with {status}");
        Ok(())
    }

    pub fn written_megabytes(&self) -> anyhow::Result<f64> {
        Ok(self.figure("io", "write_bytes:")? / 1e6)
    }

    /// Of the threads that are running now.
    pub fn cpu_time(&self) -> anyhow::Result<Duration> {
        let mut nanoseconds = 0;
        for thread in fs::read_dir(format!("/proc/{}/task", self.0.id()))? {
            let figures = fs::read_to_string(thread?.path().join("schedstat"))?;
            nanoseconds += figures.split(' ').next().unwrap_or("").parse::<u64>()?;
        }
        Ok(Duration::from_nanos(nanoseconds))
    }

    fn figure(&self, file: &str, key: &str) -> anyhow::Result<f64> {
        let text = fs::read_to_string(format!("/proc/{}/{file}", self.0.id()))?;
        let mut words = text.split_whitespace().skip_while(|word| *word != key);
        Ok(words.nth(1).with_context(|| format!("no {key}"))?.parse()?)
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // Both fail only if it has already gone.
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}
