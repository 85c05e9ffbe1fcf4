//! How a book ranks players who are level, and shares prizes among them.

use std::str::FromStr;

use serde::{Deserialize, Serialize};
use serde_with::DeserializeFromStr;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, DeserializeFromStr)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum TieBreak {
    ModifiedMedian,
    Solkoff,
    Cumulative,
    OppositionCumulative,
    Buchholz,
    BuchholzCut1,
    SonnebornBerger,
    DirectEncounter,
    Wins,
}

/// The default is that of US Chess today.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct StandingsRules {
    /// The order of a Swiss section that has not chosen its own.
    pub tie_breaks: Vec<TieBreak>,
    pub round_robin_tie_breaks: Vec<TieBreak>,
    /// No share of a tie is more than the largest prize that the player could have won alone.
    pub caps_shares: bool,
}

impl Default for StandingsRules {
    fn default() -> Self {
        use TieBreak::*;
        Self {
            tie_breaks: vec![ModifiedMedian, Solkoff, Cumulative, OppositionCumulative],
            round_robin_tie_breaks: vec![SonnebornBerger, DirectEncounter, Wins],
            caps_shares: true,
        }
    }
}

impl StandingsRules {
    pub(super) fn is_default(&self) -> bool {
        *self == Self::default()
    }
}

impl TieBreak {
    pub const ALL: [Self; 9] = [
        Self::ModifiedMedian,
        Self::Solkoff,
        Self::Cumulative,
        Self::OppositionCumulative,
        Self::Buchholz,
        Self::BuchholzCut1,
        Self::SonnebornBerger,
        Self::DirectEncounter,
        Self::Wins,
    ];

    /// Its name in JSON and on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::ModifiedMedian => "modified_median",
            Self::Solkoff => "solkoff",
            Self::Cumulative => "cumulative",
            Self::OppositionCumulative => "opposition_cumulative",
            Self::Buchholz => "buchholz",
            Self::BuchholzCut1 => "buchholz_cut1",
            Self::SonnebornBerger => "sonneborn_berger",
            Self::DirectEncounter => "direct_encounter",
            Self::Wins => "wins",
        }
    }
}

/// Reads a name, also with the hyphens that a book's other values have.
impl FromStr for TieBreak {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let is_named = |it: &Self| it.name() == name.replace('-', "_");
        Self::ALL.into_iter().find(is_named).ok_or_else(|| {
            let names = Self::ALL.map(Self::name).join(", ");
            format!("\"{name:.40}\" is not a tie-break; write one of {names}")
        })
    }
}
