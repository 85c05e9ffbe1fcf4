//! The model of hands plays Chess960, from a new start in each game.

use std::ops::Range;

use boardwatch_core::chess::Variant;
use boardwatch_core::{EventKind, Referee, Settings};

use crate::hands::case::Case;
use crate::hands::habits::Habits;
use crate::hands::scoring::{FailureKind, failures, feed_to_the_end};

#[derive(Debug, Default)]
struct Tally {
    wrong: u32,
    /// Clean seeds with a false violation.
    accused: u32,
    castlings: usize,
}

fn play(variant: Variant, seeds: Range<u64>, habits: fn(u64) -> Habits) -> Tally {
    let (mut tally, mut settings) = (Tally::default(), Settings::default());
    settings.terms.variant = Some(variant);
    for seed in seeds {
        let case = Case::in_variant(variant, seed, &habits(seed));
        let events = feed_to_the_end(Referee::new(settings.clone()), &case.trace);
        let failures = failures(&case.answers, &events);
        for (kind, text) in &failures {
            println!("{variant:?} {}: {kind:?}: {text}", case.name());
        }
        let is_accused = failures.iter().any(|(kind, _)| *kind == FailureKind::False);
        let castles = |it: &EventKind| matches!(it, EventKind::Move(it) if it.san.starts_with('O'));
        tally.wrong += u32::from(!failures.is_empty());
        tally.accused += u32::from(is_accused && case.plant.is_none());
        tally.castlings += events.iter().filter(|it| castles(&it.kind)).count();
    }
    tally
}

/// The habits that the seed shows in standard chess.
fn own_habits(seed: u64) -> Habits {
    Case::new(seed).habits
}

#[test]
fn thirty_seeds_with_no_habits_are_all_right() {
    let tally = play(Variant::Chess960, 0..30, |_| Habits::new());
    assert!(tally.wrong == 0 && tally.castlings >= 20, "{tally:?}");
}

#[test]
fn of_40_seeds_with_random_habits_none_is_falsely_accused_and_36_are_right() {
    let tally = play(Variant::Chess960, 0..40, own_habits);
    assert!(tally.accused == 0 && tally.wrong <= 4, "{tally:?}");
}

#[test]
#[ignore = "a measurement, to be run by hand"]
fn many_games_in_each_variant() {
    for variant in [Variant::Standard, Variant::Chess960] {
        let tally = play(variant, 10_000..10_600, own_habits);
        println!("{variant:?}, of 600 seeds: {tally:?}");
    }
}
