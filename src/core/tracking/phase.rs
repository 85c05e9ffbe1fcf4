//! Where a game is in its life, and whether the board shows it.

use crate::time::Moment;

/// A game's phase. What happens on the board is play only in `Ready` and `Playing`.
#[derive(Clone, Copy, Debug)]
pub enum Phase {
    /// The game has not begun, and the pieces are not set up.
    Waiting(OutOfSync),
    /// The pieces are set up, for a first move or for the clock to start.
    Ready,
    Playing,
    /// The game has begun, but the board does not show it.
    Lost(OutOfSync),
    /// The game got its result `at` this moment. A forfeit gets one without having `begun`.
    Over {
        at: Moment,
        begun: bool,
        out_of_sync: OutOfSync,
    },
}

/// A stretch of time in which the board does not show the game.
#[derive(Clone, Copy, Debug)]
pub struct OutOfSync {
    pub(super) since: Moment,
    pub(super) cause: SyncLoss,
    /// The TD has been told that the game cannot be followed.
    pub(super) reported: bool,
}

/// Why the board stopped showing the game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum SyncLoss {
    /// The sensors missed something. The unseen moves have been searched for this many times.
    Gap { searches: u8 },
    /// The sensors saw the pieces being disturbed.
    Disorder,
    /// The TD has set a position, which the players have yet to put on the board.
    PositionSet,
}

impl SyncLoss {
    pub const GAP: Self = Self::Gap { searches: 0 };
}

impl Phase {
    /// The phase of a game that the board has yet to show, as at a start or a restart.
    pub(super) fn unseen(begun: bool, ended: Option<Moment>, now: Moment) -> Self {
        Self::from_parts(
            begun,
            ended,
            OutOfSync {
                since: now,
                cause: SyncLoss::GAP,
                reported: false,
            },
        )
    }

    fn from_parts(begun: bool, ended: Option<Moment>, out_of_sync: OutOfSync) -> Self {
        match ended {
            Some(at) => Self::Over {
                at,
                begun,
                out_of_sync,
            },
            None if begun => Self::Lost(out_of_sync),
            None => Self::Waiting(out_of_sync),
        }
    }

    pub(super) fn has_begun(&self) -> bool {
        matches!(
            self,
            Self::Playing | Self::Lost(_) | Self::Over { begun: true, .. }
        )
    }

    pub(super) fn ended_at(&self) -> Option<Moment> {
        match *self {
            Self::Over { at, .. } => Some(at),
            _ => None,
        }
    }

    pub(super) fn out_of_sync(&self) -> Option<OutOfSync> {
        match *self {
            Self::Ready | Self::Playing => None,
            Self::Waiting(out_of_sync)
            | Self::Lost(out_of_sync)
            | Self::Over { out_of_sync, .. } => Some(out_of_sync),
        }
    }

    pub(super) fn set_out_of_sync(&mut self, out_of_sync: OutOfSync) {
        *self = Self::from_parts(self.has_begun(), self.ended_at(), out_of_sync);
    }

    pub(super) fn begin(&mut self) {
        *self = match self.out_of_sync() {
            Some(out_of_sync) => Self::from_parts(true, self.ended_at(), out_of_sync),
            None => Self::Playing,
        };
    }

    /// Goes out of sync, or stays so with a new cause.
    pub(super) fn lose_sync(&mut self, cause: SyncLoss, now: Moment) {
        let (since, reported) = self
            .out_of_sync()
            .map_or((now, false), |it| (it.since, it.reported));
        self.set_out_of_sync(OutOfSync {
            since,
            cause,
            reported,
        });
    }

    /// Goes out of sync because the pieces are disturbed. An earlier cause stands.
    pub(super) fn note_disorder(&mut self, now: Moment) {
        if self.out_of_sync().is_none() {
            self.lose_sync(SyncLoss::Disorder, now);
        }
    }

    /// Comes back in sync, unless the game is over, and returns since when it was out.
    pub(super) fn regain_sync(&mut self) -> Option<Moment> {
        let (phase, since) = match *self {
            Self::Waiting(out_of_sync) => (Self::Ready, out_of_sync.since),
            Self::Lost(out_of_sync) => (Self::Playing, out_of_sync.since),
            Self::Ready | Self::Playing | Self::Over { .. } => return None,
        };
        *self = phase;
        Some(since)
    }

    pub(super) fn end(&mut self, now: Moment) {
        self.note_disorder(now);
        self.set_ended(Some(now));
    }

    pub(super) fn reopen(&mut self) {
        self.set_ended(None);
        if let Self::Waiting(out_of_sync) | Self::Lost(out_of_sync) = self
            && let SyncLoss::Gap { searches } = &mut out_of_sync.cause
        {
            *searches = 0;
        }
    }

    fn set_ended(&mut self, ended: Option<Moment>) {
        if let Some(out_of_sync) = self.out_of_sync() {
            *self = Self::from_parts(self.has_begun(), ended, out_of_sync);
        }
    }
}
