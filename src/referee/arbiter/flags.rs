//! Flags: when one has fallen, and what a claim on it would yield.

use serde::{Deserialize, Serialize};

use super::docket::{Course, what_follows};
use super::searches::Searching;
use super::{Arbiter, Game};
use crate::chess::{BySide, Outcome, Position, Side};
use crate::referee::clerk::Clerk;
use crate::referee::judging::{Incident, Nature, seconds};
use crate::referee::reading::Ply;
use crate::referee::{Alert, AlertId, AlertKind, Ending, Level, Status};
use crate::rules::{BothFlags, WhoActs};
use crate::time::Moment;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Flags(BySide<Option<Fallen>>);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Fallen {
    pub alert: AlertId,
    at: Moment,
    ply: u32,
    position: Position,
    /// The move that ends its period, unless it fell in sudden death.
    moves_due: Option<u32>,
    /// What a claim would have yielded as it fell. `None` while a search is running.
    result: Option<Outcome>,
}

/// What a claim on time comes to. The result is `Unknown` where the TD must decide.
pub struct FlagRuling {
    pub result: Outcome,
    pub reason: Ending,
    pub rule: String,
    pub why: String,
}

impl Flags {
    pub fn fallen(&self, side: Side) -> Option<&Fallen> {
        self.0[side].as_ref()
    }

    /// The side whose flag is the only one down, and what that yields.
    pub fn lone_result(&self) -> Option<(Side, Outcome)> {
        let side = Side::BOTH
            .into_iter()
            .find(|&side| self.0[side].is_some() && self.0[!side].is_none())?;
        Some((
            side,
            self.0[side]
                .as_ref()?
                .result
                .filter(|&result| result != Outcome::Unknown)?,
        ))
    }
}

impl Arbiter {
    /// `side`'s time has run out. `moves_due` is as in [`Fallen`].
    pub(super) fn flag_falls(
        &mut self,
        side: Side,
        moves_due: Option<u32>,
        game: Game,
        clerk: &mut Clerk,
    ) {
        if self.flags.0[side].is_some() {
            return;
        }
        if self.verdict().is_some() {
            return self.note_flag_after_mate(side, game, clerk);
        }
        let line = game.follower.on_the_board(game.senses);
        let unfinished = line.last().filter(|ply| ply.side() == side);
        let ply = unfinished.map_or(line.len() + 1, Ply::number);
        let fallen = Fallen {
            alert: 0,
            at: game.senses.now,
            ply,
            position: line.position().clone(),
            moves_due,
            result: None,
        };
        self.flags.0[side] = Some(fallen);

        let (action, rule, text, result) = self.describe_flag(side, game, clerk);
        let alert = Alert {
            level: Level::Violation,
            action,
            rule: Some(rule),
            result,
            ..Alert::notice(AlertKind::FlagFall, ply, text)
        };
        let mut incident = Incident::new(
            Nature::Notice(AlertKind::FlagFall),
            Some(side),
            ply,
            format!("{side}'s flag fell."),
        );
        incident.evidence = Some(game.follower.evidence_of_turn(ply, game.senses));
        let close = unfinished
            .filter(|ply| game.senses.now - ply.made.landed <= game.senses.limits.clock_lag_ms);
        incident.doubts.extend(close.map(order_unknown));
        let id = self.docket.enter(incident, alert, game.line(), clerk);
        if let Some(fallen) = &mut self.flags.0[side] {
            (fallen.alert, fallen.result) = (id, result);
        }
    }

    /// Gives their results to the flags that were waiting for a search.
    pub(super) fn complete_flags(&mut self, game: Game, clerk: &mut Clerk) {
        for side in Side::BOTH {
            if self.flags.0[side]
                .as_ref()
                .is_some_and(|fallen| fallen.result.is_none())
                && let (_, _, text, Some(result)) = self.describe_flag(side, game, clerk)
                && let Some(fallen) = &mut self.flags.0[side]
            {
                fallen.result = Some(result);
                clerk.complete(fallen.alert, result, text);
            }
        }
    }

    /// A flag that has been put up again, with play going on, can no longer be claimed.
    pub(super) fn forget_raised_flags(&mut self, game: Game) {
        let Some(reading) = game.senses.clock.reading() else {
            return;
        };
        for side in Side::BOTH {
            let played_on = |fallen: &mut Fallen| {
                !reading.flags[side] && game.line().len() > fallen.ply && fallen.moves_due.is_none()
            };
            if let Some(fallen) = self.flags.0[side].take_if(played_on) {
                self.docket
                    .set_course(|entry| entry.id == fallen.alert, Course::TooLate);
            }
        }
    }

    fn describe_flag(
        &mut self,
        side: Side,
        game: Game,
        clerk: &mut Clerk,
    ) -> (WhoActs, String, String, Option<Outcome>) {
        let flag = &game.book().flag;
        let both = self.flags.0[!side].is_some();
        let action = if both {
            flag.both_flags_acts
        } else {
            flag.acts
        };
        let position = self.flags.0[side]
            .as_ref()
            .map_or_else(Position::default, |fallen| fallen.position.clone());
        let ruling = self.rule_on_time(side, &position, game, clerk).ok();
        let rule = ruling
            .as_ref()
            .filter(|_| both)
            .map_or(&flag.rule, |ruling| &ruling.rule)
            .clone();
        let outlook = ruling
            .as_ref()
            .map_or("What that yields is being worked out.", |ruling| {
                &ruling.why
            });
        let follows = what_follows(&rule, action, (!both).then_some(side));
        let text = format!("{side}'s flag has fallen. {follows} {outlook}");
        (action, rule, text, ruling.map(|ruling| ruling.result))
    }

    /// What follows from `side`'s flag being down in `position`.
    pub(super) fn rule_on_time(
        &mut self,
        side: Side,
        position: &Position,
        game: Game,
        clerk: &mut Clerk,
    ) -> Result<FlagRuling, Searching> {
        let flag = &game.book().flag;
        let moves_due = self.flags.0[side]
            .as_ref()
            .and_then(|fallen| fallen.moves_due);
        let mut loser = side;
        if let (Some(ours), Some(theirs)) = (&self.flags.0[side], &self.flags.0[!side]) {
            let both = |result, why: &str| FlagRuling {
                result,
                reason: Ending::BothFlags,
                rule: flag.both_flags_rule.clone(),
                why: why.into(),
            };
            match flag.both_down(
                moves_due.is_none(),
                game.terms.increment(side),
                ours.at != theirs.at,
            ) {
                BothFlags::Draw => {
                    return Ok(both(Outcome::Draw, "Both flags are down, which is a draw."));
                }
                BothFlags::PlayOn => {
                    return Ok(both(
                        Outcome::Unknown,
                        "Both flags are down, so play goes on into the next period.",
                    ));
                }
                BothFlags::TdDecides => {
                    return Ok(both(
                        Outcome::Unknown,
                        "Both flags are down, and the book leaves that to the TD.",
                    ));
                }
                BothFlags::FirstLoses if theirs.at < ours.at => loser = !side,
                BothFlags::FirstLoses => {}
            }
        }
        let mut ruling = self.win_unless_bare(!loser, position, Ending::Flag, game, clerk)?;
        if loser != side {
            ruling.why = format!("{loser}'s flag fell first. {}", ruling.why);
        }
        if let Some(due) = moves_due {
            ruling.why += &format!(" The board shows that {side} has not completed move {due}.");
            if flag.scoresheets_decide {
                ruling.why += &format!(
                    " Rule {}: only the scoresheets decide that.",
                    flag.scoresheets_rule
                );
            }
        }
        Ok(ruling)
    }

    /// A win for `winner`, or a draw if they lack the book's mating material.
    pub(super) fn win_unless_bare(
        &mut self,
        winner: Side,
        position: &Position,
        reason: Ending,
        game: Game,
        clerk: &mut Clerk,
    ) -> Result<FlagRuling, Searching> {
        let flag = &game.book().flag;
        let answer = self.searches.answer(
            flag.mating_material.inquire(&position.setup(), winner),
            clerk,
        )?;
        let material_rule = &flag.mating_material_rule;
        let (result, reason, rule, why) = match flag.mating_material.suffices(answer) {
            Some(true) => (
                Outcome::win_for(winner),
                reason,
                &flag.rule,
                format!("{winner} has mating material, and so wins."),
            ),
            Some(false) => {
                let lack = if answer.known().is_some() {
                    "lacks mating material"
                } else {
                    "has no forced win that a short search can find"
                };
                (
                    Outcome::Draw,
                    Ending::NoMatingMaterial,
                    material_rule,
                    format!("{winner} {lack} (rule {material_rule}), so it is a draw."),
                )
            }
            None => {
                let why = format!(
                    "Whether {winner} can mate is not settled by {}, so the TD must decide.",
                    answer.source
                );
                (Outcome::Unknown, reason, material_rule, why)
            }
        };
        Ok(FlagRuling {
            result,
            reason,
            rule: rule.clone(),
            why,
        })
    }

    /// The clock is seen late, so a flag that is seen just after a mate may have fallen before it.
    fn note_flag_after_mate(&mut self, side: Side, game: Game, clerk: &mut Clerk) {
        let on_the_board = self
            .verdict()
            .is_some_and(|verdict| verdict.is_on_the_board());
        let close = |ply: &&Ply| {
            on_the_board
                && ply.side() == side
                && game.senses.now - ply.made.landed <= game.senses.limits.clock_lag_ms
        };
        if let Some(ply) = game.line().last().filter(close) {
            let account = format!(
                "{side}'s flag was seen {} after {} ended the game. The clock is seen late, so it may have fallen first.",
                seconds(game.senses.now - ply.made.landed),
                ply.written(),
            );
            self.raise(
                Incident::new(
                    Nature::Notice(AlertKind::CloseFinish),
                    Some(side),
                    ply.number(),
                    account,
                ),
                game,
                clerk,
            );
        }
    }

    /// And the board is seen late too.
    pub(super) fn note_mate_after_flag(&mut self, ply: &Ply, game: Game, clerk: &mut Clerk) {
        let close =
            |fallen: &&Fallen| ply.made.landed - fallen.at <= game.senses.limits.clock_lag_ms;
        if let Some(fallen) = self.flags.0[ply.side()].as_ref().filter(close) {
            clerk.update(fallen.alert, Status::Open, Some(order_unknown(ply)));
        }
    }
}

fn order_unknown(ply: &Ply) -> String {
    format!(
        "{} landed within the clock's lag of the flag, so their order is not known.",
        ply.written()
    )
}
