//! Claims of a draw.

use super::{Facts, OpenClaim};
use crate::chess::Side;
use crate::decoding::{Line, ObservedMove, Ply};
use crate::events::{Claim, NewClock, Verdict};
use crate::rules::{DrawKind, Endgame, LosingChances, LosingChancesBar, in_words};
use crate::rulings::draft::{DraftRuling, OpenPoint};
use crate::rulings::endings::{FIFTY_MOVES, occurrences};
use crate::rulings::timekeeping::moves_completed;
use crate::time::display;

const NO_SUCH_DRAW: &str = "This book has no such draw.";

pub fn rule_on(kind: DrawKind, open: &OpenClaim, facts: Facts) -> DraftRuling {
    let (book, claim) = (facts.book(), open.claim);
    if facts.decisions.is_over() && open.overruled.is_none() {
        return DraftRuling::game_over(book);
    }
    let found = match Endgame::of(kind) {
        _ if !book.draws.allows(kind) => DraftRuling::denied(book.draws.rule(kind), NO_SUCH_DRAW),
        Some(endgame) => find_endgame(endgame, kind, claim, facts),
        None if kind == DrawKind::LosingChances => find_losing_chances(claim, facts),
        None => find_by_count(kind, claim, facts),
    };
    let mut draft = open.finding(found, book);
    draft.close_draw_claim(kind, claim.by, facts.line().position(), book);
    draft
}

fn find_losing_chances(claim: Claim, facts: Facts) -> DraftRuling {
    let (rules, by) = (&facts.book().draws.losing_chances, claim.by);
    let next_move = moves_completed(facts.line(), by).saturating_add(1);
    let sudden_death = facts.game.terms.moves_due(by, next_move).is_none();
    let left = facts.game.clock().map_or(0, |reading| reading.left[by]);
    match rules.bar(sudden_death, facts.decisions.per_move(by, facts.game), left) {
        Some(bar) => DraftRuling::denied(&rules.rule, why_barred(bar, rules)),
        None if claim.verdict == Some(Verdict::Unclear) => delay_clock(by, rules, facts),
        None => {
            let question = "Is the claim clearly correct, clearly incorrect, or unclear?";
            DraftRuling::by_verdict(claim.verdict, &rules.verdict_rule, question)
        }
    }
}

/// The finding on a repetition or on the 50 moves, which the record can count.
fn find_by_count(kind: DrawKind, claim: Claim, facts: Facts) -> DraftRuling {
    let (draws, line) = (&facts.book().draws, facts.line());
    let rule = draws.rule(kind);
    if let Some(reason) = why_not_entitled(claim.by, facts) {
        return DraftRuling::denied(rule, reason);
    }
    let may_declare_move = draws.claimant_must_have_move && line.position().turn() == claim.by;
    let question = if !makes_count(kind, line) {
        if may_declare_move && one_move_makes_count(kind, facts) {
            "One more move could make the count. Has the claimant declared such a move?"
        } else if has_gap(facts) {
            "Some moves were not seen, so the count may be short. Do the scoresheets make it?"
        } else {
            return DraftRuling::denied(rule, count_in_words(kind, line));
        }
    } else if kind == DrawKind::Threefold && draws.threefold_called_aloud {
        "Were the repetitions called aloud?"
    } else {
        return DraftRuling::upheld(rule, count_in_words(kind, line));
    };
    let mut draft = DraftRuling::by_verdict(claim.verdict, rule, question);
    draft.sentences.insert(0, count_in_words(kind, line));
    draft
}

/// Whether moves that would count may be missing from the record.
fn has_gap(facts: Facts) -> bool {
    let line = facts.line();
    let first = line.len().saturating_sub(line.position().halfmoves());
    !facts.game.tracker.is_live()
        || facts.observations.was_away_since(first)
        || line.plies_beyond(first).any(|ply| ply.made.recovered)
        || line.beyond(first).into_iter().any(Line::is_rearranged)
}

/// Why `by` may not claim by count just now, whatever the count is.
fn why_not_entitled(by: Side, facts: Facts) -> Option<String> {
    let (draws, line) = (&facts.book().draws, facts.line());
    let on_move = line.position().turn() == by;
    let yet_to_press = !on_move && !line.last().is_none_or(Ply::is_pressed);
    if draws.claimant_must_have_move && !on_move && !yet_to_press {
        Some(format!(
            "Only the player on move may claim, and that is {}.",
            !by
        ))
    } else if draws.touch_forfeits_claim && (yet_to_press || (on_move && facts.has_touched())) {
        Some(format!(
            "{by} has touched a piece, and so cannot claim on this move."
        ))
    } else {
        None
    }
}

fn find_endgame(endgame: Endgame, kind: DrawKind, claim: Claim, facts: Facts) -> DraftRuling {
    let (book, position) = (facts.book(), facts.line().position());
    let rule = book.draws.rule(kind);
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
        ..DraftRuling::by_verdict(verdict, rule, &endgame.burden(claim.by))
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
    draft
}

fn makes_count(kind: DrawKind, line: &Line) -> bool {
    match kind {
        DrawKind::Threefold => occurrences(line) >= 3,
        _ => line.position().halfmoves() >= FIFTY_MOVES,
    }
}

fn count_in_words(kind: DrawKind, line: &Line) -> String {
    let times = match (kind, occurrences(line)) {
        (DrawKind::Threefold, 1) => "once".to_owned(),
        (DrawKind::Threefold, 2) => "twice".to_owned(),
        (DrawKind::Threefold, times) => format!("{times} times"),
        _ => {
            let plies = line.position().halfmoves();
            return format!(
                "Half-moves with no capture or pawn move: {plies}, of the {FIFTY_MOVES} needed."
            );
        }
    };
    format!(
        "This position has stood {times} with the same side to move and the same castling and en passant rights."
    )
}

fn one_move_makes_count(kind: DrawKind, facts: Facts) -> bool {
    let line = facts.line();
    let after = |mv| line.then(ObservedMove::recovered(mv, facts.game.sensors.now));
    line.position()
        .legal_moves()
        .any(|mv| makes_count(kind, &after(mv)))
}
