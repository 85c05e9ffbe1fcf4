//! The hub: one journal, feed and console for a hall of boards.
//!
//! ```text
//! broker --> MQTT thread --channel--> state (boards, journal) --history--> HTTP, terminal, phones
//! ```
//!
//! The state has a thread to itself, and waits for nothing but its inbox and the disk.

mod broker;
mod hub_backend;
mod hub_loop;
mod mqtt_thread;
mod own_hall;
mod revocations;
mod settings;
mod setup;
mod state;
mod traces;

use std::net::{SocketAddr, TcpListener};
use std::sync::Arc;

use boardwatch_core::Settings;
use tokio::runtime::Runtime;

use crate::config::HubConfig;
use crate::hall::protocol::BrokerConnection;
use crate::hall::protocol::topic::{self, ANY};
use crate::server::http::{self, Access, ApiToken, Certificate};
use crate::server::terminal::OutputFormat;
use crate::server::{ServerThreads, Systemd, listen_ahead, runtime};
use crate::store::{HubJournal, SavedBoards, StateDir};
use crate::tournament::service::TournamentConfig;
use broker::Mosquitto;
use mqtt_thread::MqttThread;
use state::HubInput;

pub use broker::find_mosquitto;
pub use hub_loop::HubLoop;
pub use own_hall::own_hall;
pub use settings::stored_event;
pub use setup::{group, init, revoke};
pub use state::check_event;

/// A hub that has all that it needs, and has stored nothing yet.
pub struct Hub {
    config: HubConfig,
    journal: HubJournal,
    boards: SavedBoards,
    mosquitto: Option<Mosquitto>,
    runtime: Runtime,
    listener: TcpListener,
    access: Access,
}

impl Hub {
    /// Claims the state directory and the addresses. Each error is the user's to mend.
    pub fn prepare(config: HubConfig, with_broker: bool) -> anyhow::Result<Self> {
        let runtime = runtime()?;
        let given_token = ApiToken::from_environment()?;
        let certificate = Certificate::load(config.tls_cert.as_deref(), config.tls_key.as_deref())?;
        let (journal, boards) = HubJournal::open(StateDir::claim(&config.state_dir)?)?;
        let listener = http::listen(config.listen)
            .or_else(|error| listen_ahead(config.listen).ok_or(error))?;
        let mosquitto = with_broker
            .then(|| Mosquitto::prepare(&config.directory, &config.broker, &config.state_dir))
            .transpose()?;
        let token = given_token.map_or_else(|| ApiToken::kept_in(journal.directory()), Ok)?;
        let access = Access::new(token, journal.directory(), certificate);
        Ok(Self {
            config,
            journal,
            boards,
            mosquitto,
            runtime,
            listener,
            access,
        })
    }

    pub fn address(&self) -> std::io::Result<SocketAddr> {
        self.listener.local_addr()
    }

    /// Serves the hall until SIGTERM or SIGINT.
    pub fn run(self, format: OutputFormat) -> anyhow::Result<()> {
        let base = self.access.announce(self.address()?);
        let mqtt = MqttThread::start(&self.config.broker, self.mosquitto)?;
        let (connection, outbox) = BrokerConnection::to(self.config.broker, topic::up(ANY, ANY));
        let mut hub = HubLoop::new(self.journal, self.boards, outbox, mqtt.runtime.clone());
        let backend = hub.backend();
        if let Err(error) = backend.settings.configure(self.config.for_boards) {
            tracing::warn!("the boards are not sent the config's settings, since {error:#}");
        }
        mqtt.runtime.spawn(hub.listen(connection.nearby()));
        let sender = backend.inbox.clone();
        let board_files = Arc::new(setup::HallFiles(self.config.directory.clone()));
        let revocations = revocations::follow(self.config.directory, sender.clone());
        let stop = move || {
            let sender = sender.clone();
            tokio::spawn(async move { sender.send(HubInput::Stop).await.is_ok() });
        };
        let threads =
            ServerThreads::prepare(self.runtime, backend, stop)?.with_board_files(board_files);
        threads.add(revocations);
        let (phones, state_dir) = (&self.config.phones, &self.config.state_dir);
        let tournament = TournamentConfig {
            state_dir: state_dir.clone(),
            broadcast_dir: self.config.broadcast_dir,
            lichess: self.config.lichess,
            pairing_engine: self.config.pairing_engine,
            settings: self.config.referee.over(Settings::default()),
        };
        let finished = threads.start(self.listener, self.access, tournament, phones, format)?;
        tracing::info!("the feed is at {base}/api/events");
        let link = format!("boardwatch link --state-dir {}", state_dir.display());
        tracing::info!("the console is at {base}/ and `{link}` signs you in");

        let mut systemd = Systemd::ready();
        let waiter = tokio::runtime::Builder::new_current_thread()
            .enable_time()
            .build()?;
        while waiter.block_on(hub.step()) {
            systemd.alive(|| hub.status());
        }
        systemd.stopping();
        hub.close();
        mqtt.close();
        finished.wait();
        Ok(())
    }
}
