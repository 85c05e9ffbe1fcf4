//! Whether a claim is still in time.

use super::{Arbiter, GameContext};
use crate::chess::Side;
use crate::rules::{Book, ClaimWindow, Completion, OffenceKind};

/// How far the game has gone, in the terms that the windows use.
pub struct Windows<'a> {
    book: &'a Book,
    time_pressure: bool,
    made: u32,
    completed: u32,
    /// The player on move has touched a piece.
    touched: bool,
}

impl Windows<'_> {
    pub fn of(&self, offence: OffenceKind) -> ClaimWindow {
        self.book.offence(offence).window(self.time_pressure)
    }

    /// Whether it is too late for an offence in this ply.
    pub fn is_closed(&self, offence: OffenceKind, ply: u32) -> bool {
        let opened = match offence {
            OffenceKind::WrongSetup | OffenceKind::ClockSetting => 0,
            _ => ply,
        };
        match self.of(offence) {
            ClaimWindow::UntilTouch => self.made > opened || (self.made == opened && self.touched),
            ClaimWindow::UntilMoveMade => self.made > opened,
            ClaimWindow::UntilMoveCompleted => self.completed > opened,
            ClaimWindow::MovesEach(moves) => self.completed >= opened.saturating_add(2 * moves),
            ClaimWindow::WholeGame => false,
        }
    }
}

impl Arbiter {
    pub(super) fn windows<'a>(&self, game: GameContext<'a>) -> Windows<'a> {
        let (line, book) = (game.line(), game.book());
        let on_release = book.moves.completed_on == Completion::Release;
        let unfinished = line
            .last()
            .is_some_and(|ply| !(ply.is_pressed() || (on_release && ply.legal)));
        Windows {
            book,
            time_pressure: self.in_time_pressure(game),
            made: line.len(),
            completed: line.len() - u32::from(unfinished),
            touched: self.has_touched(game),
        }
    }

    pub(super) fn in_time_pressure(&self, game: GameContext) -> bool {
        let [white, black] = Side::BOTH.map(|side| self.per_move(side, game));
        let pressure = &game.book().time_pressure;
        game.clock()
            .is_some_and(|it| pressure.applies(it.left, white.min(black)))
    }

    /// Whether the player on move has touched a piece. Pieces are shown to the TD with the clock
    /// paused, so a lift then does not count.
    pub(super) fn has_touched(&self, game: GameContext) -> bool {
        match game.sheet().paused_at() {
            Some(at) if at < game.senses.now => self.touched_before_pause,
            _ => game.follower.touches_after(game.line(), game.senses).any(),
        }
    }

    pub(super) fn note_touch_at_pause(&mut self, game: GameContext) {
        if game.sheet().paused_at() == Some(game.senses.now) {
            // A touch that a move on the board has answered is not the next player's.
            let has_moved = game.follower.on_the_board(game.senses).len() > game.line().len();
            self.touched_before_pause = self.has_touched(game) && !has_moved;
        }
    }
}
