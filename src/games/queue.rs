//! What is open at a board, and how soon it needs the TD.

use boardwatch_core::rules::WhoActs;
use boardwatch_core::{AlertKind, AlertLevel, AlertStatus, BoardView, ChessEventId, EventKind};
use serde::{Deserialize, Serialize};

use super::command::{BoardCommand, ById};
use super::event::StoredEvent;
use super::ids::{GameId, GameKey, JournalId};
use super::record::GameRecord;
use super::recorded::{AlertChange, RecordedAlert, RecordedRuling, When};

/// For one board. It bounds what games that never ended, or a faulty board, can leave behind.
const MAX_ITEMS: usize = 400;

/// One line of the queue.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct QueueItem {
    /// Names it for as long as it is in the queue.
    pub key: String,
    #[serde(flatten)]
    pub game: GameKey,
    pub urgency: Urgency,
    /// It is about the board or its devices, and stays when the game ends.
    pub trouble: bool,
    #[serde(flatten)]
    pub subject: QueueSubject,
    /// The journal that raised a trouble. Two journals can use one alert id.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    journal: Option<JournalId>,
    /// The chess event that its game counts for. A trouble has none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub event: Option<ChessEventId>,
}

/// The most urgent first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Urgency {
    ClockStopped,
    Now,
    AwaitClaim,
    Notice,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum QueueSubject {
    /// An open alert, without its evidence.
    Alert(RecordedAlert),
    /// A ruling that waits for the TD.
    Ruling(RecordedRuling),
    /// Its fields are the item's own, so a client that knows only alerts still shows it.
    #[serde(untagged)]
    Unfinished(Box<UnfinishedDecision>),
}

/// A TD's decision that has not taken effect, with the hub's alert that says so.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct UnfinishedDecision {
    pub alert: RecordedAlert,
    pub command: BoardCommand,
    pub reason: String,
}

impl QueueSubject {
    fn of_alert(game: &GameKey, mut alert: RecordedAlert) -> Self {
        alert.alert.evidence = None;
        let game_id = game.game_id.clone();
        match alert.alert.unfinished.clone() {
            Some(action) => Self::Unfinished(Box::new(UnfinishedDecision {
                command: action.for_game(ById { game_id }),
                reason: alert.alert.advice.clone().unwrap_or_default(),
                alert,
            })),
            None => Self::Alert(alert),
        }
    }

    pub fn alert(&self) -> Option<&RecordedAlert> {
        match self {
            Self::Alert(alert) => Some(alert),
            Self::Unfinished(decision) => Some(&decision.alert),
            Self::Ruling(_) => None,
        }
    }

    fn alert_mut(&mut self) -> Option<&mut RecordedAlert> {
        match self {
            Self::Alert(alert) => Some(alert),
            Self::Unfinished(decision) => Some(&mut decision.alert),
            Self::Ruling(_) => None,
        }
    }
}

impl QueueItem {
    fn of_alert(game: &GameKey, recorded: &RecordedAlert) -> Self {
        let alert = &recorded.alert;
        Self {
            key: format!("{}/{}/alerts/{}", game.board, game.game_id, alert.id),
            game: game.clone(),
            urgency: match (alert.action, alert.level) {
                _ if alert.kind == AlertKind::ClockStopped && alert.summons_td() => {
                    Urgency::ClockStopped
                }
                (WhoActs::Intervene, _) => Urgency::Now,
                (WhoActs::AwaitClaim, _) | (_, AlertLevel::Violation) => Urgency::AwaitClaim,
                (WhoActs::Inform, AlertLevel::Notice) => Urgency::Notice,
            },
            trouble: alert.kind.is_trouble(),
            subject: QueueSubject::of_alert(game, recorded.clone()),
            journal: None,
            event: None,
        }
    }

    fn of_ruling(game: &GameKey, recorded: &RecordedRuling) -> Self {
        Self {
            key: format!(
                "{}/{}/rulings/{}",
                game.board, game.game_id, recorded.ruling.id
            ),
            game: game.clone(),
            urgency: Urgency::Now,
            trouble: false,
            subject: QueueSubject::Ruling(recorded.clone()),
            journal: None,
            event: None,
        }
    }

    fn as_trouble(&self) -> Option<&RecordedAlert> {
        self.subject.alert().filter(|_| self.trouble)
    }

    /// Whether the board, as it is now, bears it out. A board that lost its journal has never said
    /// that its earlier alerts are over.
    pub fn fits(&self, game_id: &GameId, view: &BoardView) -> bool {
        match self.as_trouble() {
            Some(_) if self.journal.as_ref().is_some_and(JournalId::is_hubs) => true,
            Some(trouble) => view.troubles.contains(&trouble.alert.kind),
            // A ruling can be decided wherever its game has gone.
            None => self.game.game_id == *game_id || self.subject.alert().is_none(),
        }
    }

    /// Sorts the most urgent first and, among equals, what has waited longest.
    pub fn rank(&self) -> impl Ord + use<> {
        let when = match &self.subject {
            QueueSubject::Alert(recorded) => recorded.when,
            QueueSubject::Ruling(recorded) => recorded.when,
            QueueSubject::Unfinished(decision) => decision.alert.when,
        };
        (self.urgency, when.at, self.game.board, when.ms)
    }

    /// Whether raising `new` shows that this trouble is over, and that the news of that was lost.
    fn is_replaced_by(&self, new: &Self) -> bool {
        let (Some(old), Some(raised)) = (self.as_trouble(), new.as_trouble()) else {
            return false;
        };
        let can_stand_twice = match old.alert.kind {
            AlertKind::ActionRefused => true,
            // The board has one battery, and the clock another.
            AlertKind::LowBattery => self.journal == new.journal,
            _ => false,
        };
        self.key == new.key || old.alert.kind == raised.alert.kind && !can_stand_twice
    }
}

/// One board's part of the queue.
#[derive(Clone, Debug, Default)]
pub struct BoardQueue(pub Vec<QueueItem>);

impl BoardQueue {
    /// Replaces a game's items with what is open in its record. Troubles are not a game's.
    pub fn set_game(&mut self, game: &GameKey, record: &GameRecord) {
        self.0.retain(|item| item.trouble || item.game != *game);
        let is_closed = record.summary.closed;
        let pending =
            (record.pending_rulings()).filter(|it| !is_closed || record.bears_on_result(it));
        // Once an alert has been claimed, the ruling stands in for it.
        let is_claimed = |id| pending.clone().any(|it| it.ruling.alert == Some(id));
        let open = record.alerts.iter().filter(|it| {
            it.status == AlertStatus::Open
                && !is_closed
                && !it.alert.kind.is_trouble()
                && !is_claimed(it.alert.id)
        });
        let alerts = open.map(|it| QueueItem::of_alert(game, it));
        let rulings = pending.clone().map(|it| QueueItem::of_ruling(game, it));
        self.0.extend(alerts.chain(rulings).map(|item| QueueItem {
            event: record.summary.event.clone(),
            ..item
        }));
        self.0.drain(..self.0.len().saturating_sub(MAX_ITEMS));
    }

    /// Follows the board's troubles, which can begin in one game and end in another.
    pub fn follow_troubles(&mut self, event: &StoredEvent) {
        let journal = Some(event.id.journal.clone());
        if let Some(EventKind::Alert(alert)) = event.kind()
            && alert.kind.is_trouble()
        {
            let recorded = RecordedAlert::new(alert, When::of(event));
            let new = QueueItem {
                journal,
                ..QueueItem::of_alert(&event.game, &recorded)
            };
            self.0.retain(|old| !old.is_replaced_by(&new));
            self.0.push(new);
        } else if let Some(change) = event.kind().and_then(AlertChange::of) {
            let has_id = |item: &&mut QueueItem| {
                item.as_trouble()
                    .is_some_and(|it| it.alert.id == change.id())
            };
            // A journal's id can be renewed while a trouble stands, so another id may be its own.
            let likeliest = self
                .0
                .iter_mut()
                .filter(has_id)
                .max_by_key(|item| item.journal == journal);
            if let Some(recorded) = likeliest.and_then(|item| item.subject.alert_mut()) {
                recorded.apply(change);
            }
            self.0.retain(|item| {
                item.as_trouble()
                    .is_none_or(|it| it.status == AlertStatus::Open)
            });
        }
    }

    /// Brings a record's troubles up to date, since they may have ended during a later game.
    pub fn update_troubles_in(&self, record: &mut GameRecord) {
        for recorded in record
            .alerts
            .iter_mut()
            .filter(|it| it.alert.kind.is_trouble())
        {
            let mut open = self.0.iter().filter_map(QueueItem::as_trouble);
            match open.find(|it| it.alert.id == recorded.alert.id && it.when == recorded.when) {
                Some(open) => recorded.clone_from(open),
                // One that a TD dismissed may never have been put right.
                None if recorded.status == AlertStatus::Dismissed => {}
                None => recorded.status = AlertStatus::Resolved,
            }
        }
    }
}
