//! A device that is unplugged, falls silent or babbles.

use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Duration;

use boardwatch::unstable::demo::DemoStep::*;
use fastrand::Rng;
use serde_json::json;
use shakmaty::Square::*;

use super::{FIRST_MOVES, assert_one_journal_with_no_gap, assert_stayed_small, setting};
use crate::harness::{Daemon, Rig, Stream, violations};

/// `fail` lasts until it has called the function that it is given, in which two moves are played.
fn assert_game_survives(fail: impl FnOnce(&Rig, &mut dyn FnMut())) {
    let rig = Rig::new();
    let daemon = rig.start();
    let mut feed = daemon.feed();
    rig.play(FIRST_MOVES);
    feed.until_move("e7e5");
    fail(&rig, &mut || {
        feed.until_alert("board_lost");
        rig.play(&[Play(G1, F3), Play(B8, C6)]);
    });
    assert_picked_up(&rig, &daemon, feed);
}

fn assert_picked_up(rig: &Rig, daemon: &Daemon, mut feed: Stream) {
    rig.wait_until_seen_by(daemon);
    rig.play(&[Wait(1_500), Play(F1, B5)]);
    feed.until_move("f1b5");
    rig.play(&[SetUp]);
    let game = feed.until(|event| event["type"] == "game");

    assert_eq!(
        game["moves"],
        json!(["e2e4", "e7e5", "g1f3", "b8c6", "f1b5"])
    );
    assert_eq!(violations(&feed.seen), [""; 0]);
    assert_one_journal_with_no_gap(&feed.seen);
    assert_stayed_small(daemon);
}

#[test]
fn a_pulled_cable_is_reported_and_the_game_is_picked_up() {
    assert_game_survives(|rig, meanwhile| {
        rig.table.unplug();
        meanwhile();
        rig.table.replug().unwrap();
    });
}

#[test]
fn a_board_that_goes_silent_without_closing_is_reported_and_the_game_is_picked_up() {
    assert_game_survives(|rig, meanwhile| {
        rig.table.freeze(true);
        meanwhile();
        rig.table.freeze(false);
    });
}

#[test]
fn a_board_that_babbles_blames_nobody_and_the_game_is_picked_up() {
    let rig = Rig::new();
    let daemon = rig.start();
    let mut feed = daemon.feed();
    rig.play(FIRST_MOVES);
    feed.until_move("e7e5");
    let is_over = AtomicBool::new(false);
    thread::scope(|scope| {
        scope.spawn(|| {
            let (mut dice, mut bytes) = (Rng::with_seed(setting("FAULT_SEED", 1)), [0; 2_000]);
            // As fast as the driver will read: 200 times what the wire could carry.
            while !is_over.load(Ordering::Relaxed) {
                dice.fill(&mut bytes);
                rig.table.noise(&bytes);
                thread::sleep(Duration::from_millis(10));
            }
        });
        thread::sleep(Duration::from_secs(setting("FAULT_SECONDS", 3)));
        rig.play(&[Play(G1, F3), Play(B8, C6)]);
        is_over.store(true, Ordering::Relaxed);
    });
    assert_picked_up(&rig, &daemon, feed);
}
