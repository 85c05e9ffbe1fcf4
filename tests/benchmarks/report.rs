//! Prints figures, and whether each meets its target.

use std::process::ExitCode;
use std::time::Duration;
use std::{fs, thread};

use anyhow::ensure;

pub struct Report {
    all_met: bool,
}

impl Report {
    pub fn begin() -> anyhow::Result<Self> {
        let averages = fs::read_to_string("/proc/loadavg")?;
        let load = averages.split(' ').next().unwrap_or_default();
        let cores = thread::available_parallelism()?;
        println!("{cores} cores, with a load of {load} in the last minute");
        Ok(Self { all_met: true })
    }

    pub fn target(&mut self, is_met: bool, words: &str) {
        println!("{}  {words}", if is_met { "met   " } else { "MISSED" });
        self.all_met &= is_met;
    }

    pub fn status(&self) -> ExitCode {
        ExitCode::from(u8::from(!self.all_met))
    }
}

/// Timings, in milliseconds.
pub struct Spread {
    pub median: f64,
    pub p99: f64,
}

impl Spread {
    pub fn print(what: &str, mut times: Vec<Duration>) -> anyhow::Result<Self> {
        ensure!(!times.is_empty(), "there were no {what}");
        times.sort();
        let at = |percent: usize| times[(times.len() * percent).div_ceil(100) - 1];
        let [median, p99, most] = [50, 99, 100].map(|percent| at(percent).as_secs_f64() * 1e3);
        let count = times.len();
        println!("{count} {what}: median {median:.2} ms, p99 {p99:.2} ms, most {most:.2} ms");
        Ok(Self { median, p99 })
    }
}
