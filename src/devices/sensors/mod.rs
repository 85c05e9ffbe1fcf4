//! From what the drivers report to what the referee is told. No I/O, and it is told the time.

mod calibration;
mod clock_cable;
mod clock_side;
mod flags;
mod health;
mod lever;
mod orientation;
mod piece_set;
mod squares;
mod tag_filter;
mod tag_reader;

use boardwatch_core::EquipmentFault::{
    BoardBattery, ClockBattery, LeverDisagrees, SlowBoard, UnknownPiece, UnsupportedBoard,
};
use boardwatch_core::chess::Side;
use boardwatch_core::time::Moment;
use boardwatch_core::{ClockReading, EquipmentFault, Input};
use shakmaty::{Board, Piece, Square};

pub use calibration::Calibration;

use self::clock_cable::CableFilter;
use self::clock_side::ClockSideTracker;
use self::flags::FlagCheck;
use self::health::{FaultTracker, ScanTimer};
use self::lever::LeverCheck;
use self::orientation::OrientationTracker;
use self::squares::{only_change, set_square};
use self::tag_reader::TagReader;
use super::protocols::{ClockFace, Decoder, DeviceMessage, TagScan, occupancy_only};
use super::{Device, DeviceSignal, Port};

/// As many changes as a DGT board's log can hold.
const MAX_LOGGED: usize = 4_096;

/// Decodes a board and a clock, and puts White at the bottom and the clock's halves in colours.
#[derive(Default)]
pub struct Sensors {
    calibration: Calibration,
    board: BoardSensorState,
    clock: ClockSensorState,
    /// The decoder of a clock on a port of its own.
    clock_decoder: PortDecoder,
    clock_has_port: bool,
    orientation: OrientationTracker,
    clock_side: ClockSideTracker,
    flags: FlagCheck,
    health: FaultTracker,
    inputs: Vec<Input>,
}

/// What is known of the board. It is forgotten when the board is lost.
#[derive(Default)]
struct BoardSensorState {
    decoder: PortDecoder,
    /// The squares as the board names them, once it has sent them all.
    sensed: Option<Board>,
    /// The squares as the referee was last told them.
    shown: Option<Board>,
    sends_changes: bool,
    /// What a DGT board has logged before giving its squares, as it names them.
    log: Vec<(Square, Option<Piece>)>,
    tags: TagReader,
    scan_timer: ScanTimer,
}

/// What is known of the clock. It is forgotten when the clock is lost.
#[derive(Default)]
struct ClockSensorState {
    shown: Option<ClockReading>,
    face: Option<ClockFace>,
    lever: LeverCheck,
    cable: CableFilter,
}

#[derive(Default)]
struct PortDecoder(Option<(Device, Box<dyn Decoder>)>);

impl PortDecoder {
    fn decode(&mut self, device: Device, bytes: &[u8]) -> Vec<DeviceMessage> {
        self.0.take_if(|(current, _)| *current != device);
        let fresh = || (device, (device.protocol().decoder)());
        let mut messages = Vec::new();
        let (_, decoder) = self.0.get_or_insert_with(fresh);
        decoder.decode(bytes, &mut messages);
        messages
    }
}

impl Sensors {
    /// The calibration, which must survive a restart. It changes a few times a game at most.
    pub fn calibration(&self) -> &Calibration {
        &self.calibration
    }

    /// Restores the calibration from before a restart.
    pub fn restore(&mut self, calibration: Calibration) {
        self.calibration = calibration;
    }

    /// Whether a clock is being read, even one whose halves have no colours yet.
    pub fn hears_clock(&self) -> bool {
        self.clock.face.is_some() || self.clock.shown.is_some()
    }

    /// Whether the last snapshot was late, so that more of them may show a slow board.
    pub fn seems_slow(&self) -> bool {
        self.board.scan_timer.is_late()
    }

    /// The inputs that follow from a driver's signal. Most reads give none.
    pub fn handle(
        &mut self,
        now: Moment,
        signal: &DeviceSignal,
    ) -> impl Iterator<Item = Input> + '_ {
        if self.clock.cable.is_overdue(now) {
            self.believe_lever();
        }
        match *signal {
            DeviceSignal::Wiring { clock_port } => self.clock_has_port = clock_port,
            DeviceSignal::Connected(_) => {}
            DeviceSignal::Limits(limits) => self.pass_on(now, Input::Source(limits)),
            DeviceSignal::Late(by) => self.pass_on(now, Input::Late(by)),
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
            input => self.pass_on(now, input),
        }
        self.inputs.drain(..)
    }

    /// The inputs that were being kept back, now that no more signals will come.
    pub fn finish(&mut self) -> impl Iterator<Item = Input> + '_ {
        self.believe_lever();
        self.inputs.drain(..)
    }

    fn pass_on(&mut self, now: Moment, input: Input) {
        self.believe_lever();
        self.observe(now, &input);
        self.inputs.push(input);
    }

    fn observe(&mut self, now: Moment, input: &Input) {
        match *input {
            Input::Position(ref board) => self.clock_side.see_board(now, board),
            Input::Square(square, piece) => self.clock_side.see_square(now, square, piece),
            Input::Clock(_) => self.clock_has_port = true,
            Input::Game(ref fen) => {
                let setup = fen.as_setup();
                self.orientation.expect(setup.board.clone());
                if let Some(sensed) = self.board.sensed.clone() {
                    self.show(now, sensed, true);
                }
                self.clock_side
                    .expect(setup.board.clone(), setup.turn.into());
            }
            Input::Restart => {
                *self = Self {
                    calibration: std::mem::take(&mut self.calibration),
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
                self.board = BoardSensorState::default();
                self.inputs.push(Input::BoardLost);
                if !self.clock_has_port {
                    self.lose_clock_if_seen();
                }
            }
            Port::Clock => {
                self.clock_decoder = PortDecoder::default();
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

    /// Forgets the clock, and says whether the referee knew of it.
    fn forget_clock(&mut self) -> bool {
        self.clock_side.lower_confidence();
        std::mem::take(&mut self.clock).shown.is_some()
    }

    fn decode(&mut self, now: Moment, device: Device, bytes: &[u8]) {
        if device.port() == Port::Clock {
            if !std::mem::replace(&mut self.clock_has_port, true) && self.forget_clock() {
                self.inputs.push(Input::ClockTurned);
            }
            for message in self.clock_decoder.decode(device, bytes) {
                self.read_clock(now, message);
            }
            return;
        }
        for message in self.board.decoder.decode(device, bytes) {
            if matches!(message, DeviceMessage::Snapshot(_) | DeviceMessage::Tags(_)) {
                self.check(now, UnsupportedBoard, None);
                if device.protocol().streams {
                    let fault = self.board.scan_timer.snapshot(now);
                    self.check(now, SlowBoard, fault);
                }
            }
            // A board on its own port gives its log as a chained one does, and then goes on by itself.
            if let (None, &DeviceMessage::Square(square, piece)) = (&self.board.sensed, &message)
                && (device == Device::Chain || !self.board.log.is_empty())
                && self.board.log.len() < MAX_LOGGED
            {
                self.board.log.push((square, piece));
            }
            self.read_board(now, message);
        }
    }

    fn read_board(&mut self, now: Moment, message: DeviceMessage) {
        match message {
            DeviceMessage::Snapshot(board) => self.snapshot(now, board),
            DeviceMessage::Square(square, piece) => self.square(now, square, piece),
            DeviceMessage::ResultPiece(result) => {
                let before = std::mem::replace(&mut self.calibration.result_piece, result);
                if before != result {
                    self.believe_lever();
                    self.inputs.push(Input::ResultPiece(result));
                }
            }
            DeviceMessage::Tags(scan) => self.tags(now, &scan),
            DeviceMessage::Battery { percent, charging } => {
                self.check(now, BoardBattery, health::battery(percent, charging));
            }
            DeviceMessage::Latency(latency) => self.check(now, SlowBoard, health::slow(latency)),
            DeviceMessage::OccupancyOnly(model) => {
                self.check(now, UnsupportedBoard, Some(occupancy_only(model)));
                self.lose_squares();
            }
            message if !self.clock_has_port => self.read_clock(now, message),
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

    fn tags(&mut self, now: Moment, scan: &TagScan) {
        let read = self.board.tags.read(now, scan, &mut self.calibration);
        self.check(now, UnknownPiece, read.fault);
        if let Some(board) = read.board {
            self.snapshot(now, board);
        }
    }

    /// Tells the referee how the squares have changed.
    fn show(&mut self, now: Moment, sensed: Board, after_gap: bool) {
        let was_sideways = self.calibration.sideways;
        let board = self
            .orientation
            .orient(&sensed, after_gap, &mut self.calibration);
        let is_sideways = self.calibration.sideways;
        // After a gap the calibration may be a stored one, of which the referee has not heard.
        if is_sideways != was_sideways || (is_sideways && after_gap) {
            self.believe_lever();
            self.inputs.push(Input::Sideways(is_sideways));
        }
        let mut log = std::mem::take(&mut self.board.log);
        if !log.is_empty() && !is_sideways {
            if self.calibration.turned == Some(true) {
                log.iter_mut().for_each(|it| it.0 = it.0.rotate_180());
            }
            self.inputs.push(Input::Log(log));
        }
        self.board.sensed = Some(sensed);
        let shown = self.board.shown.replace(board.clone());
        if shown.as_ref() != Some(&board) {
            self.believe_lever();
            self.clock_side.see_board(now, &board);
            self.inputs
                .push(match shown.and_then(|shown| only_change(&shown, &board)) {
                    Some((square, piece)) => Input::Square(square, piece),
                    None => Input::Position(board),
                });
        }
    }

    fn read_clock(&mut self, now: Moment, message: DeviceMessage) {
        match message {
            DeviceMessage::Face(face) if self.clock.cable.admits(face) => {
                self.believe_lever();
                if self.is_unexplained_press(now, &face) {
                    self.clock.cable.doubt(now, face);
                } else {
                    self.face(now, face);
                }
            }
            DeviceMessage::Clock(reading) => self.show_clock(reading),
            DeviceMessage::NoClock => {
                self.lose_clock_if_seen();
                self.clock.cable.lose();
            }
            _ => {}
        }
    }

    /// Whether the lever has gone over, with nothing in the times or on the board to bear it out.
    fn is_unexplained_press(&self, now: Moment, face: &ClockFace) -> bool {
        let (Some(last), Some(white)) = (self.clock.lever.last(), self.calibration.white_half)
        else {
            return false;
        };
        last.running.is_some_and(|half| {
            let side = if half == white {
                Side::White
            } else {
                Side::Black
            };
            face.running == Some(!half)
                && (1..=last.dial(half).time).contains(&face.dial(half).time)
                && !self.clock_side.explains_press(now, side)
        })
    }

    /// Passes on a doubted press. Whatever else the referee is told must come after it.
    fn believe_lever(&mut self) {
        if let Some((at, face)) = self.clock.cable.release() {
            self.face(at, face);
        }
    }

    fn face(&mut self, now: Moment, face: ClockFace) {
        let face = self.clock.lever.confirm(face);
        let face = self.flags.confirm(now, face, self.clock.face.is_none());
        self.check(now, ClockBattery, health::clock_battery(&face));
        self.check(now, LeverDisagrees, self.clock.lever.fault());
        let before = self.clock.face.replace(face);
        let was = self.calibration.white_half;
        let white = self.clock_side.white_half(now, before.as_ref(), &face, was);
        self.calibration.white_half = white;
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
        let open = &mut self.calibration.faults;
        let change = self.health.check(now, fault, text, open);
        self.inputs.extend(change);
    }
}
