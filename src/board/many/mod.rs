//! Many boards in one process: a hall, with no broker.
//!
//! ```text
//! sources --by board id--> a board loop for each number --uplinks, in memory--> hub --> HTTP, phones
//! ```
//!
//! A loop, its journal and its games belong to a number, as they do to a table. Numbering a board
//! only changes which loop its signals go to.

mod numbers;
mod router;
mod table;

use std::net::{SocketAddr, TcpListener};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Context, ensure};
use boardwatch_core::Settings;
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use tokio::runtime::Runtime;

use self::numbers::BoardNumbers;
use self::router::SignalRouter;
use self::table::TableSetup;
pub use self::table::directory as board_directory;
use super::monitor::MachineMonitor;
use super::searches::SearchRunner;
use crate::config::Config;
use crate::devices::{self, Drivers, SourceSpec};
use crate::hall::hub::HubLoop;
use crate::hall::protocol::MemoryBroker;
use crate::hall::protocol::topic::{self, ANY};
use crate::server::http::{self, Access, ApiToken, Certificate};
use crate::server::terminal::OutputFormat;
use crate::server::{self, ServerThreads, Systemd};
use crate::store::{self, HubJournal, StateDir};
use crate::tournament::service::TournamentConfig;

/// A daemon that has all that it needs. It is reading its sources, and serves nothing yet.
pub struct ManyBoards {
    drivers: Drivers,
    monitor: MachineMonitor,
    router: Arc<SignalRouter>,
    hub: HubLoop,
    runtime: Runtime,
    listener: TcpListener,
    access: Access,
    config: Arc<Config>,
}

impl ManyBoards {
    /// A state directory that has had many boards keeps its layout, even for one.
    pub fn is_wanted(config: &Config) -> bool {
        SourceSpec::lone(&config.sources).is_err()
            || config.state_dir().is_ok_and(|it| BoardNumbers::are_in(&it))
    }

    /// Claims the state directory, the address and the ports. Each error is the user's to mend.
    pub fn prepare(mut config: Config, record: Option<PathBuf>) -> anyhow::Result<Self> {
        let (runtime, state_dir) = (server::runtime()?, config.state_dir()?);
        ensure!(
            config.clock.is_none(),
            "a clock on a port of its own needs a daemon with one board, and a --state-dir that has \
             never had more"
        );
        if config.sources.is_empty() {
            config.sources.push(SourceSpec::All);
        }
        config.check_credential()?;
        allow_many_files();
        let given_token = ApiToken::from_environment()?;
        let certificate = Certificate::load(config.tls_cert.as_deref(), config.tls_key.as_deref())?;
        let directory = StateDir::claim(&state_dir)?;
        let listener = http::listen(config.listen)
            .or_else(|error| server::listen_ahead(config.listen).ok_or(error))?;
        let searches = SearchRunner::start(&runtime, config.referee.syzygy.as_deref())?;
        let numbers = BoardNumbers::open(&state_dir, config.board_number, &config.sources)?;
        let router = Arc::new(SignalRouter::new(config.sources.clone(), numbers));
        let (games, sink) = (router.clone(), router.clone());
        let drivers = devices::watch_sources(
            &config.sources,
            move |board| games.position_in_play(board),
            move |source, news| sink.take(source, news),
        )?;
        let token = given_token.map_or_else(|| ApiToken::kept_in(&state_dir), Ok)?;

        // Nothing is stored before here, so a mistake above leaves a lone board's directory as it was.
        let first = table::directory(&state_dir, config.board_number);
        store::move_boards_journal(&directory, &first).with_context(|| {
            format!(
                "cannot move the lone board's journal to {}",
                first.display()
            )
        })?;
        let (journal, boards) = HubJournal::open(directory)?;
        let (broker, network) = (MemoryBroker::default(), runtime.handle().clone());
        let (connection, outbox) = broker.connect(topic::up(ANY, ANY));
        let hub = HubLoop::new(journal, boards, outbox, network.clone());
        runtime.spawn(hub.listen(connection));
        let config = Arc::new(config);
        let monitor = MachineMonitor::new(&state_dir);
        router.open(TableSetup {
            machine: monitor.latest(),
            config: config.clone(),
            state_dir: state_dir.clone(),
            record,
            hub: hub.backend(),
            broker,
            network,
            searches,
        });
        Ok(Self {
            drivers,
            monitor,
            router,
            hub,
            runtime,
            listener,
            access: Access::new(token, &state_dir, certificate),
            config,
        })
    }

    pub fn address(&self) -> std::io::Result<SocketAddr> {
        self.listener.local_addr()
    }

    /// Watches the boards until SIGTERM or SIGINT.
    pub fn run(mut self, format: OutputFormat) -> anyhow::Result<()> {
        let (base, config) = (self.access.announce(self.address()?), &self.config);
        let is_stopping = Arc::new(AtomicBool::new(false));
        let flag = is_stopping.clone();
        let stop = move || flag.store(true, Ordering::Relaxed);
        let threads = ServerThreads::prepare(self.runtime, self.hub.backend(), stop)?;
        let tournament = TournamentConfig {
            state_dir: config.state_dir()?,
            broadcast_dir: config.broadcast_dir.clone(),
            lichess: config.lichess.clone(),
            pairing_engine: config.pairing_engine.clone(),
            settings: config.referee.over(Settings::default()),
        };
        let threads = threads.with_numbering(self.router.clone());
        let finished = threads.start(
            self.listener,
            self.access,
            tournament,
            &config.phones,
            format,
        )?;
        tracing::info!("the feed is at {base}/api/events");
        tracing::info!("the console is at {base}/ and `boardwatch link` signs you in");

        let mut systemd = Systemd::ready();
        let waiter = tokio::runtime::Builder::new_current_thread()
            .enable_time()
            .build()?;
        while !is_stopping.load(Ordering::Relaxed) && waiter.block_on(self.hub.step()) {
            self.monitor.look_if_due(&self.drivers);
            let sources = || self.drivers.status().into_iter().map(|it| it.to_string());
            systemd.alive(|| Vec::from_iter(sources().chain([self.hub.status()])).join("; "));
        }
        systemd.stopping();
        self.router.close();
        // Whatever the hub still lacks after this, it is sent at the next start.
        waiter.block_on(self.hub.step());
        self.hub.close();
        finished.wait();
        Ok(())
    }
}

/// Each board's journal keeps several files open, and the usual limit is 1,024.
fn allow_many_files() {
    let maximum = getrlimit(Resource::Nofile).maximum;
    let current = maximum;
    // If it is refused, the journal that cannot be opened says so.
    let _ = setrlimit(Resource::Nofile, Rlimit { current, maximum });
}
