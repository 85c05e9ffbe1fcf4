//! The config file, as `docs/config.md` describes it.

mod book;
mod file;
mod hall;
mod phones;
#[cfg(test)]
mod tests;
mod thresholds;

use std::env;
use std::ffi::OsString;
use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::num::NonZeroU32;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use boardwatch_core::rules::{Book, TimeControl};
use boardwatch_core::{Settings, Thresholds};

pub use book::load_book;
pub use hall::{HubConfig, parse_host};

use crate::devices::{BoardSpec, ClockSpec};
use crate::hall::protocol::BrokerConfig;
use crate::server::phones::PhonesConfig;
use crate::store::BoardNumber;

const LOOPBACK: IpAddr = IpAddr::V4(Ipv4Addr::LOCALHOST);

/// The file's values, checked, with defaults for what it leaves out.
#[derive(Debug)]
pub struct Config {
    pub board_number: BoardNumber,
    /// `None`: find one.
    pub board: Option<BoardSpec>,
    /// `None`: the clock, if any, is plugged into the board.
    pub clock: Option<ClockSpec>,
    pub state_dir: Option<PathBuf>,
    pub listen: SocketAddr,
    /// With both, only HTTPS is served.
    pub tls_cert: Option<PathBuf>,
    pub tls_key: Option<PathBuf>,
    pub broadcast_dir: Option<PathBuf>,
    pub evidence_mb: NonZeroU32,
    pub refereeing: RefereeOptions,
    /// `None`: a lone board.
    pub hub: Option<BrokerConfig>,
    pub phones: Vec<PhonesConfig>,
}

/// What the referee is to go by. What is `None` is left to a trace, or to the default.
#[derive(Clone, Debug, Default)]
pub struct RefereeOptions {
    pub book: Option<Book>,
    pub time_control: Option<TimeControl>,
    pub syzygy: Option<PathBuf>,
    pub thresholds: Option<Thresholds>,
}

impl RefereeOptions {
    /// `settings`, with whatever the user has chosen in place of its own values.
    pub fn over(&self, settings: Settings) -> Settings {
        Settings {
            book: self.book.clone().unwrap_or(settings.book),
            time_control: self.time_control.clone().or(settings.time_control),
            thresholds: self.thresholds.unwrap_or(settings.thresholds),
        }
    }
}

impl Default for Config {
    fn default() -> Self {
        Self {
            board_number: BoardNumber::MIN,
            board: None,
            clock: None,
            state_dir: None,
            listen: SocketAddr::new(LOOPBACK, 8064),
            tls_cert: None,
            tls_key: None,
            broadcast_dir: None,
            evidence_mb: const { NonZeroU32::new(256).unwrap() },
            refereeing: RefereeOptions::default(),
            hub: None,
            phones: Vec::new(),
        }
    }
}

impl Config {
    /// With no file, the defaults. An error names the file, the line and the cause.
    pub fn load(path: Option<&Path>) -> anyhow::Result<Self> {
        path.map_or_else(|| Ok(Self::default()), file::load)
    }

    pub fn state_dir(&self) -> anyhow::Result<PathBuf> {
        (self.state_dir.clone())
            .or_else(|| usual_state_dir(|name| env::var_os(name)))
            .context("there is no home directory to keep the journal in; name one with --state-dir")
    }

    /// The broker would drop all that the board sent, and tell nobody.
    pub fn check_credential(&self) -> anyhow::Result<()> {
        match self.hub.as_ref().and_then(|hub| hub.credential.board()) {
            Some(owner) if owner != self.board_number => bail!(
                "this is board {0}, but its `hub.certificate` is board {owner}'s; use the hall's \
                 boards/{0}.toml",
                self.board_number
            ),
            _ => Ok(()),
        }
    }

    pub fn evidence_cap(&self) -> i64 {
        i64::from(self.evidence_mb.get()) << 20
    }
}

fn usual_state_dir(variable: impl Fn(&str) -> Option<OsString>) -> Option<PathBuf> {
    let absolute = |path: &PathBuf| path.is_absolute();
    let directory = |name| variable(name).map(PathBuf::from).filter(absolute);
    // systemd's is a list, if the unit names several.
    let of_service = variable("STATE_DIRECTORY").and_then(|list| env::split_paths(&list).next());
    let of_user = directory("XDG_STATE_HOME").or(directory("HOME").map(|h| h.join(".local/state")));
    (of_service.filter(absolute)).or(of_user.map(|state| state.join("boardwatch")))
}

/// An address to listen on. No name is looked up, since there may be no network.
pub fn parse_address(text: &str) -> Result<SocketAddr, String> {
    let address = match text.strip_prefix("localhost:") {
        Some(port) => port
            .parse()
            .ok()
            .map(|port| SocketAddr::new(LOOPBACK, port)),
        None => text.parse().ok(),
    };
    address.ok_or_else(|| {
        format!(
            "{text:?} is not an address and port, such as 127.0.0.1:8064 for this machine alone \
             or 0.0.0.0:8064 for the network"
        )
    })
}

/// A directory of endgame tables.
pub fn find_tables(path: PathBuf) -> Result<PathBuf, String> {
    match path.read_dir() {
        Ok(_) => Ok(path),
        Err(error) => Err(format!(
            "cannot read the tables in {}: {error}",
            path.display()
        )),
    }
}
