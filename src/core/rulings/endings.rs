//! Results that the board gives with no claim: mate, stalemate and the automatic draws.

use shakmaty::Bitboard;

use super::alert_log::{AlertLog, DueDrawKind, LoggedAlert, SubjectState};
use super::conclusion::Conclusion;
use super::decisions::Decisions;
use super::observations::is_broken_since;
use crate::chess::Outcome;
use crate::decoding::{Line, Ply};
use crate::events::{Alert, AlertKind, EndReason, EventSink};
use crate::rules::{Book, Declared, Draws, WhoActs, is_dead};

// These two are counts of plies.
const SEVENTY_FIVE_MOVES: u32 = 150;
pub const FIFTY_MOVES: u32 = 100;

/// A draw that needs no claim, and whose conditions are met.
pub struct DueDraw<'a> {
    kind: DueDrawKind,
    rule: &'a str,
    /// How it ends the game, if the book does not leave that to the TD.
    at_once: Option<EndReason>,
}

/// The draws whose conditions `line` meets.
pub fn due_draws<'a>(line: &Line, decisions: &Decisions, book: &'a Book) -> Vec<DueDraw<'a>> {
    let left_to_td = |kind, rule| DueDraw {
        kind,
        rule,
        at_once: None,
    };
    let mut due = automatic_draws(line, &book.draws);
    if book.moves.lasting_illegal_position_draws && has_stayed_illegal(line) {
        due.push(left_to_td(
            DueDrawKind::IllegalPosition,
            &book.moves.illegal_position_rule,
        ));
    }
    if decisions
        .fifty_move_count(line)
        .is_some_and(|plies| plies >= FIFTY_MOVES)
    {
        due.push(left_to_td(
            DueDrawKind::DelayClockCount,
            &book.draws.losing_chances.unclear_rule,
        ));
    }
    due
}

/// The result, if `last` has ended the game by mate, by stalemate or by one of the `due` draws.
pub fn conclusion(line: &Line, last: &Ply, due: &[DueDraw]) -> Option<Conclusion> {
    mate_or_stalemate(line, last).or_else(|| due.iter().find_map(DueDraw::conclusion))
}

/// Raises a notice for each draw that has become due, and ends the notices of those that are not.
pub fn suggest_draws(
    due: &[DueDraw],
    line: &Line,
    alerts: &mut AlertLog,
    book: &Book,
    sink: &mut EventSink,
) {
    alerts.mark(SubjectState::Over, |alert| {
        alert.kind == AlertKind::DrawDue && !due.iter().any(|draw| draw.is_subject_of(alert))
    });
    for draw in due {
        if !alerts.iter().any(|alert| draw.is_subject_of(alert)) {
            // The rule on a position that stays illegal leaves the TD no choice.
            let (verb, action) = match draw.kind {
                DueDrawKind::IllegalPosition => ("shall", WhoActs::Intervene),
                _ => ("may", WhoActs::Inform),
            };
            let notice = Alert::notice(AlertKind::DrawDue, line.len(), draw.in_words().to_owned())
                .under(draw.rule)
                .advise(&format!(
                    "Rule {}: the TD {verb} declare a draw.",
                    draw.rule
                ));
            if let Some(logged) = alerts.raise(Alert { action, ..notice }, book, sink) {
                logged.draw = Some(draw.kind);
            }
        }
    }
}

impl DueDraw<'_> {
    fn conclusion(&self) -> Option<Conclusion> {
        let text = format!("{} It is a draw (rule {}).", self.in_words(), self.rule);
        Some(Conclusion::new(Outcome::Draw, self.at_once?, text))
    }

    fn is_subject_of(&self, alert: &LoggedAlert) -> bool {
        let is_same = match alert.draw {
            Some(kind) => kind == self.kind,
            // Release 0.1.0 stored only the rule.
            None => alert.kind == AlertKind::DrawDue && alert.rule.as_deref() == Some(self.rule),
        };
        is_same && alert.subject == SubjectState::Stands
    }

    fn in_words(&self) -> &'static str {
        match self.kind {
            DueDrawKind::DeadPosition => "Neither side can ever mate.",
            DueDrawKind::Fivefold => "The position has stood five times.",
            DueDrawKind::SeventyFiveMoves => {
                "Seventy-five moves each have been made with no capture or pawn move."
            }
            DueDrawKind::IllegalPosition => {
                "The position is illegal, and the next move has left it so."
            }
            DueDrawKind::DelayClockCount => {
                "Fifty moves each have been made on the delay clock with no capture or pawn move."
            }
        }
    }
}

/// Each time that the line's last position has stood on the board, the latest first.
pub fn occurrences(line: &Line) -> impl Iterator<Item = &Line> {
    let position = line.position();
    let reversible = line
        .back()
        .take((position.halfmoves() as usize).saturating_add(1));
    reversible.filter(|it| it.position().repeats(position))
}

fn mate_or_stalemate(line: &Line, last: &Ply) -> Option<Conclusion> {
    let position = line.is_final().then(|| line.position())?;
    let mover = !position.turn();
    let how = if line.is_rearranged() {
        String::new()
    } else {
        format!(" with {}", last.written())
    };
    Some(if position.is_check() {
        Conclusion::new(
            Outcome::win_for(mover),
            EndReason::Checkmate,
            format!("{mover} mates{how}."),
        )
    } else {
        Conclusion::new(
            Outcome::Draw,
            EndReason::Stalemate,
            format!("{mover} gives stalemate{how}."),
        )
    })
}

fn automatic_draws<'a>(line: &Line, draws: &'a Draws) -> Vec<DueDraw<'a>> {
    let position = line.position();
    let after_legal_move = line.last().is_some_and(|ply| ply.legal);
    let candidates = [
        (
            position.to_chess().is_some_and(|chess| is_dead(&chess)),
            &draws.dead_position,
            EndReason::DeadPosition,
            DueDrawKind::DeadPosition,
        ),
        (
            is_fivefold(line, draws),
            &draws.fivefold,
            EndReason::Fivefold,
            DueDrawKind::Fivefold,
        ),
        (
            position.halfmoves() >= SEVENTY_FIVE_MOVES,
            &draws.seventy_five_moves,
            EndReason::SeventyFiveMoves,
            DueDrawKind::SeventyFiveMoves,
        ),
    ];
    // A count of moves across a gap or a corrected position ends no game by itself.
    let is_sure = |kind| {
        let counted_from = match kind {
            DueDrawKind::SeventyFiveMoves => Some(line.len().saturating_sub(SEVENTY_FIVE_MOVES)),
            DueDrawKind::Fivefold => occurrences(line).nth(4).map(Line::len),
            _ => None,
        };
        counted_from.is_none_or(|plies| !is_broken_since(line, plies))
    };
    let due = candidates
        .into_iter()
        .filter_map(|(is_met, draw, ending, kind)| {
            (is_met && after_legal_move && draw.declared != Declared::Never).then_some(DueDraw {
                kind,
                rule: &draw.rule,
                at_once: (is_met && draw.declared == Declared::AtOnce && is_sure(kind))
                    .then_some(ending),
            })
        });
    due.collect()
}

fn is_fivefold(line: &Line, draws: &Draws) -> bool {
    if draws.fivefold_consecutive {
        let cycles = line.back().step_by(4).take(5);
        cycles
            .filter(|it| it.position().repeats(line.position()))
            .count()
            == 5
    } else {
        occurrences(line).count() >= 5
    }
}

/// Whether the position was illegal, and the next move has left it so.
fn has_stayed_illegal(line: &Line) -> bool {
    line.back().take(2).filter(|it| is_impossible(it)).count() == 2
}

/// Whether both kings are in check, or a pawn is on the last rank.
fn is_impossible(line: &Line) -> bool {
    let position = line.position();
    let both_in_check =
        position.is_check() && position.clone().with_turn(!position.turn()).is_check();
    both_in_check || (position.shown().pawns() & Bitboard::BACKRANKS).any()
}
