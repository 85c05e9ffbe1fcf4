//! One number's board loop, on a thread of its own.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread::{self, JoinHandle};

use boardwatch_core::Settings;
use tokio::runtime;

use crate::backend::SharedBackend;
use crate::board::inbox::{BoardHandle, Inbox, Timeline};
use crate::board::monitor::LatestReport;
use crate::board::searches::SearchRunner;
use crate::board::{BoardLoop, LocalBackend, Recording, TICK, open_journal_in};
use crate::config::Config;
use crate::games::BoardNumber;
use crate::hall::protocol::{BrokerConnection, MemoryBroker};
use crate::hall::uplink::{self, HubRole};

/// Over a minute of one board's signals.
pub const INBOX_CAPACITY: usize = 512;

/// What every table's loop is started with.
pub struct TableSetup {
    pub config: Arc<Config>,
    pub state_dir: PathBuf,
    pub record: Option<PathBuf>,
    /// The process's own hub, and the way to it.
    pub hub: SharedBackend,
    pub broker: MemoryBroker,
    pub network: runtime::Handle,
    pub searches: SearchRunner,
    pub machine: LatestReport,
}

pub struct Table {
    pub handle: BoardHandle,
    thread: Option<JoinHandle<()>>,
}

pub fn directory(state_dir: &Path, number: BoardNumber) -> PathBuf {
    state_dir.join("boards").join(number.to_string())
}

impl Table {
    /// Returns at once, so that no other board waits while this one's journal is opened.
    pub fn start(number: BoardNumber, setup: Arc<TableSetup>) -> Self {
        let inbox = Inbox::holding(INBOX_CAPACITY);
        let handle = inbox.handle();
        let report = move |error| tracing::error!("board {number} is not watched: {error:#}");
        let thread = thread::Builder::new().name(format!("board {number}"));
        let thread = thread.spawn(move || run(number, &inbox, &setup).unwrap_or_else(report));
        let thread = thread.map_err(|error| report(error.into())).ok();
        Self { handle, thread }
    }

    /// Waits until each of them has stored what it has, and closed its journal.
    pub fn stop_all(tables: Vec<Self>) {
        tables.iter().for_each(|table| table.handle.stop());
        for thread in tables.into_iter().filter_map(|table| table.thread) {
            // A panic there has been printed already.
            let _ = thread.join();
        }
    }
}

fn run(number: BoardNumber, inbox: &Inbox, setup: &TableSetup) -> anyhow::Result<()> {
    let config = &setup.config;
    let directory = directory(&setup.state_dir, number);
    let (journal, checkpoint) = open_journal_in(&directory, number, config)?;
    let timeline = Timeline::from(checkpoint.ms);
    let record =
        (setup.record.as_ref()).map(|it| it.with_added_extension(format!("board-{number}")));
    let recording = record.map(|it| Recording::create(&it)).transpose();
    let recording = recording.inspect_err(|error| tracing::error!("{error:#}"));
    let (settings, recording) = (
        config.referee.over(Settings::default()),
        recording.ok().flatten(),
    );
    let mut board_loop = BoardLoop::new(
        number,
        settings,
        checkpoint,
        journal,
        recording.unwrap_or_default(),
    );
    link(
        number,
        Arc::new(LocalBackend::of(&board_loop, inbox.handle()).on(setup.machine.clone())),
        setup,
    );
    board_loop.begin();
    let ask = |question| setup.searches.ask(question, inbox.handle());
    while inbox.step(&mut board_loop, &timeline, TICK, ask) {}
    board_loop.close();
    Ok(())
}

/// Joins a board to the process's own hub, and to the hall's if there is one.
fn link(number: BoardNumber, board: SharedBackend, setup: &TableSetup) {
    let mut role = HubRole::Owner;
    match (setup.config.hub.clone(), setup.config.boards_in_hall()) {
        (Some(_), Some(allowed)) if !allowed.contains(&number) => tracing::warn!(
            "the hall does not hear of board {number}, since the credential is for {} to {}; \
             number it in this machine's console",
            allowed.start(),
            allowed.end()
        ),
        (Some(hall), _) => {
            let connect = |topic| BrokerConnection::to(hall, topic);
            (setup.network).spawn(uplink::run(board.clone(), number, connect));
            setup.hub.join_a_hall();
            role = HubRole::Viewer;
        }
        (None, _) => {}
    }
    let broker = setup.broker.clone();
    let connect = move |topic| broker.connect(topic);
    (setup.network).spawn(uplink::run_as(role, board, number, connect));
}
