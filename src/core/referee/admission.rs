//! Admits the TD's actions: each once, and none that rests on what is no longer so.

use super::{Amendment, Referee};
use crate::events::{Action, ActionKind, ActionRefusal, ActionTaken, Admission, EventKind};
use crate::ids::GameNumber;

/// How many ids are kept to spot a repeat. One comes within moments, or when a link comes back.
const ACTIONS_REMEMBERED: usize = 64;

impl Referee {
    /// Whether [`Input::Action`](super::Input::Action) would carry `action` out. That input ignores
    /// an action that is refused here, so ask first to learn why.
    pub fn admit(&self, action: &Action) -> Result<Admission, ActionRefusal> {
        action.check_form()?;
        if self.actions_taken.contains(&action.id) {
            return Ok(Admission::AlreadyTaken);
        }
        let game_number = self.sink.game_number();
        if action.game.game_number != game_number {
            // Anything more takes the game's record, and comes as an `Input::Amendment`.
            let outlasts = matches!(
                action.kind,
                ActionKind::Result { .. } | ActionKind::Annul | ActionKind::Note { .. }
            );
            let is_past = (GameNumber(1)..game_number).contains(&action.game.game_number);
            return (outlasts && is_past)
                .then_some(Admission::New)
                .ok_or_else(|| ActionRefusal::Stale("that game is no longer on the board".into()));
        }
        match action.kind {
            ActionKind::Take { alert } if self.troubles.has(alert) => Ok(Admission::New),
            ActionKind::Dismiss { alert, .. }
                if let Some(is_dismissed) = self.troubles.is_unplugging_dismissed(alert) =>
            {
                let sheet = self.game.tracker.sheet();
                match is_dismissed {
                    true => Ok(Admission::AlreadyTaken),
                    false if sheet.has_begun() && !sheet.is_over() => Err(ActionRefusal::Stale(
                        "a game is in play there, so enter its result first".into(),
                    )),
                    false => Ok(Admission::New),
                }
            }
            ActionKind::Details { next: true, .. } => {
                (action.kind).check_details(&self.next_details.clone().unwrap_or_default())
            }
            ActionKind::Details { .. } => action.kind.check_details(&self.game.details),
            _ => (self.game.arbiter).check(action, self.game.context(&self.sensors)),
        }
    }

    pub(super) fn act(&mut self, action: Action) {
        if self.admit(&action) != Ok(Admission::New) {
            return;
        }
        if action.game.game_number != self.sink.game_number() {
            return self.amend(Amendment::plain(action));
        }
        self.remember(&action);
        match &action.kind {
            ActionKind::Details {
                details,
                next: true,
                ..
            } => self.next_details = Some(*details.clone()),
            &ActionKind::Dismiss { alert, .. } if self.troubles.has(alert) => {
                let taken = ActionTaken::plain(action);
                self.sink.emit(EventKind::Action(taken.into()));
                return self.troubles.dismiss(alert, &mut self.sink);
            }
            ActionKind::Claim(_) | ActionKind::Penalty { .. } | ActionKind::Result { .. } => {
                self.catch_up();
            }
            _ => {}
        }
        self.game
            .carry_out(action, &self.settings, &mut self.sensors, &mut self.sink);
    }

    pub(super) fn amend(&mut self, amendment: Amendment) {
        let action = &amendment.taken.action;
        if action.game.game_number < self.sink.game_number() {
            self.remember(action);
            self.sink.events.extend(amendment.events(self.sink.now));
        }
    }

    fn remember(&mut self, action: &Action) {
        if self.actions_taken.len() >= ACTIONS_REMEMBERED {
            self.actions_taken.pop_front();
        }
        self.actions_taken.push_back(action.id.clone());
    }
}
