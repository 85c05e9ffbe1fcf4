//! What is open at a board, and how soon it needs the TD.

use serde::Serialize;

use super::decisions::{Force, Ruled};
use super::fact::{Fact, Said};
use super::{Incident, Record};
use crate::journal::{BoardNumber, Entry, GameId, is_hubs_alert};
use crate::referee::{Deed, EventKind, Level, Status, View, WhoActs};

/// One line of the queue.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Item {
    /// Names it for as long as it is in the queue.
    pub key: String,
    pub board: BoardNumber,
    pub game_id: GameId,
    pub urgency: Urgency,
    /// It is about the board or its devices, and stays when the game ends.
    pub trouble: bool,
    #[serde(flatten)]
    pub subject: Subject,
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
pub enum Subject {
    /// Without its evidence.
    Alert(Incident),
    Ruling(Ruled),
}

impl Item {
    pub(super) fn of_game(board: BoardNumber, game_id: &str, record: &Record) -> Vec<Self> {
        if record.summary.closed {
            return Vec::new();
        }
        let rulings = record.decisions.rulings.iter();
        let pending = rulings.filter(|ruled| ruled.status == Force::Pending);
        // Once it has been claimed, the ruling stands in for it.
        let is_claimed = |id| pending.clone().any(|ruled| ruled.ruling.alert == Some(id));
        let alerts = record.alerts.iter().filter(|it| {
            it.status == Status::Open && !it.alert.is_trouble() && !is_claimed(it.alert.id)
        });
        let alerts = alerts.map(|incident| Self::of_alert(board, game_id, incident));
        let rulings = pending.clone().map(|ruled| Self {
            key: format!("{board}/{game_id}/rulings/{}", ruled.ruling.id),
            board,
            game_id: game_id.to_owned(),
            urgency: Urgency::Now,
            trouble: false,
            subject: Subject::Ruling(ruled.clone()),
        });
        alerts.chain(rulings).collect()
    }

    fn of_alert(board: BoardNumber, game_id: &str, incident: &Incident) -> Self {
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
                (WhoActs::AwaitClaim, _) | (_, Level::Violation) => Urgency::AwaitClaim,
                (WhoActs::Inform, Level::Notice) => Urgency::Notice,
            },
            trouble: alert.is_trouble(),
            subject: Subject::Alert(incident),
        }
    }

    /// Whether the board, as it is now, bears it out. A board that lost its journal has never said
    /// that its earlier alerts are over.
    pub fn fits(&self, game_id: &str, view: &View) -> bool {
        match &self.subject {
            Subject::Alert(it) if is_hubs_alert(it.alert.id) => true,
            Subject::Alert(it) if self.trouble => {
                let own_kind = serde_json::from_value(it.alert.kind.as_str().into());
                own_kind.map_or(true, |kind| view.troubles.contains(&kind))
            }
            _ => self.game_id == game_id,
        }
    }

    /// Sorts the most urgent first and, among equals, what has waited longest.
    pub fn rank(&self) -> impl Ord + use<> {
        let when = match &self.subject {
            Subject::Alert(incident) => incident.when,
            Subject::Ruling(ruled) => ruled.when,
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
    incident: Incident,
}

impl Troubles {
    pub fn apply(&mut self, entry: &Entry, fact: &Fact) {
        match &fact.said {
            Said::Alert(alert) if alert.is_trouble() => {
                // Its end was lost, or it would not be raised again.
                self.0.retain(|it| it.incident.alert.text != alert.text);
                self.0.push(Trouble {
                    journal: entry.journal.clone(),
                    game_id: entry.game_id.clone(),
                    incident: Incident::new(alert, fact.when),
                });
            }
            Said::Other(EventKind::AlertUpdate(update)) => {
                if let Some(incident) = self.named(update.id, &entry.journal) {
                    incident.update(update);
                }
                self.0.retain(|it| it.incident.status == Status::Open);
            }
            Said::Other(EventKind::Action(taken)) => {
                if let Deed::Take { alert } = taken.action.deed
                    && let Some(incident) = self.named(alert, &entry.journal)
                {
                    incident.taken_by = Some(taken.action.td.clone());
                }
            }
            _ => {}
        }
    }

    /// Two journals can use one id, but a journal's own id can also be renewed.
    fn named(&mut self, id: u64, journal: &str) -> Option<&mut Incident> {
        let candidates = self.0.iter_mut().filter(|it| it.incident.alert.id == id);
        let likeliest = candidates.max_by_key(|it| it.journal == journal)?;
        Some(&mut likeliest.incident)
    }

    pub fn find(&self, like: &Incident) -> Option<&Incident> {
        let mut open = self.0.iter().map(|it| &it.incident);
        open.find(|it| it.alert.id == like.alert.id && it.when == like.when)
    }

    pub fn items(&self, board: BoardNumber) -> impl Iterator<Item = Item> {
        let item = move |it: &Trouble| Item::of_alert(board, &it.game_id, &it.incident);
        self.0.iter().map(item)
    }
}
