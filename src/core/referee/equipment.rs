//! Troubles with the board, the clock and the journal. They outlast any one game, and the TD is
//! told of each once, and again when it is over.

use serde::{Deserialize, Serialize};

use crate::events::{Alert, AlertKind, AlertStatus, AlertUpdate, EventKind, EventSink};
use crate::ids::AlertId;

/// A fault that a driver or the journal sees, and the referee cannot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum EquipmentFault {
    /// The board's battery is low.
    BoardBattery,
    /// The clock's battery is low.
    ClockBattery,
    /// The lever says that one side is running while the other's time falls.
    LeverDisagrees,
    /// The board reports too seldom for a lift to be timed.
    SlowBoard,
    /// A piece that the board does not know is on it, and reads as an empty square.
    UnknownPiece,
    /// The board is of a kind that cannot be read.
    UnsupportedBoard,
    /// The journal cannot store events.
    RecordAtRisk,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Trouble {
    BoardLost,
    ClockLost,
    Fault(EquipmentFault),
}

/// The troubles that are going on, each with its alert.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Troubles(Vec<Standing>);

/// A trouble, its alert, and whether the TD has dismissed that.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Standing(
    Trouble,
    AlertId,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")] bool,
);

impl Troubles {
    pub fn begin(&mut self, trouble: Trouble, text: &str, ply: u32, sink: &mut EventSink) {
        if self.0.iter().all(|Standing(known, ..)| *known != trouble) {
            let id = sink.raise(Alert::notice(trouble.kind(), ply, text.to_owned()));
            self.0.push(Standing(trouble, id, false));
        }
    }

    pub fn end(&mut self, trouble: Trouble, sink: &mut EventSink) {
        if let Some(index) = self
            .0
            .iter()
            .position(|Standing(known, ..)| *known == trouble)
        {
            let Standing(_, id, is_dismissed) = self.0.remove(index);
            if !is_dismissed {
                sink.emit(update(id, AlertStatus::Resolved));
            }
        }
    }

    /// If `alert` says that the board or the clock is unplugged, whether it has been dismissed.
    pub fn is_unplugging_dismissed(&self, alert: AlertId) -> Option<bool> {
        let Standing(trouble, _, is_dismissed) = self.0.iter().find(|it| it.1 == alert)?;
        matches!(trouble, Trouble::BoardLost | Trouble::ClockLost).then_some(*is_dismissed)
    }

    /// Ends a trouble's alert. It is not raised again while the trouble lasts.
    pub fn dismiss(&mut self, alert: AlertId, sink: &mut EventSink) {
        if let Some(standing) = self.0.iter_mut().find(|it| it.1 == alert) {
            standing.2 = true;
            sink.emit(update(alert, AlertStatus::Dismissed));
        }
    }

    pub fn kinds(&self) -> Vec<AlertKind> {
        self.0
            .iter()
            .map(|Standing(trouble, ..)| trouble.kind())
            .collect()
    }

    pub fn includes(&self, fault: EquipmentFault) -> bool {
        self.0
            .iter()
            .any(|Standing(trouble, ..)| *trouble == Trouble::Fault(fault))
    }

    /// Whether `alert` is about one of these troubles.
    pub fn has(&self, alert: AlertId) -> bool {
        self.0.iter().any(|Standing(_, id, _)| *id == alert)
    }
}

fn update(alert: AlertId, status: AlertStatus) -> EventKind {
    EventKind::AlertUpdate(AlertUpdate::new(alert, status))
}

impl Trouble {
    fn kind(self) -> AlertKind {
        match self {
            Self::BoardLost => AlertKind::BoardLost,
            Self::ClockLost => AlertKind::ClockLost,
            Self::Fault(EquipmentFault::BoardBattery | EquipmentFault::ClockBattery) => {
                AlertKind::LowBattery
            }
            Self::Fault(EquipmentFault::LeverDisagrees) => AlertKind::LeverDisagrees,
            Self::Fault(EquipmentFault::SlowBoard) => AlertKind::SlowBoard,
            Self::Fault(EquipmentFault::UnknownPiece) => AlertKind::UnknownPiece,
            Self::Fault(EquipmentFault::UnsupportedBoard) => AlertKind::UnsupportedBoard,
            Self::Fault(EquipmentFault::RecordAtRisk) => AlertKind::RecordAtRisk,
        }
    }
}
