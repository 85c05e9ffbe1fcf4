//! A whole event on one thread and on simulated time: boards, a hub, players, two TDs, and faults.
//!
//! The referee, the journals, the uplink, the hub, the tournament and the routes are the daemon's
//! own. The test knows what really happened, and after each step holds what a console would be
//! served to the [`invariants`]. `docs/faults.md` says how to run and replay seeds.

mod console;
mod dice;
mod faults;
mod invariants;
mod machines;
mod people;
mod scenarios;
mod story;
mod truth;
mod world;

use std::env;
use std::ops::Range;
use std::panic::{self, AssertUnwindSafe};

use tokio::task::LocalSet;

use crate::machine::simulated;
use faults::FaultKind;
use story::{Line, Story, Tally};
use world::World;

const USUAL_SEEDS: Range<u64> = 0..8;

/// Plays one event. An error says which invariant broke, and how.
fn simulate(seed: u64, faults: &[FaultKind]) -> (Story, Result<(), String>) {
    let story = Story::default();
    let event = async { World::new(seed, faults, story.clone()).run().await };
    let run = || simulated::run(seed, LocalSet::new().run_until(event));
    let outcome = panic::catch_unwind(AssertUnwindSafe(run));
    (story, outcome.unwrap_or(Err("It panicked.".to_owned())))
}

/// `SIMULATION_SEEDS` is one seed, or a range such as `0..2000`.
fn chosen_seeds() -> Range<u64> {
    let Ok(text) = env::var("SIMULATION_SEEDS") else {
        return USUAL_SEEDS;
    };
    let number = |it: &str| it.parse().expect("SIMULATION_SEEDS is like 7, or 0..2000");
    match text.split_once("..") {
        Some((first, end)) => number(first)..number(end),
        None => number(&text)..number(&text) + 1,
    }
}

/// `SIMULATION_FAULTS` leaves out all but these, which narrows down a failure.
fn chosen_faults() -> Vec<FaultKind> {
    let Ok(names) = env::var("SIMULATION_FAULTS") else {
        return FaultKind::ALL.to_vec();
    };
    let names = names.split(',').filter(|name| !name.is_empty());
    names.map(FaultKind::named).collect()
}

#[test]
fn a_whole_event_loses_nothing_in_silence() {
    let (seeds, faults) = (chosen_seeds(), chosen_faults());
    let (mut failed, mut tally) = (Vec::new(), Tally::default());
    for seed in seeds.clone() {
        let (story, outcome) = simulate(seed, &faults);
        if seeds.end - seeds.start == 1 || outcome.is_err() && failed.is_empty() {
            println!("{story}");
        }
        if let Err(breach) = outcome {
            println!("SIMULATION_SEEDS={seed} fails. {breach}");
            failed.push(seed);
        }
        tally.add(&story);
    }
    println!("Seeds {seeds:?} had:\n{tally}");
    assert!(failed.is_empty(), "these seeds fail: {failed:?}");
}

#[test]
fn a_seed_replays_to_the_byte() {
    let play = |seed| simulate(seed, &chosen_faults()).0.lines();
    for seed in chosen_seeds().step_by(4) {
        let (first, again) = (play(seed), play(seed));
        assert!(first.iter().any(|it| matches!(it.1, Line::Event(_))));
        (first.iter().zip(&again))
            .for_each(|(first, again)| assert_eq!(first, again, "seed {seed}"));
        assert_eq!(first.len(), again.len(), "seed {seed}");
    }
}
