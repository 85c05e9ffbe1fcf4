//! Gets the TD's commands to each board, in turn. A command is stored, and sent until the board
//! answers; the board carries out each id once. What a board cannot do, the hub does in its place if
//! it can, and otherwise brings back to the TDs.

mod edits;
mod stand_in;
#[cfg(test)]
mod tests;
mod unfinished;

use std::time::{Duration, Instant};

use boardwatch_core::{ActionId, ActionKind};
use serde::{Deserialize, Serialize};
use tokio::sync::oneshot;

use super::board::BoardState;
use super::presence::PresentRun;
use crate::backend::{BoardCommand, Receipt};
use crate::games::{BoardNumber, GameRecord, StoredEvent};
use crate::hall::protocol::message::HubMessage;
use crate::hall::protocol::{Outbox, topic};
use crate::store::HubJournal;

/// How long the TD waits before being told that a command is pending.
const RECEIPT_WITHIN: Duration = Duration::from_secs(3);
const SEND_AGAIN_AFTER: Duration = Duration::from_secs(2);
/// A decision that has waited this long comes back to the TDs, though it is still kept.
const OVERDUE_AFTER: Duration = Duration::from_secs(120);
const MAX_PENDING: usize = 32;
/// The most results, and the most edits, that are held for one board. A Pi that comes back does so
/// long before this many more have been needed.
const MAX_HELD: usize = 32;
/// How release 0.1.0 begins to refuse any decision that a move has overtaken.
const MOVED_ON: &str = "the game is at ply";

/// What the hub keeps for a board, besides the commands themselves.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct CommandLedger {
    results: Vec<stand_in::HeldResult>,
    edits: Vec<edits::HeldEdit>,
    unfinished: Vec<unfinished::Reported>,
    /// When this run of the hub first had each pending command.
    #[serde(skip)]
    waiting_since: Vec<(ActionId, Instant)>,
}

/// A TD who is waiting for a receipt.
struct WaitingTd {
    board: BoardNumber,
    command: ActionId,
    /// They have only repeated it, so whoever gave it first may not learn what they are told.
    is_repeater: bool,
    until: Instant,
    receipt: Option<Receipt>,
    reply: oneshot::Sender<Receipt>,
}

#[derive(Default)]
pub struct PendingCommands {
    waiting_tds: Vec<WaitingTd>,
}

impl PendingCommands {
    pub fn take(
        &mut self,
        state: &mut BoardState,
        command: BoardCommand,
        reply: oneshot::Sender<Receipt>,
        now: Instant,
        journal: &mut HubJournal,
    ) {
        let (mut id, mut is_repeater) = (command.id.clone(), false);
        let receipt = if let Err(receipt) = check_form(&command) {
            Some(receipt)
        } else if let Some(receipt) = stand_in::answer_at_once(state, &command, journal) {
            if receipt == Receipt::Taken {
                unfinished::note_done(state, &id, journal);
            }
            Some(receipt)
        } else if let Some(first) = pending_twin(state, &command) {
            (is_repeater, id) = (first != id, first);
            None
        } else if state.saved.commands.len() < MAX_PENDING {
            state.saved.commands.push_back(command);
            state.is_unsaved = true;
            None
        } else {
            let cause = format!("{MAX_PENDING} actions are waiting for this board already");
            Some(Receipt::Invalid(cause))
        };
        self.waiting_tds.push(WaitingTd {
            board: state.board,
            command: id,
            is_repeater,
            until: now + RECEIPT_WITHIN,
            receipt: receipt.or((!state.presence.is_online()).then_some(Receipt::Pending)),
            reply,
        });
    }

    pub fn receive(
        &mut self,
        state: &mut BoardState,
        id: &ActionId,
        mut receipt: Receipt,
        journal: &mut HubJournal,
    ) {
        let Some(mut command) = state.saved.commands.pop_front_if(|it| it.id == *id) else {
            return;
        };
        (state.command_sent, state.is_unsaved) = (None, true);
        if let Some(ply) = ply_to_try(state, &command, &receipt) {
            command.ply = ply;
            return state.saved.commands.push_front(command);
        }
        stand_in::release_result(state, id);
        let is_left_to_hub = match receipt {
            Receipt::Stale(_) => true,
            // With two Pis, the hub's record can have taken its names from the other's last game.
            Receipt::AlreadyTaken => matches!(command.kind, ActionKind::Details { .. }),
            _ => false,
        };
        if is_left_to_hub && !is_on_board(state, &command) {
            receipt = stand_in::amend(state, &command, journal).unwrap_or(receipt);
        }
        self.conclude(state, command, receipt, journal);
    }

    /// Gives a command's receipt to whoever waits for it. A refusal that nobody does comes back.
    fn conclude(
        &mut self,
        state: &mut BoardState,
        command: BoardCommand,
        receipt: Receipt,
        journal: &mut HubJournal,
    ) {
        let mut is_told = false;
        for waiting in &mut self.waiting_tds {
            if (waiting.board, &waiting.command) == (state.board, &command.id)
                && !waiting.reply.is_closed()
            {
                waiting.receipt = Some(receipt.clone());
                is_told |= !waiting.is_repeater;
            }
        }
        match receipt {
            Receipt::Stale(_) | Receipt::Invalid(_) if is_told => {}
            Receipt::Stale(_) if may_lapse(&command) => {}
            Receipt::Stale(cause) | Receipt::Invalid(cause) => {
                let cause = cause.trim_end_matches("; look at the board again");
                let reason = format!("It was refused: {cause:.300}.");
                unfinished::report(state, command, &reason, journal);
            }
            _ => unfinished::note_done(state, &command.id, journal),
        }
    }

    /// Does what is due for a board's commands. Call it before each commit that concerns the board.
    pub fn review(
        &mut self,
        state: &mut BoardState,
        now: Instant,
        outbox: &Outbox,
        journal: &mut HubJournal,
    ) {
        let known = std::mem::take(&mut state.saved.ledger.waiting_since);
        for command in state.saved.commands.clone() {
            let since = known.iter().find(|(id, _)| *id == command.id);
            let since = since.map_or(now, |&(_, since)| since);
            (state.saved.ledger.waiting_since).push((command.id.clone(), since));
            let is_unanswered = !state.presence.is_online() || now >= since + SEND_AGAIN_AFTER;
            let is_next = next_to_send(state, now).is_some_and(|(it, _)| it.id == command.id);
            match command.kind {
                _ if edits::show(state, &command, journal) => {}
                _ if is_next && is_done_already(state, &command, journal) => {
                    withdraw(state, &command.id);
                    stand_in::release_result(state, &command.id);
                    self.conclude(state, command, Receipt::AlreadyTaken, journal);
                }
                ActionKind::Take { alert } if is_unanswered => {
                    withdraw(state, &command.id);
                    let receipt = stand_in::take(state, &command, alert, journal);
                    self.conclude(state, command, receipt, journal);
                }
                ActionKind::Result { .. } | ActionKind::Annul if state.presence.is_online() => {}
                ActionKind::Result { .. } | ActionKind::Annul => {
                    stand_in::show_result(state, &command, journal)
                }
                _ if now >= since + OVERDUE_AFTER => {
                    unfinished::report_overdue(state, command, journal)
                }
                _ => {}
            }
        }
        stand_in::restate_results(state, journal);
        edits::report_overwritten(state, journal);
        if let Some((command, run)) = next_to_send(state, now) {
            let message = HubMessage::Act(Box::new(command.clone()));
            outbox.send(topic::down(state.board, &run.id), &message);
            state.command_sent = Some(now);
        }
    }

    pub fn has_receipts(&self) -> bool {
        self.waiting_tds
            .iter()
            .any(|waiting| waiting.receipt.is_some())
    }

    /// Call it once what the receipts speak of has been stored and shown.
    pub fn answer(&mut self, now: Instant) {
        let is_due = |waiting: &mut WaitingTd| waiting.receipt.is_some() || now >= waiting.until;
        for waiting in self.waiting_tds.extract_if(.., is_due) {
            // A TD who has gone sees it on the board's page.
            let _ = (waiting.reply).send(waiting.receipt.unwrap_or(Receipt::Pending));
        }
    }
}

/// Takes each new event of the board's.
pub fn note_event(state: &mut BoardState, event: &StoredEvent) {
    stand_in::note_event(state, event);
    edits::note_event(state, event);
}

/// What no board would take is refused now, and not when the board is back.
fn check_form(command: &BoardCommand) -> Result<(), Receipt> {
    if !command.game.game_id.is_well_formed() {
        return Err(Receipt::Stale("there is no such game".to_owned()));
    }
    let form = command.check_form();
    form.map_err(|refusal| Err(refusal).into())
}

/// Whether nobody need be told that a command has come too late. The tournament keeps the results and
/// the pairings that such a command follows from, and tells a board again what it still needs to know.
fn may_lapse(command: &BoardCommand) -> bool {
    command.automatic && !matches!(command.kind, ActionKind::SetPosition { .. })
}

/// The pending command that this one repeats. One that a later command could have reversed is none.
fn pending_twin(state: &BoardState, command: &BoardCommand) -> Option<ActionId> {
    let pending = &state.saved.commands;
    let is_twin = |it: &&BoardCommand| {
        (&it.kind, it.again_after, it.automatic)
            == (&command.kind, command.again_after, command.automatic)
            && (it.ply == command.ply || !it.is_bound_to_ply())
            && (it.td == command.td
                || !matches!(it.kind, ActionKind::Note { .. } | ActionKind::Take { .. }))
    };
    let mut of_game = pending.iter().rev().filter(|it| it.game == command.game);
    let twin = match command.kind {
        ActionKind::Claim(_) | ActionKind::Penalty { .. } => of_game.find(is_twin),
        _ => of_game.next().filter(is_twin),
    };
    let resent = pending.iter().find(|it| it.id == command.id);
    resent.or(twin).map(|it| it.id.clone())
}

/// The ply that a board of release 0.1.0 wants, if that is all that keeps it from a verdict.
fn ply_to_try(state: &BoardState, command: &BoardCommand, receipt: &Receipt) -> Option<u32> {
    let has_moved_on = matches!(receipt, Receipt::Stale(cause) if cause.starts_with(MOVED_ON));
    let ply = state.saved.view.as_ref()?.ply;
    let can_wait = command.kind.is_verdict() && !command.is_bound_to_ply();
    (has_moved_on && can_wait && ply != command.ply).then_some(ply)
}

/// Gives a pending command up.
fn withdraw(state: &mut BoardState, id: &ActionId) {
    if let Some(place) = state.saved.commands.iter().position(|it| it.id == *id) {
        state.saved.commands.remove(place);
        state.command_sent = state.command_sent.filter(|_| place > 0);
        state.is_unsaved = true;
    }
}

fn is_on_board(state: &BoardState, command: &BoardCommand) -> bool {
    (state.presence.running()).any(|run| run.game_id == command.game.game_id)
}

/// Whether a command repeats a decision on a past game. Its board would not know that, if its journal
/// has gone back in time since.
fn is_done_already(state: &BoardState, command: &BoardCommand, journal: &HubJournal) -> bool {
    !command.automatic && !is_on_board(state, command) && is_on_record(state, command, journal)
}

/// Whether the hub's record is already as the command would leave it.
fn is_on_record(state: &BoardState, command: &BoardCommand, journal: &HubJournal) -> bool {
    let record = record_of(state, command, journal);
    let amendment = record.amend(command.clone().numbered(record.number()));
    matches!(amendment, Ok(None))
}

/// The command's game, as far as the hub has heard.
fn record_of(state: &BoardState, command: &BoardCommand, journal: &HubJournal) -> GameRecord {
    journal.record(&state.key_of(&command.game.game_id))
}

/// The board's first command if it is due, and the Pi for it: the one with its game, if there are two.
fn next_to_send(state: &BoardState, now: Instant) -> Option<(&BoardCommand, &PresentRun)> {
    let is_due = (state.command_sent).is_none_or(|sent| now >= sent + SEND_AGAIN_AFTER);
    let command = state.saved.commands.front().filter(|_| is_due)?;
    let playing = (state.presence.running()).find(|run| run.game_id == command.game.game_id);
    let run = playing.or_else(|| state.presence.running().next())?;
    run.is_caught_up.then_some((command, run))
}
