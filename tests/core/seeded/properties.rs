//! What must hold of the referee for every game, with or without a restart.

use boardwatch_core::chess::Side;
use boardwatch_core::time::Millis;
use boardwatch_core::{AlertKind, AlertLevel, Checkpoint, Event, Input, Referee, Settings};

use crate::hands::case::Case;
use crate::hands::dice::Dice;
use crate::hands::habits::Habits;
use crate::hands::scoring::{
    Failing, alerts, failures, feed, feed_failure, feed_to_the_end, replay,
};
use crate::hands::sensors::{Line, Seen};

fn assert_right(cases: impl Iterator<Item = Case>) {
    let wrong: Vec<String> = cases
        .flat_map(|case| {
            let failures = failures(&case.answers, &replay(&case.trace)).into_iter();
            failures.map(move |(failing, text)| format!("{}: {failing:?}: {text}", case.name()))
        })
        .collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

/// With all its habits at once the model leaves about one game in forty in doubt, nearly always
/// over the record. `docs/reading.md` has the figures.
#[test]
fn games_with_every_habit_raise_no_false_alarm_and_are_nearly_all_right() {
    let found = (0..100)
        .map(Case::new)
        .map(|case| (case.name(), failures(&case.answers, &replay(&case.trace))));
    let wrong: Vec<_> = found.filter(|(_, failures)| !failures.is_empty()).collect();
    let mut failings = wrong.iter().flat_map(|(_, failures)| failures);
    assert!(
        failings.all(|(failing, _)| *failing != Failing::False),
        "{wrong:#?}"
    );
    assert!(wrong.len() <= 5, "{wrong:#?}");
}

#[test]
fn a_legal_game_played_cleanly_gives_its_own_moves_and_no_violation() {
    assert_right((0..20).map(|half| Case::with_habits(2 * half, &Habits::new())));
}

#[test]
fn following_moves_and_take_backs_ends_with_the_record_even_when_lines_are_lost() {
    for seed in 100..120 {
        let dice = Dice::new(seed);
        let mut trace = Case::new(seed).trace;
        trace.retain(|(at, _)| *at == 0 || !dice.percent(2));
        assert_eq!(feed_failure(&replay(&trace)), None, "seed {seed}");
    }
}

#[derive(Clone, Copy, Debug)]
enum Restart {
    InPlace,
    /// A new referee gets the checkpoint through JSON, having missed this long.
    FromStorage(Millis),
}

impl Restart {
    fn replay(self, trace: &[Line], cut: usize) -> Vec<Event> {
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
        let seen = Seen::after(&trace[..resumed]);
        let mut lines = vec![(at, restart)];
        lines.extend((!seen.board_lost).then_some((at, Input::Position(seen.board))));
        lines.extend(seen.clock.map(|reading| (at, Input::Clock(reading))));
        lines.extend_from_slice(&trace[resumed..]);
        events.extend(feed_to_the_end(referee, &lines));
        events
    }
}

/// Without plies, which shift if moves made during a restart cannot be recovered.
fn charges(events: &[Event]) -> Vec<(AlertKind, Option<Side>)> {
    let violations = alerts(events, AlertLevel::Violation);
    violations.map(|(_, it)| (it.kind, it.side)).collect()
}

fn assert_restarts_add_no_violation(
    seeds: impl IntoIterator<Item = u64>,
    how: impl Fn(&Dice) -> Restart,
) {
    let mut wrong = Vec::new();
    for seed in seeds {
        let dice = Dice::new(seed);
        let Case { trace, answers, .. } = Case::new(seed);
        let unbroken = charges(&replay(&trace));
        // One restart falls among the lines of the violation, if there is one.
        let due = answers.violation.and_then(|violation| violation.by_ms);
        let near = due.map(|due| due - dice.ms(-2_000..=5_000));
        let near = near.map(|near| trace.partition_point(|(at, _)| *at < near).max(1));
        let anywhere = || dice.count(1..=trace.len());
        for cut in [anywhere(), near.unwrap_or_else(anywhere)] {
            let restart = how(&dice);
            let mut added = charges(&restart.replay(&trace, cut));
            for charge in &unbroken {
                if let Some(index) = added.iter().position(|it| it == charge) {
                    added.remove(index);
                }
            }
            if !added.is_empty() {
                let at = trace[cut - 1].0;
                wrong.push(format!("seed {seed}, {restart:?} at {at} ms: {added:?}"));
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

fn from_storage(dice: &Dice) -> Restart {
    Restart::FromStorage(dice.one_of([0, 0, 700, 4_000, 20_000]))
}

#[test]
fn a_restart_at_any_point_adds_no_violation() {
    assert_restarts_add_no_violation(200..212, |_| Restart::InPlace);
}

#[test]
fn a_restart_from_a_stored_checkpoint_adds_no_violation() {
    assert_restarts_add_no_violation(300..312, from_storage);
}

/// In each, the game is found again wrongly, and play shows it only several moves later.
#[test]
fn a_restart_that_leads_to_a_wrong_guess_adds_no_violation() {
    let misread_unseen = [201_082, 201_149, 201_186, 202_011, 300_250];
    let wrong_moves = [300_481, 301_052];
    assert_restarts_add_no_violation(misread_unseen.into_iter().chain(wrong_moves), from_storage);
}

#[test]
#[ignore = "a measurement, to be run by hand: it lists the restarts that do add one"]
fn many_restarts() {
    assert_restarts_add_no_violation(400_000..402_500, from_storage);
}
