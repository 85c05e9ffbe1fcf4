//! A board that lies a quarter turn wrong. Unlike a wrong set-up, it restarts no game.

use serde::{Deserialize, Serialize};

use super::alert_log::{AlertLog, SubjectState};
use super::context::GameContext;
use super::decisions::Decisions;
use super::observations::Observations;
use super::offence_alerts::who_acts;
use super::windows::ClaimWindows;
use crate::events::{Alert, AlertKind, EventSink};
use crate::ids::AlertId;
use crate::rules::OffenceKind::WrongSetup;
use crate::rules::{Book, ClaimWindow};

pub const REMEDY: &str =
    "With the clock stopped, turn the board and put the same position on it. Play goes on.";

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct PlacementCheck {
    /// The alert that told the TD, for as long as the board lies so.
    pub alert: Option<AlertId>,
}

impl PlacementCheck {
    pub fn check(
        &mut self,
        decisions: &Decisions,
        observations: &Observations,
        alerts: &mut AlertLog,
        game: GameContext,
        sink: &mut EventSink,
    ) {
        if !game.sensors.is_sideways {
            if let Some(id) = self.alert.take() {
                alerts.mark(SubjectState::Over, |it| it.id == id);
            }
            return;
        }
        let (window, rule) = window_and_rule(game.book());
        let is_late = decisions.is_over()
            || ClaimWindows::new(decisions, observations, game).has_passed(window, WrongSetup, 0);
        match self.alert {
            Some(id) if is_late => alerts.mark(SubjectState::TooLate, |it| it.id == id),
            None if game.sheet().has_begun() && !is_late => {
                let action = game.book().offences.wrong_setup.acts(false);
                let account = "The board lies a quarter turn wrong, with a dark corner at each \
                               player's right hand.";
                let ply = game.line().len() + 1;
                let notice = Alert::notice(AlertKind::WrongSetup, ply, account.to_owned())
                    .under(rule)
                    .advise(&who_acts(rule, action, None, window))
                    .advise("The moves are followed as the players see them.");
                let logged = alerts.raise(Alert { action, ..notice }, game.book(), sink);
                self.alert = logged.map(|it| it.id);
            }
            _ => {}
        }
    }
}

/// How long such a board is put right, and the rule that says so.
pub fn window_and_rule(book: &Book) -> (ClaimWindow, &str) {
    let setup = &book.offences.wrong_setup;
    match &book.moves.sideways_board {
        Some(own) => (own.window, &own.rule),
        None => (setup.window(false), &setup.rule),
    }
}
