//! The messages between a board and the hub, one to a line, and all that reads what they hold.

use std::convert::Infallible;
use std::io;
use std::sync::Arc;

use boardwatch::unstable::readers::{
    BoardMessage, BoardNumber, GameRecord, GameSummary, HubMessage, OpenGames, OutputFormat, Pgn,
    QueueItem, StoredEvent, check_event, decode,
};
use boardwatch_core::time::Moment;
use boardwatch_core::{BoardView, Input};
use jiff::tz::TimeZone;
use serde_json::{Value, json};

use super::traces::{assert_resumable, in_play};
use super::{Target, texts};

fn message(body: Value) -> String {
    json!({"v": 1, "body": body}).to_string()
}

pub const FROM_BOARD: Target = Target {
    name: "from-board",
    read: |bytes| match decode(bytes) {
        Ok(BoardMessage::Status(status)) => serde_json::from_str::<BoardView>(status.view.get())
            .is_ok_and(|view| !serde_json::to_string(&view).unwrap().is_empty()),
        Ok(BoardMessage::Events(batch)) => {
            let events = batch
                .events
                .iter()
                .map(|it| check_event(BoardNumber::MIN, it).map(Arc::new));
            let Ok(events) = events.collect::<Result<Vec<_>, _>>() else {
                return false;
            };
            show(&events);
            true
        }
        other => other.is_ok(),
    },
    seeds: || {
        let mut referee = in_play();
        let mark = json!({"journal": "j", "seq": 1});
        let status = json!({"game_id": "g", "view": referee.view(), "flow": "live", "sent": mark, "wants_ack": true});
        for order in orders() {
            assert!(obey(&mut referee, order.as_bytes()));
        }
        referee.finish();
        let events = referee.drain().zip(1..).map(|(event, seq)| {
            let mut event = json!(event);
            let head = json!({"board": 1, "journal": "j", "seq": seq, "game_id": "g", "at": "2026-03-01T20:00:00Z"});
            let head = head.as_object().unwrap().clone();
            event.as_object_mut().unwrap().extend(head);
            event
        });
        let events: Vec<_> = events.collect();
        let batch = |events| json!({"events": {"after": mark, "events": events, "asked": false, "flow": "urgent"}});
        let bodies = [
            json!({"status": status}),
            batch(&events[..3]),
            batch(&events),
            json!({"receipt": {"order": "a", "receipt": {"status": "stale", "error": "x"}}}),
            json!({"trace": {"request": 1, "piece": {"lines": "{}\n", "is_last": true}}}),
        ];
        texts(bodies.map(message))
    },
};

/// As the terminal and the console's routes would.
fn show(events: &[Arc<StoredEvent>]) {
    for event in events {
        // An error would end the terminal's events, and `boardwatch events`, for good.
        OutputFormat::Text
            .write_stored(&mut io::sink(), event)
            .unwrap();
    }
    let mut games = OpenGames::default();
    let Ok(records) = games.apply(events, |_| Ok::<_, Infallible>(GameRecord::default()));
    // The index must be able to read back what it stores, or it would take the journal for damaged.
    for item in games.queues().flat_map(|(_, items)| items) {
        let stored: QueueItem = serde_json::from_value(json!(item)).unwrap();
        assert!(stored.rank() == item.rank());
    }
    for record in records.values() {
        serde_json::from_value::<GameSummary>(json!(record)).unwrap();
        let pgn = Pgn::of(record, &TimeZone::UTC);
        let _ = (pgn.whole(), pgn.legal_moves_only());
    }
}

pub const FROM_HUB: Target = Target {
    name: "from-hub",
    read: |bytes| {
        let mut referee = in_play();
        let mut messages = bytes.split(|&byte| byte == b'\n');
        let is_whole = messages.all(|message| obey(&mut referee, message));
        assert_resumable(&referee);
        referee.finish();
        is_whole
    },
    seeds: || {
        let others = [
            json!({"send": {"have": {"j": 4}}}),
            json!({"ack": {"journal": "j", "seq": 1}}),
            json!({"trace": {"request": 1, "game_id": "g", "from": 0}}),
        ];
        let all = [orders().join("\n")];
        texts(others.map(message).into_iter().chain(orders()).chain(all))
    },
};

fn obey(referee: &mut boardwatch_core::Referee, message: &[u8]) -> bool {
    let Ok(message) = decode(message) else {
        return false;
    };
    if let HubMessage::Act(order) = message {
        let action = order.numbered(referee.view().game_number);
        if referee.admit(&action).is_ok() {
            referee.handle(Moment(20_000), Input::Action(Box::new(action)));
        }
    }
    true
}

fn orders() -> Vec<String> {
    let player = json!({"name": "One", "rating": 1500});
    let deeds = [
        json!({"do": "details", "details": {"white": player, "black": player, "book": "fide-blitz", "time_control": "3+2"}}),
        json!({"do": "take", "alert": 1}),
        json!({"do": "dismiss", "alert": 1, "reason": "misread"}),
        json!({"do": "penalty", "side": "white", "penalty": "2 min"}),
        json!({"do": "claim", "by": "white", "kind": "flag_fall", "pending": true}),
        json!({"do": "overrule", "ruling": 2, "upheld": false}),
        json!({"do": "accept", "ruling": 1}),
        json!({"do": "undo", "action": "6"}),
        json!({"do": "set_position", "fen": "7k/8/8/8/8/8/R7/6K1 w - - 0 9"}),
        json!({"do": "result", "result": "1-0"}),
        json!({"do": "annul"}),
    ];
    let order = |(mut order, id): (Value, u8)| {
        let head = json!({"id": id.to_string(), "td": "T", "game_id": "g", "ply": 3});
        let head = head.as_object().unwrap().clone();
        order.as_object_mut().unwrap().extend(head);
        message(json!({"act": order}))
    };
    deeds.into_iter().zip(0..).map(order).collect()
}
