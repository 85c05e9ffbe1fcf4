//! A clock that is stopped in play. After a handshake nobody is wanted, so the TD is summoned only
//! if there is something to claim, or the clock stays stopped.

use serde::{Deserialize, Serialize};

use super::alert_log::{AlertLog, LoggedAlert, SubjectState};
use super::context::GameContext;
use super::decisions::Decisions;
use super::flags::Flags;
use crate::chess::Side;
use crate::events::{Alert, AlertKind, AlertStatus, AlertUpdate, EventKind, EventSink};
use crate::ids::AlertId;
use crate::rules::WhoActs;
use crate::time::Moment;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct PauseWatch {
    /// The latest pause that has been considered.
    #[serde(rename = "told_of_pause")]
    reported: Option<Moment>,
    /// Its alert, while that is quiet and may yet summon the TD.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    quiet_alert: Option<AlertId>,
    /// The pause in which a TD last showed that they are at the board.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    attended: Option<Moment>,
}

impl Alert {
    /// Whether the TD is wanted at the board now. A board of release 0.1.0, whose alerts have no
    /// `account`, never says so of a stopped clock, so each of its stops counts.
    pub fn summons_td(&self) -> bool {
        self.action == WhoActs::Intervene
            || (self.kind == AlertKind::ClockStopped && self.account.is_none())
    }
}

impl PauseWatch {
    /// When a quiet alert will summon the TD, if the clock is still stopped then.
    pub fn summons_due(&self, game: GameContext) -> Option<Moment> {
        let paused = self.quiet_alert.and(self.reported)?;
        Some(paused + game.sensors.thresholds().stopped_ms)
    }

    /// Notes that a TD is at the board, and so need not be summoned for this pause.
    pub fn attend(&mut self, game: GameContext) {
        (self.attended, self.quiet_alert) = (game.sheet().paused_at(), None);
    }

    /// Raises a notice when the clock has been paused in play, makes it a summons when that is due,
    /// and ends it when the clock runs.
    pub fn check(
        &mut self,
        flags: &Flags,
        decisions: &Decisions,
        alerts: &mut AlertLog,
        game: GameContext,
        sink: &mut EventSink,
    ) {
        let Some(paused) = game.sheet().paused_at() else {
            self.quiet_alert = None;
            return alerts.mark(SubjectState::Over, |it| it.kind == AlertKind::ClockStopped);
        };
        let (lasted, thresholds) = (game.sensors.now - paused, game.sensors.thresholds());
        // The wait lets a last move be read, and ignores a slip of the finger.
        if lasted < thresholds.judge_after_ms
            || decisions.is_over() && self.reported == Some(paused)
        {
            return;
        }
        let is_open = |it: &LoggedAlert| it.is_claimable() && decisions.settled(it.id).is_none();
        let is_unattended = self.attended != Some(paused);
        let summons = if alerts.iter().any(is_open) {
            Some("The clock has been stopped, and there is something to claim.")
        } else {
            (lasted >= thresholds.stopped_ms)
                .then_some("The clock has stayed stopped, with no result.")
        };
        let summons = summons.filter(|_| is_unattended);
        if self.reported.replace(paused) != Some(paused) {
            let raised = is_in_play(flags, decisions, game)
                .then(|| alerts.raise(notice(summons, game), game.book(), sink));
            let may_summon = summons.is_none() && is_unattended;
            self.quiet_alert = raised.flatten().filter(|_| may_summon).map(|it| it.id);
        } else if let Some(id) = self
            .quiet_alert
            .take_if(|id| summons.is_some() && decisions.settled(*id).is_none())
        {
            let revised = notice(summons, game);
            sink.emit(EventKind::AlertUpdate(AlertUpdate {
                action: Some(revised.action),
                text: Some(revised.text),
                account: revised.account,
                advice: revised.advice,
                ..AlertUpdate::new(id, AlertStatus::Open)
            }));
        }
    }
}

/// The alert for a pause, which is quiet unless there is a reason for a `summons`.
fn notice(summons: Option<&str>, game: GameContext) -> Alert {
    let rule = &game.book().clock.stopped_rule;
    let (account, action) = match summons {
        Some(reason) => (reason, WhoActs::Intervene),
        None => (
            "Result, or a call? The clock has been stopped.",
            WhoActs::Inform,
        ),
    };
    let ply = game.line().len() + 1;
    let notice = Alert::notice(AlertKind::ClockStopped, ply, account.to_owned())
        .under(rule)
        .advise(&format!("Someone may want the TD (rule {rule})."));
    Alert { action, ..notice }
}

fn is_in_play(flags: &Flags, decisions: &Decisions, game: GameContext) -> bool {
    // Many clocks stop by themselves at a flag, of which the TD has been told.
    let is_out = |side| {
        flags.fallen(side, decisions).is_some() && game.clock().is_some_and(|it| it.left[side] <= 0)
    };
    game.sheet().has_begun()
        && !decisions.is_over()
        && !game.tracker.is_cleared()
        && !Side::BOTH.into_iter().any(is_out)
}
