//! Many boards at once. Each source has a thread, and names the board that each signal is from.

use std::collections::BTreeSet;
use std::fmt::{self, Display};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use serde::{Deserialize, Serialize};
use shakmaty::Board;

use super::driver::{Driver, SignalSink, SurveyGuard};
use super::find::BoardFinder;
use super::port::{self, PortError, is_same_port};
use super::{
    Drivers, MAX_RETRY_DELAY, PortSource, PortStatus, StampedSignal, UsbDevice, chain, livechess,
    session, usb_devices,
};
use crate::devices::{BoardKind, BoardSpec, Device, DeviceSignal, Port, SourceSpec};

/// Tells a board from every other, from one day to the next: by its serial number, its USB socket
/// or the port that it was named by.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct BoardId(String);

impl BoardId {
    const PORT: &str = "port ";

    pub fn serial(number: impl Display) -> Self {
        Self(format!("serial {number}").replace(char::is_control, " "))
    }

    fn socket(device: &UsbDevice) -> Self {
        Self(format!("USB socket {}", device.socket))
    }

    fn port(path: &std::path::Path) -> Self {
        Self(format!("{}{}", Self::PORT, path.display()))
    }

    /// The id of a second board that has this one's, on another source.
    pub fn on(&self, source: &SourceSpec) -> Self {
        Self(format!("{self} on {source}"))
    }

    /// Whether these sources could yield the board. One on a named port needs that port named.
    pub fn may_come_from(&self, sources: &[SourceSpec]) -> bool {
        let mut named = sources.iter().filter_map(SourceSpec::path);
        !self.0.starts_with(Self::PORT) || named.any(|path| Self::port(path) == *self)
    }

    /// Sorts serial numbers as numbers.
    pub fn order(&self) -> (usize, &str) {
        (self.0.len(), &self.0)
    }
}

impl Display for BoardId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

#[derive(Debug)]
pub enum SourceNews {
    Board(BoardId, StampedSignal),
    /// Each board that the source had at its start has given a signal.
    Surveyed,
}

/// Takes the news of one source.
#[derive(Clone)]
pub struct BoardSink(Arc<dyn Fn(SourceNews) + Send + Sync>);

impl BoardSink {
    pub fn send(&self, board: BoardId, at: Instant, signal: DeviceSignal) {
        self.0(SourceNews::Board(board, StampedSignal { at, signal }));
    }

    fn of(&self, board: BoardId) -> SignalSink {
        let sink = self.clone();
        Arc::new(move |signal| sink.0(SourceNews::Board(board.clone(), signal)))
    }

    fn survey(&self) -> Option<Arc<SurveyGuard>> {
        let sink = self.clone();
        let tell = move || sink.0(SourceNews::Surveyed);
        Some(Arc::new(SurveyGuard(Box::new(tell))))
    }
}

type UsbList = Arc<dyn Fn() -> Vec<UsbDevice> + Send + Sync>;
type GameLookup = Arc<dyn Fn(&BoardId) -> Option<Board> + Send + Sync>;

/// Starts watching every board that `sources` yield. `sink` is given each piece of news with the
/// index of its source, from the drivers' threads. `game` is as for [`watch`](super::watch).
///
/// # Errors
/// If a named port is held by another program, or a source is named twice.
pub fn watch_sources(
    sources: &[SourceSpec],
    game: impl Fn(&BoardId) -> Option<Board> + Send + Sync + 'static,
    sink: impl Fn(usize, SourceNews) + Send + Sync + 'static,
) -> Result<Drivers, PortError> {
    watch_sources_among(usb_devices, sources, game, sink)
}

/// [`watch_sources`], looking for boards among the devices that `list` gives.
pub fn watch_sources_among(
    list: impl Fn() -> Vec<UsbDevice> + Send + Sync + 'static,
    sources: &[SourceSpec],
    game: impl Fn(&BoardId) -> Option<Board> + Send + Sync + 'static,
    sink: impl Fn(usize, SourceNews) + Send + Sync + 'static,
) -> Result<Drivers, PortError> {
    let opened = (0..sources.len()).map(|index| open(&sources[index], &sources[..index]));
    let opened = opened.collect::<Result<Vec<_>, _>>()?;
    let named: Vec<PathBuf> = (sources.iter().filter_map(|it| it.path().cloned())).collect();
    let unnamed: UsbList = Arc::new(move || {
        let is_named = |it: &UsbDevice| named.iter().any(|path| is_same_port(path, &it.path));
        list().into_iter().filter(|it| !is_named(it)).collect()
    });
    let game: GameLookup = Arc::new(game);
    let (sink, mut drivers) = (Arc::new(sink), Drivers::default());
    for (index, source) in opened.into_iter().enumerate() {
        let sink = sink.clone();
        let sink = BoardSink(Arc::new(move |news| sink(index, news)));
        source.start(&mut drivers, sink, unnamed.clone(), game.clone());
    }
    Ok(drivers)
}

/// A source whose port, if it names one, is held.
enum OpenSource {
    Board(BoardId, PortSource),
    Chain(PortSource),
    LiveChess(String),
    Usb(Option<BoardKind>),
}

fn open(source: &SourceSpec, earlier: &[SourceSpec]) -> Result<OpenSource, PortError> {
    let is_same = |other: &SourceSpec| {
        let paths = source.path().zip(other.path());
        source == other || paths.is_some_and(|(ours, theirs)| is_same_port(ours, theirs))
    };
    if earlier.iter().any(is_same) {
        return Err(PortError::NamedTwice(source.to_string()));
    }
    Ok(match source {
        SourceSpec::Board(BoardSpec {
            kind,
            path: Some(path),
        }) => OpenSource::Board(
            BoardId::port(path),
            PortSource::named(Device::Board(*kind), path)?,
        ),
        SourceSpec::Board(board) => OpenSource::Usb(Some(board.kind)),
        SourceSpec::All => OpenSource::Usb(None),
        SourceSpec::Chain(path) => OpenSource::Chain(PortSource::named(Device::Chain, path)?),
        SourceSpec::LiveChess(address) => OpenSource::LiveChess(address.clone()),
    })
}

impl OpenSource {
    fn start(self, drivers: &mut Drivers, sink: BoardSink, list: UsbList, game: GameLookup) {
        match self {
            Self::Board(id, mut port) => {
                // It has its number whether or not it is plugged in.
                let wiring = DeviceSignal::Wiring { clock_port: false };
                sink.send(id.clone(), Instant::now(), wiring);
                sink.0(SourceNews::Surveyed);
                let sink = sink.of(id.clone());
                drivers.start(Port::Board, None, move |driver| {
                    session::run(port.open(driver)?, driver, &sink, false, &|| game(&id))
                });
            }
            Self::Chain(mut port) => drivers.start(Port::Board, sink.survey(), move |driver| {
                chain::run(port.open(driver)?, driver, &sink)
            }),
            Self::LiveChess(address) => drivers.start(Port::Board, sink.survey(), move |driver| {
                livechess::run(&address, driver, &sink)
            }),
            Self::Usb(wanted) => drivers.start(Port::Board, sink.survey(), move |driver| {
                watch_usb(&list, wanted, driver, &sink, &game);
                Ok(())
            }),
        }
    }
}

/// Gives a driver of its own to each socket that a likely board is plugged into.
fn watch_usb(
    list: &UsbList,
    wanted: Option<BoardKind>,
    driver: &Driver,
    sink: &BoardSink,
    game: &GameLookup,
) {
    let (mut sockets, mut drivers) = (BTreeSet::new(), Drivers::default());
    while !driver.is_stopped() {
        let survey = driver.take_survey();
        for device in list() {
            let is_wanted = |&kind: &BoardKind| wanted.is_none_or(|wanted| wanted == kind);
            if device.could_be().iter().any(is_wanted) && sockets.insert(device.socket.clone()) {
                let attempt =
                    watch_socket(list.clone(), device, wanted, sink.clone(), game.clone());
                drivers.start(Port::Board, survey.clone(), attempt);
            }
        }
        drop(survey);
        let mut statuses = drivers.status().into_iter();
        let best = statuses
            .clone()
            .find(|it| matches!(it, PortStatus::Watching(..)));
        match best.or(statuses.next()) {
            // Its own driver has logged it.
            Some(status) => *driver.status() = status,
            None => driver.report(PortStatus::Waiting(Port::Board, PortError::NoBoard)),
        }
        driver.pause(MAX_RETRY_DELAY);
    }
}

fn watch_socket(
    list: UsbList,
    device: UsbDevice,
    wanted: Option<BoardKind>,
    sink: BoardSink,
    game: GameLookup,
) -> impl FnMut(&Driver) -> Result<(), PortError> + Send {
    let id = BoardId::socket(&device);
    let own = sink.of(id.clone());
    let in_socket =
        move || Vec::from_iter(list().into_iter().find(|it| it.socket == device.socket));
    let mut finder = BoardFinder::new(in_socket, wanted, None);
    move |driver| match finder.find(driver) {
        Err(PortError::Chain(path)) => chain::run(port::open(Device::Chain, &path)?, driver, &sink),
        Err(error) => Err(error),
        Ok(opened) => {
            // Its first signal has its game taken up, which must come before that is asked for.
            let wiring = DeviceSignal::Wiring { clock_port: false };
            sink.send(id.clone(), Instant::now(), wiring);
            session::run(opened, driver, &own, false, &|| game(&id))
        }
    }
}
