//! The board and clock as they are now. This is no event, and is not stored.

use serde::{Deserialize, Serialize};

use super::Referee;
use crate::board_check::CheckView;
use crate::chess::Outcome;
use crate::events::AlertKind;
use crate::ids::{ChessEventId, GameNumber};
use crate::rules::{EventTerms, TimeControl};
use crate::rulings::{ClockDue, KingsInCheck};
use crate::sensing::{ClockReading, SourceLimits};
use crate::settings::RunningSettings;
use crate::terms::GameDetails;
use crate::tracking::Phase;

/// The board, the clock and the game at one moment, for a display.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct BoardView {
    /// The game's number on this board, from 1.
    pub game_number: GameNumber,
    /// Where the game is in its life.
    pub phase: GamePhase,
    /// The squares as sensed, or `None` while the board is away.
    pub board: Option<String>,
    /// The position that the record ends with, once there is a game or the pieces are set up.
    pub fen: Option<String>,
    /// How many plies are on record.
    pub ply: u32,
    /// The latest reading, or `None` with no clock.
    pub clock: Option<ClockReading>,
    /// The result, which is unknown until the game is over.
    pub result: Outcome,
    /// What the TD has said about this game.
    pub details: GameDetails,
    /// The name of the rule book in force.
    pub book: String,
    /// What the clock should be set to, with any handicap.
    pub time_control: Option<TimeControl>,
    /// The event's terms that are in force.
    #[serde(default)]
    pub terms: EventTerms,
    /// The plies that count toward 50 moves, once a delay clock has been put on the game.
    pub fifty_move_count: Option<u32>,
    /// How to set a replacement clock, in play, while the clock is stopped, away or wrong.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub clock_due: Option<ClockDue>,
    /// Whether the board shows check or mate, unless it cannot tell.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub check: Option<KingsInCheck>,
    /// What the board and its clock can show, once they have been connected.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub source: Option<SourceLimits>,
    /// Whether its referee takes [`EditMoves`](crate::ActionKind::EditMoves). Release 0.1.0 does not.
    #[serde(default)]
    pub edits_moves: bool,
    /// What is wrong with the equipment.
    pub troubles: Vec<AlertKind>,
    /// The settings in force, with the book and the time control of games that are yet to begin.
    /// Empty from a board that is too old for them to be changed.
    #[serde(default)]
    pub settings: RunningSettings,
    /// The check that has the board in the referee's place, or had it last. Whoever runs one fills
    /// this in.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(optional))]
    pub board_check: Option<Box<CheckView>>,
    /// Whoever keeps the games fills this in. `None` from a board that is too old to put any away.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(optional))]
    pub events: Option<ChessEvents>,
}

/// The chess events that a board's games count for.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct ChessEvents {
    /// The latest that the board has been told of.
    pub current: Option<ChessEventId>,
    /// That of the game on the board, which may have begun in an earlier one.
    pub of_game: Option<ChessEventId>,
}

/// Where a game is in its life.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum GamePhase {
    /// The pieces are not set up.
    Waiting,
    /// The pieces are set up, and the game has not begun.
    Ready,
    /// The game has begun, and the board shows it.
    Playing,
    /// A game has begun, but the board does not show it.
    Adrift,
    /// The game has its result.
    Over,
}

impl BoardView {
    pub(super) fn of(referee: &Referee) -> Self {
        let (game, board) = (&referee.game, &referee.sensors.board);
        let (sheet, context) = (game.tracker.sheet(), game.context(&referee.sensors));
        let phase = match sheet.phase {
            Phase::Waiting(_) => GamePhase::Waiting,
            Phase::Ready => GamePhase::Ready,
            Phase::Playing => GamePhase::Playing,
            Phase::Lost(_) => GamePhase::Adrift,
            Phase::Over { .. } => GamePhase::Over,
        };
        Self {
            game_number: referee.sink.game_number(),
            phase,
            board: board.is_present().then(|| board.sensed().to_string()),
            fen: (phase != GamePhase::Waiting).then(|| sheet.line.position().fen_text()),
            ply: sheet.line.len(),
            clock: referee.sensors.clock.reading(),
            result: game
                .arbiter
                .conclusion()
                .map(|conclusion| game.terms.event.scored(conclusion.result))
                .unwrap_or_default(),
            details: game.details.clone(),
            book: game.terms.book.name.clone(),
            time_control: game.terms.time_control.clone(),
            terms: game.terms.event,
            fifty_move_count: game.arbiter.fifty_move_count(&sheet.line),
            clock_due: game.arbiter.clock_due(context),
            check: KingsInCheck::of(context),
            source: referee.sensors.limits(),
            edits_moves: true,
            troubles: referee.troubles.kinds(),
            settings: RunningSettings::of(&referee.settings),
            board_check: None,
            events: None,
        }
    }
}
