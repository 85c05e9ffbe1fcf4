//! The threads that hold the ports. They open, poll and reconnect, and pass on bytes as they come.

mod connection;
mod driver;
mod find;
mod port;
mod session;
mod usb;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

pub use driver::{PortStatus, StampedSignal};
pub use find::{UsbDevice, usb_devices};
pub use port::PortError;

use self::driver::{Driver, SignalSink};
use self::find::BoardFinder;
use self::port::{OpenPort, is_same_port};
use super::{BoardSpec, ClockSpec, Device, DeviceSignal, Port};

const FIRST_RETRY_DELAY: Duration = Duration::from_millis(100);
const MAX_RETRY_DELAY: Duration = Duration::from_secs(2);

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
        Some((kind, path)) => PortSource::named(Device::Board(kind), path)?,
        None => PortSource::Found(BoardFinder::new(
            list,
            board.map(|board| board.kind),
            clock_path,
        )),
    };
    let clock = clock.map(|clock| PortSource::named(Device::Clock(clock.kind), &clock.path));
    let clock = clock.transpose()?;
    sink(StampedSignal {
        at: Instant::now(),
        signal: DeviceSignal::Wiring {
            clock_port: clock.is_some(),
        },
    });
    let sink: SignalSink = Arc::new(sink);
    let sources = [(Port::Board, Some(board)), (Port::Clock, clock)];
    let start = |(port, source): (Port, Option<PortSource>)| {
        let (driver, source) = (Arc::new(Driver::new(port, sink.clone())), source?);
        Some((driver.clone(), thread::spawn(move || run(&driver, source))))
    };
    Ok(Drivers {
        drivers: sources.into_iter().filter_map(start).collect(),
    })
}

impl Drivers {
    /// The board's status, then that of a clock with its own port.
    pub fn status(&self) -> Vec<PortStatus> {
        let drivers = self.drivers.iter();
        drivers.map(|(driver, _)| driver.status().clone()).collect()
    }
}

impl Drop for Drivers {
    fn drop(&mut self) {
        for (driver, thread) in &self.drivers {
            driver.stop();
            thread.thread().unpark();
        }
        for (_, thread) in self.drivers.drain(..) {
            // A driver's panic has been printed already.
            let _ = thread.join();
        }
    }
}

/// Where a driver gets its port.
enum PortSource {
    Named {
        device: Device,
        path: PathBuf,
        /// The port as opened at start-up, and held so that no other daemon takes it first.
        held: Option<OpenPort>,
    },
    Found(BoardFinder),
}

impl PortSource {
    fn named(device: Device, path: &Path) -> Result<Self, PortError> {
        match port::open(device, path) {
            Err(busy @ PortError::Busy(_)) => Err(busy),
            held => Ok(Self::Named {
                device,
                path: path.into(),
                held: held.ok(),
            }),
        }
    }

    fn open(&mut self, driver: &Driver) -> Result<OpenPort, PortError> {
        match self {
            Self::Named { device, path, held } => {
                held.take().map_or_else(|| port::open(*device, path), Ok)
            }
            Self::Found(finder) => finder.find(driver),
        }
    }
}

/// A port's thread: opens the port and reads it, and starts again whenever it is lost.
fn run(driver: &Driver, mut source: PortSource) {
    let mut retry = FIRST_RETRY_DELAY;
    while !driver.is_stopped() {
        let began = Instant::now();
        let ended = source
            .open(driver)
            .and_then(|opened| session::run(opened, driver));
        let Err(why) = ended else { return };
        if matches!(*driver.status(), PortStatus::Watching(..)) {
            driver.send(Instant::now(), DeviceSignal::Lost(driver.port));
            retry = FIRST_RETRY_DELAY;
        }
        driver.report(PortStatus::Waiting(driver.port, why));
        driver.pause(retry.saturating_sub(began.elapsed()));
        retry = MAX_RETRY_DELAY.min(retry * 2);
    }
}
