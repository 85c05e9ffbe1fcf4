//! Which alerts go to which service.

use std::ops::RangeInclusive;
use std::time::Duration;

use super::service::Service;
use crate::games::BoardNumber;

/// One `[[phones]]` section of a config.
#[derive(Clone, Debug)]
pub struct PhonesConfig {
    pub service: Service,
    pub boards: RangeInclusive<BoardNumber>,
    /// Kinds of alert, and `action`s, that are sent besides the usual.
    pub also: Vec<String>,
    /// How long a clock must stay stopped, if that is not left to the referee.
    pub stopped_for: Option<Duration>,
    /// Whether to send the alert's sentence, which can name moves.
    pub with_text: bool,
}
