//! The hub: one journal, feed and console for a hall of boards.
//!
//! ```text
//! broker --> switchboard --channel--> desk (seats, journal) --history--> HTTP, terminal, phones
//! ```
//!
//! The desk has a thread to itself, and waits for nothing but its inbox and the disk.

mod broker;
mod hub_backend;
mod mqtt_thread;
mod setup;
mod state;
mod traces;

use std::net::{SocketAddr, TcpListener};
use std::time::Instant;

use boardwatch_core::Settings;
use hub_backend::HubBackend;
use mqtt_thread::MqttThread;
use state::{HubState, Message};
use tokio::runtime::Runtime;
use tokio::sync::mpsc;

pub use broker::find_mosquitto;
pub use setup::{init, revoke};
pub use state::check_event;

use crate::config::HubConfig;
use crate::server::http::{self, Access, Certificate, Token};
use crate::server::terminal::OutputFormat;
use crate::server::{ServerThreads, Systemd, runtime};
use crate::store::{HallJournal, Seats, StateDir};
use crate::tournament::service::TournamentConfig;
use broker::Mosquitto;

/// Past this the switchboard waits, and the broker holds or drops the rest.
const INBOX_CAPACITY: usize = 256;

/// A hub that has all that it needs, and has stored nothing yet.
pub struct Hub {
    config: HubConfig,
    journal: HallJournal,
    seats: Seats,
    mosquitto: Option<Mosquitto>,
    runtime: Runtime,
    listener: TcpListener,
    access: Access,
}

impl Hub {
    /// Claims the state directory and the addresses. Each error is the user's to mend.
    pub fn prepare(config: HubConfig, with_broker: bool) -> anyhow::Result<Self> {
        let runtime = runtime()?;
        let given_token = Token::from_environment()?;
        let certificate = Certificate::load(config.tls_cert.as_deref(), config.tls_key.as_deref())?;
        let (journal, seats) = HallJournal::open(StateDir::claim(&config.state_dir)?)?;
        let listener = http::listen(config.listen)?;
        let mosquitto = with_broker
            .then(|| Mosquitto::prepare(&config.directory, &config.broker, &config.state_dir))
            .transpose()?;
        let token = given_token.map_or_else(|| Token::kept_in(journal.directory()), Ok)?;
        let access = Access::new(token, journal.directory(), certificate);
        Ok(Self {
            config,
            journal,
            seats,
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
        let (sender, mut inbox) = mpsc::channel(INBOX_CAPACITY);
        let history = self.journal.history();
        let switchboard = MqttThread::start(self.config.broker, self.mosquitto, sender.clone())?;
        let mut desk = HubState::new(self.journal, self.seats, &switchboard, Instant::now());
        let hall = HubBackend::new(&history, desk.live(), &switchboard);
        let stop = move || {
            let sender = sender.clone();
            tokio::spawn(async move { sender.send(Message::Stop).await.is_ok() });
        };
        let readers = ServerThreads::prepare(self.runtime, hall, history.end(), stop)?;
        let (phones, state_dir) = (&self.config.phones, &self.config.state_dir);
        let venue = TournamentConfig {
            state_dir: state_dir.clone(),
            broadcast_dir: self.config.broadcast_dir,
            settings: self.config.refereeing.over(Settings::default()),
        };
        let finished = readers.start(self.listener, self.access, venue, phones, format)?;
        tracing::info!("the feed is at {base}/api/events");
        let link = format!("boardwatch link --state-dir {}", state_dir.display());
        tracing::info!("the console is at {base}/ and `{link}` signs you in");

        let mut systemd = Systemd::ready();
        let waiter = tokio::runtime::Builder::new_current_thread()
            .enable_time()
            .build()?;
        while waiter.block_on(desk.serve(&mut inbox)) {
            systemd.alive(|| desk.status());
        }
        systemd.stopping();
        drop(inbox);
        desk.close();
        switchboard.close();
        finished.wait();
        Ok(())
    }
}
