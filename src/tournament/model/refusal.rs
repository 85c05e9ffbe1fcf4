//! How the tournament refuses a command or an import.

use crate::tournament::pairings::Name;

/// Why a command changed nothing, in a sentence for the TD.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Refused(pub(super) String);

pub fn refuse<T>(sentence: impl Into<String>) -> Result<T, Refused> {
    Err(Refused(sentence.into()))
}

/// Checks a name that may be empty.
pub fn optional_name(text: &str) -> Result<String, Refused> {
    match Name::new(text) {
        Ok(name) => Ok(name.to_string()),
        Err(_) if text.trim().is_empty() => Ok(String::new()),
        Err(cause) => refuse(format!("That cannot be used: {cause}.")),
    }
}
