//! Questions that take a search. They are asked once, and answered later by an input.

use serde::{Deserialize, Serialize};

use crate::events::EventSink;
use crate::rules::{Inquiry, SearchAnswer, SearchQuestion, SearchSource};

/// Each flag and each endgame claim asks one.
const MOST_KEPT: usize = 32;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Searches(Vec<(SearchQuestion, Option<SearchAnswer>)>);

/// The answer has been asked for, and has not come yet.
pub struct Searching;

impl Searches {
    pub fn answer(
        &mut self,
        inquiry: Inquiry,
        clerk: &mut EventSink,
    ) -> Result<SearchAnswer, Searching> {
        let question = match inquiry {
            Inquiry::Settled(answer) => return Ok(answer),
            Inquiry::Ask(question) => question,
        };
        if let Some((_, answer)) = self.0.iter().find(|(asked, _)| *asked == question) {
            return answer.ok_or(Searching);
        }
        if self.0.len() >= MOST_KEPT {
            self.0.remove(0);
        }
        clerk.questions.push(question.clone());
        self.0.push((question, None));
        Err(Searching)
    }

    pub fn learn(&mut self, question: SearchQuestion, answer: SearchAnswer) {
        if let Some((_, known)) = self.0.iter_mut().find(|(asked, _)| *asked == question) {
            known.get_or_insert(answer);
        }
    }

    /// Stops waiting. What has not been answered is undecided.
    pub fn give_up(&mut self) {
        for (_, known) in &mut self.0 {
            known.get_or_insert(SearchAnswer::undecided(SearchSource::Unfinished));
        }
    }

    pub fn open(&self) -> impl Iterator<Item = SearchQuestion> {
        self.0
            .iter()
            .filter(|(_, answer)| answer.is_none())
            .map(|(question, _)| question.clone())
    }
}
