//! Reads the board and the clock for a moment, with the daemon's own drivers.

use std::sync::mpsc;
use std::time::{Duration, Instant};

use boardwatch_core::chess::Side;
use boardwatch_core::time::Moment;
use boardwatch_core::{ClockReading, EquipmentFault, Input};
use shakmaty::{Board, File, Piece, Rank, Square};

use super::{Finding, Level};
use crate::devices::{self, BoardSpec, ClockSpec, Device, Port, PortError, Sensors, Status};

/// Long enough for the last of the questions that find a board.
const PATIENCE: Duration = Duration::from_secs(12);
/// How long a device that has answered is read for: a slow board takes six scans to show.
const READ_FOR: Duration = Duration::from_secs(8);
/// Enough for a healthy one.
const GLANCE: Duration = Duration::from_secs(1);

pub fn plugged_in() -> Vec<Finding> {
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
        Level::Ok.of(
            "usb",
            format!("{path} is {vendor:04x}:{product:04x}, {guess}."),
        )
    };
    devices::usb_devices().into_iter().map(describe).collect()
}

pub fn look(board: Option<BoardSpec>, clock: Option<ClockSpec>) -> Vec<Finding> {
    let (began, (sender, arrivals)) = (Instant::now(), mpsc::channel());
    let sink = move |arrival| drop(sender.send(arrival));
    let watcher = match devices::watch(board.as_ref(), clock.as_ref(), sink) {
        Ok(watcher) => watcher,
        Err(error) => return vec![Level::Fault.of("ports", format!("{error}."))],
    };
    let mut seen = Seen::default();
    let mut settled = None;
    while !seen.is_enough(began, settled, &watcher.status()) {
        if let Ok(arrival) = arrivals.recv_timeout(Duration::from_millis(50)) {
            let now = Moment(0) + (arrival.at - began).as_millis().try_into().unwrap_or(0);
            let inputs: Vec<_> = seen.sensors.handle(now, &arrival.signal).collect();
            inputs.into_iter().for_each(|input| seen.take(input));
        }
        if watcher.status().iter().all(is_settled) {
            settled.get_or_insert_with(Instant::now);
        }
    }
    seen.findings(&watcher.status())
}

fn is_settled(status: &Status) -> bool {
    !matches!(
        status,
        Status::Starting | Status::Waiting(_, PortError::Unconfirmed(_))
    )
}

#[derive(Default)]
struct Seen {
    sensors: Sensors,
    board: Option<Board>,
    clock: Option<ClockReading>,
    faults: Vec<Finding>,
}

impl Seen {
    fn take(&mut self, input: Input) {
        match (input, &mut self.board) {
            (Input::Position(position), board) => *board = Some(position),
            (Input::Square(square, piece), Some(board)) => {
                board.discard_piece_at(square);
                board.extend(piece.map(|piece| (square, piece)));
            }
            (Input::Clock(reading), _) => self.clock = Some(reading),
            (Input::Fault(fault, text), _) => {
                let level = match fault {
                    EquipmentFault::UnsupportedBoard | EquipmentFault::LeverDisagrees => {
                        Level::Fault
                    }
                    _ => Level::Warning,
                };
                self.faults.push(level.of("health", text));
            }
            _ => {}
        }
    }

    /// `settled` is when every port had answered or failed.
    fn is_enough(&self, began: Instant, settled: Option<Instant>, ports: &[Status]) -> bool {
        let Some(read_for) = settled.map(|settled| settled.elapsed()) else {
            return began.elapsed() > PATIENCE;
        };
        let awaits_squares = self.board.is_none()
            && self.faults.is_empty()
            && matches!(ports, [Status::Watching(..), ..]);
        read_for
            > if awaits_squares || self.sensors.seems_slow() {
                READ_FOR
            } else {
                GLANCE
            }
    }

    fn findings(mut self, ports: &[Status]) -> Vec<Finding> {
        let mut findings = Vec::new();
        for (port, status) in [Port::Board, Port::Clock].into_iter().zip(ports) {
            findings.push(port_finding(port, status));
        }
        if let [Status::Watching(..), ..] = ports {
            findings.extend(self.squares());
        }
        // The last port is the one that the clock is read through.
        if let [.., Status::Watching(..)] = ports {
            findings.push(self.clock_finding(ports.len() > 1));
        }
        findings.append(&mut self.faults);
        findings
    }

    fn squares(&self) -> Option<Finding> {
        match &self.board {
            Some(board) => Some(Level::Ok.of("squares", diagram(board))),
            None => self.faults.is_empty().then(|| {
                let text =
                    "No position yet. Set up the pieces, so that an RFID board can learn them.";
                Level::Warning.of("squares", text)
            }),
        }
    }

    fn clock_finding(&self, has_port: bool) -> Finding {
        match self.clock {
            Some(reading) => Level::Ok.of("times", times(&reading)),
            None if self.sensors.hears_clock() => Level::Ok.of(
                "times",
                "The clock is read. Which half is White's shows at a press.",
            ),
            None if has_port => {
                Level::Warning.of("times", "No times. Switch the clock on, and set it.")
            }
            None => Level::Warning.of(
                "times",
                "No clock, so no flag will be seen. Plug one into a DGT board and switch it on, \
                 or name its port with --clock.",
            ),
        }
    }
}

fn port_finding(port: Port, status: &Status) -> Finding {
    let check = match port {
        Port::Board => "board",
        Port::Clock => "clock",
    };
    match status {
        Status::Watching(device, path) => {
            Level::Ok.of(check, format!("A {device} on {}.", path.display()))
        }
        Status::Waiting(_, why) => Level::Fault.of(check, format!("{why}.")),
        Status::Starting => Level::Fault.of(check, "It has not answered. Check the cable."),
    }
}

fn diagram(board: &Board) -> String {
    let row = |rank: Rank| {
        let letter = |file| {
            board
                .piece_at(Square::from_coords(file, rank))
                .map_or('.', Piece::char)
        };
        let letters = File::ALL.map(|file| letter(file).to_string());
        format!("{rank}  {}\n", letters.join(" "))
    };
    Rank::ALL.into_iter().rev().map(row).collect::<String>() + "   a b c d e f g h"
}

fn times(reading: &ClockReading) -> String {
    let [white, black] = Side::BOTH.map(|side| {
        let seconds = reading.left[side].max(0) / 1000;
        let flag = if reading.flags[side] {
            " (flag down)"
        } else {
            ""
        };
        format!(
            "{}:{:02}:{:02}{flag}",
            seconds / 3600,
            seconds / 60 % 60,
            seconds % 60
        )
    });
    match reading.running {
        Some(side) => format!("White {white}, Black {black}. {side}'s time is running."),
        None => format!("{white} and {black}, stopped."),
    }
}
