//! A hall on loopback: its files, its Mosquitto, and hubs as processes.

use std::net::TcpListener;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::Context;
use rustix::process::{Resource, getrlimit, setrlimit};
use tempfile::TempDir;

use crate::process::{self, Process};
use crate::server::Server;

pub struct LocalHall {
    broker: Option<Process>,
    directory: TempDir,
}

impl LocalHall {
    /// Set up for so many boards, with its broker running.
    pub fn open(boards: u16) -> anyhow::Result<Self> {
        let mut files = getrlimit(Resource::Nofile);
        files.current = files.maximum;
        setrlimit(Resource::Nofile, files)?;
        let directory = process::directory_on_disk()?;
        let port = TcpListener::bind("127.0.0.1:0")?.local_addr()?.port();
        let mut init = process::boardwatch()?;
        init.args(["hub", "init", "--host", "127.0.0.1"])
            .arg(directory.path());
        process::output_of(init.args([format!("--boards={boards}"), format!("--port={port}")]))?;
        let mut hall = Self {
            broker: None,
            directory,
        };
        hall.start_broker()?;
        Ok(hall)
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.directory.path().join(name)
    }

    /// Returns once it listens.
    pub fn start_hub(&self, state: &Path) -> anyhow::Result<Server> {
        let mut hub = process::boardwatch()?;
        hub.args(["hub", "run", "--config"])
            .arg(self.path("hub.toml"));
        hub.arg("--state-dir").arg(state);
        Server::start(hub)
    }

    pub fn start_broker(&mut self) -> anyhow::Result<()> {
        let mut broker = Command::new("/usr/sbin/mosquitto");
        broker.arg("-c").arg(self.path("mosquitto.conf"));
        let broker = broker.stderr(Stdio::null()).spawn();
        self.broker = Some(Process(broker.context("a hall needs Mosquitto")?));
        Ok(())
    }

    pub fn kill_broker(&mut self) {
        self.broker = None;
    }
}
