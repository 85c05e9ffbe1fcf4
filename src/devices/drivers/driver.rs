//! What a port's thread shares with the rest of the program: its signals, its status and its stop.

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

pub type SignalSink = Arc<dyn Fn(StampedSignal) + Send + Sync>;

pub struct Driver {
    pub port: Port,
    sink: SignalSink,
    stopped: AtomicBool,
    status: Mutex<PortStatus>,
}

impl Driver {
    pub fn new(port: Port, sink: SignalSink) -> Self {
        Self {
            port,
            sink,
            stopped: AtomicBool::new(false),
            status: Mutex::new(PortStatus::Starting),
        }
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

    pub fn send(&self, at: Instant, signal: DeviceSignal) {
        (self.sink)(StampedSignal { at, signal });
    }

    pub fn status(&self) -> std::sync::MutexGuard<'_, PortStatus> {
        self.status.lock().unwrap_or_else(PoisonError::into_inner)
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
    }
}
