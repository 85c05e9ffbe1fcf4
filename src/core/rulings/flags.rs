//! Flags that have fallen, and what a claim on each would yield.

use serde::{Deserialize, Serialize};

use super::alerts::what_follows;
use super::docket::Course;
use super::opinion::DraftRuling;
use super::{Arbiter, GameContext};
use crate::chess::{BySide, Outcome, Position, Side};
use crate::decoding::Ply;
use crate::events::{Alert, AlertKind, AlertLevel, AlertStatus, EndReason, EventSink};
use crate::ids::AlertId;
use crate::rules::{BothFlags, ClaimWindow, WhoActs};
use crate::time::Moment;
use crate::violations::{Incident, Nature, seconds};

pub type Flags = BySide<Option<Fallen>>;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Fallen {
    pub alert: AlertId,
    at: Moment,
    /// The ply that was not completed.
    ply: u32,
    position: Position,
    /// The move that ends its period, unless it fell in sudden death.
    moves_due: Option<u32>,
    /// What the TD has been told that a claim would yield. `None` while a search is running.
    result: Option<Outcome>,
}

/// A side's time has run out. `moves_due` is as in [`Fallen`].
#[derive(Clone, Copy)]
pub struct Fall {
    pub side: Side,
    pub moves_due: Option<u32>,
}

impl Arbiter {
    /// `side`'s flag, if it has fallen and the TD has not dismissed it.
    pub(super) fn fallen(&self, side: Side) -> Option<&Fallen> {
        let is_dismissed =
            |it: &&Fallen| self.decisions.settled(it.alert) == Some(AlertStatus::Dismissed);
        self.flags[side].as_ref().filter(|it| !is_dismissed(it))
    }

    /// The side whose flag is the only one down, if a claim on it would win.
    pub(super) fn lost_on_time(&self) -> Option<Side> {
        Side::BOTH.into_iter().find(|&side| {
            let result = self.fallen(side).and_then(|it| it.result);
            result == Some(Outcome::win_for(!side)) && self.fallen(!side).is_none()
        })
    }

    /// Flags that one reading shows falling have no order, so all are noted before any is told.
    pub(super) fn flags_fall(
        &mut self,
        mut falls: Vec<Fall>,
        game: GameContext,
        clerk: &mut EventSink,
    ) {
        if self.is_over() {
            return falls
                .iter()
                .for_each(|it| self.note_flag_after_mate(it.side, game, clerk));
        }
        falls.retain(|&fall| self.note_fall(fall, game));
        for fall in &falls {
            self.raise_flag(fall.side, game, clerk);
        }
        if !falls.is_empty() {
            self.revise_flags(game, clerk);
            self.update_statuses(game, clerk);
        }
    }

    /// Returns whether it is news.
    fn note_fall(&mut self, Fall { side, moves_due }: Fall, game: GameContext) -> bool {
        // A period's flag that nobody claimed does not outlast the next period.
        self.lapse_flags(|_, it| {
            it.moves_due
                .is_some_and(|due| moves_due.is_none_or(|next| due < next))
        });
        if self.fallen(side).is_some() {
            return false;
        }
        let line = game.follower.on_the_board(game.senses);
        let unfinished = line.last().filter(|ply| ply.side() == side);
        self.flags[side] = Some(Fallen {
            alert: AlertId::default(),
            at: game.senses.now,
            ply: unfinished.map_or(line.len() + 1, Ply::number),
            position: line.position().clone(),
            moves_due,
            result: None,
        });
        true
    }

    fn raise_flag(&mut self, side: Side, game: GameContext, clerk: &mut EventSink) {
        let Some(alert) = self.flag_alert(side, game, clerk) else {
            return;
        };
        let (ply, result) = (alert.ply, alert.result);
        let account = format!("{side}'s flag fell.");
        let mut incident = Incident::new(
            Nature::Notice(AlertKind::FlagFall),
            Some(side),
            ply,
            account,
        );
        incident.evidence = Some(game.follower.evidence_of_turn(ply, game.senses));
        let unfinished = game.follower.on_the_board(game.senses).ply(ply);
        let close = unfinished.filter(|ply| is_within_lag(ply.made.landed, game.senses.now, game));
        incident.doubts.extend(close.map(order_unknown));
        let id = self.docket.enter(incident, alert, game.line(), clerk);
        if let Some(fallen) = &mut self.flags[side] {
            (fallen.alert, fallen.result) = (id, result);
        }
    }

    /// Tells the TD if a claim on a flag would now yield something else: because a search has
    /// answered, the other flag has fallen, or play has gone on.
    pub(super) fn revise_flags(&mut self, game: GameContext, clerk: &mut EventSink) {
        for side in Side::BOTH {
            let entry = self.fallen(side).and_then(|it| self.docket.entry(it.alert));
            if entry.is_some_and(|entry| self.can_still_act(entry, game))
                && let Some(alert) = self.flag_alert(side, game, clerk)
                && let Some(result) = alert.result
                && let Some(fallen) = &mut self.flags[side]
                && fallen.result.replace(result) != Some(result)
            {
                clerk.complete(fallen.alert, alert);
            }
        }
    }

    /// A flag that has been put up again, with play going on, can no longer be claimed.
    pub(super) fn forget_raised_flags(&mut self, game: GameContext) {
        let is_up = |side| game.clock().is_some_and(|it| !it.flags[side]);
        self.lapse_flags(|side, it| {
            is_up(side) && game.line().len() > it.ply && it.moves_due.is_none()
        });
    }

    fn lapse_flags(&mut self, is_past: impl Fn(Side, &Fallen) -> bool) {
        for side in Side::BOTH {
            if let Some(fallen) = self.flags[side].take_if(|it| is_past(side, it)) {
                self.docket
                    .set_course(|entry| entry.id == fallen.alert, Course::TooLate);
            }
        }
    }

    /// The alert for `side`'s flag, as things now stand.
    fn flag_alert(
        &mut self,
        side: Side,
        game: GameContext,
        clerk: &mut EventSink,
    ) -> Option<Alert> {
        let (flag, ply) = (&game.book().flag, self.fallen(side)?.ply);
        let both = self.fallen(!side).is_some();
        let action = if both {
            flag.both_flags_acts
        } else {
            flag.acts
        };
        let mut outlook = DraftRuling {
            rule: flag.rule.clone(),
            ..DraftRuling::default()
        };
        self.weigh_flag(&mut outlook, side, game);
        let is_known = outlook
            .complete(&mut self.searches, game.book(), clerk)
            .is_ok();
        if !is_known {
            outlook.say("The result is being worked out.");
        }
        let follows = what_follows(
            &outlook.rule,
            action,
            (!both).then_some(side),
            ClaimWindow::WholeGame,
        );
        let if_claimed = if action == WhoActs::Intervene || !is_known {
            ""
        } else {
            "If claimed: "
        };
        let advice = format!("{follows} {if_claimed}{}", outlook.text());
        let account = format!("{side}'s flag has fallen.");
        Some(Alert {
            level: AlertLevel::Violation,
            action,
            result: is_known.then(|| outlook.result().unwrap_or_default()),
            rule: Some(outlook.rule),
            ..Alert::notice(AlertKind::FlagFall, ply, account).advise(&advice)
        })
    }

    /// Adds what follows from `side`'s flag being down.
    pub(super) fn weigh_flag(&self, opinion: &mut DraftRuling, side: Side, game: GameContext) {
        let flag = &game.book().flag;
        let Some((ours, theirs)) = self.fallen(side).zip(self.fallen(!side)) else {
            return self.lose_on_time(opinion, side, game);
        };
        let (sudden_death, ordered) = (ours.moves_due.is_none(), ours.at != theirs.at);
        opinion.rule.clone_from(&flag.both_flags_rule);
        match flag.both_down(sudden_death, game.terms.increment(side), ordered) {
            BothFlags::Draw => opinion.end_game(
                Outcome::Draw,
                EndReason::BothFlags,
                "Both flags are down, so it is a draw.",
            ),
            BothFlags::PlayOn => {
                opinion.upheld = Some(false);
                opinion.say("Both flags are down, so play goes on into the next period.");
            }
            BothFlags::TdDecides => {
                opinion.upheld = None;
                opinion.say("Both flags are down. With this increment the book leaves that to the TD: enter the result.");
            }
            BothFlags::FirstLoses => {
                let first = if theirs.at < ours.at { !side } else { side };
                opinion.upheld = Some(first == side);
                opinion.say(format!("Both flags are down, and {first}'s fell first."));
                self.lose_on_time(opinion, first, game);
            }
        }
    }

    fn lose_on_time(&self, opinion: &mut DraftRuling, side: Side, game: GameContext) {
        let (flag, fallen) = (&game.book().flag, self.fallen(side));
        if let Some(due) = fallen.and_then(|it| it.moves_due) {
            opinion.say(format!(
                "{side} had not completed move {due}, by the board's count."
            ));
            if flag.scoresheets_decide {
                opinion.say(format!(
                    "Only the scoresheets decide that (rule {}).",
                    flag.scoresheets_rule
                ));
            }
        }
        // A flag counts from when it is called, unless it is to undo what has ended the game since.
        let as_it_fell = fallen.filter(|_| self.is_over()).map(|it| &it.position);
        let now = game.follower.on_the_board(game.senses).position();
        opinion.lose_or_draw(side, as_it_fell.unwrap_or(now), EndReason::Flag);
    }

    /// The clock is seen late, so a flag that is seen just after a mate may have fallen before it.
    fn note_flag_after_mate(&mut self, side: Side, game: GameContext, clerk: &mut EventSink) {
        let now = game.senses.now;
        if self.conclusion().is_some_and(|it| it.is_on_the_board())
            && let Some(ply) = game.line().last().filter(|ply| ply.side() == side)
            && is_within_lag(ply.made.landed, now, game)
        {
            let account = format!(
                "{side}'s flag was seen {} after {} ended the game.",
                seconds(now - ply.made.landed),
                ply.written(),
            );
            let mut notice = Alert::notice(AlertKind::CloseFinish, ply.number(), account)
                .advise("The clock is seen late, so it may have fallen first.");
            notice.side = Some(side);
            self.raise_notice(notice, game, clerk);
        }
    }

    /// And the board is seen late too.
    pub(super) fn note_mate_after_flag(&self, ply: &Ply, game: GameContext, clerk: &mut EventSink) {
        let close = |it: &&Fallen| is_within_lag(it.at, ply.made.landed, game);
        if let Some(fallen) = self.fallen(ply.side()).filter(close) {
            clerk.update(fallen.alert, AlertStatus::Open, Some(order_unknown(ply)));
        }
    }
}

fn is_within_lag(earlier: Moment, later: Moment, game: GameContext) -> bool {
    later - earlier <= game.senses.limits.clock_lag_ms
}

fn order_unknown(ply: &Ply) -> String {
    format!(
        "{} landed within the clock's lag of the flag, so their order is not known.",
        ply.written()
    )
}
