//! Results that the board gives with no claim: mate, stalemate and the automatic draws.

use shakmaty::Bitboard;

use super::conclusion::Conclusion;
use super::docket::{Course, Entry};
use super::{Arbiter, GameContext};
use crate::chess::Outcome;
use crate::decoding::{Line, Ply};
use crate::events::{Alert, AlertKind, EndReason, EventSink};
use crate::rules::{Book, Declared, Draws, is_dead};

const SEVENTY_FIVE_MOVES: u32 = 150;
pub const FIFTY_MOVES: u32 = 100;

/// A draw that needs no claim, and whose conditions are met.
struct DueDraw<'a> {
    fact: &'static str,
    rule: &'a str,
    /// How it ends the game, if the book does not leave that to the TD.
    at_once: Option<EndReason>,
}

impl Arbiter {
    /// Looks at the position that the record has just come to.
    pub(super) fn notice_ending(&mut self, line: &Line, game: GameContext, clerk: &mut EventSink) {
        let Some(ply) = line.last().filter(|_| !self.is_over()) else {
            return;
        };
        let mut due = automatic_draws(line, &game.book().draws);
        due.extend(lasting_illegal_position(line, game.book()));
        due.extend(self.delay_clock_count(line, &game.book().draws));
        let ending =
            mate_or_stalemate(line, ply).or_else(|| due.iter().find_map(DueDraw::conclusion));
        match ending {
            Some(conclusion) => {
                self.note_mate_after_flag(ply, game, clerk);
                self.decisions.declare(conclusion);
            }
            None => self.suggest_draws(&due, line, game, clerk),
        }
    }

    /// The plies that count toward 50 moves, once a delay clock has been put on the game.
    pub fn fifty_move_count(&self, line: &Line) -> Option<u32> {
        let since = line.len().saturating_sub(self.decisions.delay_clock()?);
        Some(since.min(line.position().halfmoves()))
    }

    fn delay_clock_count<'a>(&self, line: &Line, draws: &'a Draws) -> Option<DueDraw<'a>> {
        (self.fifty_move_count(line)? >= FIFTY_MOVES).then_some(DueDraw {
            fact: "Fifty moves each have been made on the delay clock with no capture or pawn move.",
            rule: &draws.losing_chances.unclear_rule,
            at_once: None,
        })
    }

    /// Tells the TD of each draw that has become due, and ends the notices of those that are not.
    fn suggest_draws(
        &mut self,
        due: &[DueDraw],
        line: &Line,
        game: GameContext,
        clerk: &mut EventSink,
    ) {
        let is_past = |entry: &Entry| {
            entry.kind == AlertKind::DrawDue && !due.iter().any(|it| it.is_in(entry))
        };
        self.docket.set_course(is_past, Course::Over);
        for draw in due {
            if !self.docket.entries().any(|entry| draw.is_in(entry)) {
                let mut notice =
                    Alert::notice(AlertKind::DrawDue, line.len(), draw.fact.to_owned())
                        .advise(&format!("Rule {}: the TD may declare a draw.", draw.rule));
                notice.rule = Some(draw.rule.to_owned());
                self.raise_notice(notice, game, clerk);
            }
        }
    }
}

impl DueDraw<'_> {
    fn conclusion(&self) -> Option<Conclusion> {
        let text = format!("{} It is a draw (rule {}).", self.fact, self.rule);
        Some(Conclusion::new(Outcome::Draw, self.at_once?, text))
    }

    fn is_in(&self, entry: &Entry) -> bool {
        entry.course == Course::Stands && entry.account.starts_with(self.fact)
    }
}

/// How often the line's last position has stood on the board.
pub fn occurrences(line: &Line) -> usize {
    let position = line.position();
    let reversible = line
        .back()
        .take((position.halfmoves() as usize).saturating_add(1));
    reversible
        .filter(|it| it.position().repeats(position))
        .count()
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
            "Neither side can ever mate.",
        ),
        (
            is_fivefold(line, draws),
            &draws.fivefold,
            EndReason::Fivefold,
            "The position has stood five times.",
        ),
        (
            position.halfmoves() >= SEVENTY_FIVE_MOVES,
            &draws.seventy_five_moves,
            EndReason::SeventyFiveMoves,
            "Seventy-five moves each have been made with no capture or pawn move.",
        ),
    ];
    let due = candidates
        .into_iter()
        .filter_map(|(is_met, draw, ending, fact)| {
            (is_met && after_legal_move && draw.declared != Declared::Never).then_some(DueDraw {
                fact,
                rule: &draw.rule,
                at_once: (draw.declared == Declared::AtOnce).then_some(ending),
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
        occurrences(line) >= 5
    }
}

fn lasting_illegal_position<'a>(line: &Line, book: &'a Book) -> Option<DueDraw<'a>> {
    let has_lasted = || line.back().take(2).filter(|it| is_impossible(it)).count() == 2;
    (book.moves.lasting_illegal_position_draws && has_lasted()).then_some(DueDraw {
        fact: "The position is illegal, and the next move has left it so.",
        rule: &book.moves.illegal_position_rule,
        at_once: None,
    })
}

/// Both kings are in check, or a pawn is on the last rank.
fn is_impossible(line: &Line) -> bool {
    let position = line.position();
    let both_in_check =
        position.is_check() && position.clone().with_turn(!position.turn()).is_check();
    both_in_check || (position.shown().pawns() & Bitboard::BACKRANKS).any()
}
