//! One connection to a device, from opening until it is lost.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use super::driver::{Driver, Status};
use super::port::{Opened, PortError};
use crate::devices::protocols::{Command, Reading};
use crate::devices::{DeviceSignal, Port};

/// Devices have small input buffers, and want this long between commands.
const COMMAND_GAP: Duration = Duration::from_millis(100);
/// A longer turn of the loop means that the host stalled, which is not the device's silence.
const LONGEST_TURN: Duration = Duration::from_millis(600);
/// Fifty times what the fastest board sends. A device that babbles faster is read no faster.
const BYTES_A_SECOND: u32 = 200_000;

/// Polls the device and passes on its bytes. `Ok` when the driver is stopped.
pub fn run(opened: Opened, driver: &Driver) -> Result<(), PortError> {
    let Opened {
        device,
        path,
        mut link,
    } = opened;
    let protocol = device.protocol();
    let failed = |error| PortError::from_io(&path, &error);
    driver.pause(protocol.settle);
    let mut decoder = (protocol.decoder)();
    let mut outbox = Outbox::new((protocol.commands)());
    let mut silence = Silence::new();
    let (mut buffer, mut readings) = ([0; 2048], Vec::new());
    let mut connected = false;
    while !driver.is_stopped() {
        if let Some(command) = outbox.next_due() {
            link.send(&command).map_err(failed)?;
        }
        let length = link.receive(&mut buffer).map_err(failed)?;
        let (at, bytes) = (Instant::now(), &buffer[..length]);
        decoder.decode(bytes, &mut readings);
        if !connected && !readings.is_empty() {
            connected = true;
            driver.send(at, DeviceSignal::Connected(device));
            driver.report(Status::Watching(device, path.clone()));
        }
        if !bytes.is_empty() {
            driver.send(at, DeviceSignal::Bytes(device, bytes.to_vec()));
            driver.pause(Duration::from_secs(length as u64) / BYTES_A_SECOND);
        }
        silence.note(at, bytes, &readings);
        let may_rest = device.port() == Port::Clock && silence.clock_is_stopped;
        if silence.length > protocol.silence && !may_rest {
            return Err(match silence.had_bytes {
                true => PortError::Garbled(device, path),
                false => PortError::Silent(device, path),
            });
        }
        for reading in readings.drain(..) {
            if let Reading::Respond(command) = reading {
                outbox.push(command);
            }
        }
    }
    Ok(())
}

/// The commands that are waiting to be sent.
struct Outbox {
    /// Those that are due are sent in order.
    waiting: VecDeque<(Instant, Command)>,
    free_at: Instant,
}

impl Outbox {
    const MOST: usize = 16;

    fn new(commands: Vec<Command>) -> Self {
        let now = Instant::now();
        Self {
            waiting: commands.into_iter().map(|command| (now, command)).collect(),
            free_at: now,
        }
    }

    fn push(&mut self, bytes: Vec<u8>) {
        if self.waiting.len() < Self::MOST {
            self.waiting
                .push_back((Instant::now(), Command { bytes, every: None }));
        }
    }

    fn next_due(&mut self) -> Option<Vec<u8>> {
        let now = Instant::now();
        let is_due = |(due, _): &(Instant, Command)| now >= self.free_at.max(*due);
        let (_, command) = self.waiting.remove(self.waiting.iter().position(is_due)?)?;
        let bytes = command.bytes.clone();
        if let Some(every) = command.every {
            self.waiting.push_back((now + every, command));
        }
        self.free_at = now + COMMAND_GAP;
        Some(bytes)
    }
}

/// How long the device has said nothing valid.
struct Silence {
    length: Duration,
    had_bytes: bool,
    /// A clock that sends only changes then has nothing to say.
    clock_is_stopped: bool,
    last_turn: Instant,
}

impl Silence {
    fn new() -> Self {
        Self {
            length: Duration::ZERO,
            had_bytes: false,
            clock_is_stopped: false,
            last_turn: Instant::now(),
        }
    }

    fn note(&mut self, now: Instant, bytes: &[u8], readings: &[Reading]) {
        let turn = now - std::mem::replace(&mut self.last_turn, now);
        if let Some(last) = readings.last() {
            (self.length, self.had_bytes) = (Duration::ZERO, false);
            self.clock_is_stopped = matches!(last, Reading::Face(face) if face.running.is_none());
        } else {
            self.length += turn.min(LONGEST_TURN);
            self.had_bytes |= !bytes.is_empty();
        }
    }
}
