//! Claims of a win on time.

use super::{Facts, OpenClaim};
use crate::chess::Side;
use crate::events::{AlertStatus, Verdict};
use crate::rules::OffenceKind::{DisplacedPieces, IllegalMove};
use crate::rulings::draft::DraftRuling;
use crate::rulings::fact::Fact;
use crate::rulings::flags::{FallenFlag, is_clock_side_a_guess};
use crate::rulings::timekeeping::{LAST_SECONDS, moves_completed};
use crate::time::display;

pub fn rule_on(open: &OpenClaim, facts: Facts) -> DraftRuling {
    let (book, side) = (facts.book(), open.accused());
    let bar = denial_even_if_down(side, facts);
    let is_barred = bar.is_some();
    // Only a claim that must wait for another leaves the flag to be claimed again once it is denied.
    let must_wait = own_illegal_move(open.claim.by, facts).is_some()
        || awaits_ruling_against(open.claim.by, facts);
    let found = || {
        DraftRuling::on(
            lost_on_time(side, facts),
            open.claim.verdict,
            &book.flag.rule,
        )
    };
    let mut draft = open.finding(bar.unwrap_or_else(found), book);
    let fallen = facts.fallen(side);
    let alert = fallen
        .and_then(|it| facts.alerts.get(it.alert))
        .map(|it| it.id);
    let is_tds_finding = open.overruled.is_some() || open.claim.verdict == Some(Verdict::Correct);
    if draft.upheld == Some(true) && !is_tds_finding && is_material_unknown(side, facts) {
        draft.upheld = None;
        draft.add(format!(
            "The record has lost the game, so it cannot say whether {} has mating material. Enter \
             the result: a win if so, and a draw if not (rule {}).",
            !side, book.flag.mating_material_rule
        ));
    } else if draft.upheld == Some(true) {
        // The flag may have been taken for the wrong side's.
        let misnamed = facts
            .fallen(!side)
            .filter(|_| is_clock_side_a_guess(facts.game));
        draft.settle(alert.or(misnamed.map(|it| it.alert)), AlertStatus::Resolved);
        facts
            .flags
            .add_outcome(&mut draft, side, facts.decisions, facts.game);
    } else if draft.upheld == Some(false) && !is_barred {
        if let Some(due) = fallen
            .and_then(|it| it.moves_due)
            .filter(|_| facts.fallen(!side).is_none())
        {
            draft.settle(alert, AlertStatus::Dismissed);
            penalise_wrong_claim(&mut draft, open.claim.by, due, facts);
        } else if !must_wait {
            draft.settle(alert, AlertStatus::Dismissed);
        }
    } else if draft.upheld == Some(false) && !must_wait && !facts.decisions.is_over() {
        draft.settle(alert, AlertStatus::Lapsed);
    }
    draft
}

/// Whether pieces may have been taken unseen, before `side`'s flag fell.
fn is_material_unknown(side: Side, facts: Facts) -> bool {
    let (game, board) = (facts.game, &facts.game.sensors.board);
    let is_as_recorded = board.is_present()
        && board.sensed().material() == facts.line().position().shown().material();
    facts.fallen(side).is_some_and(|it| it.was_unfollowed)
        && facts.fallen(!side).is_none()
        && !game.tracker.is_live()
        && !is_as_recorded
}

/// What follows, in some books, from a denied claim that a period's moves were not made.
fn penalise_wrong_claim(draft: &mut DraftRuling, by: Side, due: u32, facts: Facts) {
    let book = facts.book();
    if let Some(wrong) = &book.flag.wrong_claim {
        draft.add(format!(
            "Play goes on, and no further claim on time can be made for the period that ends at \
             move {due} (rule {}).",
            wrong.rule
        ));
        draft.penalise(by, wrong.penalty, facts.line().position(), book);
        draft.effect.closes_period = Some(due);
    }
}

/// Whether `side` has run out of time, in a way that the opponent can win by.
fn lost_on_time(side: Side, facts: Facts) -> Fact {
    let fact = match facts.fallen(side) {
        Some(fallen) => fell_too_soon(side, fallen, facts),
        None => flag_with_no_alert(side, facts),
    };
    match own_illegal_move(!side, facts) {
        Some(account) => fact.and(Fact::unknown(
            format!(
                "{account} That can still be claimed, and then {} cannot win on time (rule {}).",
                !side,
                facts.book().flag.illegal_mover_rule
            ),
            format!("Is {side} making no claim of their own?"),
        )),
        None => fact,
    }
}

/// What `claimant` did, if that is an illegal move which the book lets go before their flag claim.
fn own_illegal_move(claimant: Side, facts: Facts<'_>) -> Option<&str> {
    let alerts = [IllegalMove, DisplacedPieces].map(|kind| facts.alerts_against(claimant, kind));
    let alert = alerts.into_iter().flatten().find(|it| it.is_claimable())?;
    facts
        .book()
        .flag
        .waits_for_illegal_claim
        .then_some(&alert.account)
}

fn fell_too_soon(side: Side, fallen: &FallenFlag, facts: Facts) -> Fact {
    let (game, flag) = (facts.game, &facts.book().flag);
    let seen = format!("{side}'s flag has fallen.");
    let has_time = game
        .clock()
        .is_some_and(|it| it.flags[side] && it.left[side] > LAST_SECONDS);
    match fallen.moves_due {
        None if has_time && game.terms.time_control.is_none() => flag_with_no_alert(side, facts),
        _ if is_clock_side_a_guess(game) => Fact::Proved(format!(
            "{seen} With no move made, that side of the clock is only taken to be {side}'s: check it."
        )),
        // With both flags down, nobody wins by a scoresheet.
        Some(due) if flag.scoresheets_decide && facts.fallen(!side).is_none() => Fact::unknown(
            format!(
                "{seen} The board's count is short of move {due}, but only a scoresheet proves \
                 that (rule {}).",
                flag.scoresheets_rule
            ),
            format!(
                "Does {}'s scoresheet show that {side} had not completed move {due}?",
                !side
            ),
        ),
        Some(due) if !facts.observations.knows_move_number(game) => Fact::unknown(
            format!("{seen} The board's count is short of move {due}, but it spans a gap."),
            format!("Do the scoresheets show that {side} had not completed move {due}?"),
        ),
        _ => Fact::Proved(seen),
    }
}

fn flag_with_no_alert(side: Side, facts: Facts) -> Fact {
    let game = facts.game;
    let Some(reading) = game.clock() else {
        return flag_on_unread_clock(side, facts);
    };
    if is_clock_side_a_guess(game) && facts.fallen(!side).is_some() {
        let seen =
            "A flag has fallen. With no move made, which side of the clock is whose is a guess.";
        return Fact::unknown(seen, format!("Is it {side}'s flag?"));
    }
    if !reading.flags[side] && game.sensors.limits().is_some_and(|it| !it.flags) {
        return flag_on_unread_clock(side, facts);
    }
    let left = format!("{side} has {} left.", display(reading.left[side]));
    let question = format!("Did {side}'s time run out before the period's moves were made?");
    match facts.timekeeping.period_end(side) {
        Some(end) if end.is_clear && facts.observations.knows_move_number(game) => {
            let due = end.due;
            match reading.flags[side] && reading.left[side] <= 0 {
                true => Fact::Disproved(format!("{side} had completed move {due} in time.")),
                false => Fact::Disproved(left),
            }
        }
        Some(end) => {
            let due = end.due;
            let seen = format!("The record cannot show whether move {due} came before the flag.");
            Fact::unknown(format!("{left} But a period has run out. {seen}"), question)
        }
        _ if !reading.flags[side] => Fact::Disproved(left),
        _ if game.terms.time_control.is_none() && reading.left[side] > LAST_SECONDS => {
            let seen = "The clock shows the flag of a period, but no time control was given.";
            Fact::unknown(format!("{seen} {left}"), question)
        }
        _ => Fact::unknown(
            "The clock shows a flag, but it was dismissed or left from before the game.",
            "Has the time run out?",
        ),
    }
}

/// Whether an illegal move by `claimant` has been claimed, in a book where that goes before a flag.
fn awaits_ruling_against(claimant: Side, facts: Facts) -> bool {
    let is_illegal = |kind| matches!(kind, IllegalMove | DisplacedPieces);
    facts.book().flag.illegal_mover_cannot_win
        && facts.decisions.pending_against(claimant).any(is_illegal)
}

/// The question for a table whose flags cannot be read. It names all that a win would need.
fn flag_on_unread_clock(side: Side, facts: Facts) -> Fact {
    let (game, flag) = (facts.game, &facts.book().flag);
    let next_move = moves_completed(facts.line(), side).saturating_add(1);
    let too_soon = match game.terms.moves_due(side, next_move) {
        Some(due) if flag.scoresheets_decide => {
            format!(
                " before move {due} was completed, by {}'s scoresheet",
                !side
            )
        }
        Some(due) => format!(" before move {due} was completed"),
        None => String::new(),
    };
    let mut seen = match game.clock() {
        Some(_) => "The clock is read through a source that does not show every flag.",
        None => "No clock is being read.",
    }
    .to_owned();
    if flag.claimant_needs_time {
        let rule = &flag.both_flags_rule;
        seen += &format!(" If both flags are down, nobody wins on time (rule {rule}).");
    }
    Fact::unknown(seen, format!("Has {side}'s flag fallen{too_soon}?"))
}

/// The denial, if `side`'s flag cannot be claimed even if it is down.
fn denial_even_if_down(side: Side, facts: Facts) -> Option<DraftRuling> {
    let (flag, fallen) = (&facts.book().flag, facts.fallen(side));
    let alert = fallen.and_then(|it| facts.alerts.get(it.alert));
    let stands = alert.is_some_and(|alert| facts.can_act_on(alert));
    let closed = facts.decisions.closed_period().filter(|&due| match fallen {
        Some(fallen) => fallen.moves_due == Some(due),
        None => moves_completed(facts.line(), side) < due,
    });
    match facts.decisions.conclusion().filter(|_| !stands) {
        Some(end) if alert.is_some() && end.is_on_the_board() => {
            let reason = format!("{} That came before the claim, and stands.", end.text);
            Some(DraftRuling::denied(&flag.late_mate_rule, reason))
        }
        Some(_) => Some(DraftRuling::game_over(facts.book())),
        None if awaits_ruling_against(!side, facts) => {
            let reason = format!(
                "{}'s illegal move has been claimed, and that goes first.",
                !side
            );
            Some(DraftRuling::denied(&flag.illegal_mover_rule, reason))
        }
        None => closed.zip(flag.wrong_claim.as_ref()).map(|(due, wrong)| {
            let reason = format!("A claim for the period that ends at move {due} has been denied.");
            DraftRuling::denied(&wrong.rule, reason)
        }),
    }
}
