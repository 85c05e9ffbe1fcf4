//! Claims of a draw by repetition or by the 50 moves, which the record can count.

use super::Facts;
use super::sightings::{board_fit, differences_in_words};
use crate::chess::{Move, Side};
use crate::decoding::{Line, ObservedMove, Ply};
use crate::events::{Claim, Occurrence};
use crate::rules::DrawKind;
use crate::rulings::draft::DraftRuling;
use crate::rulings::endings::{FIFTY_MOVES, occurrences};
use crate::rulings::fact::Fact;
use crate::rulings::observations::was_joined_late;
use crate::violations::listed;

/// The most occurrences of a position that a ruling shows.
const MAX_SHOWN: usize = 5;

pub fn find(kind: DrawKind, claim: Claim, facts: Facts) -> DraftRuling {
    let draws = &facts.book().draws;
    if let Some(reason) = why_not_entitled(claim.by, facts) {
        return DraftRuling::denied(draws.rule(kind), reason);
    }
    let mut fact = count_is_made(kind, claim, facts);
    if kind == DrawKind::Threefold && draws.threefold_called_aloud {
        fact = match fact {
            Fact::Proved(seen) => Fact::unknown(seen, "Were the repetitions called aloud?"),
            Fact::Unknown { seen, .. } => {
                Fact::unknown(seen, "Has it stood three times, and was that called aloud?")
            }
            disproved => disproved,
        };
    }
    DraftRuling::on(fact, claim.verdict, draws.rule(kind))
}

/// The move that the claimant has written down, if the book lets a claim rest on one.
pub fn written_move(kind: DrawKind, claim: Claim, facts: Facts) -> Option<Move> {
    let text = claim.written.filter(|_| may_write(kind, claim.by, facts))?;
    match facts.line().position().moves_written(&text)[..] {
        [only] => Some(only),
        _ => None,
    }
}

/// Each time that the position of a claimed repetition has stood, the earliest first.
pub fn repeated_positions(claim: Claim, facts: Facts) -> Vec<Occurrence> {
    let line = claimed_line(DrawKind::Threefold, claim, facts);
    let occurrence = |stood: &Line| Occurrence {
        after: stood.last().map(Ply::written),
        uci: stood.last().map(Ply::uci),
        fen: stood.position().fen_text(),
        is_written: stood.len() > facts.line().len(),
    };
    let mut all: Vec<_> = occurrences(&line).take(MAX_SHOWN).map(occurrence).collect();
    all.reverse();
    all
}

fn may_write(kind: DrawKind, by: Side, facts: Facts) -> bool {
    let draws = &facts.book().draws;
    let has_the_form = match kind {
        DrawKind::Threefold => true,
        DrawKind::FiftyMoves => !draws.fifty_moves_must_be_played,
        _ => false,
    };
    has_the_form && draws.claimant_must_have_move && facts.line().position().turn() == by
}

fn after(mv: Move, facts: Facts) -> Line {
    let now = facts.game.sensors.now;
    facts.line().then(ObservedMove::recovered(mv, now))
}

/// The record, with the written move after it if the claim needs that.
fn claimed_line(kind: DrawKind, claim: Claim, facts: Facts) -> Line {
    let written = written_move(kind, claim, facts).filter(|_| !makes_count(kind, facts.line()));
    written.map_or_else(|| facts.line().clone(), |mv| after(mv, facts))
}

fn count_is_made(kind: DrawKind, claim: Claim, facts: Facts) -> Fact {
    let (by, on_record) = (claim.by, facts.line());
    let line = claimed_line(kind, claim, facts);
    let written = line.last().filter(|_| line.len() > on_record.len());
    let seen = count_in_words(kind, &line, written);
    if let Some(doubt) = why_unsure(kind, &line, facts) {
        return Fact::unknown(
            format!("{seen} {doubt}"),
            "Do the scoresheets make the count?",
        );
    }
    if makes_count(kind, &line) {
        return Fact::Proved(seen);
    }
    let position = on_record.position();
    let enough = position
        .legal_moves()
        .filter(|&mv| makes_count(kind, &after(mv, facts)));
    let enough: Vec<_> = enough.map(|mv| position.san(mv)).collect();
    if written.is_some() || enough.is_empty() {
        return Fact::Disproved(seen);
    }
    if !may_write(kind, by, facts) {
        let unplayed = claim
            .written
            .map(|_| " A move that is only written down does not count.");
        return Fact::Disproved(seen + unplayed.unwrap_or_default());
    }
    let unread = claim
        .written
        .map(|it| format!(" \"{it}\" is not one of the legal moves."));
    let moves = match kind {
        DrawKind::Threefold => listed(enough, "or"),
        _ => "a move that is no capture or pawn move".to_owned(),
    };
    Fact::unknown(
        format!(
            "{seen} One more move could make the count.{}",
            unread.unwrap_or_default()
        ),
        format!("Has {by} written down and declared {moves}?"),
    )
}

/// Why the record's count of `line` may not be the true one.
fn why_unsure(kind: DrawKind, line: &Line, facts: Facts) -> Option<String> {
    if let Some(fit) = board_fit(facts).filter(|it| it.strays.any()) {
        return Some(differences_in_words(fit));
    }
    // A count that is made rests only on the plies that make it.
    let (is_made, reversible) = (makes_count(kind, line), line.position().halfmoves());
    let first = match occurrences(line).nth(2) {
        Some(third_last) if kind == DrawKind::Threefold => third_last.len(),
        _ if is_made => line.len().saturating_sub(FIFTY_MOVES),
        _ => line.len().saturating_sub(reversible),
    };
    let has_unseen_past =
        was_joined_late(facts.game) || (kind == DrawKind::Threefold && reversible > line.len());
    if facts.observations.has_gap_since(first, facts.game) {
        Some(
            "Some moves were not seen, or the position was corrected, so that may be wrong.".into(),
        )
    } else if !is_made && reversible >= line.len() && has_unseen_past {
        Some("The moves before the record began were not seen, so that may be short.".into())
    } else {
        None
    }
}

/// Why `by` may not claim by count just now, whatever the count is.
fn why_not_entitled(by: Side, facts: Facts) -> Option<String> {
    let (draws, line) = (&facts.book().draws, facts.line());
    if !facts.game.tracker.is_live() {
        return None; // The record does not know whose move it is.
    }
    let on_move = line.position().turn() == by;
    if draws.claimant_must_have_move && !facts.has_the_move(by) {
        Some(format!(
            "Only the player on move may claim, and that is {}.",
            !by
        ))
    } else if draws.touch_forfeits_claim
        && facts.has_the_move(by)
        && (!on_move || facts.has_touched())
    {
        Some(format!(
            "{by} has touched a piece, and so cannot claim on this move."
        ))
    } else {
        None
    }
}

fn makes_count(kind: DrawKind, line: &Line) -> bool {
    match kind {
        DrawKind::Threefold => occurrences(line).count() >= 3,
        _ => line.position().halfmoves() >= FIFTY_MOVES,
    }
}

fn count_in_words(kind: DrawKind, line: &Line, written: Option<&Ply>) -> String {
    let with = written.map(|ply| format!("With the written move, {}: ", ply.written()));
    let with = with.unwrap_or_default();
    if kind != DrawKind::Threefold {
        let plies = line.position().halfmoves();
        return format!(
            "{with}Half-moves with no capture or pawn move: {plies}, of the {FIFTY_MOVES} needed."
        );
    }
    let when = |line: &Line| match line.last() {
        Some(ply) => format!("after {}", ply.written()),
        None => "at the start".to_owned(),
    };
    let mut stood: Vec<_> = occurrences(line).map(when).collect();
    stood.reverse();
    let times = match stood.len() {
        1 => "once".to_owned(),
        2 => "twice".to_owned(),
        times => format!("{times} times"),
    };
    format!(
        "{with}This position has stood {times} with the same side to move and the same castling \
         and en passant rights: {}.",
        listed(stood, "and")
    )
}
