//! The alerts of a game, and what has become of each.

use serde::{Deserialize, Serialize};

use crate::chess::{Move, Side};
use crate::decoding::{Line, Ply};
use crate::events::{Alert, AlertKind, AlertLevel, AlertStatus, EventSink};
use crate::ids::AlertId;
use crate::rules::OffenceKind;
use crate::tracking::Rewrite;
use crate::violations::{Incident, Nature};

/// Far more than any game needs. It bounds memory.
const MOST_ENTRIES: usize = 100;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct AlertLog(Vec<Entry>);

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
    told: AlertStatus,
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

impl AlertLog {
    pub fn entries(&self) -> impl DoubleEndedIterator<Item = &Entry> {
        self.0.iter()
    }

    pub fn entry(&self, id: AlertId) -> Option<&Entry> {
        self.0.iter().find(|entry| entry.id == id)
    }

    pub fn has_violation(&self) -> bool {
        self.0.iter().any(Entry::is_violation)
    }

    /// Says `alert`, which tells of `incident` in the game so far, and keeps track of it.
    pub fn enter(
        &mut self,
        incident: Incident,
        alert: Alert,
        line: &Line,
        clerk: &mut EventSink,
    ) -> AlertId {
        if self.0.len() >= MOST_ENTRIES {
            let least = self.0.iter().position(|entry| !entry.is_claimable());
            self.0.remove(least.unwrap_or(0));
        }
        let offence = match incident.nature {
            Nature::Offence(offence) => Some(offence),
            Nature::Notice(_) => None,
        };
        let ply = line.ply(incident.ply);
        let (kind, rule) = (alert.kind, alert.rule.clone());
        let id = clerk.raise(Alert {
            side: incident.side,
            doubts: incident.doubts,
            evidence: incident.evidence,
            ..alert
        });
        self.0.push(Entry {
            id,
            kind,
            offence,
            side: incident.side,
            ply: incident.ply,
            played: ply.filter(|_| offence.is_some_and(is_a_move)).map(Ply::mv),
            rightly: incident.rightly,
            account: incident.account,
            rule,
            course: Course::Stands,
            told: AlertStatus::Open,
        });
        id
    }

    /// Gives `course` to each standing alert that `is` picks out.
    pub fn set_course(&mut self, is: impl Fn(&Entry) -> bool, course: Course) {
        self.steer(|entry| (entry.course == Course::Stands && is(entry)).then_some(course));
    }

    /// Gives each alert the course that `new` has for it, if any.
    pub fn steer(&mut self, new: impl Fn(&Entry) -> Option<Course>) {
        for entry in &mut self.0 {
            entry.course = new(entry).unwrap_or(entry.course);
        }
    }

    /// Notes what has become of the moves that alerts are about, now that the record is `line`.
    pub fn note_rewrite(&mut self, line: &Line, why: Rewrite) {
        let course = match why {
            Rewrite::Undone => Course::TakenBack,
            Rewrite::Reread => Course::Misread,
        };
        self.set_course(|entry| entry.is_gone_from(line), course);
    }

    /// Tells the TD of each alert whose `status` is not what they were last told.
    pub fn tell(&mut self, status: impl Fn(&Entry) -> AlertStatus, clerk: &mut EventSink) {
        for entry in &mut self.0 {
            let status = status(entry);
            if std::mem::replace(&mut entry.told, status) != status {
                clerk.update(entry.id, status, None);
            }
        }
    }

    /// The game is gone from the board, so nothing in it is open any longer.
    pub fn close_all(&mut self, clerk: &mut EventSink) {
        let status = |entry: &Entry| match entry.told {
            AlertStatus::Open => entry.status_at_end(),
            told => told,
        };
        self.tell(status, clerk);
    }
}

impl Entry {
    pub fn is_violation(&self) -> bool {
        self.kind.level() == AlertLevel::Violation
    }

    /// Whether there is something to claim, and its window has not been seen to close.
    pub fn is_claimable(&self) -> bool {
        self.can_lapse() && matches!(self.course, Course::Stands | Course::TakenBack)
    }

    /// What becomes of it if it is still open when the game ends. One that only tells stays open.
    pub fn status_at_end(&self) -> AlertStatus {
        match self.kind {
            _ if self.can_lapse() => AlertStatus::Lapsed,
            AlertKind::ClockStopped | AlertKind::DrawDue => AlertStatus::Resolved,
            _ => AlertStatus::Open,
        }
    }

    fn can_lapse(&self) -> bool {
        self.offence.is_some() || self.kind == AlertKind::FlagFall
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

fn is_a_move(offence: OffenceKind) -> bool {
    use OffenceKind::{ClockSetting, NoMove, WrongSetup};
    !matches!(offence, NoMove | WrongSetup | ClockSetting)
}
