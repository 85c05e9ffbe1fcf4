//! The referee tells moves from fiddling, and keeps the game through mishaps. Each story is one
//! that `hands` plays at random, told plainly.

mod endings;
mod evidence;
mod fiddling;
mod gaps;
mod misreads;
mod offences;

use crate::books::cast::*;

/// The club's game, with the clock started.
fn game() -> Scene {
    Scene::under(CLUB).start()
}

fn game_with_no_clock() -> Scene {
    Scene::under(CLUB).with_no_clock().set_up()
}

impl Scene {
    /// The whole story was read as these moves, with no violation and just these notices.
    #[track_caller]
    fn assert_innocent(&mut self, moves: &str, notices: &[AlertKind]) {
        self.finish();
        assert_eq!(self.violations(), []);
        assert_eq!(self.notices(), notices);
        assert_eq!(self.moves(), moves);
    }
}
