//! Admits the TD's actions: each once, and none that rests on what is no longer so.

use super::Referee;
use crate::events::{Action, ActionKind, ActionRefusal, ActionTaken, AddedTime, Admission};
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
        let (game_number, ply) = (
            self.sink.game_number(),
            self.game.tracker.sheet().line.len(),
        );
        if action.game.game_number != game_number {
            // A result is often entered after the pieces have been set up again.
            let outlasts = matches!(
                action.kind,
                ActionKind::Result { .. } | ActionKind::Annul | ActionKind::Note { .. }
            );
            let is_past = (GameNumber(1)..game_number).contains(&action.game.game_number);
            return (outlasts && is_past)
                .then_some(Admission::New)
                .ok_or_else(|| ActionRefusal::Stale("that game is no longer on the board".into()));
        }
        if action.kind.depends_on_ply() && action.ply != ply {
            return Err(ActionRefusal::Stale(format!(
                "the game is at ply {ply}, not {}",
                action.ply
            )));
        }
        match action.kind {
            ActionKind::Take { alert } if self.troubles.has(alert) => Ok(Admission::New),
            ref kind => self.game.arbiter.check(kind, ply).map(|()| Admission::New),
        }
    }

    pub(super) fn act(&mut self, action: Action) {
        if self.admit(&action) != Ok(Admission::New) {
            return;
        }
        if self.actions_taken.len() >= ACTIONS_REMEMBERED {
            self.actions_taken.pop_front();
        }
        self.actions_taken.push_back(action.id.clone());
        if action.game.game_number != self.sink.game_number() {
            return self.amend_past_game(action);
        }
        match &action.kind {
            ActionKind::Details {
                details,
                next: true,
            } => self.next_details = Some(*details.clone()),
            ActionKind::Claim(_) | ActionKind::Result { .. } => self.catch_up(),
            _ => {}
        }
        self.game
            .carry_out(action, &self.settings, &mut self.sensors, &mut self.sink);
    }

    fn amend_past_game(&mut self, action: Action) {
        let (game_number, conclusion) = (action.game.game_number, action.conclusion());
        let taken = ActionTaken {
            text: action.in_words(),
            action,
            rulings: Some(Vec::new()),
            add_time: AddedTime::default(),
        };
        self.sink.emit_action(taken, Vec::new());
        if let Some(conclusion) = conclusion {
            self.sink.emit_for(game_number, conclusion.into());
        }
    }
}
