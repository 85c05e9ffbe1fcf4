//! A chain of DGT boards: one line at 9600 baud, on which replies that overlap spoil each other.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, Weak};
use std::time::{Duration, Instant};
use std::{io, thread};

use super::dgt_bus::{BusBoard, is_forbidden};
use super::pty::Pty;
use super::{SimulatedDevice, Simulator, lock};

/// Ten bits at 9600 baud.
pub(super) const BYTE: Duration = Duration::from_nanos(1_041_667);
/// A long reply reaches the host in pieces, as through a USB adapter.
const PIECE_BYTES: u32 = 16;
const FIRST_ADDRESS: u16 = 6310;

/// What a chain has carried.
#[derive(Clone, Debug, Default)]
pub struct ChainTraffic {
    /// Every command that could harm a board, or its log.
    pub forbidden: Vec<u8>,
    /// Bytes either way.
    pub bytes: u32,
    /// How often the first board's log has been asked for.
    pub cycles: u32,
    pub collisions: u32,
}

/// The boards and their line, told the time since they were switched on.
pub struct SimulatedLine {
    boards: Vec<BusBoard>,
    tables: Vec<Arc<Mutex<SimulatedDevice>>>,
    command: Vec<u8>,
    /// When the host's last byte will have arrived.
    heard_at: Duration,
    /// The bytes on their way to the host, by how many bytes' time after `origin` each arrives.
    wire: BTreeMap<u32, u8>,
    origin: Duration,
    dice: fastrand::Rng,
    /// The share of commands that are lost, and of replies that are lost or damaged.
    pub damage_percent: u8,
    pub traffic: ChainTraffic,
}

impl SimulatedLine {
    /// The boards have rising addresses, and old and new firmware by turns.
    pub fn new(tables: &[Simulator], seed: u64) -> Self {
        let addresses = (0..).map(|index| FIRST_ADDRESS + index * 101);
        Self::at(addresses, tables, seed)
    }

    pub fn at(addresses: impl IntoIterator<Item = u16>, tables: &[Simulator], seed: u64) -> Self {
        let boards = addresses.into_iter().take(tables.len()).enumerate();
        let board = |(index, address)| BusBoard::new(address, index % 2 == 1);
        Self {
            boards: boards.map(board).collect(),
            tables: tables.iter().map(|it| it.device.clone()).collect(),
            command: Vec::new(),
            heard_at: Duration::ZERO,
            wire: BTreeMap::new(),
            origin: Duration::ZERO,
            dice: fastrand::Rng::with_seed(seed),
            damage_percent: 0,
            traffic: ChainTraffic::default(),
        }
    }

    pub fn address_of(&self, index: usize) -> u16 {
        self.boards[index].address
    }

    /// Dips one board's power.
    pub fn restart(&mut self, index: usize) {
        self.boards[index].power_up();
    }

    /// Has every board look at its squares and its clock.
    pub fn scan(&mut self, now: Duration) {
        for (board, table) in self.boards.iter_mut().zip(&self.tables) {
            let equipment = &mut lock(table).equipment;
            equipment.clock.count();
            board.scan(now, equipment);
        }
    }

    /// Takes bytes that the host begins to send now.
    pub fn receive(&mut self, now: Duration, bytes: &[u8]) {
        for &byte in bytes {
            self.heard_at = self.heard_at.max(now) + BYTE;
            self.traffic.bytes += 1;
            if byte >= 0x80 {
                self.command.clear();
            } else if self.command.is_empty() {
                self.traffic
                    .forbidden
                    .extend((byte != 0x4a).then_some(byte));
                self.boards.iter_mut().for_each(|board| board.obey(byte));
                continue;
            }
            self.command.push(byte);
            if let [code, high, low, sum] = self.command[..] {
                self.command.clear();
                if code.wrapping_add(high).wrapping_add(low) % 128 == sum && !self.is_damaged() {
                    self.obey(code, u16::from(high) * 128 + u16::from(low));
                }
            }
        }
    }

    /// The bytes that have reached the host by now.
    pub fn arrived(&mut self, now: Duration) -> Vec<u8> {
        let passed = now.saturating_sub(self.origin).div_duration_f64(BYTE) as u32;
        let later = self.wire.split_off(&(passed + 1));
        std::mem::replace(&mut self.wire, later)
            .into_values()
            .collect()
    }

    /// When the next reply will have arrived, or a piece of it.
    fn next_arrival(&self) -> Option<Duration> {
        let first = *self.wire.keys().next()?;
        let piece = (first..first + PIECE_BYTES).take_while(|it| self.wire.contains_key(it));
        Some(self.origin + BYTE * piece.last()? + Duration::from_micros(1))
    }

    fn is_damaged(&mut self) -> bool {
        self.dice.u8(..100) < self.damage_percent
    }

    fn obey(&mut self, code: u8, address: u16) {
        if is_forbidden(code) {
            self.traffic.forbidden.push(code);
        }
        self.traffic.cycles += u32::from((code, address) == (0x83, FIRST_ADDRESS));
        let answer = |(board, table): (&mut BusBoard, &Arc<Mutex<SimulatedDevice>>)| {
            let mut table = Some(lock(table)).filter(|it| !it.frozen)?;
            let reply = board.answer(code, address, &table.equipment)?;
            table.output.watched |= code == 0x83 && board.has_dumped;
            Some(reply)
        };
        let boards = self.boards.iter_mut().zip(&self.tables);
        let replies: Vec<_> = boards.filter_map(answer).collect();
        for mut reply in replies {
            if self.is_damaged() {
                let place = self.dice.usize(..reply.len());
                match self.dice.bool() {
                    true => reply[place] ^= 1 << self.dice.u8(..8),
                    false => reply.truncate(place),
                }
            }
            let delay = if address == 0 {
                self.dice.u32(25..980)
            } else {
                0
            };
            self.transmit(delay, &reply);
        }
    }

    /// Sends a reply, so many bytes' time after the command. Where two overlap, a low bit wins.
    fn transmit(&mut self, delay: u32, reply: &[u8]) {
        if self.wire.is_empty() {
            self.origin = self.heard_at;
        }
        let first = (self.heard_at - self.origin).div_duration_f64(BYTE) as u32 + delay + 1;
        let mut places = first..first + reply.len() as u32;
        self.traffic.collisions += u32::from(places.any(|it| self.wire.contains_key(&it)));
        self.traffic.bytes += reply.len() as u32;
        for (place, byte) in (first..).zip(reply) {
            *self.wire.entry(place).or_insert(0xff) &= byte;
        }
    }
}

/// A chain on a pseudo-terminal, in real time. Dropping it unplugs it.
pub struct ChainSimulator {
    /// The boards, in the order of their addresses.
    pub tables: Vec<Simulator>,
    path: PathBuf,
    began: Instant,
    line: Arc<Mutex<SimulatedLine>>,
}

impl ChainSimulator {
    /// `path` becomes a symlink to the chain's port.
    pub fn start(boards: usize, path: impl Into<PathBuf>) -> io::Result<Self> {
        let (tables, path) = (Simulator::without_ports(boards), path.into());
        let line = Arc::new(Mutex::new(SimulatedLine::new(&tables, fastrand::u64(..))));
        let (pty, weak) = (Pty::open(&path)?, Arc::downgrade(&line));
        let began = Instant::now();
        thread::Builder::new().spawn(move || run(&weak, &pty, began))?;
        Ok(Self {
            tables,
            path,
            began,
            line,
        })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Has every board log its changes now, and not at the next tick.
    pub fn scan(&self) {
        lock(&self.line).scan(self.began.elapsed());
    }

    pub fn traffic(&self) -> ChainTraffic {
        lock(&self.line).traffic.clone()
    }
}

impl Drop for ChainSimulator {
    fn drop(&mut self) {
        // The link's directory may have been removed first.
        let _ = std::fs::remove_file(&self.path);
    }
}

fn run(line: &Weak<Mutex<SimulatedLine>>, pty: &Pty, began: Instant) {
    let mut wait = super::TICK;
    while let Some(line) = line.upgrade() {
        let received = pty.read(wait);
        let (mut line, now) = (lock(&line), began.elapsed());
        pty.write(&line.arrived(now));
        if pty.baud() == Some(9600) {
            line.scan(now);
            line.receive(now, &received);
        } else {
            // At another speed the boards hear something, and nobody can say what.
            line.traffic.forbidden.extend(received);
        }
        let due = line
            .next_arrival()
            .map(|at| at.saturating_sub(began.elapsed()));
        wait = due.map_or(super::TICK, |due| due.min(super::TICK));
    }
}

/// The replies are those of a real chain of two, as AuroraRyunix/Alnasl recorded them.
#[cfg(test)]
mod tests {
    use boardwatch_core::chess::Side;
    use shakmaty::{Color, Square};

    use super::*;

    struct RealChain(Vec<Simulator>, SimulatedLine, Duration);

    impl RealChain {
        fn new() -> Self {
            let tables = Simulator::without_ports(2);
            let line = SimulatedLine::at([6310, 12799], &tables, 1);
            let mut chain = Self(tables, line, Duration::ZERO);
            chain.ask("8331265a");
            chain.ask("83637f65");
            chain
        }

        fn wait(&mut self, ms: u64) {
            self.2 += Duration::from_millis(ms);
            self.1.scan(self.2);
        }

        fn ask(&mut self, command: &str) -> String {
            self.wait(0);
            self.1.receive(self.2, &hex::decode(command).unwrap());
            self.2 += Duration::from_millis(1_200);
            hex::encode(self.1.arrived(self.2))
        }
    }

    #[test]
    fn it_answers_as_a_real_chain_did() {
        let mut chain = RealChain::new();
        let (old, new) = ("870006312664", "870006637f6f");
        let both = chain.ask("87000007");
        assert!([[old, new].concat(), [new, old].concat()].contains(&both));
        assert_eq!(chain.ask("8a312661"), old);
        assert_eq!(chain.ask("87000007"), new);
        assert_eq!(chain.ask("8b312662"), "8900083126010972");
        assert_eq!(chain.ask("8b637f6d"), "890008637f040077");
        assert_eq!(chain.ask("8331265a"), "850006312662");
        assert_eq!(chain.ask("8431265b"), "850006312662");
        chain.0[1].set_up(&"8/8/2N5/8/8/8/n7/8".parse().unwrap());
        let squares = format!("{:036}03{:058}09{:030}", 0, 0, 0);
        assert_eq!(chain.ask("82637f64"), format!("830046637f{squares}37"));
        assert_eq!(chain.1.traffic.forbidden, b"");
    }

    #[test]
    fn old_firmware_overwrites_a_lift_and_marks_a_quick_change() {
        let mut chain = RealChain::new();
        chain.0[0].lift(Square::A7);
        chain.wait(500);
        chain.0[0].place(Square::A7, Color::Black.pawn());
        assert_eq!(chain.ask("8331265a"), "8500083126470833");
        chain.0[0].set_times(5_457_000, 5_400_000);
        chain.0[0].lift(Square::E2);
        chain.wait(0);
        chain.0[0].place(Square::E4, Color::White.pawn());
        chain.0[0].press(Side::White);
        assert_eq!(chain.ask("8331265a"), "85000d3126403451247130574a");
    }

    #[test]
    fn new_firmware_logs_the_time_between_records() {
        let mut chain = RealChain::new();
        chain.0[1].set_times(5_458_000, 5_400_000);
        chain.0[1].lift(Square::E2);
        // The record before was made at the start.
        chain.2 = Duration::from_millis(22 * 65);
        chain.wait(0);
        chain.0[1].place(Square::E4, Color::White.pawn());
        chain.wait(2 * 65);
        chain.0[1].press(Side::White);
        chain.wait(13 * 65);
        let log = chain.ask("83637f65");
        assert_eq!(log, "850011637f160140340241240d71305870");
    }

    #[test]
    fn a_single_board_command_is_forbidden_and_costs_old_firmware_the_next_command() {
        let mut chain = RealChain::new();
        chain.ask("4d");
        assert_eq!(chain.ask("87000007"), "870006637f6f");
        chain.ask("89000009");
        assert_eq!(chain.1.traffic.forbidden, [0x4d, 0x89]);
    }
}
