//! What the TD can do to a game.

use serde::{Deserialize, Serialize};
use serde_with::{DisplayFromStr, serde_as};
use shakmaty::fen::Fen;

use super::{AlertId, Claim, Details, GameNumber, RulingId};
use crate::chess::{Outcome, Side};
use crate::rules::{OffenceKind, Penalty};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Action {
    /// Chosen by the sender. An action that is sent again is carried out once.
    pub id: String,
    /// Who takes it.
    pub td: String,
    /// The game that the TD was looking at, and how many plies it had.
    pub game_number: GameNumber,
    pub ply: u32,
    #[serde(flatten)]
    pub deed: Deed,
}

#[serde_as]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "do", rename_all = "snake_case")]
pub enum Deed {
    Claim(Claim),
    /// Gives effect to a ruling that was left pending.
    Accept {
        ruling: RulingId,
    },
    /// Sets a ruling aside. With `upheld`, rules on its claim again with that as the finding.
    Overrule {
        ruling: RulingId,
        #[serde(default)]
        upheld: Option<bool>,
    },
    /// Finds that what an alert reports was innocent.
    Dismiss {
        alert: AlertId,
        reason: Dismissal,
    },
    /// With no `penalty`, the book's own for that offence.
    Penalty {
        side: Side,
        #[serde(default)]
        offence: Option<OffenceKind>,
        #[serde(default)]
        penalty: Option<Penalty>,
    },
    Note {
        text: String,
    },
    /// `*` takes a result away, and play goes on.
    Result {
        result: Outcome,
    },
    Annul,
    /// The position, with the side to move, that play goes on from.
    SetPosition {
        #[serde_as(as = "DisplayFromStr")]
        fen: Fen,
    },
    /// Tells the other TDs that this one is dealing with an alert.
    Take {
        alert: AlertId,
    },
    /// Who is playing, and on what terms: in this game or, with `next`, in the one after it.
    Details {
        details: Box<Details>,
        #[serde(default)]
        next: bool,
    },
    /// Reverses an earlier action of this game.
    Undo {
        action: String,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Dismissal {
    Adjustment,
    Misread,
    Other,
}

/// Whether an action that is in order has anything left to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Admission {
    New,
    AlreadyTaken,
}

/// Why an action is not carried out.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Refusal {
    /// The TD was looking at something that is no longer so.
    #[error("{0}; look at the board again")]
    Stale(String),
    #[error("{0}")]
    Invalid(String),
}

const LONGEST_NAME: usize = 100;
const LONGEST_NOTE: usize = 2_000;

impl Action {
    /// What was done, in a sentence.
    pub(super) fn in_words(&self) -> String {
        let did = match &self.deed {
            Deed::Claim(claim) => format!("enters a claim by {}", claim.by),
            Deed::Accept { ruling } => format!("accepts ruling {ruling}"),
            Deed::Overrule { ruling, upheld } => match upheld {
                Some(true) => format!("upholds the claim of ruling {ruling}"),
                Some(false) => format!("denies the claim of ruling {ruling}"),
                None => format!("sets ruling {ruling} aside"),
            },
            Deed::Dismiss { alert, reason } => match reason {
                Dismissal::Adjustment => format!("dismisses alert {alert} as an adjustment"),
                Dismissal::Misread => format!("dismisses alert {alert} as a misread"),
                Dismissal::Other => format!("dismisses alert {alert}"),
            },
            Deed::Penalty { side, .. } => format!("penalises {side}"),
            Deed::Note { text } => return format!("{} notes: {text}", self.td),
            Deed::Result {
                result: Outcome::Unknown,
            } => "withdraws the result".to_owned(),
            Deed::Result { result } => format!("enters the result {result}"),
            Deed::Annul => "annuls the game".to_owned(),
            Deed::SetPosition { fen } => {
                let turn = Side::from(fen.as_setup().turn);
                format!("sets the position, with {turn} to move")
            }
            Deed::Take { alert } => format!("is dealing with alert {alert}"),
            Deed::Details { next: true, .. } => "enters the details of the next game".to_owned(),
            Deed::Details { .. } => "enters the details of this game".to_owned(),
            Deed::Undo { .. } => "undoes an earlier step".to_owned(),
        };
        format!("{} {did}.", self.td)
    }

    /// What is wrong with it whatever the state of the game.
    pub fn check_form(&self) -> Result<(), Refusal> {
        check_text("id", &self.id, LONGEST_NAME)?;
        check_text("td", &self.td, LONGEST_NAME)?;
        match &self.deed {
            Deed::Note { text } => check_text("text", text, LONGEST_NOTE),
            Deed::Details { details, .. } => {
                let mut names = Side::BOTH
                    .iter()
                    .filter_map(|&side| details.players[side].name.as_ref());
                names.try_for_each(|name| check_text("name", name, LONGEST_NAME))?;
                details.check_book().map_err(Refusal::Invalid)
            }
            Deed::SetPosition { fen }
                if Side::BOTH
                    .iter()
                    .any(|side| fen.as_setup().board.king_of(side.color()).is_none()) =>
            {
                Err(Refusal::Invalid(
                    "`fen` must have one king of each colour".into(),
                ))
            }
            _ => Ok(()),
        }
    }
}

impl Deed {
    /// Whether it could mean something else once another move has been made.
    pub(super) fn depends_on_ply(&self) -> bool {
        !matches!(
            self,
            Self::Note { .. }
                | Self::Take { .. }
                | Self::Dismiss { .. }
                | Self::Details { .. }
                | Self::Undo { .. }
        )
    }
}

fn check_text(field: &str, text: &str, longest: usize) -> Result<(), Refusal> {
    let fits = !text.trim().is_empty() && text.chars().count() <= longest;
    fits.then_some(())
        .ok_or_else(|| Refusal::Invalid(format!("`{field}` must have 1 to {longest} characters")))
}
