//! The baseline: a program that reads a byte from a port, makes one synced commit and sends it.

use std::env;
use std::fs::File;
use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};
use std::path::Path;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use anyhow::Context;
use serialport::{SerialPort, TTYPort};

use crate::process::{self, Process};

pub const BARE: &str = "bare";

pub struct Bare {
    port: TTYPort,
    feed: TcpStream,
    _far_end: TTYPort,
    _process: Process,
}

impl Bare {
    pub fn start(directory: &Path) -> anyhow::Result<Self> {
        let (port, mut far_end) = TTYPort::pair()?;
        far_end.set_exclusive(false)?;
        let listener = TcpListener::bind("127.0.0.1:0")?;
        let mut command = process::in_role(BARE)?;
        command.arg(far_end.name().context("the port has no name")?);
        command.arg(listener.local_addr()?.to_string());
        let process = Process(command.arg(directory.join("bare.db")).spawn()?);
        Ok(Self {
            port,
            feed: listener.accept()?.0,
            _far_end: far_end,
            _process: process,
        })
    }

    pub fn time_a_byte(&mut self) -> anyhow::Result<Duration> {
        let began = Instant::now();
        self.port.write_all(b"!")?;
        self.feed.read_exact(&mut [0])?;
        Ok(began.elapsed())
    }
}

pub fn be_bare() -> anyhow::Result<ExitCode> {
    let argument = |place| env::args().nth(place).context("an argument is missing");
    let database = rusqlite::Connection::open(argument(3)?)?;
    database.execute_batch(
        "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; CREATE TABLE bytes (byte);",
    )?;
    let mut insert = database.prepare("INSERT INTO bytes VALUES (?)")?;
    // A commit that makes the log longer costs more than one that writes over it, as a daemon's do
    // once it has run for a while. So the log is grown first.
    database.execute_batch(
        "CREATE TABLE filler AS SELECT zeroblob(8000000); PRAGMA wal_checkpoint(RESTART);",
    )?;
    let mut port = File::open(argument(1)?)?;
    let mut feed = TcpStream::connect(argument(2)?)?;
    feed.set_nodelay(true)?;
    let mut byte = [0];
    while port.read_exact(&mut byte).is_ok() {
        insert.execute(byte)?;
        feed.write_all(&byte)?;
    }
    Ok(ExitCode::SUCCESS)
}
