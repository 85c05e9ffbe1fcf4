//! Each driver against its simulator, on a pseudo-terminal.

use std::time::Duration;

use boardwatch_core::chess::Side::{Black, White};
use shakmaty::Board;

use super::driver_rig::{DriverRig, simulate, spec};
use super::square;
use crate::devices::simulator::{BoardModel, Simulator};
use crate::devices::{PortError, watch};

pub fn play(simulator: &Simulator, squares: &str) {
    let piece = simulator.lift(square(&squares[..2])).unwrap();
    simulator.place(square(&squares[2..]), piece);
}

#[track_caller]
pub fn catch_up(rig: &mut DriverRig, simulator: &Simulator) {
    rig.until(|inputs| inputs.board == Some(simulator.board()) && simulator.is_watched());
}

fn follows_a_turned_board_through_noise_and_a_pulled_cable(model: BoardModel, kind: &str) {
    let (_directory, simulator) = simulate(model);
    simulator.turn_round();
    let mut rig = DriverRig::board(kind, &simulator);
    catch_up(&mut rig, &simulator);
    for squares in ["e2e4", "d7d5", "e4d5"] {
        simulator.noise(b"\x8e\x00s:7");
        play(&simulator, squares);
        catch_up(&mut rig, &simulator);
    }
    simulator.unplug();
    rig.until(|inputs| inputs.board.is_none());
    rig.until_status("does not exist");
    play(&simulator, "d8d5");
    simulator.replug().unwrap();
    catch_up(&mut rig, &simulator);
    assert_eq!(rig.inputs.count("BoardLost"), 1);
    assert_eq!(
        (simulator.forbidden(), simulator.misheard()),
        (vec![], vec![])
    );
}

#[test]
fn a_dgt_board_is_followed() {
    follows_a_turned_board_through_noise_and_a_pulled_cable(BoardModel::Dgt, "dgt");
}

#[test]
fn a_chessnut_board_is_followed() {
    follows_a_turned_board_through_noise_and_a_pulled_cable(BoardModel::Chessnut, "chessnut");
}

#[test]
fn a_millennium_board_is_followed() {
    follows_a_turned_board_through_noise_and_a_pulled_cable(BoardModel::Millennium, "millennium");
}

#[test]
fn a_millennium_board_that_was_left_slow_is_put_right() {
    follows_a_turned_board_through_noise_and_a_pulled_cable(
        BoardModel::MillenniumMuted,
        "millennium",
    );
}

#[test]
fn a_certabo_board_is_followed() {
    follows_a_turned_board_through_noise_and_a_pulled_cable(BoardModel::Certabo, "certabo");
}

#[test]
fn a_board_laid_a_quarter_turn_wrong_is_followed() {
    for (model, kind) in [(BoardModel::Dgt, "dgt"), (BoardModel::Certabo, "certabo")] {
        let (_directory, simulator) = simulate(model);
        simulator.turn_a_quarter();
        let mut rig = DriverRig::board(kind, &simulator);
        catch_up(&mut rig, &simulator);
        for squares in ["e2e4", "d7d5", "e4d5"] {
            play(&simulator, squares);
            catch_up(&mut rig, &simulator);
        }
    }
}

#[test]
fn a_board_that_senses_only_occupancy_is_refused() {
    let (_directory, simulator) = simulate(BoardModel::Sentio);
    let mut rig = DriverRig::board("certabo", &simulator);
    rig.until(|inputs| inputs.others == ["UnsupportedBoard"]);
    assert_eq!(rig.inputs.board, None);
}

#[test]
fn the_clock_on_a_dgt_board_gives_presses_flags_and_its_battery() {
    let (_directory, simulator) = simulate(BoardModel::Dgt);
    simulator.move_clock();
    simulator.set_times(420_000, 180_000);
    simulator.set_battery_low(true);
    let mut rig = DriverRig::board("dgt", &simulator);
    catch_up(&mut rig, &simulator);
    simulator.start_clock();
    play(&simulator, "e2e4");
    simulator.press(White);
    simulator.flag(Black);
    rig.until(|inputs| inputs.clock.is_some_and(|clock| clock.flags.black));
    assert_eq!(rig.inputs.presses, [White]);
    assert!(rig.inputs.clock.unwrap().left.white > 300_000);
    rig.until(|inputs| inputs.count("ClockBattery") == 1 && inputs.count("BoardBattery") == 1);
}

#[test]
fn a_dgt_clock_gives_one_flag_for_a_period_and_none_while_it_is_set() {
    let (_directory, simulator) = simulate(BoardModel::Dgt);
    let mut rig = DriverRig::board("dgt", &simulator);
    catch_up(&mut rig, &simulator);
    simulator.set_times(300_000, 0);
    simulator.set_times(1_000, 300_000);
    simulator.add_period(Duration::from_secs(1800));
    simulator.start_clock();
    rig.until(|inputs| inputs.clock.is_some_and(|clock| clock.flags.white));
    play(&simulator, "e2e4");
    simulator.press(White);
    rig.until(|inputs| inputs.running() == Some(Black));
    assert_eq!(rig.inputs.falls, [White]);
    assert!(rig.inputs.clock.unwrap().left.black > 1_800_000);
}

#[test]
fn pulling_a_dgt_clocks_cable_presses_nothing() {
    let (_directory, simulator) = simulate(BoardModel::Dgt);
    let mut rig = DriverRig::board("dgt", &simulator);
    catch_up(&mut rig, &simulator);
    simulator.start_clock();
    play(&simulator, "e2e4");
    simulator.press(White);
    simulator.plug_clock(false);
    rig.until(|inputs| inputs.others == ["ClockLost"]);
    simulator.plug_clock(true);
    rig.until(|inputs| inputs.running() == Some(Black));
    assert_eq!(rig.inputs.presses, [White]);
}

#[test]
fn a_dgt_board_is_woken_after_a_reset() {
    let (_directory, simulator) = simulate(BoardModel::DgtAlone);
    let mut rig = DriverRig::board("dgt", &simulator);
    catch_up(&mut rig, &simulator);
    simulator.reset();
    play(&simulator, "e2e4");
    catch_up(&mut rig, &simulator);
    assert_eq!(rig.inputs.clock, None);
}

#[test]
fn a_board_that_goes_silent_is_lost_until_it_speaks() {
    let (_directory, simulator) = simulate(BoardModel::Dgt);
    let mut rig = DriverRig::board("dgt", &simulator);
    rig.until(|inputs| inputs.clock.is_some());
    simulator.freeze(true);
    rig.until(|inputs| inputs.others == ["BoardLost", "ClockLost"]);
    rig.until_status("does not answer");
    simulator.freeze(false);
    catch_up(&mut rig, &simulator);
}

#[test]
fn a_device_of_another_kind_is_named_as_the_cause() {
    let (_directory, simulator) = simulate(BoardModel::LineClock);
    let mut rig = DriverRig::board("dgt", &simulator);
    rig.until_status("is not from a DGT board");
    assert!(rig.inputs.others.is_empty());
}

#[test]
fn board_and_clock_come_and_go_apart() {
    for (model, kind) in [(BoardModel::LineClock, "line"), (BoardModel::Dgt, "dgt")] {
        let (_directory, board) = simulate(BoardModel::Dgt);
        let (_directory, clock) = simulate(model);
        clock.set_times(60_000, 60_000);
        let mut rig = DriverRig::new(
            Vec::new,
            Some(spec("dgt", &board)),
            Some(spec(kind, &clock)),
        );
        rig.until(|inputs| inputs.board.is_some() && inputs.clock.is_some());
        clock.start_clock();
        rig.until(|inputs| inputs.running() == Some(White));
        assert_eq!(rig.inputs.clock.unwrap().left.black, 60_000);

        clock.unplug();
        rig.until(|inputs| inputs.clock.is_none());
        play(&board, "e2e4");
        catch_up(&mut rig, &board);
        board.unplug();
        clock.press(White);
        clock.replug().unwrap();
        rig.until(|inputs| inputs.board.is_none() && inputs.running() == Some(Black));
        assert_eq!(rig.inputs.others, ["ClockLost", "BoardLost"]);
        assert_eq!(clock.forbidden(), b"");
    }
}

#[test]
fn a_port_that_is_held_is_refused_until_it_is_let_go() {
    for (model, kind) in [(BoardModel::Dgt, "dgt"), (BoardModel::Chessnut, "chessnut")] {
        let (_directory, simulator) = simulate(model);
        let board = spec(kind, &simulator).parse().unwrap();
        let first = watch(Some(&board), None, || None, drop).unwrap();
        let busy = PortError::Busy(simulator.path().into());
        assert_eq!(watch(Some(&board), None, || None, drop).err(), Some(busy));
        drop(first);
        // A child that another test is starting can hold a copy of the lock for a moment.
        let tries = (0..1000).map(|_| std::thread::sleep(std::time::Duration::from_millis(10)));
        assert!(
            tries
                .map(|()| watch(Some(&board), None, || None, drop))
                .any(|second| second.is_ok())
        );
    }
}

#[test]
fn a_port_that_is_not_there_yet_is_waited_for() {
    let (_directory, simulator) = simulate(BoardModel::Dgt);
    simulator.unplug();
    let mut rig = DriverRig::board("dgt", &simulator);
    rig.until_status("does not exist");
    simulator.replug().unwrap();
    rig.until(|inputs| inputs.board == Some(Board::new()));
    assert!(rig.inputs.others.is_empty());
}

#[test]
fn nothing_is_written_to_a_file_that_is_named_by_mistake() {
    let file = tempfile::NamedTempFile::new().unwrap();
    for kind in ["dgt", "chessnut"] {
        let board = format!("{kind}:{}", file.path().display());
        DriverRig::new(Vec::new, Some(board), None).until_status("is not a device");
    }
    assert_eq!(std::fs::read(file.path()).unwrap(), b"");
}
