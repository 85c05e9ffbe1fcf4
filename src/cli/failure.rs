//! How a command fails, and the exit status that tells a script why.

use std::io;
use std::process::ExitCode;

/// Why a command failed. `?` makes any error an `Other`; [`OrBadInput::or_bad_input`] marks what
/// the user can mend.
///
/// Commands print with `writeln!(stdout, …)?`, never `println!`, which panics on a closed pipe.
#[derive(Debug)]
pub enum Failure {
    /// A flag, a file or a setting is wrong. Status 2, as for bad usage.
    BadInput(anyhow::Error),
    /// Any other failure. Status 1.
    Other(anyhow::Error),
}

impl Failure {
    pub fn report(self) -> ExitCode {
        let (status, error) = match self {
            // The reader has seen enough, as with `| head`.
            Self::Other(error) if is_closed_pipe(&error) => return ExitCode::SUCCESS,
            Self::Other(error) => (1, error),
            Self::BadInput(error) => (2, error),
        };
        tracing::error!("{}", shorten(format!("{error:#}")));
        ExitCode::from(status)
    }
}

/// Cuts the middle out of a long message, which may quote a huge value between its place and its
/// cause.
fn shorten(mut message: String) -> String {
    const KEPT_AT_EACH_END: usize = 800;
    let from = message.floor_char_boundary(KEPT_AT_EACH_END);
    let to = message.floor_char_boundary(message.len().saturating_sub(KEPT_AT_EACH_END));
    if from < to {
        message.replace_range(from..to, " … ");
    }
    message
}

fn is_closed_pipe(error: &anyhow::Error) -> bool {
    let kind = error.downcast_ref().map(io::Error::kind);
    let in_json = error
        .downcast_ref()
        .and_then(serde_json::Error::io_error_kind);
    kind.or(in_json) == Some(io::ErrorKind::BrokenPipe)
}

impl<E: Into<anyhow::Error>> From<E> for Failure {
    fn from(error: E) -> Self {
        Self::Other(error.into())
    }
}

pub trait OrBadInput<T> {
    fn or_bad_input(self) -> Result<T, Failure>;
}

impl<T, E: Into<anyhow::Error>> OrBadInput<T> for Result<T, E> {
    fn or_bad_input(self) -> Result<T, Failure> {
        self.map_err(|error| Failure::BadInput(error.into()))
    }
}
