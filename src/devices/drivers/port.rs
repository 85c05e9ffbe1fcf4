//! Opening a port, raw and exclusive, and why that can fail.

use std::fs::{File, TryLockError};
use std::io::{self, ErrorKind, Read, Write};
use std::os::unix::fs::{FileTypeExt, OpenOptionsExt};
use std::path::{Path, PathBuf};
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec};
use rustix::fs::OFlags;
use serialport::{ClearBuffer, SerialPort, TTYPort};

use super::connection::DeviceConnection;
use super::usb;
use crate::devices::Device;

/// The longest that a read waits.
pub const READ_WAIT: Duration = Duration::from_millis(100);

/// Why a device is not being watched, and what to do about it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum PortError {
    #[error("{0} does not exist. Check the cable and the path")]
    Missing(PathBuf),
    #[error(
        "no permission to open {0}. Add this user to the group that owns it (often dialout), or \
         install boardwatch's udev rules"
    )]
    Forbidden(PathBuf),
    #[error("{0} is in use by another program, perhaps another boardwatch. Stop that first")]
    Busy(PathBuf),
    #[error("{0} is named for both board and clock. A clock plugged into the board needs no port")]
    Shared(PathBuf),
    #[error("{0} is not a device. Serial ports have names like /dev/ttyACM0")]
    NotADevice(PathBuf),
    #[error("the {0} on {1} does not answer. Check that it is switched on, and is of that kind")]
    Silent(Device, PathBuf),
    #[error("what comes from {1} is not from a {0}. Check the kind and the path")]
    Garbled(Device, PathBuf),
    #[error("{0} failed ({1}). Check the cable")]
    Failed(PathBuf, String),
    #[error(
        "no board is found on USB. Plug one in, or name its port as in `--board dgt:/dev/ttyUSB0`"
    )]
    NoBoard,
    #[error("{0} has a board's USB id, but has not answered as one. Check that it is switched on")]
    Unconfirmed(PathBuf),
    #[error("{0} has a chain of DGT boards. Name it as `dgt-bus:{0}` to watch them all")]
    Chain(PathBuf),
    #[error("{0} is named twice")]
    NamedTwice(String),
    #[error(
        "LiveChess cannot be reached at {0} ({1}). Check that it is running, and that its \
         computer's firewall lets that port in"
    )]
    Unreachable(String, String),
    #[error("LiveChess at {0} has no active board. Check its own list of e-Boards")]
    NoActiveBoard(String),
}

impl PortError {
    pub(super) fn from_io(path: &Path, error: &io::Error) -> Self {
        match error.kind() {
            ErrorKind::NotFound => Self::Missing(path.into()),
            ErrorKind::PermissionDenied => Self::Forbidden(path.into()),
            ErrorKind::ResourceBusy => Self::Busy(path.into()),
            _ => Self::Failed(path.into(), error.to_string()),
        }
    }
}

pub struct OpenPort {
    pub device: Device,
    pub path: PathBuf,
    pub connection: Box<dyn DeviceConnection>,
}

pub fn open(device: Device, path: &Path) -> Result<OpenPort, PortError> {
    let failed = |error| PortError::from_io(path, &error);
    let connection: Box<dyn DeviceConnection> = match (device.protocol().baud, usb::address(path)) {
        (Some(baud), _) => Box::new(open_serial(path, baud)?),
        (None, Some(address)) => Box::new(usb::LibusbHid::open(address).map_err(failed)?),
        (None, None) => {
            check_is_device(path)?;
            Box::new(Hidraw::open(path).map_err(failed)?)
        }
    };
    Ok(OpenPort {
        device,
        path: path.into(),
        connection,
    })
}

/// Refuses an ordinary file, so that a mistyped path gets no commands written into it.
fn check_is_device(path: &Path) -> Result<(), PortError> {
    match path.metadata() {
        Ok(found) if found.file_type().is_char_device() => Ok(()),
        Ok(_) => Err(PortError::NotADevice(path.into())),
        Err(error) => Err(PortError::from_io(path, &error)),
    }
}

pub fn open_serial(path: &Path, baud: u32) -> Result<TTYPort, PortError> {
    check_is_device(path)?;
    let builder = serialport::new(path.to_string_lossy(), baud).timeout(READ_WAIT);
    // What was waiting is of unknown age, and what was echoed before raw mode would be commands.
    let flushed = |port: TTYPort| port.clear(ClearBuffer::All).map(|()| port);
    builder
        .open_native()
        .and_then(flushed)
        .map_err(|error| match error.kind() {
            // This is how serialport reports a lock.
            serialport::ErrorKind::NoDevice => PortError::Busy(path.into()),
            _ => PortError::from_io(path, &error.into()),
        })
}

/// Turns a wait that came to nothing into 0, and the end of the stream into an error.
fn received(read: io::Result<usize>) -> io::Result<usize> {
    match read {
        Ok(0) => Err(io::Error::other("hung up")),
        Err(error) if is_transient(&error) => Ok(0),
        read => read,
    }
}

/// Ignores a write that timed out. A device that needed the command will show as silent.
fn sent(write: io::Result<()>) -> io::Result<()> {
    match write {
        Err(error) if is_transient(&error) => Ok(()),
        write => write,
    }
}

fn is_transient(error: &io::Error) -> bool {
    use ErrorKind::{Interrupted, TimedOut, WouldBlock};
    matches!(error.kind(), TimedOut | Interrupted | WouldBlock)
}

impl DeviceConnection for TTYPort {
    fn receive(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        received(self.read(buffer))
    }

    fn send(&mut self, bytes: &[u8]) -> io::Result<()> {
        sent(self.write_all(bytes))
    }

    fn wait_at_most(&mut self, wait: Duration) -> io::Result<()> {
        Ok(self.set_timeout(wait)?)
    }
}

/// A HID device through the kernel's own driver, as `/dev/hidraw0`.
struct Hidraw(File);

impl Hidraw {
    fn open(path: &Path) -> io::Result<Self> {
        let flags = (OFlags::NONBLOCK | OFlags::NOCTTY).bits().cast_signed();
        let file = File::options()
            .read(true)
            .write(true)
            .custom_flags(flags)
            .open(path)?;
        match file.try_lock() {
            Ok(()) => Ok(Self(file)),
            Err(TryLockError::WouldBlock) => Err(ErrorKind::ResourceBusy.into()),
            Err(TryLockError::Error(error)) => Err(error),
        }
    }
}

impl DeviceConnection for Hidraw {
    fn receive(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let wait = Timespec::try_from(READ_WAIT).map_err(io::Error::other)?;
        let polled = rustix::event::poll(&mut [PollFd::new(&self.0, PollFlags::IN)], Some(&wait));
        received(
            polled
                .map_err(io::Error::from)
                .and_then(|_| self.0.read(buffer)),
        )
    }

    fn send(&mut self, bytes: &[u8]) -> io::Result<()> {
        sent(self.0.write_all(bytes))
    }
}

pub fn is_same_port(a: &Path, b: &Path) -> bool {
    a == b || matches!((a.canonicalize(), b.canonicalize()), (Ok(a), Ok(b)) if a == b)
}
