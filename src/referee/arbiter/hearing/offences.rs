//! Claims that the opponent has broken a rule.

use super::{Hearing, Opinion, offender};
use crate::chess::{BySide, Side};
use crate::referee::arbiter::docket::{Course, Entry};
use crate::referee::arbiter::searches::Searching;
use crate::referee::arbiter::{Arbiter, Game, Verdict};
use crate::referee::clerk::Clerk;
use crate::referee::reading::Line;
use crate::referee::{Restore, Status};
use crate::rules::{Offence, OffenceKind, Remedy};

impl Arbiter {
    pub(super) fn on_offence(
        &mut self,
        claimed: OffenceKind,
        hearing: &Hearing,
        game: Game,
        clerk: &mut Clerk,
    ) -> Result<Opinion, Searching> {
        let (book, side) = (game.book(), offender(hearing));
        let entry = self.alert_behind(claimed, side, game).cloned();
        if let Some(duty) = self
            .unplayed_touch(claimed, side, game)
            .filter(|_| entry.is_none() && hearing.verdict() != Some(false))
        {
            // No rule has been broken yet, so there is nothing to put back or to penalise.
            return Ok(
                Opinion::new(Some(true), &book.offences.touch_move.rule, duty).subject_to(hearing),
            );
        }
        let kind = book.counts_as(
            entry
                .as_ref()
                .and_then(|entry| entry.offence)
                .unwrap_or(claimed),
        );
        let mut opinion = match &entry {
            Some(entry) => self.on_alert(entry, kind, hearing, game),
            None => self.with_no_alert(kind, hearing, game),
        }
        .subject_to(hearing);
        let Some(upheld) = opinion.upheld else {
            return Ok(opinion);
        };
        if let Some(entry) = entry.as_ref().filter(|entry| {
            upheld || (entry.course == Course::Stands && self.can_still_act(entry, game))
        }) {
            opinion.effect.settles = Some((
                entry.id,
                if upheld {
                    Status::Resolved
                } else {
                    Status::Dismissed
                },
            ));
        }
        if upheld {
            let offence = &book.offences[kind];
            let ply = entry
                .as_ref()
                .map_or_else(|| last_ply_by(side, game.line()), |entry| entry.ply);
            opinion.effect.offence = Some((side, kind));
            self.penalise(
                &mut opinion,
                side,
                offence.penalty(self.decisions.offences(side, kind)),
                game,
                clerk,
            )?;
            if opinion.effect.verdict.is_none() {
                opinion.effect.verdict = self.verdict().map(|_| Verdict::withdrawn());
                put_right(
                    &mut opinion,
                    offence,
                    ply,
                    entry.as_ref(),
                    side,
                    game.line(),
                );
            }
        }
        Ok(opinion)
    }

    /// The alert that a claim is about: the earliest that is still in time, or else the latest.
    fn alert_behind(&self, claimed: OffenceKind, side: Side, game: Game) -> Option<&Entry> {
        use OffenceKind::{DisplacedPieces, IllegalMove, MoveChanged, TouchMove};
        let matching = |kind: OffenceKind| {
            self.docket.entries().filter(move |entry| {
                entry.offence.map(|it| game.book().counts_as(it)) == Some(kind)
                    && entry.side.is_none_or(|it| it == side)
                    && self.decisions.settled(entry.id).is_none()
            })
        };
        let in_time = |kind| {
            matching(kind).find(|entry| matches!(entry.course, Course::Stands | Course::TakenBack))
        };
        // Players do not tell these apart as a book does.
        let akin = match claimed {
            IllegalMove => Some(DisplacedPieces),
            DisplacedPieces => Some(IllegalMove),
            TouchMove => Some(MoveChanged),
            MoveChanged => Some(TouchMove),
            _ => None,
        };
        // A touch that has left no trace may be newer than one that has lapsed.
        let may_be_meant = |entry: &&Entry| {
            !matches!(claimed, TouchMove | MoveChanged) || entry.ply + 1 >= game.line().len()
        };
        let lapsed = || {
            matching(claimed)
                .rev()
                .filter(|entry| entry.course == Course::TooLate)
                .find(may_be_meant)
        };
        in_time(claimed).or_else(|| in_time(akin?)).or_else(lapsed)
    }

    fn unplayed_touch(&self, claimed: OffenceKind, side: Side, game: Game) -> Option<String> {
        let on_move = claimed == OffenceKind::TouchMove
            && game.line().position().turn() == side
            && self.verdict().is_none();
        on_move.then(|| {
            game.follower
                .touches_after(game.line(), game.senses)
                .duty(game.book())
        })?
    }

    fn on_alert(&self, entry: &Entry, kind: OffenceKind, hearing: &Hearing, game: Game) -> Opinion {
        let offence = &game.book().offences[kind];
        if !self.can_still_act(entry, game) {
            Opinion::game_over(game)
        } else if entry.course == Course::TooLate {
            Opinion::denied(
                &offence.rule,
                format!("{} But the claim is too late, so it stands.", entry.account),
            )
        } else if hearing.verdict() == Some(false) {
            Opinion::by_verdict(hearing, &offence.rule, "")
        } else {
            Opinion::new(
                Some(true),
                entry.rule.as_ref().unwrap_or(&offence.rule),
                &entry.account,
            )
        }
    }

    fn with_no_alert(&self, kind: OffenceKind, hearing: &Hearing, game: Game) -> Opinion {
        let (rule, side, line) = (
            &game.book().offences[kind].rule,
            offender(hearing),
            game.line(),
        );
        let unknown = |why| Opinion::by_verdict(hearing, rule, why);
        let too_late = |opened| {
            self.is_too_late(kind, opened, game)
                .then(|| Opinion::denied(rule, "The claim is too late."))
        };
        let watched =
            game.follower.is_live() && !line.plies_back().take(2).any(|ply| ply.made.recovered);
        if self.verdict().is_some() {
            return Opinion::game_over(game);
        }
        match kind {
            OffenceKind::TouchMove | OffenceKind::MoveChanged => {
                let about_last_move = line.position().turn() != side;
                let no_trace =
                    "The record shows no such lift, but a touch or a release can leave no trace.";
                too_late(line.len())
                    .filter(|_| about_last_move)
                    .unwrap_or_else(|| unknown(no_trace))
            }
            OffenceKind::IllegalMove if watched => Opinion::denied(
                rule,
                format!("The record shows no illegal move by {side} that can still be claimed."),
            ),
            OffenceKind::DisplacedPieces if watched => Opinion::denied(
                rule,
                format!("The record shows the pieces in order when {side} pressed."),
            ),
            OffenceKind::WrongSetup
                if !game.follower.sheet().is_given() && game.follower.sheet().begun =>
            {
                Opinion::denied(rule, "The pieces were set up rightly.")
            }
            OffenceKind::ClockSetting if self.knows_setting(game) => {
                Opinion::denied(rule, "The clock started with the right times.")
            }
            OffenceKind::WrongSetup | OffenceKind::ClockSetting => {
                too_late(0).unwrap_or_else(|| {
                    unknown("The record does not show how the game should have started, or did.")
                })
            }
            OffenceKind::IllegalMove | OffenceKind::DisplacedPieces => {
                unknown("The board was not being followed at the time.")
            }
            _ => unknown("Sensors cannot see conduct."),
        }
    }
}

fn last_ply_by(side: Side, line: &Line) -> u32 {
    line.len() + u32::from(line.position().turn() == side)
}

/// Adds what is to be put back after an offence in `ply`.
fn put_right(
    opinion: &mut Opinion,
    offence: &Offence,
    ply: u32,
    entry: Option<&Entry>,
    side: Side,
    line: &Line,
) {
    let before = line.up_to(ply.saturating_sub(1));
    let (sentence, position, after_ply) = match offence.remedy {
        Remedy::None => return,
        Remedy::CorrectClock => return opinion.say("Set the clock right, and play on."),
        Remedy::Restart => (
            "Set the pieces up rightly, and start the game again.".to_owned(),
            Default::default(),
            0,
        ),
        Remedy::ReplayMove => {
            let sentence = format!(
                "Go back to the position before the move. {side} plays again, under touch-move."
            );
            (sentence, before.position().clone(), before.len())
        }
        Remedy::CorrectPosition => {
            let Some(played) = entry
                .and_then(|entry| entry.rightly)
                .or(line.ply(ply).map(|ply| ply.mv()))
            else {
                return opinion.say("Put the pieces right, and play on.");
            };
            let sentence = format!(
                "Put the pieces as {} should have left them. {} is to move.",
                before.position().numbered(played),
                !side
            );
            (sentence, before.position().after(played), ply)
        }
    };
    opinion.say(sentence);
    let then = line.up_to(after_ply);
    let left = BySide::from_fn(|side| {
        then.plies_back()
            .filter_map(|ply| ply.made.press)
            .find(|press| press.side == side)
            .map(|press| press.left)
    });
    if offence.clocks_go_back {
        opinion.say("Put the clocks back too.");
    }
    opinion.restore = Some(Restore {
        after_ply,
        fen: position.fen().to_string(),
        white_ms: left.white,
        black_ms: left.black,
        clocks_go_back: offence.clocks_go_back,
    });
}
