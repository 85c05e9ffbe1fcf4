//! Claims of a draw.

use super::{Hearing, Opinion};
use crate::chess::{BySide, Outcome};
use crate::referee::arbiter::endings::{FIFTY_MOVES, occurrences};
use crate::referee::arbiter::searches::Searching;
use crate::referee::arbiter::timekeeping::display;
use crate::referee::arbiter::{Arbiter, Game};
use crate::referee::clerk::Clerk;
use crate::referee::reading::{Handling, Line};
use crate::referee::{Ending, NewClock, Verdict};
use crate::rules::{DrawKind, Endgame, LosingChancesBar, in_words};

impl Arbiter {
    pub(super) fn on_draw(
        &mut self,
        kind: DrawKind,
        hearing: &Hearing,
        game: Game,
        clerk: &mut Clerk,
    ) -> Result<Opinion, Searching> {
        let (draws, by) = (&game.book().draws, hearing.claim.by);
        if self.verdict().is_some() && hearing.overruled.is_none() {
            return Ok(Opinion::game_over(game));
        }
        let mut opinion = match Endgame::of(kind) {
            _ if !draws.allows(kind) => {
                Opinion::denied(draws.rule(kind), "This book has no such draw.")
            }
            Some(endgame) => self.find_endgame(endgame, draws.rule(kind), hearing, game, clerk)?,
            None if kind == DrawKind::LosingChances => self.find_losing_chances(hearing, game),
            None => find_by_count(kind, hearing, game),
        }
        .subject_to(hearing);
        match opinion.upheld {
            Some(true) => {
                opinion.say("The game is drawn.");
                opinion.end_game(Outcome::Draw, Ending::DrawClaim);
            }
            Some(false) if opinion.clock.is_none() => {
                self.penalise(&mut opinion, by, draws.penalty_if_denied(kind), game, clerk)?
            }
            _ => {}
        }
        Ok(opinion)
    }

    fn find_endgame(
        &mut self,
        endgame: Endgame,
        rule: &str,
        hearing: &Hearing,
        game: Game,
        clerk: &mut Clerk,
    ) -> Result<Opinion, Searching> {
        let (by, setup) = (hearing.claim.by, game.line().position().setup());
        let Some(claim) = endgame.examine(&setup, by, game.book().flag.mating_material) else {
            return Ok(Opinion::denied(
                rule,
                format!("The claim needs {}.", endgame.needs()),
            ));
        };
        if hearing.verdict().is_some() || hearing.overruled.is_some() {
            return Ok(Opinion::by_verdict(hearing, rule, ""));
        }
        let answer = self.searches.answer(claim.forced_win.clone(), clerk)?;
        let found = match answer.known() {
            Some(true) => format!("By {}, {} has a forced win.", answer.source, !by),
            Some(false) => format!("By {}, {} has no forced win.", answer.source, !by),
            None => format!(
                "Whether {} has a forced win is not settled by {}.",
                !by, answer.source
            ),
        };
        let mut opinion = Opinion::new(claim.advice(answer), rule, endgame.burden(by));
        opinion.say(found);
        if opinion.upheld.is_none() && answer.known().is_some() {
            opinion.say("But the king is not in the corner that the rule describes.");
        }
        Ok(opinion)
    }

    fn find_losing_chances(&self, hearing: &Hearing, game: Game) -> Opinion {
        let (rules, by) = (&game.book().draws.losing_chances, hearing.claim.by);
        let left = game.senses.clock.reading().map(|reading| reading.left);
        let sudden_death = game
            .terms
            .moves_due(by, game.line().position().fullmoves())
            .is_none();
        if let Some(bar) = rules.bar(
            sudden_death,
            self.per_move(by, game),
            left.map_or(0, |left| left[by]),
        ) {
            return Opinion::denied(
                &rules.rule,
                match bar {
                    LosingChancesBar::NotInBook => "This book has no such draw.".to_owned(),
                    LosingChancesBar::NotSuddenDeath => {
                        "It can be claimed only in sudden death.".to_owned()
                    }
                    LosingChancesBar::DelayInUse => {
                        "It cannot be claimed while a delay or increment is in use.".to_owned()
                    }
                    LosingChancesBar::TooMuchTime => format!(
                        "It can be claimed only with under {} left.",
                        in_words(rules.under)
                    ),
                },
            );
        }
        if hearing.claim.verdict != Some(Verdict::Unclear) {
            return Opinion::by_verdict(
                hearing,
                &rules.verdict_rule,
                "Is the claim clearly correct, clearly incorrect, or unclear?",
            );
        }
        let mut opinion = Opinion::denied(
            &rules.unclear_rule,
            format!(
                "The claim is unclear, and counts as a draw offer to {}.",
                !by
            ),
        );
        let delay = in_words(rules.unclear_delay);
        opinion.effect.delay_clock = Some(game.line().len());
        match left.map(|left| BySide::from_fn(|side| if side == by { rules.claimants_new_time(left[by]) } else { left[side] })) {
            Some(BySide { white, black }) => {
                opinion.say(format!("If that is declined, set a clock to {} for White and {} for Black, with a delay of {delay}.", display(white), display(black)));
                opinion.clock = Some(NewClock { white_ms: white, black_ms: black, delay_ms: rules.unclear_delay });
            }
            None => opinion.say(format!("If that is declined, halve {by}'s time, to {} at most, and set a delay of {delay}.", in_words(rules.unclear_at_most))),
        }
        opinion.say("The moves are then counted toward 50.");
        opinion
    }
}

/// Repetition and the 50 moves, which the record can count.
fn find_by_count(kind: DrawKind, hearing: &Hearing, game: Game) -> Opinion {
    let (draws, by, line) = (&game.book().draws, hearing.claim.by, game.line());
    let rule = draws.rule(kind);
    let on_move = line.position().turn() == by;
    if draws.claimant_must_have_move && !on_move && line.last().is_none_or(|ply| ply.is_pressed()) {
        return Opinion::denied(
            rule,
            format!(
                "Only the player whose move it is may claim, and that is {}.",
                !by
            ),
        );
    }
    if draws.touch_forfeits_claim && on_move && game.follower.touches_after(line, game.senses).any()
    {
        return Opinion::denied(
            rule,
            format!("{by} has touched a piece, and so cannot claim on this move."),
        );
    }
    let holds = |line: &Line| match kind {
        DrawKind::Threefold => occurrences(line) >= 3,
        _ => line.position().halfmoves() >= FIFTY_MOVES,
    };
    let count = match (kind, occurrences(line)) {
        (DrawKind::Threefold, 1) => "This position has stood once.".to_owned(),
        (DrawKind::Threefold, times) => format!(
            "This position has stood {times} times, with the same side to move and the same rights."
        ),
        _ => format!(
            "There have been {} half-moves with no capture or pawn move, of the {FIFTY_MOVES} needed.",
            line.position().halfmoves()
        ),
    };
    let comes_next = || {
        line.position()
            .legal_moves()
            .any(|mv| holds(&line.then(Handling::recovered(mv, game.senses.now))))
    };
    let has_gap = || {
        !game.follower.is_live()
            || line
                .plies_back()
                .take(line.position().halfmoves() as usize)
                .any(|ply| ply.made.recovered)
    };
    let doubt = match holds(line) {
        true if kind == DrawKind::Threefold && draws.threefold_called_aloud => {
            "Were the repetitions called aloud?"
        }
        true => return Opinion::new(Some(true), rule, count),
        false if on_move && draws.claimant_must_have_move && comes_next() => {
            "One more move could make the count. Has the claimant declared such a move?"
        }
        false if has_gap() => "Some moves were not seen, so the count may be short.",
        false => return Opinion::denied(rule, count),
    };
    let mut opinion = Opinion::by_verdict(hearing, rule, doubt);
    opinion.sentences.insert(0, count);
    opinion
}
