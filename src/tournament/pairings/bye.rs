//! The kinds of bye.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum ByeKind {
    /// The odd player's full point, which a Swiss gives nobody twice.
    Allocated,
    FullPoint,
    HalfPoint,
    /// Also a round that was missed, or a round robin's free one.
    ZeroPoint,
}

impl ByeKind {
    pub fn half_points(self) -> u8 {
        match self {
            Self::Allocated | Self::FullPoint => 2,
            Self::HalfPoint => 1,
            Self::ZeroPoint => 0,
        }
    }
}
