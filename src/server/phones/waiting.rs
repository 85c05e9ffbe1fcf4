//! The alerts that phones have yet to be told of.

use std::time::Duration;

use boardwatch_core::rules::WhoActs;
use boardwatch_core::{AlertId, AlertKind, AlertStatus, EventKind};
use serde::{Deserialize, Serialize};
use tokio::time::Instant;

use super::config::PhonesConfig;
use super::note::PhoneNote;
use crate::backend::{LiveBoards, WantedSettings};
use crate::games::{GameId, GameKey, StoredEvent};
use crate::server::attention::is_needed;
use crate::server::json_name;
use crate::tournament::service::RoundsInPlay;

/// So many notes, with their text, fit in ntfy's 4,096 bytes.
const MAX_AT_ONCE: usize = 12;
const LONGEST_TEXT: usize = 240;
/// Past this the oldest go, since the console has them all.
const MAX_WAITING: usize = 1000;
/// How long a stop must stand at a board of release 0.1.0, which summons the TD for every one.
const FIRST_RELEASE_STOP: Duration = Duration::from_secs(15);

#[derive(Serialize, Deserialize)]
struct WaitingAlert {
    note: PhoneNote,
    game_id: GameId,
    id: AlertId,
    /// It is of a board that was lost, which is news only if a game needs that board.
    #[serde(default)]
    only_if_needed: bool,
    /// `None` after a restart, by when it is overdue.
    #[serde(skip)]
    due: Option<Instant>,
    /// It is sent only if the referee comes to summon the TD.
    #[serde(default)]
    is_quiet: bool,
}

#[derive(Default, Serialize, Deserialize)]
pub struct WaitingAlerts(Vec<WaitingAlert>);

impl WaitingAlerts {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn apply(&mut self, event: &StoredEvent, phones: &PhonesConfig, now: Instant) {
        let GameKey { board, game_id } = &event.game;
        match event.kind().filter(|_| phones.boards.contains(board)) {
            Some(EventKind::Alert(alert)) => {
                let is_stop = alert.kind == AlertKind::ClockStopped;
                let is_asked_for = is_asked_for(alert.kind, alert.action, phones);
                let is_first_release = alert.summons_td() && alert.action != WhoActs::Intervene;
                let stopped_for = (phones.stopped_for)
                    .or(is_first_release.then_some(FIRST_RELEASE_STOP))
                    .filter(|_| is_stop);
                let is_wanted = alert.summons_td() || is_asked_for || stopped_for.is_some();
                let is_loss = matches!(alert.kind, AlertKind::BoardLost | AlertKind::BoardOffline);
                if is_wanted || is_stop || is_loss {
                    let note = PhoneNote {
                        board: *board,
                        kind: alert.kind,
                        action: alert.action,
                        event: event.id.clone(),
                        text: phones.with_text.then(|| shortened(&alert.text)),
                    };
                    self.add(WaitingAlert {
                        note,
                        game_id: game_id.clone(),
                        id: alert.id,
                        only_if_needed: is_loss && !is_wanted,
                        due: stopped_for.map(|wait| now + wait),
                        is_quiet: is_stop && !is_wanted,
                    });
                }
            }
            Some(EventKind::AlertUpdate(update)) if update.status != AlertStatus::Open => {
                (self.0).retain(|it| (it.note.board, it.id) != (*board, update.id));
            }
            Some(EventKind::AlertUpdate(update)) => {
                let is_its = |it: &&mut WaitingAlert| (it.note.board, it.id) == (*board, update.id);
                if let Some((alert, action)) = self.0.iter_mut().find(is_its).zip(update.action) {
                    alert.note.action = action;
                    alert.is_quiet = action != WhoActs::Intervene
                        && !is_asked_for(alert.note.kind, action, phones);
                    if let Some((old, new)) = alert.note.text.as_mut().zip(update.text.as_ref()) {
                        *old = shortened(new);
                    }
                }
            }
            Some(EventKind::Game(_)) => self.0.retain(|it| {
                it.note.kind.is_trouble() || (it.note.board, &it.game_id) != (*board, game_id)
            }),
            _ => {}
        }
    }

    fn add(&mut self, alert: WaitingAlert) {
        if self.0.len() >= MAX_WAITING {
            self.0.remove(0);
        }
        self.0.push(alert);
    }

    /// A board that is still catching up may yet say that its alert is long over.
    pub fn due(&self, boards: &LiveBoards, now: Instant) -> Vec<PhoneNote> {
        let is_due = |alert: &&WaitingAlert| {
            let board = boards.get(&alert.note.board);
            !alert.is_quiet
                && alert.due.is_none_or(|due| now >= due)
                && board.is_some_and(|board| board.link.as_ref().is_none_or(|l| !l.catching_up))
        };
        let due = self.0.iter().filter(is_due).take(MAX_AT_ONCE);
        due.map(|alert| alert.note.clone()).collect()
    }

    /// A warm-up needs no TD, but its board's troubles may.
    pub fn drop_needless(&mut self, boards: &LiveBoards, rounds: &RoundsInPlay) {
        self.0.retain(|alert| {
            let (board, game_id) = (alert.note.board, alert.game_id.clone());
            let live = boards.get(&board);
            if alert.only_if_needed {
                return live.is_some_and(|live| is_needed(live, rounds));
            }
            alert.note.kind.is_trouble() || !rounds.casual.contains(&GameKey { board, game_id })
        });
    }

    pub fn drop_those_in_shadow(&mut self, boards: &LiveBoards, wanted: &WantedSettings) {
        let is_in_shadow = |board| boards.get(&board).is_some_and(|it| it.is_in_shadow(wanted));
        self.0.retain(|alert| !is_in_shadow(alert.note.board));
    }

    pub fn remove(&mut self, sent: &[PhoneNote]) {
        self.0.retain(|alert| !sent.contains(&alert.note));
    }
}

fn is_asked_for(kind: AlertKind, action: WhoActs, phones: &PhonesConfig) -> bool {
    let names = [json_name(kind), json_name(action)];
    phones.also.iter().any(|also| names.contains(also))
}

fn shortened(text: &str) -> String {
    text[..text.floor_char_boundary(LONGEST_TEXT)].to_owned()
}
