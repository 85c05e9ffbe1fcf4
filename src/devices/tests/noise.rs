//! Randomly damaged messages neither panic a decoder nor spoil the messages after them.

use shakmaty::Board;

use super::mangling::mangle;
use super::sensor_rig::SensorRig;
use crate::devices::{BoardKind, ClockKind, Device};

/// A whole message that shows the starting position, or a clock.
fn message(device: Device) -> Vec<u8> {
    let from_hex = |text: String| hex::decode(text).unwrap();
    match device {
        Device::Board(BoardKind::Dgt) => from_hex(format!(
            "86004308090a0c0b0a0908{}{}{}0203040605040302",
            "07".repeat(8),
            "00".repeat(32),
            "01".repeat(8)
        )),
        Device::Board(BoardKind::Chessnut) => from_hex(format!(
            "013d5823318544444444{}77777777a6c99b6a",
            "00".repeat(16)
        )),
        Device::Board(BoardKind::Millennium) => {
            format!("sRNBKQBNRPPPPPPPP{}pppppppprnbkqbnr73", ".".repeat(32)).into()
        }
        Device::Board(BoardKind::Certabo) => {
            let tag = |index| match index {
                16..48 => "0 0 0 0 0 ".into(),
                _ => format!("3 0 84 1 {index} "),
            };
            format!(":{}\r\n", (0..64).map(tag).collect::<String>()).into()
        }
        Device::Chain => {
            let mut reply = [
                &[0x83, 0, 70, 1, 1],
                &message(Device::Board(BoardKind::Dgt))[3..],
            ]
            .concat();
            reply.push(reply.iter().fold(0, |sum: u8, &it| sum.wrapping_add(it)) & 0x7f);
            reply
        }
        Device::LiveChess => {
            let clock = r#"{"white": 300, "black": 9, "run": true, "time": 1}"#;
            format!(
                r#"{{"board": "{}", "clock": {clock}, "time": 2}}"#,
                Board::new()
            )
            .into()
        }
        Device::Clock(ClockKind::Dgt) => from_hex("8d000a00050000050008".into()),
        Device::Clock(ClockKind::Line) => {
            b"\n{\"white_ms\":300000,\"black_ms\":300000,\"running\":null}\n".into()
        }
    }
}

#[test]
fn every_decoder_recovers_from_mangled_messages() {
    let boards =
        (BoardKind::ALL.map(Device::Board).into_iter()).chain([Device::Chain, Device::LiveChess]);
    for device in boards.chain(ClockKind::ALL.map(Device::Clock)) {
        let (mut random, whole) = (fastrand::Rng::with_seed(11), message(device));
        let mut rig = SensorRig::empty();
        for _ in 0..30 {
            for _ in 0..40 {
                let bytes = mangle(whole.clone(), &mut random);
                for read in bytes.chunks(random.usize(1..100)) {
                    rig.wait(random.i64(0..300));
                    rig.read(device, read);
                }
            }
            for _ in 0..5 {
                rig.read(device, whole.clone());
            }
            match device {
                Device::Clock(_) => assert_eq!(rig.inputs.clock.unwrap().left.white, 300_000),
                _ => assert_eq!(rig.inputs.board, Some(Board::new()), "{device}"),
            }
        }
    }
}
