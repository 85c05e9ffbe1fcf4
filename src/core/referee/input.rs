//! What the referee is told.

use shakmaty::fen::Fen;
use shakmaty::{Board, Piece, Square};

use super::equipment::EquipmentFault;
use super::{Amendment, Checkpoint};
use crate::chess::Outcome;
use crate::events::{Action, Claim};
use crate::rules::{SearchAnswer, SearchQuestion};
use crate::sensing::{ClockReading, SourceLimits};
use crate::settings::Settings;
use crate::time::Millis;

/// One thing that was sensed or entered. Each has a line in a trace.
#[derive(Clone, Debug)]
pub enum Input {
    /// All 64 squares, White at the bottom.
    Position(Board),
    /// One square changed.
    Square(Square, Option<Piece>),
    /// A piece that signals this result has been put on the board or, with `None`, taken off.
    ResultPiece(Option<Outcome>),
    /// Whether the board lies a quarter turn wrong. Squares are named as the players see them.
    Sideways(bool),
    /// What the clock shows.
    Clock(ClockReading),
    /// What the source of the squares and the times can know, from here on.
    Source(SourceLimits),
    /// The source was held up for this long, so what it reports now has no known time.
    Late(Millis),
    /// What the board logged of its squares while it was away, in order. It is of use only if the
    /// very next `Position` is where it ends.
    Log(Vec<(Square, Option<Piece>)>),
    /// The board is gone until its next `Position`.
    BoardLost,
    /// The clock is gone until its next reading.
    ClockLost,
    /// Earlier readings had the clock's two sides the wrong way round, so the next is no press.
    ClockTurned,
    /// A game starts from here, in play.
    Game(Box<Fen>),
    /// A player's claim, to be ruled on at once.
    Claim(Claim),
    /// What a TD has done. [`Referee::admit`](super::Referee::admit) says whether it will be taken.
    Action(Box<Action>),
    /// What a TD has done to a game that has left the board.
    Amendment(Box<Amendment>),
    /// What a search has found.
    Answer(SearchQuestion, SearchAnswer),
    /// Something is wrong with the equipment. The TD is told once, until it has `Mended`.
    Fault(EquipmentFault, String),
    /// A fault that was reported is over.
    Mended(EquipmentFault),
    /// The settings from here on.
    Settings(Box<Settings>),
    /// The daemon started again, knowing only what a checkpoint holds.
    Restart,
    /// Carry on from this checkpoint. It opens a trace that was cut from a longer one.
    Resume(Box<Checkpoint>),
}
