//! Questions that take a search. They are asked once, and answered later by an input.

use serde::{Deserialize, Serialize};

use crate::events::EventSink;
use crate::rules::{Inquiry, SearchAnswer, SearchQuestion, SearchSource};

/// Bounds memory. Each flag and each endgame claim asks for one search.
const MAX_SEARCHES: usize = 32;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Searches(Vec<(SearchQuestion, Option<SearchAnswer>)>);

/// The answer has been asked for, and has not come yet.
pub struct AwaitingSearch;

impl Searches {
    /// The answer, if it is known. Otherwise the search is asked for, once.
    pub fn answer(
        &mut self,
        inquiry: Inquiry,
        sink: &mut EventSink,
    ) -> Result<SearchAnswer, AwaitingSearch> {
        let question = match inquiry {
            Inquiry::Settled(answer) => return Ok(answer),
            Inquiry::Ask(question) => question,
        };
        if let Some((_, answer)) = self.0.iter().find(|(asked, _)| *asked == question) {
            return answer.ok_or(AwaitingSearch);
        }
        if self.0.len() >= MAX_SEARCHES {
            self.0.remove(0);
        }
        sink.questions.push(question.clone());
        self.0.push((question, None));
        Err(AwaitingSearch)
    }

    pub fn record_answer(&mut self, question: SearchQuestion, answer: SearchAnswer) {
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

    pub fn unanswered(&self) -> impl Iterator<Item = SearchQuestion> {
        self.0
            .iter()
            .filter(|(_, answer)| answer.is_none())
            .map(|(question, _)| question.clone())
    }
}
