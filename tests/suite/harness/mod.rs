//! Runs the built binary at a simulated board, and reads what it says.

mod browser;
pub mod hall;
pub mod http;
mod pgn;
mod process;
mod wifi;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};
use std::{fs, thread};

use boardwatch::unstable::demo::{self, DemoStep};
use boardwatch::unstable::simulator::{BoardModel, Simulator};
use serde_json::Value;
use tempfile::TempDir;

pub use browser::Browser;
pub use http::Stream;
pub use pgn::read_pgn;
pub use process::{Daemon, bearer};
pub use wifi::WiFi;

pub const TOKEN: &str = "a-token-for-tests";
/// Far longer than anything takes, so that a loaded machine fails no test.
const DEADLINE: Duration = Duration::from_secs(60);

/// The binary, shut off from the environment of whoever runs the tests.
pub fn boardwatch() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_boardwatch"));
    command.env_clear().env("BOARDWATCH_TOKEN", TOKEN);
    command
}

/// Copies what one directory holds into another.
pub fn copy(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    output_of(Command::new("cp").arg("-RT").arg(from).arg(to));
}

/// A new link to the console of the daemon that runs on `state`.
pub fn sign_in_link(state: &Path, td: &str) -> String {
    let mut link = boardwatch();
    link.args(["link", "--json", "--name", td, "--state-dir"]);
    let link = json_lines(&output_of(link.arg(state))).remove(0);
    link["url"].as_str().unwrap().to_owned()
}

/// Standard output of a command that must succeed.
pub fn output_of(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    String::from_utf8(output.stdout).unwrap()
}

/// The message of a command that must be refused as bad input.
pub fn refusal_of(command: &mut Command) -> String {
    let mut refused = Daemon::spawn(command);
    assert_eq!(refused.wait().code(), Some(2), "{}", refused.log());
    refused.log()
}

pub fn json_lines(text: &str) -> Vec<Value> {
    text.lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

/// One field of each event of a type.
pub fn each(events: &[Value], kind: &str, field: &str) -> Vec<Value> {
    let events = events.iter().filter(|event| event["type"] == kind);
    events.map(|event| event[field].clone()).collect()
}

pub fn violations(events: &[Value]) -> Vec<Value> {
    let violations = events.iter().filter(|event| event["level"] == "violation");
    violations.map(|alert| alert["kind"].clone()).collect()
}

/// Asks until there is an answer.
#[track_caller]
pub fn eventually<T>(what: &str, mut answer: impl FnMut() -> Option<T>) -> T {
    let began = Instant::now();
    loop {
        if let Some(answer) = answer() {
            return answer;
        }
        assert!(began.elapsed() < DEADLINE, "gave up waiting for {what}");
        thread::sleep(Duration::from_millis(20));
    }
}

/// A simulated board, DGT's with its clock unless told, and a directory for its daemons.
pub struct Rig {
    pub table: Simulator,
    kind: &'static str,
    directory: TempDir,
}

impl Rig {
    pub fn new() -> Self {
        Self::of(BoardModel::Dgt, "dgt")
    }

    /// `kind` is what `--board` calls it.
    pub fn of(model: BoardModel, kind: &'static str) -> Self {
        let directory = TempDir::new().unwrap();
        let table = Simulator::start(model, directory.path().join("board")).unwrap();
        Self {
            table,
            kind,
            directory,
        }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.directory.path().join(name)
    }

    /// A command on this rig's state directory.
    pub fn command(&self, name: &str) -> Command {
        let mut command = boardwatch();
        command.args([name, "--state-dir"]).arg(self.path("state"));
        command
    }

    /// `run`, on this board and a free port.
    pub fn run(&self) -> Command {
        let mut command = self.command("run");
        let board = format!("{}:{}", self.kind, self.table.path().display());
        command.args(["--json", "--listen", "127.0.0.1:0", "--board", &board]);
        command
    }

    /// A daemon that is serving, and has seen the board as it stands.
    pub fn start(&self) -> Daemon {
        self.start_with(&mut self.run())
    }

    pub fn start_with(&self, command: &mut Command) -> Daemon {
        let daemon = Daemon::spawn(command);
        self.wait_until_seen_by(&daemon);
        daemon
    }

    pub fn wait_until_seen_by(&self, daemon: &Daemon) {
        let board = self.table.board().to_string();
        daemon
            .stream("/api/live", &[])
            .until(|live| live["view"]["board"] == board);
        eventually("the driver to ask for changes", || {
            self.table.is_watched().then_some(())
        });
    }

    pub fn play(&self, script: &[DemoStep]) {
        demo::play(&self.table, script, |_| Ok(())).unwrap();
    }

    pub fn stored_events(&self) -> Vec<Value> {
        json_lines(&output_of(self.command("events").arg("--json")))
    }
}
