//! Real drivers and sensors, watching simulators.

use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use boardwatch_core::time::Moment;
use tempfile::TempDir;

use super::Told;
use crate::devices::drivers::watch_among;
use crate::devices::simulator::{BoardModel, Simulator};
use crate::devices::{Drivers, Sensors, StampedSignal, UsbDevice};

const DEADLINE: Duration = Duration::from_secs(60);

/// The directory must outlive the simulator.
pub fn simulate(model: BoardModel) -> (TempDir, Simulator) {
    let directory = TempDir::new().unwrap();
    let simulator = Simulator::start(model, directory.path().join("port")).unwrap();
    (directory, simulator)
}

pub fn spec(kind: &str, simulator: &Simulator) -> String {
    format!("{kind}:{}", simulator.path().display())
}

pub struct Rig {
    pub told: Told,
    watcher: Drivers,
    arrivals: Receiver<StampedSignal>,
    sensors: Sensors,
    began: Instant,
}

impl Rig {
    pub fn board(kind: &str, simulator: &Simulator) -> Self {
        Self::new(Vec::new, Some(spec(kind, simulator)), None)
    }

    pub fn new(
        list: impl Fn() -> Vec<UsbDevice> + Send + 'static,
        board: Option<String>,
        clock: Option<String>,
    ) -> Self {
        let (began, (sender, arrivals)) = (Instant::now(), mpsc::channel());
        let board = board.map(|spec| spec.parse().unwrap());
        let clock = clock.map(|spec| spec.parse().unwrap());
        let sink = move |arrival| drop(sender.send(arrival));
        Self {
            told: Told::default(),
            watcher: watch_among(list, board.as_ref(), clock.as_ref(), sink).unwrap(),
            arrivals,
            sensors: Sensors::default(),
            began,
        }
    }

    /// Takes what the drivers report until the condition holds.
    #[track_caller]
    pub fn until(&mut self, condition: impl Fn(&Told) -> bool) {
        self.run_until(|rig| condition(&rig.told));
    }

    #[track_caller]
    pub fn until_status(&mut self, words: &str) {
        self.run_until(|rig| {
            rig.watcher
                .status()
                .iter()
                .any(|status| status.to_string().contains(words))
        });
    }

    #[track_caller]
    fn run_until(&mut self, condition: impl Fn(&Self) -> bool) {
        let began = Instant::now();
        while !condition(self) {
            assert!(
                began.elapsed() < DEADLINE,
                "{:?}\n{:?}",
                self.watcher.status(),
                self.told
            );
            if let Ok(StampedSignal { at, signal }) =
                self.arrivals.recv_timeout(Duration::from_millis(20))
            {
                let now = Moment((at - self.began).as_millis() as i64);
                self.sensors
                    .handle(now, &signal)
                    .for_each(|input| self.told.take(input));
            }
        }
    }
}
