//! A decision on a game that has left the board.

use serde::{Deserialize, Serialize};

use crate::events::{Action, ActionKind, ActionTaken, AlertStatus, AlertUpdate, Event, EventKind};
use crate::ids::ActionId;
use crate::rulings::Conclusion;
use crate::time::Moment;

/// What an action does to a game that has left the board. A referee forgets such a game, so whoever
/// has its events works this out.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Amendment {
    /// The action, and the rulings that it changes.
    pub taken: ActionTaken,
    /// The game's new result, if it has one.
    pub conclusion: Option<Conclusion>,
    /// The game's actions that can be undone afterwards.
    pub undoable: Vec<ActionId>,
    /// The events that change the game's moves.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub moves: Vec<EventKind>,
}

impl Amendment {
    /// All that can be said of an action with nothing known of its game.
    pub fn plain(action: Action) -> Self {
        Self {
            conclusion: action.conclusion(),
            taken: ActionTaken::plain(action),
            undoable: Vec::new(),
            moves: Vec::new(),
        }
    }

    /// The events that put it on record.
    pub fn events(self, ms: Moment) -> Vec<Event> {
        let game_number = self.taken.action.game.game_number;
        let event = |kind, undoable| Event {
            kind,
            ms,
            game_number,
            undoable,
        };
        let consequence = match self.taken.action.kind {
            ActionKind::Dismiss { alert, .. } => Some(EventKind::AlertUpdate(AlertUpdate::new(
                alert,
                AlertStatus::Dismissed,
            ))),
            _ => self.conclusion.map(EventKind::from),
        };
        let action = event(EventKind::Action(self.taken.into()), Some(self.undoable));
        [action]
            .into_iter()
            .chain(self.moves.into_iter().map(|it| event(it, None)))
            .chain(consequence.map(|it| event(it, None)))
            .collect()
    }
}
