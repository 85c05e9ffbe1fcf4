//! What a port's thread shares with the rest of the program: its status and its stop.

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use super::port::PortError;
use crate::devices::{Device, DeviceSignal, Port};

/// A signal, stamped as it arrived. Each port has its own thread, so the stamps of two ports can
/// reach the sink slightly out of order.
#[derive(Clone, Debug)]
pub struct StampedSignal {
    pub at: Instant,
    pub signal: DeviceSignal,
}

/// How a port is doing. It prints as a line for a log or a status.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum PortStatus {
    Starting,
    Watching(Device, PathBuf),
    Waiting(Port, PortError),
}

impl std::fmt::Display for PortStatus {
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

/// Takes one device's signals, as each arrives.
pub type SignalSink = Arc<dyn Fn(StampedSignal) + Send + Sync>;

pub struct Driver {
    pub port: Port,
    stopped: AtomicBool,
    has_watched: AtomicBool,
    status: Mutex<PortStatus>,
    /// Held until the driver has found its boards, or failed to, for the first time.
    survey: Mutex<Option<Arc<SurveyGuard>>>,
}

/// Runs its function once every driver that holds it has reported.
pub struct SurveyGuard(pub Box<dyn Fn() + Send + Sync>);

impl Drop for SurveyGuard {
    fn drop(&mut self) {
        self.0();
    }
}

impl Driver {
    pub fn new(port: Port, survey: Option<Arc<SurveyGuard>>) -> Self {
        Self {
            port,
            stopped: AtomicBool::new(false),
            has_watched: AtomicBool::new(false),
            status: Mutex::new(PortStatus::Starting),
            survey: Mutex::new(survey),
        }
    }

    pub fn take_survey(&self) -> Option<Arc<SurveyGuard>> {
        (self.survey.lock().unwrap_or_else(PoisonError::into_inner)).take()
    }

    pub fn stop(&self) {
        self.stopped.store(true, Ordering::Relaxed);
    }

    pub fn is_stopped(&self) -> bool {
        self.stopped.load(Ordering::Relaxed)
    }

    pub fn pause(&self, length: Duration) {
        let end = Instant::now() + length;
        while !self.is_stopped() && Instant::now() < end {
            thread::park_timeout(end.saturating_duration_since(Instant::now()));
        }
    }

    pub fn status(&self) -> std::sync::MutexGuard<'_, PortStatus> {
        self.status.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn is_watching(&self) -> bool {
        matches!(*self.status(), PortStatus::Watching(..))
    }

    /// Whether it has ever been watching.
    pub fn has_watched(&self) -> bool {
        self.has_watched.load(Ordering::Relaxed)
    }

    /// Sets the status. Only a change is logged, so that a night without a board writes one line.
    pub fn report(&self, status: PortStatus) {
        if self.is_stopped() || *self.status() == status {
            return;
        }
        match status {
            PortStatus::Waiting(..) => tracing::warn!("{status}"),
            _ => tracing::info!("{status}"),
        }
        *self.status() = status;
        (self.has_watched).fetch_or(self.is_watching(), Ordering::Relaxed);
        drop(self.take_survey());
    }
}
