//! Checks the config on the boot partition, and makes it the daemon's.

use std::fs;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, anyhow, bail, ensure};
use toml::Value;

use super::files::{self, GROUP_READABLE};
use super::{SetupError, SystemPaths};
use crate::config::{Config, Role};
use crate::hall::hub::find_mosquitto;
use crate::server::http::Certificate;
use crate::text_file;

/// Ample for a rule book or a certificate.
const MAX_NAMED_FILE_BYTES: u64 = 16 << 20;

/// A config, with the files beside it that it names, such as a club's rule book.
struct CardConfig {
    name: String,
    text: String,
    named_files: Vec<(PathBuf, Vec<u8>)>,
}

pub fn install_from_card(system: &SystemPaths) -> Result<(), SetupError> {
    let Some(found) = CardConfig::find(&system.boot()).map_err(SetupError::Refused)? else {
        return Ok(());
    };
    // The config is checked away from the card, since the daemon will read it from elsewhere.
    let trial = tempfile::tempdir().map_err(|error| SetupError::Failed(error.into()))?;
    let copy = trial.path().join(&found.name);
    found.write(&copy).map_err(SetupError::Failed)?;
    check(&copy).map_err(|error| {
        let cause = format!("{error:#}").replace(&format!("{}/", trial.path().display()), "");
        SetupError::Refused(anyhow!(cause))
    })?;
    found.install(&system.config()).map_err(SetupError::Failed)
}

impl CardConfig {
    fn find(boot: &Path) -> anyhow::Result<Option<Self>> {
        let entries = fs::read_dir(boot).and_then(Iterator::collect::<Result<Vec<_>, _>>);
        let entries = entries.with_context(|| format!("cannot read {}", boot.display()))?;
        let mut names: Vec<_> = (entries.iter())
            .filter_map(|entry| entry.file_name().into_string().ok())
            .filter(|name| is_config(name))
            .collect();
        names.sort();
        match &names[..] {
            [] => Ok(None),
            [name] => Self::read(boot, name).map(Some),
            _ => bail!(
                "the card has more than one file of settings: {}. Delete all but one",
                names.join(" and ")
            ),
        }
    }

    fn read(boot: &Path, name: &str) -> anyhow::Result<Self> {
        let text = text_file::read(&boot.join(name));
        let text = text.with_context(|| format!("cannot read {name}"))?;
        // An empty file is valid TOML, and would put every setting back to its default.
        ensure!(
            !text.chars().all(|c| c.is_whitespace() || c == '\0'),
            "{name} is empty. Save it again, and eject the card before you take it out"
        );
        ensure!(
            !text.starts_with(r"{\rtf"),
            "{name} is rich text. In TextEdit, choose Format, then Make Plain Text"
        );
        // What is wrong with a file that does not parse is for `check` to say.
        let values = Value::Table(text.parse().unwrap_or_default());
        let named_files = (strings(&values).into_iter().map(Path::new))
            .filter(|path| stays_inside(path) && boot.join(path).is_file())
            .map(|path| {
                let bytes = read_named_file(&boot.join(path));
                let refusal = || format!("cannot copy {}, which {name} names", path.display());
                Ok((path.to_owned(), bytes.with_context(refusal)?))
            });
        Ok(Self {
            name: name.to_owned(),
            named_files: named_files.collect::<anyhow::Result<_>>()?,
            text,
        })
    }

    /// Writes the named files and then the config, so that it never names a missing file.
    fn write(&self, config: &Path) -> anyhow::Result<bool> {
        let directory = config.parent().unwrap_or(config);
        for (path, bytes) in &self.named_files {
            files::write(&directory.join(path), bytes, GROUP_READABLE)?;
        }
        files::write(config, self.text.as_bytes(), GROUP_READABLE)
    }

    fn install(&self, config: &Path) -> anyhow::Result<()> {
        if let Some(old) = files::read(config)?.filter(|old| old != self.text.as_bytes()) {
            files::write(
                &config.with_added_extension("previous"),
                &old,
                GROUP_READABLE,
            )?;
        }
        if self.write(config)? {
            tracing::info!("{} is now the card's {}", config.display(), self.name);
        }
        Ok(())
    }
}

/// Whether a file's name is a config's. Windows hides extensions, so Notepad and people add a
/// second one. A hub names its boards' files by number.
fn is_config(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    let name = name.strip_suffix(".txt").unwrap_or(&name);
    let stem = name.trim_end_matches(".toml");
    let is_numbers = stem.splitn(2, '-').all(|it| it.parse::<u16>().is_ok());
    stem != name && (stem == "boardwatch" || is_numbers)
}

fn strings(value: &Value) -> Vec<&str> {
    match value {
        Value::String(text) => vec![text],
        Value::Array(values) => values.iter().flat_map(strings).collect(),
        Value::Table(table) => table.values().flat_map(strings).collect(),
        _ => Vec::new(),
    }
}

fn stays_inside(path: &Path) -> bool {
    (path.components()).all(|part| matches!(part, Component::Normal(_) | Component::CurDir))
}

fn read_named_file(path: &Path) -> anyhow::Result<Vec<u8>> {
    ensure!(
        path.metadata()?.len() <= MAX_NAMED_FILE_BYTES,
        "it is over {} MB",
        MAX_NAMED_FILE_BYTES >> 20
    );
    Ok(fs::read(path)?)
}

/// Checks a config, and refuses valid settings that would stop the service or put it out of reach.
fn check(path: &Path) -> anyhow::Result<()> {
    let config = Config::load(Some(path))?;
    config.check_credential()?;
    if config.role == Role::Hub {
        find_mosquitto().context("this Pi cannot be a hub yet")?;
    }
    Certificate::load(config.tls_cert.as_deref(), config.tls_key.as_deref())?;
    let (name, port) = (path.display(), config.listen.port());
    ensure!(
        port >= 1024,
        "{name}: the service cannot `listen` on port {port}. Choose one above 1023, such as 8064"
    );
    ensure!(
        (config.state_dir).is_none_or(|directory| directory == Path::new(SystemPaths::STATE_DIR)),
        "{name}: the service can write only in {}. Remove the `state-dir` line",
        SystemPaths::STATE_DIR
    );
    if let Some(clock) = config.clock {
        ensure!(
            (config.sources.iter()).all(|board| board.path() != Some(&clock.path)),
            "{name}: `board` and `clock` name one port. For a clock that is plugged into the \
             board, remove the `clock` line"
        );
    }
    Ok(())
}
