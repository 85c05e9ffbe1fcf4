//! The referee tells moves from fiddling, and keeps the game through mishaps. Each scenario is one
//! that `hands` plays at random, told plainly.

mod chess960;
mod doubts;
mod endings;
mod evidence;
mod fiddling;
mod gaps;
mod margins;
mod misreads;
mod model;
mod no_clock;
mod offences;
mod take_backs;
mod unseen;

use boardwatch_core::{Model, Referee, Settings};

use crate::books::cast::*;

/// The club's game, with the clock started.
fn game() -> Scene {
    Scene::under(CLUB).start()
}

fn game_with(model: Model) -> Scene {
    Scene::under(CLUB).with_model(model).start()
}

fn game_with_no_clock() -> Scene {
    Scene::under(CLUB).with_no_clock().set_up()
}

/// Runs a scenario for each colour, with a clock and with none. The position is given as `fen`.
fn at_every_table(fen: &str, scenario: impl Fn(&mut Scene, Side)) {
    for me in Side::BOTH {
        let table = || Scene::under("uschess").at(fen).with_lead(me);
        scenario(&mut table().start(), me);
        scenario(&mut table().with_no_clock().set_up(), me);
    }
}

impl Scene {
    /// Makes each move, presses the clock if there is one, and lets the move rest.
    fn play_slowly(&mut self, moves: &str) -> &mut Self {
        for text in moves.split_whitespace() {
            self.make(text).end_turn();
        }
        self
    }

    fn end_turn(&mut self) -> &mut Self {
        if self.referee.view().clock.is_some() {
            self.press();
        }
        self.wait(4 * SECOND)
    }

    /// The number of moves that someone who has followed the events would have.
    fn plies(&self) -> usize {
        self.moves().split_whitespace().count()
    }

    fn with_model(mut self, model: Model) -> Self {
        let settings = Settings {
            thresholds: model.thresholds,
            ..self.referee.settings().clone()
        };
        self.referee = Referee::with_model(settings, model);
        self
    }

    /// Asserts that the whole scenario was read as these moves, with no violation and just these
    /// notices.
    #[track_caller]
    fn assert_innocent(&mut self, moves: &str, notices: &[AlertKind]) {
        self.finish();
        assert_eq!(self.violations(), []);
        assert_eq!(self.notices(), notices);
        assert_eq!(self.moves(), moves);
    }
}
