//! Flags that several commands share.

use std::path::PathBuf;

use anyhow::{Context, anyhow};
use boardwatch_core::chess::{StartNumber, Variant};
use boardwatch_core::rules::{EventTerms, TimeControl};
use clap::Args;

use super::{Failure, OrBadInput};
use crate::config::{self, Config, RefereeOptions, load_book_and_file};
use crate::devices::{ClockSpec, SourceSpec};
use crate::server::terminal::OutputFormat;
use crate::store::{self, JournalReader};

#[derive(Args)]
pub struct OutputArgs {
    /// Print each event as a line of JSON, and nothing else
    #[arg(long)]
    json: bool,
}

impl OutputArgs {
    pub fn format(&self) -> OutputFormat {
        if self.json {
            OutputFormat::Json
        } else {
            OutputFormat::Text
        }
    }
}

#[derive(Args)]
pub struct DeviceArgs {
    /// The board: dgt, chessnut, millennium or certabo, and its port. For many, repeat it, or give
    /// dgt-bus:PATH, livechess:HOST[:PORT], or `all` for those on USB [default: find one]
    #[arg(long, value_name = "KIND:PATH")]
    #[allow(rustdoc::broken_intra_doc_links)]
    board: Vec<SourceSpec>,

    /// A clock on a serial port of its own: dgt or line, and its port
    #[arg(long, value_name = "KIND:PATH")]
    clock: Option<ClockSpec>,
}

impl DeviceArgs {
    pub fn over(self, mut config: Config) -> Config {
        if !self.board.is_empty() {
            config.sources = self.board;
        }
        config.clock = self.clock.or(config.clock);
        config
    }
}

#[derive(Args)]
pub struct RulesArgs {
    /// The rule book: a built-in one's name, or a club's file [default: palace-blitz]
    #[arg(long, value_name = "BOOK")]
    rules: Option<String>,

    /// As announced: "G/5", "G/90 inc30", or "G/7 v G/3" for White, then Black
    #[arg(long, value_name = "TEXT")]
    time_control: Option<TimeControl>,

    /// The game that is played: standard or chess960 [default: standard]
    #[arg(long, value_name = "NAME")]
    variant: Option<Variant>,

    /// The announced Chess960 position: 0 to 959, or White's first rank [default: any]
    #[arg(long, value_name = "NUMBER")]
    start_position: Option<StartNumber>,

    /// The table has no clock that can be read, so none is looked for
    #[arg(long)]
    no_clock: bool,

    /// A directory of Syzygy endgame tables
    #[arg(long, value_name = "DIR", value_parser = |path: &str| config::find_tables(path.into()))]
    syzygy: Option<PathBuf>,
}

impl RulesArgs {
    pub fn over(self, config: RefereeOptions) -> Result<RefereeOptions, Failure> {
        let book = self.rules.as_deref().map(load_book_and_file).transpose();
        let (book, book_file) = match book.or_bad_input()? {
            Some((book, file)) => (Some(book), file),
            None => (config.book, config.book_file),
        };
        let terms = EventTerms {
            variant: self.variant,
            start_position: self.start_position,
            no_clock: self.no_clock.then_some(true),
            ..EventTerms::default()
        };
        Ok(RefereeOptions {
            terms: terms.or(config.terms),
            book,
            book_file,
            time_control: self.time_control.or(config.time_control),
            syzygy: self.syzygy.or(config.syzygy),
            ..config
        })
    }
}

/// Which board's settings and journal are meant.
#[derive(Args)]
pub struct StateArgs {
    /// The config file. Flags win over it
    #[arg(long, value_name = "FILE")]
    pub config: Option<PathBuf>,

    /// Where the journal and the token are kept [default: ~/.local/state/boardwatch]
    #[arg(long, value_name = "DIR")]
    pub state_dir: Option<PathBuf>,
}

impl StateArgs {
    pub fn config(self) -> Result<Config, Failure> {
        let config = Config::load(self.config.as_deref()).or_bad_input()?;
        Ok(Config {
            state_dir: self.state_dir.or(config.state_dir),
            ..config
        })
    }

    /// Opens the journal for reading, and gives its path for messages.
    pub fn journal(self) -> Result<(JournalReader, PathBuf), Failure> {
        let directory = self.config()?.state_dir().or_bad_input()?;
        let path = store::database_in(&directory);
        let reader = JournalReader::open(&directory).with_context(|| cannot_read(&path));
        let reader = reader.or_bad_input()?.ok_or_else(|| {
            anyhow!(
                "there is no journal in {}; give the daemon's directory with --state-dir \
                 (the service's is /var/lib/boardwatch)",
                directory.display()
            )
        });
        Ok((reader.or_bad_input()?, path))
    }
}

pub fn cannot_read(journal: &std::path::Path) -> String {
    format!("cannot read {}", journal.display())
}
