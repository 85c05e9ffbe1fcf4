//! A running daemon or hub, and its HTTP API.

use std::io::{self, BufRead, BufReader, Write};
use std::net::TcpStream;
use std::process::{Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, ensure};

use crate::process::Process;

const TOKEN: &str = "a-token-for-benchmarks";
/// Longer than any answer takes, even one that waits for a season to be indexed.
const ANSWER_TIMEOUT: Duration = Duration::from_secs(600);
/// Longer than anything that is awaited on a stream takes to come.
const STREAM_TIMEOUT: Duration = Duration::from_secs(30);

pub struct Server {
    pub process: Process,
    address: String,
}

impl Server {
    /// Runs `run` or `hub run` on a free port, and returns once it listens.
    pub fn start(mut command: Command) -> anyhow::Result<Self> {
        command.args(["--json", "--listen", "127.0.0.1:0"]);
        command.env("BOARDWATCH_TOKEN", TOKEN);
        let command = command.stdout(Stdio::null()).stderr(Stdio::piped());
        let mut process = Process(command.spawn()?);

        let mut log = BufReader::new(process.0.stderr.take().context("no log")?);
        let mut logged = String::new();
        let address = loop {
            ensure!(
                log.read_line(&mut logged)? > 0,
                "it did not start: {logged}"
            );
            if let Some((_, rest)) = logged.split_once("the feed is at http://") {
                break rest.split('/').next().unwrap_or_default().to_owned();
            }
        };
        thread::spawn(move || io::copy(&mut log, &mut io::sink()));
        Ok(Self { process, address })
    }

    pub fn get(&self, route: &str) -> anyhow::Result<String> {
        Ok(io::read_to_string(self.request("GET", route, "")?)?)
    }

    pub fn post(&self, route: &str, body: &str) -> anyhow::Result<String> {
        Ok(io::read_to_string(self.request("POST", route, body)?)?)
    }

    pub fn follow(&self, route: &str) -> anyhow::Result<Stream> {
        let body = self.request("GET", route, "")?;
        body.get_ref().set_read_timeout(Some(STREAM_TIMEOUT))?;
        Ok(Stream(body))
    }

    /// The body of a 200. It asks in HTTP/1.0, to which the answer is never chunked.
    fn request(
        &self,
        method: &str,
        route: &str,
        body: &str,
    ) -> anyhow::Result<BufReader<TcpStream>> {
        let mut connection = TcpStream::connect(&self.address)?;
        connection.set_read_timeout(Some(ANSWER_TIMEOUT))?;
        let request = format!(
            "{method} /api/{route} HTTP/1.0\r\nAuthorization: Bearer {TOKEN}\r\n\
             Content-Type: application/json\r\nContent-Length: {}\r\n\r\n{body}",
            body.len()
        );
        connection.write_all(request.as_bytes())?;
        let mut answer = BufReader::new(connection);
        let head = (&mut answer).lines().map_while(Result::ok);
        let head: Vec<_> = head.take_while(|line| !line.is_empty()).collect();
        let status = head.first().context("there was no answer")?;
        ensure!(
            status.contains(" 200"),
            "{route} gave {status}: {}",
            io::read_to_string(answer)?
        );
        Ok(answer)
    }
}

/// Server-Sent Events.
pub struct Stream(BufReader<TcpStream>);

impl Stream {
    /// Reads on to the next line with this text.
    pub fn until(&mut self, text: &str) -> anyhow::Result<()> {
        let (mut line, began) = (String::new(), Instant::now());
        while !line.contains(text) {
            line.clear();
            let read = self.0.read_line(&mut line);
            let read = read.with_context(|| format!("{text} never came"))?;
            ensure!(
                read > 0 && began.elapsed() < STREAM_TIMEOUT,
                "{text} never came"
            );
        }
        Ok(())
    }

    pub fn lines(self) -> impl Iterator<Item = String> {
        self.0.lines().map_while(Result::ok)
    }
}
