//! Flags that have fallen, and what a claim on each would yield.

use serde::{Deserialize, Serialize};

use super::alert_log::{AlertLog, SubjectState};
use super::conclusion::Conclusion;
use super::context::GameContext;
use super::decisions::Decisions;
use super::draft::DraftRuling;
use super::offence_alerts::who_acts;
use super::searches::Searches;
use crate::chess::{BySide, Outcome, Position, Side};
use crate::decoding::Ply;
use crate::events::{
    Alert, AlertKind, AlertLevel, AlertStatus, AlertUpdate, EndReason, EventKind, EventSink,
    NewClock, Renumbering,
};
use crate::ids::AlertId;
use crate::rules::{BothFlags, ClaimWindow, WhoActs};
use crate::time::{Moment, display};
use crate::violations::seconds;

/// Each side's flag, if it has fallen and has not lapsed.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Flags(BySide<Option<FallenFlag>>);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FallenFlag {
    pub alert: AlertId,
    at: Moment,
    /// The ply that was not completed.
    ply: u32,
    position: Position,
    /// The board did not show the game when it fell, so `position` may be long out of date.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub was_unfollowed: bool,
    /// The move that ends its period, unless it fell in sudden death.
    pub moves_due: Option<u32>,
    /// What the TD has been told that a claim would yield. `None` while a search is running.
    result: Option<Outcome>,
}

/// A side's time has just run out.
#[derive(Clone, Copy)]
pub struct FlagFall {
    pub side: Side,
    /// The move that ends the period, unless that is sudden death.
    pub moves_due: Option<u32>,
}

impl Flags {
    /// `side`'s flag, if it has fallen and the TD has not dismissed it.
    pub fn fallen(&self, side: Side, decisions: &Decisions) -> Option<&FallenFlag> {
        let is_dismissed =
            |it: &&FallenFlag| decisions.settled(it.alert) == Some(AlertStatus::Dismissed);
        self.0[side].as_ref().filter(|it| !is_dismissed(it))
    }

    /// Keeps each flag with its ply, when an edit has moved that.
    pub fn renumber(&mut self, moved: &Renumbering) {
        for fallen in [&mut self.0.white, &mut self.0.black].into_iter().flatten() {
            fallen.ply = moved.ply(fallen.ply);
        }
    }

    /// Each flag that a claim would end the game on, with the result. A period's flag that the
    /// players have played on from is left out.
    pub fn unclaimed(
        &self,
        decisions: &Decisions,
        game: GameContext,
    ) -> impl Iterator<Item = (Side, Outcome)> {
        Side::BOTH.into_iter().filter_map(move |side| {
            let fallen = self.fallen(side, decisions)?;
            let is_live = fallen.moves_due.is_none() || game.line().len() <= fallen.ply + 1;
            let result = fallen
                .result
                .filter(|&it| is_live && it != Outcome::Unknown)?;
            Some((side, result))
        })
    }

    /// Raises an alert for each of these flags that was not down already, and says if there was one.
    pub fn raise(
        &mut self,
        mut falls: Vec<FlagFall>,
        decisions: &Decisions,
        alerts: &mut AlertLog,
        searches: &mut Searches,
        game: GameContext,
        sink: &mut EventSink,
    ) -> bool {
        // Flags that fall in one reading have no order, so each alert must know of both.
        falls.retain(|&fall| self.record(fall, decisions, alerts, game));
        for &FlagFall { side, .. } in &falls {
            if let Some(mut alert) = self.alert(side, decisions, searches, game, sink)
                && let Some(fallen) = &mut self.0[side]
            {
                alert.evidence = Some(game.tracker.evidence_of_turn(alert.ply, game.sensors));
                let unfinished = game.line_on_board().ply(alert.ply);
                let close =
                    unfinished.filter(|ply| is_within_lag(ply.made.landed, game.sensors.now, game));
                alert.doubts.extend(close.map(order_unknown));
                if is_clock_side_a_guess(game) {
                    alert.doubts.push(
                        "With no move made, which side of the clock is whose is a guess.".into(),
                    );
                }
                fallen.result = alert.result;
                let logged = alerts.raise(alert, game.book(), sink);
                fallen.alert = logged.map(|it| it.id).unwrap_or_default();
            }
        }
        !falls.is_empty()
    }

    /// Updates a flag's alert if a claim on it would now yield something else: because a search has
    /// answered, the other flag has fallen, or play has gone on.
    pub fn revise(
        &mut self,
        decisions: &Decisions,
        alerts: &AlertLog,
        searches: &mut Searches,
        game: GameContext,
        sink: &mut EventSink,
    ) {
        for side in Side::BOTH {
            let logged = self
                .fallen(side, decisions)
                .and_then(|it| alerts.get(it.alert));
            if logged.is_some_and(|it| it.can_be_acted_on(decisions, game))
                && let Some(alert) = self.alert(side, decisions, searches, game, sink)
                && let Some(result) = alert.result
                && let Some(fallen) = &mut self.0[side]
                && fallen.result.replace(result) != Some(result)
            {
                sink.revise_alert(fallen.alert, alert);
            }
        }
    }

    /// Lets a sudden-death flag lapse once it has been put up again, and play has gone on or a
    /// ruling has said that it will.
    pub fn lapse_if_put_up(
        &mut self,
        decisions: &Decisions,
        alerts: &mut AlertLog,
        game: GameContext,
    ) {
        let is_up = |side| game.clock().is_some_and(|it| !it.flags[side]);
        self.lapse(alerts, |side, it| {
            let is_ruled_on = decisions.settled(it.alert) == Some(AlertStatus::Resolved);
            let goes_on = game.line().len() > it.ply || (is_ruled_on && !decisions.is_over());
            is_up(side) && goes_on && it.moves_due.is_none()
        });
    }

    /// Warns if the move that ends the game was seen so soon after its maker's flag that it may
    /// have come first.
    pub fn note_final_move(
        &self,
        ply: &Ply,
        decisions: &Decisions,
        game: GameContext,
        sink: &mut EventSink,
    ) {
        let close = |it: &&FallenFlag| is_within_lag(it.at, ply.made.landed, game);
        if let Some(fallen) = self.fallen(ply.side(), decisions).filter(close)
            && game.book().detects(AlertKind::FlagFall)
        {
            sink.emit(EventKind::AlertUpdate(AlertUpdate {
                text: Some(order_unknown(ply)),
                account: Some(order_unknown(ply)),
                ..AlertUpdate::new(fallen.alert, AlertStatus::Open)
            }));
        }
    }

    /// Adds to `draft` what follows from `side`'s flag being down.
    pub fn add_outcome(
        &self,
        draft: &mut DraftRuling,
        side: Side,
        decisions: &Decisions,
        game: GameContext,
    ) {
        let flag = &game.book().flag;
        let Some((ours, theirs)) = self
            .fallen(side, decisions)
            .zip(self.fallen(!side, decisions))
        else {
            return self.add_loss(draft, side, decisions, game);
        };
        let both_down = Self::both_down(side, ours, theirs, game);
        let plays_on = matches!(both_down, BothFlags::PlayOn | BothFlags::PlayOnIncrement);
        let rule = flag.both_flags_in_period_rule.as_ref().filter(|_| plays_on);
        draft.rule.clone_from(rule.unwrap_or(&flag.both_flags_rule));
        match both_down {
            BothFlags::Draw => draft.end_game(
                Outcome::Draw,
                EndReason::BothFlags,
                "Both flags are down, so it is a draw.",
            ),
            BothFlags::PlayOn => {
                draft.upheld = Some(false);
                draft.add("Both flags are down, so play goes on into the next period.");
            }
            BothFlags::PlayOnIncrement => {
                let left =
                    BySide::from_fn(|side| game.terms.increment(side, ours.position.fullmoves()));
                draft.upheld = Some(false);
                draft.add(format!(
                    "Both flags are down, but this increment is no sudden death. Set the clock to {} \
                     for White and {} for Black, and play on.",
                    display(left.white),
                    display(left.black)
                ));
                draft.settle(Some(theirs.alert), AlertStatus::Resolved);
                draft.effect.sets_clock = Some(BySide::from_fn(|side| Some(left[side])));
                draft.clock = Some(NewClock {
                    white_ms: left.white,
                    black_ms: left.black,
                    delay_ms: 0,
                });
            }
            BothFlags::FirstLoses => {
                let first = if theirs.at < ours.at { !side } else { side };
                draft.upheld = Some(first == side);
                draft.add(format!("Both flags are down, and {first}'s fell first."));
                self.add_loss(draft, first, decisions, game);
            }
        }
    }

    fn both_down(
        side: Side,
        ours: &FallenFlag,
        theirs: &FallenFlag,
        game: GameContext,
    ) -> BothFlags {
        let increment = game.terms.increment(side, ours.position.fullmoves());
        let (sudden_death, ordered) = (ours.moves_due.is_none(), ours.at != theirs.at);
        game.book().flag.both_down(sudden_death, increment, ordered)
    }

    fn add_loss(
        &self,
        draft: &mut DraftRuling,
        side: Side,
        decisions: &Decisions,
        game: GameContext,
    ) {
        let (flag, fallen) = (&game.book().flag, self.fallen(side, decisions));
        if has_not_moved(side, game) {
            return draft.forfeit(side);
        }
        if let Some(due) = fallen.and_then(|it| it.moves_due) {
            draft.add(format!(
                "{side} had not completed move {due}, by the board's count."
            ));
            if flag.scoresheets_decide && draft.upheld.is_none() {
                let rule = &flag.scoresheets_rule;
                draft.add(format!("Only the scoresheets decide that (rule {rule})."));
            }
        }
        // A flag counts from when it is called, unless it is to undo what has ended the game since.
        let as_it_fell = fallen
            .filter(|_| decisions.is_over())
            .map(|it| &it.position);
        // Material goes by the last legal move: what an illegal one took was not lost.
        let line = game.line_on_board();
        let now = line
            .back()
            .find(|it| it.last().is_none_or(|ply| ply.legal))
            .unwrap_or(line)
            .position();
        draft.lose_or_draw(side, as_it_fell.unwrap_or(now), EndReason::Flag);
    }

    /// Records a fall. Returns false if that flag was down already.
    fn record(
        &mut self,
        FlagFall { side, moves_due }: FlagFall,
        decisions: &Decisions,
        alerts: &mut AlertLog,
        game: GameContext,
    ) -> bool {
        // A period's flag that nobody claimed does not outlast the next period.
        self.lapse(alerts, |_, it| {
            it.moves_due
                .is_some_and(|due| moves_due.is_none_or(|next| due < next))
        });
        if self.fallen(side, decisions).is_some() {
            return false;
        }
        let line = game.line_on_board();
        let unfinished = line.last().filter(|ply| ply.side() == side);
        self.0[side] = Some(FallenFlag {
            alert: AlertId::default(),
            at: game.sensors.now,
            ply: unfinished.map_or(line.len() + 1, Ply::number),
            position: line.position().clone(),
            was_unfollowed: !game.tracker.is_live(),
            moves_due,
            result: None,
        });
        true
    }

    fn lapse(&mut self, alerts: &mut AlertLog, is_past: impl Fn(Side, &FallenFlag) -> bool) {
        for side in Side::BOTH {
            if let Some(fallen) = self.0[side].take_if(|it| is_past(side, it)) {
                alerts.mark(SubjectState::TooLate, |alert| alert.id == fallen.alert);
            }
        }
    }

    /// The alert for `side`'s flag, as things now stand.
    fn alert(
        &self,
        side: Side,
        decisions: &Decisions,
        searches: &mut Searches,
        game: GameContext,
        sink: &mut EventSink,
    ) -> Option<Alert> {
        let (flag, fallen) = (&game.book().flag, self.fallen(side, decisions)?);
        let theirs = self.fallen(!side, decisions);
        let ends_game = theirs.is_some_and(|theirs| {
            let both_down = Self::both_down(side, fallen, theirs, game);
            matches!(both_down, BothFlags::Draw | BothFlags::FirstLoses)
        });
        let action = if ends_game {
            flag.both_flags_acts
        } else {
            flag.acts
        };
        let mut outlook = DraftRuling {
            rule: flag.rule.clone(),
            ..DraftRuling::default()
        };
        self.add_outcome(&mut outlook, side, decisions, game);
        let is_known = outlook.complete(searches, game.book(), sink).is_ok();
        if !is_known {
            outlook.add("The result is being worked out.");
        } else if action != WhoActs::Intervene {
            outlook.sentences.insert(0, "If claimed:".to_owned());
        }
        let offender = theirs.is_none().then_some(side);
        let alert = Alert::notice(
            AlertKind::FlagFall,
            fallen.ply,
            format!("{side}'s flag has fallen."),
        )
        .under(&outlook.rule)
        .advise(&who_acts(
            &outlook.rule,
            action,
            offender,
            ClaimWindow::WholeGame,
        ))
        .advise(&outlook.text());
        Some(Alert {
            level: AlertLevel::Violation,
            side: Some(side),
            action,
            result: is_known.then(|| outlook.result().unwrap_or_default()),
            ..alert
        })
    }
}

/// The notice for a flag that is seen just after its owner's move ended the game. The clock is seen
/// late, so the flag may have fallen first.
pub fn close_finish(side: Side, conclusion: &Conclusion, game: GameContext) -> Option<Alert> {
    let (ply, now) = (game.line().last()?, game.sensors.now);
    let is_close = ply.side() == side && is_within_lag(ply.made.landed, now, game);
    (is_close && conclusion.is_on_the_board()).then(|| {
        let (after, written) = (seconds(now - ply.made.landed), ply.written());
        let account = format!("{side}'s flag was seen {after} after {written} ended the game.");
        Alert {
            side: Some(side),
            ..Alert::notice(AlertKind::CloseFinish, ply.number(), account)
                .advise("The clock is seen late, so it may have fallen first.")
        }
    })
}

/// Whether the board has been seen to show no move by `side` since the game's start.
fn has_not_moved(side: Side, game: GameContext) -> bool {
    let mut plies = game.line_on_board().plies_back();
    game.tracker.is_live() && !game.sheet().is_given() && plies.all(|it| it.side() != side)
}

/// Whether no move has yet shown which side of the clock is whose.
pub fn is_clock_side_a_guess(game: GameContext) -> bool {
    game.line_on_board().len() == 0 && !game.sheet().is_given()
}

fn is_within_lag(earlier: Moment, later: Moment, game: GameContext) -> bool {
    later - earlier <= game.sensors.thresholds().clock_lag_ms
}

fn order_unknown(ply: &Ply) -> String {
    format!(
        "{} landed within the clock's lag of the flag, so their order is not known.",
        ply.written()
    )
}
