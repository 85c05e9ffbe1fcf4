//! Puts a simulated board at the far end of a real device, for the guest that `tests/qemu/run` boots.
//!
//! Usage: `qemu-board dgt|millennium|chessnut DEVICE`. Each line of input is something to do.

use std::fs::File;
use std::io::{self, BufReader, Read, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;
use std::time::Duration;
use std::{env, thread};

use anyhow::bail;
use boardwatch::unstable::demo;
use boardwatch::unstable::demo::DemoStep::*;
use boardwatch::unstable::simulator::{BoardModel, Simulator};
use boardwatch_core::chess::Side;
use rustix::fs::OFlags;
use rustix::termios::{self, OptionalActions};
use shakmaty::Square::*;

const OPENING: &[demo::DemoStep] = &[
    StartClock(3_600_000),
    Play(E2, E4),
    Wait(1_500),
    Play(E7, E5),
    Wait(1_500),
];
/// A touch-move and the reply, which completes the move where there is no clock.
const TOUCH_MOVE: &[demo::DemoStep] = &[
    Hold(F1, 3_000),
    Wait(1_000),
    Play(G1, F3),
    Wait(2_000),
    Play(B8, C6),
];

fn main() -> anyhow::Result<()> {
    let args: Vec<_> = env::args().skip(1).collect();
    let (model, baud, device) = match &args[..] {
        [model, device] if model == "dgt" => (BoardModel::Dgt, 9_600, device),
        [model, device] if model == "millennium" => (BoardModel::Millennium, 38_400, device),
        [model, device] if model == "chessnut" => (BoardModel::Chessnut, 9_600, device),
        _ => bail!("usage: qemu-board dgt|millennium|chessnut DEVICE"),
    };
    let directory = tempfile::tempdir()?;
    let board = Simulator::start(model, directory.path().join("port"))?;
    let port = open(board.path(), baud)?;
    let (to_board, from_host) = (port.try_clone()?, device.clone());
    thread::spawn(move || carry_commands(Path::new(&from_host), &to_board));
    let to_host = device.clone();
    thread::spawn(move || carry_reports(port, Path::new(&to_host), model));

    for line in io::stdin().lines() {
        let script = match line?.as_str() {
            "open" => OPENING,
            "touch" => TOUCH_MOVE,
            "set-up" => &[SetUp],
            "flag" => {
                board.flag(Side::White);
                &[]
            }
            "lose-power" => {
                board.reset();
                &[]
            }
            other => {
                let Some(pieces) = other.strip_prefix("put ") else {
                    bail!("{other:?} is not something to do");
                };
                board.set_up(&pieces.parse()?);
                &[]
            }
        };
        demo::play(&board, script, |_| Ok(()))?;
    }
    Ok(())
}

fn open(path: &Path, baud: u32) -> io::Result<File> {
    let mut options = File::options();
    let options = options.read(true).write(true);
    let file = (options.custom_flags(OFlags::NOCTTY.bits().cast_signed())).open(path)?;
    if let Ok(mut settings) = termios::tcgetattr(&file) {
        settings.make_raw();
        settings.control_modes |= termios::ControlModes::CLOCAL;
        settings.set_speed(baud)?;
        termios::tcsetattr(&file, OptionalActions::Now, &settings)?;
    }
    Ok(file)
}

/// Passes the host's commands to the board. The device comes and goes with its cable.
fn carry_commands(device: &Path, mut board: &File) -> io::Result<()> {
    let mut buffer = [0; 256];
    loop {
        if let Ok(mut device) = open(device, 115_200) {
            while let Ok(length @ 1..) = device.read(&mut buffer) {
                board.write_all(&buffer[..length])?;
            }
        }
        thread::sleep(Duration::from_millis(50));
    }
}

/// Passes the board's reports to the host. What cannot be delivered is lost, as on a wire.
fn carry_reports(board: File, device: &Path, model: BoardModel) -> io::Result<()> {
    let (mut board, mut opened) = (BufReader::new(board), None);
    let mut buffer = [0; 512];
    loop {
        let length = match model {
            BoardModel::Chessnut => read_report(&mut board, &mut buffer)?,
            _ => board.read(&mut buffer)?,
        };
        let send = |mut file: File| file.write_all(&buffer[..length]).ok().map(|()| file);
        opened = (opened.and_then(send)).or_else(|| send(open(device, 115_200).ok()?));
    }
}

/// Reads one report. HID takes one to a write, and a pseudo-terminal runs them together.
fn read_report(board: &mut impl Read, buffer: &mut [u8]) -> io::Result<usize> {
    board.read_exact(&mut buffer[..2])?;
    let length = match buffer[0] {
        0x01 => 64,
        _ => 2 + usize::from(buffer[1]),
    };
    board.read_exact(&mut buffer[2..length])?;
    Ok(length)
}
