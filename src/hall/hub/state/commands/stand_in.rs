//! What the hub does in a board's place: for its own alerts, while the board is out of reach, and for
//! a game that no Pi has any more.

use boardwatch_core::{
    ActionId, ActionKind, ActionTaken, AlertId, Conclusion, EventKind, GameNumber,
};
use serde::{Deserialize, Serialize};

use super::{MAX_HELD, edits, record_of, unfinished};
use crate::backend::{BoardCommand, Receipt};
use crate::games::{GameId, GameRecord, NO_SHOW_PLIES, StoredEvent};
use crate::hall::hub::state::board::BoardState;
use crate::store::{HubJournal, is_hubs_alert};

/// A result that the hub has put on record, and that the game's own Pi does not know of.
#[derive(Serialize, Deserialize)]
pub struct HeldResult {
    game_id: GameId,
    game_number: GameNumber,
    action: ActionId,
    conclusion: Conclusion,
    /// The Pi's backlog has since said something else.
    #[serde(skip)]
    is_overwritten: bool,
}

/// The receipt for a command that need not go to the board.
pub fn answer_at_once(
    state: &mut BoardState,
    command: &BoardCommand,
    journal: &mut HubJournal,
) -> Option<Receipt> {
    let record = record_of(state, command, journal);
    let is_about_hubs_alert =
        |id| (record.action(id)).is_some_and(|it| hubs_alert_in(&it.taken.action.kind).is_some());
    match &command.kind {
        _ if record.has_taken(&command.id) => Some(Receipt::AlreadyTaken),
        ActionKind::Undo { action } if is_about_hubs_alert(action) => Some(Receipt::Stale(
            "what is done to one of the hub's own alerts cannot be undone".to_owned(),
        )),
        &ActionKind::Take { alert } if !state.presence.is_online() => {
            Some(take(state, command, alert, journal))
        }
        kind => {
            let Some(alert) = hubs_alert_in(kind) else {
                return edits::answer_at_once(state, command, &record, journal);
            };
            let dismisses = matches!(kind, ActionKind::Dismiss { .. });
            let verb = if dismisses { "dismisses" } else { "takes" };
            let text = format!("{} {verb} the hub's alert.", command.td);
            add_action(state, command, Some(&text), journal);
            if dismisses {
                state.dismiss(alert, &command.game.game_id, &text, journal);
                unfinished::give_up(state, alert);
            }
            Some(Receipt::Taken)
        }
    }
}

fn hubs_alert_in(kind: &ActionKind) -> Option<AlertId> {
    let (ActionKind::Dismiss { alert, .. } | ActionKind::Take { alert }) = *kind else {
        return None;
    };
    is_hubs_alert(alert).then_some(alert)
}

/// Tells the other TDs who has an alert, which needs no board.
pub fn take(
    state: &BoardState,
    command: &BoardCommand,
    alert: AlertId,
    journal: &mut HubJournal,
) -> Receipt {
    // A trouble can be of an earlier game.
    let games = journal.history().open_games().borrow().clone();
    let mut open = games
        .queues()
        .filter(|(board, _)| *board == state.board)
        .flat_map(|(_, items)| items);
    let is_known = open.any(|it| it.subject.alert().is_some_and(|it| it.alert.id == alert))
        || (record_of(state, command, journal).alerts.iter()).any(|it| it.alert.id == alert);
    if !is_known {
        return Receipt::Invalid(format!("this game has no alert {alert}"));
    }
    add_action(state, command, None, journal);
    Receipt::Taken
}

fn add_action(
    state: &BoardState,
    command: &BoardCommand,
    text: Option<&str>,
    journal: &mut HubJournal,
) {
    let number = number_of(state, &record_of(state, command, journal));
    let mut taken = ActionTaken::plain(command.clone().numbered(number));
    taken.text = text.map_or(taken.text, str::to_owned);
    let game = (&command.game.game_id, number);
    state.add_event(game, EventKind::Action(taken.into()), journal);
}

/// A game that has had no event yet is the one on the board.
pub fn number_of(state: &BoardState, record: &GameRecord) -> GameNumber {
    match record.is_heard_of() {
        true => record.number(),
        false => state.game_number(),
    }
}

/// Carries a command out on the hub's record of its game. `None` if the hub has no record, or the
/// command is a no-show's result.
pub fn amend(
    state: &mut BoardState,
    command: &BoardCommand,
    journal: &mut HubJournal,
) -> Option<Receipt> {
    let record = record_of(state, command, journal);
    if !record.is_heard_of() || is_no_shows_result(command) {
        return None;
    }
    let amendment = record.amend(command.clone().numbered(record.number()));
    let receipt = Receipt::of_amendment(&amendment);
    if let Ok(Some(amendment)) = amendment {
        edits::hold(state, command);
        match (&command.kind, &amendment.conclusion) {
            (_, None) => {}
            (ActionKind::Undo { action }, Some(_)) => release_result(state, action),
            (_, Some(conclusion)) => hold(state, command, record.number(), conclusion.clone()),
        }
        for event in amendment.events(state.ms()) {
            journal.add_own(state.key_of(&command.game.game_id), event);
        }
    }
    Some(receipt)
}

/// Puts the result that a pending command enters on record now, since its Pi may never come back.
pub fn show_result(state: &mut BoardState, command: &BoardCommand, journal: &mut HubJournal) {
    let enters_result = |it: &&BoardCommand| {
        it.game == command.game && matches!(it.kind, ActionKind::Result { .. } | ActionKind::Annul)
    };
    let is_latest =
        (state.saved.commands.iter().rfind(enters_result)).is_some_and(|it| it.id == command.id);
    if !is_latest
        || is_no_shows_result(command)
        || state
            .saved
            .ledger
            .results
            .iter()
            .any(|it| it.action == command.id)
    {
        return;
    }
    let record = record_of(state, command, journal);
    let number = number_of(state, &record);
    if let Some(conclusion) = record.conclusion_after(&command.clone().numbered(number)) {
        hold(state, command, number, conclusion.clone());
        if record.is_heard_of() || command.game.game_id == state.saved.game_id {
            state.add_event((&command.game.game_id, number), conclusion.into(), journal);
        }
    }
}

/// By now the next pair may be playing in a no-show's game, which only that game's own Pi can know.
fn is_no_shows_result(command: &BoardCommand) -> bool {
    command.is_bound_to_ply() && command.ply <= NO_SHOW_PLIES
}

fn hold(
    state: &mut BoardState,
    command: &BoardCommand,
    number: GameNumber,
    conclusion: Conclusion,
) {
    let results = &mut state.saved.ledger.results;
    results.retain(|it| it.game_id != command.game.game_id);
    results.drain(..results.len().saturating_sub(MAX_HELD - 1));
    results.push(HeldResult {
        game_id: command.game.game_id.clone(),
        game_number: number,
        action: command.id.clone(),
        conclusion,
        is_overwritten: false,
    });
    state.is_unsaved = true;
}

pub fn release_result(state: &mut BoardState, action: &ActionId) {
    state.saved.ledger.results.retain(|it| it.action != *action);
    state.is_unsaved = true;
}

/// Notes what an event of the board's does to a held result.
pub fn note_event(state: &mut BoardState, event: &StoredEvent) {
    let (results, pending) = (&mut state.saved.ledger.results, &state.saved.commands);
    let Some(place) = results
        .iter()
        .position(|it| it.game_id == event.game.game_id)
    else {
        return;
    };
    match event.kind() {
        Some(EventKind::Result { .. } | EventKind::Game(_)) => results[place].is_overwritten = true,
        // The Pi has the TD's word now, and speaks for the game again.
        Some(EventKind::Action(taken))
            if taken.action.kind.is_verdict()
                && pending.iter().any(|it| it.id == taken.action.id) =>
        {
            results.remove(place);
            state.is_unsaved = true;
        }
        _ => {}
    }
}

/// Says each held result again that a backlog has overwritten, so that every reader ends with it.
pub fn restate_results(state: &mut BoardState, journal: &mut HubJournal) {
    for place in 0..state.saved.ledger.results.len() {
        if std::mem::take(&mut state.saved.ledger.results[place].is_overwritten) {
            let held = &state.saved.ledger.results[place];
            let game = (&held.game_id, held.game_number);
            state.add_event(game, held.conclusion.clone().into(), journal);
        }
    }
}
