//! Tells systemd how the daemon is doing. Outside systemd it does nothing.

use std::net::{SocketAddr, TcpListener};
use std::time::{Duration, Instant};
use std::{env, io};

use sd_notify::NotifyState;
use socket2::{Domain, Socket, Type};

const STATUS_EVERY: Duration = Duration::from_millis(500);

pub struct Systemd {
    /// How often to feed the watchdog, and when it last was.
    watchdog: Option<(Duration, Instant)>,
    status: String,
    status_checked: Instant,
}

impl Systemd {
    pub fn ready() -> Self {
        let status = "starting".to_owned();
        notify(&[NotifyState::Ready, NotifyState::Status(&status)]);
        Self {
            // A beat can come one tick late, and the disk may then be slow.
            watchdog: sd_notify::watchdog_enabled().map(|limit| (limit / 4, Instant::now())),
            status,
            status_checked: Instant::now(),
        }
    }

    /// Call [`Self::alive`] at least this often.
    pub fn longest_silence(&self) -> Duration {
        self.watchdog.map_or(Duration::MAX, |(every, _)| every)
    }

    /// Only the referee's loop calls this, so a daemon that has stopped refereeing is restarted.
    pub fn alive(&mut self, status: impl FnOnce() -> String) {
        if let Some((every, fed)) = &mut self.watchdog
            && fed.elapsed() >= *every
        {
            *fed = Instant::now();
            notify(&[NotifyState::Watchdog]);
        }
        if self.status_checked.elapsed() >= STATUS_EVERY {
            self.status_checked = Instant::now();
            // A path with a newline in it would end the message.
            let status = status().replace('\n', " ");
            if status != self.status {
                notify(&[NotifyState::Status(&status)]);
                self.status = status;
            }
        }
    }

    pub fn stopping(self) {
        notify(&[NotifyState::Stopping]);
    }
}

/// A service starts before the network, so it listens on an address that the machine is yet to get.
/// `None` outside systemd, where such an address is more likely a slip.
pub fn listen_ahead(address: SocketAddr) -> Option<TcpListener> {
    env::var_os("NOTIFY_SOCKET")?;
    let listen = || -> io::Result<_> {
        let socket = Socket::new(Domain::for_address(address), Type::STREAM, None)?;
        socket.set_reuse_address(true)?;
        match address {
            SocketAddr::V4(_) => socket.set_freebind_v4(true)?,
            SocketAddr::V6(_) => socket.set_freebind_v6(true)?,
        }
        socket.bind(&address.into())?;
        socket.listen(128)?;
        Ok(socket.into())
    };
    let listener = listen().ok()?;
    tracing::warn!(
        "nobody can connect until this machine has the address {}",
        address.ip()
    );
    Some(listener)
}

fn notify(state: &[NotifyState<'_>]) {
    if let Err(error) = sd_notify::notify(state) {
        tracing::debug!("systemd cannot be reached: {error}");
    }
}
