//! The threads that hold the ports. They open, poll and reconnect, and pass on bytes as they come.

mod find;
mod link;
mod session;
mod usb;

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

pub use find::{UsbDevice, usb_devices};
pub use link::PortError;

use self::find::Finder;
use self::link::Opened;
use super::{BoardSpec, ClockSpec, Device, DeviceSignal, Port};

const FIRST_RETRY: Duration = Duration::from_millis(100);
const SLOWEST_RETRY: Duration = Duration::from_secs(2);

/// A signal, stamped as it arrived. Each port has its own thread, so the stamps of two ports can
/// reach the sink slightly out of order.
#[derive(Clone, Debug)]
pub struct StampedSignal {
    pub at: Instant,
    pub signal: DeviceSignal,
}

/// How a port is doing. It prints as a line for a log or a status.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Status {
    Starting,
    Watching(Device, PathBuf),
    Waiting(Port, PortError),
}

impl std::fmt::Display for Status {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Starting => f.write_str("starting"),
            Self::Watching(device, path) => {
                write!(f, "watching the {device} on {}", path.display())
            }
            Self::Waiting(port, why) => write!(f, "waiting for the {port}: {why}"),
        }
    }
}

/// The running drivers. Dropping it stops them and closes their ports.
pub struct Drivers {
    drivers: Vec<(Arc<Driver>, JoinHandle<()>)>,
}

/// Starts watching a board, or looking for one, and a clock if that has a port of its own.
///
/// `sink` is called from the drivers' threads and must not block for long. A port that is missing,
/// forbidden or silent is waited for without end, and the log says why.
///
/// # Errors
/// If a named port is held by another program, or board and clock name the same one.
pub fn watch(
    board: Option<&BoardSpec>,
    clock: Option<&ClockSpec>,
    sink: impl Fn(StampedSignal) + Send + Sync + 'static,
) -> Result<Drivers, PortError> {
    watch_among(usb_devices, board, clock, sink)
}

/// [`watch`], looking for a board among the devices that `list` gives.
pub fn watch_among(
    list: impl Fn() -> Vec<UsbDevice> + Send + 'static,
    board: Option<&BoardSpec>,
    clock: Option<&ClockSpec>,
    sink: impl Fn(StampedSignal) + Send + Sync + 'static,
) -> Result<Drivers, PortError> {
    let clock_path = clock.map(|clock| clock.path.clone());
    let board = match board.and_then(|board| Some((board.kind, board.path.as_ref()?))) {
        Some((_, path)) if clock.is_some_and(|clock| is_same_port(path, &clock.path)) => {
            return Err(PortError::Shared(path.clone()));
        }
        Some((kind, path)) => Source::named(Device::Board(kind), path)?,
        None => Source::Found(Finder::new(list, board.map(|board| board.kind), clock_path)),
    };
    let clock = clock.map(|clock| Source::named(Device::Clock(clock.kind), &clock.path));
    let clock = clock.transpose()?;
    sink(StampedSignal {
        at: Instant::now(),
        signal: DeviceSignal::Wiring {
            clock_port: clock.is_some(),
        },
    });
    let sink: Sink = Arc::new(sink);
    let sources = [(Port::Board, Some(board)), (Port::Clock, clock)];
    let start =
        |(port, source): (Port, Option<Source>)| Some(Driver::start(port, source?, sink.clone()));
    Ok(Drivers {
        drivers: sources.into_iter().filter_map(start).collect(),
    })
}

impl Drivers {
    /// The board's status, then that of a clock with its own port.
    pub fn status(&self) -> Vec<Status> {
        let drivers = self.drivers.iter();
        drivers.map(|(driver, _)| driver.status().clone()).collect()
    }
}

impl Drop for Drivers {
    fn drop(&mut self) {
        for (driver, thread) in &self.drivers {
            driver.stopped.store(true, Ordering::Relaxed);
            thread.thread().unpark();
        }
        for (_, thread) in self.drivers.drain(..) {
            // A driver's panic has been printed already.
            let _ = thread.join();
        }
    }
}

fn is_same_port(a: &Path, b: &Path) -> bool {
    a == b || matches!((a.canonicalize(), b.canonicalize()), (Ok(a), Ok(b)) if a == b)
}

/// Where a driver gets its port.
enum Source {
    Named {
        device: Device,
        path: PathBuf,
        /// Held since start-up, so that no other daemon can slip in.
        held: Option<Opened>,
    },
    Found(Finder),
}

impl Source {
    fn named(device: Device, path: &Path) -> Result<Self, PortError> {
        match link::open(device, path) {
            Err(busy @ PortError::Busy(_)) => Err(busy),
            held => Ok(Self::Named {
                device,
                path: path.into(),
                held: held.ok(),
            }),
        }
    }

    fn open(&mut self, driver: &Driver) -> Result<Opened, PortError> {
        match self {
            Self::Named { device, path, held } => {
                held.take().map_or_else(|| link::open(*device, path), Ok)
            }
            Self::Found(finder) => finder.find(driver),
        }
    }
}

type Sink = Arc<dyn Fn(StampedSignal) + Send + Sync>;

/// What one port's thread shares with its [`Drivers`].
struct Driver {
    port: Port,
    sink: Sink,
    stopped: AtomicBool,
    status: Mutex<Status>,
}

impl Driver {
    fn start(port: Port, source: Source, sink: Sink) -> (Arc<Self>, JoinHandle<()>) {
        let driver = Arc::new(Self {
            port,
            sink,
            stopped: AtomicBool::new(false),
            status: Mutex::new(Status::Starting),
        });
        (driver.clone(), thread::spawn(move || driver.run(source)))
    }

    fn run(&self, mut source: Source) {
        let mut retry = FIRST_RETRY;
        while !self.is_stopped() {
            let began = Instant::now();
            let ended = source
                .open(self)
                .and_then(|opened| session::run(opened, self));
            let Err(why) = ended else { return };
            if matches!(*self.status(), Status::Watching(..)) {
                self.send(Instant::now(), DeviceSignal::Lost(self.port));
                retry = FIRST_RETRY;
            }
            self.report(Status::Waiting(self.port, why));
            self.pause(retry.saturating_sub(began.elapsed()));
            retry = SLOWEST_RETRY.min(retry * 2);
        }
    }

    fn is_stopped(&self) -> bool {
        self.stopped.load(Ordering::Relaxed)
    }

    fn pause(&self, length: Duration) {
        let end = Instant::now() + length;
        while !self.is_stopped() && Instant::now() < end {
            thread::park_timeout(end.saturating_duration_since(Instant::now()));
        }
    }

    fn send(&self, at: Instant, signal: DeviceSignal) {
        (self.sink)(StampedSignal { at, signal });
    }

    fn status(&self) -> std::sync::MutexGuard<'_, Status> {
        self.status.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Logs only changes, so that a night without a board writes one line.
    fn report(&self, status: Status) {
        if self.is_stopped() || *self.status() == status {
            return;
        }
        match status {
            Status::Waiting(..) => tracing::warn!("{status}"),
            _ => tracing::info!("{status}"),
        }
        *self.status() = status;
    }
}
