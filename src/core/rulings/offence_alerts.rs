//! What an alert says of an offence: the book's rule, who may act on it, and until when.

use crate::chess::Side;
use crate::events::{Alert, AlertKind};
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
    let (action, window) = (handling.acts(time_pressure), handling.window(time_pressure));
    let advice = who_acts(&rule, action, report.side, window);
    let alert = Alert {
        level: report.kind.level(),
        action,
        ..report.under(&rule).advise(&advice)
    };
    if (action, window) == (handling.acts(false), handling.window(false)) {
        alert
    } else {
        alert.advise(&format!(
            "It is time pressure (rule {}).",
            book.time_pressure.rule
        ))
    }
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
        (_, ClaimWindow::WholeGame) => String::new(),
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
