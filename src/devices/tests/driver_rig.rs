//! Real drivers and sensors, watching simulators.

use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use boardwatch_core::time::Moment;
use shakmaty::Board;
use tempfile::TempDir;

use super::RefereeInputs;
use crate::devices::drivers::watch_among;
use crate::devices::simulator::{BoardModel, Simulator};
use crate::devices::{Drivers, Sensors, StampedSignal, UsbDevice};

const DEADLINE: Duration = Duration::from_secs(60);

/// A simulator, and the directory that must outlive it.
pub fn simulate(model: BoardModel) -> (TempDir, Simulator) {
    let directory = TempDir::new().unwrap();
    let simulator = Simulator::start(model, directory.path().join("port")).unwrap();
    (directory, simulator)
}

pub fn spec(kind: &str, simulator: &Simulator) -> String {
    format!("{kind}:{}", simulator.path().display())
}

pub struct DriverRig {
    pub inputs: RefereeInputs,
    drivers: Drivers,
    signals: Receiver<StampedSignal>,
    sensors: Sensors,
    began: Instant,
}

impl DriverRig {
    pub fn board(kind: &str, simulator: &Simulator) -> Self {
        Self::new(Vec::new, Some(spec(kind, simulator)), None)
    }

    pub fn new(
        list: impl Fn() -> Vec<UsbDevice> + Send + 'static,
        board: Option<String>,
        clock: Option<String>,
    ) -> Self {
        Self::in_game(list, board, clock, || None)
    }

    /// `game` gives the position on record.
    pub fn in_game(
        list: impl Fn() -> Vec<UsbDevice> + Send + 'static,
        board: Option<String>,
        clock: Option<String>,
        game: impl Fn() -> Option<Board> + Send + Sync + 'static,
    ) -> Self {
        let (began, (sender, signals)) = (Instant::now(), mpsc::channel());
        let board = board.map(|spec| spec.parse().unwrap());
        let clock = clock.map(|spec| spec.parse().unwrap());
        let sink = move |signal| drop(sender.send(signal));
        Self {
            inputs: RefereeInputs::default(),
            drivers: watch_among(list, board.as_ref(), clock.as_ref(), game, sink).unwrap(),
            signals,
            sensors: Sensors::default(),
            began,
        }
    }

    /// Takes what the drivers report until the condition holds.
    #[track_caller]
    pub fn until(&mut self, condition: impl Fn(&RefereeInputs) -> bool) {
        self.run_until(|rig| condition(&rig.inputs));
    }

    #[track_caller]
    pub fn until_status(&mut self, words: &str) {
        self.run_until(|rig| {
            rig.drivers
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
                self.drivers.status(),
                self.inputs
            );
            if let Ok(StampedSignal { at, signal }) =
                self.signals.recv_timeout(Duration::from_millis(20))
            {
                let now = Moment((at - self.began).as_millis() as i64);
                self.sensors
                    .handle(now, &signal)
                    .for_each(|input| self.inputs.take(input));
            }
        }
    }
}
