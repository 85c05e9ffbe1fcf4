//! What a checkpoint keeps of a tracker. Its JSON is a stored format, so it is apart from the
//! working types, which are free to change.

use serde::{Deserialize, Serialize};

use super::doubt::Doubt;
use super::scoresheet::Origin;
use super::{GameTracker, Phase, Scoresheet};
use crate::chess::{Move, Outcome, SetUpRule};
use crate::decoding::Line;
use crate::time::Moment;
use crate::violations::ClockStart;

/// A scoresheet, with what has been reported of its game, so that nothing is reported twice.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct StoredScoresheet {
    /// The line stays first: see `Checkpoint`.
    line: Line,
    origin: Origin,
    begun: bool,
    clock_start: ClockStart,
    paused: Option<Moment>,
    ended: Option<Moment>,
    judged: u32,
    #[serde(default)]
    doubted: u32,
    faulted: Option<u32>,
    out_of_turn: Option<u32>,
    /// The squares that have been reported as sensed wrongly, as a bitboard.
    missing: u64,
    signalled: Option<Outcome>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    attempt: Option<(u32, Move)>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    joined: bool,
}

impl GameTracker {
    pub fn store(&self) -> StoredScoresheet {
        let sheet = self.sheet();
        StoredScoresheet {
            line: sheet.line.clone(),
            origin: sheet.origin,
            begun: sheet.has_begun(),
            clock_start: sheet.clock_start,
            paused: sheet.paused,
            ended: sheet.phase.ended_at(),
            judged: sheet.judged,
            doubted: self.recorder.doubt.until_ply,
            faulted: sheet.faulted,
            out_of_turn: self.judge.last_out_of_turn,
            missing: self.recorder.hypotheses.excused().into(),
            signalled: self.signal.last,
            attempt: sheet.attempt,
            joined: sheet.joined && !sheet.has_begun(),
        }
    }

    /// A tracker that carries on from a checkpoint, once the board bears it out.
    pub fn restore(stored: StoredScoresheet, now: Moment) -> Self {
        let mut tracker = Self::new(Scoresheet {
            line: stored.line,
            phase: Phase::unseen(stored.begun, stored.ended, now),
            origin: stored.origin,
            set_up: SetUpRule::default(),
            clock_start: stored.clock_start,
            paused: stored.paused,
            judged: stored.judged,
            faulted: stored.faulted,
            attempt: stored.attempt,
            joined: stored.joined,
        });
        tracker.recorder.doubt = Doubt::until(stored.doubted);
        tracker.recorder.hypotheses.excuse(stored.missing.into());
        tracker.judge.last_out_of_turn = stored.out_of_turn;
        tracker.signal.last = stored.signalled;
        tracker
    }
}
