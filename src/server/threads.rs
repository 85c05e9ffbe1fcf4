//! The threads that show events: one for HTTP, which also hears signals, and one for the terminal,
//! since a write to a pipe can block for ever.

use std::convert::Infallible;
use std::net::TcpListener;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Duration;
use std::{io, thread};

use tokio::runtime::{self, Runtime};
use tokio::signal::unix::{SignalKind, signal};

use crate::backend::{Backend, EventReader};
use crate::server::http::{self, Access};
use crate::server::phones::{self, PhonesConfig};
use crate::server::terminal::OutputFormat;
use crate::store::Offset;
use crate::tournament::service::{TournamentConfig, TournamentHandle};

/// How long a stopping daemon gives its readers to take the last events.
const LAST_CALL: Duration = Duration::from_secs(2);

pub struct ServerThreads<H> {
    runtime: Runtime,
    hall: H,
    end: Offset,
    terminal: EventReader<H>,
}

/// Disconnects when the last thread that holds a sender has ended.
pub struct Finished(Receiver<Infallible>);

/// Make it before any file is written. From then on, a write past a limit on file size fails as on
/// a full disk, and does not kill the process.
pub fn runtime() -> io::Result<Runtime> {
    let runtime = runtime::Builder::new_current_thread()
        .enable_all()
        .build()?;
    let too_large = SignalKind::from_raw(rustix::process::Signal::XFSZ.as_raw());
    // The handler outlives the listener.
    drop(runtime.block_on(async { signal(too_large) })?);
    Ok(runtime)
}

impl<H: Backend> ServerThreads<H> {
    /// From here on a signal calls `stop`, and each event after `end` will reach the terminal.
    pub fn prepare(
        runtime: Runtime,
        hall: H,
        end: Offset,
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
            terminal: EventReader::after(end, hall.clone()),
            hall,
            end,
        })
    }

    /// Runs another reader on the feed's thread, once that has started.
    pub fn add(&self, reader: impl Future<Output = ()> + Send + 'static) {
        self.runtime.spawn(reader);
    }

    pub fn start(
        self,
        listener: TcpListener,
        access: Access,
        venue: TournamentConfig,
        phones: &[PhonesConfig],
        format: OutputFormat,
    ) -> io::Result<Finished> {
        let directory = venue.state_dir.clone();
        let rounds = TournamentHandle::open(self.hall.clone(), venue);
        for task in phones::tasks(&self.hall, self.end, phones, &directory, &rounds.casual()) {
            self.add(task);
        }
        let (running, finished) = mpsc::channel();
        let waiter = self.runtime.handle().clone();
        spawn("terminal", &running, move || {
            waiter.block_on(print(self.terminal, format))
        })?;
        spawn("feed", &running, move || {
            Ok(self
                .runtime
                .block_on(http::serve(listener, self.hall, access, rounds))?)
        })?;
        Ok(Finished(finished))
    }
}

impl Finished {
    pub fn wait(self) {
        let _ = self.0.recv_timeout(LAST_CALL);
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

async fn print(mut events: EventReader<impl Backend>, format: OutputFormat) -> anyhow::Result<()> {
    while let Some(entry) = events.next().await? {
        if format.follows(&entry) {
            format.write_entry(&mut io::stdout().lock(), &entry)?;
        }
    }
    Ok(())
}
