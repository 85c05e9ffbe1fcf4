//! Draw odds. The rulings find a draw as they always do, and it is scored as it is reported.

use super::EventKind;
use crate::chess::Outcome;
use crate::rules::EventTerms;

impl EventKind {
    /// Gives any result that the event reports as it counts under `terms`, and says why.
    pub(crate) fn score_by(&mut self, terms: &EventTerms) {
        let (result, texts) = match self {
            Self::Alert(it) => (
                it.result.as_mut(),
                [
                    Some(&mut it.text),
                    it.advice.as_mut().or(it.account.as_mut()),
                ],
            ),
            Self::AlertUpdate(it) => (
                it.result.as_mut(),
                [it.text.as_mut(), it.advice.as_mut().or(it.account.as_mut())],
            ),
            Self::Ruling(it) => (
                it.result.as_mut(),
                [Some(&mut it.text), it.reasons.as_mut()],
            ),
            Self::Result { result, text, .. } => (Some(result), [Some(text), None]),
            Self::Game(record) => (Some(&mut record.result), [None, None]),
            _ => return,
        };
        if let Some(result) = result.filter(|it| terms.scored(**it) != **it) {
            *result = Outcome::BlackWins;
            for text in texts.into_iter().flatten() {
                *text = format!("{text} {}", EventTerms::DRAW_ODDS);
            }
        }
    }
}
