//! The plies that a change on the board could be.
//!
//! All that is asked is whether a piece is on its new square and gone from its old one. The whole
//! board may never match, since the reply can already be in the air.

use shakmaty::{Bitboard, Square};

use super::candidates::{add_with_replies, candidates, observe, play};
use super::exchange::exchanges;
use super::hypothesis::Hypothesis;
use super::{BoardFit, ObservedMove, revision, sampled, unseen};
use crate::chess::{Move, beside, differences};
use crate::rules::PromotionRules;
use crate::sensing::SensorHistory;
use crate::settings::{Cost, when};

/// Finds the hypotheses that follow from others after one change on the board.
pub struct Expander<'a> {
    pub sensors: &'a SensorHistory,
    /// What may stand in for a promoted piece.
    pub promotion: &'a PromotionRules,
    /// How many plies a child may add, when replies are already standing.
    pub plies: u32,
    pub children: Vec<Hypothesis>,
}

impl Expander<'_> {
    /// Adds the children that `hypothesis` has, now that these squares have `changed`.
    pub fn expand(&mut self, hypothesis: &Hypothesis, changed: Bitboard) {
        let fit = BoardFit::of(hypothesis.line.position(), self.sensors);
        let model = &self.sensors.model().decoding;
        if fit.is_exact() || fit.wrong().count() > model.clearing_squares {
            return;
        }
        for mv in candidates(hypothesis.line.position(), fit, self.sensors) {
            let is_new = (mv.squares() & changed).any();
            if is_new {
                self.play(hypothesis, mv, self.plies);
            }
            self.misread_victim(hypothesis, mv, fit, changed);
            if is_new && !hypothesis.line.position().is_legal(mv) {
                self.misread_mover(hypothesis, mv);
                self.other_promotion(hypothesis, mv);
            }
        }
        if self.sensors.sample_ms().is_some() {
            sampled::add_hidden_plies(hypothesis, false, self.sensors, &mut self.children);
        } else {
            self.children
                .append(&mut exchanges(hypothesis, fit, changed, self.sensors));
        }
        let position = hypothesis.line.position();
        let theirs = self
            .sensors
            .board
            .sensed()
            .by_color(!position.turn().color());
        if (fit.strays & changed & theirs).any() {
            // With no press, a reply is what shows that a pawn will land nowhere.
            unseen::promote(hypothesis, self.sensors, &mut self.children);
            unseen::answer(hypothesis, self.sensors, &mut self.children);
        }
        for square in fit.strays & (fit.vacated | position.unseen()) & changed {
            let swapped = self.sensors.board.piece_at(square);
            let line = swapped
                .and_then(|piece| revision::stand_in_swapped(&hypothesis.line, square, piece));
            self.children.extend(
                line.map(|line| hypothesis.with_line(line, self.sensors.costs().stand_in_swapped)),
            );
        }
    }

    fn play(&mut self, hypothesis: &Hypothesis, mv: Move, plies: u32) {
        play(hypothesis, mv, plies, self.sensors, &mut self.children);
    }

    /// The hypotheses in which `mv` takes a piece that had been read on the square beside `mv.to`.
    fn misread_victim(
        &mut self,
        hypothesis: &Hypothesis,
        mv: Move,
        fit: BoardFit,
        changed: Bitboard,
    ) {
        let (position, sensors) = (hypothesis.line.position(), self.sensors);
        let theirs = position.board().by_color(!position.turn().color());
        // En passant is no misreading.
        let suspects = beside(mv.to).without(mv.victim_square()) & fit.vacated & theirs;
        if suspects.is_empty() {
            return;
        }
        let (made, _) = observe(mv, sensors);
        let turn_began = hypothesis
            .line
            .last()
            .map_or(made.lifted, |ply| ply.made.landed);
        for read in suspects {
            let vanished = sensors.board.since(read);
            let in_time =
                (turn_began..=made.landed + sensors.thresholds().captured_ms).contains(&vanished);
            if in_time && (mv.squares().with(read) & changed).any() {
                let may_be_in_hand = vanished >= made.lifted && position.after(mv).can_play(read);
                let extra_cost = if may_be_in_hand {
                    self.sensors.costs().misread
                } else {
                    self.sensors.costs().plainly_misread
                };
                self.play_if_misread(hypothesis, made, read, mv.to, extra_cost);
            }
        }
    }

    /// The hypotheses in which the piece that makes the illegal `mv` stood beside `mv.from`.
    fn misread_mover(&mut self, hypothesis: &Hypothesis, mv: Move) {
        let (made, _) = observe(mv, self.sensors);
        for from in beside(mv.from) {
            self.play_if_misread(
                hypothesis,
                ObservedMove {
                    mv: Move { from, ..mv },
                    ..made
                },
                mv.from,
                from,
                self.sensors.costs().misread,
            );
        }
    }

    /// Adds the hypothesis in which the piece on `read` stood on `truly`, if `made` is then legal.
    fn play_if_misread(
        &mut self,
        hypothesis: &Hypothesis,
        made: ObservedMove,
        read: Square,
        truly: Square,
        extra_cost: Cost,
    ) {
        let line = &hypothesis.line;
        if !line.position().is_legal_if_misread(made.mv, read, truly) {
            return;
        }
        if let Some(revised) = revision::landed_beside(line, read, truly) {
            let is_recent = line
                .plies_back()
                .take(self.sensors.model().decoding.recent_misread_plies)
                .any(|ply| ply.mv().to == read);
            let extra_cost = extra_cost + when(!is_recent, self.sensors.costs().misread_long_ago);
            let made = ObservedMove {
                mv: revised.position().like(made.mv),
                ..made
            };
            let mut child = hypothesis
                .with_line(revised, extra_cost)
                .then(made, 0, self.sensors);
            // A mate gets no press or reply.
            child.is_revised = !child.line.is_final();
            add_with_replies(child, self.plies, self.sensors, &mut self.children);
        }
    }

    /// The hypothesis in which a promoted piece is what the illegal `mv` needs it to be.
    fn other_promotion(&mut self, hypothesis: &Hypothesis, mv: Move) {
        let line = &hypothesis.line;
        let (position, sensed) = (line.position(), self.sensors.board.sensed());
        let is_exchanged = |square| {
            sensed.color_at(square) == position.board().color_at(square)
                && sensed.role_at(square) != position.shown().role_at(square)
        };
        if differences(position.board(), position.shown())
            .into_iter()
            .any(is_exchanged)
        {
            return; // The board has seen what the piece is.
        }
        let spoken = self
            .promotion
            .spoken
            .then(|| revision::spoken_otherwise(line));
        let is_rook =
            self.promotion.upside_down_rook && line.position().board().rooks().contains(mv.from);
        let upside_down = is_rook
            .then(|| revision::upside_down(line, mv.from))
            .flatten();
        if let Some(revised) = spoken
            .into_iter()
            .flatten()
            .chain(upside_down)
            .find(|line| line.position().is_legal(mv))
        {
            self.play(
                &hypothesis.with_line(revised, self.sensors.costs().other_promotion),
                mv,
                1,
            );
        }
    }
}
