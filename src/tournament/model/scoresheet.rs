//! The moves of a game that no board saw, which a TD enters from its scoresheet.

use boardwatch_core::chess::SetUpRule;
use boardwatch_core::rules::EventTerms;
use boardwatch_core::time::Moment;
use boardwatch_core::{ActionRefusal, MoveEdit, MoveList};
use serde::{Deserialize, Serialize};

use super::refusal::{Refused, refuse};
use super::round::Leg;
use crate::games::{RecordedMoves, due_start};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Scoresheet {
    /// Who last entered the moves.
    pub td: String,
    /// In SAN, after a FEN tag unless the game had the usual start.
    moves: String,
    /// What the moves were read under, whatever becomes of the pairing's terms.
    terms: EventTerms,
}

impl Scoresheet {
    pub fn moves(&self) -> RecordedMoves {
        let list = read(&self.moves, &self.terms);
        list.map(|it| RecordedMoves::entered(&it))
            .unwrap_or_default()
    }
}

/// Gives a leg the moves in `text`, in place of those that the TD has `seen`. No moves is no scoresheet.
pub(super) fn enter(
    leg: &mut Leg,
    text: &str,
    seen: Option<&str>,
    terms: EventTerms,
    td: &str,
) -> Result<(), Refused> {
    let list =
        read(text, &terms).or_else(|cause| refuse(format!("Nothing was entered: {cause}.")))?;
    let (start, made) = (list.start(), list.moves());
    let tag = (start != due_start(SetUpRule::default())).then(|| format!("[FEN \"{start}\"]"));
    let moves = tag.into_iter().chain(made.iter().map(|it| it.san.clone()));
    let moves = (!made.is_empty()).then(|| Vec::from_iter(moves).join(" "));
    match &leg.scoresheet {
        old if old.as_ref().map(|it| &it.moves) == moves.as_ref() => Ok(()),
        Some(old) if seen.is_some_and(|seen| seen != old.moves) => refuse(format!(
            "{} has just entered other moves for that game.",
            old.td
        )),
        None if !leg.segments.is_empty() => {
            refuse("A board has a record of that game. Edit its moves on the game's page.")
        }
        _ => {
            let td = td.to_owned();
            leg.scoresheet = moves.map(|moves| Scoresheet { td, moves, terms });
            Ok(())
        }
    }
}

fn read(text: &str, terms: &EventTerms) -> Result<MoveList, ActionRefusal> {
    let edit = MoveEdit {
        moves: text.to_owned(),
        ..MoveEdit::default()
    };
    let blank = RecordedMoves::default().list(terms.set_up());
    blank.edited(&edit, Moment::default())
}
