//! A device's bytes, through its decoder and the sensors.

use boardwatch::unstable::readers::{
    BoardKind, ClockKind, Device, DeviceSignal, Sensors, TraceLine,
};
use boardwatch_core::time::Moment;

/// Decodes bytes. The first says how long each read is, and the second how far apart they come.
pub fn read(device: Device, bytes: &[u8]) -> bool {
    let [length, gap, bytes @ ..] = bytes else {
        return false;
    };
    let (mut sensors, mut now, mut gave_input) = (Sensors::default(), Moment(0), false);
    for read in bytes.chunks(usize::from(*length) + 1) {
        now = now + i64::from(*gap) * 10;
        for input in sensors.handle(now, &DeviceSignal::Bytes(device, read.into())) {
            // An input is stored as evidence, which must be readable.
            let line = TraceLine::new(now, input).to_string();
            assert_eq!(TraceLine::parse(&line).unwrap().to_string(), line);
            gave_input = true;
        }
    }
    let stored = serde_json::to_string(sensors.calibration()).unwrap();
    let mut restarted = Sensors::default();
    restarted.restore(serde_json::from_str(&stored).unwrap());
    assert_eq!(restarted.calibration(), sensors.calibration());
    gave_input
}

/// The starting position and a lift, or a clock and a press.
pub fn seeds(device: Device) -> Vec<Vec<u8>> {
    let from_hex = |text: String| hex::decode(text).unwrap();
    // Stopped, running, pressed, and running again.
    let clock =
        ["00050000", "00045901", "00045903", "00045903"].map(|it| format!("8d000a000500{it}"));
    let clock = clock.concat();
    let messages: Vec<u8> = match device {
        Device::Board(BoardKind::Dgt) => from_hex(format!(
            "86004308090a0c0b0a0908{}{}{}02030406050403028e000534008e00052401{clock}",
            "07".repeat(8),
            "00".repeat(32),
            "01".repeat(8)
        )),
        Device::Board(BoardKind::Chessnut) => from_hex(
            ["77", "70"]
                .map(|pawns| {
                    format!(
                        "013d5823318544444444{:032}77{pawns}7777a6c99b6a{:058}",
                        0, 0
                    )
                })
                .concat(),
        ),
        Device::Board(BoardKind::Millennium) => ["P", "."]
            .map(|pawn| {
                let text = format!("sRNBKQBNRPPP{pawn}PPPP{}pppppppprnbkqbnr", ".".repeat(32));
                format!("{text}{:02X}", text.bytes().fold(0, |sum, it| sum ^ it))
            })
            .concat()
            .into(),
        Device::Board(BoardKind::Certabo) => [48, 48, 48, 48, 48, 49, 49, 49]
            .map(|first_white| {
                let tag = |index| match (16..first_white).contains(&index) {
                    true => "0 0 0 0 0 ".into(),
                    false => format!("3 0 84 1 {index} "),
                };
                format!(":{}\r\n", (0..64).map(tag).collect::<String>())
            })
            .concat()
            .into(),
        Device::Chain => from_hex(format!(
            "830046637f{:036}03{:058}09{:030}37{}{}",
            0, 0, 0, "850011637f160140340241240d71305870", "84000d31260130300130291134"
        )),
        Device::LiveChess => concat!(
            r#"{"board":"8/8/2N5/8/8/8/n7/8","time":9,"#,
            r#""clock":{"white":1,"black":0,"run":true,"time":2}}"#
        )
        .into(),
        Device::Clock(ClockKind::Dgt) => from_hex(clock),
        Device::Clock(ClockKind::Line) => concat!(
            "\n{\"white_ms\":300000,\"black_ms\":300000,\"running\":\"white\"}\n",
            "{\"white_ms\":0,\"black_ms\":1.5,\"running\":null,\"flags\":[\"white\"]}\r\n"
        )
        .into(),
    };
    // A report from LiveChess comes in one read.
    let length = if device == Device::LiveChess { 255 } else { 62 };
    vec![[&[length, 3], &messages[..]].concat()]
}
