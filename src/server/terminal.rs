//! Events on a terminal: JSON Lines for a program, or moves and alerts for a person.

use std::io::{self, Write};

use boardwatch_core::chess::{Outcome, Side};
use boardwatch_core::rules::WhoActs;
use boardwatch_core::time::Moment;
use boardwatch_core::{Alert, AlertLevel, AlertStatus, AlertUpdate, Event, EventKind, MoveMade};
use jiff::Timestamp;
use jiff::tz::TimeZone;

use super::json_name;
use crate::games::{EventBody, GameId, StoredEvent};
use crate::store::is_hubs_offset;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OutputFormat {
    Json,
    Text,
}

impl OutputFormat {
    /// Writes an event as the referee gave it.
    pub fn write(self, out: &mut impl Write, event: &Event) -> io::Result<()> {
        match self {
            Self::Json => serde_json::to_writer(&mut *out, event)
                .map_err(io::Error::from)
                .and_then(|()| writeln!(out)),
            Self::Text => write_line(out, event.ms, None, &describe(event, None)),
        }
    }

    /// Writes a journal's event. In a hall, a person must be told its board.
    pub fn write_stored(self, out: &mut impl Write, stored: &StoredEvent) -> io::Result<()> {
        if self == Self::Json {
            return writeln!(out, "{}", stored.json());
        }
        let mut what = match &stored.body {
            EventBody::Known(event) => describe(event, Some(&stored.game.game_id)),
            EventBody::Unknown {
                type_name, text, ..
            } => {
                let heading = type_name.replace('_', " ").to_uppercase();
                format!("{heading}: {}", text.as_deref().unwrap_or_default())
            }
        };
        if is_hubs_offset(stored.offset) {
            what = format!("Board {:<3}  {what}", stored.game.board);
        }
        write_line(out, stored.ms(), stored.at, &what)
    }

    /// Whether to print an event as it happens. A whole hall's moves would bury its alerts.
    pub fn shows_live(self, stored: &StoredEvent) -> bool {
        let is_move = matches!(stored.kind(), Some(EventKind::Move(_)));
        self == Self::Json || !(is_move && is_hubs_offset(stored.offset))
    }
}

/// It begins with the local time of day where that is known, or else the time on the trace's scale.
fn write_line(
    out: &mut impl Write,
    ms: Moment,
    at: Option<Timestamp>,
    what: &str,
) -> io::Result<()> {
    let when = match at {
        Some(at) => TimeZone::system()
            .to_datetime(at)
            .strftime("%T")
            .to_string(),
        None => format!("{:.1} s", ms.0 as f64 / 1000.0),
    };
    // Names and notes are the users' own text, and must not be able to steer the terminal.
    let what = what.trim_end().replace(char::is_control, " ");
    writeln!(out, "{when:>8}  {what}")
}

fn describe(event: &Event, game_id: Option<&GameId>) -> String {
    let number = event.game_number;
    let id = game_id.map(|id| format!(" (id {id})")).unwrap_or_default();
    match &event.kind {
        EventKind::GameStart { .. } => format!("Game {number} begins{id}"),
        EventKind::Move(made) => describe_move(made),
        EventKind::TakeBack { ply, .. } => {
            format!("Half-move {ply} and all after it are taken back")
        }
        EventKind::Position { fen, .. } => format!("The game goes on from {fen}"),
        EventKind::Alert(alert) => describe_alert(alert),
        EventKind::AlertUpdate(update) => describe_update(update),
        EventKind::Ruling(ruling) => format!("RULING: {}", ruling.text),
        EventKind::Action(taken) => format!("ACTION: {}", taken.text),
        EventKind::Result { result, text, .. } => format!("Result {result}: {text}"),
        EventKind::CountsFor { next: true, .. } => {
            format!("A new event begins after game {number}")
        }
        EventKind::CountsFor { event, .. } => format!("Game {number} counts for event {}", event.0),
        EventKind::Game(game) => {
            let result = match game.result {
                Outcome::Unknown => "no result".to_owned(),
                result => result.to_string(),
            };
            format!(
                "Game {number} is over{id}: {result} after {} half-moves",
                game.moves.len()
            )
        }
    }
}

fn describe_move(made: &MoveMade) -> String {
    let next_move = made.fen.rsplit(' ').next().and_then(|n| n.parse().ok());
    let next_move: u32 = next_move.unwrap_or(1);
    let number = match made.side {
        Side::White => format!("{next_move}."),
        Side::Black => format!("{}...", next_move.saturating_sub(1)),
    };
    let remark = match (made.legal, made.recovered) {
        (false, _) => " (illegal)",
        (true, true) => " (not seen, but worked out)",
        (true, false) if made.entered => " (entered by the TD)",
        (true, false) => "",
    };
    format!("{number}{}{remark}", made.san)
}

fn describe_alert(alert: &Alert) -> String {
    let level = match alert.level {
        AlertLevel::Violation => "VIOLATION",
        AlertLevel::Notice => "Notice",
    };
    let action = match alert.action {
        WhoActs::Intervene => ", step in",
        WhoActs::AwaitClaim => ", wait for a claim",
        WhoActs::Inform => "",
    };
    let (id, kind) = (alert.id, json_name(alert.kind).replace('_', " "));
    let doubts = alert.doubts.join(" ");
    format!(
        "{level} (alert {id}, {kind}{action}): {} {doubts}",
        alert.text
    )
}

fn describe_update(update: &AlertUpdate) -> String {
    let change = match update.status {
        AlertStatus::Lapsed => "has lapsed: it is too late to claim".to_owned(),
        AlertStatus::Open if update.action == Some(WhoActs::Intervene) => {
            "needs the TD now".to_owned()
        }
        AlertStatus::Open => "still stands".to_owned(),
        status => format!("is {}", json_name(status)),
    };
    let text = update.text.as_deref().unwrap_or_default();
    format!("Alert {} {change}. {text}", update.id)
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;
    use crate::games::Offset;

    fn shown(mut event: Value) -> String {
        let common = json!({"ms": 1500, "game_number": 1, "board": 1, "journal": "j", "seq": 1, "game_id": "g"});
        event
            .as_object_mut()
            .unwrap()
            .extend(common.as_object().unwrap().clone());
        let (event, mut out) = (
            StoredEvent::parse(Offset(1), event.to_string()).unwrap(),
            Vec::new(),
        );
        OutputFormat::Text.write_stored(&mut out, &event).unwrap();
        String::from_utf8(out).unwrap()
    }

    #[test]
    fn moves_are_numbered_as_on_a_scoresheet() {
        let made = |side, san, legal| {
            shown(
                json!({"type": "move", "ply": 1, "side": side, "uci": "", "san": san, "legal": legal,
                "recovered": false, "fen": "4k3/8/8/8/8/8/8/4K3 w - - 0 41"}),
            )
        };
        assert_eq!(made("black", "Ke8", true), "   1.5 s  40...Ke8\n");
        assert_eq!(
            made("white", "Ke1-e3", false),
            "   1.5 s  41.Ke1-e3 (illegal)\n"
        );
    }

    #[test]
    fn an_alert_of_a_newer_kind_says_who_acts_and_what_is_in_doubt() {
        let alert = json!({"type": "alert", "id": 3, "level": "violation", "kind": "two_hands", "ply": 1,
            "action": "await_claim", "text": "It was lifted.", "doubts": ["It was brief."]});
        assert!(shown(alert).ends_with(
            "VIOLATION (alert 3, two hands, wait for a claim): It was lifted. It was brief.\n"
        ));
    }

    #[test]
    fn an_unknown_event_shows_its_text_without_control_characters_however_deeply_it_nests() {
        let deep = (0..200).fold(json!(1), |inner, _| json!([inner]));
        let event = json!({"type": "td_note", "text": "a\u{1b}[2J\nb", "more": deep});
        assert_eq!(shown(event), "   1.5 s  TD NOTE: a [2J b\n");
    }
}
