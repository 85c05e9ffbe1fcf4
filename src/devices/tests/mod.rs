//! Boards and clocks: the sensors on made-up bytes, and the drivers against the simulators.

mod chain;
mod clock_edges;
mod clock_side;
mod driver_rig;
mod drivers;
mod finding;
mod gaps;
mod health;
mod livechess;
#[path = "../../../tests/suite/devices/noise.rs"]
mod mangling;
mod noise;
mod orientation;
mod result_pieces;
mod rfid;
mod sensor_rig;
mod traces;
mod usb;

use boardwatch_core::chess::Side;
use boardwatch_core::time::Moment;
use boardwatch_core::{ClockReading, Input, SourceLimits};
use shakmaty::{Board, Square};

use super::{DeviceSignal, Sensors};

const AFTER_E4: &str = "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR";

fn board(fen: &str) -> Board {
    fen.parse().unwrap()
}

fn square(name: &str) -> Square {
    name.parse().unwrap()
}

fn turned(mut board: Board) -> Board {
    board.rotate_180();
    board
}

/// a8, b8 and so on to h1.
fn from_a8() -> impl Iterator<Item = Square> {
    Square::ALL.into_iter().map(Square::flip_vertical)
}

/// What a referee would know from the inputs so far.
#[derive(Debug, Default)]
struct RefereeInputs {
    board: Option<Board>,
    clock: Option<ClockReading>,
    limits: Option<SourceLimits>,
    /// How many reports were said to be late.
    late: usize,
    /// The squares of the last log of a gap.
    log: Vec<Square>,
    /// Who has pressed, in order.
    presses: Vec<Side>,
    /// Whose flag has come down, in order.
    falls: Vec<Side>,
    /// Every input that has no field above.
    others: Vec<String>,
    changes: usize,
}

impl RefereeInputs {
    fn take(&mut self, input: Input) {
        match input {
            Input::Position(board) => (self.board, self.changes) = (Some(board), self.changes + 1),
            Input::Square(square, piece) => {
                let board = self.board.as_mut().expect("a position comes first");
                board.discard_piece_at(square);
                board.extend(piece.map(|piece| (square, piece)));
                self.changes += 1;
            }
            Input::Clock(now) => {
                let is_new = |&side: &Side| {
                    now.flags[side] && !self.clock.is_some_and(|was| was.flags[side])
                };
                self.falls.extend(Side::BOTH.into_iter().filter(is_new));
                let was_running = self.clock.replace(now).and_then(|clock| clock.running);
                self.presses
                    .extend(was_running.filter(|&side| now.running == Some(!side)));
            }
            Input::Fault(fault, _) => self.others.push(format!("{fault:?}")),
            Input::Source(limits) => self.limits = Some(limits),
            Input::Late(_) => self.late += 1,
            Input::Log(changes) => self.log = changes.iter().map(|it| it.0).collect(),
            Input::Game(_) => {}
            other => {
                match other {
                    Input::BoardLost => self.board = None,
                    Input::ClockLost | Input::ClockTurned => self.clock = None,
                    _ => {}
                }
                self.others.push(format!("{other:?}"));
            }
        }
    }

    fn running(&self) -> Option<Side> {
        self.clock?.running
    }

    fn count(&self, others: &str) -> usize {
        self.others
            .iter()
            .filter(|inputs| *inputs == others)
            .count()
    }
}

/// One of a source's boards, as its sensors make it out.
#[derive(Default)]
struct SensedBoard {
    sensors: Sensors,
    inputs: RefereeInputs,
}

impl SensedBoard {
    fn take(&mut self, now: Moment, signal: &DeviceSignal) {
        for input in self.sensors.handle(now, signal) {
            self.inputs.take(input);
        }
    }
}
