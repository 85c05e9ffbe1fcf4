//! Troubles with the board, the clock and the journal. They outlast any one game, and the TD is
//! told of each once, and again when it is over.

use serde::{Deserialize, Serialize};

use super::clerk::Clerk;
use super::{Alert, AlertId, AlertKind, Fault, Status};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Trouble {
    BoardLost,
    ClockLost,
    Fault(Fault),
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Troubles(Vec<(Trouble, AlertId)>);

impl Troubles {
    pub fn begin(&mut self, trouble: Trouble, text: &str, ply: u32, clerk: &mut Clerk) {
        if self.0.iter().all(|(known, _)| *known != trouble) {
            let id = clerk.raise(Alert::notice(trouble.kind(), ply, text.to_owned()));
            self.0.push((trouble, id));
        }
    }

    pub fn end(&mut self, trouble: Trouble, clerk: &mut Clerk) {
        if let Some(index) = self.0.iter().position(|(known, _)| *known == trouble) {
            clerk.update(self.0.remove(index).1, Status::Resolved, None);
        }
    }

    pub fn kinds(&self) -> Vec<AlertKind> {
        self.0.iter().map(|(trouble, _)| trouble.kind()).collect()
    }

    pub fn includes(&self, fault: Fault) -> bool {
        self.0
            .iter()
            .any(|(trouble, _)| *trouble == Trouble::Fault(fault))
    }

    pub fn has(&self, alert: AlertId) -> bool {
        self.0.iter().any(|(_, id)| *id == alert)
    }
}

impl Trouble {
    fn kind(self) -> AlertKind {
        match self {
            Self::BoardLost => AlertKind::BoardLost,
            Self::ClockLost => AlertKind::ClockLost,
            Self::Fault(Fault::BoardBattery | Fault::ClockBattery) => AlertKind::LowBattery,
            Self::Fault(Fault::LeverDisagrees) => AlertKind::LeverDisagrees,
            Self::Fault(Fault::SlowBoard) => AlertKind::SlowBoard,
            Self::Fault(Fault::UnknownPiece) => AlertKind::UnknownPiece,
            Self::Fault(Fault::UnsupportedBoard) => AlertKind::UnsupportedBoard,
            Self::Fault(Fault::RecordAtRisk) => AlertKind::RecordAtRisk,
        }
    }
}
