//! Why a file cannot be read, and where in it.

use std::fmt;

/// Where in a file something stands.
#[derive(Clone, Debug, PartialEq)]
pub enum Location {
    Line(usize),
    SheetRow(String, usize),
}

impl Location {
    pub(super) fn error(&self, cause: impl fmt::Display) -> PairingsError {
        PairingsError(format!("{self}: {cause}"))
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Line(line) => write!(f, "line {line}"),
            Self::SheetRow(sheet, row) => write!(f, "sheet {sheet:?}, row {row}"),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct PairingsError(pub(super) String);

impl From<&str> for PairingsError {
    fn from(cause: &str) -> Self {
        Self(cause.to_owned())
    }
}
