//! Trace lines that are waiting for the next commit.

use boardwatch_core::GameNumber;

use crate::games::GameId;

/// Lines of one game, each ending in a newline.
pub struct EvidenceBatch {
    pub game_id: GameId,
    /// The game's number, if the lines can be replayed with nothing before them.
    pub opens: Option<GameNumber>,
    pub lines: String,
}

#[derive(Default)]
pub struct WaitingEvidence {
    batches: Vec<EvidenceBatch>,
}

impl WaitingEvidence {
    pub fn open_trace(&mut self, game_id: &GameId, number: GameNumber, lines: &str) {
        self.begin(game_id, Some(number), lines);
    }

    pub fn add(&mut self, game_id: &GameId, lines: &str) {
        match self.batches.last_mut() {
            Some(batch) if batch.game_id == *game_id => batch.lines.push_str(lines),
            _ => self.begin(game_id, None, lines),
        }
    }

    fn begin(&mut self, game_id: &GameId, opens: Option<GameNumber>, lines: &str) {
        self.batches.push(EvidenceBatch {
            game_id: game_id.clone(),
            opens,
            lines: lines.to_owned(),
        });
    }

    pub fn batches(&self) -> &[EvidenceBatch] {
        &self.batches
    }

    pub fn bytes(&self) -> usize {
        self.batches.iter().map(|batch| batch.lines.len()).sum()
    }

    pub fn ends_with_opening(&self) -> bool {
        self.batches
            .last()
            .is_some_and(|batch| batch.opens.is_some())
    }
}
