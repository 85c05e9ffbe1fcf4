//! A hall of simulated boards, with real Mosquitto.
//!
//! ```ignore
//! let hall = Hall::of(8);
//! let hub = hall.hub();
//! let (rig, _daemon) = hall.board(3);
//! hub.until_live(3, |live| live["link"]["online"] == true);
//! ```

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;
use tempfile::TempDir;

use super::{Browser, Daemon, Rig, boardwatch, eventually, json_lines, output_of, sign_in_link};

pub const PORT: &str = "18883";

pub struct Hall {
    broker: Option<Daemon>,
    /// A loopback address that no other test has, so that its ports are free even after a restart.
    pub host: String,
    directory: TempDir,
}

impl Hall {
    /// Set up, with its broker running.
    pub fn of(boards: u16) -> Self {
        let mut hall = Self::without_broker(boards);
        hall.start_broker();
        hall
    }

    pub fn without_broker(boards: u16) -> Self {
        let [a, b, c] = [(); 3].map(|()| fastrand::u8(1..255));
        Self::at(format!("127.{a}.{b}.{c}"), boards)
    }

    pub fn at(host: String, boards: u16) -> Self {
        let hall = Self {
            broker: None,
            host,
            directory: TempDir::new().unwrap(),
        };
        output_of(&mut hall.init(boards));
        hall
    }

    pub fn init(&self, boards: u16) -> Command {
        let mut command = boardwatch();
        command.args(["hub", "init"]).arg(self.path(""));
        command.args(["--host", &self.host, "--port", PORT, "--boards"]);
        command.arg(boards.to_string());
        command
    }

    /// A file in the hall's directory.
    pub fn path(&self, name: &str) -> PathBuf {
        self.directory.path().join("hall").join(name)
    }

    pub fn add_to(&self, name: &str, lines: &str) {
        let text = fs::read_to_string(self.path(name)).unwrap();
        fs::write(self.path(name), text + lines).unwrap();
    }

    pub fn start_broker(&mut self) {
        let mut mosquitto = Command::new("/usr/sbin/mosquitto");
        mosquitto.arg("-c").arg(self.path("mosquitto.conf"));
        self.broker = Some(Daemon::spawn(&mut mosquitto));
    }

    /// `kill -9`
    pub fn kill_broker(&mut self) {
        self.broker.take().unwrap().kill();
    }

    /// `hub run`, always at the same address.
    pub fn run(&self) -> Command {
        let mut command = boardwatch();
        command.args(["hub", "run", "--json", "--config"]);
        command.arg(self.path("hub.toml"));
        command.args(["--listen", &format!("{}:18065", self.host)]);
        command
    }

    /// A hub that is serving.
    pub fn hub(&self) -> Daemon {
        let hub = Daemon::spawn(&mut self.run());
        hub.address();
        hub
    }

    /// The Mosquitto that a hub has started.
    pub fn hubs_broker(&self) -> Option<Pid> {
        let pid = fs::read_to_string(self.path("state/mosquitto.pid")).ok()?;
        let command = fs::read_to_string(format!("/proc/{pid}/cmdline")).ok()?;
        let is_ours = command.contains(self.path("mosquitto.conf").to_str()?);
        Pid::from_raw(pid.parse().ok()?).filter(|_| is_ours)
    }

    /// `run`, for this rig as board `number`.
    pub fn run_board(&self, number: u16, rig: &Rig) -> Command {
        let mut command = rig.run();
        let config = self.path(&format!("boards/{number}.toml"));
        command.arg("--config").arg(config);
        command
    }

    /// A new simulated board, and its daemon, which has seen it.
    pub fn board(&self, number: u16) -> (Rig, Daemon) {
        let rig = Rig::new();
        let daemon = self.start_board(number, &rig);
        (rig, daemon)
    }

    pub fn start_board(&self, number: u16, rig: &Rig) -> Daemon {
        rig.start_with(&mut self.run_board(number, rig))
    }

    /// The running hub's console, signed in as Chief.
    pub fn console(&self) -> Browser {
        self.console_of("Chief")
    }

    pub fn console_of(&self, td: &str) -> Browser {
        Browser::open(&sign_in_link(&self.path("state"), td))
    }

    /// A new sign-in link for Chief.
    pub fn link(&self) -> String {
        sign_in_link(&self.path("state"), "Chief")
    }

    pub fn stored_events(&self) -> Vec<Value> {
        let mut events = boardwatch();
        events.args(["events", "--json", "--state-dir"]);
        json_lines(&output_of(events.arg(self.path("state"))))
    }
}

impl Drop for Hall {
    fn drop(&mut self) {
        if let Some(pid) = self.hubs_broker() {
            // It fails only if it has just gone.
            let _ = kill_process(pid, Signal::KILL);
        }
    }
}

impl Daemon {
    /// Waits until this hub shows a board so.
    #[track_caller]
    pub fn until_live(&self, board: u16, is_wanted: impl Fn(&Value) -> bool) -> Value {
        eventually(&format!("board {board} at the hub"), || {
            let boards = self.get("/api/boards").json();
            let live = boards.as_array()?.iter().find(|l| l["board"] == board)?;
            is_wanted(live).then(|| live.clone())
        })
    }

    #[track_caller]
    pub fn until_all_sent(&self, board: u16) -> Value {
        self.until_live(board, |live| {
            live["link"]["online"] == true && live["link"]["all_sent"] == true
        })
    }
}
