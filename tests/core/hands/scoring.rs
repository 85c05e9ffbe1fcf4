//! Puts a trace through the referee, and compares what it says with the answers.

use boardwatch_core::time::{Millis, Moment};
use boardwatch_core::{
    Alert, AlertKind, AlertLevel, Event, EventKind, FinalRecord, Referee, Settings,
};

use super::case::{Expected, ExpectedMoves, ExpectedRecord, ExpectedViolation};
use super::sensors::TimedInput;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum FailureKind {
    /// A violation that did not happen.
    False,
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

pub type Failure = (FailureKind, String);

pub fn feed(referee: &mut Referee, lines: &[TimedInput]) -> Vec<Event> {
    let mut events = Vec::new();
    for (at, input) in lines {
        referee.handle(Moment(*at), input.clone());
        events.extend(referee.drain());
    }
    events
}

pub fn feed_to_the_end(mut referee: Referee, lines: &[TimedInput]) -> Vec<Event> {
    let mut events = feed(&mut referee, lines);
    referee.finish();
    events.extend(referee.drain());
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
        let matched = due.iter().position(|due| {
            (due.kind, Some(due.side), due.ply) == (alert.kind, alert.side, alert.ply)
                && due.result.is_none_or(|result| alert.result == Some(result))
        });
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
