//! Keeps the report of this machine fresh, for the hub and the console.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use tokio::sync::watch;

use crate::backend::MachineReport;
use crate::devices::Drivers;
use crate::machine::health;

const LOOK_EVERY: Duration = Duration::from_secs(5);

pub type LatestReport = watch::Receiver<Option<MachineReport>>;

pub struct MachineMonitor {
    state_dir: PathBuf,
    looked: Option<Instant>,
    report: watch::Sender<Option<MachineReport>>,
}

impl MachineMonitor {
    pub fn new(state_dir: &Path) -> Self {
        Self {
            state_dir: state_dir.to_owned(),
            looked: None,
            report: watch::Sender::default(),
        }
    }

    pub fn latest(&self) -> LatestReport {
        self.report.subscribe()
    }

    pub fn look_if_due(&mut self, drivers: &Drivers) {
        if self.looked.is_some_and(|at| at.elapsed() < LOOK_EVERY) {
            return;
        }
        self.looked = Some(Instant::now());
        let report = MachineReport {
            version: env!("CARGO_PKG_VERSION").to_owned(),
            devices: drivers.status().iter().map(ToString::to_string).collect(),
            disk_free_mb: health::free_mb(&self.state_dir).ok(),
            under_voltage: health::under_voltage(Path::new("/")),
        };
        self.report.send_replace(Some(report.bounded()));
    }
}
