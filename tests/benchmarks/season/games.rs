//! Games of modelled hands, as the real referee has judged them.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::ensure;
use boardwatch_core::AlertKind;
use serde::Deserialize;
use serde_json::Value;

use crate::{process, replay};

const JUDGED: u32 = 300;

/// One game's events, to be stored many times over.
pub struct JudgedGame {
    /// Each is a JSON object's fields, less the braces and `game_number`.
    pub events: Vec<String>,
    /// Its number of plies, if they are all legal and follow from each other.
    pub plain_plies: Option<usize>,
    /// How many events there are up to its first violation, and that alert's id.
    pub violation: Option<(usize, u64)>,
}

pub fn judge(directory: &Path) -> anyhow::Result<Vec<JudgedGame>> {
    let trace = directory.join("trace.jsonl");
    replay::write_trace(&trace, &replay::cases(JUDGED), 1)?;
    let mut replay = process::boardwatch()?;
    let mut by_number = BTreeMap::<_, Vec<Value>>::new();
    for line in process::output_of(replay.args(["replay", "--json"]).arg(trace))?.lines() {
        let mut event: serde_json::Map<_, _> = serde_json::from_str(line)?;
        let number = event.remove("game_number").and_then(|it| it.as_u64());
        by_number.entry(number).or_default().push(event.into());
    }
    // A trouble with the equipment can outlast its game, so a copy of that game is not whole.
    let is_trouble =
        |event: &Value| AlertKind::deserialize(&event["kind"]).is_ok_and(AlertKind::is_trouble);
    let whole = by_number.values().filter(|events| {
        events.iter().any(|event| event["type"] == "game") && !events.iter().any(is_trouble)
    });
    let games: Vec<_> = whole.map(|events| JudgedGame::of(events)).collect();
    ensure!(
        games.iter().any(|it| it.violation.is_some()),
        "no game has a violation"
    );
    Ok(games)
}

impl JudgedGame {
    fn of(events: &[Value]) -> Self {
        let fields = |event: &Value| {
            let text = event.to_string();
            text[1..text.len() - 1].to_owned()
        };
        let is_plain = events.iter().all(|event| {
            event["legal"] != false && event["type"] != "position" && event["type"] != "take_back"
        });
        let plies = events
            .iter()
            .filter(|event| event["type"] == "move")
            .count();
        let violation = events
            .iter()
            .position(|event| event["level"] == "violation");
        Self {
            events: events.iter().map(fields).collect(),
            plain_plies: is_plain.then_some(plies),
            violation: violation.and_then(|at| Some((at + 1, events[at]["id"].as_u64()?))),
        }
    }
}
