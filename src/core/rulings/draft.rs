//! A ruling that has not been given yet. Its facts are found when the claim is made. What takes a search is left
//! as an open point, and filled in when the answer comes, whatever has happened since.

use serde::{Deserialize, Serialize};

use super::conclusion::Conclusion;
use super::decisions::Effect;
use super::fact::Fact;
use super::searches::{AwaitingSearch, Searches};
use crate::chess::{Outcome, Position, Side};
use crate::events::{
    AlertStatus, EndReason, EventSink, NewClock, Occurrence, RestorePoint, Verdict,
};
use crate::ids::AlertId;
use crate::rules::{Book, DrawKind, Endgame, EndgameClaim, Penalty, SearchAnswer, in_words};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct DraftRuling {
    pub upheld: Option<bool>,
    pub rule: String,
    pub sentences: Vec<String>,
    /// What the TD is asked, if the claim is left to them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub question: Option<String>,
    pub effect: Effect,
    pub clock: Option<NewClock>,
    pub restore: Option<RestorePoint>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub occurrences: Vec<Occurrence>,
    pub open: Option<OpenPoint>,
    /// The TD has decided the claim, so a search that cannot does not stand in the way.
    pub overruled: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum OpenPoint {
    /// `loser` loses for this `reason`, or draws if the opponent lacks mating material.
    Material {
        loser: Side,
        position: Position,
        reason: EndReason,
    },
    /// An endgame claim holds unless the opponent has a forced win.
    ForcedWin {
        kind: DrawKind,
        claimant: Side,
        position: Position,
        /// The TD has heard the players, and neither has shown what the rule asks.
        unclear: bool,
    },
}

impl DraftRuling {
    pub fn new(upheld: Option<bool>, rule: &str, reason: impl Into<String>) -> Self {
        Self {
            upheld,
            rule: rule.to_owned(),
            sentences: vec![reason.into()],
            ..Self::default()
        }
    }

    pub fn denied(rule: &str, reason: impl Into<String>) -> Self {
        Self::new(Some(false), rule, reason)
    }

    /// The ruling on a claim that turns on `fact`. The TD's `verdict` prevails over the record.
    pub fn on(fact: Fact, verdict: Option<Verdict>, rule: &str) -> Self {
        let (on_record, seen, question) = match fact {
            Fact::Proved(seen) => (Some(true), seen, None),
            Fact::Disproved(seen) => (Some(false), seen, None),
            Fact::Unknown { seen, question } => (None, seen, Some(question)),
        };
        let mut draft = Self::new(on_record, rule, seen);
        match verdict {
            Some(Verdict::Correct) => draft.find(true, "The TD finds that the claim is correct."),
            Some(Verdict::Incorrect) => draft.find(false, "The TD finds that the claim is wrong."),
            Some(Verdict::Unclear) if on_record.is_none() => {
                draft.find(false, "The TD finds the claim not proven.");
            }
            _ => draft.question = question,
        }
        draft
    }

    /// Puts the TD's finding in the place of the record's, and says if the two disagree.
    fn find(&mut self, upheld: bool, sentence: &str) {
        if self.upheld.replace(upheld) == Some(!upheld) {
            self.sentences
                .insert(0, format!("{sentence} The record disagrees:"));
        } else {
            self.add(sentence);
        }
    }

    pub fn game_over(book: &Book) -> Self {
        Self::denied(&book.director.game_over_rule, "The game is already over.")
    }

    pub fn add(&mut self, sentence: impl Into<String>) {
        self.sentences.push(sentence.into());
    }

    pub fn text(&self) -> String {
        let sentences = self.sentences.iter().chain(self.open_question());
        sentences.cloned().collect::<Vec<_>>().join(" ")
    }

    pub fn open_question(&self) -> Option<&String> {
        self.question.as_ref().filter(|_| self.upheld.is_none())
    }

    /// Has this ruling give `alert`, if there is one, a new status.
    pub fn settle(&mut self, alert: Option<AlertId>, status: AlertStatus) {
        self.effect.settles.extend(alert.map(|id| (id, status)));
    }

    /// The result that this ruling gives the game, if any.
    pub fn result(&self) -> Option<Outcome> {
        let conclusion = self.effect.conclusion.as_ref();
        conclusion
            .filter(|it| !it.is_withdrawal())
            .map(|it| it.result)
    }

    pub fn end_game(&mut self, result: Outcome, reason: EndReason, sentence: impl Into<String>) {
        self.add(sentence);
        self.effect.conclusion = Some(Conclusion::new(result, reason, self.text()));
    }

    /// Ends the game against a player who has not come.
    pub fn forfeit(&mut self, absent: Side) {
        let sentence = format!("{absent} has made no move, so {absent} loses by forfeit.");
        self.end_game(Outcome::win_for(!absent), EndReason::Flag, sentence);
        if let Some(conclusion) = &mut self.effect.conclusion {
            conclusion.forfeit = true;
        }
    }

    /// Adds a penalty for `side`. Mating material is judged in `position`.
    pub fn penalise(&mut self, side: Side, penalty: Penalty, position: &Position, book: &Book) {
        match penalty {
            Penalty::None => {}
            Penalty::Warning => self.add(format!("Warn {side}.")),
            Penalty::Time(added) => {
                self.effect.add_time.give(!side, added);
                self.add(format!("Add {} to {}'s clock.", in_words(added), !side));
                if book.director.asks_before_picking_up_clock {
                    self.add("Pick the clock up only if both players allow it.");
                }
            }
            Penalty::Loss => {
                self.end_game(
                    Outcome::win_for(!side),
                    EndReason::Infraction,
                    format!("{side} loses."),
                );
            }
            Penalty::LossOrDraw => self.lose_or_draw(side, position, EndReason::Infraction),
        }
    }

    pub fn lose_or_draw(&mut self, loser: Side, position: &Position, reason: EndReason) {
        self.open = Some(OpenPoint::Material {
            loser,
            position: position.clone(),
            reason,
        });
    }

    /// Adds what follows from a claim of a draw being upheld or denied.
    pub fn close_draw_claim(
        &mut self,
        kind: DrawKind,
        claimant: Side,
        position: &Position,
        book: &Book,
    ) {
        let is_offer = self.effect.delay_clock.is_some();
        let penalty = book.draws.penalty_if_denied(kind);
        match self.upheld {
            Some(true) => self.end_game(Outcome::Draw, EndReason::DrawClaim, "The game is drawn."),
            Some(false) if !is_offer && penalty != Penalty::None => {
                let rule = book.draws.rule_if_denied(kind);
                self.add(format!("A wrong claim is penalised (rule {rule})."));
                self.penalise(claimant, penalty, position, book);
            }
            _ => {}
        }
        if let Some(rule) = &book.draws.claim_is_offer_rule
            && self.upheld == Some(false)
            && !is_offer
            && self.effect.conclusion.is_none()
        {
            self.add(format!(
                "The claim is also an offer of a draw, which {} may accept (rule {rule}).",
                !claimant
            ));
        }
    }

    /// Fills in the open points, or asks for the search that the next one needs.
    pub fn complete(
        &mut self,
        searches: &mut Searches,
        book: &Book,
        sink: &mut EventSink,
    ) -> Result<(), AwaitingSearch> {
        let material = book.flag.mating_material;
        while let Some(point) = self.open.clone() {
            match point {
                OpenPoint::Material {
                    loser,
                    position,
                    reason,
                } => {
                    let answer =
                        searches.answer(material.inquire(&position.setup(), !loser), sink)?;
                    self.open = None;
                    self.apply_material(loser, reason, answer, book);
                }
                OpenPoint::ForcedWin {
                    kind,
                    claimant,
                    position,
                    unclear,
                } => {
                    let examine = |it: Endgame| it.examine(&position.setup(), claimant, material);
                    if let Some(claim) = Endgame::of(kind).and_then(examine) {
                        let answer = searches.answer(claim.forced_win.clone(), sink)?;
                        self.apply_endgame(&claim, !claimant, answer, unclear);
                    }
                    self.open = None;
                    self.close_draw_claim(kind, claimant, &position, book);
                }
            }
        }
        Ok(())
    }

    fn apply_material(
        &mut self,
        loser: Side,
        reason: EndReason,
        answer: SearchAnswer,
        book: &Book,
    ) {
        let (winner, rule) = (!loser, &book.flag.mating_material_rule);
        match book.flag.mating_material.suffices(answer) {
            Some(true) => {
                let why = format!("{winner} has mating material, so {loser} loses.");
                self.end_game(Outcome::win_for(winner), reason, why);
            }
            Some(false) => {
                let lack = match answer.known() {
                    Some(_) => "lacks mating material",
                    None => "has no forced win that a short search can find",
                };
                let why = format!("{winner} {lack} (rule {rule}), so it is a draw.");
                self.end_game(Outcome::Draw, EndReason::NoMatingMaterial, why);
            }
            None if self.overruled && reason == EndReason::Flag => {
                self.end_game(Outcome::win_for(winner), reason, format!("{loser} loses."));
            }
            None => {
                self.add(format!(
                    "Whether {winner} can mate is not settled by {}. Enter the result: a win if \
                     so, and a draw if not (rule {rule}).",
                    answer.source
                ));
                self.upheld = self.upheld.filter(|_| reason != EndReason::Flag);
            }
        }
    }

    fn apply_endgame(
        &mut self,
        claim: &EndgameClaim,
        opponent: Side,
        answer: SearchAnswer,
        unclear: bool,
    ) {
        let source = answer.source;
        self.add(match answer.known() {
            Some(true) => format!("By {source}, {opponent} has a forced win."),
            Some(false) => format!("By {source}, {opponent} has no forced win."),
            None => format!("Whether {opponent} has a forced win is not settled by {source}."),
        });
        self.upheld = claim.advice(answer);
        if self.upheld.is_none() && answer.known().is_some() {
            self.add("But the king is not in the corner that the rule describes.");
        }
        if self.upheld.is_none() && unclear {
            self.upheld = Some(claim.holds_if_nothing_is_shown());
            self.add("The TD finds that nothing has been shown.");
        }
    }
}
