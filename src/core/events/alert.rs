//! Alerts: what the TD is told unasked, and what later becomes of it.

use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use super::Action;
use crate::chess::{Outcome, Side};
use crate::ids::AlertId;
use crate::rules::{AlertKind, AlertLevel, WhoActs};
use crate::time::Moment;

/// Something that the TD should know of: a violation, or a notice.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Alert {
    pub id: AlertId,
    pub kind: AlertKind,
    pub level: AlertLevel,
    /// The offender, if there is one.
    pub side: Option<Side>,
    /// The half-move that the alert concerns; for a flag, the one not completed.
    pub ply: u32,
    /// What the book lets the TD do.
    pub action: WhoActs,
    /// The book's number for the rule, if one applies.
    pub rule: Option<String>,
    /// `account` and then `advice`, with a space between.
    pub text: String,
    /// The first part of `text`: what happened. `None` in events of release 0.1.0.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub account: Option<String>,
    /// The rest of `text`, if there is more: what the book makes of it, or what to do.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub advice: Option<String>,
    /// For a flag, what a claim would yield. `None` while a search is running.
    pub result: Option<Outcome>,
    /// What the sensors leave open.
    #[serde(default)]
    pub doubts: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub evidence: Option<Evidence>,
    /// For `action_refused`, the TD's action that has not taken effect. `advice` says why.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub unfinished: Option<Box<Action>>,
}

impl Alert {
    /// A notice that blames nobody. Its id is given when it is raised.
    pub fn notice(kind: AlertKind, ply: u32, text: String) -> Self {
        Self {
            id: AlertId::default(),
            kind,
            level: AlertLevel::Notice,
            side: None,
            ply,
            action: WhoActs::Inform,
            rule: None,
            account: Some(text.clone()),
            advice: None,
            text,
            result: None,
            doubts: Vec::new(),
            evidence: None,
            unfinished: None,
        }
    }

    /// Cites the book's `rule`.
    pub(crate) fn under(mut self, rule: &str) -> Self {
        self.rule = Some(rule.to_owned());
        self
    }

    /// Adds a sentence to the advice, and so to the text.
    pub fn advise(mut self, sentence: &str) -> Self {
        self.text = format!("{} {sentence}", self.text);
        self.advice = Some(match self.advice {
            Some(advice) => format!("{advice} {sentence}"),
            None => sentence.to_owned(),
        });
        self
    }
}

/// What the sensors showed. Boards are a FEN's first field.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Evidence {
    /// The board as sensed before the first step.
    pub before: String,
    /// The board as sensed when the alert was raised.
    pub after: String,
    /// The squares concerned, as in `e4`.
    pub squares: Vec<String>,
    pub steps: Vec<EvidenceStep>,
    /// For touch-move, the moves that were obliged, in SAN.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub obliged: Vec<String>,
}

/// One thing that a hand did. Pieces are FEN letters.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(tag = "step", rename_all = "snake_case")]
pub enum EvidenceStep {
    Lift {
        ms: Moment,
        square: String,
        piece: char,
    },
    Place {
        ms: Moment,
        square: String,
        piece: char,
    },
    Press {
        ms: Moment,
        side: Side,
    },
}

/// A change to an earlier alert.
#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AlertUpdate {
    pub id: AlertId,
    pub status: AlertStatus,
    /// For a flag, what a claim would now yield, if that has changed.
    pub result: Option<Outcome>,
    /// What the book now lets the TD do, if that has changed.
    pub action: Option<WhoActs>,
    /// The alert's new text, if that has changed.
    pub text: Option<String>,
    /// The first part of the new `text`, as in [`Alert::account`].
    pub account: Option<String>,
    /// The rest of the new `text`, as in [`Alert::advice`].
    pub advice: Option<String>,
}

impl AlertUpdate {
    /// An update that gives only a status.
    pub fn new(id: AlertId, status: AlertStatus) -> Self {
        Self {
            id,
            status,
            result: None,
            action: None,
            text: None,
            account: None,
            advice: None,
        }
    }
}

/// Where an alert stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum AlertStatus {
    /// The alert stands.
    Open,
    /// It is too late to claim.
    Lapsed,
    /// Later evidence shows that what it reported did not happen.
    Withdrawn,
    /// The matter has been put right, or ruled on.
    Resolved,
    /// The TD has found that nothing was wrong.
    Dismissed,
}
