//! The device's end of a pseudo-terminal.

use std::ffi::OsStr;
use std::io;
use std::os::fd::OwnedFd;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec};
use rustix::fs::{Mode, OFlags};
use rustix::pty::{self, OpenptFlags};
use rustix::termios::{self, OptionalActions};

/// A pseudo-terminal. serialport's own would leak into child processes, and so outlive being
/// unplugged.
pub struct Pty {
    device: OwnedFd,
    /// The host's end, held open so that the port outlasts each host that opens and closes it.
    host: OwnedFd,
}

impl Pty {
    /// Makes a pseudo-terminal, and a symlink to its host's end.
    pub fn open(link: &Path) -> io::Result<Self> {
        let device = pty::openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC)?;
        pty::grantpt(&device)?;
        pty::unlockpt(&device)?;
        rustix::io::ioctl_fionbio(&device, true)?;
        let name = pty::ptsname(&device, Vec::new())?;
        let flags = OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC;
        let host = rustix::fs::open(&name, flags, Mode::empty())?;
        let mut settings = termios::tcgetattr(&host)?;
        settings.make_raw();
        termios::tcsetattr(&host, OptionalActions::Now, &settings)?;
        std::os::unix::fs::symlink(OsStr::from_bytes(name.as_bytes()), link)?;
        Ok(Self { device, host })
    }

    /// The speed that the host has set.
    pub fn baud(&self) -> Option<u32> {
        Some(termios::tcgetattr(&self.host).ok()?.output_speed())
    }

    /// What the host has sent, waiting at most `wait` for it.
    pub fn read(&self, wait: Duration) -> Vec<u8> {
        // A real port stops being exclusive when its holder is killed. This one would not, since we
        // keep it open. Hosts still exclude each other by its lock.
        let _ = termios::ioctl_tiocnxcl(&self.host);
        let wait = Timespec::try_from(wait).ok();
        let _ = rustix::event::poll(
            &mut [PollFd::new(&self.device, PollFlags::IN)],
            wait.as_ref(),
        );
        let mut buffer = [0; 256];
        let length = rustix::io::read(&self.device, &mut buffer).unwrap_or(0);
        buffer[..length].to_vec()
    }

    /// Sends bytes to the host. As on a wire, what nobody is there to read is lost.
    pub fn write(&self, bytes: &[u8]) {
        if !bytes.is_empty() {
            let _ = rustix::io::write(&self.device, bytes);
        }
    }
}
