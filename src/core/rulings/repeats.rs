//! Whether a claim or a penalty is about something that has been decided already. A second tap and a
//! second TD send it under a new id, so only what it is about can tell.

use super::alert_log::{LoggedAlert, SubjectState};
use super::claims::{Facts, effect_if_upheld};
use super::decisions::{Decision, Occasion};
use crate::chess::Side;
use crate::events::{Action, Claim};
use crate::ids::{AlertId, RulingId};
use crate::rules::{OffenceKind, Penalty};

/// How a claim or a penalty stands to the decisions before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Precedent {
    None,
    /// The same has been decided, or waits for the TD.
    Same,
    /// This ruling on the same claim is out of date, and gives way to a new one.
    Outdated(RulingId),
    /// Something else has been decided, which the TD may not know. The text says what.
    Conflict(&'static str),
}

pub fn of_claim(claim: Claim, action: &Action, facts: Facts) -> Precedent {
    let upheld = effect_if_upheld(claim, facts);
    let offence = upheld.offence.map(|it| (it.side, it.kind));
    let is_same_matter = |(it, occasion): &(&Decision, Occasion)| {
        it.ruling
            .is_some_and(|(_, it)| (it.by, it.kind) == (claim.by, claim.kind))
            || occasion.alert.is_some_and(|it| Some(it) == upheld.alert())
            || it
                .effect
                .offence
                .is_some_and(|it| Some((it.side, it.kind)) == offence)
    };
    let Some((earlier, occasion)) = facts.decisions.standing().find(is_same_matter) else {
        return match was_overtaken_by_a_result(claim, action, facts) {
            true => Precedent::Same,
            false => Precedent::None,
        };
    };
    let is_new_alert = is_other_incident(upheld.alert(), occasion, facts);
    let is_further = is_new_alert || is_known(occasion, action);
    let Some((ruling, first)) = earlier.ruling else {
        return match !is_further && is_same_turn(earlier, occasion, action) {
            true => Precedent::Same,
            false => Precedent::None,
        };
    };
    let has_new_finding = claim.verdict.is_some() && claim.verdict != first.verdict;
    let has_new_move = claim.written.is_some() && claim.written != first.written;
    if earlier.is_waiting() {
        let is_now_to_bind = first.pending && !claim.pending;
        match is_further || has_new_finding || has_new_move || is_now_to_bind {
            true if is_new_alert && occasion.alert.is_some() => Precedent::None,
            true => Precedent::Outdated(ruling),
            false => Precedent::Same,
        }
    } else if is_further || has_new_move || !is_same_turn(earlier, occasion, action) {
        Precedent::None
    } else if !has_new_finding {
        Precedent::Same
    } else if claim.pending {
        Precedent::Conflict("a ruling on that claim is in force")
    } else {
        Precedent::Outdated(ruling)
    }
}

/// Whether this claim has had a ruling already, which a TD's result has since made needless.
fn was_overtaken_by_a_result(claim: Claim, action: &Action, facts: Facts) -> bool {
    let decisions = facts.decisions;
    let ids = decisions.ruling_statuses().map(|it| it.id);
    let overtaken = ids.filter(|&id| decisions.is_over() && decisions.is_overtaken(id));
    overtaken.filter_map(|id| decisions.ruling(id)).any(|it| {
        let is_same = it.ruling.is_some_and(|(_, first)| first == claim);
        let is_repeated = |at| is_same_turn(it, at, action) && !is_known(at, action);
        is_same && it.effect.occasion.is_some_and(is_repeated)
    })
}

/// `kind` is what the book counts the offence as. With no `penalty`, the book's is meant.
pub fn of_penalty(
    side: Side,
    kind: OffenceKind,
    penalty: Option<Penalty>,
    action: &Action,
    facts: Facts,
) -> Precedent {
    let earlier = facts.decisions.standing().find_map(|(it, occasion)| {
        let counted = it.effect.offence?;
        (!it.is_waiting() && (counted.side, counted.kind) == (side, kind))
            .then_some((it, occasion, counted))
    });
    let Some((earlier, occasion, counted)) = earlier else {
        return Precedent::None;
    };
    let alert = alert_penalised(side, kind, action, facts).map(|it| it.id);
    if is_other_incident(alert, occasion, facts) || is_known(occasion, action) {
        return Precedent::None;
    }
    let by_book = facts.game.book().offences[kind].penalty(counted.earlier);
    let is_same_penalty =
        penalty.unwrap_or(by_book) == earlier.effect.chosen_penalty.unwrap_or(by_book);
    match is_same_turn(earlier, occasion, action) {
        true if is_same_penalty => Precedent::Same,
        // Two breaches that have no name need not be one.
        true if kind == OffenceKind::Other => Precedent::None,
        true => Precedent::Conflict("that offence has been given another penalty"),
        false if occasion.alert.is_some() => {
            Precedent::Conflict("the only such offence on record has been penalised")
        }
        false => Precedent::None,
    }
}

/// The alert that a penalty is for: of those that its TD could have seen, the earliest that can be
/// claimed, or else the latest.
pub fn alert_penalised<'a>(
    side: Side,
    kind: OffenceKind,
    action: &Action,
    facts: Facts<'a>,
) -> Option<&'a LoggedAlert> {
    let seen = || {
        let alerts =
            (facts.alerts).unsettled_against(side, kind, facts.decisions, facts.game.book());
        alerts.filter(|it| it.was_raised_by(action.ply) && it.subject != SubjectState::Misread)
    };
    seen()
        .find(|it| it.is_claimable())
        .or_else(|| seen().next_back())
}

/// Whether `alert` reports something that the decision of that `occasion` was not about.
fn is_other_incident(alert: Option<AlertId>, occasion: Occasion, facts: Facts) -> bool {
    let other = alert.filter(|&it| Some(it) != occasion.alert);
    other.and_then(|it| facts.alerts.get(it)).is_some_and(|it| {
        it.is_claimable() || occasion.alert.is_some_and(|earlier| it.id > earlier)
    })
}

fn is_known(occasion: Occasion, action: &Action) -> bool {
    action.again_after.is_some_and(|known| occasion.at <= known)
}

/// Whether the game, as the TD saw it, has not gone on. An offender must move again to offend again,
/// so one reply does not count.
fn is_same_turn(earlier: &Decision, occasion: Occasion, action: &Action) -> bool {
    action.ply <= occasion.plies + u32::from(earlier.effect.offence.is_some())
}
