//! Searches in a child process, so that neither their memory nor a crash can touch the daemon.

use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::Duration;

use anyhow::{Context, ensure};
use boardwatch_core::rules::{SearchAnswer, SearchQuestion, SearchSource};
use tokio::process::Command;

use super::{Searcher, TablesError};

/// How long until a child counts as hung. The budgets end a search long before this.
const TIMEOUT: Duration = Duration::from_secs(300);

/// Gives the same answers as a [`Searcher`], by running `boardwatch search`.
#[derive(Clone, Debug)]
pub struct ChildSearcher {
    program: PathBuf,
    syzygy: Option<PathBuf>,
}

impl ChildSearcher {
    /// Checks the tables now, not at the first flag. `program` is the boardwatch binary.
    pub fn new(program: PathBuf, syzygy: Option<&Path>) -> Result<Self, TablesError> {
        Searcher::new(syzygy)?;
        let syzygy = syzygy.map(Path::to_owned);
        Ok(Self { program, syzygy })
    }

    /// Answers a question; a failure is logged, and answers undecided. Dropping the future kills
    /// the child.
    pub async fn answer(&self, question: &SearchQuestion) -> SearchAnswer {
        self.ask(question).await.unwrap_or_else(|error| {
            tracing::warn!("the search of {} failed: {error:#}", question.fen);
            SearchAnswer::undecided(SearchSource::Failure)
        })
    }

    async fn ask(&self, question: &SearchQuestion) -> anyhow::Result<SearchAnswer> {
        let mut command = Command::new(&self.program);
        command.arg("search").arg(serde_json::to_string(question)?);
        if let Some(directory) = &self.syzygy {
            command.arg("--syzygy").arg(directory);
        }
        let child = command
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .kill_on_drop(true)
            .spawn()
            .with_context(|| format!("cannot start {}", self.program.display()))?;
        let output = tokio::time::timeout(TIMEOUT, child.wait_with_output()).await??;
        ensure!(output.status.success(), "it ended with {}", output.status);
        Ok(serde_json::from_slice(&output.stdout)?)
    }
}

#[cfg(test)]
mod tests {
    use boardwatch_core::chess::Side;
    use boardwatch_core::rules::SearchGoal;

    use super::*;

    #[test]
    fn a_child_that_fails_leaves_the_question_undecided() {
        let question = SearchQuestion {
            asks: SearchGoal::AnyMate,
            side: Side::White,
            fen: "4k3/7p/8/8/8/8/8/4KN2 b - -".into(),
        };
        let mut runtime = tokio::runtime::Builder::new_current_thread();
        let runtime = runtime.enable_all().build().unwrap();
        for program in ["false", "true", "/no/such/program"] {
            let child = ChildSearcher::new(program.into(), None).unwrap();
            let answer = runtime.block_on(child.answer(&question));
            assert_eq!(answer, SearchAnswer::undecided(SearchSource::Failure));
        }
    }
}
