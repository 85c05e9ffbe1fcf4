//! Tells the games of the present chess event from those that have been put away.

use std::collections::BTreeMap;

use boardwatch_core::ChessEventId;

use super::ids::BoardNumber;
use super::summary::ListedGame;

/// The event that each board is in. By default there is none, and nothing is put away.
#[derive(Clone, Debug, Default)]
pub struct CurrentEvent {
    /// A hub's word, which holds at once, even for a board that cannot hear it.
    pub of_hall: Option<ChessEventId>,
    /// The boards' own, which holds at a lone board and at a hub that has lost its state.
    pub of_boards: BTreeMap<BoardNumber, ChessEventId>,
}

impl CurrentEvent {
    /// Whether a game at this board, which counts for `event`, is an earlier event's.
    pub fn has_put_away(&self, board: BoardNumber, event: Option<&ChessEventId>) -> bool {
        let current = self.of_hall.as_ref().or(self.of_boards.get(&board));
        current.is_some() && current != event
    }

    pub fn includes(&self, ListedGame { game, summary }: &ListedGame) -> bool {
        !self.has_put_away(game.board, summary.event.as_ref())
    }
}
