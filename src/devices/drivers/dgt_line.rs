//! Questions to whatever is on a DGT port, before it is watched. Each waits for its answer.

use std::collections::BTreeSet;
use std::io;
use std::time::{Duration, Instant};

use boardwatch_core::time::Millis;

use super::connection::DeviceConnection;
use super::driver::Driver;
use super::port::READ_WAIT;
use crate::devices::protocols::dgt;
use crate::devices::protocols::dgt_bus::{
    ENTER_BUS_MODE, EVERY_BOARD, LONGEST_REPLY, MODE_CHANGE, PING_WAIT, Query, ReplyReader,
};

/// Two boards collide in one round of twenty, and a longer chain always has some that get through.
const MAX_PINGS: u8 = 5;
/// A reply has no pause as long as this, even through a USB adapter.
const PAUSE: Millis = 50;

/// How many boards share a port.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BoardCount {
    AtMostOne,
    Chain,
    /// Stray bytes never stopped, and no two boards were heard among them.
    Unclear,
}

pub struct DgtLine<'a> {
    port: &'a mut dyn DeviceConnection,
    driver: &'a Driver,
}

impl<'a> DgtLine<'a> {
    pub fn new(port: &'a mut dyn DeviceConnection, driver: &'a Driver) -> Self {
        Self { port, driver }
    }

    /// Sends nothing once the driver is stopped, since a search that was cut short proves nothing.
    pub fn send(&mut self, command: &[u8]) -> io::Result<()> {
        match self.driver.is_stopped() {
            true => Ok(()),
            false => self.port.send(command),
        }
    }

    /// Gives each read to `answer`, until that has one or the time is up.
    pub fn listen<T>(
        &mut self,
        length: Millis,
        mut answer: impl FnMut(&[u8]) -> Option<T>,
    ) -> io::Result<Option<T>> {
        let end = Instant::now() + Duration::from_millis(length.unsigned_abs());
        let (mut buffer, mut found, mut is_over) = ([0; 256], None, false);
        while found.is_none() && !is_over && !self.driver.is_stopped() {
            // The last read begins after the end, so that a stall of the host passes for no silence.
            let left = end.saturating_duration_since(Instant::now());
            is_over = left.is_zero();
            (self.port).wait_at_most(left.clamp(Duration::from_millis(1), READ_WAIT))?;
            let length = self.port.receive(&mut buffer)?;
            found = (length > 0).then(|| answer(&buffer[..length])).flatten();
        }
        self.port.wait_at_most(READ_WAIT)?;
        Ok(found)
    }

    /// Gives each read to `answer`, until that has one or the line is silent for this long.
    pub fn hear_out<T>(
        &mut self,
        silence: Millis,
        mut answer: impl FnMut(&[u8]) -> Option<T>,
    ) -> io::Result<Option<T>> {
        let end = Instant::now() + Duration::from_millis(LONGEST_REPLY.unsigned_abs());
        loop {
            match self.listen(silence, |bytes| Some(answer(bytes)))? {
                Some(None) if Instant::now() < end => {}
                read => return Ok(read.flatten()),
            }
        }
    }

    /// A board reports nothing more until it is sent a single board's command.
    pub fn enter_bus_mode(&mut self) -> io::Result<()> {
        // A log that the last daemon asked for may still be coming, and must not be interrupted.
        self.hear_out(PAUSE, |_| None::<()>)?;
        self.send(&[ENTER_BUS_MODE])?;
        self.listen(MODE_CHANGE, |_| None::<()>).map(drop)
    }

    /// Tells a chain from one board, with nothing that a chain may not be sent.
    ///
    /// Every board answers a ping to all, unless an earlier host told it to skip one. So there are
    /// two pings, and the second is heard out: it need wait only for the first answer to the first.
    pub fn count_boards(&mut self) -> io::Result<BoardCount> {
        self.enter_bus_mode()?;
        let (mut replies, mut heard) = (ReplyReader::default(), BTreeSet::new());
        let (mut decoder, mut unasked) = ((dgt::BOARD.decoder)(), Vec::new());
        for ping in 1..=MAX_PINGS {
            self.send(&Query::Ping.to(EVERY_BOARD))?;
            let enough = if ping == 1 { 1 } else { 2 };
            self.listen(PING_WAIT, |bytes| {
                heard.extend((bytes.iter()).filter_map(|&it| Some(replies.take(it)?.address)));
                decoder.decode(bytes, &mut unasked);
                (heard.len() >= enough || !unasked.is_empty()).then_some(())
            })?;
            replies.abandon();
            let was_clear = !replies.take_dropped();
            if heard.len() > 1 {
                return Ok(BoardCount::Chain);
            }
            // A board that goes on reporting has no bus mode.
            if (ping > 1 && was_clear) || !unasked.is_empty() {
                return Ok(BoardCount::AtMostOne);
            }
        }
        Ok(BoardCount::Unclear)
    }
}
