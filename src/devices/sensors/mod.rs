//! From what the drivers report to what the referee is told. No I/O, and it is told the time.

mod clock_side;
mod health;
mod learnt;
mod lever;
mod orientation;
mod piece_set;
mod squares;
mod steady;

use boardwatch_core::time::Moment;
use boardwatch_core::{ClockReading, EquipmentFault, Input};
use shakmaty::{Board, Piece, Square};

pub use learnt::Calibration;

use self::clock_side::ClockSide;
use self::health::{Health, Pace};
use self::lever::Lever;
use self::orientation::Compass;
use self::piece_set::TagReader;
use self::squares::{only_change, set_square};
use super::protocols::{Decoder, Face, Reading, Scan, occupancy_only};
use super::{Device, DeviceSignal, Port};

/// Decodes a board and a clock, and puts White at the bottom and the clock's halves in colours.
#[derive(Default)]
pub struct Sensors {
    learnt: Calibration,
    board: BoardPort,
    clock: ClockState,
    /// The decoder of a clock on a port of its own.
    clock_decoder: Decoding,
    clock_has_port: bool,
    compass: Compass,
    clock_side: ClockSide,
    health: Health,
    inputs: Vec<Input>,
}

/// What is forgotten when the board is lost.
#[derive(Default)]
struct BoardPort {
    decoder: Decoding,
    /// The squares as the board names them, once it has sent them all.
    sensed: Option<Board>,
    /// The squares as the referee was last told them.
    shown: Option<Board>,
    sends_changes: bool,
    tags: TagReader,
    pace: Pace,
}

/// What is forgotten when the clock is lost.
#[derive(Default)]
struct ClockState {
    shown: Option<ClockReading>,
    face: Option<Face>,
    lever: Lever,
}

#[derive(Default)]
struct Decoding(Option<(Device, Box<dyn Decoder>)>);

impl Decoding {
    fn decode(&mut self, device: Device, bytes: &[u8]) -> Vec<Reading> {
        self.0.take_if(|(current, _)| *current != device);
        let fresh = || (device, (device.protocol().decoder)());
        let mut readings = Vec::new();
        self.0
            .get_or_insert_with(fresh)
            .1
            .decode(bytes, &mut readings);
        readings
    }
}

impl Sensors {
    /// What must survive a restart. It changes a few times a game at most.
    pub fn learnt(&self) -> &Calibration {
        &self.learnt
    }

    /// Carries on from what was learnt before a restart.
    pub fn recall(&mut self, learnt: Calibration) {
        self.learnt = learnt;
    }

    /// Whether a clock is being read, even one whose halves have no colours yet.
    pub fn hears_clock(&self) -> bool {
        self.clock.face.is_some() || self.clock.shown.is_some()
    }

    /// Whether the last snapshot was late, so that more of them may show a slow board.
    pub fn seems_slow(&self) -> bool {
        self.board.pace.is_late()
    }

    /// The inputs that follow from a driver's signal. Most reads give none.
    pub fn handle(
        &mut self,
        now: Moment,
        signal: &DeviceSignal,
    ) -> impl Iterator<Item = Input> + '_ {
        match *signal {
            DeviceSignal::Wiring { clock_port } => self.clock_has_port = clock_port,
            DeviceSignal::Connected(_) => {}
            DeviceSignal::Bytes(device, ref bytes) => self.decode(now, device, bytes),
            DeviceSignal::Lost(port) => self.lose(port),
        }
        self.inputs.drain(..)
    }

    /// Passes on an input that needs no decoding, along with any that follow from it. A `Game`,
    /// for one, may show that the board lies the other way round.
    pub fn relay(&mut self, now: Moment, input: Input) -> impl Iterator<Item = Input> + '_ {
        match input {
            Input::BoardLost => self.lose(Port::Board),
            Input::ClockLost => self.lose(Port::Clock),
            input => {
                self.take_note(now, &input);
                self.inputs.push(input);
            }
        }
        self.inputs.drain(..)
    }

    fn take_note(&mut self, now: Moment, input: &Input) {
        match *input {
            Input::Position(ref board) => self.clock_side.see_board(now, board),
            Input::Square(square, piece) => self.clock_side.see_square(now, square, piece),
            Input::Clock(_) => self.clock_has_port = true,
            Input::Game(ref fen) => {
                let setup = fen.as_setup();
                self.compass.expect(setup.board.clone());
                if let Some(sensed) = self.board.sensed.clone() {
                    self.show(now, sensed, true);
                }
                self.clock_side
                    .expect(setup.board.clone(), setup.turn.into());
            }
            Input::Restart => {
                *self = Self {
                    learnt: std::mem::take(&mut self.learnt),
                    clock_has_port: self.clock_has_port,
                    ..Self::default()
                };
            }
            _ => {}
        }
    }

    fn lose(&mut self, port: Port) {
        match port {
            Port::Board => {
                self.board = BoardPort::default();
                self.inputs.push(Input::BoardLost);
                if !self.clock_has_port {
                    self.lose_clock_if_seen();
                }
            }
            Port::Clock => {
                self.clock_decoder = Decoding::default();
                self.forget_clock();
                self.inputs.push(Input::ClockLost);
            }
        }
    }

    fn lose_clock_if_seen(&mut self) {
        if self.forget_clock() {
            self.inputs.push(Input::ClockLost);
        }
    }

    /// Says whether the referee knew of the clock.
    fn forget_clock(&mut self) -> bool {
        self.clock_side.doubt();
        std::mem::take(&mut self.clock).shown.is_some()
    }

    fn decode(&mut self, now: Moment, device: Device, bytes: &[u8]) {
        if device.port() == Port::Clock {
            if !std::mem::replace(&mut self.clock_has_port, true) && self.forget_clock() {
                self.inputs.push(Input::ClockTurned);
            }
            for reading in self.clock_decoder.decode(device, bytes) {
                self.read_clock(now, reading);
            }
            return;
        }
        for reading in self.board.decoder.decode(device, bytes) {
            if matches!(reading, Reading::Snapshot(_) | Reading::Tags(_)) {
                self.check(now, EquipmentFault::UnsupportedBoard, None);
                if device.protocol().streams {
                    let fault = self.board.pace.snapshot(now);
                    self.check(now, EquipmentFault::SlowBoard, fault);
                }
            }
            self.read_board(now, reading);
        }
    }

    fn read_board(&mut self, now: Moment, reading: Reading) {
        match reading {
            Reading::Snapshot(board) => self.snapshot(now, board),
            Reading::Square(square, piece) => self.square(now, square, piece),
            Reading::Tags(scan) => self.tags(now, &scan),
            Reading::Battery { percent, charging } => {
                self.check(
                    now,
                    EquipmentFault::BoardBattery,
                    health::battery(percent, charging),
                );
            }
            Reading::Latency(latency) => {
                self.check(now, EquipmentFault::SlowBoard, health::slow(latency))
            }
            Reading::OccupancyOnly(model) => {
                self.check(
                    now,
                    EquipmentFault::UnsupportedBoard,
                    Some(occupancy_only(model)),
                );
                self.lose_squares();
            }
            reading if !self.clock_has_port => self.read_clock(now, reading),
            _ => {}
        }
    }

    fn snapshot(&mut self, now: Moment, board: Board) {
        if let Some(sensed) = &self.board.sensed {
            if *sensed == board {
                return;
            }
            // Changes went unreported, as after a reset. Only a lift can be seen late and harm no one.
            let is_one_lift = matches!(only_change(sensed, &board), Some((_, None)));
            if self.board.sends_changes && !is_one_lift {
                self.lose_squares();
            }
        }
        self.show(now, board, self.board.shown.is_none());
    }

    fn lose_squares(&mut self) {
        self.board.sensed = None;
        if self.board.shown.take().is_some() {
            self.inputs.push(Input::BoardLost);
        }
    }

    fn square(&mut self, now: Moment, square: Square, piece: Option<Piece>) {
        self.board.sends_changes = true;
        if let Some(mut board) = self.board.sensed.clone() {
            set_square(&mut board, square, piece);
            self.show(now, board, false);
        }
    }

    fn tags(&mut self, now: Moment, scan: &Scan) {
        let turned = self.learnt.turned == Some(true);
        let read = self
            .board
            .tags
            .read(now, scan, &mut self.learnt.pieces, turned);
        self.check(now, EquipmentFault::UnknownPiece, read.fault);
        if let Some(board) = read.board {
            self.snapshot(now, board);
        }
    }

    /// Tells the referee how the squares have changed.
    fn show(&mut self, now: Moment, sensed: Board, afresh: bool) {
        let board = self
            .compass
            .orient(&sensed, afresh, &mut self.learnt.turned);
        self.board.sensed = Some(sensed);
        let shown = self.board.shown.replace(board.clone());
        if shown.as_ref() != Some(&board) {
            self.clock_side.see_board(now, &board);
            self.inputs
                .push(match shown.and_then(|shown| only_change(&shown, &board)) {
                    Some((square, piece)) => Input::Square(square, piece),
                    None => Input::Position(board),
                });
        }
    }

    fn read_clock(&mut self, now: Moment, reading: Reading) {
        match reading {
            Reading::Face(face) => self.face(now, face),
            Reading::Clock(reading) => self.show_clock(reading),
            Reading::NoClock => self.lose_clock_if_seen(),
            _ => {}
        }
    }

    fn face(&mut self, now: Moment, face: Face) {
        let face = self.clock.lever.confirm(face);
        self.check(
            now,
            EquipmentFault::ClockBattery,
            health::clock_battery(&face),
        );
        self.check(
            now,
            EquipmentFault::LeverDisagrees,
            self.clock.lever.fault(),
        );
        let before = self.clock.face.replace(face);
        let was = self.learnt.white_half;
        let white = self.clock_side.white_half(now, before.as_ref(), &face, was);
        self.learnt.white_half = white;
        if clock_side::assumed(white) != clock_side::assumed(was) {
            if was.is_some() || self.clock.shown.is_some() {
                self.inputs.push(Input::ClockTurned);
            }
            self.clock.shown = None;
        }
        // The reading before is given again in its true colours, so that a press is still one.
        let again = before.filter(|_| white != was);
        for face in again.iter().chain([&face]) {
            if let Some(reading) = clock_side::in_colours(face, white) {
                self.show_clock(reading);
            }
        }
    }

    fn show_clock(&mut self, reading: ClockReading) {
        if self.clock.shown.replace(reading) != Some(reading) {
            self.inputs.push(Input::Clock(reading));
        }
    }

    /// Notes whether `fault` is present now: `text` is what to tell the TD if so.
    fn check(&mut self, now: Moment, fault: EquipmentFault, text: Option<String>) {
        let news = self.health.check(now, fault, text, &mut self.learnt.faults);
        self.inputs.extend(news);
    }
}
