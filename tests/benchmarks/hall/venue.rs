//! A hall on loopback: Mosquitto and the hub as processes, and the boards in this one.

use std::io::{self, BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{future, thread};

use anyhow::ensure;
use boardwatch::unstable::hall::{self, BareBoard, Config};
use rustix::process::{Resource, getrlimit, setrlimit};
use tempfile::TempDir;
use tokio::runtime;

use crate::process::{self, BOARDWATCH, Process};

pub struct Venue {
    broker: Option<Process>,
    pub hub: Process,
    address: String,
    token: String,
    directory: TempDir,
}

impl Venue {
    pub fn open(boards: u16) -> anyhow::Result<Self> {
        let mut files = getrlimit(Resource::Nofile);
        files.current = files.maximum;
        setrlimit(Resource::Nofile, files)?;
        let directory = process::directory_on_disk()?;
        let free_port = || io::Result::Ok(TcpListener::bind("127.0.0.1:0")?.local_addr()?.port());
        hall::init(
            directory.path(),
            boards.try_into()?,
            "127.0.0.1",
            free_port()?,
        )?;
        let address = format!("127.0.0.1:{}", free_port()?);
        let token = format!("{:032x}", fastrand::u128(..));
        let mut hub = process::playing(BOARDWATCH)?;
        hub.args(["hub", "run", "--json", "--listen", &address, "--config"])
            .arg(directory.path().join("hub.toml"))
            .env("BOARDWATCH_TOKEN", &token)
            .stdout(Stdio::null())
            .stderr(Stdio::null());
        let mut venue = Self {
            broker: None,
            hub: Process(hub.spawn()?),
            address,
            token,
            directory,
        };
        venue.start_broker()?;
        Ok(venue)
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.directory.path().join(name)
    }

    pub fn start_broker(&mut self) -> anyhow::Result<()> {
        let mut broker = Command::new(hall::find_mosquitto()?);
        broker.arg("-c").arg(self.path("mosquitto.conf"));
        self.broker = Some(Process(broker.stderr(Stdio::null()).spawn()?));
        Ok(())
    }

    pub fn kill_broker(&mut self) {
        self.broker = None;
    }

    /// Each has a thread and a journal of its own. Their uplinks share one thread.
    pub fn start_boards(&self, count: u16) -> anyhow::Result<Vec<BareBoard>> {
        let uplinks = runtime_on_a_thread()?;
        let start = |number| {
            let config = Config {
                state_dir: Some(self.path(&format!("pi-{number}"))),
                ..self.config_of(number)?
            };
            BareBoard::start(&config, &uplinks)
        };
        (1..=count).map(start).collect()
    }

    pub fn config_of(&self, board: u16) -> anyhow::Result<Config> {
        Config::load(Some(&self.path(&format!("boards/{board}.toml"))))
    }

    /// The lines of a stream of the hub's. HTTP/1.0 is never chunked.
    pub fn stream(&self, path: &str) -> anyhow::Result<impl Iterator<Item = String> + use<>> {
        let began = Instant::now();
        let mut connection = loop {
            match TcpStream::connect(&self.address) {
                Ok(connection) => break connection,
                Err(error) => ensure!(began.elapsed().as_secs() < 30, "no hub: {error}"),
            }
            thread::sleep(Duration::from_millis(50));
        };
        let token = &self.token;
        let request = format!("GET {path} HTTP/1.0\r\nAuthorization: Bearer {token}\r\n\r\n");
        connection.write_all(request.as_bytes())?;
        let mut lines = BufReader::new(connection).lines().map_while(Result::ok);
        let status = lines.next().unwrap_or_default();
        ensure!(status.contains(" 200"), "{path} gave {status:?}");
        Ok(lines)
    }

    /// Reads what a console does when it shows the queue, the grid and a board, all at once.
    pub fn open_console(&self, board: u16) -> anyhow::Result<()> {
        let watch = format!("/api/boards/{board}/watch");
        for path in ["/api/queue/live", "/api/grid/live", &watch] {
            let lines = self.stream(path)?;
            thread::spawn(move || lines.count());
        }
        Ok(())
    }
}

pub fn runtime_on_a_thread() -> io::Result<runtime::Handle> {
    let runtime = runtime::Builder::new_current_thread()
        .enable_all()
        .build()?;
    let handle = runtime.handle().clone();
    thread::spawn(move || runtime.block_on(future::pending::<()>()));
    Ok(handle)
}
