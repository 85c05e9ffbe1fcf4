//! Edits of a game's moves that its board cannot take: it is out of reach, or of an older release.

use boardwatch_core::{ActionKind, GamePhase};
use serde::{Deserialize, Serialize};

use super::{MAX_HELD, is_on_record, record_of, stand_in, unfinished};
use crate::backend::{BoardCommand, Receipt};
use crate::games::{GameRecord, StoredEvent, changes_moves};
use crate::hall::hub::state::board::BoardState;
use crate::store::HubJournal;

/// An edit that stands on the hub's record alone.
#[derive(Serialize, Deserialize)]
pub struct HeldEdit {
    command: BoardCommand,
    /// The game's own Pi has since sent moves, which have taken its place.
    #[serde(skip)]
    is_overwritten: bool,
}

/// The receipt for an edit, or the undoing of one, that is not to wait for its board.
pub fn answer_at_once(
    state: &mut BoardState,
    command: &BoardCommand,
    record: &GameRecord,
    journal: &mut HubJournal,
) -> Option<Receipt> {
    if !is_edit(command, record) {
        return None;
    }
    let view = state.saved.view.as_ref();
    // An older board cannot read the command, and would leave it and all behind it unanswered.
    let is_older = view.is_none_or(|view| !view.edits_moves);
    let is_in_play = command.game.game_id == state.saved.game_id
        && view.is_some_and(|view| view.phase != GamePhase::Over);
    let is_for_game = |it: &BoardCommand| it.game == command.game && is_edit(it, record);
    let is_hubs_alone = record.has_hubs_edits() && !state.saved.commands.iter().any(is_for_game);
    if is_older && is_in_play && state.presence.is_online() {
        Some(Receipt::Invalid(format!(
            "board {} runs an older boardwatch, which cannot edit the moves of a game in play; \
             edit them once the game is over, or upgrade the board",
            state.board
        )))
    } else if is_older || is_hubs_alone {
        let unknown = Receipt::Stale("the hub has no record of that game".to_owned());
        Some(stand_in::amend(state, command, journal).unwrap_or(unknown))
    } else if !state.presence.is_online() && record.is_heard_of() {
        let amendment = record.amend(command.clone().numbered(record.number()));
        Some(Receipt::of_amendment(&amendment)).filter(|it| *it != Receipt::Taken)
    } else {
        None
    }
}

/// Puts a pending edit on the hub's record now, since its Pi may never come back. If it does, its own
/// edit takes this one's place. Returns whether the command is an edit that is so shown.
pub fn show(state: &mut BoardState, command: &BoardCommand, journal: &mut HubJournal) -> bool {
    if !matches!(
        command.kind,
        ActionKind::EditMoves(_) | ActionKind::Undo { .. }
    ) {
        return false;
    }
    let record = record_of(state, command, journal);
    match record.action(&command.id) {
        _ if !is_edit(command, &record) => false,
        Some(shown) => !shown.is_overwritten,
        None if state.presence.is_online() => false,
        None => stand_in::amend(state, command, journal) == Some(Receipt::Taken),
    }
}

/// Call it with each command that the hub carries out on its own record.
pub fn hold(state: &mut BoardState, command: &BoardCommand) {
    let held = &mut state.saved.ledger.edits;
    match &command.kind {
        ActionKind::EditMoves(_) => {
            held.drain(..held.len().saturating_sub(MAX_HELD - 1));
            held.push(HeldEdit {
                command: command.clone(),
                is_overwritten: false,
            });
        }
        ActionKind::Undo { action } => held.retain(|it| it.command.id != *action),
        _ => return,
    }
    state.is_unsaved = true;
}

/// Notes what an event of the board's does to the held edits. One that is still pending is let go,
/// since the board will now take it or refuse it.
pub fn note_event(state: &mut BoardState, event: &StoredEvent) {
    let (held, pending) = (&mut state.saved.ledger.edits, &state.saved.commands);
    held.retain_mut(
        |HeldEdit {
             command,
             is_overwritten,
         }| {
            let is_its = command.game.game_id == event.game.game_id;
            *is_overwritten |= is_its && event.kind().is_some_and(changes_moves);
            state.is_unsaved |= *is_overwritten;
            !*is_overwritten || pending.iter().all(|it| it.id != command.id)
        },
    );
}

/// Brings back to the TDs each edit that a backlog has overwritten with other moves.
pub fn report_overwritten(state: &mut BoardState, journal: &mut HubJournal) {
    let held = &mut state.saved.ledger.edits;
    for HeldEdit { command, .. } in Vec::from_iter(held.extract_if(.., |it| it.is_overwritten)) {
        if !is_on_record(state, &command, journal) {
            let reason = "The game's own Pi has since sent other moves, which are on record now.";
            unfinished::report(state, command, reason, journal);
        }
    }
}

/// Whether a command edits the moves, or undoes an edit of the hub's.
fn is_edit(command: &BoardCommand, record: &GameRecord) -> bool {
    match &command.kind {
        ActionKind::EditMoves(_) => true,
        ActionKind::Undo { action } => record.action(action).is_some_and(|it| it.is_hubs_edit),
        _ => false,
    }
}
