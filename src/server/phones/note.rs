//! What a phone is told.

use boardwatch_core::AlertKind;
use boardwatch_core::rules::WhoActs;
use serde::{Deserialize, Serialize};

use crate::games::{BoardNumber, EventId};

/// All that leaves the hall about an alert.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct PhoneNote {
    pub board: BoardNumber,
    pub kind: AlertKind,
    pub action: WhoActs,
    #[serde(flatten)]
    pub event: EventId,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
}
