//! What is open at a board, and how soon it needs the TD.

use boardwatch_core::rules::WhoActs;
use boardwatch_core::{
    ActionKind, AlertId, AlertLevel, AlertStatus, BoardView, EventKind, RulingStatus,
};
use serde::Serialize;

use super::decisions::RecordedRuling;
use super::fact::{Fact, Said};
use super::{GameRecord, RecordedAlert};
use crate::store::{BoardNumber, GameId, StoredEvent, is_hubs_alert};

/// One line of the queue.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct QueueItem {
    /// Names it for as long as it is in the queue.
    pub key: String,
    pub board: BoardNumber,
    pub game_id: GameId,
    pub urgency: Urgency,
    /// It is about the board or its devices, and stays when the game ends.
    pub trouble: bool,
    #[serde(flatten)]
    pub subject: QueueSubject,
}

/// The most urgent first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Urgency {
    ClockStopped,
    Now,
    AwaitClaim,
    Notice,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum QueueSubject {
    /// Without its evidence.
    Alert(RecordedAlert),
    Ruling(RecordedRuling),
}

impl QueueItem {
    pub(super) fn of_game(board: BoardNumber, game_id: &str, record: &GameRecord) -> Vec<Self> {
        if record.summary.closed {
            return Vec::new();
        }
        let rulings = record.decisions.rulings.iter();
        let pending = rulings.filter(|ruled| ruled.status == RulingStatus::Pending);
        // Once it has been claimed, the ruling stands in for it.
        let is_claimed = |id| pending.clone().any(|ruled| ruled.ruling.alert == Some(id));
        let alerts = record.alerts.iter().filter(|it| {
            it.status == AlertStatus::Open && !it.alert.is_trouble() && !is_claimed(it.alert.id)
        });
        let alerts = alerts.map(|incident| Self::of_alert(board, game_id, incident));
        let rulings = pending.clone().map(|ruled| Self {
            key: format!("{board}/{game_id}/rulings/{}", ruled.ruling.id),
            board,
            game_id: game_id.to_owned(),
            urgency: Urgency::Now,
            trouble: false,
            subject: QueueSubject::Ruling(ruled.clone()),
        });
        alerts.chain(rulings).collect()
    }

    fn of_alert(board: BoardNumber, game_id: &str, incident: &RecordedAlert) -> Self {
        let mut incident = incident.clone();
        incident.alert.evidence = None;
        let alert = &incident.alert;
        Self {
            key: format!("{board}/{game_id}/alerts/{}", alert.id),
            board,
            game_id: game_id.to_owned(),
            urgency: match (alert.action, alert.level) {
                _ if alert.kind == "clock_stopped" => Urgency::ClockStopped,
                (WhoActs::Intervene, _) => Urgency::Now,
                (WhoActs::AwaitClaim, _) | (_, AlertLevel::Violation) => Urgency::AwaitClaim,
                (WhoActs::Inform, AlertLevel::Notice) => Urgency::Notice,
            },
            trouble: alert.is_trouble(),
            subject: QueueSubject::Alert(incident),
        }
    }

    /// Whether the board, as it is now, bears it out. A board that lost its journal has never said
    /// that its earlier alerts are over.
    pub fn fits(&self, game_id: &str, view: &BoardView) -> bool {
        match &self.subject {
            QueueSubject::Alert(it) if is_hubs_alert(it.alert.id) => true,
            QueueSubject::Alert(it) if self.trouble => {
                let own_kind = serde_json::from_value(it.alert.kind.as_str().into());
                own_kind.map_or(true, |kind| view.troubles.contains(&kind))
            }
            _ => self.game_id == game_id,
        }
    }

    /// Sorts the most urgent first and, among equals, what has waited longest.
    pub fn rank(&self) -> impl Ord + use<> {
        let when = match &self.subject {
            QueueSubject::Alert(incident) => incident.when,
            QueueSubject::Ruling(ruled) => ruled.when,
        };
        (self.urgency, when.at, self.board, when.ms)
    }
}

/// A board's open troubles, whichever game each began in.
#[derive(Default)]
pub(super) struct Troubles(Vec<Trouble>);

struct Trouble {
    journal: String,
    game_id: GameId,
    incident: RecordedAlert,
}

impl Troubles {
    pub fn apply(&mut self, entry: &StoredEvent, fact: &Fact) {
        match &fact.said {
            Said::Alert(alert) if alert.is_trouble() => {
                // Its end was lost, or it would not be raised again.
                self.0.retain(|it| it.incident.alert.text != alert.text);
                self.0.push(Trouble {
                    journal: entry.journal.clone(),
                    game_id: entry.game_id.clone(),
                    incident: RecordedAlert::new(alert, fact.when),
                });
            }
            Said::Other(EventKind::AlertUpdate(update)) => {
                if let Some(incident) = self.named(update.id, &entry.journal) {
                    incident.update(update);
                }
                self.0.retain(|it| it.incident.status == AlertStatus::Open);
            }
            Said::Other(EventKind::Action(taken)) => {
                if let ActionKind::Take { alert } = taken.action.kind
                    && let Some(incident) = self.named(alert, &entry.journal)
                {
                    incident.taken_by = Some(taken.action.td.clone());
                }
            }
            _ => {}
        }
    }

    /// Two journals can use one id, but a journal's own id can also be renewed.
    fn named(&mut self, id: AlertId, journal: &str) -> Option<&mut RecordedAlert> {
        let candidates = self.0.iter_mut().filter(|it| it.incident.alert.id == id);
        let likeliest = candidates.max_by_key(|it| it.journal == journal)?;
        Some(&mut likeliest.incident)
    }

    pub fn find(&self, like: &RecordedAlert) -> Option<&RecordedAlert> {
        let mut open = self.0.iter().map(|it| &it.incident);
        open.find(|it| it.alert.id == like.alert.id && it.when == like.when)
    }

    pub fn items(&self, board: BoardNumber) -> impl Iterator<Item = QueueItem> {
        let item = move |it: &Trouble| QueueItem::of_alert(board, &it.game_id, &it.incident);
        self.0.iter().map(item)
    }
}
