//! Raising an alert with what the book says of it, and keeping the TD told of where it stands.

use shakmaty::Board;

use super::conclusion::Conclusion;
use super::docket::{Course, Entry};
use super::{Arbiter, GameContext};
use crate::chess::Side;
use crate::events::{Alert, AlertKind, AlertStatus, EventSink};
use crate::rules::{ClaimWindow, OffenceKind, WhoActs};
use crate::violations::{Incident, Nature};

impl Arbiter {
    pub(super) fn raise(&mut self, incident: Incident, game: GameContext, clerk: &mut EventSink) {
        let alert = match incident.nature {
            Nature::Notice(kind) => Alert {
                rule: incident.rule.clone(),
                ..Alert::notice(kind, incident.ply, incident.account.clone())
            },
            Nature::Offence(offence) => {
                let facts =
                    Alert::notice(AlertKind::NoMove, incident.ply, incident.account.clone());
                self.alert_of(offence, &incident, facts, game)
            }
        };
        self.docket.enter(incident, alert, game.line(), clerk);
    }

    /// Raises a notice of the arbiter's own.
    pub(super) fn raise_notice(&mut self, alert: Alert, game: GameContext, clerk: &mut EventSink) {
        let nature = Nature::Notice(alert.kind);
        let incident = Incident::new(nature, alert.side, alert.ply, alert.text.clone());
        self.docket.enter(incident, alert, game.line(), clerk);
    }

    pub(super) fn alert_of(
        &self,
        offence: OffenceKind,
        incident: &Incident,
        facts: Alert,
        game: GameContext,
    ) -> Alert {
        let (book, pressed) = (game.book(), self.in_time_pressure(game));
        let (kind, handling) = (alert_kind(book.counts_as(offence)), book.offence(offence));
        let rule = incident
            .rule
            .as_ref()
            .unwrap_or(&book.offences[offence].rule);
        let (action, window) = (handling.acts(pressed), handling.window(pressed));
        let follows = what_follows(rule, action, incident.side, window);
        let mut alert = facts.advise(&follows);
        if (action, window) != (handling.acts(false), handling.window(false)) {
            alert = alert.advise(&format!(
                "It is time pressure (rule {}).",
                book.time_pressure.rule
            ));
        }
        Alert {
            kind,
            level: kind.level(),
            action,
            rule: Some(rule.clone()),
            ..alert
        }
    }

    pub(super) fn update_statuses(&mut self, game: GameContext, clerk: &mut EventSink) {
        if self.docket.entries().any(Entry::is_claimable) {
            self.follow_offences(game);
        }
        let decisions = &self.decisions;
        let unsettled = |entry: &Entry| match entry.course {
            Course::Misread => AlertStatus::Withdrawn,
            Course::TakenBack | Course::Over => AlertStatus::Resolved,
            Course::TooLate => AlertStatus::Lapsed,
            Course::Stands if is_in_progress(entry, decisions.conclusion(), game) => {
                AlertStatus::Open
            }
            Course::Stands => entry.status_at_end(),
        };
        let status = |entry: &Entry| decisions.settled(entry.id).unwrap_or(unsettled(entry));
        self.docket.tell(status, clerk);
    }

    /// Notes each offence that has been put right, or whose window has closed.
    fn follow_offences(&mut self, game: GameContext) {
        let windows = self.windows(game);
        self.docket
            .steer(|entry| match (entry.course, entry.offence?) {
                (Course::Stands, _) if is_put_right(entry, game) => Some(Course::Over),
                (Course::Stands, offence) => windows
                    .is_closed(offence, entry.ply)
                    .then_some(Course::TooLate),
                (Course::TakenBack, _) => (game.line().len() > entry.ply).then_some(Course::Over),
                _ => None,
            });
    }

    pub(super) fn can_still_act(&self, entry: &Entry, game: GameContext) -> bool {
        is_in_progress(entry, self.conclusion(), game)
    }
}

/// Whether the game is still in progress as far as this alert goes. A mate does not cure the move
/// that gives it, nor, in some books, a flag that fell before it.
fn is_in_progress(entry: &Entry, conclusion: Option<&Conclusion>, game: GameContext) -> bool {
    let flag_stands = entry.kind == AlertKind::FlagFall && !game.book().flag.late_mate_stands;
    let last_move =
        entry.is_violation() && entry.played.is_some() && entry.ply == game.line().len();
    conclusion.is_none_or(|it| it.is_on_the_board() && (flag_stands || last_move))
}

/// Whether the players have mended what a notice tells of.
fn is_put_right(entry: &Entry, game: GameContext) -> bool {
    let line = game.line();
    match entry.kind {
        AlertKind::WrongSetup => {
            line.len() > 0 && *line.up_to(0).position().board() == Board::new()
        }
        AlertKind::Promotion => line.position().shown() == line.position().board(),
        _ => false,
    }
}

/// The end of an alert's text: the rule, who may do something, and until when.
pub fn what_follows(
    rule: &str,
    action: WhoActs,
    offender: Option<Side>,
    window: ClaimWindow,
) -> String {
    let claimant = offender.map_or_else(|| "a player".to_owned(), |side| (!side).to_string());
    let what = match action {
        WhoActs::Intervene => "the TD steps in".to_owned(),
        WhoActs::AwaitClaim => format!("say nothing unless {claimant} claims"),
        WhoActs::Inform => format!("there is nothing to do unless {claimant} objects"),
    };
    let until = match (action, window) {
        (_, ClaimWindow::WholeGame) => String::new(),
        (WhoActs::Intervene, _) => format!(" {}", window.in_words_for(&claimant)),
        (_, ClaimWindow::UntilTouch) => " before touching a piece".to_owned(),
        (_, ClaimWindow::UntilMoveMade) => " before moving".to_owned(),
        (_, ClaimWindow::UntilMoveCompleted) => " before completing a move".to_owned(),
        (_, ClaimWindow::MovesEach(_)) => format!(" {}", window.in_words()),
    };
    format!("Rule {rule}: {what}{until}.")
}

fn alert_kind(offence: OffenceKind) -> AlertKind {
    match offence {
        OffenceKind::TouchMove => AlertKind::TouchMove,
        OffenceKind::MoveChanged => AlertKind::MoveChanged,
        OffenceKind::IllegalMove => AlertKind::IllegalMove,
        OffenceKind::DisplacedPieces => AlertKind::DisplacedPieces,
        OffenceKind::WrongSetup => AlertKind::WrongSetup,
        OffenceKind::ClockSetting => AlertKind::ClockSetting,
        OffenceKind::PawnLeft => AlertKind::Promotion,
        // Conduct is never sensed, so it raises no alert.
        _ => AlertKind::NoMove,
    }
}
