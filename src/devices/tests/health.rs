//! Faults of the equipment are told once.

use boardwatch_core::chess::Side::{Black, White};

use super::sensor_rig::{LEFT_RUNS, RIGHT_RUNS, STOPPED, SensorRig};
use crate::devices::{BoardKind, Device};

const CHESSNUT: Device = Device::Board(BoardKind::Chessnut);
const BATTERY_LOW: u8 = 0x04;

#[test]
fn a_battery_on_its_threshold_is_told_once() {
    let mut rig = SensorRig::new();
    for percent in [16, 15, 16, 15, 14] {
        rig.wait(60_000);
        rig.read(CHESSNUT, [0x2a, 2, percent, 0]);
    }
    rig.wait(600_000);
    rig.read(CHESSNUT, [0x2a, 2, 14, 1]);
    assert_eq!(rig.inputs.others, ["BoardBattery", "Mended(BoardBattery)"]);
}

#[test]
fn a_fault_that_ended_during_a_restart_is_mended() {
    let mut rig = SensorRig::new();
    rig.clock(STOPPED | BATTERY_LOW);
    assert_eq!(rig.inputs.others, ["ClockBattery"]);
    rig.restart();
    rig.clock(STOPPED);
    rig.clock(STOPPED);
    assert_eq!(rig.inputs.others, ["Mended(ClockBattery)"]);
}

#[test]
fn with_a_stuck_lever_the_times_say_who_is_running() {
    let mut rig = SensorRig::new();
    rig.clock(LEFT_RUNS);
    for (squares, falling) in [("e2e4", 1), ("e7e5", 0), ("g1f3", 1)] {
        rig.play(squares);
        for _ in 0..4 {
            rig.times[falling] -= 1;
            rig.clock(LEFT_RUNS);
        }
    }
    assert_eq!(rig.inputs.presses, [White, Black, White]);
    assert_eq!(rig.inputs.others, ["LeverDisagrees"]);

    for (status, falling) in [
        (RIGHT_RUNS, 1),
        (RIGHT_RUNS, 1),
        (LEFT_RUNS, 0),
        (LEFT_RUNS, 0),
    ] {
        rig.times[falling] -= 1;
        rig.clock(status);
    }
    assert_eq!(rig.inputs.count("Mended(LeverDisagrees)"), 1);
}

#[test]
fn two_presses_between_readings_are_no_fault_of_the_lever() {
    let mut rig = SensorRig::new();
    for falling in [0, 1, 0, 1, 1, 0, 1] {
        rig.times[falling] -= 1;
        rig.clock(LEFT_RUNS);
    }
    assert_eq!(rig.inputs.count("LeverDisagrees"), 0);
}

#[test]
fn a_slow_board_is_told_and_a_stalled_host_is_not() {
    let mut rig = SensorRig::empty();
    let snapshots = |rig: &mut SensorRig, gaps: &[i64]| {
        for &gap in gaps {
            rig.wait(gap);
            rig.read(CHESSNUT, [&[0x01, 0x3d][..], &[0; 62]].concat());
        }
    };
    snapshots(&mut rig, &[200, 7000, 0, 0, 0, 200, 900, 900, 200]);
    assert!(rig.inputs.others.is_empty());
    snapshots(&mut rig, &[1000; 30]);
    assert_eq!(rig.inputs.others, ["SlowBoard"]);
}
