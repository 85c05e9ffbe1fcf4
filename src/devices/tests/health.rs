//! Faults of the equipment are told once.

use boardwatch_core::chess::Side::{Black, White};

use super::sensor_rig::{Bench, LEFT_RUNS, RIGHT_RUNS, STOPPED};
use crate::devices::{BoardKind, Device};

const CHESSNUT: Device = Device::Board(BoardKind::Chessnut);
const BATTERY_LOW: u8 = 0x04;

#[test]
fn a_battery_on_its_threshold_is_told_once() {
    let mut bench = Bench::new();
    for percent in [16, 15, 16, 15, 14] {
        bench.wait(60_000);
        bench.read(CHESSNUT, [0x2a, 2, percent, 0]);
    }
    bench.wait(600_000);
    bench.read(CHESSNUT, [0x2a, 2, 14, 1]);
    assert_eq!(bench.told.news, ["BoardBattery", "Mended(BoardBattery)"]);
}

#[test]
fn a_fault_that_ended_during_a_restart_is_mended() {
    let mut bench = Bench::new();
    bench.clock(STOPPED | BATTERY_LOW);
    assert_eq!(bench.told.news, ["ClockBattery"]);
    bench.restart();
    bench.clock(STOPPED);
    bench.clock(STOPPED);
    assert_eq!(bench.told.news, ["Mended(ClockBattery)"]);
}

#[test]
fn with_a_stuck_lever_the_times_say_who_is_running() {
    let mut bench = Bench::new();
    bench.clock(LEFT_RUNS);
    for (squares, falling) in [("e2e4", 1), ("e7e5", 0), ("g1f3", 1)] {
        bench.play(squares);
        for _ in 0..4 {
            bench.times[falling] -= 1;
            bench.clock(LEFT_RUNS);
        }
    }
    assert_eq!(bench.told.presses, [White, Black, White]);
    assert_eq!(bench.told.news, ["LeverDisagrees"]);

    for (status, falling) in [
        (RIGHT_RUNS, 1),
        (RIGHT_RUNS, 1),
        (LEFT_RUNS, 0),
        (LEFT_RUNS, 0),
    ] {
        bench.times[falling] -= 1;
        bench.clock(status);
    }
    assert_eq!(bench.told.count("Mended(LeverDisagrees)"), 1);
}

#[test]
fn two_presses_between_readings_are_no_fault_of_the_lever() {
    let mut bench = Bench::new();
    for falling in [0, 1, 0, 1, 1, 0, 1] {
        bench.times[falling] -= 1;
        bench.clock(LEFT_RUNS);
    }
    assert_eq!(bench.told.count("LeverDisagrees"), 0);
}

#[test]
fn a_slow_board_is_told_and_a_stalled_host_is_not() {
    let mut bench = Bench::empty();
    let snapshots = |bench: &mut Bench, gaps: &[i64]| {
        for &gap in gaps {
            bench.wait(gap);
            bench.read(CHESSNUT, [&[0x01, 0x3d][..], &[0; 62]].concat());
        }
    };
    snapshots(&mut bench, &[200, 7000, 0, 0, 0, 200, 900, 900, 200]);
    assert!(bench.told.news.is_empty());
    snapshots(&mut bench, &[1000; 30]);
    assert_eq!(bench.told.news, ["SlowBoard"]);
}
