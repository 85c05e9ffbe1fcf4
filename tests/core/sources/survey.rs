//! The model of hands at a DGT board, as each source sees it.
//!
//! ```sh
//! HANDS_HABITS=everyday cargo test -p boardwatch-core --test scenarios each_sources -- --ignored --nocapture
//! ```
//!
//! `HANDS_FIRST`, `HANDS_COUNT`, `HANDS_SEEDS`, `HANDS_MODEL` and `STORY` are as for the main survey.
//! `HANDS_HABITS` is one name. `HANDS_ROW` measures only the row of that name, and lists what is
//! wrong in it.

use std::collections::BTreeMap;
use std::env;

use boardwatch_core::chess::Variant;
use boardwatch_core::time::Millis;
use boardwatch_core::{
    AlertKind, AlertLevel, Event, EventKind, Input, MoveMade, Referee, Settings,
};

use super::sampling::Source;
use crate::hands::case::Case;
use crate::hands::dice::Dice;
use crate::hands::habits::{self, Habits};
use crate::hands::play::Tempo;
use crate::hands::scoring::{FailureKind, alerts, failures, feed_to_the_end};
use crate::hands::sensors::SensorModel;
use crate::seeded::survey::{model, seeds};

/// How long a violation with no press can wait, and how much later than is due one still counts.
const PATIENCE: Millis = 30_000;
const LATE: Millis = 10_000;

const WARNINGS: [AlertKind; 2] = [AlertKind::PositionLost, AlertKind::EndUnseen];

const fn chain(cycle: Millis, overwrites: bool) -> Source {
    Source::Chain { cycle, overwrites }
}

const ROWS: [(&str, Source, Tempo); 7] = [
    ("port", Source::Direct, Tempo::Blitz),
    ("chain", chain(180, false), Tempo::Blitz),
    ("old-chain", chain(180, true), Tempo::Blitz),
    ("slow-chain", chain(350, true), Tempo::Blitz),
    ("livechess", Source::LiveChess, Tempo::Blitz),
    ("port-rapid", Source::Direct, Tempo::Rapid),
    ("livechess-rapid", Source::LiveChess, Tempo::Rapid),
];

/// The cases of these seeds that are played on a board which scans as DGT's does, with a clock.
fn dgt_cases(seeds: &[u64], tempo: Tempo, habits: Option<&Habits>) -> Vec<Case> {
    let is_dgt = |seed: &&u64| (SensorModel::choose(&Dice::new(**seed)).name).starts_with("scan");
    let case = |&seed: &u64| {
        let habits = habits.cloned().unwrap_or_else(|| Case::habits_of(seed));
        Case::at_tempo(tempo, Variant::Standard, seed, &habits)
    };
    seeds.iter().filter(is_dgt).map(case).collect()
}

/// What the referee made of one case.
struct Verdicts {
    is_found: bool,
    /// The violations that were raised and not made.
    false_ones: Vec<AlertKind>,
    /// How the record is wrong, if it is.
    record_fault: Option<String>,
    /// The record says that it is in doubt, where it first goes wrong.
    is_doubted: bool,
    plies: usize,
    guesses: usize,
}

impl Verdicts {
    /// A sample can hide a pair of moves, so a violation is known by its time as well as its number.
    fn of(case: &Case, events: &[Event]) -> Self {
        let mut raised: Vec<_> = alerts(events, AlertLevel::Violation).collect();
        let found = case.answers.violation.and_then(|made| {
            let last = made.by_ms.unwrap_or(made.landed + PATIENCE) + LATE;
            raised.iter().position(|(at, alert)| {
                (alert.kind, alert.side) == (made.kind, Some(made.side))
                    && ((made.landed..=last).contains(at) || alert.ply == made.ply)
            })
        });
        let failures = failures(&case.answers, events);
        let games = FollowedGame::all(events);
        let moves = || games.iter().flat_map(|it| &it.moves);
        Self {
            is_found: found.map(|index| raised.remove(index)).is_some(),
            false_ones: raised.iter().map(|(_, alert)| alert.kind).collect(),
            record_fault: (failures.into_iter())
                .find_map(|(kind, text)| (kind == FailureKind::Record).then_some(text)),
            is_doubted: (games.iter().zip(&case.answers.games))
                .find_map(|(game, played)| game.doubts_its_error(played.moves.known()))
                .unwrap_or(false),
            plies: moves().count(),
            guesses: moves().filter(|it| it.recovered).count(),
        }
    }

    fn print(&self, case: &Case) {
        if let Some(fault) = &self.record_fault {
            let doubt = if self.is_doubted {
                "doubted"
            } else {
                "not doubted"
            };
            println!("{}: {fault}, {doubt}", case.name());
        }
        if let Some(made) = case.answers.violation.filter(|_| !self.is_found) {
            println!(
                "{}: missed ply {} at {} ms",
                case.name(),
                made.ply,
                made.landed
            );
        }
    }
}

/// One game, as someone who follows the events has it.
#[derive(Default)]
struct FollowedGame {
    moves: Vec<MoveMade>,
    /// The plies at which the TD was told that the record may be wrong.
    warnings: Vec<u32>,
}

impl FollowedGame {
    fn all(events: &[Event]) -> Vec<Self> {
        let (mut games, mut game) = (Vec::new(), Self::default());
        for event in events {
            match &event.kind {
                EventKind::Move(made) => game.moves.push(made.clone()),
                EventKind::TakeBack { ply, .. } => game.moves.truncate(*ply as usize - 1),
                EventKind::Alert(it) if WARNINGS.contains(&it.kind) => game.warnings.push(it.ply),
                EventKind::Game(_) => games.push(std::mem::take(&mut game)),
                _ => {}
            }
        }
        games.retain(|it| !it.moves.is_empty());
        games
    }

    /// Whether there is a guess or a warning within a move of the first ply that is not `played`.
    /// `None` if they all are.
    fn doubts_its_error(&self, played: &[String]) -> Option<bool> {
        let is_wrong = |(index, uci): &(usize, &String)| {
            (self.moves.get(*index)).is_none_or(|made| made.uci != **uci)
        };
        let first = played.iter().enumerate().find(is_wrong)?.0 + 1;
        let guesses = self.moves.iter().filter(|it| it.recovered).map(|it| it.ply);
        let mut doubts = guesses.chain(self.warnings.iter().copied());
        Some(doubts.any(|ply| first.abs_diff(ply as usize) <= 2))
    }
}

fn examine(case: &Case, source: Source, is_declared: bool) -> Verdicts {
    let declared = is_declared.then(|| (0, Input::Source(source.limits())));
    let sampled = source.sample(&case.trace, &Dice::new(case.seed));
    let trace = Vec::from_iter(declared.into_iter().chain(sampled));
    let referee = Referee::with_model(Settings::default(), model());
    Verdicts::of(case, &feed_to_the_end(referee, &trace))
}

#[test]
fn everyday_blitz_raises_no_false_violation_through_any_source_that_says_what_it_is() {
    let everyday = habits::named("everyday");
    let cases = dgt_cases(&Vec::from_iter(0..120), Tempo::Blitz, everyday.as_ref());
    let accused = |source, is_declared| {
        let is_accused = |it: &&Case| !examine(it, source, is_declared).false_ones.is_empty();
        Vec::from_iter(cases.iter().filter(is_accused).map(|it| it.seed))
    };
    for (name, source, _) in ROWS.into_iter().filter(|row| row.2 == Tempo::Blitz) {
        assert_eq!(accused(source, true), [0; 0], "{name}");
    }
    assert!(!accused(Source::LiveChess, false).is_empty());
}

#[derive(Default)]
struct SourceTally {
    cases: u32,
    right_records: u32,
    undoubted_wrong: u32,
    plies: usize,
    guesses: usize,
    /// For each kind of violation, how many were raised and how many made.
    found: BTreeMap<String, (u32, u32)>,
    /// For each kind, the seed of each one that was raised falsely.
    false_ones: BTreeMap<String, Vec<u64>>,
}

impl SourceTally {
    fn add(&mut self, case: &Case, verdicts: &Verdicts) {
        self.cases += 1;
        let is_right = verdicts.record_fault.is_none();
        self.right_records += u32::from(is_right);
        self.plies += verdicts.plies;
        self.guesses += verdicts.guesses;
        self.undoubted_wrong += u32::from(!is_right && !verdicts.is_doubted);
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
            "{name}: {} of {} records right, {} wrong and not doubted; {} of {} plies guessed",
            self.right_records, self.cases, self.undoubted_wrong, self.guesses, self.plies
        );
        println!("  found {:?}\n  false {:?}", self.found, self.false_ones);
    }
}

#[test]
#[ignore = "a measurement, to be run by hand"]
fn each_sources_accuracy() {
    let named = |name: String| habits::named(&name).expect("HANDS_HABITS");
    let habits = env::var("HANDS_HABITS").ok().map(named);
    let only = env::var("HANDS_ROW").ok();
    let rows = Vec::from_iter(
        ROWS.iter()
            .filter(|row| only.as_ref().is_none_or(|it| it == row.0)),
    );
    assert!(!rows.is_empty(), "HANDS_ROW: {only:?} is not known");
    for rows in rows.chunk_by(|one, next| one.2 == next.2) {
        let cases = dgt_cases(&seeds(), rows[0].2, habits.as_ref());
        for (name, source, _) in rows {
            let mut tally = SourceTally::default();
            for case in &cases {
                let verdicts = examine(case, *source, true);
                if only.is_some() {
                    verdicts.print(case);
                }
                tally.add(case, &verdicts);
            }
            tally.print(name);
        }
    }
}
