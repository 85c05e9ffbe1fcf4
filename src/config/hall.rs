//! The hub's config, and the keys by which a board or the hub reaches the hall's broker.

use std::net::SocketAddr;
use std::num::NonZeroU16;
use std::path::{Path, PathBuf};

use boardwatch_core::RunningSettings;
use serde::Deserialize;
use toml::Spanned;

use super::address::{LOOPBACK, parse_address, parse_host};
use super::board::Config;
use super::file::{self, ConfigError, OptionalKey, count, required, value};
use super::pairing_engine::PairingEngineKeys;
use super::phones::{self, PhonesKeys};
use super::referee::{RefereeOptions, book_from};
use crate::hall::protocol::{BrokerConfig, Credential, CredentialPart};
use crate::server::phones::PhonesConfig;
use crate::tournament::lichess::LichessServer;
use crate::tournament::swiss::PairingEngine;

#[derive(Debug)]
pub struct HubConfig {
    /// The config's directory, where `hub init` also put the broker's files.
    pub directory: PathBuf,
    pub state_dir: PathBuf,
    pub listen: SocketAddr,
    pub tls_cert: Option<PathBuf>,
    pub tls_key: Option<PathBuf>,
    pub broadcast_dir: Option<PathBuf>,
    pub lichess: LichessServer,
    /// The book and time control of a round whose section names none.
    pub referee: RefereeOptions,
    /// What the config chooses for every board, as a TD can in the console.
    pub for_boards: RunningSettings,
    pub broker: BrokerConfig,
    pub phones: Vec<PhonesConfig>,
    pub pairing_engine: Option<PairingEngine>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct HubKeys {
    state_dir: OptionalKey<String>,
    listen: OptionalKey<String>,
    tls_cert: OptionalKey<String>,
    tls_key: OptionalKey<String>,
    broadcast_dir: OptionalKey<String>,
    lichess_url: OptionalKey<String>,
    rules: OptionalKey<String>,
    time_control: OptionalKey<String>,
    broker: BrokerKeys,
    #[serde(default)]
    phones: Vec<Spanned<PhonesKeys>>,
    pairing_engine: Option<PairingEngineKeys>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub(super) struct BrokerKeys {
    host: Spanned<String>,
    port: Spanned<i64>,
    #[serde(default)]
    mdns: bool,
    authority: Spanned<String>,
    certificate: Spanned<String>,
    key: Spanned<String>,
}

impl HubConfig {
    /// The console's default port. It differs from a board's, so that one machine can be both.
    pub const PORT: u16 = 8065;

    /// Loads a hub's file. An error names the file, the line and the cause.
    pub fn load(path: &Path) -> anyhow::Result<Self> {
        file::load_with(path, Self::parse)
    }

    /// Where a machine whose `role` is "hub" keeps its hall, apart from any games that it watched as
    /// a board.
    pub fn hall_in(machine_state: &Path) -> PathBuf {
        machine_state.join("hall")
    }

    pub fn default_state_dir(hall: &Path) -> PathBuf {
        hall.join("state")
    }

    /// This hall and its broker, with all else from the config of a machine whose `role` is "hub".
    pub fn under(self, machine: Config) -> Self {
        Self {
            state_dir: Self::default_state_dir(&self.directory),
            directory: self.directory,
            broker: self.broker,
            listen: machine.listen,
            tls_cert: machine.tls_cert,
            tls_key: machine.tls_key,
            broadcast_dir: machine.broadcast_dir,
            lichess: machine.lichess,
            for_boards: machine.referee.for_boards(),
            referee: machine.referee,
            phones: machine.phones,
            pairing_engine: machine.pairing_engine,
        }
    }

    fn parse(text: &str, directory: &Path) -> Result<Self, ConfigError> {
        let keys: HubKeys = toml::from_str(text)?;
        let path = |text| file::path_from(directory, text);
        Ok(Self {
            directory: directory.to_owned(),
            state_dir: value(keys.state_dir, path)?
                .unwrap_or_else(|| Self::default_state_dir(directory)),
            listen: value(keys.listen, |text| parse_address(&text))?
                .unwrap_or(SocketAddr::new(LOOPBACK, Self::PORT)),
            tls_cert: value(keys.tls_cert, path)?,
            tls_key: value(keys.tls_key, path)?,
            broadcast_dir: value(keys.broadcast_dir, path)?,
            lichess: value(keys.lichess_url, |text| text.parse())?.unwrap_or_default(),
            referee: RefereeOptions {
                book: value(keys.rules, |name| book_from(directory, &name))?.map(|it| it.0),
                time_control: value(keys.time_control, |text| text.parse())?,
                ..RefereeOptions::default()
            },
            for_boards: RunningSettings::default(),
            broker: keys.broker.check()?,
            phones: phones::check(keys.phones)?,
            pairing_engine: keys
                .pairing_engine
                .map(|it| it.check(directory))
                .transpose()?,
        })
    }
}

impl BrokerKeys {
    pub(super) fn check(self) -> Result<BrokerConfig, ConfigError> {
        let pem = [&self.authority, &self.certificate, &self.key];
        let [authority, certificate, key] = pem.map(Spanned::get_ref);
        let credential = Credential::from_pem(authority, certificate, key).map_err(|part| {
            let (text, problem) = match part {
                CredentialPart::Authority => (&self.authority, "it is no certificate"),
                CredentialPart::Certificate => (&self.certificate, "it is no certificate"),
                CredentialPart::Key => (&self.key, "it is not the certificate's key"),
            };
            let cause = format!("{problem}; copy the file that `boardwatch hub init` made again");
            ConfigError(text.span().start, cause)
        })?;
        Ok(BrokerConfig {
            host: required(self.host, |text| parse_host(&text))?,
            port: required(self.port, count::<u16, NonZeroU16>(u16::MAX.into()))?.get(),
            mdns: self.mdns,
            credential,
        })
    }
}
