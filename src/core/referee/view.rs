//! The board and clock as they are now. This is no event, and is not stored.

use serde::{Deserialize, Serialize};

use super::Referee;
use crate::chess::Outcome;
use crate::events::AlertKind;
use crate::ids::GameNumber;
use crate::rules::TimeControl;
use crate::sensing::ClockReading;
use crate::terms::GameDetails;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BoardView {
    pub game_number: GameNumber,
    pub phase: GamePhase,
    /// The squares as sensed, or `None` while the board is away.
    pub board: Option<String>,
    /// The position that the record ends with, once there is a game or the pieces are set up.
    pub fen: Option<String>,
    pub ply: u32,
    pub clock: Option<ClockReading>,
    pub result: Outcome,
    pub details: GameDetails,
    pub book: String,
    /// What the clock should be set to, with any handicap.
    pub time_control: Option<TimeControl>,
    /// The plies that count toward 50 moves, once a delay clock has been put on the game.
    pub fifty_move_count: Option<u32>,
    /// What is wrong with the equipment.
    pub troubles: Vec<AlertKind>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum GamePhase {
    /// The pieces are not set up.
    Waiting,
    Ready,
    Playing,
    /// A game has begun, but the board does not show it.
    Adrift,
    Over,
}

impl Referee {
    pub fn view(&self) -> BoardView {
        let (table, board) = (&self.table, &self.senses.board);
        let sheet = table.follower.sheet();
        let phase = match (sheet.begun, table.follower.is_live()) {
            _ if sheet.ended.is_some() => GamePhase::Over,
            (false, false) => GamePhase::Waiting,
            (false, true) => GamePhase::Ready,
            (true, true) => GamePhase::Playing,
            (true, false) => GamePhase::Adrift,
        };
        BoardView {
            game_number: self.clerk.game_number(),
            phase,
            board: board.is_present().then(|| board.sensed().to_string()),
            fen: (phase != GamePhase::Waiting).then(|| sheet.line.position().fen().to_string()),
            ply: sheet.line.len(),
            clock: self.senses.clock.reading(),
            result: table
                .arbiter
                .conclusion()
                .map(|conclusion| conclusion.result)
                .unwrap_or_default(),
            details: table.details.clone(),
            book: table.terms.book.name.clone(),
            time_control: table.terms.time_control.clone(),
            fifty_move_count: table.arbiter.fifty_move_count(&sheet.line),
            troubles: self.troubles.kinds(),
        }
    }
}
