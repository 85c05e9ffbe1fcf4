//! Whether a claim is still in time.

use super::context::GameContext;
use super::decisions::Decisions;
use super::observations::Observations;
use crate::rules::{Book, ClaimWindow, Completion, OffenceKind};

/// How far the game has gone, in the terms that the windows use.
pub struct ClaimWindows<'a> {
    book: &'a Book,
    time_pressure: bool,
    made: u32,
    completed: u32,
    /// The player on move has touched a piece.
    touched: bool,
}

impl<'a> ClaimWindows<'a> {
    pub fn new(decisions: &Decisions, observations: &Observations, game: GameContext<'a>) -> Self {
        let (line, book) = (game.line(), game.book());
        let on_release = book.moves.completed_on == Completion::Release;
        let unfinished = line
            .last()
            .is_some_and(|ply| !(ply.is_pressed() || (on_release && ply.legal)));
        Self {
            book,
            time_pressure: decisions.in_time_pressure(game),
            made: line.len(),
            completed: line.len() - u32::from(unfinished),
            touched: observations.has_touched(game),
        }
    }

    pub fn of(&self, offence: OffenceKind) -> ClaimWindow {
        self.book.offence(offence).window(self.time_pressure)
    }

    /// The rule that closes the window of an offence.
    pub fn rule_of(&self, offence: OffenceKind) -> &'a str {
        let handling = self.book.offence(offence);
        if self.of(offence) == handling.window(false) {
            handling.window_rule.as_ref().unwrap_or(&handling.rule)
        } else {
            &self.book.time_pressure.rule
        }
    }

    /// Whether it is too late for an offence in this ply.
    pub fn is_closed(&self, offence: OffenceKind, ply: u32) -> bool {
        self.has_passed(self.of(offence), offence, ply)
    }

    /// As [`Self::is_closed`], but by a `window` that need not be the offence's own.
    pub fn has_passed(&self, window: ClaimWindow, offence: OffenceKind, ply: u32) -> bool {
        let opened = match offence {
            OffenceKind::WrongSetup | OffenceKind::ClockSetting => 0,
            _ => ply,
        };
        match window {
            ClaimWindow::UntilTouch => self.made > opened || (self.made == opened && self.touched),
            ClaimWindow::UntilMoveMade => self.made > opened,
            ClaimWindow::UntilMoveCompleted => self.completed > opened,
            ClaimWindow::MovesEach(moves) => self.completed >= opened.saturating_add(2 * moves),
            ClaimWindow::WholeGame => false,
            ClaimWindow::Never => true,
        }
    }
}
