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
    tracing_subscriber::fmt()
        .with_max_level(level)
        // Reporting a failed write on standard error would panic when that is what failed.
        .log_internal_errors(false)
        .with_writer(io::stderr)
        .event_format(LogStyle {
            journald: stderr_is_journald(),
        })
        .init();
}

/// Whether standard error goes to journald. Children inherit `JOURNAL_STREAM`, so it must name our
/// own.
fn stderr_is_journald() -> bool {
    let stderr = io::stderr().as_fd().try_clone_to_owned();
    let file = stderr.and_then(|fd| File::from(fd).metadata());
    file.is_ok_and(|file| {
        env::var("JOURNAL_STREAM") == Ok(format!("{}:{}", file.dev(), file.ino()))
    })
}

struct LogStyle {
    /// Whether a syslog priority leads each line, for journald, which adds the time.
    journald: bool,
}

impl<S, N> FormatEvent<S, N> for LogStyle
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
        let (word, priority) = match *event.metadata().level() {
            Level::ERROR => ("error: ", "<3>"),
            Level::WARN => ("warning: ", "<4>"),
            Level::INFO => ("", "<6>"),
            _ => ("debug: ", "<7>"),
        };
        line.write_str(if self.journald { priority } else { word })?;
        context.format_fields(line.by_ref(), event)?;
        writeln!(line)
    }
}
