//! Gets the TD's orders to each board, in turn. An order is stored, and sent until the board
//! answers; the board carries out each id once.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use boardwatch_core::{ActionId, ActionKind, ActionTaken, AlertId, AlertKind, EventKind};
use tokio::sync::oneshot;

use super::board::BoardState;
use crate::backend::{BoardCommand, Receipt};
use crate::hall::protocol::message::{HubMessage, is_id};
use crate::hall::protocol::{Outbox, topic};
use crate::store::{BoardNumber, HallJournal, is_hubs_alert};

/// How long the TD waits before being told that an order is pending.
const PATIENCE: Duration = Duration::from_secs(3);
const SEND_AGAIN_AFTER: Duration = Duration::from_secs(2);
const MOST_PENDING: usize = 32;
const REMEMBERED: usize = 256;

/// A TD who is waiting for a receipt.
struct Caller {
    board: BoardNumber,
    order: ActionId,
    until: Instant,
    receipt: Option<Receipt>,
    reply: oneshot::Sender<Receipt>,
}

#[derive(Default)]
pub struct PendingCommands {
    callers: Vec<Caller>,
    /// The latest orders that the hub carried out itself.
    taken_here: VecDeque<ActionId>,
}

impl PendingCommands {
    pub fn take(
        &mut self,
        seat: &mut BoardState,
        order: BoardCommand,
        reply: oneshot::Sender<Receipt>,
        now: Instant,
        journal: &mut HallJournal,
    ) {
        let (id, pending) = (order.id.clone(), &mut seat.notes.orders);
        let receipt = if let Err(receipt) = check_form(&order) {
            Some(receipt)
        } else if let Some(alert) = hub_alert_of(&order) {
            Some(self.carry_out(seat, order, alert, journal))
        } else if pending.iter().any(|other| other.id == id) {
            None
        } else if pending.len() < MOST_PENDING {
            pending.push_back(order);
            seat.is_unsaved = true;
            None
        } else {
            let cause = format!("{MOST_PENDING} actions are waiting for this board already");
            Some(Receipt::Invalid(cause))
        };
        self.callers.push(Caller {
            board: seat.board,
            order: id,
            until: now + PATIENCE,
            receipt: receipt.or((!seat.presence.is_online()).then_some(Receipt::Pending)),
            reply,
        });
    }

    /// The board knows nothing of the hub's own alerts, and may well be offline.
    fn carry_out(
        &mut self,
        seat: &mut BoardState,
        order: BoardCommand,
        alert: AlertId,
        journal: &mut HallJournal,
    ) -> Receipt {
        if self.taken_here.contains(&order.id) {
            return Receipt::AlreadyTaken;
        }
        self.taken_here.push_front(order.id.clone());
        self.taken_here.truncate(REMEMBERED);
        let (game_id, number) = (order.game.game_id.clone(), seat.game_number());
        let dismisses = matches!(order.kind, ActionKind::Dismiss { .. });
        let verb = if dismisses { "dismisses" } else { "takes" };
        let text = format!("{} {verb} the hub's alert.", order.td);
        let taken = ActionTaken {
            action: order.numbered(number),
            text: text.clone(),
            rulings: Some(Vec::new()),
            add_time: Default::default(),
        };
        seat.say((&game_id, number), EventKind::Action(taken.into()), journal);
        if dismisses {
            seat.dismiss(alert, &game_id, &text, journal);
        }
        Receipt::Taken
    }

    pub fn hear(
        &mut self,
        seat: &mut BoardState,
        id: &ActionId,
        receipt: Receipt,
        journal: &mut HallJournal,
    ) {
        let Some(order) = seat.notes.orders.pop_front_if(|order| order.id == *id) else {
            return;
        };
        (seat.order_sent, seat.is_unsaved) = (None, true);
        let mut is_told = false;
        for caller in &mut self.callers {
            if caller.board == seat.board && caller.order == *id && !caller.reply.is_closed() {
                caller.receipt = Some(receipt.clone());
                is_told = true;
            }
        }
        if let (Receipt::Stale(cause) | Receipt::Invalid(cause), false) = (receipt, is_told) {
            let deed = serde_json::to_value(&order.kind).unwrap_or_default();
            let deed = deed["do"].as_str().unwrap_or_default().replace('_', " ");
            let (board, td) = (seat.board, order.td);
            let text = format!(
                "Board {board} did not carry out what {td} entered while it was out of reach \
                 ({deed}): {cause:.300}."
            );
            seat.raise(AlertKind::ActionRefused, text, journal);
        }
    }

    pub fn has_receipts(&self) -> bool {
        self.callers.iter().any(|caller| caller.receipt.is_some())
    }

    /// Call it once what the receipts speak of has been stored and shown.
    pub fn answer(&mut self, now: Instant) {
        let is_due = |caller: &mut Caller| caller.receipt.is_some() || now >= caller.until;
        for caller in self.callers.extract_if(.., is_due) {
            // A TD who has gone sees it on the board's page.
            let _ = (caller.reply).send(caller.receipt.unwrap_or(Receipt::Pending));
        }
    }
}

/// What no board would take is refused now, and not when the board is back.
fn check_form(order: &BoardCommand) -> Result<(), Receipt> {
    if !is_id(&order.game.game_id) {
        return Err(Receipt::Stale("there is no such game".to_owned()));
    }
    let form = order.check_form();
    form.map_err(|refusal| Err(refusal).into())
}

fn hub_alert_of(order: &BoardCommand) -> Option<AlertId> {
    let (ActionKind::Dismiss { alert, .. } | ActionKind::Take { alert }) = order.kind else {
        return None;
    };
    is_hubs_alert(alert).then_some(alert)
}

/// Sends the board's first order if that is due: to the Pi that has its game, if there are two.
pub fn send_next(seat: &mut BoardState, now: Instant, outbox: &Outbox) {
    let is_due = (seat.order_sent).is_none_or(|sent| now >= sent + SEND_AGAIN_AFTER);
    let Some(order) = seat.notes.orders.front().filter(|_| is_due) else {
        return;
    };
    let playing = (seat.presence.running()).find(|run| run.game_id == order.game.game_id);
    let run = playing.or_else(|| seat.presence.running().next());
    if let Some(run) = run.filter(|run| run.is_caught_up) {
        let message = HubMessage::Act(Box::new(order.clone()));
        outbox.send(topic::down(seat.board, &run.id), &message);
        seat.order_sent = Some(now);
    }
}
