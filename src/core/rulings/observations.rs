//! What a later claim may turn on, but the scoresheet does not keep.

use serde::{Deserialize, Serialize};

use super::context::GameContext;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Observations {
    /// The player on move had touched a piece when the clock was last paused.
    touched_before_pause: bool,
    /// How many plies the game had when the board was last disconnected.
    last_away: Option<u32>,
}

impl Observations {
    pub fn update(&mut self, game: GameContext) {
        if !game.sensors.board.is_present() && game.line().len() > 0 {
            self.last_away = Some(game.line().len());
        }
        if game.sheet().paused_at() == Some(game.sensors.now) {
            // A touch that a move on the board has answered is not the next player's.
            let has_moved = game.line_on_board().len() > game.line().len();
            self.touched_before_pause = self.has_touched(game) && !has_moved;
        }
    }

    /// Whether the player on move has touched a piece. Pieces are shown to the TD with the clock
    /// paused, so a lift then does not count.
    pub fn has_touched(&self, game: GameContext) -> bool {
        match game.sheet().paused_at() {
            Some(at) if at < game.sensors.now => self.touched_before_pause,
            _ => game.tracker.touches_after(game.line(), game.sensors).any(),
        }
    }

    /// Whether the board has been disconnected since the game had this many plies.
    pub fn was_away_since(&self, plies: u32) -> bool {
        self.last_away.is_some_and(|away| away >= plies)
    }
}
