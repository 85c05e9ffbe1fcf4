//! One connection to a device, from opening until it is lost.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use boardwatch_core::SourceLimits;
use shakmaty::Board;

use super::dgt_log;
use super::driver::{Driver, PortStatus, SignalSink, StampedSignal};
use super::port::{OpenPort, PortError};
use crate::devices::protocols::{DeviceCommand, DeviceMessage};
use crate::devices::{BoardKind, Device, DeviceSignal, Port};

/// Devices have small input buffers, and want this long between commands.
const COMMAND_GAP: Duration = Duration::from_millis(100);
/// The most that one read counts as silence. A longer wait means that the host stalled.
const MAX_LOOP_TIME: Duration = Duration::from_millis(600);
/// The fastest that a port is read: fifty times what the fastest board sends.
const MAX_BYTES_PER_SECOND: u32 = 200_000;

/// Polls the device and passes on its bytes, and then its loss. `Ok` when the driver is stopped.
/// `clock_port` says that the table's clock is read through a port of its own. `game` gives the
/// position on record, if a game is under way.
pub fn run(
    mut opened: OpenPort,
    driver: &Driver,
    sink: &SignalSink,
    clock_port: bool,
    game: &dyn Fn() -> Option<Board>,
) -> Result<(), PortError> {
    let send = |at, signal| sink(StampedSignal { at, signal });
    if opened.device == Device::Board(BoardKind::Dgt)
        && let Some(log) = dgt_log::fetch(&mut opened, driver, game)?
    {
        send(Instant::now(), DeviceSignal::Bytes(Device::Chain, log));
    }
    read(opened, driver, send, clock_port).inspect_err(|_| {
        if driver.is_watching() {
            send(Instant::now(), DeviceSignal::Lost(driver.port));
        }
    })
}

fn read(
    opened: OpenPort,
    driver: &Driver,
    send: impl Fn(Instant, DeviceSignal),
    clock_port: bool,
) -> Result<(), PortError> {
    let OpenPort {
        device,
        path,
        mut connection,
    } = opened;
    let protocol = device.protocol();
    let failed = |error| PortError::from_io(&path, &error);
    driver.pause(protocol.settle);
    let mut decoder = (protocol.decoder)();
    let mut queue = CommandQueue::new((protocol.commands)());
    let mut silence = SilenceTimer::new();
    let (mut buffer, mut messages) = ([0; 2048], Vec::new());
    let mut connected = false;
    while !driver.is_stopped() {
        if let Some(command) = queue.next_due() {
            connection.send(&command).map_err(failed)?;
        }
        let length = connection.receive(&mut buffer).map_err(failed)?;
        let (at, bytes) = (Instant::now(), &buffer[..length]);
        decoder.decode(bytes, &mut messages);
        if !connected && !messages.is_empty() {
            connected = true;
            send(at, DeviceSignal::Connected(device));
            if device.port() == Port::Board {
                let limits = SourceLimits {
                    presses: protocol.limits.presses || clock_port,
                    flags: protocol.limits.flags || clock_port,
                    ..protocol.limits
                };
                send(at, DeviceSignal::Limits(limits));
            }
            driver.report(PortStatus::Watching(device, path.clone()));
        }
        if !bytes.is_empty() {
            send(at, DeviceSignal::Bytes(device, bytes.to_vec()));
            driver.pause(Duration::from_secs(length as u64) / MAX_BYTES_PER_SECOND);
        }
        silence.update(at, bytes, &messages);
        let may_be_silent = device.port() == Port::Clock && silence.clock_is_stopped;
        if silence.length > protocol.silence && !may_be_silent {
            return Err(match silence.had_bytes {
                true => PortError::Garbled(device, path),
                false => PortError::Silent(device, path),
            });
        }
        for message in messages.drain(..) {
            if let DeviceMessage::Respond(command) = message {
                queue.push(command);
            }
        }
    }
    Ok(())
}

/// The commands that are waiting to be sent.
struct CommandQueue {
    /// Each command with when it is due. Those that are due are sent in order.
    waiting: VecDeque<(Instant, DeviceCommand)>,
    free_at: Instant,
}

impl CommandQueue {
    const CAPACITY: usize = 16;

    fn new(commands: Vec<DeviceCommand>) -> Self {
        let now = Instant::now();
        Self {
            waiting: commands.into_iter().map(|command| (now, command)).collect(),
            free_at: now,
        }
    }

    fn push(&mut self, bytes: Vec<u8>) {
        if self.waiting.len() < Self::CAPACITY {
            self.waiting
                .push_back((Instant::now(), DeviceCommand { bytes, every: None }));
        }
    }

    fn next_due(&mut self) -> Option<Vec<u8>> {
        let now = Instant::now();
        let is_due = |(due, _): &(Instant, DeviceCommand)| now >= self.free_at.max(*due);
        let (_, command) = self.waiting.remove(self.waiting.iter().position(is_due)?)?;
        let bytes = command.bytes.clone();
        if let Some(every) = command.every {
            self.waiting.push_back((now + every, command));
        }
        self.free_at = now + COMMAND_GAP;
        Some(bytes)
    }
}

/// Times how long a device has sent nothing valid.
struct SilenceTimer {
    length: Duration,
    had_bytes: bool,
    /// A stopped clock that sends only changes is rightly silent.
    clock_is_stopped: bool,
    last_read: Instant,
}

impl SilenceTimer {
    fn new() -> Self {
        Self {
            length: Duration::ZERO,
            had_bytes: false,
            clock_is_stopped: false,
            last_read: Instant::now(),
        }
    }

    fn update(&mut self, now: Instant, bytes: &[u8], messages: &[DeviceMessage]) {
        let turn = now - std::mem::replace(&mut self.last_read, now);
        if let Some(last) = messages.last() {
            (self.length, self.had_bytes) = (Duration::ZERO, false);
            self.clock_is_stopped =
                matches!(last, DeviceMessage::Face(face) if face.running.is_none());
        } else {
            self.length += turn.min(MAX_LOOP_TIME);
            self.had_bytes |= !bytes.is_empty();
        }
    }
}
