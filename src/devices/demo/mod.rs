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
const IN_THE_AIR: Millis = 300;
const REACHING_THE_CLOCK: Millis = 200;
const THINKING: Millis = 500;
/// Long enough for the referee to speak, and for the audience to read it.
const LINGERING: Millis = 2_500;

/// One thing that the players do.
#[derive(Clone, Copy, Debug)]
pub enum DemoStep {
    /// Tells the audience.
    Say(&'static str),
    /// Sets the clock to this much each, and starts it.
    StartClock(Millis),
    /// Moves a piece, legally or not, and presses the clock.
    Play(Square, Square),
    /// The same with no press.
    Carry(Square, Square),
    Press(Side),
    /// Lifts a piece for this long, and puts it back.
    Hold(Square, Millis),
    /// A piece on its side is not sensed.
    KnockOver(Square),
    StandUp(Square, Piece),
    Wait(Millis),
    /// Waits for the referee to speak. A new TD could practise here, given longer.
    Linger,
    /// Puts all the pieces back, and stops the clock.
    SetUp,
}

pub fn wait_until_watched(table: &Simulator) {
    while !table.is_watched() {
        wait(20);
    }
}

/// Stops early only if `say` fails.
pub fn play(
    table: &Simulator,
    script: &[DemoStep],
    mut say: impl FnMut(&str) -> io::Result<()>,
) -> io::Result<()> {
    for &step in script {
        match step {
            DemoStep::Say(words) => say(words)?,
            DemoStep::StartClock(each) => start_clock(table, each),
            DemoStep::Play(from, to) => {
                if let Some(piece) = carry(table, from, to, IN_THE_AIR) {
                    press(table, piece.color.into());
                }
            }
            DemoStep::Carry(from, to) => _ = carry(table, from, to, IN_THE_AIR),
            DemoStep::Press(side) => press(table, side),
            DemoStep::Hold(square, length) => _ = carry(table, square, square, length),
            DemoStep::KnockOver(square) => _ = table.lift(square),
            DemoStep::StandUp(square, piece) => table.place(square, piece),
            DemoStep::Wait(length) => wait(length),
            DemoStep::Linger => wait(LINGERING),
            DemoStep::SetUp => {
                table.set_up(&Board::new());
                table.pause_clock();
            }
        }
    }
    Ok(())
}

fn start_clock(table: &Simulator, each: Millis) {
    table.set_times(each, each);
    wait(THINKING);
    table.start_clock();
    wait(THINKING);
}

fn carry(table: &Simulator, from: Square, to: Square, length: Millis) -> Option<Piece> {
    let piece = table.lift(from)?;
    wait(length);
    table.place(to, piece);
    wait(REACHING_THE_CLOCK);
    Some(piece)
}

fn press(table: &Simulator, side: Side) {
    table.press(side);
    wait(THINKING);
}

fn wait(length: Millis) {
    sleep(Duration::from_millis(length.unsigned_abs()));
}
