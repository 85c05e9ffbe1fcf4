//! Makes the commands that the tournament sends to boards.

use boardwatch_core::{ActionId, ActionKind};

use crate::backend::{BoardCommand, ById};
use crate::games::{BoardNumber, GameKey, random_id};

/// The name on record for a command that no TD gave.
const AUTOMATIC_SENDER: &str = "Pairings";

/// A command, and the board that it is for. Whoever sends it sets its `ply` to the board's.
pub type AddressedCommand = (BoardNumber, BoardCommand);

pub fn from_td(td: &str, game: &GameKey, kind: ActionKind) -> AddressedCommand {
    let command = BoardCommand {
        id: ActionId(random_id()),
        td: td.to_owned(),
        automatic: false,
        again_after: None,
        game: ById {
            game_id: game.game_id.clone(),
        },
        ply: 0,
        kind,
    };
    (game.board, command)
}

/// A command that follows from the pairings, and that no TD gave.
pub fn automatic(game: &GameKey, kind: ActionKind) -> AddressedCommand {
    let (board, command) = from_td(AUTOMATIC_SENDER, game, kind);
    (
        board,
        BoardCommand {
            automatic: true,
            ..command
        },
    )
}
