//! Reads the hub's feed, times each flag, and checks that every event comes once and in order.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};
use std::{mem, thread};

use serde::Deserialize;

use crate::server::Server;

#[derive(Default)]
pub struct Feed(Mutex<Seen>);

#[derive(Default)]
struct Seen {
    /// When each board's clock showed the flag that is on its way.
    flags: HashMap<u16, Instant>,
    delays: Vec<Duration>,
    last_seq: HashMap<u16, i64>,
    faults: usize,
}

#[derive(Deserialize)]
struct Event<'a> {
    r#type: &'a str,
    kind: Option<&'a str>,
    board: u16,
    journal: &'a str,
    seq: i64,
}

impl Feed {
    pub fn follow(hub: &Server) -> anyhow::Result<Arc<Self>> {
        let (feed, lines) = (Arc::<Self>::default(), hub.follow("events")?.lines());
        let shared = Arc::clone(&feed);
        thread::spawn(move || {
            for line in lines {
                match line.strip_prefix("data: ").map(serde_json::from_str) {
                    Some(Ok(event)) => shared.seen().receive(&event),
                    Some(Err(_)) => shared.seen().faults += 1,
                    None => {}
                }
            }
        });
        Ok(feed)
    }

    fn seen(&self) -> MutexGuard<'_, Seen> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn expect_flag(&self, board: u16) {
        self.seen().flags.insert(board, Instant::now());
    }

    /// A flag that is still on its way counts for as long as it has taken so far.
    pub fn take_delays(&self) -> Vec<Duration> {
        let mut seen = self.seen();
        let late: Vec<_> = seen.flags.drain().map(|(_, at)| at.elapsed()).collect();
        [mem::take(&mut seen.delays), late].concat()
    }

    /// The boards' events so far, and how many were amiss.
    pub fn count(&self) -> (i64, usize) {
        let seen = self.seen();
        (seen.last_seq.values().sum(), seen.faults)
    }

    /// How many have yet to come, of so many from each board.
    pub fn lacking(&self, stored: &[i64]) -> i64 {
        let seen = self.seen();
        let lacking = |(board, stored)| stored - seen.last_seq.get(&board).unwrap_or(&0);
        (1..).zip(stored).map(lacking).filter(|&n| n > 0).sum()
    }
}

impl Seen {
    fn receive(&mut self, event: &Event<'_>) {
        if event.journal.starts_with("hub") {
            return;
        }
        let before = self.last_seq.insert(event.board, event.seq).unwrap_or(0);
        self.faults += usize::from(event.seq != before + 1);
        if (event.r#type, event.kind) == ("alert", Some("flag_fall")) {
            let seen_at = self.flags.remove(&event.board);
            self.delays.extend(seen_at.map(|at| at.elapsed()));
        }
    }
}
