//! Claims of a draw.

use super::{Facts, OpenClaim, counts};
use crate::chess::{BySide, Side};
use crate::events::{Claim, NewClock, Verdict};
use crate::rules::{DrawKind, Endgame, LosingChances, LosingChancesBar, in_words};
use crate::rulings::decisions::WrittenMove;
use crate::rulings::draft::{DraftRuling, OpenPoint};
use crate::rulings::fact::Fact;
use crate::rulings::timekeeping::moves_completed;
use crate::time::display;

const NO_SUCH_DRAW: &str = "This book has no such draw.";
const IS_A_DRAW: &str = "From what the players show, is it a draw?";

pub fn rule_on(kind: DrawKind, open: &OpenClaim, facts: Facts) -> DraftRuling {
    let (book, claim) = (facts.book(), open.claim);
    if facts.decisions.is_over() && open.overruled.is_none() {
        return DraftRuling::game_over(book);
    }
    let found = match Endgame::of(kind) {
        _ if !book.draws.allows(kind) => DraftRuling::denied(book.draws.rule(kind), NO_SUCH_DRAW),
        Some(endgame) => find_endgame(endgame, kind, claim, facts),
        None if kind == DrawKind::LosingChances => find_losing_chances(claim, facts),
        None => counts::find(kind, claim, facts),
    };
    let mut draft = open.finding(found, book);
    draft.close_draw_claim(kind, claim.by, facts.line().position(), book);
    if draft.upheld == Some(false)
        && draft.result().is_none()
        && let Some(written) = counts::written_move(kind, claim, facts)
    {
        let position = facts.line().position();
        let rule = (book.draws.written_move_rule.as_deref()).unwrap_or(book.draws.rule(kind));
        draft.add(format!(
            "{} must now play the written move, {} (rule {rule}).",
            claim.by,
            position.numbered(written)
        ));
        draft.effect.written_move = Some(WrittenMove {
            ply: facts.line().len() + 1,
            position: position.clone(),
            mv: written,
            rule: rule.to_owned(),
        });
    }
    if kind == DrawKind::Threefold && book.draws.allows(kind) {
        draft.occurrences = counts::repeated_positions(claim, facts);
    }
    draft
}

fn find_losing_chances(claim: Claim, facts: Facts) -> DraftRuling {
    let (rules, by) = (&facts.book().draws.losing_chances, claim.by);
    let next_move = moves_completed(facts.line(), by).saturating_add(1);
    let sudden_death = facts.game.terms.moves_due(by, next_move).is_none();
    let left = facts.game.clock().map_or(0, |reading| reading.left[by]);
    let barred = |reason: String| DraftRuling::denied(&rules.rule, reason);
    match rules.bar(sudden_death, facts.decisions.per_move(by, facts.game), left) {
        Some(bar) => barred(why_barred(bar, rules)),
        None if facts.fallen(by).is_some_and(|it| it.moves_due.is_none()) => {
            barred(format!("{by}'s flag has fallen, so it is too late."))
        }
        None if facts.game.tracker.is_live() && !facts.has_the_move(by) => barred(format!(
            "Only the player on move may claim, and that is {}.",
            !by
        )),
        None if claim.verdict == Some(Verdict::Unclear) => delay_clock(by, rules, facts),
        None => {
            let seen = match facts.game.clock() {
                Some(_) => format!("{by} has {} left, and may claim.", display(left)),
                None => format!(
                    "No clock is being read: {by} must have under {} left, and the flag up.",
                    in_words(rules.under)
                ),
            };
            let fact = Fact::unknown(seen, "Is the claim clearly correct?");
            DraftRuling::on(fact, claim.verdict, &rules.verdict_rule)
        }
    }
}

fn find_endgame(endgame: Endgame, kind: DrawKind, claim: Claim, facts: Facts) -> DraftRuling {
    let (book, position) = (facts.book(), facts.line().position());
    let rule = book.draws.rule(kind);
    if !facts.game.tracker.is_live() {
        let seen = format!(
            "The board differs from the record. The claim needs {}. {}",
            endgame.needs(),
            endgame.burden(claim.by)
        );
        return DraftRuling::on(Fact::unknown(seen, IS_A_DRAW), claim.verdict, rule);
    }
    if endgame
        .examine(&position.setup(), claim.by, book.flag.mating_material)
        .is_none()
    {
        return DraftRuling::denied(rule, format!("The claim needs {}.", endgame.needs()));
    }
    let unclear = claim.verdict == Some(Verdict::Unclear);
    let verdict = claim.verdict.filter(|_| !unclear);
    DraftRuling {
        open: verdict.is_none().then(|| OpenPoint::ForcedWin {
            kind,
            claimant: claim.by,
            position: position.clone(),
            unclear,
        }),
        ..DraftRuling::on(
            Fact::unknown(endgame.burden(claim.by), IS_A_DRAW),
            verdict,
            rule,
        )
    }
}

fn why_barred(bar: LosingChancesBar, rules: &LosingChances) -> String {
    let when = match bar {
        LosingChancesBar::NotInBook => return NO_SUCH_DRAW.to_owned(),
        LosingChancesBar::NotSuddenDeath => "in sudden death".to_owned(),
        LosingChancesBar::DelayInUse => "when no delay or increment is in use".to_owned(),
        LosingChancesBar::TooMuchTime => format!("with under {} left", in_words(rules.under)),
    };
    format!("It can be claimed only {when}.")
}

/// The answer to an unclear claim of insufficient losing chances.
fn delay_clock(by: Side, rules: &LosingChances, facts: Facts) -> DraftRuling {
    let clock = facts.game.clock().map(|reading| {
        let mut left = reading.left;
        left[by] = rules.claimants_new_time(left[by]);
        NewClock {
            white_ms: left.white,
            black_ms: left.black,
            delay_ms: rules.unclear_delay,
        }
    });
    let times = match clock {
        Some(it) => format!(
            "{} for White and {} for Black",
            display(it.white_ms),
            display(it.black_ms)
        ),
        None => format!(
            "half {by}'s time, {} at most, and all {}'s",
            in_words(rules.unclear_at_most),
            !by
        ),
    };
    let reason = format!(
        "The claim is unclear, and counts as a draw offer. If {} declines, set a clock to {times}, \
         with a delay of {}. The moves are then counted toward 50.",
        !by,
        in_words(rules.unclear_delay)
    );
    let mut draft = DraftRuling::denied(&rules.unclear_rule, reason);
    (draft.clock, draft.effect.delay_clock) = (clock, Some(facts.line().len()));
    draft.effect.sets_clock = Some(BySide {
        white: clock.map(|it| it.white_ms),
        black: clock.map(|it| it.black_ms),
    });
    draft
}
