//! A line is stored as its start and its plies.

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Line, MAX_PLIES, ObservedMove};
use crate::chess::Position;

#[derive(Serialize, Deserialize)]
struct StoredLine {
    start: Position,
    plies: Vec<StoredPly>,
}

#[derive(Serialize, Deserialize)]
struct StoredPly {
    #[serde(flatten)]
    made: ObservedMove,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    rearranged: Option<Position>,
}

impl Serialize for Line {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let plies = self.beyond(0).into_iter().filter_map(|line| {
            let rearranged = line.is_rearranged().then(|| line.position().clone());
            Some(StoredPly {
                made: line.last()?.made,
                rearranged,
            })
        });
        StoredLine {
            start: self.up_to(0).position().clone(),
            plies: plies.collect(),
        }
        .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Line {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let StoredLine { start, plies } = StoredLine::deserialize(deserializer)?;
        if plies.len() > 2 * MAX_PLIES as usize {
            return Err(D::Error::custom("the game has too many plies"));
        }
        Ok(plies.into_iter().fold(Line::start(start), |line, ply| {
            let line = line.then(ply.made);
            ply.rearranged
                .map_or(line.clone(), |position| line.rearranged(position))
        }))
    }
}
