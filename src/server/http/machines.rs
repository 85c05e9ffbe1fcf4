//! Each board's version, devices, disk and power, and what is amiss there.

use axum::Json;
use axum::extract::State;
use serde::Serialize;

use crate::backend::{MachineReport, SharedBackend};
use crate::games::BoardNumber;
use crate::machine::health::ENOUGH_MB;

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct BoardMachine {
    board: BoardNumber,
    /// If not, the report is the last that was heard.
    online: bool,
    /// `None` from an older board, or one that has not been heard since this process started.
    report: Option<MachineReport>,
    concerns: Vec<MachineConcern>,
}

#[derive(Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum MachineConcern {
    Unknown,
    /// Its version is not the hub's.
    OtherVersion,
    LowDisk,
    UnderVoltage,
}

pub async fn list(State(backend): State<SharedBackend>) -> Json<Vec<BoardMachine>> {
    let boards = backend.boards().borrow().clone();
    let machines = boards.into_iter().map(|(board, live)| {
        let report = backend.machine(board);
        BoardMachine {
            board,
            online: live.link.as_ref().is_none_or(|link| link.online),
            concerns: concerns(report.as_ref()),
            report,
        }
    });
    Json(machines.collect())
}

fn concerns(report: Option<&MachineReport>) -> Vec<MachineConcern> {
    let Some(report) = report else {
        return vec![MachineConcern::Unknown];
    };
    let is_low = report.disk_free_mb.is_some_and(|free| free < ENOUGH_MB);
    let found = [
        (report.version != env!("CARGO_PKG_VERSION")).then_some(MachineConcern::OtherVersion),
        is_low.then_some(MachineConcern::LowDisk),
        (report.under_voltage == Some(true)).then_some(MachineConcern::UnderVoltage),
    ];
    found.into_iter().flatten().collect()
}

#[cfg(test)]
mod tests {
    use super::MachineConcern::*;
    use super::*;

    #[test]
    fn a_machine_that_says_nothing_is_not_taken_to_be_well() {
        assert_eq!(concerns(None), [Unknown]);
        let ailing = MachineReport {
            version: "0.0.9".to_owned(),
            disk_free_mb: Some(ENOUGH_MB - 1),
            under_voltage: Some(true),
            ..MachineReport::default()
        };
        assert_eq!(
            concerns(Some(&ailing)),
            [OtherVersion, LowDisk, UnderVoltage]
        );
    }
}
