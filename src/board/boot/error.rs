//! Why the set-up was not all done, and the note on the card that says so.

use std::path::Path;

use super::files;

pub enum Trouble {
    /// The card's file was refused, and the settings are as they were.
    Refused(anyhow::Error),
    Failed(anyhow::Error),
}

pub fn note_troubles(note: &Path, troubles: &[Trouble]) -> anyhow::Result<()> {
    let paragraph = |trouble: &Trouble| match trouble {
        Trouble::Refused(error) => format!(
            "boardwatch did not take the settings on this card, and kept those that it had.\n\n\
             {error:#}\n\nMend that, and start the Pi again. This note will then go away.\n"
        ),
        Trouble::Failed(error) => format!("boardwatch's set-up met a fault: {error:#}\n"),
    };
    match troubles {
        [] => files::remove(note),
        _ => files::note(
            note,
            &Vec::from_iter(troubles.iter().map(paragraph)).join("\n"),
        ),
    }
}
