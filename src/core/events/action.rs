//! What the TD can do to a game.

use serde::{Deserialize, Serialize};
use serde_with::{DisplayFromStr, serde_as};
use shakmaty::fen::Fen;

use super::Claim;
use crate::chess::{Outcome, Side};
use crate::ids::{ActionId, AlertId, GameNumber, RulingId};
use crate::rules::{OffenceKind, Penalty};
use crate::terms::GameDetails;

/// A TD's command. `G` says which game it is for: a referee knows its games only [`ByNumber`], but
/// whoever stores them may have better names.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Action<G = ByNumber> {
    pub id: ActionId,
    /// Who takes it.
    pub td: String,
    /// The game that the TD was looking at.
    #[serde(flatten)]
    pub game: G,
    /// How many plies that game had.
    pub ply: u32,
    #[serde(flatten)]
    pub kind: ActionKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ByNumber {
    pub game_number: GameNumber,
}

#[serde_as]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "do", rename_all = "snake_case")]
pub enum ActionKind {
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
        reason: DismissalReason,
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
        details: Box<GameDetails>,
        #[serde(default)]
        next: bool,
    },
    /// Reverses an earlier action of this game.
    Undo {
        action: ActionId,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum DismissalReason {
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
pub enum ActionRefusal {
    /// The TD was looking at something that is no longer so.
    #[error("{0}; look at the board again")]
    Stale(String),
    #[error("{0}")]
    Invalid(String),
}

const LONGEST_NAME: usize = 100;
const LONGEST_NOTE: usize = 2_000;

impl<G> Action<G> {
    /// The same action, for the game that the referee knows by this number.
    pub fn numbered(self, game_number: GameNumber) -> Action {
        Action {
            id: self.id,
            td: self.td,
            game: ByNumber { game_number },
            ply: self.ply,
            kind: self.kind,
        }
    }

    /// What was done, in a sentence.
    pub(crate) fn in_words(&self) -> String {
        let did = match &self.kind {
            ActionKind::Claim(claim) => format!("enters a claim by {}", claim.by),
            ActionKind::Accept { ruling } => format!("accepts ruling {ruling}"),
            ActionKind::Overrule { ruling, upheld } => match upheld {
                Some(true) => format!("upholds the claim of ruling {ruling}"),
                Some(false) => format!("denies the claim of ruling {ruling}"),
                None => format!("sets ruling {ruling} aside"),
            },
            ActionKind::Dismiss { alert, reason } => match reason {
                DismissalReason::Adjustment => format!("dismisses alert {alert} as an adjustment"),
                DismissalReason::Misread => format!("dismisses alert {alert} as a misread"),
                DismissalReason::Other => format!("dismisses alert {alert}"),
            },
            ActionKind::Penalty { side, .. } => format!("penalises {side}"),
            ActionKind::Note { text } => return format!("{} notes: {text}", self.td),
            ActionKind::Result {
                result: Outcome::Unknown,
            } => "withdraws the result".to_owned(),
            ActionKind::Result { result } => format!("enters the result {result}"),
            ActionKind::Annul => "annuls the game".to_owned(),
            ActionKind::SetPosition { fen } => {
                let turn = Side::from(fen.as_setup().turn);
                format!("sets the position, with {turn} to move")
            }
            ActionKind::Take { alert } => format!("is dealing with alert {alert}"),
            ActionKind::Details { next: true, .. } => {
                "enters the details of the next game".to_owned()
            }
            ActionKind::Details { .. } => "enters the details of this game".to_owned(),
            ActionKind::Undo { .. } => "undoes an earlier step".to_owned(),
        };
        format!("{} {did}.", self.td)
    }

    /// What is wrong with it whatever the state of the game.
    pub fn check_form(&self) -> Result<(), ActionRefusal> {
        check_text("id", &self.id.0, LONGEST_NAME)?;
        check_text("td", &self.td, LONGEST_NAME)?;
        match &self.kind {
            ActionKind::Note { text } => check_text("text", text, LONGEST_NOTE),
            ActionKind::Details { details, .. } => {
                let mut names = Side::BOTH
                    .iter()
                    .filter_map(|&side| details.players[side].name.as_ref());
                names.try_for_each(|name| check_text("name", name, LONGEST_NAME))?;
                details.check_book().map_err(ActionRefusal::Invalid)
            }
            ActionKind::SetPosition { fen }
                if Side::BOTH
                    .iter()
                    .any(|side| fen.as_setup().board.king_of(side.color()).is_none()) =>
            {
                Err(ActionRefusal::Invalid(
                    "`fen` must have one king of each colour".into(),
                ))
            }
            _ => Ok(()),
        }
    }
}

impl ActionKind {
    /// Whether it could mean something else once another move has been made.
    pub(crate) fn depends_on_ply(&self) -> bool {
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

fn check_text(field: &str, text: &str, longest: usize) -> Result<(), ActionRefusal> {
    let fits = !text.trim().is_empty() && text.chars().count() <= longest;
    fits.then_some(()).ok_or_else(|| {
        ActionRefusal::Invalid(format!("`{field}` must have 1 to {longest} characters"))
    })
}
