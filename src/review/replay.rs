//! Gives a trace's inputs to a referee, under other settings if need be.

use boardwatch_core::time::Moment;
use boardwatch_core::{Input, Referee, Settings};

use crate::search::Searcher;

pub struct Replay<'a> {
    pub referee: Referee,
    /// What becomes of the trace's own settings.
    choose: &'a dyn Fn(Settings) -> Settings,
    /// With none, the only answers to the referee's questions are those that the trace holds.
    searcher: Option<&'a Searcher>,
}

impl<'a> Replay<'a> {
    pub fn new(choose: &'a dyn Fn(Settings) -> Settings, searcher: Option<&'a Searcher>) -> Self {
        Self {
            referee: Referee::new(choose(Settings::default())),
            choose,
            searcher,
        }
    }

    pub fn give(&mut self, now: Moment, input: Input) {
        let input = match input {
            Input::Settings(traced) => Input::Settings(Box::new((self.choose)(*traced))),
            other => other,
        };
        self.referee.handle(now, input);
        // One answer can let a waiting claim go on to ask another question.
        while let Some(question) = self.referee.next_question() {
            if let Some(answer) = self.searcher.map(|it| it.answer(&question)) {
                self.referee.handle(now, Input::Answer(question, answer));
            }
        }
    }
}
