//! The referee tells moves from fiddling, and keeps the game through mishaps. Each scenario is one
//! that `hands` plays at random, told plainly.

mod chess960;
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

impl Scene {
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
