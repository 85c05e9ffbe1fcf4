//! A running boardwatch, which is killed when the test ends.

use std::io::{BufRead, BufReader, Read};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};

use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;

use super::http::{self, Response, Stream};
use super::{TOKEN, eventually};

pub struct Daemon {
    child: Child,
    stdout: Capture,
    stderr: Capture,
}

impl Daemon {
    pub fn spawn(command: &mut Command) -> Self {
        Self::spawn_printing_to(Stdio::piped(), command)
    }

    pub fn spawn_printing_to(stdout: impl Into<Stdio>, command: &mut Command) -> Self {
        let command = command
            .stdin(Stdio::null())
            .stdout(stdout)
            .stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        Self {
            stdout: Capture::of(child.stdout.take()),
            stderr: Capture::of(child.stderr.take()),
            child,
        }
    }

    pub fn pid(&self) -> Pid {
        Pid::from_child(&self.child)
    }

    /// Standard output so far.
    pub fn printed(&self) -> String {
        self.stdout.text()
    }

    /// Standard error so far.
    pub fn log(&self) -> String {
        self.stderr.text()
    }

    pub fn wait_for_log(&self, words: &str) {
        eventually(words, || self.log().contains(words).then_some(()));
    }

    /// Waits until it is serving.
    pub fn address(&self) -> String {
        eventually("the feed's address", || {
            let ended = self.stderr.has_ended();
            let log = self.log();
            let rest = log
                .split_once("the feed is at http://")
                .map(|(_, rest)| rest);
            assert!(rest.is_some() || !ended, "it did not start");
            Some(rest?.split_once('/')?.0.to_owned())
        })
    }

    /// With just these headers, and so with no token unless they hold one.
    pub fn request(&self, path: &str, headers: &[String]) -> Response {
        http::get(&self.address(), path, headers)
    }

    pub fn get(&self, path: &str) -> Response {
        self.request(path, &[bearer()])
    }

    pub fn post(&self, path: &str, body: &Value) -> Response {
        let headers = [bearer(), "Content-Type: application/json".to_owned()];
        let request = format!("POST {path}");
        http::send(&self.address(), &request, &headers, &body.to_string())
    }

    pub fn stream(&self, path: &str, headers: &[String]) -> Stream {
        self.request(path, &[headers, &[bearer()]].concat())
            .stream()
    }

    pub fn feed(&self) -> Stream {
        self.stream("/api/events", &[])
    }

    /// Waits for it to end, and for the last of its output.
    pub fn wait(&mut self) -> ExitStatus {
        let status = eventually("the process to end", || self.child.try_wait().unwrap());
        let is_read = || self.stdout.has_ended() && self.stderr.has_ended();
        eventually("the last output", || is_read().then_some(()));
        status
    }

    /// SIGTERM, which must stop it cleanly.
    pub fn stop(&mut self) {
        kill_process(self.pid(), Signal::TERM).unwrap();
        assert!(self.wait().success());
    }

    /// `kill -9`
    pub fn kill(&mut self) {
        self.child.kill().unwrap();
        self.wait();
    }
}

impl Drop for Daemon {
    fn drop(&mut self) {
        // Both fail only if it has already gone.
        let _ = self.child.kill();
        let _ = self.child.wait();
        if thread::panicking() {
            eprintln!(
                "boardwatch printed:\n{}\nand logged:\n{}",
                self.printed(),
                self.log()
            );
        }
    }
}

pub fn bearer() -> String {
    format!("Authorization: Bearer {TOKEN}")
}

/// The whole lines that have come down a pipe.
struct Capture {
    text: Arc<Mutex<String>>,
    reader: JoinHandle<()>,
}

impl Capture {
    fn of(pipe: Option<impl Read + Send + 'static>) -> Self {
        let text = Arc::<Mutex<String>>::default();
        let shared = Arc::clone(&text);
        let reader = thread::spawn(move || {
            for line in pipe
                .into_iter()
                .flat_map(|pipe| BufReader::new(pipe).lines())
            {
                *shared.lock().unwrap() += &(line.unwrap() + "\n");
            }
        });
        Self { text, reader }
    }

    fn text(&self) -> String {
        self.text.lock().unwrap().clone()
    }

    fn has_ended(&self) -> bool {
        self.reader.is_finished()
    }
}
