//! What a later claim may turn on, but the scoresheet does not keep.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::context::GameContext;
use crate::chess::{Numbering, Side};
use crate::decoding::Line;
use crate::events::Renumbering;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Observations {
    /// The player on move had touched a piece when the clock was last paused.
    touched_before_pause: bool,
    /// How many plies the game had when the board was last disconnected.
    last_away: Option<u32>,
    /// The same, for each earlier time.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    earlier_away: BTreeSet<u32>,
    /// Whose clock is running or, if it is paused, last ran. `None` if the clock has been away since.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    last_running: Option<Side>,
}

impl Observations {
    pub fn update(&mut self, game: GameContext) {
        if !game.sensors.board.is_present() && game.line().len() > 0 {
            let earlier = self.last_away.replace(game.line().len());
            self.earlier_away
                .extend(earlier.filter(|&it| Some(it) != self.last_away));
        }
        self.last_running = game.clock().and_then(|it| it.running.or(self.last_running));
        if game.sheet().paused_at() == Some(game.sensors.now) {
            // A touch that a move on the board has answered is not the next player's.
            let has_moved = game.line_on_board().len() > game.line().len();
            self.touched_before_pause = self.has_touched(game) && !has_moved;
        }
    }

    /// Keeps each absence with its ply, when an edit has moved that.
    pub fn renumber(&mut self, moved: &Renumbering) {
        self.last_away = self.last_away.map(|it| moved.ply(it));
        self.earlier_away = self.earlier_away.iter().map(|&it| moved.ply(it)).collect();
    }

    /// Whether the player on move has touched a piece. Pieces are shown to the TD with the clock
    /// paused, so a lift then does not count.
    pub fn has_touched(&self, game: GameContext) -> bool {
        match game.sheet().paused_at() {
            Some(at) if at < game.sensors.now => self.touched_before_pause,
            _ => game.tracker.touches_after(game.line(), game.sensors).any(),
        }
    }

    /// Whether a working clock shows that `side` has yet to press.
    pub fn awaits_press_by(&self, side: Side) -> bool {
        self.last_running == Some(side)
    }

    /// Whether moves may have gone unseen since the game had this many plies.
    pub fn has_gap_since(&self, plies: u32, game: GameContext) -> bool {
        let is_open = |&away: &u32| {
            away >= plies && !game.line().ply(away + 1).is_some_and(|it| it.made.entered)
        };
        (!game.tracker.is_live() && !game.sheet().is_over())
            || self.last_away.iter().chain(&self.earlier_away).any(is_open)
            || is_broken_since(game.line(), plies)
    }

    /// Whether the record's move number can be trusted.
    pub fn knows_move_number(&self, game: GameContext) -> bool {
        let mut earlier = game.line().back();
        match earlier.find(|it| it.position().numbering() == Numbering::Given) {
            Some(given) => {
                let next = game.line().ply(given.len() + 1);
                !self.has_gap_since(given.len() + 1, game)
                    && !next.is_some_and(|it| it.made.is_guess())
            }
            None => !self.has_gap_since(0, game) && !was_joined_late(game),
        }
    }
}

/// Whether, since it had this many plies, `line` has a move that was guessed or a position that no
/// move led to. A count of moves across either may be wrong.
pub fn is_broken_since(line: &Line, plies: u32) -> bool {
    let mut since = line.back().take_while(|it| it.len() >= plies);
    since.any(Line::is_rearranged) || line.plies_beyond(plies).any(|ply| ply.made.is_guess())
}

/// Whether the record starts in the middle of the game, with no count of the moves before.
pub fn was_joined_late(game: GameContext) -> bool {
    let start = game.line().up_to(0).position();
    game.sheet().is_given() && start.fullmoves() == 1 && !game.sheet().set_up.allows(start.board())
}
