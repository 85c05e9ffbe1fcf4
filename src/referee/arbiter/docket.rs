//! The alerts of a game that can still change: who may act on each, and until when.

use serde::{Deserialize, Serialize};

use super::{Arbiter, Game};
use crate::chess::{Move, Side};
use crate::referee::clerk::Clerk;
use crate::referee::following::Rewrite;
use crate::referee::judging::{Incident, Nature};
use crate::referee::reading::{Line, Ply};
use crate::referee::{Alert, AlertId, AlertKind, Level, Status};
use crate::rules::{Completion, OffenceKind, WhoActs, Window};

/// Far more than any game needs. It bounds memory.
const MOST_ENTRIES: usize = 100;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Docket(Vec<Entry>);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Entry {
    pub id: AlertId,
    pub kind: AlertKind,
    pub offence: Option<OffenceKind>,
    pub side: Option<Side>,
    pub ply: u32,
    /// The move that it is about.
    pub played: Option<Move>,
    /// The move that should stand instead.
    pub rightly: Option<Move>,
    /// What happened, without what may be done about it.
    pub account: String,
    pub rule: Option<String>,
    pub course: Course,
    /// What the TD has last been told.
    told: Status,
}

/// What has become of an alert's subject on the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Course {
    Stands,
    /// The move was taken back. It can be claimed until the game has gone on.
    TakenBack,
    /// The move is now read differently.
    Misread,
    /// Its window has closed.
    TooLate,
    /// The state that it told of has passed.
    Over,
}

impl Docket {
    pub fn entries(&self) -> impl DoubleEndedIterator<Item = &Entry> {
        self.0.iter()
    }

    pub fn has_violation(&self) -> bool {
        self.0
            .iter()
            .any(|entry| entry.kind.level() == Level::Violation)
    }

    /// Says `alert`, which tells of `incident` in the game so far, and keeps track of it.
    pub fn enter(
        &mut self,
        incident: Incident,
        alert: Alert,
        line: &Line,
        clerk: &mut Clerk,
    ) -> AlertId {
        if self.0.len() >= MOST_ENTRIES {
            self.0.remove(0);
        }
        let Incident {
            nature,
            side,
            ply,
            account,
            rightly,
            doubts,
            evidence,
            ..
        } = incident;
        let offence = match nature {
            Nature::Offence(offence) => Some(offence),
            Nature::Notice(_) => None,
        };
        let about_move = offence.is_some_and(|it| {
            !matches!(
                it,
                OffenceKind::NoMove | OffenceKind::WrongSetup | OffenceKind::ClockSetting
            )
        });
        let played = line.ply(ply).filter(|_| about_move).map(Ply::mv);
        let (kind, rule) = (alert.kind, alert.rule.clone());
        let id = clerk.raise(Alert {
            side,
            doubts,
            evidence,
            ..alert
        });
        self.0.push(Entry {
            id,
            kind,
            offence,
            side,
            ply,
            played,
            rightly,
            account,
            rule,
            course: Course::Stands,
            told: Status::Open,
        });
        id
    }

    pub fn set_course(&mut self, is: impl Fn(&Entry) -> bool, course: Course) {
        for entry in self
            .0
            .iter_mut()
            .filter(|entry| entry.course == Course::Stands && is(entry))
        {
            entry.course = course;
        }
    }

    /// Notes what has become of the moves that alerts are about, now that the record is `line`.
    pub fn note_rewrite(&mut self, line: &Line, why: Rewrite) {
        let is_gone = |entry: &Entry| {
            let differs = |played: Move| {
                line.ply(entry.ply).is_none_or(|ply| {
                    let now_legal = entry.offence == Some(OffenceKind::IllegalMove) && ply.legal;
                    now_legal || (ply.mv().from, ply.mv().to) != (played.from, played.to)
                })
            };
            entry.played.is_some_and(differs)
        };
        self.set_course(
            is_gone,
            if why == Rewrite::Undone {
                Course::TakenBack
            } else {
                Course::Misread
            },
        );
    }

    /// The game is gone from the board, so nothing in it is open any longer.
    pub fn close_all(&mut self, clerk: &mut Clerk) {
        for entry in self
            .0
            .iter_mut()
            .filter(|entry| entry.told == Status::Open && entry.ends_with_game())
        {
            entry.told = entry.status_at_end();
            clerk.update(entry.id, entry.told, None);
        }
    }
}

impl Entry {
    /// Whether it calls for something to be done, as opposed to only telling.
    fn ends_with_game(&self) -> bool {
        self.offence.is_some()
            || matches!(
                self.kind,
                AlertKind::FlagFall | AlertKind::ClockStopped | AlertKind::DrawDue
            )
    }

    fn status_at_end(&self) -> Status {
        if self.offence.is_some() || self.kind == AlertKind::FlagFall {
            Status::Lapsed
        } else {
            Status::Resolved
        }
    }

    /// How many plies had been made when its window opened.
    pub fn opened_after(&self) -> u32 {
        if self.played.is_some() {
            self.ply
        } else {
            self.ply.saturating_sub(1)
        }
    }
}

impl Arbiter {
    pub(super) fn raise(&mut self, incident: Incident, game: Game, clerk: &mut Clerk) -> AlertId {
        let (account, rule, ply) = (&incident.account, incident.rule.clone(), incident.ply);
        let alert = match incident.nature {
            Nature::Notice(kind) => Alert {
                rule,
                ..Alert::notice(kind, ply, account.clone())
            },
            Nature::Offence(offence) => {
                let book = game.book();
                let kind = alert_kind(book.counts_as(offence));
                let action = book.offence(offence).acts(self.in_time_pressure(game));
                let rule = rule.unwrap_or_else(|| book.offences[offence].rule.clone());
                let text = format!("{account} {}", what_follows(&rule, action, incident.side));
                Alert {
                    level: kind.level(),
                    action,
                    rule: Some(rule),
                    ..Alert::notice(kind, ply, text)
                }
            }
        };
        self.docket.enter(incident, alert, game.line(), clerk)
    }

    pub(super) fn in_time_pressure(&self, game: Game) -> bool {
        let per_move = Side::BOTH
            .map(|side| self.per_move(side, game))
            .into_iter()
            .min()
            .unwrap_or(0);
        let reading = game.senses.clock.reading();
        reading.is_some_and(|reading| game.book().time_pressure.applies(reading.left, per_move))
    }

    pub(super) fn update_statuses(&mut self, game: Game, clerk: &mut Clerk) {
        for index in 0..self.docket.0.len() {
            let entry = &self.docket.0[index];
            let has_passed = match (entry.course, entry.offence) {
                (Course::Stands, Some(offence)) => self
                    .is_too_late(offence, entry.opened_after(), game)
                    .then_some(Course::TooLate),
                (Course::TakenBack, _) => (game.line().len() > entry.ply).then_some(Course::Over),
                _ => None,
            };
            self.docket.0[index].course = has_passed.unwrap_or(entry.course);
            let status = self.status(&self.docket.0[index], game);
            let entry = &mut self.docket.0[index];
            if std::mem::replace(&mut entry.told, status) != status {
                clerk.update(entry.id, status, None);
            }
        }
    }

    fn status(&self, entry: &Entry, game: Game) -> Status {
        self.decisions
            .settled(entry.id)
            .unwrap_or(match entry.course {
                Course::Misread => Status::Withdrawn,
                Course::TakenBack | Course::Over => Status::Resolved,
                Course::TooLate => Status::Lapsed,
                Course::Stands if entry.ends_with_game() && !self.can_still_act(entry, game) => {
                    entry.status_at_end()
                }
                Course::Stands => Status::Open,
            })
    }

    /// Whether the game is still in progress as far as this alert goes. A mate does not cure the
    /// move that gives it, nor, in some books, a flag that fell before it.
    pub(super) fn can_still_act(&self, entry: &Entry, game: Game) -> bool {
        self.verdict().is_none_or(|verdict| {
            let flag_stands =
                entry.kind == AlertKind::FlagFall && !game.book().flag.late_mate_stands;
            let last_move = entry.played.is_some()
                && entry.ply == game.line().len()
                && entry.kind.level() == Level::Violation;
            verdict.is_on_the_board() && (flag_stands || last_move)
        })
    }

    /// Whether the window has closed on an offence that was complete after `opened` plies.
    pub(super) fn is_too_late(&self, offence: OffenceKind, opened: u32, game: Game) -> bool {
        let (line, book) = (game.line(), game.book());
        let on_release = book.moves.completed_on == Completion::Release;
        let unfinished = line
            .last()
            .is_some_and(|ply| !(ply.is_pressed() || (on_release && ply.legal)));
        let completed = line.len() - u32::from(unfinished);
        match book.offence(offence).window(self.in_time_pressure(game)) {
            Window::UntilTouch => {
                line.len() > opened
                    || (line.len() == opened
                        && game.follower.touches_after(line, game.senses).any())
            }
            Window::UntilMoveMade => line.len() > opened,
            Window::UntilMoveCompleted => completed > opened,
            Window::MovesEach(moves) => completed >= opened.saturating_add(2 * moves),
            Window::WholeGame => false,
        }
    }
}

/// The end of an alert's text: the rule, and who may do something.
pub fn what_follows(rule: &str, action: WhoActs, offender: Option<Side>) -> String {
    let claimant = offender.map_or_else(|| "either player".to_owned(), |side| (!side).to_string());
    match action {
        WhoActs::Intervene => format!("Rule {rule}: the TD steps in."),
        WhoActs::AwaitClaim => format!("Rule {rule}: {claimant} may claim."),
        WhoActs::Inform => format!("Rule {rule} applies if {claimant} asks."),
    }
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
