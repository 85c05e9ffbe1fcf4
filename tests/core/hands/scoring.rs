//! Puts a trace through the referee, and compares what it says with the answers.

use boardwatch_core::time::{Millis, Moment};
use boardwatch_core::{
    Alert, AlertKind, AlertLevel, Event, EventKind, FinalRecord, Referee, Settings,
};

use super::case::{Expected, ExpectedMoves, ExpectedRecord, ExpectedViolation};
use super::sensors::TimedInput;
use super::story::{Story, drain};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum FailureKind {
    /// A violation that did not happen.
    False,
    /// A true violation has another move number, because the record before it is wrong.
    Number,
    /// A violation was not raised.
    Missed,
    /// A notice that was due was not raised.
    Notice,
    Late,
    /// A `game` event is wrong.
    Record,
    /// Following `move` and `take_back` does not lead to the `game` event.
    Feed,
}

/// No sensor sees a piece land later than this.
const SAME_LANDING: Millis = 600;

pub type Failure = (FailureKind, String);

pub fn feed(referee: &mut Referee, lines: &[TimedInput]) -> Vec<Event> {
    let (mut events, mut story) = (Vec::new(), Story::default());
    for line @ (at, input) in lines {
        referee.advance(Moment(*at));
        events.extend(drain(referee));
        story.input(line);
        referee.handle(Moment(*at), input.clone());
        events.extend(drain(referee));
    }
    events
}

pub fn feed_to_the_end(mut referee: Referee, lines: &[TimedInput]) -> Vec<Event> {
    let mut events = feed(&mut referee, lines);
    referee.finish();
    events.extend(drain(&mut referee));
    events
}

pub fn replay(trace: &[TimedInput]) -> Vec<Event> {
    feed_to_the_end(Referee::new(Settings::default()), trace)
}

pub fn alerts(events: &[Event], level: AlertLevel) -> impl Iterator<Item = (Millis, &Alert)> {
    events.iter().filter_map(move |event| match &event.kind {
        EventKind::Alert(alert) if alert.level == level => Some((event.ms.0, &**alert)),
        _ => None,
    })
}

pub fn failures(answers: &Expected, events: &[Event]) -> Vec<Failure> {
    let mut failures = violation_failures(answers.violations(), events);
    for kind in &answers.notices {
        if !alerts(events, AlertLevel::Notice).any(|(_, alert)| alert.kind == *kind) {
            failures.push((FailureKind::Notice, format!("no {kind:?} notice")));
        }
    }
    failures.extend(record_failure(&answers.games, events).map(|text| (FailureKind::Record, text)));
    failures.extend(feed_failure(events).map(|text| (FailureKind::Feed, text)));
    failures
}

/// The notices that nothing in the trace justifies.
pub fn noise(answers: &Expected, events: &[Event]) -> Vec<(Millis, AlertKind)> {
    let notices = alerts(events, AlertLevel::Notice).map(|(at, alert)| (at, alert.kind));
    (notices.filter(|(_, kind)| !answers.excused.contains(kind))).collect()
}

fn violation_failures(mut due: Vec<ExpectedViolation>, events: &[Event]) -> Vec<Failure> {
    let mut failures = Vec::new();
    for (at, alert) in alerts(events, AlertLevel::Violation) {
        let said = format!(
            "{:?} by {:?} in ply {} at {at} ms",
            alert.kind, alert.side, alert.ply
        );
        let is_alike = |due: &ExpectedViolation| {
            (due.kind, Some(due.side)) == (alert.kind, alert.side)
                && due.result.is_none_or(|result| alert.result == Some(result))
        };
        // A flag's ply was never made, so the one before it places it.
        let ply = alert.ply - u32::from(alert.kind == AlertKind::FlagFall);
        let landed = landing(ply, at, events);
        let is_that_move = |due: &ExpectedViolation| {
            landed.is_some_and(|landed| (landed - due.landed).abs() <= SAME_LANDING)
        };
        if let Some(index) = due.iter().position(|it| is_alike(it) && is_that_move(it))
            && due[index].ply != alert.ply
        {
            let text = format!("{said}, for ply {}", due.remove(index).ply);
            failures.push((FailureKind::Number, text));
            continue;
        }
        let matched = (due.iter()).position(|it| is_alike(it) && it.ply == alert.ply);
        match matched.map(|index| due.remove(index).by_ms) {
            None => failures.push((FailureKind::False, said)),
            Some(Some(by)) if at > by => {
                failures.push((FailureKind::Late, format!("{said}, due by {by}")));
            }
            Some(_) => {}
        }
    }
    failures.extend(due.into_iter().map(|due| {
        let (kind, side, ply, by) = (due.kind, due.side, due.ply, due.by_ms);
        let text = format!("{kind:?} by {side} in ply {ply}, due by {by:?}");
        (FailureKind::Missed, text)
    }));
    failures
}

/// When the move landed that the referee had as `ply`, at this moment.
fn landing(ply: u32, at: Millis, events: &[Event]) -> Option<Millis> {
    let mut earlier = events.iter().rev().filter(|event| event.ms.0 <= at);
    earlier.find_map(|event| match &event.kind {
        EventKind::Move(made) if made.ply == ply => Some(made.landed_ms?.0),
        _ => None,
    })
}

fn record_failure(expected: &[ExpectedRecord], events: &[Event]) -> Option<String> {
    let games: Vec<&FinalRecord> = (events.iter())
        .filter_map(|event| match &event.kind {
            EventKind::Game(game) if !game.moves.is_empty() => Some(game),
            _ => None,
        })
        .collect();
    let mut pairs = expected.iter().zip(&games).enumerate();
    pairs
        .find_map(|(index, (expected, game))| {
            Some(format!(
                "game {}: {}",
                index + 1,
                difference(expected, game)?
            ))
        })
        .or_else(|| {
            let (want, got) = (expected.len(), games.len());
            (want != got).then(|| format!("expected {want} games, got {got}"))
        })
}

fn difference(expected: &ExpectedRecord, game: &FinalRecord) -> Option<String> {
    let known = expected.moves.known();
    let right = match expected.moves {
        ExpectedMoves::Exactly(_) => game.moves == known,
        ExpectedMoves::StartWith(_) => game.moves.starts_with(known),
    };
    if !right {
        let pairs = known.iter().zip(&game.moves);
        let same = pairs.take_while(|(want, got)| want == got).count();
        let next = |moves: &[String]| moves[same..moves.len().min(same + 3)].join(" ");
        let (ply, of, want, got) = (same + 1, known.len(), next(known), next(&game.moves));
        return Some(format!("ply {ply} of {of}: expected [{want}], got [{got}]"));
    }
    if let Some(want) = (expected.position.as_ref()).filter(|&want| *want != game.position) {
        return Some(format!("expected {want}, got {}", game.position));
    }
    let want = expected.result.filter(|&want| want != game.result)?;
    Some(format!("expected {want}, got {}", game.result))
}

/// Follows the live events as a broadcast would, and compares the outcome with each record.
pub fn feed_failure(events: &[Event]) -> Option<String> {
    let mut moves: Vec<&str> = Vec::new();
    for event in events {
        let (at, have) = (event.ms.0, moves.len());
        match &event.kind {
            EventKind::Move(made) if made.ply as usize == have + 1 => moves.push(&made.uci),
            EventKind::TakeBack { ply, .. } if (1..=have).contains(&(*ply as usize)) => {
                moves.truncate(*ply as usize - 1);
            }
            EventKind::Game(game) if game.moves == moves => moves.clear(),
            EventKind::Move(made) => {
                return Some(format!("ply {} follows ply {have} at {at} ms", made.ply));
            }
            EventKind::TakeBack { ply, .. } => {
                return Some(format!("ply {ply} of {have} is taken back at {at} ms"));
            }
            EventKind::Game(_) => {
                return Some(format!(
                    "the record at {at} ms is not the {have} plies sent"
                ));
            }
            _ => {}
        }
    }
    (!moves.is_empty()).then(|| format!("{} plies are in no record", moves.len()))
}
