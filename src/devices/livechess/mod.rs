//! A listener's side of DGT LiveChess's API. It does no I/O, and is told the time.
//!
//! Each board's feed brings its changes. But no feed says that its board has gone, or that another
//! has come, so the list of boards is asked for every second too. Nothing else is ever asked:
//! `setup` and `flip` might change what LiveChess broadcasts.

mod board;

use std::collections::{BTreeMap, VecDeque};

use boardwatch_core::time::{Millis, Moment};
use serde::Deserialize;
use serde_json::{Value, json};

use self::board::{BoardState, ListedBoard};
use super::{DeviceSignal, MAX_SOURCE_BOARDS};

const LIST_EVERY: Millis = 1_000;
/// LiveChess has gone if a call for the list has no answer in this time.
const SILENCE: Millis = 5_000;
/// A message that took this much longer than the quickest of the last few was held up.
const HELD_UP: Millis = 300;
const DELAYS_KEPT: usize = 10;
const MAX_SERIAL_CHARS: usize = 32;

#[derive(Deserialize)]
struct Message {
    response: String,
    id: Option<u64>,
    #[serde(default)]
    param: Value,
    /// The time of day on LiveChess's computer.
    time: Millis,
}

pub struct LiveChess {
    boards: BTreeMap<String, ListedBoard>,
    /// Calls and feeds take their ids from the one count.
    last_id: u64,
    calls: Vec<Value>,
    list_due: Moment,
    /// The call for the list that is unanswered, and when it was made.
    list_asked: Option<(u64, Moment)>,
    listed_at: Option<Moment>,
    /// Our time less LiveChess's, as each of the latest lists arrived.
    delays: VecDeque<Millis>,
}

impl LiveChess {
    pub fn new(now: Moment) -> Self {
        Self {
            boards: BTreeMap::new(),
            last_id: 0,
            calls: Vec::new(),
            list_due: now,
            list_asked: None,
            listed_at: None,
            delays: VecDeque::new(),
        }
    }

    /// Whether any board is active, once LiveChess has listed them.
    pub fn has_boards(&self) -> Option<bool> {
        let is_fed = |board: &ListedBoard| board.feed.is_some();
        self.listed_at.map(|_| self.boards.values().any(is_fed))
    }

    pub fn is_silent(&self, now: Moment) -> bool {
        self.list_asked.is_some_and(|(_, at)| now - at > SILENCE)
    }

    /// The messages to send now.
    pub fn calls(&mut self, now: Moment) -> impl Iterator<Item = String> {
        if self.list_asked.is_none() && now >= self.list_due {
            self.call("eboards", Value::Null);
            (self.list_asked, self.list_due) = (Some((self.last_id, now)), now + LIST_EVERY);
        }
        self.calls.drain(..).map(|call| call.to_string())
    }

    /// The signals since the last call, each with its board's serial number.
    pub fn drain(&mut self) -> impl Iterator<Item = (&str, DeviceSignal)> {
        (self.boards.iter_mut())
            .flat_map(|(serial, board)| board.drain().map(|signal| (serial.as_str(), signal)))
    }

    /// Notes that the connection has gone, and every board with it.
    pub fn close(&mut self) {
        self.boards.values_mut().for_each(|board| _ = board.lose());
    }

    /// Takes a message. One that cannot be read is skipped.
    pub fn receive(&mut self, now: Moment, text: &str) {
        let Ok(message) = serde_json::from_str::<Message>(text) else {
            return;
        };
        let is_awaited = self
            .list_asked
            .is_some_and(|(id, _)| message.id == Some(id));
        match (message.response.as_str(), &message.param) {
            ("call", Value::Array(list)) if is_awaited => self.take_list(now, list, message.time),
            ("feed", param) => {
                let late = self.lateness(now, message.time);
                if let Ok(state) = BoardState::deserialize(param)
                    && let Some(board) = self.boards.get_mut(&state.serialnr)
                    && board.feed.is_some_and(|feed| message.id == Some(feed))
                {
                    board.take_feed(&state, message.time, late);
                    if board.is_in_doubt() {
                        self.list_due = now;
                    }
                }
            }
            ("error", error) => tracing::debug!("LiveChess refused a call: {}", error["message"]),
            _ => {}
        }
    }

    /// For how long nothing has been known, if a message was held up or LiveChess itself was.
    fn lateness(&self, now: Moment, sent: Millis) -> Option<Millis> {
        let delay = (now - Moment(sent)).saturating_sub(*self.delays.iter().min()?);
        let overdue = now - self.listed_at? - LIST_EVERY;
        let late = delay.max(overdue - HELD_UP);
        (late > HELD_UP).then(|| late.saturating_add(LIST_EVERY + HELD_UP))
    }

    fn take_list(&mut self, now: Moment, list: &[Value], time: Millis) {
        let states = list
            .iter()
            .filter_map(|it| BoardState::deserialize(it).ok());
        let is_usable = |it: &BoardState| {
            it.is_connected() && (1..=MAX_SERIAL_CHARS).contains(&it.serialnr.chars().count())
        };
        let active: BTreeMap<_, _> = (states.filter(is_usable))
            .map(|state| (state.serialnr.clone(), state))
            .collect();
        let boards = self.boards.iter_mut();
        let gone = boards.filter(|(serial, _)| !active.contains_key(*serial));
        let ended: Vec<_> = gone.filter_map(|(_, board)| board.lose()).collect();
        for feed in ended {
            self.call("unsubscribe", json!({"id": feed}));
        }
        let late = self.lateness(now, time);
        for (serial, state) in active {
            if self.boards.len() >= MAX_SOURCE_BOARDS && !self.boards.contains_key(&serial) {
                continue;
            }
            let board = self.boards.entry(serial).or_default();
            board.take_listing(&state, now, time, late);
            if board.feed.is_none() {
                let (id, param) = (self.last_id + 1, json!({"serialnr": state.serialnr}));
                board.feed = Some(id);
                let feed = json!({"feed": "eboardevent", "id": id, "param": param});
                self.call("subscribe", feed);
            }
        }
        (self.list_asked, self.listed_at) = (None, Some(now));
        self.delays.truncate(DELAYS_KEPT - 1);
        self.delays.push_front(now - Moment(time));
    }

    fn call(&mut self, name: &str, param: Value) {
        self.last_id += 1;
        (self.calls).push(json!({"call": name, "id": self.last_id, "param": param}));
    }
}
