//! Reads the board and the clock for a moment, with the daemon's own drivers.

use std::sync::mpsc;
use std::time::{Duration, Instant};

use boardwatch_core::EquipmentFault::{LeverDisagrees, UnsupportedBoard};
use boardwatch_core::chess::Side;
use boardwatch_core::time::Moment;
use boardwatch_core::{ClockReading, Input};
use shakmaty::{Board, File, Piece, Rank, Square};

use super::diagnosis::{Diagnosis, fault, ok, warning};
use crate::devices::{self, BoardSpec, ClockSpec, Device, Port, PortError, PortStatus, Sensors};

/// How long to wait for a board: enough for the finder's last probe.
pub const FIND_TIMEOUT: Duration = Duration::from_secs(20);
/// How long a board that may be slow is read for. It takes six scans to show that.
const SLOW_READ: Duration = Duration::from_secs(8);
/// How long a healthy board is read for.
const QUICK_READ: Duration = Duration::from_secs(1);

pub fn plugged_in() -> Vec<Diagnosis> {
    let describe = |device: devices::UsbDevice| {
        let names: Vec<_> = device
            .could_be()
            .into_iter()
            .map(|kind| Device::Board(kind).to_string())
            .collect();
        let guess = match names.is_empty() {
            true => "not a board's id, so it is used only if named".into(),
            false => format!("the id of a {}", names.join(" or a ")),
        };
        let (path, (vendor, product)) = (device.path.display(), device.id);
        ok(
            "usb",
            format!("{path} is {vendor:04x}:{product:04x}, {guess}."),
        )
    };
    devices::usb_devices().into_iter().map(describe).collect()
}

pub fn check(board: Option<BoardSpec>, clock: Option<ClockSpec>) -> Vec<Diagnosis> {
    let (began, (sender, signals)) = (Instant::now(), mpsc::channel());
    let sink = move |stamped| drop(sender.send(stamped));
    let drivers = match devices::watch(board.as_ref(), clock.as_ref(), || None, sink) {
        Ok(drivers) => drivers,
        Err(error) => return vec![fault("ports", format!("{error}."))],
    };
    let mut survey = DeviceSurvey::default();
    let mut settled = None;
    while !survey.is_enough(began, settled, &drivers.status()) {
        if let Ok(stamped) = signals.recv_timeout(Duration::from_millis(50)) {
            let now = Moment(0) + (stamped.at - began).as_millis().try_into().unwrap_or(0);
            let inputs: Vec<_> = survey.sensors.handle(now, &stamped.signal).collect();
            inputs.into_iter().for_each(|input| survey.take(input));
        }
        if drivers.status().iter().all(is_settled) {
            settled.get_or_insert_with(Instant::now);
        }
    }
    survey.diagnoses(&drivers.status())
}

pub fn is_settled(status: &PortStatus) -> bool {
    !matches!(
        status,
        PortStatus::Starting | PortStatus::Waiting(_, PortError::Unconfirmed(_))
    )
}

#[derive(Default)]
struct DeviceSurvey {
    sensors: Sensors,
    board: Option<Board>,
    clock: Option<ClockReading>,
    faults: Vec<Diagnosis>,
}

impl DeviceSurvey {
    fn take(&mut self, input: Input) {
        match (input, &mut self.board) {
            (Input::Position(position), board) => *board = Some(position),
            (Input::Square(square, piece), Some(board)) => {
                board.discard_piece_at(square);
                board.extend(piece.map(|piece| (square, piece)));
            }
            (Input::Clock(reading), _) => self.clock = Some(reading),
            (Input::Fault(UnsupportedBoard | LeverDisagrees, text), _) => {
                self.faults.push(fault("health", text))
            }
            (Input::Fault(_, text), _) => self.faults.push(warning("health", text)),
            _ => {}
        }
    }

    /// Whether the devices have been read for long enough. `settled` is when the last port answered
    /// or failed.
    fn is_enough(&self, began: Instant, settled: Option<Instant>, ports: &[PortStatus]) -> bool {
        let Some(read_for) = settled.map(|settled| settled.elapsed()) else {
            return began.elapsed() > FIND_TIMEOUT;
        };
        let awaits_squares = self.board.is_none()
            && self.faults.is_empty()
            && matches!(ports, [PortStatus::Watching(..), ..]);
        read_for
            > if awaits_squares || self.sensors.seems_slow() {
                SLOW_READ
            } else {
                QUICK_READ
            }
    }

    fn diagnoses(mut self, ports: &[PortStatus]) -> Vec<Diagnosis> {
        let mut diagnoses = Vec::new();
        for (port, status) in [Port::Board, Port::Clock].into_iter().zip(ports) {
            diagnoses.push(port_diagnosis(port, status));
        }
        if let [PortStatus::Watching(..), ..] = ports {
            diagnoses.extend(self.squares());
        }
        // The last port is the one that the clock is read through.
        if let [.., PortStatus::Watching(..)] = ports {
            diagnoses.push(self.clock_diagnosis(ports.len() > 1));
        }
        diagnoses.append(&mut self.faults);
        diagnoses
    }

    fn squares(&self) -> Option<Diagnosis> {
        match &self.board {
            Some(board) => Some(ok("squares", diagram(board))),
            None => self.faults.is_empty().then(|| {
                let text =
                    "No position yet. Set up the pieces, so that an RFID board can learn them.";
                warning("squares", text)
            }),
        }
    }

    fn clock_diagnosis(&self, has_port: bool) -> Diagnosis {
        match self.clock {
            Some(reading) => ok("times", times(&reading)),
            None if self.sensors.hears_clock() => ok(
                "times",
                "The clock is read. Which half is White's shows at a press.",
            ),
            None if has_port => warning("times", "No times. Switch the clock on, and set it."),
            None => warning(
                "times",
                "No clock, so no flag will be seen. Plug one into a DGT board and switch it on, \
                 or name its port with --clock.",
            ),
        }
    }
}

pub fn port_diagnosis(port: Port, status: &PortStatus) -> Diagnosis {
    let check = match port {
        Port::Board => "board",
        Port::Clock => "clock",
    };
    match status {
        PortStatus::Watching(device, path) => {
            ok(check, format!("A {device} on {}.", path.display()))
        }
        PortStatus::Waiting(_, why) => fault(check, format!("{why}.")),
        PortStatus::Starting => fault(check, "It has not answered. Check the cable."),
    }
}

fn diagram(board: &Board) -> String {
    let row = |rank: Rank| {
        let pieces = File::ALL.map(|file| board.piece_at(Square::from_coords(file, rank)));
        let letters = pieces.map(|piece| piece.map_or('.', Piece::char).to_string());
        format!("{rank}  {}\n", letters.join(" "))
    };
    Rank::ALL.into_iter().rev().map(row).collect::<String>() + "   a b c d e f g h"
}

fn times(reading: &ClockReading) -> String {
    let [white, black] = Side::BOTH.map(|side| {
        let seconds = reading.left[side].max(0) / 1000;
        let is_down = reading.flags[side];
        let flag = if is_down { " (flag down)" } else { "" };
        let (hours, minutes) = (seconds / 3600, seconds / 60 % 60);
        format!("{hours}:{minutes:02}:{:02}{flag}", seconds % 60)
    });
    match reading.running {
        Some(side) => format!("White {white}, Black {black}. {side}'s time is running."),
        None => format!("{white} and {black}, stopped."),
    }
}
