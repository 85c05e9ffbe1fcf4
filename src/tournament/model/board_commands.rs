//! Makes the commands that the tournament sends to boards.

use boardwatch_core::{ActionId, ActionKind};

use crate::backend::{BoardCommand, ById};
use crate::games::{BoardNumber, GameKey, random_id};

/// The name on record for a command that no TD gave.
const AUTOMATIC_SENDER: &str = "Pairings";

/// A command, and the board that it is for. Whoever sends it sets its `ply` to the board's, unless it
/// [is bound to one](boardwatch_core::Action::is_bound_to_ply).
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
    inferred(AUTOMATIC_SENDER, game, 0, kind)
}

/// A command that follows from what `td` did to a round, while its game had so many plies.
pub fn inferred(td: &str, game: &GameKey, ply: u32, kind: ActionKind) -> AddressedCommand {
    let (board, mut command) = from_td(td, game, kind);
    (command.automatic, command.ply) = (true, ply);
    (board, command)
}
