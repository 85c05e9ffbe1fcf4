//! Lets the TD's actions in: each once, and none that rests on what is no longer so.

use super::{Action, ActionTaken, AddedTime, Admission, Deed, EventKind, Referee, Refusal};

/// An action is sent again within moments, or when a link comes back.
const ACTIONS_REMEMBERED: usize = 64;

impl Referee {
    /// Whether `Input::Action` would carry this out. One that it would not is ignored.
    pub fn admit(&self, action: &Action) -> Result<Admission, Refusal> {
        action.check_form()?;
        if self.actions_taken.contains(&action.id) {
            return Ok(Admission::AlreadyTaken);
        }
        let (game_number, ply) = (
            self.clerk.game_number(),
            self.table.follower.sheet().line.len(),
        );
        if action.game_number != game_number {
            // A result is often entered after the pieces have been set up again.
            let outlasts = matches!(
                action.deed,
                Deed::Result { .. } | Deed::Annul | Deed::Note { .. }
            );
            let is_past = (1..game_number).contains(&action.game_number);
            return (outlasts && is_past)
                .then_some(Admission::New)
                .ok_or_else(|| Refusal::Stale("that game is no longer on the board".into()));
        }
        if action.deed.depends_on_ply() && action.ply != ply {
            return Err(Refusal::Stale(format!(
                "the game is at ply {ply}, not {}",
                action.ply
            )));
        }
        match action.deed {
            Deed::Take { alert } if self.troubles.has(alert) => Ok(Admission::New),
            ref deed => self.table.arbiter.check(deed, ply).map(|()| Admission::New),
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
        if action.game_number != self.clerk.game_number() {
            return self.amend_past_game(action);
        }
        match &action.deed {
            Deed::Details {
                details,
                next: true,
            } => self.next_details = Some(*details.clone()),
            Deed::Claim(_) | Deed::Result { .. } => self.catch_up(),
            _ => {}
        }
        self.table
            .carry_out(action, &self.settings, &mut self.senses, &mut self.clerk);
    }

    fn amend_past_game(&mut self, action: Action) {
        let (game_number, conclusion) = (action.game_number, action.conclusion());
        let taken = ActionTaken {
            text: action.in_words(),
            action,
            add_time: AddedTime::default(),
        };
        self.clerk
            .say_of(game_number, EventKind::Action(Box::new(taken)));
        if let Some(conclusion) = conclusion {
            self.clerk.say_of(game_number, conclusion.into());
        }
    }
}
