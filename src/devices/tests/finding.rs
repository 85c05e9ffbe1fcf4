//! Finding a board that nobody named.

use shakmaty::Board;

use super::driver_rig::{DriverRig, simulate, spec};
use crate::devices::UsbDevice;
use crate::devices::simulator::{BoardModel, Simulator};

const FTDI: (u16, u16) = (0x0403, 0x6001);
const CP210X: (u16, u16) = (0x10c4, 0xea60);

/// Lists those of the simulators that are plugged in, as having these ids.
fn bus(devices: &[(&Simulator, (u16, u16))]) -> impl Fn() -> Vec<UsbDevice> + Send + use<> {
    let describe = |&(simulator, id): &(&Simulator, _)| UsbDevice {
        path: simulator.path().into(),
        id,
    };
    let devices: Vec<_> = devices.iter().map(describe).collect();
    move || {
        devices
            .iter()
            .filter(|device| device.path.exists())
            .cloned()
            .collect()
    }
}

/// Finds a board, and gives what it was sent in looking for other kinds.
fn find(model: BoardModel, id: (u16, u16), name: &str) -> Vec<u8> {
    let (_directory, simulator) = simulate(model);
    simulator.unplug();
    let mut rig = DriverRig::new(bus(&[(&simulator, id)]), None, None);
    rig.until_status("no board is found");
    simulator.replug().unwrap();
    rig.until(|inputs| inputs.board == Some(Board::new()));
    rig.until_status(name);
    assert_eq!(simulator.forbidden(), b"");
    simulator.misheard()
}

#[test]
fn a_board_that_answers_is_found_and_sent_nothing_meant_for_another() {
    assert_eq!(find(BoardModel::Dgt, FTDI, "the DGT board"), b"");
    assert_eq!(
        find(BoardModel::Dgt, (0x045b, 0x8111), "the DGT board"),
        b""
    );
    assert_eq!(
        find(BoardModel::Millennium, FTDI, "the Millennium board"),
        b""
    );
    assert_eq!(find(BoardModel::Certabo, CP210X, "the Certabo board"), b"");
}

#[test]
fn millenniums_question_is_asked_only_after_repeated_silence() {
    assert_eq!(
        find(BoardModel::MillenniumMuted, FTDI, "the Millennium board"),
        [0x4d; 3]
    );
}

#[test]
fn the_clocks_port_and_unknown_ids_are_left_alone() {
    let (_directory, clock) = simulate(BoardModel::LineClock);
    let (_directory, modem) = simulate(BoardModel::LineClock);
    let (_directory, board) = simulate(BoardModel::Dgt);
    let bus = bus(&[(&clock, FTDI), (&modem, (0x1a86, 0x7523)), (&board, FTDI)]);
    let mut rig = DriverRig::new(bus, None, Some(spec("line", &clock)));
    rig.until(|inputs| inputs.board.is_some() && inputs.clock.is_some());
    for other in [clock, modem] {
        assert_eq!((other.forbidden(), other.misheard()), (vec![], vec![]));
    }
}

#[test]
fn certabos_id_is_only_listened_to() {
    let (_directory, other) = simulate(BoardModel::LineClock);
    DriverRig::new(bus(&[(&other, CP210X)]), None, None).until_status("has not answered");
    assert_eq!((other.forbidden(), other.misheard()), (vec![], vec![]));
}
