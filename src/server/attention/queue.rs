//! The queue as the TD is shown it: what is open, as far as the boards now bear it out.

use boardwatch_core::{AlertKind, GamePhase};

use super::{HallState, is_needed};
use crate::games::{CurrentEvent, QueueItem, QueueSubject, Urgency};
use crate::store::is_hubs_alert;

impl HallState<'_> {
    /// The most urgent first.
    pub fn queue(self) -> Vec<QueueItem> {
        let (has_outage, event) = (self.has_outage(), self.current_event());
        let open = self.games.queues().flat_map(|(_, items)| items);
        let open = open.filter(|item| !self.is_put_away(item, &event));
        let shown = open.filter_map(|item| {
            let urgency = self.urgency_of(item, has_outage)?;
            let mut item = item.clone();
            let is_in_shadow = self.is_in_shadow(item.game.board);
            item.urgency = if is_in_shadow {
                Urgency::Notice
            } else {
                urgency
            };
            Some(item)
        });
        let mut items: Vec<_> = shown.collect();
        items.sort_by_key(QueueItem::rank);
        items
    }

    /// A game that is still being watched needs the TD, whichever event it counts for.
    fn is_put_away(self, item: &QueueItem, event: &CurrentEvent) -> bool {
        let is_watched = self.boards.get(&item.game.board).is_some_and(|live| {
            live.game == item.game && live.is_online() && live.view.phase != GamePhase::Over
        });
        !item.trouble && !is_watched && event.has_put_away(item.game.board, item.event.as_ref())
    }

    /// `None` if the item is not shown.
    fn urgency_of(self, item: &QueueItem, has_outage: bool) -> Option<Urgency> {
        let alert = item.subject.alert().map(|recorded| &recorded.alert);
        // A claim that a TD has entered in a casual game still awaits their word.
        if alert.is_some() && !item.trouble && self.rounds.casual.contains(&item.game) {
            return None;
        }
        let Some(live) = self.boards.get(&item.game.board) else {
            return Some(item.urgency);
        };
        // Only a board can say that its alert or ruling is over, and one that has left never will.
        let is_the_boards = matches!(item.subject, QueueSubject::Ruling(_))
            || alert.is_some_and(|it| !is_hubs_alert(it.id));
        if !item.fits(&live.game.game_id, &live.view) || is_the_boards && live.has_left() {
            return None;
        }
        match alert.map(|it| it.kind) {
            Some(AlertKind::BoardLost | AlertKind::ClockLost) if live.is_released() => None,
            Some(AlertKind::ClockStopped) if live.is_released() => Some(Urgency::Notice),
            Some(AlertKind::BoardLost | AlertKind::BoardOffline)
                if is_needed(live, self.rounds) =>
            {
                Some(Urgency::Now)
            }
            Some(AlertKind::BoardOffline) if has_outage => Some(Urgency::Now),
            _ => Some(item.urgency),
        }
    }
}
