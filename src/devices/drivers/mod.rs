//! The threads that hold the ports. They open, poll and reconnect, and pass on bytes as they come.

mod chain;
mod connection;
mod dgt_line;
mod dgt_log;
mod driver;
mod find;
mod livechess;
mod port;
mod session;
mod sources;
mod usb;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use boardwatch_core::time::Moment;
use shakmaty::Board;

pub use driver::{PortStatus, StampedSignal};
pub use find::{UsbDevice, usb_devices};
pub use port::PortError;
#[cfg(test)]
pub use sources::watch_sources_among;
pub use sources::{BoardId, SourceNews, watch_sources};

use self::dgt_line::{BoardCount, DgtLine};
use self::driver::{Driver, SignalSink, SurveyGuard};
use self::find::BoardFinder;
use self::port::{OpenPort, is_same_port};
use super::{BoardKind, BoardSpec, ClockSpec, Device, DeviceSignal, Port};

const FIRST_RETRY_DELAY: Duration = Duration::from_millis(100);
const MAX_RETRY_DELAY: Duration = Duration::from_secs(2);

/// The running drivers. Dropping it stops them and closes their ports.
#[derive(Default)]
pub struct Drivers {
    drivers: Vec<(Arc<Driver>, JoinHandle<()>)>,
}

/// Starts watching a board, or looking for one, and a clock if that has a port of its own.
///
/// `sink` is called from the drivers' threads and must not block for long. A port that is missing,
/// forbidden or silent is waited for without end, and the log says why.
///
/// `game` gives the position on record, if a game is under way. It is asked as a port opens, to
/// learn whether the board's own log is worth fetching.
///
/// # Errors
/// If a named port is held by another program, or board and clock name the same one.
pub fn watch(
    board: Option<&BoardSpec>,
    clock: Option<&ClockSpec>,
    game: impl Fn() -> Option<Board> + Send + Sync + 'static,
    sink: impl Fn(StampedSignal) + Send + Sync + 'static,
) -> Result<Drivers, PortError> {
    watch_among(usb_devices, board, clock, game, sink)
}

/// [`watch`], looking for a board among the devices that `list` gives.
pub fn watch_among(
    list: impl Fn() -> Vec<UsbDevice> + Send + 'static,
    board: Option<&BoardSpec>,
    clock: Option<&ClockSpec>,
    game: impl Fn() -> Option<Board> + Send + Sync + 'static,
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
    let clock_port = clock.is_some();
    sink(StampedSignal {
        at: Instant::now(),
        signal: DeviceSignal::Wiring { clock_port },
    });
    let (sink, game): (SignalSink, _) = (Arc::new(sink), Arc::new(game));
    let mut drivers = Drivers::default();
    for (port, source) in [(Port::Board, Some(board)), (Port::Clock, clock)] {
        if let Some(mut source) = source {
            let (sink, game) = (sink.clone(), game.clone());
            drivers.start(port, None, move |driver| {
                session::run(source.open(driver)?, driver, &sink, clock_port, &*game)
            });
        }
    }
    Ok(drivers)
}

impl Drivers {
    /// Starts a thread that makes `attempt` again whenever it fails.
    fn start(
        &mut self,
        port: Port,
        survey: Option<Arc<SurveyGuard>>,
        attempt: impl FnMut(&Driver) -> Result<(), PortError> + Send + 'static,
    ) {
        let driver = Arc::new(Driver::new(port, survey));
        let own = driver.clone();
        let thread = thread::spawn(move || keep_trying(&own, attempt));
        self.drivers.push((driver, thread));
    }

    /// The board's status, then that of a clock with its own port. Or else each source's.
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
                let mut opened = held.take().map_or_else(|| port::open(*device, path), Ok)?;
                // Once a board has been watched here, a gap in its game is not made longer for this.
                if *device == Device::Board(BoardKind::Dgt) && !driver.has_watched() {
                    let count = DgtLine::new(&mut *opened.connection, driver).count_boards();
                    if count.map_err(|it| PortError::from_io(path, &it))? == BoardCount::Chain {
                        return Err(PortError::Chain(path.clone()));
                    }
                }
                Ok(opened)
            }
            Self::Found(finder) => finder.find(driver),
        }
    }
}

/// A driver's thread. An attempt opens its source and reads it, until that is lost or it is stopped.
fn keep_trying(driver: &Driver, mut attempt: impl FnMut(&Driver) -> Result<(), PortError>) {
    let mut retry = FIRST_RETRY_DELAY;
    while !driver.is_stopped() {
        let began = Instant::now();
        let Err(why) = attempt(driver) else { return };
        if driver.is_watching() {
            retry = FIRST_RETRY_DELAY;
        }
        driver.report(PortStatus::Waiting(driver.port, why));
        driver.pause(retry.saturating_sub(began.elapsed()));
        retry = MAX_RETRY_DELAY.min(retry * 2);
    }
}

/// The time on a driver's own scale, for the protocols that are told it.
fn moment(began: Instant, at: Instant) -> Moment {
    Moment((at - began).as_millis().try_into().unwrap_or(i64::MAX))
}
