//! The threads that show events: one for the network, which also takes signals, and one for the
//! terminal, since a write to a pipe can block for ever.

use std::convert::Infallible;
use std::net::TcpListener;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Duration;
use std::{io, thread};

use tokio::runtime::{self, Runtime};
use tokio::signal::unix::{SignalKind, signal};

use crate::backend::SharedBackend;
use crate::games::Offset;
use crate::server::http::{self, Access, OptionalServices, SharedBoardFiles, SharedNumbering};
use crate::server::phones::{self, PhonesConfig};
use crate::server::terminal::OutputFormat;
use crate::store::History;
use crate::tournament::service::{TournamentConfig, TournamentHandle};

/// How long a stopping daemon gives its readers to take the last events.
const STOP_WITHIN: Duration = Duration::from_secs(2);

pub struct ServerThreads {
    runtime: Runtime,
    backend: SharedBackend,
    end: Offset,
    services: OptionalServices,
}

/// Disconnects when the last thread that holds a sender has ended.
pub struct Finished(Receiver<Infallible>);

/// The network's runtime. Make it before any file is written: from then on, a write past a limit on
/// file size fails as on a full disk, and does not kill the process.
pub fn runtime() -> io::Result<Runtime> {
    let runtime = runtime::Builder::new_current_thread()
        .enable_all()
        .build()?;
    let too_large = SignalKind::from_raw(rustix::process::Signal::XFSZ.as_raw());
    // The handler outlives the listener.
    drop(runtime.block_on(async { signal(too_large) })?);
    Ok(runtime)
}

impl ServerThreads {
    /// From here on a signal calls `stop`, and each new event will reach the terminal.
    pub fn prepare(
        runtime: Runtime,
        backend: SharedBackend,
        stop: impl Fn() + Clone + Send + 'static,
    ) -> io::Result<Self> {
        for kind in [SignalKind::terminate(), SignalKind::interrupt()] {
            let mut signal = runtime.block_on(async { signal(kind) })?;
            let stop = stop.clone();
            runtime.spawn(async move {
                signal.recv().await;
                stop();
            });
        }
        Ok(Self {
            runtime,
            end: backend.history().end(),
            backend,
            services: OptionalServices::default(),
        })
    }

    /// Lets the TD number the boards.
    pub fn with_numbering(mut self, numbering: SharedNumbering) -> Self {
        self.services.numbering = Some(numbering);
        self
    }

    /// Lets the TD download the boards' files.
    pub fn with_board_files(mut self, files: SharedBoardFiles) -> Self {
        self.services.board_files = Some(files);
        self
    }

    /// Runs another reader on the network's thread, once that has started.
    pub fn add(&self, reader: impl Future<Output = ()> + Send + 'static) {
        self.runtime.spawn(reader);
    }

    pub fn start(
        self,
        listener: TcpListener,
        access: Access,
        tournament: TournamentConfig,
        phones: &[PhonesConfig],
        format: OutputFormat,
    ) -> io::Result<Finished> {
        let directory = tournament.state_dir.clone();
        let handle = TournamentHandle::open(self.backend.clone(), tournament);
        for task in phones::tasks(
            &self.backend,
            self.end,
            phones,
            &directory,
            &handle.in_play(),
        ) {
            self.add(task);
        }
        let (running, finished) = mpsc::channel();
        let (waiter, history) = (
            self.runtime.handle().clone(),
            self.backend.history().clone(),
        );
        spawn("terminal", &running, move || {
            waiter.block_on(print(&history, self.end, format))
        })?;
        spawn("server", &running, move || {
            Ok(self.runtime.block_on(http::serve(
                listener,
                self.backend,
                access,
                handle,
                self.services,
            ))?)
        })?;
        Ok(Finished(finished))
    }
}

impl Finished {
    pub fn wait(self) {
        let _ = self.0.recv_timeout(STOP_WITHIN);
    }
}

fn spawn(
    name: &'static str,
    running: &Sender<Infallible>,
    work: impl FnOnce() -> anyhow::Result<()> + Send + 'static,
) -> io::Result<()> {
    let running = running.clone();
    thread::Builder::new()
        .name(name.to_owned())
        .spawn(move || {
            if let Err(error) = work() {
                tracing::warn!(
                    "the {name} shows no more events, but the board is still watched: {error:#}"
                );
            }
            drop(running);
        })?;
    Ok(())
}

/// The terminal has a thread to itself, and so may wait for the disk and for its pipe.
async fn print(history: &History, mut offset: Offset, format: OutputFormat) -> anyhow::Result<()> {
    let mut news = history.open_games();
    loop {
        let page = history.events_after(offset)?;
        for event in page.iter().filter(|event| format.shows_live(event)) {
            format.write_stored(&mut io::stdout().lock(), event)?;
        }
        match page.last() {
            Some(last) => offset = last.offset,
            None if news.changed().await.is_err() => return Ok(()),
            None => {}
        }
    }
}
