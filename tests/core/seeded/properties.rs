//! What should hold of the referee in any game, with or without a restart, tried on a few seeds.

use boardwatch_core::chess::Side;
use boardwatch_core::time::Millis;
use boardwatch_core::{AlertKind, AlertLevel, Checkpoint, Event, Input, Referee, Settings};

use super::survey;
use crate::hands::case::Case;
use crate::hands::dice::Dice;
use crate::hands::habits::{self, Habits};
use crate::hands::scoring::{
    FailureKind, alerts, failures, feed, feed_failure, feed_to_the_end, replay,
};
use crate::hands::sensors::{DeviceState, TimedInput};

fn assert_right(cases: impl Iterator<Item = Case>) {
    let wrong: Vec<String> = cases
        .flat_map(|case| {
            let failures = failures(&case.answers, &replay(&case.trace)).into_iter();
            failures.map(move |(failing, text)| format!("{}: {failing:?}: {text}", case.name()))
        })
        .collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

/// With a random share of its habits, the model leaves about one game in 35 wrong, nearly always
/// in the record alone. `docs/reading.md` has the figures.
#[test]
fn of_100_seeds_with_random_habits_none_raises_a_false_alarm_and_95_are_right() {
    let found = (0..100)
        .map(Case::new)
        .map(|case| (case.name(), failures(&case.answers, &replay(&case.trace))));
    let wrong: Vec<_> = found.filter(|(_, failures)| !failures.is_empty()).collect();
    let mut found = wrong.iter().flat_map(|(_, failures)| failures);
    assert!(
        found.all(|(failing, _)| *failing != FailureKind::False),
        "{wrong:#?}"
    );
    assert!(wrong.len() <= 5, "{wrong:#?}");
}

#[test]
fn clean_games_whose_habits_combine_to_look_like_a_violation_raise_none() {
    let games = [
        ("all", 2_003_502, "a victim goes, and its taker hovers"),
        ("all", 2_004_640, "a misread pawn seems taken, and turns up"),
        ("all", 3_006_016, "only a supposed queen could obey"),
        ("all", 3_011_274, "a pawn that drops out seems taken"),
        ("all", 3_013_436, "a victim is dragged off like a new move"),
        ("all", 3_018_268, "a pressed move seems to slide on"),
        ("all", 3_018_752, "a stall hides that the press came first"),
        (
            "all",
            3_019_978,
            "the clock is lost while its player hovers",
        ),
        ("all", 3_020_442, "a dragged victim seems to be the answer"),
        ("all", 3_105_246, "a missing rook seems to jump"),
        ("all", 3_106_956, "a player moves their piece out of turn"),
        ("all", 3_111_534, "a slide has two readings"),
        ("all", 3_115_270, "a pawn is put back"),
        ("all", 3_121_658, "a capture is under way at the deadline"),
        ("all", 3_206_368, "a taker hovers while its victim is off"),
        (
            "all",
            3_212_056,
            "two pieces are gone at a table with no clock",
        ),
        ("all", 3_212_950, "a rook arrives before it leaves"),
        ("fussy", 2_004_606, "a rook is only tried before castling"),
        ("fussy", 3_014_120, "a victim is dragged off at the press"),
        ("unset", 2_002_120, "a king moves too soon, into check"),
    ];
    for (row, seed, story) in games {
        let case =
            habits::named(row).map_or_else(|| Case::new(seed), |it| Case::with_habits(seed, &it));
        let mut found = failures(&case.answers, &replay(&case.trace));
        found.retain(|(failing, _)| *failing == FailureKind::False);
        assert_eq!(found, [], "{seed}: {story}");
    }
}

#[test]
fn twenty_legal_games_with_no_habits_give_their_own_moves_and_no_violation() {
    assert_right((0..20).map(|half| Case::with_habits(2 * half, &Habits::new())));
}

#[test]
fn on_20_seeds_with_lost_lines_the_moves_and_take_backs_lead_to_the_record() {
    for seed in 100..120 {
        let dice = Dice::new(seed);
        let mut trace = Case::new(seed).trace;
        trace.retain(|(at, _)| *at == 0 || !dice.percent(2));
        assert_eq!(feed_failure(&replay(&trace)), None, "seed {seed}");
    }
}

/// Children's games at tables with a clock, in which every violation is answered.
fn childrens_games(seeds: impl IntoIterator<Item = u64>) -> impl Iterator<Item = Case> {
    let habits = habits::named("children").unwrap();
    let cases = seeds
        .into_iter()
        .map(move |seed| Case::with_habits(seed, &habits));
    cases.filter(|case| case.sensors.poll.is_some())
}

/// How the violations of a game change when its clock's lines are removed, if they do.
fn change_without_clock(case: &Case) -> Option<String> {
    let raised = |trace: &[TimedInput]| {
        let events = replay(trace);
        let violations = alerts(&events, AlertLevel::Violation);
        let mut raised: Vec<_> = violations
            .map(|(_, it)| (it.ply, it.side, it.kind))
            .collect();
        // With no clock, a touch is judged sooner than the move before it.
        raised.sort_by_key(|it| it.0);
        raised
    };
    let mut board_alone = case.trace.clone();
    board_alone.retain(|(_, input)| !matches!(input, Input::Clock(_)));
    let (with, without) = (raised(&case.trace), raised(&board_alone));
    (with != without).then(|| format!("{}: {with:?} became {without:?}", case.name()))
}

#[test]
fn in_100_seeds_of_children_removing_the_clock_removes_no_violation_and_adds_none() {
    let cases: Vec<Case> = childrens_games(0..100).collect();
    let due: usize = cases.iter().map(|it| it.answers.violations().len()).sum();
    assert!(due >= 200, "only {due} violations were made");
    let changes: Vec<String> = cases.iter().filter_map(change_without_clock).collect();
    assert_eq!(changes, [""; 0]);
}

#[test]
fn with_no_clock_neither_centring_nor_a_take_back_hides_the_next_illegal_move() {
    let cases: Vec<Case> = childrens_games([2_000_565, 2_000_978]).collect();
    let changes: Vec<_> = cases.iter().map(change_without_clock).collect();
    assert_eq!(changes, [None, None]);
}

#[test]
#[ignore = "a measurement, to be run by hand"]
fn many_clocks_removed() {
    let (mut games, mut changed) = (0, 0);
    for case in childrens_games(survey::seeds()) {
        games += 1;
        if let Some(change) = change_without_clock(&case) {
            println!("{change}");
            changed += 1;
        }
    }
    println!("{changed} of {games} games had other violations with no clock");
}

#[derive(Clone, Copy, Debug)]
enum Restart {
    InPlace,
    /// A new referee gets the checkpoint through JSON, having missed this long.
    FromStorage(Millis),
}

impl Restart {
    fn replay(self, trace: &[TimedInput], cut: usize) -> Vec<Event> {
        let mut referee = Referee::new(Settings::default());
        let mut events = feed(&mut referee, &trace[..cut]);
        let mut at = trace[cut - 1].0;
        let restart = match self {
            Self::InPlace => Input::Restart,
            Self::FromStorage(downtime) => {
                let stored = serde_json::to_string(&referee.checkpoint()).unwrap();
                let checkpoint: Checkpoint = serde_json::from_str(&stored).unwrap();
                assert_eq!(serde_json::to_string(&checkpoint).unwrap(), stored);
                referee = Referee::new(Settings::default());
                at += downtime;
                Input::Resume(Box::new(checkpoint))
            }
        };
        let resumed = cut.max(trace.partition_point(|(when, _)| *when < at));
        let seen = DeviceState::after(&trace[..resumed]);
        let mut lines = vec![(at, restart)];
        lines.extend((!seen.board_lost).then_some((at, Input::Position(seen.board))));
        lines.extend(seen.clock.map(|reading| (at, Input::Clock(reading))));
        lines.extend_from_slice(&trace[resumed..]);
        events.extend(feed_to_the_end(referee, &lines));
        events
    }
}

/// The kind and side of each violation, without its ply. Plies shift if moves made during a restart
/// cannot be recovered.
fn violations(events: &[Event]) -> Vec<(AlertKind, Option<Side>)> {
    let raised = alerts(events, AlertLevel::Violation);
    raised.map(|(_, it)| (it.kind, it.side)).collect()
}

/// Restarts each seed's game at two points, one at a time, and lists the restarts that lead to a
/// violation which the unbroken game did not have.
fn harmful_restarts(
    seeds: impl IntoIterator<Item = u64>,
    how: impl Fn(&Dice) -> Restart,
) -> Vec<String> {
    let mut wrong = Vec::new();
    for seed in seeds {
        let dice = Dice::new(seed);
        let Case { trace, answers, .. } = Case::new(seed);
        let unbroken = violations(&replay(&trace));
        // One restart falls among the lines of the violation, if there is one.
        let due = answers.violation.and_then(|violation| violation.by_ms);
        let near = due.map(|due| due - dice.ms(-2_000..=5_000));
        let near = near.map(|near| trace.partition_point(|(at, _)| *at < near).max(1));
        let anywhere = || dice.count(1..=trace.len());
        for cut in [anywhere(), near.unwrap_or_else(anywhere)] {
            let restart = how(&dice);
            let mut added = violations(&restart.replay(&trace, cut));
            for violation in &unbroken {
                if let Some(index) = added.iter().position(|it| it == violation) {
                    added.remove(index);
                }
            }
            if !added.is_empty() {
                let at = trace[cut - 1].0;
                wrong.push(format!("seed {seed}, {restart:?} at {at} ms: {added:?}"));
            }
        }
    }
    wrong
}

fn assert_restarts_add_no_violation(
    seeds: impl IntoIterator<Item = u64>,
    how: impl Fn(&Dice) -> Restart,
) {
    assert_eq!(harmful_restarts(seeds, how), [""; 0]);
}

fn from_storage(dice: &Dice) -> Restart {
    Restart::FromStorage(dice.one_of([0, 0, 700, 4_000, 20_000]))
}

#[test]
fn two_restarts_in_place_on_each_of_12_seeds_add_no_violation() {
    assert_restarts_add_no_violation(200..212, |_| Restart::InPlace);
}

#[test]
fn two_restarts_from_a_stored_checkpoint_on_each_of_12_seeds_add_no_violation() {
    assert_restarts_add_no_violation(300..312, from_storage);
}

/// In each, the game is found again wrongly, and play shows it only several moves later.
#[test]
fn nine_seeds_whose_restart_leads_to_a_wrong_guess_add_no_violation() {
    let misread_unseen = [201_082, 201_149, 201_186, 202_011, 300_250];
    let wrong_moves = [300_481, 301_052, 2_000_176, 2_000_713];
    assert_restarts_add_no_violation(misread_unseen.into_iter().chain(wrong_moves), from_storage);
}

#[test]
#[ignore = "a measurement, to be run by hand"]
fn many_restarts() {
    let seeds = survey::seeds();
    let harmful = harmful_restarts(seeds.clone(), from_storage);
    for restart in &harmful {
        println!("{restart}");
    }
    println!(
        "{} of {} restarts added a violation",
        harmful.len(),
        2 * seeds.len()
    );
}
