//! Players who act out a script at a simulated board, in real time.

mod games;

use std::io;
use std::thread::sleep;
use std::time::Duration;

use boardwatch_core::chess::Side;
use boardwatch_core::time::Millis;
use shakmaty::{Board, Piece, Square};

pub use games::GAMES;

use crate::devices::simulator::Simulator;

/// The pace of brisk blitz.
const CARRY_TIME: Millis = 300;
const TIME_TO_PRESS: Millis = 200;
const THINK_TIME: Millis = 500;
/// Time for an alert to be raised, and for the audience to read it.
const LINGER_TIME: Millis = 2_500;

/// One thing that the players do.
#[derive(Clone, Copy, Debug)]
pub enum DemoStep {
    /// Prints a line for the audience.
    Say(&'static str),
    /// Sets the clock to this much each, and starts it.
    StartClock(Millis),
    /// Moves a piece, legally or not, and presses the clock.
    Play(Square, Square),
    /// Moves a piece, and does not press the clock.
    Carry(Square, Square),
    Press(Side),
    /// Lifts a piece for this long, and puts it back.
    Hold(Square, Millis),
    /// Knocks a piece over, so that it is not sensed.
    KnockOver(Square),
    StandUp(Square, Piece),
    Wait(Millis),
    /// Waits for an alert. The demo pauses longer here, so that a new TD can practise.
    Linger,
    /// Puts all the pieces back, and stops the clock.
    SetUp,
}

pub fn wait_until_watched(simulator: &Simulator) {
    while !simulator.is_watched() {
        wait(20);
    }
}

/// Acts out a script in real time. It stops early only if `say` fails.
pub fn play(
    simulator: &Simulator,
    script: &[DemoStep],
    mut say: impl FnMut(&str) -> io::Result<()>,
) -> io::Result<()> {
    for &step in script {
        match step {
            DemoStep::Say(words) => say(words)?,
            DemoStep::StartClock(each) => start_clock(simulator, each),
            DemoStep::Play(from, to) => {
                if let Some(piece) = carry(simulator, from, to, CARRY_TIME) {
                    press(simulator, piece.color.into());
                }
            }
            DemoStep::Carry(from, to) => _ = carry(simulator, from, to, CARRY_TIME),
            DemoStep::Press(side) => press(simulator, side),
            DemoStep::Hold(square, length) => _ = carry(simulator, square, square, length),
            DemoStep::KnockOver(square) => _ = simulator.lift(square),
            DemoStep::StandUp(square, piece) => simulator.place(square, piece),
            DemoStep::Wait(length) => wait(length),
            DemoStep::Linger => wait(LINGER_TIME),
            DemoStep::SetUp => {
                simulator.set_up(&Board::new());
                simulator.pause_clock();
            }
        }
    }
    Ok(())
}

fn start_clock(simulator: &Simulator, each: Millis) {
    simulator.set_times(each, each);
    wait(THINK_TIME);
    simulator.start_clock();
    wait(THINK_TIME);
}

fn carry(simulator: &Simulator, from: Square, to: Square, length: Millis) -> Option<Piece> {
    let piece = simulator.lift(from)?;
    wait(length);
    simulator.place(to, piece);
    wait(TIME_TO_PRESS);
    Some(piece)
}

fn press(simulator: &Simulator, side: Side) {
    simulator.press(side);
    wait(THINK_TIME);
}

fn wait(length: Millis) {
    sleep(Duration::from_millis(length.unsigned_abs()));
}
