//! Why the set-up was not all done, and the note on the card that says so.

use std::path::Path;

use super::files;

pub enum SetupError {
    /// The card's file was refused, and the settings are as they were.
    Refused(anyhow::Error),
    Failed(anyhow::Error),
}

pub fn write_error_note(note: &Path, errors: &[SetupError]) -> anyhow::Result<()> {
    let paragraph = |error: &SetupError| match error {
        SetupError::Refused(error) => format!(
            "boardwatch did not take the settings on this card, and kept those that it had.\n\n\
             {error:#}\n\nMend that, and start the Pi again. This note will then go away.\n"
        ),
        SetupError::Failed(error) => format!("boardwatch's set-up met a fault: {error:#}\n"),
    };
    match errors {
        [] => files::remove(note),
        _ => files::write_note(
            note,
            &Vec::from_iter(errors.iter().map(paragraph)).join("\n"),
        ),
    }
}
