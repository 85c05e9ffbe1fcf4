//! Finding a board that nobody named.

use std::collections::BTreeSet;
use std::sync::mpsc;
use std::time::Duration;

use shakmaty::Board;
use tempfile::TempDir;

use super::driver_rig::{DriverRig, simulate, spec};
use crate::devices::drivers::watch_sources_among;
use crate::devices::protocols::dgt_bus::Query;
use crate::devices::simulator::{BoardModel, ChainSimulator, Simulator};
use crate::devices::{BoardKind, SourceNews, SourceSpec, UsbDevice};

const FTDI: (u16, u16) = (0x0403, 0x6001);
const CP210X: (u16, u16) = (0x10c4, 0xea60);

fn usb(path: &std::path::Path, id: (u16, u16)) -> UsbDevice {
    UsbDevice {
        path: path.into(),
        id,
        name: String::new(),
        socket: path.file_name().unwrap().display().to_string(),
    }
}

/// Lists those of the simulators that are plugged in, as having these ids.
fn bus(devices: &[(&Simulator, (u16, u16))]) -> impl Fn() -> Vec<UsbDevice> + Send + use<> {
    let describe = |&(simulator, id): &(&Simulator, _)| usb(simulator.path(), id);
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
    let dgts_questions = [0x4a, 0x87, 0, 0, 7, 0x87, 0, 0, 7, 0x4d];
    assert_eq!(
        find(BoardModel::MillenniumMuted, FTDI, "the Millennium board"),
        dgts_questions.repeat(3)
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

#[test]
fn a_chain_is_named_as_one_and_sent_no_question_for_a_single_board() {
    let directory = TempDir::new().unwrap();
    let chain = ChainSimulator::start(3, directory.path().join("chain")).unwrap();
    let device = usb(chain.path(), FTDI);
    DriverRig::new(move || vec![device.clone()], None, None).until_status("Name it as `dgt-bus:");
    assert_eq!(
        (chain.traffic().forbidden, chain.traffic().cycles),
        (vec![], 0)
    );
}

#[test]
fn a_chain_that_is_named_as_one_board_is_sent_none_of_its_commands_however_its_answers_fall() {
    let refuse = |boards| {
        let directory = TempDir::new().unwrap();
        let chain = ChainSimulator::start(boards, directory.path().join("chain")).unwrap();
        let named = format!("dgt:{}", chain.path().display());
        DriverRig::new(Vec::new, Some(named), None).until_status("Name it as `dgt-bus:");
        let traffic = chain.traffic();
        assert_eq!((traffic.forbidden, traffic.cycles), (vec![], 0));
    };
    std::thread::scope(|scope| {
        for boards in [2, 2, 2, 3, 12, 64].repeat(3) {
            scope.spawn(move || refuse(boards));
        }
    });
}

#[test]
fn a_chain_is_known_though_an_earlier_host_told_its_boards_to_skip_a_ping() {
    let directory = TempDir::new().unwrap();
    let chain = ChainSimulator::start(2, directory.path().join("chain")).unwrap();
    let port = serialport::new(chain.path().to_string_lossy(), 9600).exclusive(false);
    let mut port = port.timeout(Duration::from_secs(60)).open().unwrap();
    port.write_all(&Query::SkipPing.to(6310)).unwrap();
    port.read_exact(&mut [0; 6]).unwrap();
    drop(port);
    let device = usb(chain.path(), (0x045b, 0x8111));
    DriverRig::new(move || vec![device.clone()], None, None).until_status("Name it as `dgt-bus:");
    assert_eq!(chain.traffic().forbidden, b"");
}

#[test]
fn a_port_that_is_never_quiet_is_not_taken_for_an_empty_one() {
    let (_directory, other) = simulate(BoardModel::LineClock);
    let mut rig = DriverRig::new(bus(&[(&other, (0x045b, 0x8111))]), None, None);
    rig.until_status("has not answered");
    assert!(!other.forbidden().contains(&0x4d) && other.forbidden().contains(&0x4a));
}

#[test]
fn microchips_id_is_a_boards_only_with_dgts_name() {
    let could_be = |name: &str| {
        let (name, device) = (
            name.to_owned(),
            usb("/dev/ttyACM0".as_ref(), (0x04d8, 0x000a)),
        );
        UsbDevice { name, ..device }.could_be()
    };
    assert_eq!(could_be("DGT DGT Chessboard"), [BoardKind::Dgt]);
    assert_eq!(could_be("Microchip CDC RS-232 Emulation Demo"), []);
}

#[test]
fn all_finds_each_board_by_its_socket_and_a_chains_by_their_serial_numbers() {
    let directory = TempDir::new().unwrap();
    let port = |name| directory.path().join(name);
    let chain = ChainSimulator::start(2, port("1-1")).unwrap();
    let _dgt = Simulator::start(BoardModel::Dgt, port("1-2")).unwrap();
    let devices = [("1-1", FTDI), ("1-2", (0x045b, 0x8111)), ("1-3", FTDI)];
    let devices = devices.map(|(socket, id)| usb(&port(socket), id));
    let list = move || {
        devices
            .iter()
            .filter(|it| it.path.exists())
            .cloned()
            .collect()
    };
    let (sender, news) = mpsc::channel();
    let sink = move |_, news| drop(sender.send(news));
    let _drivers = watch_sources_among(list, &[SourceSpec::All], |_| None, sink).unwrap();
    let (mut found, mut latecomer) = (BTreeSet::new(), None);
    while found.len() < 4 {
        match news.recv_timeout(Duration::from_secs(60)).unwrap() {
            SourceNews::Board(id, _) => _ = found.insert(id.to_string()),
            SourceNews::Surveyed => {
                latecomer = Simulator::start(BoardModel::Millennium, port("1-3")).ok()
            }
        }
    }
    let ids = [
        "USB socket 1-2",
        "USB socket 1-3",
        "serial 6310",
        "serial 6411",
    ];
    assert_eq!(found, ids.map(String::from).into());
    assert_eq!(
        (chain.traffic().forbidden, latecomer.unwrap().forbidden()),
        (vec![], vec![])
    );
}
