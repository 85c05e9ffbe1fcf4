//! Plays a trace to the same sensors that a daemon has.

use std::collections::VecDeque;
use std::io::BufRead;

use boardwatch_core::Input;
use boardwatch_core::time::Moment;

use super::{TraceEntry, TraceError, TraceLine, TraceReader};
use crate::devices::Sensors;

/// The referee's inputs that a trace holds, each with its moment. It ends at the first error.
pub struct Playback<R> {
    lines: TraceReader<R>,
    sensors: Sensors,
    now: Moment,
    ready: VecDeque<Input>,
}

impl<R: BufRead> Playback<R> {
    pub fn new(source: R) -> Self {
        Self {
            lines: TraceReader::new(source),
            sensors: Sensors::default(),
            now: Moment::LONG_AGO,
            ready: VecDeque::new(),
        }
    }

    fn play(&mut self, TraceLine { ms, entry }: TraceLine) {
        self.now = ms;
        match entry {
            TraceEntry::Input(input) => self.ready.extend(self.sensors.relay(ms, input)),
            TraceEntry::Signal(signal) => self.ready.extend(self.sensors.handle(ms, &signal)),
            TraceEntry::Learnt(learnt) => self.sensors.restore(*learnt),
            TraceEntry::Remark(_) => {}
        }
    }
}

impl<R: BufRead> Iterator for Playback<R> {
    type Item = Result<(Moment, Input), TraceError>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            if let Some(input) = self.ready.pop_front() {
                return Some(Ok((self.now, input)));
            }
            match self.lines.next() {
                Some(Ok(line)) => self.play(line),
                Some(Err(error)) => return Some(Err(error)),
                None => {
                    self.ready.extend(self.sensors.finish());
                    return Some(Ok((self.now, self.ready.pop_front()?)));
                }
            }
        }
    }
}
