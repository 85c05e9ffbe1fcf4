//! `run --record`: all that the sensors were given, raw bytes included, as a trace.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::Context;
use boardwatch_core::time::Moment;

use crate::devices::trace::{TraceEntry, TraceLine};

/// The default records nothing.
#[derive(Default)]
pub struct Recording(Option<(File, PathBuf)>);

impl Recording {
    pub fn create(path: &Path) -> anyhow::Result<Self> {
        let file = keep_earlier(path).and_then(|()| File::create(path));
        let file = file.with_context(|| format!("cannot record to {}", path.display()))?;
        Ok(Self(Some((file, path.to_owned()))))
    }

    /// Each line is written at once, since the end of a recording is what explains a crash.
    pub fn add(&mut self, now: Moment, entry: &(impl Clone + Into<TraceEntry>)) {
        let Some((file, path)) = &mut self.0 else {
            return;
        };
        let line = format!("{}\n", TraceLine::new(now, entry.clone()));
        if let Err(error) = file.write_all(line.as_bytes()) {
            tracing::error!("the recording in {} has stopped: {error}", path.display());
            self.0 = None;
        }
    }
}

/// A daemon that is restarted after a crash must not wipe the recording of that crash.
fn keep_earlier(path: &Path) -> io::Result<()> {
    if !fs::symlink_metadata(path).is_ok_and(|file| file.is_file() && file.len() > 0) {
        return Ok(());
    }
    let kept = (1..u32::MAX)
        .map(|n| path.with_added_extension(n.to_string()))
        .find(|name| !name.exists())
        .ok_or(io::ErrorKind::AlreadyExists)?;
    fs::rename(path, &kept)?;
    tracing::info!(
        "the earlier {} is kept as {}",
        path.display(),
        kept.display()
    );
    Ok(())
}
