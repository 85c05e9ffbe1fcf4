//! A game that has been found again is partly a guess: a piece may have been in the air, or the
//! turn may be the other side's. So is one whose record the board has just contradicted. Nobody is blamed until play has borne the guess out.

use super::Scoresheet;
use crate::chess::differences;
use crate::decoding::{Hypotheses, Line, Ply};
use crate::sensing::SensorHistory;
use crate::time::Moment;

/// For how long the scoresheet is too much of a guess for anyone to be blamed.
#[derive(Default)]
pub struct Doubt {
    /// Nobody is blamed until this many plies are on record. It is 0 when there is no doubt.
    pub until_ply: u32,
    /// How far the time of this doubt has been counted as unwatched.
    counted_to: Option<Moment>,
}

impl Doubt {
    pub fn until(until_ply: u32) -> Self {
        Self {
            until_ply,
            counted_to: None,
        }
    }

    /// Doubts the whole position, which was taken as it stood or has been contradicted.
    pub fn doubt_position(&mut self, hypotheses: &Hypotheses, sensors: &SensorHistory) {
        self.until_ply = hypotheses.best().len() + sensors.model().tracking.position_doubt_plies;
    }

    /// Doubts the position after `ply`. The count starts there, however late the ply is judged, so
    /// that a table with no clock waits no longer than one with a clock.
    pub fn doubt_ply(&mut self, ply: &Ply, sensors: &SensorHistory) {
        let until = ply.number() + sensors.model().tracking.position_doubt_plies;
        self.until_ply = self.until_ply.max(until);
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
        let unseen = line.plies_beyond(sheet.line.len());
        let recovered = unseen.filter(|it| it.made.recovered).count();
        let plies = match line.back().find(is_shown) {
            _ if line.len() == 0 => return,
            _ if recovered > model.sure_recovery_plies => model.position_doubt_plies,
            None => model.piece_doubt_plies,
            Some(shown) if shown.len() == sheet.line.len() => return,
            Some(_) if sensors.clock.running() == Some(line.position().turn()) => return,
            Some(_) => model.turn_doubt_plies,
        };
        self.until_ply = self.until_ply.max(line.len() + plies);
    }

    /// Ends a doubt that began beyond the `len` plies to which the players have gone back.
    pub fn take_back(&mut self, len: u32, sensors: &SensorHistory) {
        if self.until_ply > len + sensors.model().tracking.position_doubt_plies {
            *self = Self::default();
        }
    }

    /// Starts any present doubt afresh from `ply`, at which play has contradicted the guess.
    pub fn renew(&mut self, ply: &Ply, sensors: &SensorHistory) {
        if self.until_ply > 0 {
            self.doubt_ply(ply, sensors);
        }
    }

    /// Doubts the position if the best hypothesis, which has `shared` of the scoresheet's plies,
    /// tells another story than the rest. A piece that only ended on another square does not, nor
    /// does a ply that was announced at a press and has yet to be judged.
    pub fn doubt_rereading(
        &mut self,
        shared: u32,
        sheet: &Scoresheet,
        hypotheses: &Hypotheses,
        sensors: &SensorHistory,
    ) {
        let is_contradicted = |old: &Ply| {
            let is_last = old.number() == sheet.line.len();
            let is_provisional = is_last && old.is_pressed() && old.number() > sheet.judged;
            let Some(new) = hypotheses.best().ply(old.number()) else {
                return old.made.recovered || !is_provisional;
            };
            let (was, is) = (old.mv(), new.mv());
            let went_on = is_last
                && !old.is_pressed()
                && !sheet.line.may_be_answered_before(new, sensors)
                && old.victim.is_none_or(|victim| new.victim == Some(victim));
            let age = (sheet.line.len() - old.number()) as usize;
            let is_corrected =
                new.made.read_on.is_some() && age < sensors.model().decoding.recent_misread_plies;
            let is_alike = was.from == is.from && (was.to == is.to || is_corrected || went_on);
            let is_later =
                new.made.landed > old.made.landed && sensors.board.piece_at(is.to) == new.piece();
            old.made.recovered
                || (old.legal && !new.legal && !is_later && is.castling_rook().is_none())
                || !(is_provisional || is_alike)
        };
        if sheet.line.plies_beyond(shared).any(is_contradicted) {
            self.doubt_position(hypotheses, sensors);
        }
    }

    /// Counts the present as unwatched while the doubt lasts, and ends it once its plies are judged.
    pub fn review(&mut self, sheet: &Scoresheet, sensors: &mut SensorHistory) {
        if sheet.line.len() < self.until_ply {
            let from = self.counted_to.replace(sensors.now);
            sensors
                .unwatched
                .add(from.unwrap_or(sensors.now), sensors.now);
        } else if sheet.judged >= self.until_ply {
            *self = Self::default();
        }
    }
}
