//! The built binary, broken on purpose. No fault may lose the game or blame a player.
//!
//! `docs/faults.md` says what each should lead to, and how to run the long forms.

mod cables;
mod callers;
mod crashes;
mod dates;
mod disks;
mod fuzz;
mod limits;
mod players;

use std::{env, fs};

use serde_json::{Value, json};

use crate::daemon::FIRST_MOVES;
use crate::harness::Daemon;

/// The most memory that any input may make the program take.
const MOST_MB: u64 = 200;

/// A number from the environment, which makes a quick test a long one.
fn setting(variable: &str, quick: u64) -> u64 {
    env::var(variable).map_or(quick, |text| text.parse().expect(variable))
}

#[track_caller]
fn assert_stayed_small(daemon: &Daemon) {
    let status = fs::read_to_string(format!("/proc/{}/status", daemon.pid())).unwrap();
    let peak = status
        .split_once("VmHWM:")
        .unwrap()
        .1
        .split_whitespace()
        .next();
    let peak_kb: u64 = peak.unwrap().parse().unwrap();
    println!("at most {peak_kb} KB was resident");
    assert!(peak_kb < MOST_MB << 10);
}

#[track_caller]
fn assert_one_journal_with_no_gap(events: &[Value]) {
    for (event, seq) in events.iter().zip(1..) {
        assert_eq!(
            (&event["journal"], &event["seq"]),
            (&events[0]["journal"], &json!(seq))
        );
    }
    assert!(events.is_sorted_by_key(|event| event["ms"].as_i64()));
}
