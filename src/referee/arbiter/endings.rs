//! Results that need no claim: mate, stalemate, the automatic draws and the kings' signal.

use shakmaty::Bitboard;

use super::{Arbiter, Game, Verdict};
use crate::chess::{Outcome, Side};
use crate::referee::clerk::Clerk;
use crate::referee::judging::Incident;
use crate::referee::reading::Line;
use crate::referee::{AlertKind, Ending};
use crate::rules::{AutomaticDraw, Declared, Inquiry, is_dead};

const SEVENTY_FIVE_MOVES: u32 = 150;
pub const FIFTY_MOVES: u32 = 100;

/// How often the line's last position has stood on the board.
pub fn occurrences(line: &Line) -> usize {
    let position = line.position();
    let reversible = line
        .back()
        .take((position.halfmoves() as usize).saturating_add(1));
    reversible
        .filter(|earlier| earlier.position().repeats(position))
        .count()
}

impl Arbiter {
    /// Looks at the position that the record has just come to.
    pub(super) fn notice_ending(&mut self, line: &Line, game: Game, clerk: &mut Clerk) {
        let Some(ply) = line.last().filter(|_| self.verdict().is_none()) else {
            return;
        };
        if line.is_final() {
            let (side, written) = (ply.side(), ply.written());
            self.note_mate_after_flag(ply, game, clerk);
            return self.decisions.declare(if line.position().is_check() {
                Verdict::new(
                    Outcome::win_for(side),
                    Ending::Checkmate,
                    format!("{side} mates with {written}."),
                )
            } else {
                Verdict::new(
                    Outcome::Draw,
                    Ending::Stalemate,
                    format!("{written} is stalemate."),
                )
            });
        }
        if let Some((draw, reason, fact)) = automatic_draw(line, game).filter(|_| ply.legal) {
            if draw.declared == Declared::AtOnce {
                let text = format!("{fact} Rule {}: it is a draw.", draw.rule);
                return self
                    .decisions
                    .declare(Verdict::new(Outcome::Draw, reason, text));
            }
            self.suggest_draw(fact, &draw.rule, line, game, clerk);
        }
        let book = game.book();
        if book.moves.lasting_illegal_position_draws
            && line.back().take(2).filter(|it| is_impossible(it)).count() == 2
        {
            self.suggest_draw(
                "The position has been illegal for two moves.",
                &book.moves.illegal_position_rule,
                line,
                game,
                clerk,
            );
        }
        if self
            .fifty_move_count(line)
            .is_some_and(|plies| plies >= FIFTY_MOVES)
        {
            let fact =
                "Fifty moves each have been made on the delay clock with no capture or pawn move.";
            self.suggest_draw(
                fact,
                &book.draws.losing_chances.unclear_rule,
                line,
                game,
                clerk,
            );
        }
    }

    /// The plies that count toward 50 moves, once a delay clock has been put on the game.
    pub fn fifty_move_count(&self, line: &Line) -> Option<u32> {
        self.decisions.delay_clock().map(|after| {
            line.len()
                .saturating_sub(after)
                .min(line.position().halfmoves())
        })
    }

    fn suggest_draw(&mut self, fact: &str, rule: &str, line: &Line, game: Game, clerk: &mut Clerk) {
        if !self
            .docket
            .entries()
            .any(|entry| entry.kind == AlertKind::DrawDue && entry.account.starts_with(fact))
        {
            let account = format!("{fact} Rule {rule}: the TD may declare a draw.");
            let incident = Incident {
                rule: Some(rule.to_owned()),
                ..Incident::notice(AlertKind::DrawDue, line.len(), account)
            };
            self.raise(incident, game, clerk);
        }
    }

    pub(super) fn hear_signal(&mut self, signalled: Outcome, game: Game, clerk: &mut Clerk) {
        // The players may correct their own signal, but nothing else.
        let known = self
            .verdict()
            .filter(|verdict| verdict.reason != Ending::KingsSignal)
            .cloned();
        let is_known = known.is_some();
        let verdict = known.or_else(|| self.overriding(signalled, game));
        let verdict = verdict.unwrap_or_else(|| {
            Verdict::new(
                signalled,
                Ending::KingsSignal,
                "The players signalled it with the kings.",
            )
        });
        if verdict.result != signalled && verdict.reason != Ending::Annulled {
            let account = format!(
                "The kings signal {signalled}, but the result is {}. {}",
                verdict.result, verdict.text
            );
            self.raise(
                Incident::notice(AlertKind::ResultConflict, game.line().len(), account),
                game,
                clerk,
            );
        }
        if !is_known {
            self.decisions.declare(verdict);
        }
    }

    /// The result that the book gives in place of the one that the players have agreed on.
    fn overriding(&self, signalled: Outcome, game: Game) -> Option<Verdict> {
        let book = game.book();
        let Some(winner) = Side::BOTH
            .into_iter()
            .find(|&side| signalled == Outcome::win_for(side))
        else {
            let (side, result) = self
                .flags
                .lone_result()
                .filter(|_| !book.flag.late_agreement_stands)?;
            let text = format!(
                "{side}'s flag had fallen. Rule {}: it was too late to agree a draw.",
                book.flag.late_agreement_rule
            );
            return (result != Outcome::Draw).then(|| Verdict::new(result, Ending::Flag, text));
        };
        let material = book.flag.mating_material;
        let inquiry = book
            .draws
            .resigning_may_draw
            .then(|| material.inquire(&game.line().position().setup(), winner))?;
        let cannot_mate =
            matches!(inquiry, Inquiry::Settled(answer) if answer.known() == Some(false));
        let text = format!(
            "{winner} cannot mate. Rule {}: resigning is a draw.",
            book.draws.resigning_rule
        );
        cannot_mate.then(|| Verdict::new(Outcome::Draw, Ending::NoMatingMaterial, text))
    }
}

fn automatic_draw<'a>(
    line: &Line,
    game: Game<'a>,
) -> Option<(&'a AutomaticDraw, Ending, &'static str)> {
    let (draws, position) = (&game.book().draws, line.position());
    let applies = |draw: &AutomaticDraw| draw.declared != Declared::Never;
    let fivefold = || match draws.fivefold_consecutive {
        true => {
            line.back()
                .step_by(4)
                .take(5)
                .filter(|it| it.position().repeats(position))
                .count()
                == 5
        }
        false => occurrences(line) >= 5,
    };
    if applies(&draws.dead_position) && position.to_chess().is_some_and(|chess| is_dead(&chess)) {
        Some((
            &draws.dead_position,
            Ending::DeadPosition,
            "Neither side can ever mate.",
        ))
    } else if applies(&draws.fivefold) && fivefold() {
        Some((
            &draws.fivefold,
            Ending::Fivefold,
            "The position has stood five times.",
        ))
    } else if applies(&draws.seventy_five_moves) && position.halfmoves() >= SEVENTY_FIVE_MOVES {
        let fact = "Seventy-five moves each have been made with no capture or pawn move.";
        Some((&draws.seventy_five_moves, Ending::SeventyFiveMoves, fact))
    } else {
        None
    }
}

/// Both kings are in check, or a pawn is on the last rank.
fn is_impossible(line: &Line) -> bool {
    let position = line.position();
    let both_in_check =
        position.is_check() && position.clone().with_turn(!position.turn()).is_check();
    both_in_check || (position.shown().pawns() & Bitboard::BACKRANKS).any()
}
