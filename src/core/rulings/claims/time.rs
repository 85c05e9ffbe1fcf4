//! Claims of a win on time.

use super::{Facts, OpenClaim};
use crate::chess::Side;
use crate::events::AlertStatus;
use crate::rules::OffenceKind;
use crate::rulings::draft::DraftRuling;
use crate::time::display;

pub fn rule_on(open: &OpenClaim, facts: Facts) -> DraftRuling {
    let side = open.accused();
    let mut draft = open.finding(find_flag(open, facts), facts.book());
    if draft.upheld == Some(true) {
        let alert = facts.fallen(side).map(|fallen| fallen.alert);
        draft.settle(alert, AlertStatus::Resolved);
        facts
            .flags
            .add_outcome(&mut draft, side, facts.decisions, facts.game);
    }
    draft
}

fn find_flag(open: &OpenClaim, facts: Facts) -> DraftRuling {
    let (rule, side) = (&facts.book().flag.rule, open.accused());
    let ask = |question| DraftRuling::by_verdict(open.claim.verdict, rule, question);
    if let Some(denial) = denial_even_if_down(side, facts) {
        return denial;
    }
    match facts.game.clock() {
        _ if facts.fallen(side).is_some() => {
            DraftRuling::upheld(rule, format!("{side}'s flag has fallen."))
        }
        Some(reading) if reading.flags[side] => ask(
            "The clock shows a flag, but the record has the period's moves made, or the flag \
             dismissed or left from before the game. Has the time run out?",
        ),
        Some(reading) => DraftRuling::denied(
            rule,
            format!("{side} has {} left.", display(reading.left[side])),
        ),
        None => ask("No clock is being read. Has the flag fallen?"),
    }
}

/// The denial, if `side`'s flag cannot be claimed even if it is down.
fn denial_even_if_down(side: Side, facts: Facts) -> Option<DraftRuling> {
    let flag = &facts.book().flag;
    let alert = facts.fallen(side).and_then(|it| facts.alerts.get(it.alert));
    let stands = alert.is_some_and(|alert| facts.can_act_on(alert));
    let is_illegal = |kind| {
        matches!(
            kind,
            OffenceKind::IllegalMove | OffenceKind::DisplacedPieces
        )
    };
    match facts.decisions.conclusion().filter(|_| !stands) {
        Some(end) if alert.is_some() && end.is_on_the_board() => {
            let reason = format!("{} That came before the claim, and stands.", end.text);
            Some(DraftRuling::denied(&flag.late_mate_rule, reason))
        }
        Some(_) => Some(DraftRuling::game_over(facts.book())),
        None if flag.illegal_mover_cannot_win
            && facts.decisions.pending_against(!side).any(is_illegal) =>
        {
            let reason = format!(
                "{}'s illegal move has been claimed, and that goes first.",
                !side
            );
            Some(DraftRuling::denied(&flag.illegal_mover_rule, reason))
        }
        None => None,
    }
}
