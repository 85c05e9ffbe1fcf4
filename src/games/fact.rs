//! A stored event, read back.

use boardwatch_core::chess::{Outcome, Side};
use boardwatch_core::rules::WhoActs;
use boardwatch_core::time::Moment;
use boardwatch_core::{AlertId, AlertLevel, EventKind, Evidence};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::When;

/// Kinds of alert that are about a board and not about a game, and so outlast one.
const TROUBLES: [&str; 11] = [
    "action_refused",
    "board_duplicate",
    "board_lost",
    "board_offline",
    "clock_lost",
    "lever_disagrees",
    "low_battery",
    "record_at_risk",
    "slow_board",
    "unknown_piece",
    "unsupported_board",
];

pub fn is_trouble(kind: &str) -> bool {
    TROUBLES.contains(&kind)
}

#[derive(Clone, Debug)]
pub struct Fact {
    pub when: When,
    pub(super) said: Said,
}

#[derive(Clone, Debug)]
pub(super) enum Said {
    Alert(Box<Alert>),
    Other(EventKind),
}

/// The referee's alert with any `kind`, so that the TD also sees a hub's or a newer board's.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Alert {
    pub id: AlertId,
    pub kind: String,
    pub level: AlertLevel,
    pub side: Option<Side>,
    pub ply: Option<u32>,
    pub action: WhoActs,
    pub rule: Option<String>,
    pub text: String,
    pub result: Option<Outcome>,
    #[serde(default)]
    pub doubts: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub evidence: Option<Evidence>,
}

#[derive(Deserialize)]
struct Head<'a> {
    #[serde(rename = "type")]
    kind: &'a str,
    ms: Moment,
    at: Option<Timestamp>,
}

impl Fact {
    /// `None` for an event that this version does not know.
    pub fn parse(json: &str) -> Option<Self> {
        let Head { kind, ms, at } = serde_json::from_str(json).ok()?;
        let said = match kind {
            "alert" => Said::Alert(serde_json::from_str(json).ok()?),
            _ => Said::Other(serde_json::from_str(json).ok()?),
        };
        let when = When { ms, at };
        Some(Self { when, said })
    }
}

impl Alert {
    pub fn is_trouble(&self) -> bool {
        is_trouble(&self.kind)
    }
}
