//! Checks the config on the boot partition, and makes it the daemon's.

use std::fs;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, anyhow, bail, ensure};
use toml::Value;

use super::files::{self, FOR_THE_DAEMON};
use super::{Machine, Trouble};
use crate::config::Config;
use crate::server::http::Certificate;
use crate::text_file;

/// Ample for a rule book or a certificate.
const LARGEST_COMPANION: u64 = 16 << 20;

/// A config, with the files beside it that it names, such as a club's rule book.
struct Bundle {
    name: String,
    text: String,
    companions: Vec<(PathBuf, Vec<u8>)>,
}

pub fn take_from_card(machine: &Machine) -> Result<(), Trouble> {
    let Some(bundle) = Bundle::find(&machine.boot()).map_err(Trouble::Refused)? else {
        return Ok(());
    };
    // Tried away from the card, since that is where the daemon will read it.
    let trial = tempfile::tempdir().map_err(|error| Trouble::Failed(error.into()))?;
    let copy = trial.path().join(&bundle.name);
    bundle.write(&copy).map_err(Trouble::Failed)?;
    check(&copy).map_err(|error| {
        let cause = format!("{error:#}").replace(&format!("{}/", trial.path().display()), "");
        Trouble::Refused(anyhow!(cause))
    })?;
    bundle.install(&machine.config()).map_err(Trouble::Failed)
}

impl Bundle {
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
        // That is valid TOML, and would put every setting back to its default.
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
        let companions = (strings(&values).into_iter().map(Path::new))
            .filter(|path| stays_inside(path) && boot.join(path).is_file())
            .map(|path| {
                let bytes = read_companion(&boot.join(path));
                let refusal = || format!("cannot copy {}, which {name} names", path.display());
                Ok((path.to_owned(), bytes.with_context(refusal)?))
            });
        Ok(Self {
            name: name.to_owned(),
            companions: companions.collect::<anyhow::Result<_>>()?,
            text,
        })
    }

    /// The config goes last, so that it never names a file that is not there yet.
    fn write(&self, config: &Path) -> anyhow::Result<bool> {
        let directory = config.parent().unwrap_or(config);
        for (path, bytes) in &self.companions {
            files::write(&directory.join(path), bytes, FOR_THE_DAEMON)?;
        }
        files::write(config, self.text.as_bytes(), FOR_THE_DAEMON)
    }

    fn install(&self, config: &Path) -> anyhow::Result<()> {
        if let Some(old) = files::read(config)?.filter(|old| old != self.text.as_bytes()) {
            files::write(
                &config.with_added_extension("previous"),
                &old,
                FOR_THE_DAEMON,
            )?;
        }
        if self.write(config)? {
            tracing::info!("{} is now the card's {}", config.display(), self.name);
        }
        Ok(())
    }
}

/// Windows hides endings, so Notepad adds one unseen, and so do people. A hub names its boards'
/// files by number.
fn is_config(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    let name = name.strip_suffix(".txt").unwrap_or(&name);
    let stem = name.trim_end_matches(".toml");
    stem != name && (stem == "boardwatch" || stem.parse::<u16>().is_ok())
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

fn read_companion(path: &Path) -> anyhow::Result<Vec<u8>> {
    ensure!(
        path.metadata()?.len() <= LARGEST_COMPANION,
        "it is over {} MB",
        LARGEST_COMPANION >> 20
    );
    Ok(fs::read(path)?)
}

/// Also refuses what is valid in itself, but would stop the service or put it out of reach.
fn check(path: &Path) -> anyhow::Result<()> {
    let config = Config::load(Some(path))?;
    config.check_credential()?;
    Certificate::load(config.tls_cert.as_deref(), config.tls_key.as_deref())?;
    let (name, port) = (path.display(), config.listen.port());
    ensure!(
        port >= 1024,
        "{name}: the service cannot `listen` on port {port}. Choose one above 1023, such as 8064"
    );
    ensure!(
        (config.state_dir).is_none_or(|directory| directory == Path::new(Machine::STATE)),
        "{name}: the service can write only in {}. Remove the `state-dir` line",
        Machine::STATE
    );
    if let (Some(board), Some(clock)) = (config.board, config.clock) {
        ensure!(
            board.path != Some(clock.path),
            "{name}: `board` and `clock` name one port. For a clock that is plugged into the \
             board, remove the `clock` line"
        );
    }
    Ok(())
}
