//! Tells systemd how the daemon is doing. Outside systemd it does nothing.

use std::time::{Duration, Instant};

use sd_notify::NotifyState;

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

fn notify(state: &[NotifyState<'_>]) {
    if let Err(error) = sd_notify::notify(state) {
        tracing::debug!("systemd cannot be reached: {error}");
    }
}
