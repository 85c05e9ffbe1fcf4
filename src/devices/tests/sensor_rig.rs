//! Sensors with a made-up DGT board and clock, in made-up time.

use boardwatch_core::Input;
use boardwatch_core::time::{Millis, Moment};
use shakmaty::{Board, Piece, Square};

use super::{RefereeInputs, from_a8, square};
use crate::devices::{BoardKind, Device, DeviceSignal, Sensors};

pub const DGT: Device = Device::Board(BoardKind::Dgt);

/// Status bytes of the clock.
pub const STOPPED: u8 = 0x00;
pub const LEFT_RUNS: u8 = 0x01;
pub const RIGHT_RUNS: u8 = 0x03;
pub const NO_CLOCK: u8 = 0x20;

pub struct SensorRig {
    pub sensors: Sensors,
    pub inputs: RefereeInputs,
    pub now: Moment,
    /// The pieces, on the squares as the board names them.
    pub sensed: Board,
    /// Seconds on the left and on the right.
    pub times: [u16; 2],
    /// The flag bits on the left and on the right.
    pub flags: [u8; 2],
}

fn code(piece: Option<Piece>) -> u8 {
    piece.map_or(0, |piece| " PRNBKQprnbkq".find(piece.char()).unwrap() as u8)
}

impl SensorRig {
    pub fn empty() -> Self {
        Self {
            sensors: Sensors::default(),
            inputs: RefereeInputs::default(),
            now: Moment(0),
            sensed: Board::empty(),
            times: [300, 180],
            flags: [0; 2],
        }
    }

    /// A rig with the pieces set up and the clock stopped.
    pub fn new() -> Self {
        let mut rig = Self::empty();
        rig.dump(Board::new());
        rig.clock(STOPPED);
        rig
    }

    pub fn wait(&mut self, length: Millis) {
        self.now = self.now + length;
    }

    pub fn signal(&mut self, signal: &DeviceSignal) {
        self.sensors
            .handle(self.now, signal)
            .for_each(|input| self.inputs.take(input));
    }

    pub fn relay(&mut self, input: Input) {
        self.sensors
            .relay(self.now, input)
            .for_each(|input| self.inputs.take(input));
    }

    pub fn read(&mut self, device: Device, bytes: impl Into<Vec<u8>>) {
        self.signal(&DeviceSignal::Bytes(device, bytes.into()));
    }

    /// Restarts the sensors, with only what a daemon would have stored.
    pub fn restart(&mut self) {
        let stored = serde_json::to_string(self.sensors.calibration()).unwrap();
        (self.sensors, self.inputs) = Default::default();
        self.sensors.restore(serde_json::from_str(&stored).unwrap());
    }

    pub fn dump(&mut self, board: Board) {
        let mut message = vec![0x86, 0, 67];
        message.extend(from_a8().map(|square| code(board.piece_at(square))));
        self.sensed = board;
        self.read(DGT, message);
    }

    pub fn set(&mut self, square: Square, piece: Option<Piece>) {
        self.sensed.discard_piece_at(square);
        self.sensed.extend(piece.map(|piece| (square, piece)));
        self.read(
            DGT,
            [0x8e, 0, 5, square.flip_vertical().into(), code(piece)],
        );
    }

    /// Thinks for three seconds, and moves.
    pub fn play(&mut self, squares: &str) {
        self.wait(3000);
        self.play_at_once(squares);
    }

    pub fn play_at_once(&mut self, squares: &str) {
        let (from, to) = (square(&squares[..2]), square(&squares[2..]));
        let piece = self.sensed.piece_at(from);
        self.set(from, None);
        self.wait(300);
        self.set(to, piece);
    }

    /// Clears the board, and sets it up a piece at a time.
    pub fn set_up(&mut self, board: Board) {
        for square in self.sensed.occupied() {
            self.set(square, None);
        }
        for (square, piece) in board {
            self.wait(300);
            self.set(square, Some(piece));
        }
    }

    pub fn clock_message(&self, status: u8) -> Vec<u8> {
        let bcd = |value: u16| (value / 10 * 16 + value % 10) as u8;
        let [left, right] = [0, 1].map(|half| {
            let time = self.times[half];
            [self.flags[half], bcd(time / 60), bcd(time % 60)]
        });
        [&[0x8d, 0, 10][..], &right, &left, &[status]].concat()
    }

    pub fn clock(&mut self, status: u8) {
        self.wait(400);
        self.read(DGT, self.clock_message(status));
    }

    /// Which half is shown as White's, by the times that the two start with.
    pub fn white_is_left(&self) -> bool {
        let clock = self.inputs.clock.expect("a clock reading");
        clock.left.white > clock.left.black
    }
}
