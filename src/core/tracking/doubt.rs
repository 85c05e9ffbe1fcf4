//! A game that has been found again is partly a guess: a piece may have been in the air, or the
//! turn may be the other side's. Nobody is blamed until play has borne the guess out.

use super::GameTracker;
use crate::chess::differences;
use crate::decoding::Line;
use crate::sensing::SensorHistory;
use crate::time::Moment;

// How many plies it takes, by what is in doubt.
const FOR_THE_TURN: u32 = 2;
const FOR_A_PIECE: u32 = 4;
const FOR_THE_POSITION: u32 = 6;

impl GameTracker {
    /// The game goes on from a position that was taken as it stood.
    pub(super) fn doubt_jump(&mut self) {
        self.sheet.doubted = self.readings.best().len() + FOR_THE_POSITION;
    }

    /// The game goes on as `line`, after a gap that began `since`.
    pub(super) fn doubt_recovery(&mut self, line: &Line, since: Moment, senses: &SensorHistory) {
        let returned = since.max(senses.board.connected_at());
        let came_back = senses.board.before(returned + 1);
        let is_shown = |line: &&Line| {
            differences(line.position().shown(), &came_back).is_subset(self.readings.excused())
        };
        let plies = match line.back().find(is_shown) {
            _ if line.len() == 0 => return,
            None => FOR_A_PIECE,
            Some(shown) if shown.len() == self.sheet.line.len() => return,
            Some(_) if senses.clock.running() == Some(line.position().turn()) => return,
            Some(_) => FOR_THE_TURN,
        };
        self.sheet.doubted = self.sheet.doubted.max(line.len() + plies);
    }

    /// Play has contradicted a guess, so what the scoresheet now has is another.
    pub(super) fn doubt_again(&mut self) {
        if self.sheet.doubted > 0 {
            self.doubt_jump();
        }
    }

    /// The plies after the first `len` have proved wrong. A guess among them may be the cause, even
    /// one that seemed sure.
    pub(super) fn doubt_guesses_beyond(&mut self, len: u32) {
        if (self.sheet.line.plies_beyond(len)).any(|ply| ply.made.recovered) {
            self.doubt_jump();
        }
    }

    /// A piece stands where no ply up to `number` put it.
    pub(super) fn doubt_stray(&mut self, number: u32) {
        self.doubt_guesses_beyond(number.saturating_sub(FOR_THE_POSITION));
    }

    /// Counts the present as unwatched, for as long as the doubt lasts.
    pub(super) fn keep_doubting(&mut self, senses: &mut SensorHistory) {
        if self.sheet.line.len() < self.sheet.doubted {
            senses.unwatched.prolong(senses.now);
        } else if self.sheet.judged >= self.sheet.doubted {
            self.sheet.doubted = 0;
        }
    }
}
