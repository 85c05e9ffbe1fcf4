//! The running daemon, which joins the parts.
//!
//! ```text
//! drivers --channel--> witness (sensors, referee, journal) --history--> HTTP, terminal, hub, phones
//! ```
//!
//! The witness has a thread to itself, and waits for nothing but its inbox and the disk.

mod bare;
mod board_loop;
pub mod boot;
mod checkpoint;
mod inbox;
mod local_backend;
mod recording;
mod searches;

use std::net::{SocketAddr, TcpListener};
use std::path::Path;
use std::time::Duration;

use anyhow::Context;
use boardwatch_core::Settings;
use tokio::runtime::Runtime;

use crate::config::Config;
use crate::devices::{self, Drivers};
use crate::hall::protocol::BrokerConfig;
use crate::hall::uplink;
use crate::server::http::{self, Access, Certificate, Token};
use crate::server::phones::PhonesConfig;
use crate::server::terminal::OutputFormat;
use crate::server::{self, ServerThreads, Systemd};
use crate::store::{self, BoardNumber, Journal, StateDir};
use crate::tournament::service::TournamentConfig;
use board_loop::BoardLoop;
use checkpoint::Checkpoint;
use inbox::{Inbox, Message, Timeline};
use local_backend::LocalBackend;
use recording::Recording;
use searches::Searches;

pub use bare::BareBoard;
pub use inbox::BoardHandle;

/// With nothing due, the loop still wakes this often, for the journal and the watchdog.
const TICK: Duration = Duration::from_secs(1);

/// A daemon that has all that it needs, and has stored nothing yet.
pub struct Daemon {
    // Dropped before the drivers, which are joined and may be waiting for room in it.
    inbox: Inbox,
    drivers: Drivers,
    timeline: Timeline,
    witness: BoardLoop,
    searches: Searches,
    runtime: Runtime,
    listener: TcpListener,
    access: Access,
    venue: TournamentConfig,
    board_number: BoardNumber,
    hub: Option<BrokerConfig>,
    phones: Vec<PhonesConfig>,
}

impl Daemon {
    /// Claims the state directory, the address and the ports. Each error is the user's to mend.
    pub fn prepare(config: &Config, record: Option<&Path>) -> anyhow::Result<Self> {
        let runtime = server::runtime()?;
        config.check_credential()?;
        let given_token = Token::from_environment()?;
        let certificate = Certificate::load(config.tls_cert.as_deref(), config.tls_key.as_deref())?;
        let (journal, checkpoint) = open_journal(config)?;
        let listener = http::listen(config.listen)
            .or_else(|error| server::listen_ahead(config.listen).ok_or(error))?;
        let timeline = Timeline::from(checkpoint.ms);
        // Declared first, so that an error below drops the inbox before them.
        let drivers;
        let inbox = Inbox::new();
        let searches = Searches::start(
            &runtime,
            config.refereeing.syzygy.as_deref(),
            inbox.handle(),
        )?;
        let sink = inbox.handle();
        drivers = devices::watch(
            config.board.as_ref(),
            config.clock.as_ref(),
            move |arrival| {
                sink.send(Message::Arrival(arrival));
            },
        )?;
        let recording = record
            .map(Recording::create)
            .transpose()?
            .unwrap_or_default();
        let token = given_token.map_or_else(|| Token::kept_in(journal.directory()), Ok)?;
        let access = Access::new(token, journal.directory(), certificate);
        let settings = config.refereeing.over(Settings::default());
        Ok(Self {
            venue: TournamentConfig {
                state_dir: journal.directory().to_owned(),
                broadcast_dir: config.broadcast_dir.clone(),
                settings: settings.clone(),
            },
            witness: BoardLoop::new(
                config.board_number,
                settings,
                checkpoint,
                journal,
                recording,
            ),
            inbox,
            drivers,
            timeline,
            searches,
            runtime,
            listener,
            access,
            board_number: config.board_number,
            hub: config.hub.clone(),
            phones: config.phones.clone(),
        })
    }

    pub fn address(&self) -> std::io::Result<SocketAddr> {
        self.listener.local_addr()
    }

    pub fn handle(&self) -> BoardHandle {
        self.inbox.handle()
    }

    /// Watches the board until SIGTERM, SIGINT or [`BoardHandle::stop`].
    pub fn run(mut self, format: OutputFormat) -> anyhow::Result<()> {
        let base = self.access.announce(self.address()?);
        let hall = LocalBackend::of(&self.witness, self.handle());
        let (end, handle) = (hall.end(), self.handle());
        let readers =
            ServerThreads::prepare(self.runtime, hall.clone(), end, move || handle.stop())?;
        if let Some(hub) = self.hub {
            readers.add(uplink::run(hall, self.board_number, end, hub));
        }
        self.witness.begin();
        let finished =
            readers.start(self.listener, self.access, self.venue, &self.phones, format)?;
        tracing::info!("the feed is at {base}/api/events");
        tracing::info!("the console is at {base}/ and `boardwatch link` signs you in");

        let mut systemd = Systemd::ready();
        let tick = TICK.min(systemd.longest_silence());
        while self.inbox.deliver(&mut self.witness, &self.timeline, tick) {
            self.witness.publish();
            while let Some(question) = self.witness.next_question() {
                self.searches.ask(question);
            }
            systemd.alive(|| status(&self.drivers, &self.witness));
        }
        systemd.stopping();
        self.witness.close();
        finished.wait();
        Ok(())
    }
}

fn open_journal(config: &Config) -> anyhow::Result<(Journal, Checkpoint)> {
    let directory = StateDir::claim(&config.state_dir()?)?;
    let path = store::database_in(directory.path());
    let refusal = || format!("cannot use {}", path.display());
    let (mut journal, stored) =
        Journal::open(directory, config.board_number, config.evidence_cap())
            .with_context(refusal)?;
    let checkpoint = match stored.as_deref().map(Checkpoint::parse).transpose() {
        Ok(checkpoint) => checkpoint,
        Err(newer @ store::Error::Newer) => return Err(newer).with_context(refusal),
        Err(damage) => {
            journal.declare_damaged(damage);
            None
        }
    };
    journal.check();
    Ok((journal, checkpoint.unwrap_or_default()))
}

fn status(drivers: &Drivers, witness: &BoardLoop) -> String {
    let ports = drivers.status().into_iter().map(|port| port.to_string());
    let record = witness
        .is_record_at_risk()
        .then(|| "the record is at risk".to_owned());
    ports.chain(record).collect::<Vec<_>>().join("; ")
}
