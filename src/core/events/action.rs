//! What the TD can do to a game.

use serde::{Deserialize, Serialize};
use serde_with::{DisplayFromStr, serde_as};
use shakmaty::fen::Fen;

use super::{AddedTime, Claim, MoveEdit, Renumbering, RestorePoint, RulingChange};
use crate::chess::{Outcome, Side};
use crate::ids::{ActionId, AlertId, GameNumber, RulingId};
use crate::rules::{EventTerms, OffenceKind, Penalty, TimeControl};
use crate::terms::GameDetails;
use crate::time::Moment;

/// A TD's command. `G` says which game it is for: a referee knows its games only [`ByNumber`], but
/// whoever stores them may have better names.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Action<G = ByNumber> {
    pub id: ActionId,
    /// The name of the TD who takes the action.
    pub td: String,
    /// No TD took it: it follows from the pairings.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub automatic: bool,
    /// The game that the TD was looking at.
    #[serde(flatten)]
    pub game: G,
    /// How many plies that game had.
    pub ply: u32,
    /// The TD knows of all that was decided up to this moment, and means a further penalty or claim.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub again_after: Option<Moment>,
    #[serde(flatten)]
    pub kind: ActionKind,
}

/// Names a game by its number on its board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct ByNumber {
    pub game_number: GameNumber,
}

/// What an [`Action`] does. In JSON, the variant is its `do`.
#[serde_as]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(tag = "do", rename_all = "snake_case")]
pub enum ActionKind {
    /// Enters a player's claim.
    Claim(Claim),
    /// Gives effect to a ruling that was left pending.
    Accept { ruling: RulingId },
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
    /// Penalises a player with no claim. With no `penalty`, it is the book's for that offence.
    Penalty {
        side: Side,
        #[serde(default)]
        offence: Option<OffenceKind>,
        #[serde(default)]
        penalty: Option<Penalty>,
    },
    /// Puts a remark on record.
    Note { text: String },
    /// Enters a result. `*` takes a result away, and play goes on.
    Result { result: Outcome },
    /// Ends the game with no result.
    Annul,
    /// Sets the position, with the side to move, that play goes on from.
    SetPosition {
        #[serde_as(as = "DisplayFromStr")]
        #[cfg_attr(feature = "typescript", ts(type = "string"))]
        fen: Fen,
    },
    /// Puts the moves on record right.
    EditMoves(Box<MoveEdit>),
    /// Tells the other TDs that this one is dealing with an alert.
    Take { alert: AlertId },
    /// Says who is playing, and on what terms: in this game or, with `next`, in the one after it.
    Details {
        details: Box<GameDetails>,
        #[serde(default)]
        next: bool,
        /// The details that the TD was changing. If they have changed since, the action is refused.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        was: Option<Box<GameDetails>>,
    },
    /// Reverses an earlier action of this game.
    Undo { action: ActionId },
}

/// Why the TD dismisses an alert.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum DismissalReason {
    Adjustment,
    Misread,
    Other,
}

/// An action that has been carried out, and what followed from it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct ActionTaken {
    pub action: Action,
    pub text: String,
    /// The earlier rulings whose status the action changed. `None` in events of release 0.1.0.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rulings: Option<Vec<RulingChange>>,
    #[serde(default, skip_serializing_if = "AddedTime::is_none")]
    pub add_time: AddedTime,
    /// For a penalty, what its offence takes the game back to.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub restore: Option<RestorePoint>,
    /// For an edit of the moves or its undoing, where the plies have gone.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub renumbered: Option<Renumbering>,
    /// For the details of a game that has begun, what it is now played under.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub in_force: Option<TermsInForce>,
}

/// What follows from a game's details and its board's settings.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct TermsInForce {
    pub book: String,
    /// With any handicap.
    pub time_control: Option<TimeControl>,
    pub terms: EventTerms,
}

impl ActionTaken {
    /// An action from which nothing more follows.
    pub fn plain(action: Action) -> Self {
        Self {
            text: action.in_words(),
            action,
            rulings: Some(Vec::new()),
            add_time: AddedTime::default(),
            restore: None,
            renumbered: None,
            in_force: None,
        }
    }
}

/// Whether an action that is in order has anything left to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Admission {
    New,
    /// It has been carried out, or another action has decided the same thing.
    AlreadyTaken,
}

/// Why an action is not carried out.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ActionRefusal {
    /// The TD was looking at something that is no longer so.
    #[error("{0}; look at the board again")]
    Stale(String),
    /// The action is malformed, or names something that does not exist.
    #[error("{0}")]
    Invalid(String),
}

const MAX_NAME_CHARS: usize = 100;
const MAX_NOTE_CHARS: usize = 2_000;

impl<G> Action<G> {
    /// The same action, for the game that the referee knows by this number.
    pub fn numbered(self, game_number: GameNumber) -> Action {
        self.for_game(ByNumber { game_number })
    }

    /// The same action, with its game named in another way.
    pub fn for_game<H>(self, game: H) -> Action<H> {
        Action {
            id: self.id,
            td: self.td,
            automatic: self.automatic,
            game,
            ply: self.ply,
            again_after: self.again_after,
            kind: self.kind,
        }
    }

    /// What was done, in a sentence.
    pub fn in_words(&self) -> String {
        let did = match &self.kind {
            ActionKind::Claim(claim) if claim.stepped_in => "steps in, with no claim".to_owned(),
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
            ActionKind::EditMoves(_) => "edits the moves".to_owned(),
            ActionKind::Take { alert } => format!("is dealing with alert {alert}"),
            ActionKind::Details { next: true, .. } => {
                "enters the details of the next game".to_owned()
            }
            ActionKind::Details { .. } => "enters the details of this game".to_owned(),
            ActionKind::Undo { .. } => "undoes an earlier step".to_owned(),
        };
        format!("{} {did}.", self.td)
    }

    /// Checks what does not depend on the state of the game, such as the lengths of texts.
    pub fn check_form(&self) -> Result<(), ActionRefusal> {
        check_text("id", &self.id.0, MAX_NAME_CHARS)?;
        check_text("td", &self.td, MAX_NAME_CHARS)?;
        match &self.kind {
            ActionKind::Note { text } => check_text("text", text, MAX_NOTE_CHARS),
            ActionKind::EditMoves(edit) => edit.check_form().map_err(ActionRefusal::Invalid),
            ActionKind::Details { details, .. } => {
                let mut names = Side::BOTH
                    .iter()
                    .filter_map(|&side| details.players[side].name.as_ref());
                names.try_for_each(|name| check_text("name", name, MAX_NAME_CHARS))?;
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
    /// Whether the action enters a result, or decides what becomes of a ruling.
    pub fn is_verdict(&self) -> bool {
        matches!(
            self,
            Self::Result { .. } | Self::Annul | Self::Accept { .. } | Self::Overrule { .. }
        )
    }

    /// For [`Self::Details`], whether it is in order where the details in force are `current`.
    pub fn check_details(&self, current: &GameDetails) -> Result<Admission, ActionRefusal> {
        match self {
            Self::Details {
                details,
                was: Some(was),
                ..
            } if **was != *current => {
                let cause = "someone else has changed the players or the terms meanwhile";
                (**details == *current)
                    .then_some(Admission::AlreadyTaken)
                    .ok_or_else(|| ActionRefusal::Stale(cause.into()))
            }
            _ => Ok(Admission::New),
        }
    }
}

fn check_text(field: &str, text: &str, max_chars: usize) -> Result<(), ActionRefusal> {
    let fits = !text.trim().is_empty() && text.chars().count() <= max_chars;
    fits.then_some(()).ok_or_else(|| {
        ActionRefusal::Invalid(format!("`{field}` must have 1 to {max_chars} characters"))
    })
}
