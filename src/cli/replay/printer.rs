//! Prints what a replay gives. It has a thread to itself, since each line is a write of its own.

use std::collections::BTreeMap;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::sync::mpsc::Receiver;
use std::time::Duration;
use std::{iter, thread};

use boardwatch_core::{AlertLevel, Event, EventKind};
use indicatif::ProgressBar;
use serde::Serialize;
use serde_json::json;

use crate::server::json_name;
use crate::server::terminal::OutputFormat;

/// Waking the printer costs the referee a system call, so with nothing to print it first sleeps
/// this long, and lets outputs gather.
const GATHERING: Duration = Duration::from_millis(1);

pub enum Output {
    /// One of several traces begins.
    Trace(String),
    Event(Event),
    /// What a bundle says should have happened, and has not.
    Unmet(Vec<String>),
    Unreadable(String),
}

#[derive(Default, Serialize)]
#[serde(tag = "type", rename = "totals")]
pub struct Totals {
    traces: u64,
    pub unreadable: u64,
    games: u64,
    /// By kind.
    violations: BTreeMap<String, u64>,
    notices: u64,
    bundles: u64,
    pub bundles_unmet: u64,
}

pub struct Printer {
    format: OutputFormat,
    /// `None` for a single trace, whose events are all that is printed. It is drawn only on a terminal.
    progress: Option<ProgressBar>,
    totals: Totals,
}

impl Printer {
    pub fn new(format: OutputFormat, traces: Option<usize>) -> Self {
        Self {
            format,
            progress: traces.map(|count| ProgressBar::new(count as u64)),
            totals: Totals::default(),
        }
    }

    pub fn print(mut self, outputs: Receiver<Output>) -> io::Result<Totals> {
        let mut out = BufWriter::new(io::stdout().lock());
        let in_the_way = self.progress.clone().filter(|_| io::stdout().is_terminal());
        let wait = || {
            thread::sleep(GATHERING);
            outputs.recv().ok()
        };
        for output in iter::from_fn(|| outputs.try_recv().ok().or_else(wait)) {
            self.take(output, &mut out)?;
            match &in_the_way {
                Some(bar) => bar.suspend(|| out.flush()),
                None => out.flush(),
            }?;
        }
        if let Some(bar) = &self.progress {
            bar.finish_and_clear();
            self.write(&mut out, json!(self.totals), &self.totals.in_words())?;
        }
        out.flush().map(|()| self.totals)
    }

    fn take(&mut self, output: Output, out: &mut impl Write) -> io::Result<()> {
        match (output, &self.progress) {
            (Output::Event(event), _) => {
                self.totals.add(&event.kind);
                self.format.write(out, &event)
            }
            (Output::Unmet(unmet), None) => {
                unmet
                    .iter()
                    .for_each(|it| tracing::warn!("not as its TD says: {it}"));
                Ok(())
            }
            (_, None) => Ok(()),
            (Output::Trace(file), Some(bar)) => {
                bar.set_position(self.totals.traces);
                self.totals.traces += 1;
                self.write(
                    out,
                    json!({"type": "trace", "file": file}),
                    &format!("== {file}"),
                )
            }
            (Output::Unreadable(cause), Some(bar)) => {
                self.totals.unreadable += 1;
                bar.suspend(|| tracing::error!("{cause}"));
                Ok(())
            }
            (Output::Unmet(unmet), Some(_)) => {
                self.totals.bundles += 1;
                self.totals.bundles_unmet += u64::from(!unmet.is_empty());
                let words = match unmet.is_empty() {
                    true => "It is judged as its TD says.".to_owned(),
                    false => format!("NOT AS ITS TD SAYS: {}", unmet.join(" ")),
                };
                self.write(out, json!({"type": "bundle", "unmet": unmet}), &words)
            }
        }
    }

    fn write(&self, out: &mut impl Write, json: serde_json::Value, words: &str) -> io::Result<()> {
        match self.format {
            OutputFormat::Json => writeln!(out, "{json}"),
            OutputFormat::Text => writeln!(out, "{}", words.replace(char::is_control, " ")),
        }
    }
}

impl Totals {
    fn add(&mut self, event: &EventKind) {
        match event {
            EventKind::Game(_) => self.games += 1,
            EventKind::Alert(alert) if alert.level == AlertLevel::Violation => {
                *self.violations.entry(json_name(alert.kind)).or_default() += 1;
            }
            EventKind::Alert(_) => self.notices += 1,
            _ => {}
        }
    }

    fn in_words(&self) -> String {
        let Self {
            traces,
            unreadable,
            games,
            notices,
            bundles,
            bundles_unmet,
            ..
        } = self;
        let violations: u64 = self.violations.values().sum();
        let kinds = self
            .violations
            .iter()
            .map(|(kind, n)| format!(", {kind} {n}"));
        format!(
            "Traces {traces} ({unreadable} unreadable). Games {games}. Violations {violations}{}. \
             Notices {notices}. Bundles {bundles} ({bundles_unmet} not as their TDs say).",
            String::from_iter(kinds)
        )
    }
}
