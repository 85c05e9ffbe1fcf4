//! Events on a terminal: JSON Lines for a program, or moves and alerts for a person.

use std::io::{self, Write};

use jiff::Timestamp;
use jiff::tz::TimeZone;
use serde_json::Value;

use crate::store::StoredEvent;

#[derive(Clone, Copy, Debug)]
pub enum OutputFormat {
    Json,
    Text,
}

impl OutputFormat {
    /// Writes one event, given as JSON.
    pub fn write(self, out: &mut impl Write, json: &str) -> io::Result<()> {
        match self {
            Self::Json => writeln!(out, "{json}"),
            Self::Text => writeln!(out, "{}", describe(&serde_json::from_str(json)?, "")),
        }
    }

    /// The same for a journal's event. In a hall, a person must be told its board.
    pub fn write_entry(self, out: &mut impl Write, entry: &StoredEvent) -> io::Result<()> {
        if matches!(self, Self::Json) || !entry.is_in_a_hall() {
            return self.write(out, &entry.json);
        }
        let place = format!("Board {:<3}  ", entry.board);
        let event = serde_json::from_str(&entry.json)?;
        writeln!(out, "{}", describe(&event, &place))
    }

    /// Whether to print it as it happens. A whole hall's moves would bury its alerts.
    pub fn follows(self, entry: &StoredEvent) -> bool {
        let is_move = |event: Value| event["type"] == "move";
        matches!(self, Self::Json)
            || !entry.is_in_a_hall()
            || !serde_json::from_str(&entry.json).is_ok_and(is_move)
    }
}

/// It reads the JSON rather than our own types, since a journal outlives any one version of them.
fn describe(event: &Value, place: &str) -> String {
    let field = |name: &str| match &event[name] {
        Value::String(text) => text.clone(),
        Value::Null => String::new(),
        other => other.to_string(),
    };
    let words = |name| field(name).replace('_', " ");
    let what = match field("type").as_str() {
        "game_start" => format!("Game {} begins{}", field("game_number"), named(event)),
        "move" => describe_move(event),
        "take_back" => format!("Half-move {} and all after it are taken back", field("ply")),
        "position" => format!("The game goes on from {}", field("fen")),
        "alert" => describe_alert(event),
        "alert_update" => describe_update(event),
        "result" => format!("Result {}: {}", field("result"), field("text")),
        "game" => format!(
            "Game {} is over{}: {} after {} half-moves",
            field("game_number"),
            named(event),
            field("result").replace('*', "no result"),
            event["moves"].as_array().map_or(0, Vec::len)
        ),
        _ => format!("{}: {}", words("type").to_uppercase(), field("text")),
    };
    // Names and notes are the users' own text, and must not be able to steer the terminal.
    let what = what.trim_end().replace(char::is_control, " ");
    format!("{:>8}  {place}{what}", when(event))
}

fn named(event: &Value) -> String {
    let id = event["game_id"].as_str();
    id.map(|id| format!(" (id {id})")).unwrap_or_default()
}

fn describe_move(event: &Value) -> String {
    let next_move = event["fen"].as_str().and_then(|fen| fen.rsplit(' ').next());
    let next_move: u32 = next_move.and_then(|n| n.parse().ok()).unwrap_or(1);
    let number = match event["side"].as_str() {
        Some("black") => format!("{}...", next_move.saturating_sub(1)),
        _ => format!("{next_move}."),
    };
    let remark = if event["legal"] == false {
        " (illegal)"
    } else if event["recovered"] == true {
        " (not seen, but worked out)"
    } else {
        ""
    };
    format!("{number}{}{remark}", event["san"].as_str().unwrap_or("?"))
}

fn describe_alert(event: &Value) -> String {
    let text = |name: &str| event[name].as_str().unwrap_or_default();
    let level = match text("level") {
        "violation" => "VIOLATION",
        _ => "Notice",
    };
    let action = match text("action") {
        "intervene" => ", step in",
        "await_claim" => ", wait for a claim",
        _ => "",
    };
    let kind = text("kind").replace('_', " ");
    let id = &event["id"];
    let mut line = format!("{level} (alert {id}, {kind}{action}): {}", text("text"));
    let doubts = event["doubts"].as_array().into_iter().flatten();
    for doubt in doubts.filter_map(Value::as_str) {
        line = format!("{line} {doubt}");
    }
    line
}

fn describe_update(event: &Value) -> String {
    let status = event["status"].as_str().unwrap_or_default();
    let change = match status {
        "lapsed" => "has lapsed: it is too late to claim".to_owned(),
        "open" => "still stands".to_owned(),
        _ => format!("is {}", status.replace('_', " ")),
    };
    let text = event["text"].as_str().unwrap_or_default();
    format!("Alert {} {change}. {text}", event["id"])
}

/// The local time of day where it is known, or else the time on the trace's own scale.
fn when(event: &Value) -> String {
    if let Some(at) = event["at"]
        .as_str()
        .and_then(|at| at.parse::<Timestamp>().ok())
    {
        let local = TimeZone::system().to_datetime(at);
        return format!(
            "{:02}:{:02}:{:02}",
            local.hour(),
            local.minute(),
            local.second()
        );
    }
    format!("{:.1} s", event["ms"].as_f64().unwrap_or_default() / 1000.0)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn moves_are_numbered_as_on_a_scoresheet() {
        let fen = "4k3/8/8/8/8/8/8/4K3 w - - 0 41";
        let black = json!({"type": "move", "ms": 1500, "side": "black", "san": "Ke8", "fen": fen});
        assert_eq!(describe(&black, ""), "   1.5 s  40...Ke8");
        let white = json!({"type": "move", "ms": 0, "side": "white", "san": "Ke1-e3",
                           "fen": fen, "legal": false});
        assert_eq!(describe(&white, ""), "   0.0 s  41.Ke1-e3 (illegal)");
    }

    #[test]
    fn an_alert_says_who_acts_and_what_is_in_doubt() {
        let alert = json!({"type": "alert", "ms": 0, "id": 3, "level": "violation",
                           "kind": "touch_move", "action": "await_claim", "text": "It was lifted.",
                           "doubts": ["It was brief."]});
        assert!(describe(&alert, "").ends_with(
            "VIOLATION (alert 3, touch move, wait for a claim): It was lifted. It was brief."
        ));
    }

    #[test]
    fn an_unknown_event_shows_its_text_without_control_characters() {
        let event = json!({"type": "td_note", "ms": 0, "text": "a\u{1b}[2J\nb"});
        assert_eq!(describe(&event, ""), "   0.0 s  TD NOTE: a [2J b");
    }
}
