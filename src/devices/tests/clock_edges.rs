//! What a DGT clock sends as a period ends, while it is set, and as it goes and comes.

use boardwatch_core::chess::Side::{Black, White};

use super::sensor_rig::{LEFT_RUNS, NO_CLOCK, RIGHT_RUNS, STOPPED, SensorRig};
use super::square;

const BLOCKED: u8 = 0x10;
const SYMBOL: u8 = 0x40;

/// White, on the left, has this many seconds and has been thinking about a second move.
fn white_to_move(seconds: u16) -> SensorRig {
    let mut rig = SensorRig::new();
    rig.times[0] = seconds;
    rig.clock(LEFT_RUNS);
    rig.play("e2e4");
    rig.clock(RIGHT_RUNS);
    rig.play("e7e5");
    rig.clock(LEFT_RUNS);
    rig.wait(3000);
    rig.clock(LEFT_RUNS);
    rig.inputs.presses.clear();
    rig
}

/// Shows White's time and flag bits.
fn show(rig: &mut SensorRig, seconds: u16, flags: u8, status: u8) {
    (rig.times[0], rig.flags[0]) = (seconds, flags);
    rig.clock(status);
}

#[test]
fn a_periods_flag_and_a_press_in_one_reading_are_both_passed_on() {
    let mut rig = white_to_move(2);
    show(&mut rig, 1801, SYMBOL, RIGHT_RUNS);
    assert_eq!(rig.inputs.falls, [White]);
    assert_eq!(rig.inputs.presses, [White]);
}

#[test]
fn a_periods_flag_falls_once_however_the_symbol_comes_and_goes() {
    let mut rig = white_to_move(1);
    show(&mut rig, 1800, SYMBOL, LEFT_RUNS);
    show(&mut rig, 1799, SYMBOL, STOPPED);
    assert!(rig.inputs.clock.unwrap().flags.white);
    show(&mut rig, 0, SYMBOL, STOPPED);
    assert!(!rig.inputs.clock.unwrap().flags.white);
    for flags in [SYMBOL, 0, SYMBOL] {
        show(&mut rig, 1799, flags, LEFT_RUNS);
    }
    assert_eq!(rig.inputs.falls, [White]);

    show(&mut rig, 0, SYMBOL | BLOCKED, STOPPED);
    assert_eq!(rig.inputs.falls, [White, White]);
}

#[test]
fn a_periods_flag_can_fall_while_the_clock_is_away() {
    let mut rig = white_to_move(20);
    rig.clock(NO_CLOCK);
    rig.wait(30_000);
    show(&mut rig, 1790, SYMBOL, LEFT_RUNS);
    show(&mut rig, 1789, SYMBOL, LEFT_RUNS);
    assert_eq!(rig.inputs.falls, [White]);
}

#[test]
fn a_symbol_that_is_on_show_at_first_sight_is_no_flag() {
    let mut rig = white_to_move(1);
    rig.restart();
    show(&mut rig, 1700, SYMBOL, LEFT_RUNS);
    show(&mut rig, 1699, SYMBOL, LEFT_RUNS);
    assert_eq!(rig.inputs.running(), Some(White));
    assert_eq!(rig.inputs.falls, []);
}

#[test]
fn a_time_that_runs_down_to_zero_is_a_flag_with_or_without_the_bit() {
    for flags in [0, BLOCKED] {
        for status in [LEFT_RUNS, RIGHT_RUNS, STOPPED] {
            let mut rig = white_to_move(1);
            show(&mut rig, 0, flags, status);
            show(&mut rig, 0, flags, STOPPED);
            assert_eq!(rig.inputs.falls, [White]);
            assert!(rig.inputs.clock.unwrap().flags.white);
        }
    }
}

#[test]
fn a_stopped_clock_that_is_set_through_zero_has_no_flag() {
    for (seconds, flags) in [(200, 0), (1, 0), (200, BLOCKED), (1, SYMBOL)] {
        let mut rig = white_to_move(seconds);
        rig.clock(STOPPED);
        show(&mut rig, 0, flags, STOPPED);
        show(&mut rig, 0, flags, STOPPED);
        show(&mut rig, 320, 0, LEFT_RUNS);
        assert_eq!(rig.inputs.falls, []);
    }
}

#[test]
fn a_false_lever_on_either_side_of_no_clock_is_no_press() {
    let mut rig = white_to_move(200);
    rig.clock(RIGHT_RUNS);
    rig.clock(NO_CLOCK);
    rig.clock(RIGHT_RUNS);
    show(&mut rig, 199, 0, LEFT_RUNS);
    show(&mut rig, 198, 0, LEFT_RUNS);
    assert_eq!(rig.inputs.presses, []);
    assert_eq!(rig.inputs.others, ["ClockLost"]);
    assert_eq!(rig.inputs.running(), Some(White));
}

#[test]
fn a_press_with_no_move_is_passed_on_once_the_clock_has_stayed() {
    let proofs: [fn(&mut SensorRig); 4] = [
        |rig| (0..2).for_each(|_| rig.clock(RIGHT_RUNS)),
        |rig| show(rig, 199, 0, RIGHT_RUNS),
        |rig| rig.set(square("b8"), None),
        |rig| {
            rig.sensors
                .finish()
                .for_each(|input| rig.inputs.take(input))
        },
    ];
    for prove in proofs {
        let mut rig = white_to_move(200);
        rig.clock(RIGHT_RUNS);
        assert_eq!(rig.inputs.presses, []);
        prove(&mut rig);
        assert_eq!(rig.inputs.presses, [White]);
    }
}

#[test]
fn a_press_that_gains_an_increment_needs_no_move_to_be_believed() {
    let mut rig = white_to_move(200);
    show(&mut rig, 202, 0, RIGHT_RUNS);
    assert_eq!(rig.inputs.presses, [White]);
}

#[test]
fn the_old_times_of_a_clock_that_was_reset_are_kept_back() {
    let mut rig = white_to_move(200);
    rig.play("g1f3");
    rig.clock(RIGHT_RUNS);
    assert_eq!(rig.inputs.running(), Some(Black));
    rig.clock(NO_CLOCK);
    rig.clock(RIGHT_RUNS);
    rig.clock(RIGHT_RUNS);
    assert_eq!(rig.inputs.clock, None);
    show(&mut rig, 300, 0, STOPPED);
    assert_eq!(rig.inputs.clock.unwrap().left.white, 300_000);
}
