//! Logs go to standard error, one plain line each.

use std::fs::File;
use std::os::fd::AsFd;
use std::os::unix::fs::MetadataExt;
use std::{env, fmt, io};

use tracing::{Event, Level, Subscriber};
use tracing_subscriber::fmt::format::Writer;
use tracing_subscriber::fmt::{FmtContext, FormatEvent, FormatFields};
use tracing_subscriber::registry::LookupSpan;

pub fn start(level: Level) {
    let style = if stderr_is_journald() {
        Style::Journald
    } else {
        Style::Person
    };
    tracing_subscriber::fmt()
        .with_max_level(level)
        // Reporting a failed write on standard error would panic when that is what failed.
        .log_internal_errors(false)
        .with_writer(io::stderr)
        .event_format(style)
        .init();
}

/// Children inherit `JOURNAL_STREAM`, so it counts only if it names our own standard error.
fn stderr_is_journald() -> bool {
    let stderr = io::stderr().as_fd().try_clone_to_owned();
    let file = stderr.and_then(|fd| File::from(fd).metadata());
    file.is_ok_and(|file| {
        env::var("JOURNAL_STREAM") == Ok(format!("{}:{}", file.dev(), file.ino()))
    })
}

enum Style {
    Person,
    /// A syslog priority leads each line, and journald adds the time.
    Journald,
}

impl Style {
    fn prefix(&self, level: Level) -> &'static str {
        let (person, journald) = match level {
            Level::ERROR => ("error: ", "<3>"),
            Level::WARN => ("warning: ", "<4>"),
            Level::INFO => ("", "<6>"),
            _ => ("debug: ", "<7>"),
        };
        match self {
            Self::Person => person,
            Self::Journald => journald,
        }
    }
}

impl<S, N> FormatEvent<S, N> for Style
where
    S: Subscriber + for<'a> LookupSpan<'a>,
    N: for<'a> FormatFields<'a> + 'static,
{
    fn format_event(
        &self,
        context: &FmtContext<'_, S, N>,
        mut line: Writer<'_>,
        event: &Event<'_>,
    ) -> fmt::Result {
        line.write_str(self.prefix(*event.metadata().level()))?;
        context.format_fields(line.by_ref(), event)?;
        writeln!(line)
    }
}
