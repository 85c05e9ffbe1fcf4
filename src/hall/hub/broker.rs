//! Keeps Mosquitto running beside the hub, in the hub's process group.

use std::net::TcpListener;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::process::{ExitStatus, Stdio};
use std::time::{Duration, Instant, SystemTime};
use std::{env, fs, io, thread};

use anyhow::{Context, ensure};
use rustix::process::{Pid, Resource, Signal, getrlimit, kill_process, setrlimit};
use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::process::{Child, ChildStderr, Command};
use tokio::time::{interval, sleep};

use super::setup::file_names::{ACCESS_LIST, BROKER_CONFIG};
use crate::hall::protocol::{BrokerConfig, is_loopback};

const POLL_INTERVAL: Duration = Duration::from_millis(500);
/// The wait before a restart doubles from the first to the last, until a Mosquitto outlasts that.
const FIRST_RESTART_DELAY: Duration = Duration::from_secs(1);
const LAST_RESTART_DELAY: Duration = Duration::from_secs(15);
/// Mosquitto says this, and no more, whatever the cause.
const CONFIG_UNOPENED: &str = "Unable to open config file";
const ORPHAN_EXIT_TIMEOUT: Duration = Duration::from_secs(5);

pub struct Mosquitto {
    program: PathBuf,
    config: PathBuf,
    access_list: PathBuf,
    pid_file: PathBuf,
}

enum Ending {
    Exited(ExitStatus),
    /// It may not open a config that the hub, with the same user, can read.
    Confined,
}

/// Finds the Mosquitto program, which Debian puts where only root's PATH looks.
pub fn find_mosquitto() -> anyhow::Result<PathBuf> {
    let path = env::var_os("PATH").unwrap_or_default();
    let usual = ["/usr/sbin", "/usr/local/sbin", "/opt/homebrew/sbin"].map(PathBuf::from);
    let places = env::split_paths(&path).filter(|place| place.is_absolute());
    let mut programs = places.chain(usual).map(|place| place.join("mosquitto"));
    programs.find(|program| program.is_file()).context(
        "Mosquitto is not installed; on Debian, Ubuntu or Raspberry Pi OS, install it with \
         `sudo apt install mosquitto`",
    )
}

impl Mosquitto {
    /// Checks that Mosquitto can start; each error is the user's to mend. Claim the state directory
    /// first.
    pub fn prepare(hall: &Path, broker: &BrokerConfig, state_dir: &Path) -> anyhow::Result<Self> {
        let config = hall.join(BROKER_CONFIG);
        let mosquitto = Self {
            program: find_mosquitto()?,
            config: (config.canonicalize())
                .with_context(|| format!("cannot read {}", config.display()))?,
            access_list: hall.join(ACCESS_LIST),
            pid_file: state_dir.join("mosquitto.pid"),
        };
        mosquitto.check_paths()?;
        mosquitto.stop_orphan();
        let host = Some(&*broker.host).filter(|host| is_loopback(host));
        let port = broker.port;
        if let Err(error) = TcpListener::bind((host.unwrap_or("127.0.0.1"), port)) {
            ensure!(
                error.kind() != io::ErrorKind::AddrInUse,
                "port {port} is taken; if this hall's broker is running already, leave out \
                 --with-broker"
            );
        }
        allow_many_connections();
        Ok(mosquitto)
    }

    fn check_paths(&self) -> anyhow::Result<()> {
        let text = fs::read_to_string(&self.config)?;
        let key = text.lines().find_map(|line| line.strip_prefix("keyfile "));
        ensure!(
            key.is_none_or(|key| Path::new(key.trim()).exists()),
            "{} names files that are not there; if the hall's directory has moved, run \
             `boardwatch hub init` on it again, which keeps its keys",
            self.config.display()
        );
        Ok(())
    }

    /// Stops the broker that a killed hub left behind, which nobody would restart or reload.
    fn stop_orphan(&self) {
        let pid = fs::read_to_string(&self.pid_file).ok();
        let Some(pid) = pid.and_then(|pid| pid.parse().ok()).filter(|&pid| pid > 0) else {
            return;
        };
        let ending = [b"\0-c\0", self.config.as_os_str().as_bytes(), b"\0"].concat();
        let is_ours =
            || fs::read(format!("/proc/{pid}/cmdline")).is_ok_and(|c| c.ends_with(&ending));
        if is_ours() && signal(pid, Signal::TERM) {
            let began = Instant::now();
            while is_ours() && began.elapsed() < ORPHAN_EXIT_TIMEOUT {
                thread::sleep(Duration::from_millis(20));
            }
        }
    }

    /// Keeps Mosquitto running. Dropping the future kills it.
    pub async fn supervise(self) {
        let (mut delay, mut was_confined) = (FIRST_RESTART_DELAY, false);
        loop {
            let began = Instant::now();
            let ending = self.run_once().await;
            match &ending {
                Ok(Ending::Exited(status)) => {
                    tracing::warn!("Mosquitto has ended ({status}); restarting it");
                }
                Ok(Ending::Confined) if was_confined => {}
                Ok(Ending::Confined) => tracing::error!("{}", self.apparmor_cure()),
                Err(error) => tracing::error!("cannot run {}: {error:#}", self.program.display()),
            }
            was_confined = matches!(ending, Ok(Ending::Confined));
            if was_confined {
                delay = LAST_RESTART_DELAY;
            } else if began.elapsed() > LAST_RESTART_DELAY {
                delay = FIRST_RESTART_DELAY;
            }
            sleep(delay).await;
            delay = LAST_RESTART_DELAY.min(delay * 2);
        }
    }

    async fn run_once(&self) -> anyhow::Result<Ending> {
        let lists = self.lists_changed_at();
        let mut child = self.start()?;
        let log = relay_log(child.stderr.take());
        let (lacks_config, status) = tokio::join!(log, self.reload_on_change(child, lists));
        if !lacks_config {
            return Ok(Ending::Exited(status?));
        }
        fs::File::open(&self.config)
            .with_context(|| format!("cannot read {}", self.config.display()))?;
        Ok(Ending::Confined)
    }

    /// Ubuntu's profile lets Mosquitto read only in /etc/mosquitto, and includes a file for more.
    fn apparmor_cure(&self) -> String {
        let hall = self.config.parent().unwrap_or(&self.config).display();
        format!(
            "no board can connect, since Mosquitto is not allowed to read its config. On Ubuntu, \
             AppArmor does that. Add the line `\"{hall}/{{{BROKER_CONFIG},broker/*}}\" r,` to \
             /etc/apparmor.d/local/mosquitto, and run `sudo apparmor_parser -r \
             /etc/apparmor.d/mosquitto`. The hub tries again every {} s",
            LAST_RESTART_DELAY.as_secs()
        )
    }

    fn start(&self) -> io::Result<Child> {
        let child = Command::new(&self.program)
            .arg("-c")
            .arg(&self.config)
            .env_remove("NOTIFY_SOCKET")
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(Stdio::piped())
            .kill_on_drop(true)
            .spawn()?;
        if let Some(Err(error)) = child
            .id()
            .map(|id| fs::write(&self.pid_file, id.to_string()))
        {
            tracing::debug!("cannot write {}: {error}", self.pid_file.display());
        }
        Ok(child)
    }

    /// Waits for Mosquitto to end, and has it reload when a board is added or revoked, which drops
    /// no other board.
    async fn reload_on_change(
        &self,
        mut child: Child,
        mut lists: Option<SystemTime>,
    ) -> io::Result<ExitStatus> {
        let mut polls = interval(POLL_INTERVAL);
        loop {
            tokio::select! {
                status = child.wait() => return status,
                _ = polls.tick() => {}
            }
            let latest = self.lists_changed_at();
            let pid = child.id().and_then(|id| id.try_into().ok());
            if latest != lists && pid.is_some_and(|pid| signal(pid, Signal::HUP)) {
                tracing::info!("the hall's list of boards has changed, so Mosquitto reloads it");
                lists = latest;
            }
        }
    }

    fn lists_changed_at(&self) -> Option<SystemTime> {
        fs::metadata(&self.access_list).ok()?.modified().ok()
    }
}

/// Logs what Mosquitto says until it ends. Returns whether it failed to open its config.
async fn relay_log(log: Option<ChildStderr>) -> bool {
    let Some(log) = log else { return false };
    let (mut lines, mut lacks_config) = (BufReader::new(log).split(b'\n'), false);
    while let Ok(Some(line)) = lines.next_segment().await {
        let line = String::from_utf8_lossy(&line).replace(char::is_control, " ");
        lacks_config |= line.contains(CONFIG_UNOPENED);
        // OpenSSL has an error for every Pi that is switched off, and every unknown client.
        match lacks_config || line.starts_with("OpenSSL Error") {
            true => tracing::debug!("Mosquitto: {line}"),
            false => tracing::warn!("Mosquitto: {line}"),
        }
    }
    lacks_config
}

fn signal(pid: i32, signal: Signal) -> bool {
    Pid::from_raw(pid).is_some_and(|pid| kill_process(pid, signal).is_ok())
}

/// Raises the limit on open files, which Mosquitto inherits and which is often 256 or 1024.
fn allow_many_connections() {
    const ENOUGH: u64 = 8192;
    let mut limit = getrlimit(Resource::Nofile);
    if limit.current.is_some_and(|current| current < ENOUGH) {
        limit.current = Some(limit.maximum.unwrap_or(ENOUGH).min(ENOUGH));
        if let Err(error) = setrlimit(Resource::Nofile, limit) {
            tracing::warn!("a large hall may run out of connections: {error}");
        }
    }
}
