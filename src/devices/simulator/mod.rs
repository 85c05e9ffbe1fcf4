//! Simulated boards and clocks on pseudo-terminals, for the demo and the tests.
//!
//! Each speaks its wire protocol, and shares no code with the decoders, so that the two do not
//! share a mistake. Start a [`Simulator`] at a path, give the daemon `KIND:` and that path, wait for
//! [`Simulator::is_watched`], and play: `set_times`, `start_clock`, `lift`, `place`, `press`.
//! Squares and sides are the players' own, however the board and the clock stand.
//!
//! A [`ChainSimulator`] and a [`LiveChessSimulator`] each have many boards, which are played at in
//! the same way.

mod certabo;
mod chain;
mod chessnut;
mod clock;
mod dgt;
mod dgt_bus;
mod equipment;
mod firmware;
mod line;
mod livechess;
mod millennium;
mod pty;

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::time::Duration;
use std::{io, thread};

use boardwatch_core::chess::Side;
use boardwatch_core::time::Millis;
use shakmaty::{Board, Piece, Square};

pub use self::chain::{ChainSimulator, ChainTraffic, SimulatedLine};
pub use self::livechess::{LiveChessModel, LiveChessSimulator};

use self::equipment::Equipment;
use self::firmware::{Firmware, FirmwareOutput};
use self::pty::Pty;

/// How often a device looks at its squares and its clock, if nothing wakes it.
const TICK: Duration = Duration::from_millis(40);

/// The device that is simulated.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BoardModel {
    /// A DGT board with a clock plugged into it. It also serves as `--clock dgt:`.
    Dgt,
    /// A DGT board with no clock.
    DgtAlone,
    /// A DGT board and clock with firmware 1.9, whose log has no times and overwrites itself.
    DgtOld,
    /// A DGT board and clock that ignore bus mode, as some models may.
    DgtWithoutBus,
    /// A Chessnut board, as the kernel's hidraw driver presents it.
    Chessnut,
    Millennium,
    /// A Millennium board that another program has left reporting only when asked, and slowly.
    MillenniumMuted,
    Certabo,
    /// A TabuTronic board that senses only occupancy.
    Sentio,
    LineClock,
}

impl BoardModel {
    fn power_up(self) -> Box<dyn Firmware> {
        match self {
            Self::Dgt | Self::DgtAlone | Self::DgtOld | Self::DgtWithoutBus => {
                Box::new(dgt::DgtFirmware::new(self))
            }
            Self::Chessnut => Box::<chessnut::ChessnutFirmware>::default(),
            Self::Millennium => Box::new(millennium::MillenniumFirmware::new(20, 0)),
            Self::MillenniumMuted => Box::new(millennium::MillenniumFirmware::new(48, 1)),
            Self::Certabo | Self::Sentio => {
                Box::new(certabo::CertaboFirmware::new(self == Self::Certabo))
            }
            Self::LineClock => Box::<line::LineClock>::default(),
        }
    }
}

/// A simulated device, with the pieces set up and five minutes on each side of a stopped clock.
/// Dropping it unplugs it.
pub struct Simulator {
    path: PathBuf,
    device: Arc<Mutex<SimulatedDevice>>,
}

struct SimulatedDevice {
    model: BoardModel,
    equipment: Equipment,
    firmware: Box<dyn Firmware>,
    output: FirmwareOutput,
    /// The port, or `None` while the device is unplugged.
    pty: Option<Arc<Pty>>,
    frozen: bool,
}

impl Simulator {
    /// Plugs in a device. `path` becomes a symlink to its port, as udev would make one.
    pub fn start(model: BoardModel, path: impl Into<PathBuf>) -> io::Result<Self> {
        let simulator = Self::unplugged(model, path.into());
        simulator.replug()?;
        let device = Arc::downgrade(&simulator.device);
        thread::Builder::new().spawn(move || run(&device))?;
        Ok(simulator)
    }

    fn unplugged(model: BoardModel, path: PathBuf) -> Self {
        let device = SimulatedDevice {
            model,
            equipment: Equipment::new(),
            firmware: model.power_up(),
            output: FirmwareOutput::default(),
            pty: None,
            frozen: false,
        };
        let device = Arc::new(Mutex::new(device));
        Self { path, device }
    }

    /// DGT boards with no ports, for a source that reads their equipment itself. To `freeze` one is
    /// to take it off that source's line.
    pub fn without_ports(count: usize) -> Vec<Self> {
        let board = |_| Self::unplugged(BoardModel::Dgt, PathBuf::new());
        (0..count).map(board).collect()
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Whether a host has asked for the position and for changes since the device was powered. A
    /// device that is never asked anything cannot tell, and says yes.
    pub fn is_watched(&self) -> bool {
        lock(&self.device).output.watched
    }

    /// Every byte received that would light, beep, set a clock or reprogram a real device.
    pub fn forbidden(&self) -> Vec<u8> {
        lock(&self.device).output.forbidden.clone()
    }

    /// Every byte that the host sent at the wrong speed, as it would in looking for another device.
    pub fn misheard(&self) -> Vec<u8> {
        lock(&self.device).output.misheard.clone()
    }

    /// How often a DGT board on its own port has been asked for its log.
    pub fn logs_asked(&self) -> u32 {
        lock(&self.device).output.logs_asked
    }

    /// Spoils a bit in each of the next so many answers to that.
    pub fn damage_logs(&self, count: u32) {
        lock(&self.device).output.logs_to_damage = count;
    }

    /// The pieces as they stand.
    pub fn board(&self) -> Board {
        lock(&self.device).equipment.board()
    }

    /// Picks up the piece on a square, if there is one.
    pub fn lift(&self, square: Square) -> Option<Piece> {
        self.change(|equipment| equipment.lift(square))
    }

    /// Puts a piece down, in place of any that is there.
    pub fn place(&self, square: Square, piece: Piece) {
        self.change(|equipment| equipment.place(square, piece));
    }

    /// Rearranges all the pieces at once.
    pub fn set_up(&self, board: &Board) {
        self.change(|equipment| equipment.set_up(board));
    }

    /// Turns the board round under the pieces, so that White sits at its other side.
    pub fn turn_round(&self) {
        self.change(|equipment| equipment.quarter_turns = (equipment.quarter_turns + 2) % 4);
    }

    /// Gives the board a quarter turn under the pieces, which swaps the squares' colours.
    pub fn turn_a_quarter(&self) {
        self.change(|equipment| equipment.quarter_turns = (equipment.quarter_turns + 1) % 4);
    }

    /// Moves the clock to the other side of the board. White's half starts as the left.
    pub fn move_clock(&self) {
        self.change(|equipment| equipment.clock.on_left = !equipment.clock.on_left);
    }

    /// Stops the clock and sets it, with White to move.
    pub fn set_times(&self, white: Millis, black: Millis) {
        self.change(|equipment| equipment.clock.set(white, black));
    }

    /// Gives the clock another period. When a time runs out, it shows a flag and adds this to both.
    pub fn add_period(&self, length: Duration) {
        self.change(|equipment| equipment.clock.next_period = Some(length));
    }

    /// Pulls the clock's cable out of a DGT board, or puts it back. The clock runs on.
    pub fn plug_clock(&self, is_in: bool) {
        self.change(|equipment| equipment.clock.is_plugged_in = is_in);
    }

    /// Starts the clock, or ends a pause. It counts in real time, and stops at a flag.
    pub fn start_clock(&self) {
        self.change(|equipment| equipment.clock.run(true));
    }

    pub fn pause_clock(&self) {
        self.change(|equipment| equipment.clock.run(false));
    }

    /// Presses the clock for a player.
    pub fn press(&self, side: Side) {
        self.change(|equipment| equipment.clock.press(side));
    }

    /// Takes this much time at once from the player whose clock is running.
    pub fn think(&self, length: Duration) {
        self.change(|equipment| equipment.clock.spend(length));
    }

    /// Runs a player's time out now.
    pub fn flag(&self, side: Side) {
        self.change(|equipment| equipment.clock.flag(side));
    }

    /// Runs down the batteries of the board and the clock, or renews them.
    pub fn set_battery_low(&self, low: bool) {
        self.change(|equipment| equipment.battery_low = low);
    }

    /// Sends bytes that are no part of the protocol.
    pub fn noise(&self, bytes: &[u8]) {
        let mut device = lock(&self.device);
        device.output.to_host.extend(bytes);
        device.scan();
    }

    /// Stops listening and talking without closing the port, or carries on.
    pub fn freeze(&self, frozen: bool) {
        lock(&self.device).frozen = frozen;
    }

    /// Dips the power: the port stays open, but the device forgets what it was asked.
    pub fn reset(&self) {
        let mut device = lock(&self.device);
        device.firmware = device.model.power_up();
        device.output.watched = false;
    }

    /// Pulls the cable, and the power with it. The pieces can still be moved, and the clock runs on.
    pub fn unplug(&self) {
        self.reset();
        self.drop_link();
    }

    /// Takes the port away from a board that has power of its own, as when Bluetooth drops.
    pub fn drop_link(&self) {
        if lock(&self.device).pty.take().is_some() {
            // The link's directory may have been removed first.
            let _ = std::fs::remove_file(&self.path);
        }
    }

    /// Plugs the cable in again: a new port, behind the same path.
    pub fn replug(&self) -> io::Result<()> {
        self.unplug();
        self.restore_link()
    }

    /// Ends [`Self::drop_link`].
    pub fn restore_link(&self) -> io::Result<()> {
        lock(&self.device).pty = Some(Arc::new(Pty::open(&self.path)?));
        Ok(())
    }

    fn change<T>(&self, change: impl FnOnce(&mut Equipment) -> T) -> T {
        let mut device = lock(&self.device);
        let result = change(&mut device.equipment);
        device.scan();
        result
    }
}

impl Drop for Simulator {
    fn drop(&mut self) {
        self.unplug();
    }
}

fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The device's own thread, which ends when its [`Simulator`] is dropped.
fn run(device: &Weak<Mutex<SimulatedDevice>>) {
    while let Some(device) = device.upgrade() {
        let pty = lock(&device).pty.clone();
        let received = match &pty {
            Some(pty) => pty.read(TICK),
            None => {
                thread::sleep(TICK);
                Vec::new()
            }
        };
        let mut device = lock(&device);
        // What was on its way as the cable was pulled never arrives.
        if pty.as_ref().map(Arc::as_ptr) == device.pty.as_ref().map(Arc::as_ptr) {
            device.receive(&received);
        }
        device.scan();
    }
}

impl SimulatedDevice {
    /// The port, if what is sent on it would be understood.
    fn live_port(&self) -> Option<Arc<Pty>> {
        let is_in_step = |pty: &Arc<Pty>| {
            self.firmware
                .baud()
                .is_none_or(|baud| pty.baud() == Some(baud))
        };
        self.pty
            .clone()
            .filter(|pty| !self.frozen && is_in_step(pty))
    }

    fn receive(&mut self, bytes: &[u8]) {
        if self.live_port().is_some() {
            for &byte in bytes {
                self.firmware
                    .receive(byte, &self.equipment, &mut self.output);
            }
        } else if !self.frozen {
            // At another speed a real device hears something, and nobody can say what.
            self.output.misheard.extend(bytes);
        }
    }

    fn scan(&mut self) {
        self.equipment.clock.count();
        self.firmware.scan(&self.equipment, &mut self.output);
        let bytes = std::mem::take(&mut self.output.to_host);
        if let Some(pty) = self.live_port() {
            pty.write(&bytes);
        }
    }
}
