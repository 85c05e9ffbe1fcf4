//! Answers the referee's questions away from its thread. Each answer goes back in as an input.

use std::env;
use std::path::Path;

use anyhow::Context;
use boardwatch_core::Input;
use boardwatch_core::rules::SearchQuestion;
use tokio::runtime::Runtime;
use tokio::sync::mpsc::{self, UnboundedSender};

use super::inbox::{BoardHandle, BoardInput};
use crate::search::ChildSearcher;

#[derive(Clone)]
pub struct SearchRunner(UnboundedSender<(SearchQuestion, BoardHandle)>);

impl SearchRunner {
    /// They run one at a time, since each can take much of a Pi's memory.
    pub fn start(runtime: &Runtime, syzygy: Option<&Path>) -> anyhow::Result<Self> {
        let program = env::current_exe().context("cannot find boardwatch's own program file")?;
        let searcher = ChildSearcher::new(program, syzygy)?;
        let (sender, mut questions) = mpsc::unbounded_channel::<(_, BoardHandle)>();
        runtime.spawn(async move {
            while let Some((question, board)) = questions.recv().await {
                let answer = searcher.answer(&question).await;
                board.send(BoardInput::Input(Input::Answer(question, answer)));
            }
        });
        Ok(Self(sender))
    }

    pub fn ask(&self, question: SearchQuestion, board: BoardHandle) {
        // It fails only as the daemon stops, and the checkpoint has the next start ask again.
        let _ = self.0.send((question, board));
    }
}
