//! Claims that the opponent has broken a rule: whether the record bears them out, and in time.

use shakmaty::{Board, Role};

use super::remedies::uphold;
use super::{Facts, OpenClaim};
use crate::chess::{Outcome, Side};
use crate::decoding::Line;
use crate::events::{AlertStatus, EndReason, Verdict};
use crate::rules::ClaimWindow;
use crate::rules::OffenceKind::{
    self, ClockSetting, DisplacedPieces, IllegalMove, MoveChanged, TouchMove, WrongSetup,
};
use crate::rulings::alert_log::{LoggedAlert, SubjectState};
use crate::rulings::draft::DraftRuling;

pub fn rule_on(claimed: OffenceKind, open: &OpenClaim, facts: Facts) -> DraftRuling {
    let (book, side) = (facts.book(), open.accused());
    let in_time = alert_in_time(claimed, side, facts);
    if let Some(duty) =
        unplayed_touch(open, facts).filter(|_| claimed == TouchMove && in_time.is_none())
    {
        // No rule has been broken yet, so there is nothing to put back or to penalise.
        return open.finding(
            DraftRuling::upheld(&book.offences.touch_move.rule, duty),
            book,
        );
    }
    let alert = in_time.or_else(|| lapsed_alert(claimed, side, facts));
    let offence = alert.and_then(|alert| alert.offence).unwrap_or(claimed);
    let found = match alert {
        Some(alert) => rule_on_alert(alert, offence, open, facts),
        None => rule_with_no_alert(claimed, open, facts),
    };
    let mut draft = open.finding(found, book);
    if draft.upheld == Some(true) {
        uphold(&mut draft, offence, side, alert, facts);
    } else if let Some(alert) = in_time.filter(|it| facts.can_act_on(it)) {
        draft.settle(Some(alert.id), AlertStatus::Dismissed);
    }
    draft
}

/// The earliest alert that the claim could be about, of those that are in time.
fn alert_in_time(claimed: OffenceKind, side: Side, facts: Facts<'_>) -> Option<&LoggedAlert> {
    // Players do not tell these apart as a book does.
    let similar = match claimed {
        IllegalMove => Some(DisplacedPieces),
        DisplacedPieces => Some(IllegalMove),
        TouchMove => Some(MoveChanged),
        MoveChanged => Some(TouchMove),
        _ => None,
    };
    let in_time = |kind| {
        facts
            .alerts_against(side, kind)
            .find(|it| it.is_claimable())
    };
    in_time(claimed).or_else(|| in_time(similar?))
}

fn lapsed_alert(claimed: OffenceKind, side: Side, facts: Facts<'_>) -> Option<&LoggedAlert> {
    // A touch that has left no trace may be newer than one that has lapsed.
    let may_be_meant = |alert: &LoggedAlert| {
        !matches!(claimed, TouchMove | MoveChanged) || alert.ply + 1 >= facts.line().len()
    };
    facts
        .alerts_against(side, claimed)
        .rfind(|alert| alert.subject == SubjectState::TooLate && may_be_meant(alert))
}

/// A sentence on what the accused must play, if they are on move and have touched a piece.
fn unplayed_touch(open: &OpenClaim, facts: Facts) -> Option<String> {
    let applies = facts.line().position().turn() == open.accused()
        && open.claim.verdict != Some(Verdict::Incorrect)
        && !facts.decisions.is_over()
        && facts.has_touched();
    let game = facts.game;
    let touches = applies.then(|| game.tracker.touches_after(game.line(), game.sensors))?;
    touches.duty(facts.book())
}

fn rule_on_alert(
    alert: &LoggedAlert,
    offence: OffenceKind,
    open: &OpenClaim,
    facts: Facts,
) -> DraftRuling {
    let (book, by) = (facts.book(), open.claim.by);
    let rule = &book.offence(offence).rule;
    if !facts.can_act_on(alert) {
        DraftRuling::game_over(book)
    } else if alert.subject == SubjectState::TooLate {
        let mut draft = too_late(offence, by, facts);
        draft.sentences.insert(0, alert.account.clone());
        draft
    } else if open.claim.verdict == Some(Verdict::Incorrect) {
        DraftRuling::by_verdict(open.claim.verdict, rule, "")
    } else if book.moves.taking_king_claims
        && offence == IllegalMove
        && is_king_trap(facts.line().up_to(alert.ply.saturating_sub(1)))
    {
        let reason = format!("It was {by} who put the kings side by side.");
        let mut draft = DraftRuling::denied(&book.moves.taking_king_rule, reason);
        draft.end_game(
            Outcome::win_for(!by),
            EndReason::Infraction,
            format!("{by} loses."),
        );
        draft
    } else {
        DraftRuling::upheld(alert.rule.as_ref().unwrap_or(rule), &alert.account)
    }
}

fn too_late(offence: OffenceKind, by: Side, facts: Facts) -> DraftRuling {
    let (book, window) = (facts.book(), facts.windows().of(offence));
    let mut reason = format!(
        "The claim is too late: the book allows it only {}",
        window.in_words_for(by)
    );
    if window == ClaimWindow::UntilMoveCompleted {
        reason += &format!(" (rule {})", book.moves.completed_rule);
    }
    DraftRuling::denied(&book.offence(offence).rule, reason + ".")
}

fn rule_with_no_alert(kind: OffenceKind, open: &OpenClaim, facts: Facts) -> DraftRuling {
    let (rule, line) = (&facts.book().offences[kind].rule, facts.line());
    // A touch may be the one that the accused is making now.
    let has_window = match kind {
        TouchMove | MoveChanged => line.position().turn() != open.accused(),
        WrongSetup | ClockSetting => true,
        _ => false,
    };
    if facts.decisions.is_over() {
        DraftRuling::game_over(facts.book())
    } else if let Some(reason) = disproof(kind, open.accused(), facts) {
        DraftRuling::denied(rule, reason)
    } else if has_window && facts.windows().is_closed(kind, line.len()) {
        too_late(kind, open.claim.by, facts)
    } else {
        DraftRuling::by_verdict(open.claim.verdict, rule, question_for_td(kind))
    }
}

/// What in the record shows that there was no such offence.
fn disproof(kind: OffenceKind, side: Side, facts: Facts) -> Option<String> {
    let (sheet, line) = (facts.game.sheet(), facts.line());
    let was_away = facts
        .observations
        .was_away_since(line.len().saturating_sub(2));
    let watched = facts.game.tracker.is_live()
        && !was_away
        && !line.plies_back().take(2).any(|ply| ply.made.recovered);
    let start = match line.len() {
        0 => facts.game.sensors.board.sensed(),
        _ => line.up_to(0).position().board(),
    };
    Some(match kind {
        IllegalMove if watched => {
            format!("The record shows no illegal move by {side} that can still be claimed.")
        }
        DisplacedPieces if watched => {
            format!("The record shows the pieces in order when {side} pressed.")
        }
        WrongSetup if !sheet.is_given() && *start == Board::new() => {
            "The pieces were set up rightly.".to_owned()
        }
        ClockSetting if facts.setting.is_known_right(facts.game) => {
            "The clock started with the right times.".to_owned()
        }
        _ => return None,
    })
}

fn question_for_td(kind: OffenceKind) -> &'static str {
    match kind {
        TouchMove => {
            "The record shows no lift that binds, but a touch can leave no trace. Was a piece touched?"
        }
        MoveChanged => {
            "The record shows no change after the press, and cannot show when a finger left a piece. Was it let go?"
        }
        WrongSetup => {
            "The record does not show how the game started. Were the pieces set up wrongly?"
        }
        ClockSetting => {
            "The record cannot show what the clock should have started with, or did. Was it set wrongly?"
        }
        IllegalMove | DisplacedPieces => {
            "The board was not being followed at the time. Is the claim right?"
        }
        _ => "Sensors cannot see conduct. Did it happen?",
    }
}

/// Whether the line's last move put a king beside the other.
fn is_king_trap(line: &Line) -> bool {
    line.last().is_some_and(|ply| {
        let other = line.position().board().king_of(!ply.side().color());
        ply.piece().is_some_and(|piece| piece.role == Role::King)
            && other.is_some_and(|king| king.distance(ply.mv().to) == 1)
    })
}
