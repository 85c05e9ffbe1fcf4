//! Brings a decision that has not taken effect back to the TDs.

use boardwatch_core::rules::WhoActs;
use boardwatch_core::{Alert, AlertKind, EventKind};

use crate::backend::BoardCommand;
use crate::hall::hub::state::board::BoardState;
use crate::store::HubJournal;

/// Raises the alert in the command's own game. It is urgent unless no TD gave the command.
pub fn raise(state: &BoardState, command: BoardCommand, cause: &str, journal: &mut HubJournal) {
    let (game_id, number) = (command.game.game_id.clone(), state.game_number());
    let account = format!("This has not taken effect: {}", command.in_words());
    let advice = format!("It was refused: {cause:.300}.");
    let mut alert = Alert {
        id: journal.next_alert_id(),
        ..Alert::notice(
            AlertKind::ActionRefused,
            command.ply.saturating_add(1),
            account,
        )
        .advise(&advice)
    };
    if !command.automatic {
        alert.action = WhoActs::Intervene;
        alert.unfinished = Some(Box::new(command.numbered(number)));
    }
    state.add_event((&game_id, number), EventKind::Alert(alert.into()), journal);
}
