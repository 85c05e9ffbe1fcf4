//! `boardwatch run`, and its streams.

use std::fs;
use std::io::{self, BufRead, BufReader, Write};
use std::net::TcpStream;
use std::path::Path;
use std::process::Stdio;
use std::thread;
use std::time::Duration;

use anyhow::{Context, ensure};
use boardwatch::unstable::simulator::Simulator;

use crate::process::{self, BOARDWATCH, Process};

const TOKEN: &str = "a-token-for-benchmarks";
/// The players move as fast as the daemon can follow, so it must judge as fast.
const CONFIG: &str = "
listen = '127.0.0.1:0'
[thresholds]
scan-ms = 0
clock-lag-ms = 0
captured-ms = 0
judge-after-ms = 20
";

pub struct Daemon {
    pub process: Process,
    address: String,
}

impl Daemon {
    /// Returns once it shows the board.
    pub fn start(kind: &str, table: &Simulator, state: &Path) -> anyhow::Result<Self> {
        let config = state.with_extension("toml");
        fs::write(&config, CONFIG)?;
        let mut command = process::playing(BOARDWATCH)?;
        let board = format!("{kind}:{}", table.path().display());
        command.args(["run", "--json", "--board", &board, "--config"]);
        command.arg(config).arg("--state-dir").arg(state);
        command.env("BOARDWATCH_TOKEN", TOKEN);
        let command = command.stdout(Stdio::null()).stderr(Stdio::piped());
        let mut process = Process(command.spawn()?);

        let mut log = BufReader::new(process.0.stderr.take().context("no log")?);
        let address = (&mut log).lines().map_while(Result::ok).find_map(|line| {
            let (_, rest) = line.split_once("the feed is at http://")?;
            Some(rest.split_once('/')?.0.to_owned())
        });
        thread::spawn(move || io::copy(&mut log, &mut io::sink()));
        let address = address.context("the daemon did not start")?;
        let daemon = Self { process, address };
        let shown = format!(r#""board":"{}""#, table.board());
        daemon.follow("live")?.until(&shown)?;
        Ok(daemon)
    }

    pub fn follow(&self, route: &str) -> anyhow::Result<Stream> {
        let mut connection = TcpStream::connect(&self.address)?;
        connection.set_read_timeout(Some(Duration::from_secs(3)))?;
        let request = format!("GET /api/{route} HTTP/1.0\r\nAuthorization: Bearer {TOKEN}\r\n\r\n");
        connection.write_all(request.as_bytes())?;
        Ok(Stream(BufReader::new(connection)))
    }
}

pub struct Stream(BufReader<TcpStream>);

impl Stream {
    /// Reads on to the next line with this text.
    pub fn until(&mut self, text: &str) -> anyhow::Result<()> {
        let mut line = String::new();
        while !line.contains(text) {
            line.clear();
            let read = self.0.read_line(&mut line);
            let read = read.with_context(|| format!("{text} never came"))?;
            ensure!(read > 0, "the stream ended before {text}");
        }
        Ok(())
    }
}
