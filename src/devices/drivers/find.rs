//! Finding a board that nobody named: by USB id, and then by its protocol, since ids are generic.
//!
//! One maker's question can be another's command. So a port is listened to first, then asked
//! DGT's question, and asked Millennium's only when it has kept silent several times. Either question
//! can reset a board on a chain, so a chain is ruled out before them.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use serialport::{SerialPort, SerialPortType, TTYPort};

use super::connection::DeviceConnection;
use super::dgt_line::{BoardCount, DgtLine};
use super::driver::Driver;
use super::port::{self, OpenPort, PortError, is_same_port};
use super::usb;
use crate::devices::protocols::{DeviceMessage, dgt, is_chessnut};
use crate::devices::{BoardKind, Device};

/// Time for two frames from the slowest board, even one that restarts on being opened.
const CERTABO_WAIT: Duration = Duration::from_secs(5);
const MILLENNIUM_WAIT: Duration = Duration::from_millis(1_200);
const ANSWER_WAIT: Duration = Duration::from_millis(800);
/// How often a port must keep silent before it is asked Millennium's question.
const SILENCES_BEFORE_MILLENNIUM: u32 = 2;

/// A USB serial port, or a HID board.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UsbDevice {
    pub path: PathBuf,
    /// The USB vendor and product ids.
    pub id: (u16, u16),
    /// Its maker's name and its own, as far as it gives them.
    pub name: String,
    /// Where it is plugged in, as Linux writes that: `1-1.2`.
    pub socket: String,
}

impl UsbDevice {
    /// The kinds of board that have this device's id.
    pub fn could_be(&self) -> Vec<BoardKind> {
        let has_id = |&kind: &BoardKind| match kind {
            BoardKind::Chessnut => is_chessnut(self.id),
            BoardKind::Dgt if self.id == dgt::SHARED_USB_ID => self.name.contains("DGT"),
            kind => Device::Board(kind).protocol().usb_ids.contains(&self.id),
        };
        BoardKind::ALL.into_iter().filter(has_id).collect()
    }
}

/// The USB serial ports and HID boards that are plugged in. None is opened.
pub fn usb_devices() -> Vec<UsbDevice> {
    let mut devices = usb::list();
    devices.retain(|device| is_chessnut(device.id));
    // serialport panics where there is no such directory.
    if Path::new("/sys/class/tty").read_dir().is_ok() {
        for port in serialport::available_ports().unwrap_or_default() {
            if let SerialPortType::UsbPort(usb) = port.port_type {
                let (path, names) = (
                    PathBuf::from(port.port_name),
                    [usb.manufacturer, usb.product],
                );
                devices.push(UsbDevice {
                    id: (usb.vid, usb.pid),
                    name: names.map(Option::unwrap_or_default).join(" "),
                    socket: socket_of(&path).unwrap_or_else(|| path.display().to_string()),
                    path,
                });
            }
        }
    }
    devices.sort_by(|a, b| a.path.cmp(&b.path));
    devices
}

/// The socket that a serial port is in. The ports of one adapter differ in their interface.
fn socket_of(port: &Path) -> Option<String> {
    let device = Path::new("/sys/class/tty")
        .join(port.file_name()?)
        .join("device");
    let device = device.canonicalize().ok()?;
    let interface = (device.ancestors()).find(|it| it.join("bInterfaceNumber").exists())?;
    let name = interface.file_name()?.to_str()?;
    Some(name.trim_end_matches(":1.0").to_owned())
}

pub struct BoardFinder {
    list: Box<dyn Fn() -> Vec<UsbDevice> + Send>,
    wanted: Option<BoardKind>,
    clock: Option<PathBuf>,
    /// How often each port has been tried without an answer, since it was plugged in.
    silences: HashMap<PathBuf, u32>,
}

impl BoardFinder {
    pub fn new(
        list: impl Fn() -> Vec<UsbDevice> + Send + 'static,
        wanted: Option<BoardKind>,
        clock: Option<PathBuf>,
    ) -> Self {
        Self {
            list: Box::new(list),
            wanted,
            clock,
            silences: HashMap::new(),
        }
    }

    /// Tries each USB device that could be a board, once.
    pub(super) fn find(&mut self, driver: &Driver) -> Result<OpenPort, PortError> {
        let mut devices = (self.list)();
        if let Some(clock) = &self.clock {
            devices.retain(|device| !is_same_port(clock, &device.path));
        }
        self.silences
            .retain(|path, _| devices.iter().any(|device| device.path == *path));
        let mut why = PortError::NoBoard;
        for device in devices {
            let kinds = device.could_be();
            if kinds.iter().any(|&kind| self.is_wanted(kind)) {
                match self.identify(&device.path, &kinds, driver) {
                    Ok(opened) => return Ok(opened),
                    // It says more than another port's silence does.
                    Err(_) if matches!(why, PortError::Chain(_)) => {}
                    Err(error) => why = error,
                }
            }
        }
        Err(why)
    }

    fn is_wanted(&self, kind: BoardKind) -> bool {
        self.wanted.is_none_or(|wanted| wanted == kind)
    }

    fn identify(
        &mut self,
        path: &Path,
        kinds: &[BoardKind],
        driver: &Driver,
    ) -> Result<OpenPort, PortError> {
        if kinds == [BoardKind::Chessnut] {
            return port::open(Device::Board(BoardKind::Chessnut), path);
        }
        let probes = probes(kinds, self.silences.get(path).copied().unwrap_or(0));
        let mut port = port::open_serial(path, 38_400)?;
        let failed = |error| PortError::from_io(path, &error);
        for probe in probes {
            probe.set_speed(&mut port).map_err(failed)?;
            if probe.kind == BoardKind::Dgt {
                let count = DgtLine::new(&mut port, driver).count_boards();
                match count.map_err(failed)? {
                    BoardCount::AtMostOne => {}
                    BoardCount::Chain => return Err(PortError::Chain(path.into())),
                    BoardCount::Unclear => return Err(PortError::Unconfirmed(path.into())),
                }
            }
            if probe.is_answered(&mut port, driver).map_err(failed)? {
                self.silences.remove(path);
                if !self.is_wanted(probe.kind) {
                    return Err(PortError::NoBoard);
                }
                return Ok(OpenPort {
                    device: Device::Board(probe.kind),
                    path: path.into(),
                    connection: Box::new(port),
                });
            }
        }
        *self.silences.entry(path.into()).or_default() += 1;
        Err(PortError::Unconfirmed(path.into()))
    }
}

/// One attempt to detect one kind of board on a port.
struct Probe {
    kind: BoardKind,
    ask: bool,
    wait: Duration,
}

fn probes(kinds: &[BoardKind], silences: u32) -> Vec<Probe> {
    let order = [
        (BoardKind::Certabo, false, CERTABO_WAIT),
        (BoardKind::Millennium, false, MILLENNIUM_WAIT),
        (BoardKind::Dgt, true, ANSWER_WAIT),
        (BoardKind::Millennium, true, ANSWER_WAIT),
    ];
    let mut probes = Vec::from(order.map(|(kind, ask, wait)| Probe { kind, ask, wait }));
    probes.truncate(if silences < SILENCES_BEFORE_MILLENNIUM {
        3
    } else {
        4
    });
    probes.retain(|probe| kinds.contains(&probe.kind));
    probes
}

impl Probe {
    fn set_speed(&self, port: &mut TTYPort) -> std::io::Result<()> {
        let baud = Device::Board(self.kind).protocol().baud;
        baud.map_or(Ok(()), |baud| Ok(port.set_baud_rate(baud)?))
    }

    fn is_answered(&self, port: &mut TTYPort, driver: &Driver) -> std::io::Result<bool> {
        let protocol = Device::Board(self.kind).protocol();
        if let Some(question) = protocol.probe.filter(|_| self.ask && !driver.is_stopped()) {
            port.send(&question())?;
        }
        let (mut decoder, mut messages) = ((protocol.decoder)(), Vec::new());
        let (began, mut buffer) = (Instant::now(), [0; 1024]);
        while began.elapsed() < self.wait && !driver.is_stopped() {
            let length = port.receive(&mut buffer)?;
            decoder.decode(&buffer[..length], &mut messages);
            if messages.drain(..).any(|message| proves_a_board(&message)) {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

/// Whether a message can come only from a board. A clock's messages prove nothing.
fn proves_a_board(message: &DeviceMessage) -> bool {
    use DeviceMessage::{OccupancyOnly, Snapshot, Tags, Version};
    matches!(message, Version | Snapshot(_) | Tags(_) | OccupancyOnly(_))
}
