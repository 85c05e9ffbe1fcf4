//! What should be put right at a board before its game begins.

use boardwatch_core::chess::{SetUpRule, Side};
use boardwatch_core::time::display;
use boardwatch_core::{AlertKind, BoardView, ClockReading, GamePhase, GameTerms};
use serde::Serialize;
use shakmaty::{Board, Square};

use crate::tournament::model::BoardSnapshot;

const SQUARES_NAMED: usize = 4;

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ReadinessProblem {
    pub kind: ProblemKind,
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum ProblemKind {
    Offline,
    BoardLost,
    GameUnderWay,
    WrongSetup,
    NoClock,
    WrongClock,
    NoDelay,
    LowBattery,
    Equipment,
}

/// The readiness check of one pairing. `board` is `None` where it has no sensor board.
pub fn problems(board: Option<&BoardSnapshot>, terms: &GameTerms) -> Vec<ReadinessProblem> {
    let found = match board {
        None => vec![no_delay(terms, false)],
        Some(board) if !board.online => {
            let offline = (ProblemKind::Offline, "The board is offline.".to_owned());
            vec![Some(offline), no_delay(terms, false)]
        }
        Some(&BoardSnapshot { view, .. }) => {
            // A board may have a variant of its own, which a hub does not know of.
            let says_variant = terms.event.variant.is_some();
            let event = if says_variant {
                terms.event
            } else {
                view.terms
            };
            let pieces = pieces(view, event.set_up());
            let has_clock = !terms.event.has_no_clock() && !view.terms.has_no_clock();
            let is_busy = matches!(pieces, Some((ProblemKind::GameUnderWay, _)));
            let clock = clock(view.clock, terms).filter(|_| has_clock && !is_busy);
            let mut found = vec![pieces, clock, no_delay(terms, view.details.delay_not_set)];
            found.extend(view.troubles.iter().map(trouble));
            found
        }
    };
    let found = found.into_iter().flatten();
    found
        .map(|(kind, text)| ReadinessProblem { kind, text })
        .collect()
}

fn pieces(view: &BoardView, rule: SetUpRule) -> Option<(ProblemKind, String)> {
    let Some(sensed) = view
        .board
        .as_ref()
        .and_then(|board| board.parse::<Board>().ok())
    else {
        return Some((
            ProblemKind::BoardLost,
            "The sensor board is not connected.".to_owned(),
        ));
    };
    let right = rule.nearest(&sensed);
    let wrong = Square::ALL
        .into_iter()
        .filter(|&square| sensed.piece_at(square) != right.piece_at(square));
    let wrong: Vec<_> = wrong.map(|square| square.to_string()).collect();
    let start = match rule {
        SetUpRule::Chess960(number) => format!(" The start is {}.", number.letters()),
        _ => String::new(),
    };
    Some(match wrong.len() {
        0 => return None,
        _ if view.ply > 0 && view.phase == GamePhase::Playing => (
            ProblemKind::GameUnderWay,
            "Another game is being played.".to_owned(),
        ),
        1..=SQUARES_NAMED => (
            ProblemKind::WrongSetup,
            format!("The pieces are wrong on {}.{start}", wrong.join(", ")),
        ),
        _ => (
            ProblemKind::WrongSetup,
            format!("The pieces are not set up.{start}"),
        ),
    })
}

fn clock(reading: Option<ClockReading>, terms: &GameTerms) -> Option<(ProblemKind, String)> {
    let Some(reading) = reading else {
        return Some((ProblemKind::NoClock, "No clock is connected.".to_owned()));
    };
    let control = terms.time_control.as_ref()?;
    let is_right = |side: Side| {
        let times = control[side].starting_times(terms.may_shorten);
        times
            .iter()
            .any(|time| (time - reading.left[side]).abs() < 1_000)
    };
    let text = format!(
        "The clock shows {} and {}; set White to {} and Black to {}.",
        display(reading.left.white),
        display(reading.left.black),
        display(control[Side::White].base()),
        display(control[Side::Black].base()),
    );
    (!Side::BOTH.into_iter().all(is_right)).then_some((ProblemKind::WrongClock, text))
}

/// `is_not_set`: the TD has said that this clock lacks the time control's delay.
fn no_delay(terms: &GameTerms, is_not_set: bool) -> Option<(ProblemKind, String)> {
    let control = terms.time_control.as_ref();
    let control = control.filter(|it| !(is_not_set && it[Side::White].ends_in_sudden_death()));
    let warning = terms.book.clock.readiness_warning(control)?;
    Some((ProblemKind::NoDelay, warning))
}

fn trouble(kind: &AlertKind) -> Option<(ProblemKind, String)> {
    Some(match kind {
        AlertKind::BoardLost | AlertKind::ClockLost => return None,
        AlertKind::LowBattery => (ProblemKind::LowBattery, "A battery is low.".to_owned()),
        _ => (
            ProblemKind::Equipment,
            "The equipment has a fault; see the board's page.".to_owned(),
        ),
    })
}
