//! A DGT e-Board, and the clock on its cable.

use boardwatch_core::chess::Side;
use shakmaty::{Color, Role};

use super::firmware::{Firmware, Timer, Wire};
use super::table::Table;

const DUMP: u8 = 0x86;
const CLOCK: u8 = 0x8d;
const SQUARE: u8 = 0x8e;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Mode {
    Idle,
    Squares,
    SquaresAndEverySecond,
    SquaresAndClockChanges,
}

pub struct Dgt {
    has_clock: bool,
    mode: Mode,
    asked: bool,
    /// The squares and the clock at the last scan.
    squares: [u8; 64],
    clock: [u8; 7],
    second: Timer,
    /// A command for the clock, while it is coming in.
    for_clock: Option<Vec<u8>>,
}

impl Dgt {
    pub fn new(has_clock: bool) -> Self {
        Self {
            has_clock,
            mode: Mode::Idle,
            asked: false,
            squares: [0; 64],
            clock: [0; 7],
            second: Timer::default(),
            for_clock: None,
        }
    }

    fn clock_payload(&self, table: &Table) -> [u8; 7] {
        if !self.has_clock {
            return [0, 0, 0, 0, 0, 0, 0x20];
        }
        let clock = &table.clock;
        let left = if clock.white_is_left {
            Side::White
        } else {
            Side::Black
        };
        let bcd = |value: u64| (value / 10 * 16 + value % 10) as u8;
        let half = |side| {
            let seconds = clock.seconds(side);
            let flag = if clock.has_flagged(side) { 0x10 } else { 0 };
            [
                bcd((seconds / 3600).min(9)) | flag,
                bcd(seconds / 60 % 60),
                bcd(seconds % 60),
            ]
        };
        let ([r0, r1, r2], [l0, l1, l2]) = (half(!left), half(left));
        let lever = if clock.turn == left { 0x08 } else { 0x12 };
        let status = lever | u8::from(clock.is_running()) | u8::from(table.battery_low) << 2;
        [r0, r1, r2, l0, l1, l2, status]
    }

    /// Takes a byte of a clock command: its length, 3, the command, its data and 0.
    fn hear_for_clock(&mut self, command: Vec<u8>, wire: &mut Wire) {
        match command[..] {
            [length, _, code, ..] if command.len() > usize::from(length) => {
                let version = if code == 0x09 { 0x22 } else { 0 };
                send(wire, CLOCK, &[0x0a, 0x10, code & 0x7f, 0x0a, version, 0, 0]);
            }
            _ => self.for_clock = Some(command),
        }
    }
}

fn send(wire: &mut Wire, id: u8, payload: &[u8]) {
    wire.to_host.extend([id, 0, payload.len() as u8 + 3]);
    wire.to_host.extend(payload);
}

fn codes(table: &Table) -> [u8; 64] {
    table.sensed().map(|man| {
        let Some(man) = man else { return 0 };
        let white = match man.piece.role {
            Role::Pawn => 1,
            Role::Rook => 2,
            Role::Knight => 3,
            Role::Bishop => 4,
            Role::King => 5,
            Role::Queen => 6,
        };
        white
            + if man.piece.color == Color::Black {
                6
            } else {
                0
            }
    })
}

impl Firmware for Dgt {
    fn baud(&self) -> Option<u32> {
        Some(9600)
    }

    fn hear(&mut self, byte: u8, table: &Table, wire: &mut Wire) {
        if let Some(mut command) = self.for_clock.take() {
            wire.forbidden.push(byte);
            command.push(byte);
            return self.hear_for_clock(command, wire);
        }
        self.scan(table, wire);
        match byte {
            0x40 => self.mode = Mode::Idle,
            0x41 => send(wire, CLOCK, &self.clock),
            0x42 => send(wire, DUMP, &self.squares),
            0x43 => self.mode = Mode::SquaresAndEverySecond,
            0x44 => self.mode = Mode::Squares,
            0x45 => send(wire, 0x91, b"00042"),
            0x46 => send(wire, 0x90, &[0, 42]),
            0x47 => send(wire, 0x92, b"A simulated board"),
            0x4b => self.mode = Mode::SquaresAndClockChanges,
            0x4c => {
                let percent = if table.battery_low { 8 } else { 90 };
                send(wire, 0xa0, &[percent, 0x7f, 0x7f, 0, 0, 0, 0, 0, 0x02]);
            }
            0x4d => send(wire, 0x93, &[3, 1]),
            0x55 => send(wire, 0xa2, b"0000000042"),
            _ => {
                wire.forbidden.push(byte);
                self.for_clock = (byte == 0x2b).then(Vec::new);
            }
        }
        self.asked |= byte == 0x41 || byte == 0x42;
        wire.watched = self.asked && self.mode != Mode::Idle;
    }

    fn scan(&mut self, table: &Table, wire: &mut Wire) {
        let squares = codes(table);
        for (index, (now, before)) in (0..).zip(squares.into_iter().zip(self.squares)) {
            if now != before && self.mode != Mode::Idle {
                send(wire, SQUARE, &[index, now]);
            }
        }
        let clock = self.clock_payload(table);
        let is_due = match self.mode {
            Mode::Idle | Mode::Squares => false,
            Mode::SquaresAndClockChanges => clock != self.clock,
            Mode::SquaresAndEverySecond => {
                self.second.is_due(std::time::Duration::from_millis(900)) || clock != self.clock
            }
        };
        if is_due {
            send(wire, CLOCK, &clock);
        }
        (self.squares, self.clock) = (squares, clock);
    }
}
