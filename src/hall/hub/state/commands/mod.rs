//! Gets the TD's commands to each board, in turn. A command is stored, and sent until the board
//! answers; the board carries out each id once.

mod unfinished;

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use boardwatch_core::{ActionId, ActionKind, ActionTaken, AlertId, EventKind};
use tokio::sync::oneshot;

use super::board::BoardState;
use crate::backend::{BoardCommand, Receipt};
use crate::games::BoardNumber;
use crate::hall::protocol::message::HubMessage;
use crate::hall::protocol::{Outbox, topic};
use crate::store::{HubJournal, is_hubs_alert};

/// How long the TD waits before being told that a command is pending.
const RECEIPT_WITHIN: Duration = Duration::from_secs(3);
const SEND_AGAIN_AFTER: Duration = Duration::from_secs(2);
const MAX_PENDING: usize = 32;
const REMEMBERED: usize = 256;

/// A TD who is waiting for a receipt.
struct WaitingTd {
    board: BoardNumber,
    command: ActionId,
    until: Instant,
    receipt: Option<Receipt>,
    reply: oneshot::Sender<Receipt>,
}

#[derive(Default)]
pub struct PendingCommands {
    waiting_tds: Vec<WaitingTd>,
    /// The latest commands that the hub carried out itself.
    taken_here: VecDeque<ActionId>,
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
        let (id, pending) = (command.id.clone(), &mut state.saved.commands);
        let receipt = if let Err(receipt) = check_form(&command) {
            Some(receipt)
        } else if let Some(alert) = hub_alert_of(&command) {
            Some(self.carry_out(state, command, alert, journal))
        } else if pending.iter().any(|other| other.id == id) {
            None
        } else if pending.len() < MAX_PENDING {
            pending.push_back(command);
            state.is_unsaved = true;
            None
        } else {
            let cause = format!("{MAX_PENDING} actions are waiting for this board already");
            Some(Receipt::Invalid(cause))
        };
        self.waiting_tds.push(WaitingTd {
            board: state.board,
            command: id,
            until: now + RECEIPT_WITHIN,
            receipt: receipt.or((!state.presence.is_online()).then_some(Receipt::Pending)),
            reply,
        });
    }

    /// The board knows nothing of the hub's own alerts, and may well be offline.
    fn carry_out(
        &mut self,
        state: &mut BoardState,
        command: BoardCommand,
        alert: AlertId,
        journal: &mut HubJournal,
    ) -> Receipt {
        if self.taken_here.contains(&command.id) {
            return Receipt::AlreadyTaken;
        }
        self.taken_here.push_front(command.id.clone());
        self.taken_here.truncate(REMEMBERED);
        let (game_id, number) = (command.game.game_id.clone(), state.game_number());
        let dismisses = matches!(command.kind, ActionKind::Dismiss { .. });
        let verb = if dismisses { "dismisses" } else { "takes" };
        let text = format!("{} {verb} the hub's alert.", command.td);
        let taken = ActionTaken {
            action: command.numbered(number),
            text: text.clone(),
            rulings: Some(Vec::new()),
            add_time: Default::default(),
        };
        state.add_event((&game_id, number), EventKind::Action(taken.into()), journal);
        if dismisses {
            state.dismiss(alert, &game_id, &text, journal);
        }
        Receipt::Taken
    }

    pub fn receive(
        &mut self,
        state: &mut BoardState,
        id: &ActionId,
        receipt: Receipt,
        journal: &mut HubJournal,
    ) {
        let Some(command) = state
            .saved
            .commands
            .pop_front_if(|command| command.id == *id)
        else {
            return;
        };
        (state.command_sent, state.is_unsaved) = (None, true);
        let mut is_told = false;
        for waiting in &mut self.waiting_tds {
            if waiting.board == state.board && waiting.command == *id && !waiting.reply.is_closed()
            {
                waiting.receipt = Some(receipt.clone());
                is_told = true;
            }
        }
        if let (Receipt::Stale(cause) | Receipt::Invalid(cause), false) = (receipt, is_told) {
            unfinished::raise(state, command, &cause, journal);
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

/// What no board would take is refused now, and not when the board is back.
fn check_form(command: &BoardCommand) -> Result<(), Receipt> {
    if !command.game.game_id.is_well_formed() {
        return Err(Receipt::Stale("there is no such game".to_owned()));
    }
    let form = command.check_form();
    form.map_err(|refusal| Err(refusal).into())
}

fn hub_alert_of(command: &BoardCommand) -> Option<AlertId> {
    let (ActionKind::Dismiss { alert, .. } | ActionKind::Take { alert }) = command.kind else {
        return None;
    };
    is_hubs_alert(alert).then_some(alert)
}

/// Sends the board's first command if that is due: to the Pi that has its game, if there are two.
pub fn send_next(state: &mut BoardState, now: Instant, outbox: &Outbox) {
    let is_due = (state.command_sent).is_none_or(|sent| now >= sent + SEND_AGAIN_AFTER);
    let Some(command) = state.saved.commands.front().filter(|_| is_due) else {
        return;
    };
    let playing = (state.presence.running()).find(|run| run.game_id == command.game.game_id);
    let run = playing.or_else(|| state.presence.running().next());
    if let Some(run) = run.filter(|run| run.is_caught_up) {
        let message = HubMessage::Act(Box::new(command.clone()));
        outbox.send(topic::down(state.board, &run.id), &message);
        state.command_sent = Some(now);
    }
}
