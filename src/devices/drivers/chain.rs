//! Joins a [`Chain`] to its serial port.

use std::io;
use std::time::{Duration, Instant};

use super::connection::DeviceConnection;
use super::driver::{Driver, PortStatus};
use super::moment;
use super::port::{OpenPort, PortError, READ_WAIT};
use super::sources::{BoardId, BoardSink};
use crate::devices::chain::Chain;
use crate::devices::{Device, Port};

/// A chain, and the origin of the time that it is told.
struct TimedChain(Chain, Instant);

impl TimedChain {
    fn new() -> Self {
        let began = Instant::now();
        Self(Chain::new(moment(began, began)), began)
    }

    /// Sends what is due, and reads until more may be. Returns when the read ended.
    fn step(&mut self, port: &mut dyn DeviceConnection, read_at: Instant) -> io::Result<Instant> {
        let Self(chain, began) = self;
        let (mut buffer, now) = ([0; 256], Instant::now());
        // After a stall of the host a reply may be waiting, so nothing is given up before a read.
        if now - read_at < READ_WAIT / 4
            && let Some(command) = chain.next_command(moment(*began, now))
        {
            port.send(&command)?;
        }
        let wait = (chain.next_wake() - moment(*began, now)).max(1);
        port.wait_at_most(Duration::from_millis(wait.unsigned_abs()).min(READ_WAIT))?;
        let length = port.receive(&mut buffer)?;
        let at = Instant::now();
        chain.receive(moment(*began, at), &buffer[..length]);
        Ok(at)
    }
}

/// Polls the boards and passes on their signals, until the port fails or the driver is stopped.
pub fn run(mut opened: OpenPort, driver: &Driver, sink: &BoardSink) -> Result<(), PortError> {
    let (mut timed, mut at, path) = (TimedChain::new(), Instant::now(), opened.path);
    let mut was_alive = None;
    while !driver.is_stopped() {
        let read = timed.step(&mut *opened.connection, at);
        let chain = &mut timed.0;
        at = *read.as_ref().unwrap_or(&at);
        if read.is_err() {
            chain.close();
        }
        for (address, signal) in chain.drain() {
            sink.send(BoardId::serial(address), at, signal);
        }
        read.map_err(|error| PortError::from_io(&path, &error))?;
        let is_alive = chain.survey().map(|_| chain.is_alive());
        if std::mem::replace(&mut was_alive, is_alive) != is_alive {
            driver.report(match chain.is_alive() {
                true => PortStatus::Watching(Device::Chain, path.clone()),
                false => {
                    PortStatus::Waiting(Port::Board, PortError::Silent(Device::Chain, path.clone()))
                }
            });
        }
    }
    Ok(())
}
