//! Claims of a win on time.

use super::{Hearing, Opinion, offender};
use crate::chess::Outcome;
use crate::referee::Status;
use crate::referee::arbiter::searches::Searching;
use crate::referee::arbiter::timekeeping::display;
use crate::referee::arbiter::{Arbiter, Game};
use crate::referee::clerk::Clerk;
use crate::rules::OffenceKind;

impl Arbiter {
    pub(super) fn on_time(
        &mut self,
        hearing: &Hearing,
        game: Game,
        clerk: &mut Clerk,
    ) -> Result<Opinion, Searching> {
        let side = offender(hearing);
        let mut opinion = self.find_flag(hearing, game).subject_to(hearing);
        if opinion.upheld != Some(true) {
            return Ok(opinion);
        }
        let ruling = self.rule_on_time(side, game.line().position(), game, clerk)?;
        opinion.rule = ruling.rule;
        opinion.say(ruling.why);
        if ruling.result == Outcome::Unknown {
            opinion.upheld = None;
            opinion.say("Enter the result, if there is one.");
        } else {
            opinion.end_game(ruling.result, ruling.reason);
            opinion.effect.settles = self
                .flags
                .fallen(side)
                .map(|fallen| (fallen.alert, Status::Resolved));
        }
        Ok(opinion)
    }

    fn find_flag(&self, hearing: &Hearing, game: Game) -> Opinion {
        let (flag, side) = (&game.book().flag, offender(hearing));
        let fallen = self
            .flags
            .fallen(side)
            .filter(|fallen| self.decisions.settled(fallen.alert) != Some(Status::Dismissed));
        let entry =
            fallen.and_then(|fallen| self.docket.entries().find(|entry| entry.id == fallen.alert));
        if let Some(verdict) = self
            .verdict()
            .filter(|_| !entry.is_some_and(|entry| self.can_still_act(entry, game)))
        {
            return match fallen {
                Some(_) if verdict.is_on_the_board() => Opinion::denied(
                    &flag.late_mate_rule,
                    format!("{} That came before the claim, and stands.", verdict.text),
                ),
                _ => Opinion::game_over(game),
            };
        }
        if flag.illegal_mover_cannot_win
            && self
                .decisions
                .is_pending_against(!side, OffenceKind::IllegalMove)
        {
            return Opinion::denied(
                &flag.illegal_mover_rule,
                format!(
                    "{}'s illegal move has been claimed, and that goes first.",
                    !side
                ),
            );
        }
        match (fallen, game.senses.clock.reading()) {
            (Some(_), _) => {
                Opinion::new(Some(true), &flag.rule, format!("{side}'s flag has fallen."))
            }
            (None, Some(reading)) if reading.flags[side] => Opinion::by_verdict(
                hearing,
                &flag.rule,
                "The clock shows a flag, but the record has the period's moves made, or the flag dismissed.",
            ),
            (None, Some(reading)) => Opinion::denied(
                &flag.rule,
                format!("{side} has {} left.", display(reading.left[side])),
            ),
            (None, None) => Opinion::by_verdict(hearing, &flag.rule, "No clock is being read."),
        }
    }
}
