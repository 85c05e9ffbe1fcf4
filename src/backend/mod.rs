//! What the server and the tournament need from whoever has the boards: a lone daemon, or the hub.

mod chess_event;
mod command;
mod machine_report;
mod settings;

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::sync::Arc;

use boardwatch_core::chess::Outcome;
use boardwatch_core::{BoardView, GamePhase};
use futures_util::future::BoxFuture;
use futures_util::stream::BoxStream;
use serde::Serialize;
use tokio::sync::watch;

pub use chess_event::{EventStart, NewEvent, current_event};
pub use command::{BoardCommand, BoardControl, ById, Receipt};
pub use machine_report::MachineReport;
pub use settings::{SettingsChange, WantedSettings};

use crate::games::{BoardNumber, CurrentEvent, GameKey};
use crate::store::{HeldEvents, History};

/// A board as it is now.
#[derive(Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct LiveBoard {
    /// The board, and the game on it.
    #[serde(flatten)]
    pub game: GameKey,
    pub view: BoardView,
    /// `None` at a lone board.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub link: Option<HubLink>,
}

/// How things stand between the hub and a board.
#[derive(Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct HubLink {
    /// If the board is not online, its view is the last that the hub saw.
    pub online: bool,
    /// The board has events that the hub has yet to fetch.
    pub catching_up: bool,
    /// The hub had every event, and the evidence of every violation, when it last heard.
    pub all_sent: bool,
    pub duplicate: bool,
    pub packing_up: bool,
    pub switch_off: SwitchOff,
    /// Its Pi has been shut out, and no other has been heard since.
    pub revoked: bool,
    /// The TD's commands that the board has not answered.
    pub pending: Vec<BoardCommand>,
}

/// Whether a board may be switched off, or else why not.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum SwitchOff {
    /// Its game is going on, or has gone on since packing up began.
    Playing,
    /// It has events that the hub lacks, or commands to answer.
    Sending,
    /// Its game has stopped, and has no result.
    NoResult,
    Safe,
}

impl LiveBoard {
    /// Whether its game has begun and has no result, as far as was last heard.
    pub fn has_game_in_play(&self) -> bool {
        has_game_in_play(&self.view)
    }

    /// Whether it is online, as a lone board always is.
    pub fn is_online(&self) -> bool {
        self.link.as_ref().is_none_or(|it| it.online)
    }

    /// It is being packed up and nobody has played on, so it may be unplugged.
    pub fn is_released(&self) -> bool {
        (self.link.as_ref()).is_some_and(|it| it.packing_up && it.switch_off != SwitchOff::Playing)
    }

    /// It is offline for good: packed up, or shut out.
    pub fn has_left(&self) -> bool {
        (self.link.as_ref()).is_some_and(|it| it.revoked || !it.online && self.is_released())
    }

    /// Whether it must summon nobody. A hub's word holds at once, even for a board that cannot hear it.
    pub fn is_in_shadow(&self, wanted: &WantedSettings) -> bool {
        let asked = wanted.at(self.game.board).shadow;
        asked.or(self.view.settings.shadow) == Some(true)
    }

    /// It may hold events that the hub lacks.
    pub fn may_have_more(&self) -> bool {
        self.link.as_ref().is_some_and(|it| !it.all_sent)
    }
}

pub fn has_game_in_play(view: &BoardView) -> bool {
    matches!(view.phase, GamePhase::Playing | GamePhase::Adrift)
        && view.result == Outcome::default()
}

/// A board that has not changed keeps its `Arc`, which is how readers tell.
pub type LiveBoards = BTreeMap<BoardNumber, Arc<LiveBoard>>;

/// A game's trace, in pieces that each end a line.
pub type TraceStream = BoxStream<'static, anyhow::Result<String>>;

pub type SharedBackend = Arc<dyn Backend>;

pub trait Backend: Send + Sync {
    fn history(&self) -> &History;

    fn boards(&self) -> watch::Receiver<LiveBoards>;

    /// `None` if no evidence of that game is kept.
    fn trace(&self, game: GameKey) -> BoxFuture<'_, anyhow::Result<Option<TraceStream>>>;

    /// An error leaves it unknown whether the command was carried out.
    fn act(
        &self,
        board: BoardNumber,
        command: BoardCommand,
    ) -> BoxFuture<'_, anyhow::Result<Receipt>>;

    /// Passes a control on to a board, if it can be reached.
    fn control(
        &self,
        board: BoardNumber,
        control: BoardControl,
    ) -> BoxFuture<'_, anyhow::Result<()>>;

    /// Returns once the change is stored. A board that is cut off gets it when it is back.
    fn change_settings(&self, change: SettingsChange) -> BoxFuture<'_, anyhow::Result<()>>;

    /// Nothing, at a lone board, where a change takes effect at once.
    fn wanted_settings(&self) -> watch::Receiver<WantedSettings>;

    /// Puts the games so far away, and returns once that is stored. A board that is cut off is told
    /// when it is back.
    fn begin_event(&self, event: NewEvent) -> BoxFuture<'_, anyhow::Result<()>>;

    fn current_event(&self) -> CurrentEvent {
        current_event(&self.boards().borrow(), &self.wanted_settings().borrow())
    }

    /// Notes that its boards take their event from the hub of another process.
    fn join_a_hall(&self);

    fn has_joined_a_hall(&self) -> bool;

    /// The latest from a board, if it has given one since this process started.
    fn machine(&self, _board: BoardNumber) -> Option<MachineReport> {
        None
    }

    /// Has a board give new ids to any of its events that clash with the hub's.
    fn compare(&self, _hub: HeldEvents) -> BoxFuture<'_, anyhow::Result<()>> {
        Box::pin(async { Ok(()) })
    }

    /// Says whether these boards may go offline with no alert. A lone board raises none anyway.
    fn pack_up(
        &self,
        _boards: RangeInclusive<BoardNumber>,
        _on: bool,
    ) -> BoxFuture<'_, anyhow::Result<()>> {
        Box::pin(async { Ok(()) })
    }
}
