//! Certabo and TabuTronic boards, which stream the RFID tag on each square.
//!
//! A frame is `:` and 320 decimal numbers, five for each square. There is no checksum. Nothing is
//! ever sent, since any eight bytes would light LEDs.

use std::time::Duration;

use super::{Decoder, DeviceMessage, Protocol, RfidTag, from_a8};

pub const BOARD: Protocol = Protocol {
    kind: "certabo",
    name: "Certabo board",
    baud: Some(38_400),
    usb_ids: &[(0x10c4, 0xea60)],
    settle: Duration::ZERO,
    commands: Vec::new,
    probe: None,
    // Opening the port may restart the board.
    silence: Duration::from_secs(6),
    streams: true,
    limits: super::without_clock(400),
    decoder: || Box::<CertaboDecoder>::default(),
};

const TAG_BYTES: usize = 5;
const FRAME_NUMBERS: usize = 64 * TAG_BYTES;
/// A board without RFID sends one number for each rank.
const OCCUPANCY_NUMBERS: usize = 8;

#[derive(Default)]
struct CertaboDecoder {
    /// The frame being read. `None` between frames, and for the rest of a spoilt one.
    frame: Option<CertaboFrame>,
    /// Frames of eight numbers in a row. One alone may be a long frame that lost its middle.
    short_frames: u8,
}

#[derive(Default)]
struct CertaboFrame {
    numbers: Vec<u8>,
    digits: Option<u8>,
}

impl CertaboFrame {
    /// Adds a byte to the frame. `None` if the byte spoils it.
    fn push(&mut self, byte: u8) -> Option<()> {
        match byte {
            b'0'..=b'9' => {
                let tens = self.digits.unwrap_or(0).checked_mul(10)?;
                self.digits = Some(tens.checked_add(byte - b'0')?);
            }
            b' ' => self.numbers.extend(self.digits.take()),
            // Line feeds turn up even inside a number. The letters name the kind of LEDs.
            b'\n' | b'L' | b'D' => {}
            _ => return None,
        }
        (self.numbers.len() <= FRAME_NUMBERS).then_some(())
    }
}

impl Decoder for CertaboDecoder {
    fn decode(&mut self, bytes: &[u8], messages: &mut Vec<DeviceMessage>) {
        for &byte in bytes {
            if matches!(byte, b':' | b'\r') {
                let ended =
                    std::mem::replace(&mut self.frame, (byte == b':').then(CertaboFrame::default));
                messages.extend(ended.and_then(|frame| self.read(frame)));
            } else {
                self.frame.take_if(|frame| frame.push(byte).is_none());
            }
        }
    }
}

impl CertaboDecoder {
    fn read(&mut self, frame: CertaboFrame) -> Option<DeviceMessage> {
        let mut numbers = frame.numbers;
        numbers.extend(frame.digits);
        self.short_frames = match numbers.len() {
            OCCUPANCY_NUMBERS => self.short_frames.saturating_add(1),
            _ => 0,
        };
        if self.short_frames >= 2 {
            return Some(DeviceMessage::OccupancyOnly("TabuTronic Sentio or Tactum"));
        }
        (numbers.len() == FRAME_NUMBERS).then(|| {
            let mut scan = Box::new([None; 64]);
            for (index, bytes) in numbers.chunks(TAG_BYTES).enumerate() {
                scan[usize::from(from_a8(index))] = tag(bytes);
            }
            DeviceMessage::Tags(scan)
        })
    }
}

fn tag(bytes: &[u8]) -> Option<RfidTag> {
    let count = |value| bytes.iter().filter(|&&byte| byte == value).count();
    let is_blank = count(0) >= 4 || count(255) == TAG_BYTES;
    (!is_blank).then(|| {
        bytes
            .iter()
            .fold(0, |tag, &byte| tag << 8 | RfidTag::from(byte))
    })
}

#[cfg(test)]
mod tests {
    use shakmaty::Square;

    use super::*;
    use crate::devices::protocols::decode_all;

    fn frame(a8: &str) -> String {
        format!(":{a8} 255 255 255 255 255{}", " 0".repeat(310))
    }

    #[test]
    fn a_frame_is_read_through_line_feeds_and_led_letters() {
        let mut scan = Box::new([None; 64]);
        scan[usize::from(Square::A8)] = Some(0x03_00_54_01_ff);
        let (plain, wrapped) = (frame("3 0 84 1 255"), frame("3 0 8\n4 1 255"));
        let stream = format!("84 7 \r\n{plain} \r\nL\r\n{wrapped}\nD\n{plain}\r");
        let reads: Vec<_> = stream.as_bytes().chunks(100).collect();
        assert_eq!(
            decode_all(&BOARD, &reads),
            vec![DeviceMessage::Tags(scan); 3]
        );
    }

    #[test]
    fn a_frame_with_a_wrong_count_or_number_is_dropped() {
        for a8 in ["3 0 84 1", "3 0 84 1 2 3", "3 0 84 1 256", "3 0 84 1 x"] {
            assert_eq!(decode_all(&BOARD, &[frame(a8).as_bytes(), b"\r"]), []);
        }
    }

    #[test]
    fn it_takes_two_short_frames_to_refuse_a_board() {
        let short = b":255 255 0 0 0 0 255 255\r\n";
        assert_eq!(decode_all(&BOARD, &[short]), []);
        let messages = decode_all(&BOARD, &[short, short]);
        assert!(matches!(messages[..], [DeviceMessage::OccupancyOnly(_)]));
    }
}
