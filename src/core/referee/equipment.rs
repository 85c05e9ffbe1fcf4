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
pub struct Troubles(Vec<(Trouble, AlertId)>);

impl Troubles {
    pub fn begin(&mut self, trouble: Trouble, text: &str, ply: u32, sink: &mut EventSink) {
        if self.0.iter().all(|(known, _)| *known != trouble) {
            let id = sink.raise(Alert::notice(trouble.kind(), ply, text.to_owned()));
            self.0.push((trouble, id));
        }
    }

    pub fn end(&mut self, trouble: Trouble, sink: &mut EventSink) {
        if let Some(index) = self.0.iter().position(|(known, _)| *known == trouble) {
            let (_, id) = self.0.remove(index);
            sink.emit(EventKind::AlertUpdate(AlertUpdate::new(
                id,
                AlertStatus::Resolved,
            )));
        }
    }

    pub fn kinds(&self) -> Vec<AlertKind> {
        self.0.iter().map(|(trouble, _)| trouble.kind()).collect()
    }

    pub fn includes(&self, fault: EquipmentFault) -> bool {
        self.0
            .iter()
            .any(|(trouble, _)| *trouble == Trouble::Fault(fault))
    }

    /// Whether `alert` is about one of these troubles.
    pub fn has(&self, alert: AlertId) -> bool {
        self.0.iter().any(|(_, id)| *id == alert)
    }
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
