//! A game that has been found again is partly a guess: a piece may have been in the air, or the
//! turn may be the other side's. Nobody is blamed until play has borne the guess out.

use super::Scoresheet;
use crate::chess::differences;
use crate::decoding::{Hypotheses, Line};
use crate::sensing::SensorHistory;
use crate::time::Moment;

/// For how long the scoresheet is too much of a guess for anyone to be blamed.
#[derive(Default)]
pub struct Doubt {
    /// Nobody is blamed until this many plies are on record. It is 0 when there is no doubt.
    pub until_ply: u32,
}

impl Doubt {
    /// Doubts the whole position, which was taken as it stood or has been contradicted.
    pub fn doubt_position(&mut self, hypotheses: &Hypotheses, sensors: &SensorHistory) {
        self.until_ply = hypotheses.best().len() + sensors.model().tracking.position_doubt_plies;
    }

    /// Doubts the best hypothesis, as which the game goes on after a gap that began `since`, unless
    /// the board and the clock have borne it out.
    pub fn doubt_recovery(
        &mut self,
        since: Moment,
        sheet: &Scoresheet,
        hypotheses: &Hypotheses,
        sensors: &SensorHistory,
    ) {
        let line = hypotheses.best();
        let returned = since.max(sensors.board.connected_at());
        let came_back = sensors.board.before(returned + 1);
        let is_shown = |line: &&Line| {
            differences(line.position().shown(), &came_back).is_subset(hypotheses.excused())
        };
        let model = &sensors.model().tracking;
        let plies = match line.back().find(is_shown) {
            _ if line.len() == 0 => return,
            None => model.piece_doubt_plies,
            Some(shown) if shown.len() == sheet.line.len() => return,
            Some(_) if sensors.clock.running() == Some(line.position().turn()) => return,
            Some(_) => model.turn_doubt_plies,
        };
        self.until_ply = self.until_ply.max(line.len() + plies);
    }

    /// Starts any present doubt afresh, because play has contradicted the guess.
    pub fn renew(&mut self, hypotheses: &Hypotheses, sensors: &SensorHistory) {
        if self.until_ply > 0 {
            self.doubt_position(hypotheses, sensors);
        }
    }

    /// Doubts the position if a ply on record beyond the first `len` was recovered. Those plies
    /// have proved wrong, and a guess may be the cause, even one that seemed sure.
    pub fn doubt_guesses_beyond(
        &mut self,
        len: u32,
        sheet: &Scoresheet,
        hypotheses: &Hypotheses,
        sensors: &SensorHistory,
    ) {
        if sheet.line.plies_beyond(len).any(|ply| ply.made.recovered) {
            self.doubt_position(hypotheses, sensors);
        }
    }

    /// Counts the present as unwatched while the doubt lasts, and ends it once its plies are judged.
    pub fn review(&mut self, sheet: &Scoresheet, sensors: &mut SensorHistory) {
        if sheet.line.len() < self.until_ply {
            sensors.unwatched.prolong(sensors.now);
        } else if sheet.judged >= self.until_ply {
            self.until_ply = 0;
        }
    }
}
