//! Trace lines that are waiting for the next commit.

use boardwatch_core::GameNumber;

use crate::store::GameId;

/// Lines of one game, each ending in a newline.
pub struct Batch {
    pub game_id: GameId,
    /// Set if they can be replayed with nothing before them.
    pub opens: Option<GameNumber>,
    pub lines: String,
}

#[derive(Default)]
pub struct Evidence {
    batches: Vec<Batch>,
}

impl Evidence {
    pub fn open_trace(&mut self, game_id: &str, number: GameNumber, lines: &str) {
        self.begin(game_id, Some(number), lines);
    }

    pub fn add(&mut self, game_id: &str, lines: &str) {
        match self.batches.last_mut() {
            Some(batch) if batch.game_id == game_id => batch.lines.push_str(lines),
            _ => self.begin(game_id, None, lines),
        }
    }

    fn begin(&mut self, game_id: &str, opens: Option<GameNumber>, lines: &str) {
        self.batches.push(Batch {
            game_id: game_id.to_owned(),
            opens,
            lines: lines.to_owned(),
        });
    }

    pub fn batches(&self) -> &[Batch] {
        &self.batches
    }

    pub fn bytes(&self) -> usize {
        self.batches.iter().map(|batch| batch.lines.len()).sum()
    }

    pub fn clear(&mut self) {
        self.batches.clear();
    }
}
