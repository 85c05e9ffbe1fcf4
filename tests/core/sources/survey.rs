//! The model of hands at a DGT board, as each source sees it.
//!
//! ```sh
//! HANDS_HABITS=everyday cargo test -p boardwatch-core --test scenarios each_sources -- --ignored --nocapture
//! ```
//!
//! `HANDS_FIRST`, `HANDS_COUNT` and `HANDS_SEEDS` choose the seeds, as for the main survey.
//! `HANDS_HABITS` is one name.

use std::collections::BTreeMap;
use std::env;

use boardwatch_core::time::Millis;
use boardwatch_core::{AlertKind, AlertLevel, Event, Input};

use super::sampling::Source;
use crate::hands::case::Case;
use crate::hands::dice::Dice;
use crate::hands::habits::{self, Habits};
use crate::hands::scoring::{FailureKind, alerts, failures, replay};
use crate::seeded::survey::seeds;

/// How long a violation with no press can wait, and how much later than is due one still counts.
const PATIENCE: Millis = 30_000;
const LATE: Millis = 10_000;

const fn chain(cycle: Millis, overwrites: bool) -> Source {
    Source::Chain { cycle, overwrites }
}

const SOURCES: [Source; 5] = [
    Source::Direct,
    chain(180, false),
    chain(180, true),
    chain(350, true),
    Source::LiveChess,
];

/// The cases of these seeds that are played on a board which scans as DGT's does, with a clock.
fn dgt_cases(seeds: Vec<u64>, habits: Option<Habits>) -> impl Iterator<Item = Case> {
    let case = move |seed| match &habits {
        Some(habits) => Case::with_habits(seed, habits),
        None => Case::new(seed),
    };
    (seeds.into_iter().map(case)).filter(|case| case.sensors.name.starts_with("scan"))
}

/// What the referee made of one case.
struct Verdicts {
    is_found: bool,
    /// The violations that were raised and not made.
    false_ones: Vec<AlertKind>,
    is_record_right: bool,
}

impl Verdicts {
    /// A sample can hide a pair of moves, so a violation is known by its time and not its number.
    fn of(case: &Case, events: &[Event]) -> Self {
        let mut raised: Vec<_> = alerts(events, AlertLevel::Violation).collect();
        let found = case.answers.violation.and_then(|made| {
            let last = made.by_ms.unwrap_or(made.landed + PATIENCE) + LATE;
            raised.iter().position(|(at, alert)| {
                (alert.kind, alert.side) == (made.kind, Some(made.side))
                    && (made.landed..=last).contains(at)
            })
        });
        let failures = failures(&case.answers, events);
        Self {
            is_found: found.map(|index| raised.remove(index)).is_some(),
            false_ones: raised.iter().map(|(_, alert)| alert.kind).collect(),
            is_record_right: failures.iter().all(|it| it.0 != FailureKind::Record),
        }
    }
}

fn examine(case: &Case, source: Source, is_declared: bool) -> Verdicts {
    let declared = is_declared.then(|| (0, Input::Source(source.limits())));
    let sampled = source.sample(&case.trace, &Dice::new(case.seed));
    Verdicts::of(
        case,
        &replay(&Vec::from_iter(declared.into_iter().chain(sampled))),
    )
}

#[test]
fn everyday_hands_raise_no_false_touch_move_through_any_source_that_says_what_it_is() {
    let cases: Vec<_> = dgt_cases((0..120).collect(), habits::named("everyday")).collect();
    let accused = |source, is_declared| {
        let all = cases
            .iter()
            .flat_map(|it| examine(it, source, is_declared).false_ones);
        all.filter(|&kind| kind == AlertKind::TouchMove).count()
    };
    assert_eq!(SOURCES.map(|source| accused(source, true)), [0; 5]);
    assert!(accused(Source::LiveChess, false) > 0);
}

#[derive(Default)]
struct SourceTally {
    cases: u32,
    right_records: u32,
    /// For each kind of violation, how many were raised and how many made.
    found: BTreeMap<String, (u32, u32)>,
    /// For each kind, the seed of each one that was raised falsely.
    false_ones: BTreeMap<String, Vec<u64>>,
}

impl SourceTally {
    fn add(&mut self, case: &Case, verdicts: &Verdicts) {
        self.cases += 1;
        self.right_records += u32::from(verdicts.is_record_right);
        if let Some(planted) = case.answers.violation {
            let (raised, made) = self.found.entry(format!("{:?}", planted.kind)).or_default();
            (*raised, *made) = (*raised + u32::from(verdicts.is_found), *made + 1);
        }
        for kind in &verdicts.false_ones {
            let seeds = self.false_ones.entry(format!("{kind:?}")).or_default();
            seeds.push(case.seed);
        }
    }

    fn print(&self, name: &str) {
        println!(
            "{name}: {} of {} records right",
            self.right_records, self.cases
        );
        println!("  found {:?}\n  false {:?}", self.found, self.false_ones);
    }
}

#[test]
#[ignore = "a measurement, to be run by hand"]
fn each_sources_accuracy() {
    let named = |name: String| habits::named(&name).expect("HANDS_HABITS");
    let mut tallies = SOURCES.map(|source| (source, SourceTally::default()));
    for case in dgt_cases(seeds(), env::var("HANDS_HABITS").ok().map(named)) {
        for (source, tally) in &mut tallies {
            tally.add(&case, &examine(&case, *source, true));
        }
    }
    for (source, tally) in tallies {
        tally.print(&format!("{source:?}"));
    }
}
