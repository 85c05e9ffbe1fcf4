//! Lends a board to a check, between games.

use boardwatch_core::board_check::{BoardCheck, CheckCommand, CheckView};
use boardwatch_core::time::Moment;
use boardwatch_core::{BoardView, Input};

use crate::backend::has_game_in_play;

/// The check that is going on or, until a game begins, the last one.
#[derive(Default)]
pub struct Checking(Option<BoardCheck>);

impl Checking {
    /// Returns the inputs that the referee is now to be given, as do the next two.
    pub fn command(&mut self, now: Moment, command: CheckCommand, view: &BoardView) -> Vec<Input> {
        if command == CheckCommand::Start && self.going_on().is_none() && !has_game_in_play(view) {
            self.0 = Some(BoardCheck::new(now, view));
        }
        self.step(|check| check.command(now, command))
    }

    pub fn advance(&mut self, now: Moment) -> Vec<Input> {
        self.step(|check| check.advance(now))
    }

    /// A TD can begin a game by entering its position, and that ends a check.
    pub fn give_way_to_game(&mut self, view: &BoardView) -> Vec<Input> {
        let check = self.0.take_if(|_| has_game_in_play(view));
        (check.filter(|it| !it.is_over())).map_or_else(Vec::new, |mut it| it.release())
    }

    /// Hands the input back unless a check takes it.
    pub fn take(&mut self, now: Moment, input: Input) -> Option<Input> {
        match &mut self.0 {
            Some(check) => check.take(now, input),
            None => Some(input),
        }
    }

    pub fn next_wake(&self) -> Option<Moment> {
        self.0.as_ref()?.next_wake()
    }

    pub fn view(&self) -> Option<Box<CheckView>> {
        self.0.as_ref().map(|check| Box::new(check.view()))
    }

    fn going_on(&mut self) -> Option<&mut BoardCheck> {
        self.0.as_mut().filter(|check| !check.is_over())
    }

    fn step(&mut self, step: impl FnOnce(&mut BoardCheck)) -> Vec<Input> {
        let Some(check) = self.going_on() else {
            return Vec::new();
        };
        step(check);
        match check.is_over() {
            true => check.release(),
            false => Vec::new(),
        }
    }
}
