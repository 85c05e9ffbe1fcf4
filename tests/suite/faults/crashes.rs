//! `kill -9`

use std::collections::{BTreeMap, HashSet};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;
use std::{fs, thread};

use boardwatch::unstable::demo::DemoStep::*;
use fastrand::Rng;
use serde_json::{Value, json};
use shakmaty::Square::*;

use super::{FIRST_MOVES, assert_one_journal_with_no_gap, players, setting};
use crate::harness::{Daemon, Rig, boardwatch, copy, each, json_lines, output_of, violations};

/// Tables that are played at once, each with its share of the kills.
const TABLES: u64 = 4;

#[test]
fn kill_9_at_random_moments_loses_nothing_doubles_nothing_and_blames_nobody() {
    let (kills, seed) = (setting("FAULT_KILLS", 16), setting("FAULT_SEED", 1));
    thread::scope(|scope| {
        for table in 0..TABLES {
            scope.spawn(move || play_under_fire(kills.div_ceil(TABLES), seed * TABLES + table));
        }
    });
}

fn play_under_fire(kills: u64, seed: u64) {
    let (rig, is_over, mut dice) = (Rig::new(), AtomicBool::new(false), Rng::with_seed(seed));
    let (mut shown, hands) = (Vec::new(), dice.fork());
    // The first start learns which way round the board lies.
    rig.start().stop();
    let played = thread::scope(|scope| {
        let players = scope.spawn(|| players::play(&rig.table, hands, &is_over));
        let killer = scope.spawn(|| {
            for _ in 0..kills {
                shown.extend(one_life(&rig, &mut dice));
                thread::sleep(Duration::from_millis(dice.u64(..1_500)));
            }
            shown.extend(last_life(&rig));
        });
        let killed = killer.join();
        is_over.store(true, Ordering::Relaxed);
        killed.unwrap();
        players.join().unwrap()
    });
    let stored = rig.stored_events();
    let is_blamed = !violations(&stored).is_empty();
    if is_blamed {
        let kept = std::env::temp_dir().join(format!("boardwatch-blamed-{seed}"));
        copy(&rig.path("state"), &kept);
        panic!("a player was blamed; the journal is in {}", kept.display());
    }
    assert_one_journal_with_no_gap(&stored);
    for event in &shown {
        let seq = usize::try_from(event["seq"].as_u64().unwrap()).unwrap();
        assert_eq!(stored.get(seq - 1), Some(event));
    }
    assert_none_is_doubled(&stored);
    let mut kinds = BTreeMap::<_, u32>::new();
    for event in &stored {
        let kind = event["kind"].as_str().or(event["type"].as_str());
        *kinds.entry(kind.unwrap()).or_default() += 1;
    }
    let sightings = shown.len();
    println!("seed {seed}: {kills} kills, {played} plies, {sightings} sightings, stored {kinds:?}");
}

/// What it showed on the terminal and the feed. Some lives end before it has quite started.
fn one_life(rig: &Rig, dice: &mut Rng) -> Vec<Value> {
    let mut daemon = Daemon::spawn(&mut rig.run());
    let (reader, longest_ms) = match dice.u8(..5) {
        0 => (None, 100),
        _ => {
            let feed = daemon.feed();
            (Some(thread::spawn(|| feed.finish())), 4_000)
        }
    };
    thread::sleep(Duration::from_micros(dice.u64(..longest_ms * 1_000)));
    daemon.kill();
    assert_eq!(daemon.wait().code(), None, "it had ended by itself");
    let fed = reader.map(|reader| reader.join().unwrap());
    [json_lines(&daemon.printed()), fed.unwrap_or_default()].concat()
}

/// However the kills left it, it must come to follow the play again.
fn last_life(rig: &Rig) -> Vec<Value> {
    let mut daemon = Daemon::spawn(&mut rig.run());
    daemon.stream("/api/live", &[]).until(|live| {
        let view = &live["view"];
        let on_record = view["fen"].as_str().and_then(|fen| fen.split(' ').next());
        view["ply"] != 0 && on_record == Some(&rig.table.board().to_string())
    });
    daemon.stop();
    json_lines(&daemon.printed())
}

/// A thing that was told again would have a `seq` of its own, so this goes by what is said.
fn assert_none_is_doubled(events: &[Value]) {
    let (mut said, mut plies) = (HashSet::new(), BTreeMap::new());
    for event in events {
        let game = event["game_number"].as_u64();
        let (plies, ply) = (plies.entry(game).or_insert(0), event["ply"].as_u64());
        match event["type"].as_str().unwrap() {
            "move" => {
                *plies += 1;
                assert_eq!(ply, Some(*plies), "{event}");
            }
            "take_back" => *plies = ply.unwrap() - 1,
            kind @ ("game_start" | "game") => assert!(said.insert((kind, game)), "{event}"),
            "alert" => assert!(said.insert(("alert", event["id"].as_u64())), "{event}"),
            _ => {}
        }
    }
}

#[test]
fn kill_9_in_mid_game_loses_nothing_and_blames_nobody() {
    let rig = Rig::new();
    // Neither could be told afresh from the middle of a game.
    rig.table.turn_round();
    rig.table.move_clock();
    let mut daemon = rig.start();
    let mut feed = daemon.feed();
    rig.play(FIRST_MOVES);
    feed.until_move("e7e5");
    daemon.kill();
    let shown = feed.finish();
    assert!(rig.stored_events().starts_with(&shown));

    rig.play(&[Play(G1, F3)]);
    let daemon = rig.start();
    let mut feed = daemon.feed();
    rig.play(&[
        Wait(1_500),
        Play(B8, C6),
        Play(F1, B5),
        Hold(G8, 1_500),
        Play(A7, A6),
    ]);
    let alert = feed.until_alert("touch_move");
    rig.play(&[SetUp]);
    let game = feed.until(|event| event["type"] == "game");

    let moves = ["e2e4", "e7e5", "g1f3", "b8c6", "f1b5", "a7a6"];
    assert_eq!(
        (&game["moves"], &game["game_id"]),
        (&json!(moves), &shown[0]["game_id"])
    );
    assert_eq!(each(&feed.seen, "move", "uci"), moves);
    assert_eq!(violations(&feed.seen), ["touch_move"]);
    assert_eq!(alert["side"], "black");
    assert_one_journal_with_no_gap(&feed.seen);

    let trace = rig.path("game.jsonl");
    let game_id = game["game_id"].as_str().unwrap();
    fs::write(&trace, output_of(rig.command("trace").arg(game_id))).unwrap();
    let replayed = json_lines(&output_of(
        boardwatch().args(["replay", "--json"]).arg(&trace),
    ));
    for (kind, field) in [("game", "moves"), ("move", "ms"), ("alert", "text")] {
        assert_eq!(each(&replayed, kind, field), each(&feed.seen, kind, field));
    }
}
