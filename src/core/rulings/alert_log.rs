//! The alerts of a game, and what has become of each.

use serde::{Deserialize, Serialize};

use super::context::GameContext;
use super::decisions::Decisions;
use super::offence_alerts::{alert_kind, offence_alert};
use super::windows::ClaimWindows;
use crate::chess::{Move, Side};
use crate::decoding::{Line, Ply};
use crate::events::{
    Alert, AlertKind, AlertLevel, AlertStatus, AlertUpdate, EventKind, EventSink, Renumbering,
};
use crate::ids::AlertId;
use crate::rules::{Book, ClaimWindow, OffenceKind, WhoActs};
use crate::tracking::{Rewrite, Scoresheet};
use crate::violations::{Incident, Nature};

/// Bounds memory. It is far more than any game needs.
const MAX_ALERTS: usize = 100;

/// A game's alerts, oldest first.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct AlertLog(Vec<LoggedAlert>);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct LoggedAlert {
    pub id: AlertId,
    pub kind: AlertKind,
    pub offence: Option<OffenceKind>,
    /// Which draw a `draw_due` alert is about. Release 0.1.0 did not store this.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub draw: Option<DueDrawKind>,
    pub side: Option<Side>,
    pub ply: u32,
    /// The offending move.
    pub played: Option<Move>,
    /// The move that should stand instead.
    #[serde(rename = "rightly")]
    pub correct_move: Option<Move>,
    /// What happened, for a ruling to quote.
    pub account: String,
    pub rule: Option<String>,
    /// The TD has been told to step in, which time pressure can change.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    steps_in: bool,
    #[serde(rename = "course")]
    pub subject: SubjectState,
    /// The status that was last announced.
    #[serde(rename = "told")]
    announced: AlertStatus,
}

/// The draws that a TD may declare with no claim.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum DueDrawKind {
    DeadPosition,
    Fivefold,
    SeventyFiveMoves,
    IllegalPosition,
    DelayClockCount,
}

/// What has become, on the board, of the thing that an alert is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SubjectState {
    Stands,
    /// The move was taken back. It can be claimed until the game has gone on.
    TakenBack,
    /// The move is now read differently.
    Misread,
    /// The window for a claim has closed.
    TooLate,
    /// The condition has passed, or has been put right.
    Over,
}

impl AlertLog {
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &LoggedAlert> {
        self.0.iter()
    }

    pub fn get(&self, id: AlertId) -> Option<&LoggedAlert> {
        self.iter().find(|alert| alert.id == id)
    }

    pub fn has_violation(&self) -> bool {
        self.iter().any(LoggedAlert::is_violation)
    }

    pub fn has_claimable(&self) -> bool {
        self.iter().any(LoggedAlert::is_claimable)
    }

    /// The alerts of this kind against `side` that no decision has settled, oldest first.
    pub fn unsettled_against<'a>(
        &'a self,
        side: Side,
        kind: OffenceKind,
        decisions: &'a Decisions,
        book: &'a Book,
    ) -> impl DoubleEndedIterator<Item = &'a LoggedAlert> {
        self.iter().filter(move |alert| {
            alert.offence.map(|it| book.counts_as(it)) == Some(kind)
                && alert.side.is_none_or(|it| it == side)
                && decisions.settled(alert.id).is_none()
        })
    }

    /// Emits an alert and logs it, unless the book has switched its detector off. The caller may
    /// add to the entry that is returned.
    pub fn raise(
        &mut self,
        alert: Alert,
        book: &Book,
        sink: &mut EventSink,
    ) -> Option<&mut LoggedAlert> {
        if !book.detects(alert.kind) {
            return None;
        }
        if self.0.len() >= MAX_ALERTS {
            let spare = self.0.iter().position(|alert| !alert.is_claimable());
            self.0.remove(spare.unwrap_or(0));
        }
        self.0.push(LoggedAlert {
            kind: alert.kind,
            offence: None,
            draw: None,
            side: alert.side,
            ply: alert.ply,
            played: None,
            correct_move: None,
            account: alert.account.clone().unwrap_or_default(),
            rule: alert.rule.clone(),
            steps_in: alert.action == WhoActs::Intervene,
            subject: SubjectState::Stands,
            announced: AlertStatus::Open,
            id: sink.raise(alert),
        });
        self.0.last_mut()
    }

    /// Raises the alert for something that the tracker has found.
    pub fn raise_incident(
        &mut self,
        incident: Incident,
        decisions: &mut Decisions,
        game: GameContext,
        sink: &mut EventSink,
    ) {
        let report = |kind| Alert {
            side: incident.side,
            rule: incident.rule,
            doubts: incident.doubts,
            evidence: incident.evidence,
            ..Alert::notice(kind, incident.ply, incident.account)
        };
        let logged = match incident.nature {
            Nature::Notice(kind) => self.raise(report(kind), game.book(), sink),
            Nature::Offence(offence) => {
                let kind = alert_kind(game.book().counts_as(offence));
                self.raise_offence(offence, report(kind), decisions, game, sink)
            }
        };
        if let Some(logged) = logged {
            logged.correct_move = incident.correct_move;
            if logged.kind == AlertKind::IllegalMove && logged.offence.is_none() {
                logged.played = game.line().ply(logged.ply).map(Ply::mv);
            }
            if let (Some(offence), Some(ply)) = (logged.offence, game.line().ply(logged.ply)) {
                decisions.settle_if_counted(logged.id, game.book().counts_as(offence), ply);
            }
        }
    }

    /// Raises `report`, which says what happened, with what the book makes of that offence added.
    pub fn raise_offence(
        &mut self,
        offence: OffenceKind,
        mut report: Alert,
        decisions: &Decisions,
        game: GameContext,
        sink: &mut EventSink,
    ) -> Option<&mut LoggedAlert> {
        use OffenceKind::{ClockSetting, NoMove, WrongSetup};
        let (book, account) = (game.book(), report.text.clone());
        if book.offence(offence).window(false) == ClaimWindow::Never {
            return None;
        }
        if offence == NoMove && report.ply == 1 && !game.sheet().is_given() {
            report.rule.clone_from(&book.clock.first_press_rule);
        }
        let mut alert = offence_alert(
            offence,
            report,
            decisions.in_time_pressure(game),
            game.book(),
        );
        if let Some(side) = alert.side.filter(|_| alert.kind == AlertKind::IllegalMove)
            && let count @ 2.. = self.illegal_moves(side, decisions) + 1
        {
            alert = alert.advise(&format!(
                "That makes {count} illegal moves by {side} in this game."
            ));
        }
        let logged = self.raise(alert, book, sink)?;
        (logged.offence, logged.account) = (Some(offence), account);
        if !matches!(offence, NoMove | WrongSetup | ClockSetting) {
            logged.played = game.line().ply(logged.ply).map(Ply::mv);
        }
        Some(logged)
    }

    /// How many illegal moves `side` has been seen to complete, claimed or not.
    fn illegal_moves(&self, side: Side, decisions: &Decisions) -> usize {
        let counts = |it: &&LoggedAlert| {
            (it.kind, it.side) == (AlertKind::IllegalMove, Some(side))
                && it.offence.is_some()
                && it.subject != SubjectState::Misread
                && decisions.settled(it.id) != Some(AlertStatus::Dismissed)
        };
        self.iter().filter(counts).count()
    }

    /// Tells the TD no longer to step in on an open offence, where time pressure forbids it.
    pub fn heed_time_pressure(&mut self, book: &Book, sink: &mut EventSink) {
        for alert in self
            .0
            .iter_mut()
            .filter(|it| it.steps_in && it.announced == AlertStatus::Open)
        {
            let Some(offence) = alert
                .offence
                .filter(|&it| book.offence(it).acts(true) != WhoActs::Intervene)
            else {
                continue;
            };
            let report = Alert {
                side: alert.side,
                rule: alert.rule.clone(),
                ..Alert::notice(alert.kind, alert.ply, alert.account.clone())
            };
            let revised = offence_alert(offence, report, true, book);
            alert.steps_in = false;
            sink.emit(EventKind::AlertUpdate(AlertUpdate {
                action: Some(revised.action),
                text: Some(revised.text),
                account: revised.account,
                advice: revised.advice,
                ..AlertUpdate::new(alert.id, AlertStatus::Open)
            }));
        }
    }

    /// Gives `state` to each alert that still stands and that `applies` to.
    pub fn mark(&mut self, state: SubjectState, applies: impl Fn(&LoggedAlert) -> bool) {
        for alert in &mut self.0 {
            if alert.subject == SubjectState::Stands && applies(alert) {
                alert.subject = state;
            }
        }
    }

    /// Keeps each alert with its ply, when an edit has moved that.
    pub fn renumber(&mut self, moved: &Renumbering) {
        self.0.iter_mut().for_each(|it| it.ply = moved.ply(it.ply));
    }

    /// Notes what has become of the offending moves, now that the record is `line`.
    pub fn note_rewrite(&mut self, line: &Line, why: Rewrite) {
        let state = match why {
            Rewrite::Undone => SubjectState::TakenBack,
            Rewrite::Reread | Rewrite::Edited => SubjectState::Misread,
        };
        self.mark(state, |alert| alert.is_gone_from(line));
    }

    /// Notes each offence that has been put right, or whose window has closed.
    pub fn follow_offences(&mut self, windows: &ClaimWindows, sheet: &Scoresheet) {
        use SubjectState::{Over, Stands, TakenBack, TooLate};
        for alert in &mut self.0 {
            alert.subject = match (alert.subject, alert.offence) {
                (Stands, Some(_)) if alert.is_put_right(sheet) => Over,
                (Stands, Some(offence)) if windows.is_closed(offence, alert.ply) => TooLate,
                (TakenBack, Some(_)) if sheet.line.len() > alert.ply => Over,
                (unchanged, _) => unchanged,
            };
        }
    }

    /// Emits an update for each alert whose status has changed.
    pub fn announce_statuses(
        &mut self,
        decisions: &Decisions,
        game: GameContext,
        sink: &mut EventSink,
    ) {
        for alert in &mut self.0 {
            let status = decisions.settled(alert.id).unwrap_or(match alert.subject {
                SubjectState::Misread => AlertStatus::Withdrawn,
                SubjectState::TakenBack | SubjectState::Over => AlertStatus::Resolved,
                SubjectState::TooLate => AlertStatus::Lapsed,
                SubjectState::Stands if alert.can_be_acted_on(decisions, game) => AlertStatus::Open,
                SubjectState::Stands => alert.status_at_end(),
            });
            alert.announce(status, sink);
        }
    }

    /// Ends the alerts that cannot outlast the game, which has left the board.
    pub fn close_all(&mut self, sink: &mut EventSink) {
        for alert in &mut self.0 {
            if alert.announced == AlertStatus::Open {
                alert.announce(alert.status_at_end(), sink);
            }
        }
    }
}

impl LoggedAlert {
    /// Whether there is something to claim, and its window has not been seen to close.
    pub fn is_claimable(&self) -> bool {
        self.can_lapse() && matches!(self.subject, SubjectState::Stands | SubjectState::TakenBack)
    }

    /// Whether it is about nothing later than the turn that follows this many plies.
    pub fn was_raised_by(&self, plies: u32) -> bool {
        self.ply <= plies.saturating_add(1)
    }

    /// Whether the game is still in progress as far as this alert goes. A mate does not cure the
    /// move that gives it, nor, in some books, a flag that fell before it.
    pub fn can_be_acted_on(&self, decisions: &Decisions, game: GameContext) -> bool {
        let flag_stands = self.kind == AlertKind::FlagFall && !game.book().flag.late_mate_stands;
        let last_move =
            self.is_violation() && self.played.is_some() && self.ply == game.line().len();
        decisions.conclusion().is_none_or(|it| {
            (it.is_on_the_board() && (flag_stands || last_move))
                || (it.is_left_to_td() && self.kind == AlertKind::FlagFall)
        })
    }

    /// Whether `ply` is the move that this alert reported, and not one that has replaced it.
    pub fn is_about(&self, ply: &Ply) -> bool {
        self.subject != SubjectState::TakenBack
            && self.subject != SubjectState::Over
            && self
                .played
                .is_none_or(|it| (it.from, it.to) == (ply.mv().from, ply.mv().to))
    }

    fn announce(&mut self, status: AlertStatus, sink: &mut EventSink) {
        if std::mem::replace(&mut self.announced, status) != status {
            sink.emit(EventKind::AlertUpdate(AlertUpdate::new(self.id, status)));
        }
    }

    fn is_violation(&self) -> bool {
        self.kind.level() == AlertLevel::Violation
    }

    /// The status of an alert that is open when the game ends. One that only informs stays open.
    fn status_at_end(&self) -> AlertStatus {
        match self.kind {
            _ if self.can_lapse() => AlertStatus::Lapsed,
            AlertKind::ClockStopped | AlertKind::ClockJump | AlertKind::DrawDue => {
                AlertStatus::Resolved
            }
            _ => AlertStatus::Open,
        }
    }

    fn can_lapse(&self) -> bool {
        self.offence.is_some() || self.kind == AlertKind::FlagFall
    }

    /// Whether the players have corrected a wrong set-up, or a pawn left on the last rank.
    fn is_put_right(&self, sheet: &Scoresheet) -> bool {
        let line = &sheet.line;
        match self.kind {
            AlertKind::WrongSetup => {
                line.len() > 0 && sheet.set_up.allows(line.up_to(0).position().board())
            }
            AlertKind::Promotion => line.position().shown() == line.position().board(),
            _ => false,
        }
    }

    fn is_gone_from(&self, line: &Line) -> bool {
        let is_same = |ply: &Ply, played: Move| {
            let now_legal = self.offence == Some(OffenceKind::IllegalMove) && ply.legal;
            !now_legal && (ply.mv().from, ply.mv().to) == (played.from, played.to)
        };
        self.played
            .is_some_and(|played| !line.ply(self.ply).is_some_and(|ply| is_same(ply, played)))
    }
}
