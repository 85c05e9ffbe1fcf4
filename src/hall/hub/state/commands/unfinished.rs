//! Brings a decision that has not taken effect back to the TDs, until it has or they give it up.

use boardwatch_core::rules::WhoActs;
use boardwatch_core::{
    ActionId, ActionKind, Alert, AlertId, AlertKind, AlertStatus, AlertUpdate, EventKind,
    GameNumber,
};
use serde::{Deserialize, Serialize};

use super::stand_in::number_of;
use super::{OVERDUE_AFTER, record_of, withdraw};
use crate::backend::BoardCommand;
use crate::games::{GameId, GameRecord};
use crate::hall::hub::state::board::BoardState;
use crate::server::json_name;
use crate::store::HubJournal;

/// For one board. An older one stays in the queue, but until it is dismissed.
const MAX_REPORTED: usize = 64;
/// How many characters of an edit's moves its alert quotes. Its command has them all.
const MAX_QUOTED: usize = 120;

/// The open alert about a command.
#[derive(Serialize, Deserialize)]
pub struct Reported {
    command: ActionId,
    alert: AlertId,
    game_id: GameId,
    game_number: GameNumber,
}

/// Raises the alert in the command's own game. It is urgent unless no TD gave the command.
pub fn report(
    state: &mut BoardState,
    command: BoardCommand,
    reason: &str,
    journal: &mut HubJournal,
) {
    if matches!(command.kind, ActionKind::Take { .. }) {
        return;
    }
    resolve(state, &command.id, reason, journal);
    let record = record_of(state, &command, journal);
    let (game_id, game_number) = (command.game.game_id.clone(), number_of(state, &record));
    let account = format!("Not carried out: {}", in_words(&command, &record));
    let ply = command.ply.saturating_add(1);
    let mut alert = Alert {
        id: journal.next_alert_id(),
        ..Alert::notice(AlertKind::ActionRefused, ply, account).advise(reason)
    };
    if !command.automatic {
        let reported = &mut state.saved.ledger.unfinished;
        reported.drain(..reported.len().saturating_sub(MAX_REPORTED - 1));
        reported.push(Reported {
            command: command.id.clone(),
            alert: alert.id,
            game_id: game_id.clone(),
            game_number,
        });
        state.is_unsaved = true;
        alert.action = WhoActs::Intervene;
        alert.unfinished = Some(Box::new(command.numbered(game_number)));
    }
    state.add_event(
        (&game_id, game_number),
        EventKind::Alert(alert.into()),
        journal,
    );
}

/// Reports a TD's command that is still pending, once.
pub fn report_overdue(state: &mut BoardState, command: BoardCommand, journal: &mut HubJournal) {
    let reported = &state.saved.ledger.unfinished;
    if !command.automatic && reported.iter().all(|it| it.command != command.id) {
        let reason = format!(
            "Board {} has not answered for {} minutes. It will still be told if it comes back.",
            state.board,
            OVERDUE_AFTER.as_secs() / 60
        );
        report(state, command, &reason, journal);
    }
}

pub fn note_done(state: &mut BoardState, command: &ActionId, journal: &mut HubJournal) {
    resolve(state, command, "It has been carried out.", journal);
}

/// Ends the alert about a command, if there is one.
fn resolve(state: &mut BoardState, command: &ActionId, text: &str, journal: &mut HubJournal) {
    if let Some(reported) = forget(state, |it| it.command == *command) {
        let update = AlertUpdate {
            text: Some(text.to_owned()),
            ..AlertUpdate::new(reported.alert, AlertStatus::Resolved)
        };
        let game = (&reported.game_id, reported.game_number);
        state.add_event(game, EventKind::AlertUpdate(update), journal);
    }
}

/// A TD has dismissed an alert. If it was about a command, that is not sent any more.
pub fn give_up(state: &mut BoardState, alert: AlertId) {
    if let Some(reported) = forget(state, |it| it.alert == alert) {
        withdraw(state, &reported.command);
    }
}

fn forget(state: &mut BoardState, is_it: impl Fn(&Reported) -> bool) -> Option<Reported> {
    let place = state.saved.ledger.unfinished.iter().position(is_it)?;
    state.is_unsaved = true;
    Some(state.saved.ledger.unfinished.remove(place))
}

/// The command, with what a TD who did not give it would need in order to know it.
fn in_words(command: &BoardCommand, record: &GameRecord) -> String {
    let about = match &command.kind {
        ActionKind::Claim(claim) => Some(json_name(claim.kind).replace('_', " ")),
        ActionKind::Penalty {
            offence, penalty, ..
        } => {
            let offence = offence
                .map_or("other".to_owned(), json_name)
                .replace('_', " ");
            let penalty = penalty.map_or("as the book says".to_owned(), |it| it.to_string());
            Some(format!("{offence}: {penalty}"))
        }
        ActionKind::Accept { ruling } | ActionKind::Overrule { ruling, .. } => {
            let recorded = record.rulings.iter().rfind(|it| it.ruling.id == *ruling);
            recorded.map(|it| it.ruling.text.clone())
        }
        ActionKind::Dismiss { alert, .. } => {
            let recorded = record.alerts.iter().rfind(|it| it.alert.id == *alert);
            recorded.and_then(|it| it.alert.account.clone())
        }
        ActionKind::EditMoves(edit) => Some(format!("{:.MAX_QUOTED$}", edit.moves.trim())),
        ActionKind::Undo { action } => record.action(action).map(|it| it.taken.text.clone()),
        _ => None,
    };
    let did = command.in_words();
    match about {
        Some(about) => format!(
            "{} ({}).",
            did.trim_end_matches('.'),
            about.trim_end_matches('.')
        ),
        None => did,
    }
}
