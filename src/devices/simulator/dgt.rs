//! A DGT e-Board, and the clock on its cable.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use shakmaty::Piece;

use super::BoardModel;
use super::chain::BYTE;
use super::dgt_bus::{BusBoard, is_forbidden};
use super::equipment::Equipment;
use super::firmware::{Firmware, FirmwareOutput, RepeatTimer};

const DUMP: u8 = 0x86;
const CLOCK: u8 = 0x8d;
const SQUARE: u8 = 0x8e;

/// Its bytes are `4e 51`, which as single commands would start the bootloader and reprogram it.
const ADDRESS: u16 = 10_065;

/// What a real board sends with its clock off: rubbish for times, and the bit that says so.
const NO_CLOCK: [u8; 7] = [0x01, 0x31, 0x19, 0x71, 0x3f, 0x7f, 0x30];

#[derive(Clone, Copy, PartialEq, Eq)]
enum UpdateMode {
    Idle,
    Squares,
    SquaresAndEverySecond,
    SquaresAndClockChanges,
}

pub struct DgtFirmware {
    has_clock: bool,
    mode: UpdateMode,
    asked: bool,
    /// The squares and the clock at the last scan.
    squares: [u8; 64],
    clock: [u8; 7],
    /// The last that the clock said before it was unplugged.
    stale: Option<[u8; 7]>,
    second: RepeatTimer,
    powered_at: Instant,
    /// Its bus mode, if it has one. The log is kept in either mode.
    bus: Option<BusBoard>,
    /// The bus command that has begun.
    bus_command: Vec<u8>,
    /// What is left of a reply in bus mode, and until when the bytes before that take the wire.
    reply: VecDeque<u8>,
    reply_sent_to: Duration,
}

impl DgtFirmware {
    pub fn new(model: BoardModel) -> Self {
        let is_new = model != BoardModel::DgtOld;
        Self {
            has_clock: model != BoardModel::DgtAlone,
            mode: UpdateMode::Idle,
            asked: false,
            squares: [0; 64],
            clock: [0; 7],
            stale: None,
            second: RepeatTimer::default(),
            powered_at: Instant::now(),
            bus: (model != BoardModel::DgtWithoutBus).then(|| BusBoard::new(ADDRESS, is_new)),
            bus_command: Vec::new(),
            reply: VecDeque::new(),
            reply_sent_to: Duration::ZERO,
        }
    }

    /// It answers even a ping to all at once, where a real board waits for up to a second.
    fn receive_on_bus(&mut self, byte: u8, equipment: &Equipment, output: &mut FirmwareOutput) {
        self.mode = UpdateMode::Idle;
        self.bus_command.push(byte);
        let (&[code, high, low, _], Some(bus)) = (&self.bus_command[..], &mut self.bus) else {
            return;
        };
        self.bus_command.clear();
        output.forbidden.extend(is_forbidden(code).then_some(code));
        let address = u16::from(high) * 128 + u16::from(low);
        let mut reply = bus.answer(code, address, equipment).unwrap_or_default();
        if let (0x83 | 0x84, [.., last_of_data, _]) = (code, &mut reply[..]) {
            output.logs_asked += 1;
            *last_of_data ^= u8::from(output.logs_to_damage > 0);
            output.logs_to_damage = output.logs_to_damage.saturating_sub(1);
        }
        // A short reply is whole at once, and a long one takes its time on the wire.
        self.reply = reply.into();
        self.reply_sent_to = self.powered_at.elapsed().saturating_sub(BYTE * 16);
    }

    fn send_reply(&mut self, now: Duration, output: &mut FirmwareOutput) {
        while self.reply_sent_to < now
            && let Some(byte) = self.reply.pop_front()
        {
            output.to_host.push(byte);
            self.reply_sent_to += BYTE;
        }
    }
}

pub fn clock_payload(equipment: &Equipment) -> [u8; 7] {
    if !equipment.clock.is_plugged_in {
        return NO_CLOCK;
    }
    let clock = &equipment.clock;
    let left = clock.on_left;
    let bcd = |value: u64| (value / 10 * 16 + value % 10) as u8;
    let half = |side| {
        let seconds = clock.seconds(side);
        let flag = if clock.has_flagged(side) { 0x10 } else { 0 };
        let symbol = if clock.period_flag == Some(side) {
            0x40
        } else {
            0
        };
        [
            bcd((seconds / 3600).min(9)) | flag | symbol,
            bcd(seconds / 60 % 60),
            bcd(seconds % 60),
        ]
    };
    let ([r0, r1, r2], [l0, l1, l2]) = (half(!left), half(left));
    let lever = if clock.turn == left { 0x08 } else { 0x12 };
    let status = lever | u8::from(clock.is_running()) | u8::from(equipment.battery_low) << 2;
    [r0, r1, r2, l0, l1, l2, status]
}

fn send(output: &mut FirmwareOutput, id: u8, payload: &[u8]) {
    output.to_host.extend([id, 0, payload.len() as u8 + 3]);
    output.to_host.extend(payload);
}

pub fn codes(equipment: &Equipment) -> [u8; 64] {
    let code = |piece: Piece| " PRNBKQprnbkq".find(piece.char()).unwrap_or(0) as u8;
    equipment
        .sensed()
        .map(|it| it.map_or(0, |it| code(it.piece)))
}

impl Firmware for DgtFirmware {
    fn baud(&self) -> Option<u32> {
        Some(9600)
    }

    fn receive(&mut self, byte: u8, equipment: &Equipment, output: &mut FirmwareOutput) {
        self.scan(equipment, output);
        // A command in the middle of a reply has made a real board restart.
        output.forbidden.extend(self.reply.front().map(|_| byte));
        let is_on_bus = byte >= 0x80 || !self.bus_command.is_empty();
        (self.bus.iter_mut().filter(|_| !is_on_bus)).for_each(|bus| bus.obey(byte));
        match byte {
            _ if is_on_bus && self.bus.is_some() => self.receive_on_bus(byte, equipment, output),
            0x00..0x20 | 0x4a | 0x80.. if self.bus.is_none() => {}
            0x40 | 0x4a => self.mode = UpdateMode::Idle,
            0x41 => send(output, CLOCK, &self.clock),
            0x42 => send(output, DUMP, &self.squares),
            0x43 => self.mode = UpdateMode::SquaresAndEverySecond,
            0x44 => self.mode = UpdateMode::Squares,
            0x45 => send(output, 0x91, b"10065"),
            0x46 => send(output, 0x90, &[0x4e, 0x51]),
            0x47 => send(output, 0x92, b"A simulated board"),
            0x4b => self.mode = UpdateMode::SquaresAndClockChanges,
            0x4c => {
                let percent = if equipment.battery_low { 8 } else { 90 };
                send(output, 0xa0, &[percent, 0x7f, 0x7f, 0, 0, 0, 0, 0, 0x02]);
            }
            0x4d => send(output, 0x93, &[3, 1]),
            0x55 => send(output, 0xa2, b"0000010065"),
            _ => output.forbidden.push(byte),
        }
        // Squares that were asked for before the mode was set may have changed since.
        let is_reporting = self.mode != UpdateMode::Idle;
        self.asked = is_reporting && (self.asked || byte == 0x41 || byte == 0x42);
        output.watched = self.asked;
    }

    fn scan(&mut self, equipment: &Equipment, output: &mut FirmwareOutput) {
        let now = self.powered_at.elapsed();
        (self.bus.iter_mut()).for_each(|bus| bus.scan(now, equipment));
        self.send_reply(now, output);
        let squares = codes(equipment);
        for (index, (now, before)) in (0..).zip(squares.into_iter().zip(self.squares)) {
            if now != before && self.mode != UpdateMode::Idle {
                send(output, SQUARE, &[index, now]);
            }
        }
        let clock = match self.has_clock {
            true => clock_payload(equipment),
            false => NO_CLOCK,
        };
        let is_due = match self.mode {
            UpdateMode::Idle | UpdateMode::Squares => false,
            UpdateMode::SquaresAndClockChanges => clock != self.clock,
            UpdateMode::SquaresAndEverySecond => {
                self.second.is_due(Duration::from_millis(900)) || clock != self.clock
            }
        };
        if is_due {
            // As the plug goes out, and again as it goes in, the old times come with a false lever.
            let glitch = if clock == NO_CLOCK {
                let was_there = self.clock != NO_CLOCK && self.has_clock;
                was_there.then(|| *self.stale.insert(self.clock))
            } else {
                self.stale.take()
            };
            if let Some(mut glitch) = glitch {
                glitch[6] ^= 0x1a;
                send(output, CLOCK, &glitch);
            }
            send(output, CLOCK, &clock);
        }
        (self.squares, self.clock) = (squares, clock);
    }
}
