//! The running daemon, which joins the parts.
//!
//! ```text
//! drivers --channel--> board loop (sensors, referee, journal) --history--> HTTP, terminal, hub, phones
//! ```
//!
//! The board loop has a thread to itself, and waits for nothing but its inbox and the disk.
//! [`ManyBoards`] runs one such loop for each board, under a hub of their own.

mod bare;
mod board_loop;
pub mod boot;
mod checking;
mod checkpoint;
mod inbox;
mod local_backend;
mod many;
mod monitor;
mod raw_evidence;
mod recording;
mod searches;
mod settings;

use std::net::{SocketAddr, TcpListener};
use std::path::Path;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use anyhow::Context;
use boardwatch_core::{GamePhase, Settings};
use shakmaty::Board;
use shakmaty::fen::Fen;
use tokio::runtime::Runtime;
use tokio::sync::watch;

use crate::backend::LiveBoards;
use crate::config::Config;
use crate::devices::{self, Drivers, SourceSpec};
use crate::games::BoardNumber;
use crate::hall::protocol::{BrokerConfig, BrokerConnection};
use crate::hall::uplink;
use crate::server::http::{self, Access, ApiToken, Certificate};
use crate::server::phones::PhonesConfig;
use crate::server::terminal::OutputFormat;
use crate::server::{self, ServerThreads, Systemd};
use crate::store::{self, BoardJournal, StateDir};
use crate::tournament::service::TournamentConfig;
use board_loop::BoardLoop;
use checkpoint::DaemonCheckpoint;
use inbox::{BoardInput, Inbox, Timeline};
use local_backend::LocalBackend;
use monitor::MachineMonitor;
use recording::Recording;
use searches::SearchRunner;

pub use bare::BareBoard;
#[cfg(test)]
pub use bare::BareLoop;
pub use inbox::BoardHandle;
pub use many::{ManyBoards, board_directory};

/// With nothing due, the loop still wakes this often, for the journal and the watchdog.
const TICK: Duration = Duration::from_secs(1);

/// A daemon that has all that it needs, and has stored nothing yet.
pub struct Daemon {
    // Dropped before the drivers, which are joined and may be waiting for room in it.
    inbox: Inbox,
    drivers: Drivers,
    timeline: Timeline,
    board_loop: BoardLoop,
    searches: SearchRunner,
    runtime: Runtime,
    listener: TcpListener,
    access: Access,
    tournament: TournamentConfig,
    board_number: BoardNumber,
    hub: Option<BrokerConfig>,
    phones: Vec<PhonesConfig>,
}

impl Daemon {
    /// Claims the state directory, the address and the ports. Each error is the user's to mend.
    pub fn prepare(config: &Config, record: Option<&Path>) -> anyhow::Result<Self> {
        let runtime = server::runtime()?;
        config.check_credential()?;
        let given_token = ApiToken::from_environment()?;
        let certificate = Certificate::load(config.tls_cert.as_deref(), config.tls_key.as_deref())?;
        let (journal, checkpoint) = open_journal(config)?;
        let listener = http::listen(config.listen)
            .or_else(|error| server::listen_ahead(config.listen).ok_or(error))?;
        let timeline = Timeline::from(checkpoint.ms);
        // Declared first, so that an error below drops the inbox before them.
        let drivers;
        let inbox = Inbox::new();
        let searches = SearchRunner::start(&runtime, config.referee.syzygy.as_deref())?;
        let (sink, board) = (inbox.handle(), config.board_number);
        let live = Arc::new(OnceLock::new());
        let shown = live.clone();
        drivers = devices::watch(
            SourceSpec::lone(&config.sources).unwrap_or_default(),
            config.clock.as_ref(),
            move || position_in_play(shown.get()?, board),
            move |arrival| {
                sink.send(BoardInput::Arrival(arrival));
            },
        )?;
        let recording = record
            .map(Recording::create)
            .transpose()?
            .unwrap_or_default();
        let token = given_token.map_or_else(|| ApiToken::kept_in(journal.directory()), Ok)?;
        let access = Access::new(token, journal.directory(), certificate);
        let settings = config.referee.over(Settings::default());
        let state_dir = journal.directory().to_owned();
        let board_loop = BoardLoop::new(board, settings.clone(), checkpoint, journal, recording);
        live.get_or_init(|| board_loop.live());
        Ok(Self {
            tournament: TournamentConfig {
                state_dir,
                broadcast_dir: config.broadcast_dir.clone(),
                lichess: config.lichess.clone(),
                pairing_engine: config.pairing_engine.clone(),
                settings,
            },
            board_loop,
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
        let mut monitor = MachineMonitor::new(&self.tournament.state_dir);
        let backend =
            Arc::new(LocalBackend::of(&self.board_loop, self.handle()).on(monitor.latest()));
        let handle = self.handle();
        let threads = ServerThreads::prepare(self.runtime, backend.clone(), move || handle.stop())?;
        if let Some(hub) = self.hub {
            let connect = |topic| BrokerConnection::to(hub, topic);
            threads.add(uplink::run(backend, self.board_number, connect));
        }
        self.board_loop.begin();
        let finished = threads.start(
            self.listener,
            self.access,
            self.tournament,
            &self.phones,
            format,
        )?;
        tracing::info!("the feed is at {base}/api/events");
        tracing::info!("the console is at {base}/ and `boardwatch link` signs you in");

        let mut systemd = Systemd::ready();
        let tick = TICK.min(systemd.longest_silence());
        let ask = |question| self.searches.ask(question, self.inbox.handle());
        while (self.inbox).step(&mut self.board_loop, &self.timeline, tick, ask) {
            monitor.look_if_due(&self.drivers);
            systemd.alive(|| status(&self.drivers, &self.board_loop));
        }
        systemd.stopping();
        self.board_loop.close();
        finished.wait();
        Ok(())
    }
}

fn open_journal(config: &Config) -> anyhow::Result<(BoardJournal, DaemonCheckpoint)> {
    open_journal_in(&config.state_dir()?, config.board_number, config)
}

fn open_journal_in(
    directory: &Path,
    board: BoardNumber,
    config: &Config,
) -> anyhow::Result<(BoardJournal, DaemonCheckpoint)> {
    let directory = StateDir::claim(directory)?;
    let path = store::database_in(directory.path());
    let (journal, stored) = BoardJournal::open(directory, board, config.evidence_cap())?;
    let checkpoint = stored.map(|text| DaemonCheckpoint::read(&text, journal.history()));
    let checkpoint = checkpoint
        .transpose()
        .with_context(|| format!("cannot use {}", path.display()))?;
    journal.check();
    Ok((journal, checkpoint.unwrap_or_default()))
}

/// The position that a board's record ends with, unless it has no game that could have gone on.
fn position_in_play(live: &watch::Receiver<LiveBoards>, board: BoardNumber) -> Option<Board> {
    let live = live.borrow().get(&board)?.clone();
    let may_go_on = live.has_game_in_play() || live.view.phase == GamePhase::Ready;
    let fen = live.view.fen.as_ref().filter(|_| may_go_on)?;
    Some(fen.parse::<Fen>().ok()?.into_setup().board)
}

fn status(drivers: &Drivers, board_loop: &BoardLoop) -> String {
    let ports = drivers.status().into_iter().map(|port| port.to_string());
    let record = board_loop
        .is_record_at_risk()
        .then(|| "the record is at risk".to_owned());
    ports.chain(record).collect::<Vec<_>>().join("; ")
}
