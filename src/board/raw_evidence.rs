//! Puts the devices' raw bytes among a game's evidence, as remarks that a replay passes over.

use std::mem;

use boardwatch_core::time::Moment;

use crate::devices::trace::{Remark, TraceEntry, TraceLine};

/// The most for one game, so that its whole trace stays within what a hub fetches.
const MAX_BYTES: usize = 4 << 20;
/// The part of that which may go before play, so that a board which waits for hours has some left.
const MAX_IDLE_BYTES: usize = 1 << 20;

/// What has been kept for one game.
#[derive(Default)]
pub struct RawEvidence {
    bytes: usize,
    is_in_gap: bool,
}

impl RawEvidence {
    /// The line to add to the evidence, if any.
    pub fn line(&mut self, now: Moment, entry: TraceEntry, is_in_play: bool) -> Option<String> {
        let is_full = self.bytes
            >= if is_in_play {
                MAX_BYTES
            } else {
                MAX_IDLE_BYTES
            };
        let remark = match (is_full, mem::replace(&mut self.is_in_gap, is_full)) {
            (true, true) => return None,
            (true, false) => Remark::RawGap(true),
            (false, _) => Remark::Raw(Box::new(TraceLine::new(now, entry))),
        };
        let line = format!("{}\n", TraceLine::new(now, TraceEntry::Remark(remark)));
        self.bytes += line.len();
        Some(line)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::devices::{BoardKind, Device, DeviceSignal};

    #[test]
    fn a_board_that_never_stops_talking_is_cut_off_with_a_mark_and_leaves_room_for_its_game() {
        let mut raw = RawEvidence::default();
        let read = DeviceSignal::Bytes(Device::Board(BoardKind::Dgt), vec![0; 50_000]);
        for (is_in_play, about) in [(false, 1 << 20), (true, 3 << 20)] {
            let line = |_| raw.line(Moment(0), read.clone().into(), is_in_play);
            let lines: String = (0..60).filter_map(line).collect();
            assert!(lines.len().abs_diff(about) < 110_000, "{}", lines.len());
            assert_eq!(lines.matches("raw_gap").count(), 1);
        }
    }
}
