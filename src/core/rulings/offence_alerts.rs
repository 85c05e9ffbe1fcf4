//! What an alert says of an offence: the book's rule, who may act on it, and until when.

use crate::chess::Side;
use crate::events::{Alert, AlertKind, Evidence, EvidenceStep};
use crate::rules::{Book, ClaimWindow, OffenceKind, WhoActs};

/// Adds what the book makes of `offence` to a `report` of what happened.
pub fn offence_alert(
    offence: OffenceKind,
    report: Alert,
    time_pressure: bool,
    book: &Book,
) -> Alert {
    let handling = book.offence(offence);
    let rule = report
        .rule
        .as_ref()
        .unwrap_or(&book.offences[offence].rule)
        .clone();
    let (by_book, window) = (handling.acts(time_pressure), handling.window(time_pressure));
    let may_be_adjustment = by_book == WhoActs::Intervene
        && offence == OffenceKind::TouchMove
        && report.evidence.as_ref().is_some_and(only_went_back);
    let action = if may_be_adjustment {
        WhoActs::AwaitClaim
    } else {
        by_book
    };
    let advice = who_acts(&rule, action, report.side, window);
    let alert = Alert {
        level: report.kind.level(),
        action,
        ..report.under(&rule).advise(&advice)
    };
    if may_be_adjustment {
        let rule = &book.moves.adjusting_rule;
        alert.advise(&format!("The piece only went back to its square, and may have been adjusted aloud (rule {rule})."))
    } else if (action, window) == (handling.acts(false), handling.window(false)) {
        alert
    } else {
        alert.advise(&format!(
            "It is time pressure (rule {}).",
            book.time_pressure.rule
        ))
    }
}

/// Whether a piece that the alert is about was lifted and put back, and none was tried elsewhere.
fn only_went_back(evidence: &Evidence) -> bool {
    let steps = &evidence.steps;
    let mut trips = steps
        .iter()
        .enumerate()
        .filter_map(|(index, step)| {
            let EvidenceStep::Lift {
                square: home,
                piece: lifted,
                ..
            } = step
            else {
                return None;
            };
            let mut placings = steps[index..].iter().filter_map(|step| match step {
                EvidenceStep::Place { square, piece, .. } if piece == lifted => Some(square),
                _ => None,
            });
            let squares_tried = placings.position(|square| square == home)?;
            evidence.squares.contains(home).then_some(squares_tried)
        })
        .peekable();
    trips.peek().is_some() && trips.all(|squares_tried| squares_tried == 0)
}

/// A sentence on who may do something under `rule`, and until when.
pub fn who_acts(
    rule: &str,
    action: WhoActs,
    offender: Option<Side>,
    window: ClaimWindow,
) -> String {
    let claimant = offender.map_or_else(|| "a player".to_owned(), |side| (!side).to_string());
    let what = match action {
        WhoActs::Intervene => "the TD steps in".to_owned(),
        WhoActs::AwaitClaim => format!("say nothing unless {claimant} claims"),
        WhoActs::Inform => format!("there is nothing to do unless {claimant} objects"),
    };
    let until = match (action, window) {
        (_, ClaimWindow::WholeGame | ClaimWindow::Never) => String::new(),
        (WhoActs::Intervene, _) => format!(" {}", window.in_words_for(&claimant)),
        (_, ClaimWindow::UntilTouch) => " before touching a piece".to_owned(),
        (_, ClaimWindow::UntilMoveMade) => " before moving".to_owned(),
        (_, ClaimWindow::UntilMoveCompleted) => " before completing a move".to_owned(),
        (_, ClaimWindow::MovesEach(_)) => format!(" {}", window.in_words()),
    };
    format!("Rule {rule}: {what}{until}.")
}

pub fn alert_kind(offence: OffenceKind) -> AlertKind {
    match offence {
        OffenceKind::TouchMove => AlertKind::TouchMove,
        OffenceKind::MoveChanged => AlertKind::MoveChanged,
        OffenceKind::IllegalMove => AlertKind::IllegalMove,
        OffenceKind::DisplacedPieces => AlertKind::DisplacedPieces,
        OffenceKind::WrongSetup => AlertKind::WrongSetup,
        OffenceKind::ClockSetting => AlertKind::ClockSetting,
        OffenceKind::PawnLeft => AlertKind::Promotion,
        // Conduct is never sensed, so it raises no alert.
        _ => AlertKind::NoMove,
    }
}
