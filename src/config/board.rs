//! A board's config.

use std::env;
use std::ffi::OsString;
use std::net::{Ipv4Addr, SocketAddr};
use std::num::NonZeroU32;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use boardwatch_core::Thresholds;
use boardwatch_core::chess::StartNumber;
use boardwatch_core::rules::EventTerms;
use serde::Deserialize;
use toml::Spanned;

use super::address::{LOOPBACK, parse_address};
use super::file::{self, ConfigError, OptionalKey, count, path_from, value};
use super::hall::{BrokerKeys, HubConfig};
use super::pairing_engine::PairingEngineKeys;
use super::phones::{self, PhonesKeys};
use super::referee::{RefereeOptions, book_from, check_sendable, find_tables};
use super::thresholds;
use crate::devices::{ClockSpec, SourceSpec};
use crate::games::BoardNumber;
use crate::hall::protocol::BrokerConfig;
use crate::server::phones::PhonesConfig;
use crate::tournament::lichess::LichessServer;
use crate::tournament::swiss::PairingEngine;

/// What `run` makes of a machine.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    #[default]
    Board,
    /// A hall's hub, which makes its own keys and runs its own broker.
    Hub,
}

/// A board's settings, checked, with defaults for what its file leaves out.
#[derive(Debug)]
pub struct Config {
    pub role: Role,
    pub board_number: BoardNumber,
    /// Where the boards come from. With none, one board is found.
    pub sources: Vec<SourceSpec>,
    /// A clock with a port of its own. With `None`, any clock is plugged into the board.
    pub clock: Option<ClockSpec>,
    pub state_dir: Option<PathBuf>,
    pub listen: SocketAddr,
    /// With a certificate and its key, only HTTPS is served.
    pub tls_cert: Option<PathBuf>,
    pub tls_key: Option<PathBuf>,
    pub broadcast_dir: Option<PathBuf>,
    pub lichess: LichessServer,
    pub evidence_mb: NonZeroU32,
    pub referee: RefereeOptions,
    /// The hall's broker, or `None` for a lone board.
    pub hub: Option<BrokerConfig>,
    pub phones: Vec<PhonesConfig>,
    pub pairing_engine: Option<PairingEngine>,
}

impl Default for Config {
    fn default() -> Self {
        Self {
            role: Role::Board,
            board_number: BoardNumber::MIN,
            sources: Vec::new(),
            clock: None,
            state_dir: None,
            listen: SocketAddr::new(LOOPBACK, 8064),
            tls_cert: None,
            tls_key: None,
            broadcast_dir: None,
            lichess: LichessServer::default(),
            evidence_mb: const { NonZeroU32::new(256).unwrap() },
            referee: RefereeOptions::default(),
            hub: None,
            phones: Vec::new(),
            pairing_engine: None,
        }
    }
}

impl Config {
    /// Loads a file, or gives the defaults. An error names the file, the line and the cause.
    pub fn load(path: Option<&Path>) -> anyhow::Result<Self> {
        path.map_or_else(|| Ok(Self::default()), |path| file::load_with(path, parse))
    }

    pub fn state_dir(&self) -> anyhow::Result<PathBuf> {
        (self.state_dir.clone())
            .or_else(|| default_state_dir(|name| env::var_os(name)))
            .context("there is no home directory to keep the journal in; name one with --state-dir")
    }

    /// Refuses another board's credential, with which the broker would silently drop all that is
    /// sent.
    pub fn check_credential(&self) -> anyhow::Result<()> {
        let number = self.board_number;
        match self.boards_in_hall().filter(|it| !it.contains(&number)) {
            Some(own) if own.start() == own.end() => bail!(
                "this is board {number}, but its `hub.certificate` is board {}'s; use the hall's \
                 boards/{number}.toml",
                own.start()
            ),
            Some(own) => bail!(
                "`board-number` is {number}, but `hub.certificate` is for boards {} to {}",
                own.start(),
                own.end()
            ),
            None => Ok(()),
        }
    }

    /// The boards that its credential is for, if it is in a hall.
    pub fn boards_in_hall(&self) -> Option<RangeInclusive<BoardNumber>> {
        self.hub.as_ref()?.credential.boards()
    }

    pub fn evidence_cap(&self) -> i64 {
        i64::from(self.evidence_mb.get()) << 20
    }
}

pub(super) fn default_state_dir(variable: impl Fn(&str) -> Option<OsString>) -> Option<PathBuf> {
    let absolute = |path: &PathBuf| path.is_absolute();
    let directory = |name| variable(name).map(PathBuf::from).filter(absolute);
    // systemd gives a list, if the unit names several directories.
    let of_service = variable("STATE_DIRECTORY").and_then(|list| env::split_paths(&list).next());
    let of_user = directory("XDG_STATE_HOME").or(directory("HOME").map(|h| h.join(".local/state")));
    (of_service.filter(absolute)).or(of_user.map(|state| state.join("boardwatch")))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct BoardKeys {
    role: OptionalKey<Role>,
    board_number: OptionalKey<i64>,
    board: OptionalKey<toml::Value>,
    clock: OptionalKey<String>,
    state_dir: OptionalKey<String>,
    listen: OptionalKey<String>,
    tls_cert: OptionalKey<String>,
    tls_key: OptionalKey<String>,
    broadcast_dir: OptionalKey<String>,
    lichess_url: OptionalKey<String>,
    evidence_mb: OptionalKey<i64>,
    #[serde(default)]
    record_raw: bool,
    rules: OptionalKey<String>,
    time_control: OptionalKey<String>,
    variant: OptionalKey<String>,
    start_position: OptionalKey<i64>,
    no_clock: Option<bool>,
    syzygy: OptionalKey<String>,
    thresholds: Option<Thresholds>,
    hub: Option<BrokerKeys>,
    #[serde(default)]
    phones: Vec<Spanned<PhonesKeys>>,
    pairing_engine: Option<PairingEngineKeys>,
}

/// `board` is one source, or a list of them.
fn sources(value: toml::Value) -> Result<Vec<SourceSpec>, String> {
    let source = |value: &toml::Value| {
        let advice = r#"write a board in quotes, or a list as ["dgt:/dev/ttyACM0", "chessnut"]"#;
        value.as_str().ok_or(advice)?.parse()
    };
    match value.as_array() {
        Some(list) => list.iter().map(source).collect(),
        None => Ok(vec![source(&value)?]),
    }
}

/// Parses a config. Relative paths start from `directory`, the file's own.
fn parse(text: &str, directory: &Path) -> Result<Config, ConfigError> {
    let keys: BoardKeys = toml::from_str(text)?;
    let mut default = Config::default();
    let is_a_boards = keys.hub.is_some() || keys.board.is_some() || keys.clock.is_some();
    let role = value(keys.role, |role| match role {
        Role::Hub if is_a_boards => Err(
            "a hub watches no board and joins no other hub, so its file can have no `board`, \
             `clock` or `hub` lines",
        ),
        role => Ok(role),
    })?;
    if role == Some(Role::Hub) {
        default.listen = (Ipv4Addr::UNSPECIFIED, HubConfig::PORT).into();
    }
    let path = |text| path_from(directory, text);
    let book = value(keys.rules, |name| {
        let (book, file) = book_from(directory, &name)?;
        check_sendable(file.as_ref().filter(|_| role == Some(Role::Hub)))?;
        anyhow::Ok((book, file))
    })?;
    let (book, book_file) = book.unzip();
    Ok(Config {
        role: role.unwrap_or_default(),
        board_number: value(keys.board_number, count::<u16, _>(u16::MAX.into()))?
            .unwrap_or(default.board_number),
        sources: value(keys.board, sources)?.unwrap_or_default(),
        clock: value(keys.clock, |text| text.parse())?,
        state_dir: value(keys.state_dir, path)?,
        listen: value(keys.listen, |text| parse_address(&text))?.unwrap_or(default.listen),
        tls_cert: value(keys.tls_cert, path)?,
        tls_key: value(keys.tls_key, path)?,
        broadcast_dir: value(keys.broadcast_dir, path)?,
        lichess: value(keys.lichess_url, |text| text.parse())?.unwrap_or_default(),
        evidence_mb: value(keys.evidence_mb, count::<u32, _>(1_000_000))?
            .unwrap_or(default.evidence_mb),
        referee: RefereeOptions {
            book,
            book_file: book_file.flatten(),
            time_control: value(keys.time_control, |text| text.parse())?,
            terms: EventTerms {
                variant: value(keys.variant, |text| text.parse())?,
                start_position: value(keys.start_position, StartNumber::try_from)?,
                no_clock: keys.no_clock,
                ..EventTerms::default()
            },
            syzygy: value(keys.syzygy, |text| find_tables(path(text)?))?,
            thresholds: keys
                .thresholds
                .map(|set| thresholds::check(set, text))
                .transpose()?,
            record_raw: keys.record_raw,
        },
        hub: keys.hub.map(BrokerKeys::check).transpose()?,
        phones: phones::check(keys.phones)?,
        pairing_engine: keys
            .pairing_engine
            .map(|it| it.check(directory))
            .transpose()?,
    })
}
