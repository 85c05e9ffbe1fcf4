//! A read-only view of the arbiter's parts, from which a ruling is drafted.

use crate::chess::Side;
use crate::decoding::Line;
use crate::rules::{Book, OffenceKind};
use crate::rulings::alert_log::{AlertLog, LoggedAlert};
use crate::rulings::clock_audit::ClockAudit;
use crate::rulings::clock_setting::SettingCheck;
use crate::rulings::context::GameContext;
use crate::rulings::decisions::Decisions;
use crate::rulings::flags::{FallenFlag, Flags};
use crate::rulings::observations::Observations;
use crate::rulings::placement::PlacementCheck;
use crate::rulings::timekeeping::Timekeeping;
use crate::rulings::windows::ClaimWindows;

/// All that a ruling may rest on.
#[derive(Clone, Copy)]
pub struct Facts<'a> {
    pub game: GameContext<'a>,
    pub alerts: &'a AlertLog,
    pub decisions: &'a Decisions,
    pub flags: &'a Flags,
    pub setting: &'a SettingCheck,
    pub audit: &'a ClockAudit,
    pub placement: &'a PlacementCheck,
    pub timekeeping: &'a Timekeeping,
    pub observations: &'a Observations,
}

impl<'a> Facts<'a> {
    pub(super) fn book(self) -> &'a Book {
        self.game.book()
    }

    pub(super) fn line(self) -> &'a Line {
        self.game.line()
    }

    pub(super) fn fallen(self, side: Side) -> Option<&'a FallenFlag> {
        self.flags.fallen(side, self.decisions)
    }

    pub(super) fn alerts_against(
        self,
        side: Side,
        kind: OffenceKind,
    ) -> impl DoubleEndedIterator<Item = &'a LoggedAlert> {
        self.alerts
            .unsettled_against(side, kind, self.decisions, self.book())
    }

    pub(super) fn can_act_on(self, alert: &LoggedAlert) -> bool {
        alert.can_be_acted_on(self.decisions, self.game)
    }

    pub(super) fn has_touched(self) -> bool {
        self.observations.has_touched(self.game)
    }

    /// Whether `side` is on move, or has moved and may not have pressed yet.
    pub(super) fn has_the_move(self, side: Side) -> bool {
        let line = self.line();
        line.position().turn() == side || line.last().is_some_and(|ply| !ply.is_pressed())
    }

    pub(super) fn windows(self) -> ClaimWindows<'a> {
        ClaimWindows::new(self.decisions, self.observations, self.game)
    }
}
