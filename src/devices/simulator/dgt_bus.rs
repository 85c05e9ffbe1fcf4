//! A DGT e-Board in bus mode, with the log that either firmware keeps.

use std::time::Duration;

use super::dgt::{clock_payload, codes};
use super::equipment::Equipment;

/// New firmware counts sixteenths of a second that is a little long.
const TICK: Duration = Duration::from_millis(65);
/// Old firmware marks a change that comes this soon after the last.
const SOON: Duration = Duration::from_millis(250);
/// A full log loses its oldest bytes, even in the middle of a record.
const LOG_BYTES: usize = 7_936;

/// Whether a bus command could harm a board, or its log.
pub fn is_forbidden(code: u8) -> bool {
    !matches!(code, 0x81..=0x84 | 0x86 | 0x87 | 0x8a | 0x8b)
}

pub struct BusBoard {
    pub address: u16,
    is_new: bool,
    is_in_single_mode: bool,
    skips_ping: bool,
    pub has_dumped: bool,
    squares: [u8; 64],
    lever: u8,
    /// The records that have not been fetched, and where the last one for a square begins.
    log: Vec<u8>,
    last_square: Option<usize>,
    logged_at: Duration,
    fetched: Vec<u8>,
}

impl BusBoard {
    pub fn new(address: u16, is_new: bool) -> Self {
        let mut board = Self {
            address,
            is_new,
            is_in_single_mode: false,
            skips_ping: false,
            has_dumped: false,
            squares: [0; 64],
            lever: 0,
            log: Vec::new(),
            last_square: None,
            logged_at: Duration::ZERO,
            fetched: Vec::new(),
        };
        board.power_up();
        board
    }

    /// Logs the power-up. The next scan logs each piece that it finds.
    pub fn power_up(&mut self) {
        let filler = if self.is_new { 0x00 } else { 0x7f };
        self.log = vec![filler, filler, filler, 0x6a, 0x6d];
        (self.squares, self.last_square, self.skips_ping) = ([0; 64], None, false);
        self.fetched.clear();
    }

    pub fn scan(&mut self, now: Duration, equipment: &Equipment) {
        let (squares, clock) = (codes(equipment), clock_payload(equipment));
        for (index, (code, before)) in (0..).zip(squares.into_iter().zip(self.squares)) {
            if code != before {
                self.log_square(now, index, code);
            }
        }
        self.squares = squares;
        let lever = clock[6] & 0x02;
        if std::mem::replace(&mut self.lever, lever) != lever && clock[6] & 0x20 == 0 {
            let (tag, stopped) = match lever {
                0 => (0x60, &clock[..3]),
                _ => (0x70, &clock[3..6]),
            };
            self.log_time(now);
            (self.log).extend([tag | stopped[0] & 0x0f, stopped[1], stopped[2]]);
        }
        let lost = self
            .log
            .drain(..self.log.len().saturating_sub(LOG_BYTES))
            .len();
        self.last_square = self.last_square.and_then(|it| it.checked_sub(lost));
    }

    fn log_square(&mut self, now: Duration, index: u8, code: u8) {
        let is_soon = !self.is_new && now - self.logged_at < SOON;
        self.log_time(now);
        match self.last_square {
            Some(last) if !self.is_new && self.log[last + 1] == index => {
                self.log[last] = 0x40 | code
            }
            _ => {
                self.last_square = Some(self.log.len());
                self.log
                    .extend([0x40 | u8::from(is_soon) << 4 | code, index]);
            }
        }
    }

    fn log_time(&mut self, now: Duration) {
        let ticks = (now - self.logged_at).as_millis() / TICK.as_millis();
        self.logged_at = now;
        let [part, seconds, minutes] =
            [ticks % 16, ticks / 16 % 60, ticks / 960 % 60].map(|it| it as u8);
        match ticks {
            _ if !self.is_new => {}
            0 => {}
            1..16 => self.log.push(part),
            16..960 => self.log.extend([0x10 | part, seconds]),
            _ => self.log.extend([0x20 | part, seconds, minutes]),
        }
    }

    /// Takes a single-board command, which leaves it in single mode unless it asks for bus mode.
    pub fn obey(&mut self, byte: u8) {
        self.is_in_single_mode = byte != 0x4a;
    }

    /// Its reply to a bus command, which every board hears.
    pub fn answer(&mut self, code: u8, address: u16, equipment: &Equipment) -> Option<Vec<u8>> {
        let is_swallowed = std::mem::take(&mut self.is_in_single_mode) && !self.is_new;
        let is_ping_to_all = (code, address) == (0x87, 0);
        if is_swallowed || (address != self.address && !is_ping_to_all) {
            return None;
        }
        let (id, data) = match code {
            0x81 => (0x84, clock_payload(equipment).to_vec()),
            0x82 => {
                self.has_dumped = true;
                (0x83, self.squares.to_vec())
            }
            0x83 => {
                (self.fetched, self.last_square) = (std::mem::take(&mut self.log), None);
                (0x85, self.fetched.clone())
            }
            0x84 => (0x85, self.fetched.clone()),
            0x87 if is_ping_to_all && std::mem::take(&mut self.skips_ping) => return None,
            0x87 => (0x87, Vec::new()),
            0x8a => {
                self.skips_ping = true;
                (0x87, Vec::new())
            }
            0x8b => (0x89, if self.is_new { vec![4, 0] } else { vec![1, 9] }),
            _ => return None,
        };
        let halves = |number: usize| [(number / 128) as u8, (number % 128) as u8];
        let head = [halves(data.len() + 6), halves(self.address.into())].concat();
        let mut reply = [vec![id], head, data].concat();
        reply.push((reply.iter().map(|&it| usize::from(it)).sum::<usize>() % 128) as u8);
        Some(reply)
    }
}
